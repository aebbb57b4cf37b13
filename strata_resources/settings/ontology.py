"""Settings of the `ontology_version` stage."""

from strata_resources.settings.section import Section


class Governance(Section, frozen=True):
    schemas: tuple[str, ...] = ()  # Python files that declare row models, relative to the KB
    router_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # loaded only for schemas
