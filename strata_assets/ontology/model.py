"""An ontology with its data: what synthesis yields, a version stores and the release writes."""

from dataclasses import dataclass

import pyarrow as pa

from strata_assets.ontology.records import Ontology


@dataclass(frozen=True)
class Model:
    ontology: Ontology
    relations: dict[str, pa.Table]
    """Each becomes the warehouse table of that name: `typed.<backing>`, `provenance.cells`, `overflow.facts`,
    `overflow.candidates`, `catalog.labels` and `catalog.conflicts`."""
