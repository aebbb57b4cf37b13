"""Settings of the `match_group` stage."""

from strata_resources.settings.section import Section


class Matching(Section):
    model: str = "sentence-transformers/all-MiniLM-L6-v2"
