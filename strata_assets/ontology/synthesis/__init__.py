"""From profiles and matches to the model: object types, their rows, and the provenance of every value."""

from strata_assets.ontology.synthesis.assembly import synthesize

__all__ = ["synthesize"]
