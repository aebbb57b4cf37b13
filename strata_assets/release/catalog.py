"""The catalog's tables about the version itself: its types, and how it came from the one before."""

import msgspec
import pyarrow as pa

from strata_assets.ontology.model import COUNT, TEXT
from strata_assets.ontology.versions.catalog import TEXTS, Record, columns_of, table_of
from strata_assets.ontology.versions.records import Version
from strata_assets.release.stamp import built_by, seal_of

ONTOLOGY = {"version": COUNT, "parent": COUNT, "created": pa.timestamp("s")} | columns_of("digest built_by ontology")
TYPES = columns_of("object_type kind description grain of", key=TEXTS, titles=TEXTS, subjects=TEXTS, row_count=COUNT)
PROPERTIES = columns_of(
    "object_type property data_type semantic_type role description unit additivity match_id of", printed_as=TEXTS
)
LINKS = columns_of("name from_type to_type cardinality", from_properties=TEXTS, to_properties=TEXTS)
MOVES = columns_of("old_type old_property new_type new_property", values=COUNT)
NULL_REASONS = columns_of("object_type property reason", rows=COUNT)
CHANGES = columns_of("object_type property cause", values=COUNT, examples=TEXTS)
QUARANTINE = columns_of("key status", types=TEXTS, reasons=TEXTS, waiting_documents=TEXTS)
ANSWERS = columns_of("name sql error", columns=TEXTS, rows=pa.list_(pa.list_(TEXT)), changed_by=TEXTS)


def version_tables(version: Version) -> dict[str, pa.Table]:
    ontology, transition, fields = version.ontology, version.transition, msgspec.structs.asdict
    stamp: Record = {
        "version": version.number,
        "parent": version.parent,
        "created": version.created,
        "digest": seal_of(version),
        "built_by": built_by(),
        "ontology": msgspec.json.encode(ontology).decode(),
    }
    properties = (
        fields(column) | {"object_type": one.name, "property": column.name}
        for one in ontology.types
        for column in one.properties
    )
    links = (
        fields(link) | {"from_properties": [own for own, _ in link.on], "to_properties": [to for _, to in link.on]}
        for link in ontology.links
    )
    return {
        "catalog.ontology": table_of(ONTOLOGY, [stamp]),
        "catalog.types": table_of(TYPES, (fields(one) | {"object_type": one.name} for one in ontology.types)),
        "catalog.properties": table_of(PROPERTIES, properties),
        "catalog.links": table_of(LINKS, links),
        "catalog.transport_map": table_of(MOVES, map(fields, transition.moves)),
        "catalog.null_reasons": table_of(NULL_REASONS, map(fields, transition.null_reasons)),
        "catalog.changes": table_of(CHANGES, map(fields, transition.shifts)),
        "catalog.quarantine": table_of(QUARANTINE, map(fields, transition.quarantines)),
        "catalog.gold_answers": table_of(ANSWERS, map(fields, transition.answers)),
    }
