"""`raw_extracted`: each family's tables as printed."""

from collections import defaultdict
from collections.abc import Iterable

import pyarrow as pa

from strata_assets.ontology.model import TEXT
from strata_assets.profiles.records import DocumentProfile
from strata_assets.tables.printed import column_names, text_rows
from strata_assets.tables.records import RawTable

TABLE_ID = "_table_id"
MOST_EXTRA_COLUMNS = 100
"""Headers that name their period differ in every issue. Past this many, a column for each would be mostly NULL."""


def raw_tables(raw: dict[str, RawTable], documents: Iterable[DocumentProfile]) -> dict[str, pa.Table]:
    families: dict[str, list[RawTable]] = defaultdict(list)
    for document in documents:
        for profile in document.profiles:
            if (table := raw[profile.table_id]).cells:
                families[profile.family].append(table)
    return {f"raw_extracted.{family}": _stacked(tables) for family, tables in sorted(families.items())}


def _stacked(tables: list[RawTable]) -> pa.Table:
    """The bodies under their printed headers or, where those keep changing, all rows by position."""
    grids = [text_rows(table) for table in tables]
    widest = max(table.column_count for table in tables)
    headers = [_names(grid[: table.header_rows], table.column_count) for table, grid in zip(tables, grids, strict=True)]
    if len({name.casefold() for names in headers for name in names}) > widest + MOST_EXTRA_COLUMNS:
        headers = [_names([], table.column_count) for table in tables]
    else:
        grids = [grid[table.header_rows :] for table, grid in zip(tables, grids, strict=True)]
    spelling = {name.casefold(): name for names in reversed(headers) for name in names}  # SQL ignores letter case
    columns: dict[str, list[str | None]] = {spelling[name.casefold()]: [] for names in headers for name in names}
    for table, names, grid in zip(tables, headers, grids, strict=True):
        rows = ([table.table_id, *row] for row in grid)
        printed = dict(zip((spelling[name.casefold()] for name in names), zip(*rows, strict=True), strict=False))
        for name, column in columns.items():
            column.extend(printed.get(name) or [None] * len(grid))
    return pa.table({name: pa.array(column, TEXT) for name, column in columns.items()})


def _names(header: list[list[str]], count: int) -> list[str]:
    """The table id's column comes first, so that a printed header of that name gives way to it."""
    names = [TABLE_ID, *(name.replace("\0", " ") for name in column_names(header, count))]
    return column_names([names], len(names))
