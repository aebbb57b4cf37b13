"""A raw table as rows of text."""

from collections import Counter
from typing import TYPE_CHECKING

from strata_assets.documents.records import Grid
from strata_assets.tables.records import RawTable

if TYPE_CHECKING:
    import pyarrow as pa


def text_rows(table: RawTable | Grid) -> list[list[str]]:
    """Every row, headers included, with a spanning cell's text in each slot that it covers."""
    rows = [[""] * table.column_count for _ in range(table.row_count)]
    for cell in table.cells:
        for row in rows[cell.row : cell.row + cell.row_span]:
            for column in range(cell.column, min(cell.column + cell.column_span, table.column_count)):
                row[column] = cell.text
    return rows


def column_names(header: list[list[str]], count: int) -> list[str]:
    """Stacked headers joined into names that differ even where letter case is ignored, as in SQL."""
    names: list[str] = []
    taken: set[str] = set()
    uses: Counter[str] = Counter()
    for column in range(count):
        levels = dict.fromkeys(" ".join(row[column].split()) for row in header)
        name = wanted = " / ".join(filter(None, levels)) or f"column_{column + 1}"
        while name.casefold() in taken:
            uses[wanted] += 1
            name = f"{wanted} ({uses[wanted] + 1})"
        taken.add(name.casefold())
        names.append(name)
    return names


def as_arrow(table: RawTable) -> pa.Table:
    """The body as text, under its printed headers."""
    import pyarrow as pa

    rows = text_rows(table)
    names = column_names(rows[: table.header_rows], table.column_count)
    body = rows[table.header_rows :]
    return pa.table([pa.array([row[column] for row in body], pa.string()) for column in range(len(names))], names)
