"""Settings of the `match_group` stage."""

from strata_resources.settings.section import Section


class Matching(Section, frozen=True):
    model: str = "sentence-transformers/all-MiniLM-L6-v2"  # a sentence-transformers model on the hub, or a folder
