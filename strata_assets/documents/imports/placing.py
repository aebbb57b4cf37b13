"""Lays rows of spanning cells out on a grid, as a browser does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from strata_assets.documents.records import Cell, Grid
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits

FIGURE = re.compile(r"[-−+(<>$€£¥ ]*\d[\d.,' ]*[%)]*")
YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True, slots=True)
class Entry:
    """A cell as it was written, before it has a place."""

    text: str
    rows: int = 1
    columns: int = 1
    is_header: bool = False
    bold: bool = False
    marks: tuple[str, ...] = ()


type Rows = Sequence[Sequence[Entry]]


def place(rows: Rows, page: int, limits: Limits) -> Grid:
    cells: list[Cell] = []
    taken_until: list[int] = []  # for each column, the first row that no cell above covers
    for row, entries in enumerate(rows):
        column = 0
        for entry in entries:
            if max(entry.rows, entry.columns) > limits.span:
                raise StrataError(f"a cell spans more than {limits.span:,} rows or columns (limits.span)")
            while column < len(taken_until) and taken_until[column] > row:
                column += 1
            taken_until += [0] * (column + entry.columns - len(taken_until))
            if len(taken_until) * len(rows) > limits.table_cells:
                raise StrataError(f"it has more than {limits.table_cells:,} cells (limits.table_cells)")
            height = min(entry.rows, len(rows) - row)
            width = _free_width(taken_until[column : column + entry.columns], row)
            taken_until[column : column + width] = [row + height] * width
            if entry.text:
                cells.append(
                    Cell(
                        text=entry.text,
                        page=page,
                        row=row,
                        column=column,
                        row_span=height,
                        column_span=width,
                        bold=entry.bold,
                        marks=entry.marks,
                    )
                )
            column += width
    if not cells:
        raise StrataError("it has no cell with text")
    width = len(taken_until)
    header_rows = _marked_header(rows) or _evident_header(cells, len(rows), width)
    return Grid(page=page, box=None, row_count=len(rows), column_count=width, header_rows=header_rows, cells=cells)


def _free_width(taken_until: list[int], row: int) -> int:
    """A span stops short of a cell that hangs down from above, so that no slot has two cells."""
    return sum(1 for _ in takewhile(lambda until: until <= row, taken_until))


def _marked_header(rows: Rows) -> int:
    """Docling leaves the cell over the labels unmarked."""
    marked = sum(1 for _ in takewhile(_is_marked, rows))
    return marked if marked < len(rows) else 0


def _is_marked(row: Sequence[Entry]) -> bool:
    names = row[1:] or row
    return any(cell.is_header for cell in names) and all(cell.is_header or not cell.text for cell in names)


def _evident_header(cells: list[Cell], row_count: int, column_count: int) -> int:
    """Most tools mark no header. It is the first row and what its spans draw in, unless those hold figures."""
    by_row: list[list[Cell]] = [[] for _ in range(row_count)]
    for cell in cells:
        by_row[cell.row].append(cell)
    reach = 1
    for row, members in enumerate(by_row[:-1]):
        if row >= reach or _holds_figures(members):
            return row
        for cell in members:
            has_subheaders = cell.column_span > 1 and (row == 0 or cell.column_span < column_count)
            reach = max(reach, row + cell.row_span + has_subheaders)
    return min(reach, row_count - 1)


def _holds_figures(row: list[Cell]) -> bool:
    """Years, and a count from 1 across the columns, are labels."""
    figures = [
        cell.text for cell in row if cell.column and FIGURE.fullmatch(cell.text) and not YEAR.fullmatch(cell.text)
    ]
    counts_up = len(figures) > 2 and figures == [str(number + 1) for number in range(len(figures))]
    return bool(figures) and not counts_up
