"""A type's typed tables: one row for each printed row, under the headers that were printed."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa

from strata_assets.ontology.model import BOOKKEEPING
from strata_assets.ontology.records import Backing
from strata_assets.ontology.synthesis.columns import Output
from strata_assets.ontology.synthesis.drafts import Draft, Field, Printing, Sheet
from strata_assets.ontology.synthesis.words import first_free, snake

MOST_BACKINGS = 16  # a view slows with each branch of its union, so rarer layouts share the last table

ARROW_TYPES: dict[str, tuple[pa.DataType, Callable[[Any], object] | None]] = {
    "VARCHAR": (pa.string(), None),
    "BOOLEAN": (pa.bool_(), None),
    "INTEGER": (pa.int32(), None),
    "BIGINT": (pa.int64(), int),
    "DOUBLE": (pa.float64(), float),
    "DATE": (pa.date32(), lambda date: dt.date.fromisoformat(date) if isinstance(date, str) else date),
}


def typed_tables(draft: Draft, columns: list[Output], taken: set[str]) -> list[tuple[Backing, pa.Table]]:
    families: dict[str, list[Sheet]] = defaultdict(list)
    for sheet in draft.sheets:
        if sheet.printings:
            families[sheet.profile.family].append(sheet)
    published = {column.field for column in columns}
    layouts: dict[frozenset[tuple[Field, str]], list[Sheet]] = defaultdict(list)
    for sheets in families.values():
        layouts[frozenset(_headers(sheets, published).items())] += sheets
    tables = [(sheets[0].profile.family, sheets, dict(headers)) for headers, sheets in layouts.items()]
    if len(tables) > MOST_BACKINGS:
        rest = [sheet for _, sheets, _ in tables[MOST_BACKINGS - 1 :] for sheet in sheets]
        plain = {field: field.name for field in _headers(rest, published)}
        tables[MOST_BACKINGS - 1 :] = [(f"{draft.name}_other_layouts", rest, plain)]
    found = []
    for wish, sheets, headers in tables:
        plain_name = wish if wish.isidentifier() and wish.islower() else snake(wish, "table")
        name = first_free([re.sub("^strata_", "printed_strata_", plain_name)], taken)  # that prefix is the release's
        taken.add(name)
        found.append(_typed_table(name, sheets, _source_columns(columns, headers)))
    return found


def _headers(sheets: list[Sheet], published: set[Field]) -> dict[Field, str]:
    from_captions = (field for sheet in sheets for field in sheet.printings[0].coordinates if field.role == "label")
    return {field: field.name for field in from_captions if field in published} | {
        field: snake(column.printed, field.name) if column.printed[:1].isalpha() else field.name
        for sheet in reversed(sheets)
        for field, column in zip(sheet.fields, sheet.profile.columns, strict=True)
        if field in published
    }


def _source_columns(columns: list[Output], headers: dict[Field, str]) -> dict[str, Output]:
    context = {column.property.name for column in columns if column.field.role == "context"}
    named: dict[str, Output] = {}
    for column in columns:
        if column.field.role == "context":
            named[column.property.name] = column
        elif column.field in headers:
            wish = headers[column.field] + column.property.name.removeprefix(column.field.name)
            named[first_free([wish, column.property.name], named, context)] = column
    return named


def _typed_table(name: str, sheets: list[Sheet], columns: dict[str, Output]) -> tuple[Backing, pa.Table]:
    printings = [printing for sheet in sheets for printing in sheet.printings]
    arrays = {own: array(map(column.read, printings), column.property.data_type) for own, column in columns.items()}
    backing = Backing(
        name=name,
        families=tuple(sorted({sheet.profile.family for sheet in sheets})),
        columns={own: column.property.name for own, column in columns.items()},
        tables=tuple(sheet.profile.table_id for sheet in sheets),
    )
    return backing, pa.table(arrays | bookkeeping(printings))


def array(values: Iterable[object], data_type: str) -> pa.Array:
    if data_type.startswith("DECIMAL"):
        return pa.array(list(values), pa.decimal128(*map(int, data_type.removeprefix("DECIMAL(")[:-1].split(","))))
    arrow_type, convert = ARROW_TYPES[data_type]
    return pa.array([None if one is None else convert(one) for one in values] if convert else list(values), arrow_type)


def bookkeeping(printings: list[Printing]) -> dict[str, pa.Array]:
    rows = (
        (p.row_id, p.precedence, p.is_total, p.conflict, p.date, p.sheet.document, p.sheet.profile.table_id, _page(p))
        for p in printings
    )
    columns = zip(*rows, strict=True)
    return {field.name: pa.array(values, field.type) for field, values in zip(BOOKKEEPING, columns, strict=True)}


def _page(printing: Printing) -> int | None:
    value = next(iter((printing.facts or printing.labels).values()), None)
    return printing.sheet.profile.sources[value.source].page if value else None
