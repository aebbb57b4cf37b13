"""Where the rows go that a model refused: to `overflow.invalid_records`, and their values to `overflow.facts`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import pyarrow as pa

from strata_assets.ontology.declared.filling import UNDECLARED, Filled, Invalid
from strata_assets.ontology.declared.relations import INVALID
from strata_assets.ontology.model import SCHEMAS
from strata_assets.ontology.synthesis.catalog import fitted_number
from strata_assets.ontology.synthesis.gathering import text_of
from strata_assets.profiles.records import Source

type Record = dict[str, object]


def with_refusals(
    relations: Mapping[str, pa.Table], tables: Sequence[Filled], subjects: Mapping[str, str]
) -> dict[str, pa.Table]:
    """The relations of synthesis, which never saw those rows, so that the ledger holds every cell again."""
    refused = [(table, one) for table in tables for one in table.invalid]
    residuals = [own for table, one in refused for own in _residuals(table, one, subjects[table.profile.document])]
    counts = Counter(residual["table_id"] for residual in residuals)
    accounts = relations["catalog.accounts"].to_pylist()
    for account in accounts:
        account["facts"] += counts[account["table_id"]]
        account["overflow"] += counts[account["table_id"]]
    overflow = relations["overflow.facts"]
    return {
        **relations,
        "catalog.accounts": pa.Table.from_pylist(accounts, SCHEMAS["catalog.accounts"]),
        "overflow.facts": pa.concat_tables([overflow, pa.Table.from_pylist(residuals, overflow.schema)]),
        "overflow.invalid_records": pa.Table.from_pylist([_record(*pair) for pair in refused], INVALID),
    }


def _names(table: Filled) -> Record:
    return {"object_type": table.schema.name, "document": table.profile.document, "table_id": table.profile.table_id}


def _record(table: Filled, invalid: Invalid) -> Record:
    pages = [table.profile.sources[value.source].page for value in invalid.row.values if value]
    return _names(table) | {"record": invalid.record, "error": invalid.error, "page": max(pages, default=None)}


def _residuals(table: Filled, invalid: Invalid, subject: str) -> Iterator[Record]:
    row, profile = invalid.row, table.profile
    cells = [(column, value) for column, value in zip(profile.columns, row.values, strict=True) if value]
    about = _names(table) | {
        "candidate": table.schema.name,  # without one, it would pass for the loser of a conflict
        "reason": f"its row is no valid {table.schema.title}: {invalid.error}",
        "title": profile.title,
        "subject": subject,
        "row_path": " / ".join(value.text for column, value in cells if column.role != "measure" and value.text),
        "period": row.period and row.period.label,
        "period_start": row.period and row.period.start,
        "period_end": row.period and row.period.end,
        "basis": row.basis,
        "is_total": row.is_total,
    }
    for column, value in cells:
        if column.role != "label":
            number = None if value.number is None else fitted_number(value.number)
            bound = "" if value.limit is None else f"{value.limit:f}"
            yield {
                **about,
                **_place(profile.sources[value.source]),
                "cell": value.source,
                "column_path": " / ".join(column.path) or column.key.removeprefix(UNDECLARED),
                "value": number,
                "value_text": text_of(value) if number is None else None,
                "qualifier": value.qualifier and value.qualifier + bound,
                "unit": value.unit or column.unit,
            }


def _place(source: Source) -> Record:
    box = dict(zip(("x0", "top", "x1", "bottom"), source.box or (), strict=False))
    return {**box, **{name: getattr(source, name) for name in ("page", "char_start", "char_end", "text")}}
