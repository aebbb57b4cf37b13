"""Settings of the `ontology_version` stage."""

from strata_resources.settings.section import Section


class Governance(Section):
    schemas: tuple[str, ...] = ()  # Python files that declare row models, relative to the KB
