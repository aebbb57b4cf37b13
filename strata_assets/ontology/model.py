"""An ontology with its data: what synthesis yields, a version stores and the release writes."""

from dataclasses import dataclass

import pyarrow as pa

from strata_assets.ontology.records import Ontology

TEXT, COUNT, POINTS = pa.string(), pa.int32(), pa.float64()

BOOKKEEPING = pa.schema(
    {
        "_row_id": TEXT,  # shared by every printing of one row
        "_precedence": COUNT,  # among those printings, the lowest that has a value stands; one below 0 is history
        "_is_total": pa.bool_(),
        "_conflict": pa.bool_(),
        "_issue_date": pa.date32(),
        "_source_document": TEXT,
        "_source_table": TEXT,
        "_source_page": COUNT,
    }
)
"""The last columns of every typed table, which has one row for each printed row."""

PLACE = {
    "document": TEXT,
    "table_id": TEXT,
    "cell": COUNT,  # an index into the table's Profile.sources; NULL for text from the document's cover
    "page": COUNT,
    "x0": POINTS,
    "top": POINTS,
    "x1": POINTS,
    "bottom": POINTS,
    "char_start": COUNT,
    "char_end": COUNT,
    "text": TEXT,
}

READING = {
    "decimal_mark": TEXT,
    "brackets_negative": pa.bool_(),
    "factor": TEXT,  # an exact decimal
    "part": COUNT,
    "printed_unit": TEXT,
    "correction": TEXT,
}

SCHEMAS = {
    "provenance.cells": pa.schema(
        {
            "object_type": TEXT,
            "row_id": TEXT,
            "property": TEXT,
            "role": TEXT,
            **PLACE,
            # The rest is NULL unless the role is `value`; the reading and factor, unless the cell prints a number.
            # standing, reprint, rounded (a reprint with fewer digits) or, in a history alone, superseded
            "status": TEXT,
            **READING,
            "match_factor": TEXT,  # value = the number read from `text` * factor * match_factor
        }
    ),
    "overflow.facts": pa.schema(
        {
            "candidate": TEXT,  # what `strata promote` takes; NULL for the loser of a conflict
            "reason": TEXT,
            "object_type": TEXT,  # NULL while the whole type waits
            "title": TEXT,
            "subject": TEXT,
            "row_path": TEXT,
            "column_path": TEXT,
            "period": TEXT,
            "period_start": pa.date32(),
            "period_end": pa.date32(),
            "basis": TEXT,
            "is_total": pa.bool_(),
            "value": pa.decimal128(38, 12),
            "value_text": TEXT,
            "qualifier": TEXT,
            "unit": TEXT,
            **PLACE,
        }
    ),
    "overflow.candidates": pa.schema(
        {
            "candidate": TEXT,  # "type" or "type.property"
            "kind": TEXT,  # type or property
            "status": TEXT,  # promoted or waiting
            "reason": TEXT,  # why it was promoted, or what it still lacks
            "printed_as": TEXT,
            "documents": COUNT,
            "facts": COUNT,
            "bits_for": pa.float64(),
            "bits_against": pa.float64(),
            "gain": pa.float64(),
        }
    ),
    "catalog.labels": pa.schema({"object_type": TEXT, "property": TEXT, "member": TEXT, "printed": TEXT}),
    "catalog.conflicts": pa.schema(
        {
            "object_type": TEXT,
            "row_id": TEXT,
            "property": TEXT,
            "row_path": TEXT,
            "period": TEXT,
            "value": TEXT,
            "document": TEXT,
            "table_id": TEXT,
            "page": COUNT,
            "rival_value": TEXT,
            "rival_document": TEXT,
            "rival_table_id": TEXT,
            "rival_page": COUNT,
        }
    ),
    # Where each table's measures and attributes went. The last four add up to `facts`.
    "catalog.accounts": pa.schema(
        {
            "document": TEXT,
            "table_id": TEXT,
            "object_type": TEXT,
            "facts": COUNT,
            "published": COUNT,
            "totals": COUNT,
            "history": COUNT,
            "overflow": COUNT,
        }
    ),
}


@dataclass(frozen=True)
class Model:
    ontology: Ontology
    relations: dict[str, pa.Table]
    """Each becomes the warehouse table of that name: those in SCHEMAS, and `typed.<name>` for each backing.

    The text columns of `provenance.cells` are dictionary-encoded, which DuckDB reads as VARCHAR."""
