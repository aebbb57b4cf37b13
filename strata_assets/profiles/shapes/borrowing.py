"""A table that prose or a heading interrupts goes on without its header. Finds it again in the part before."""

from msgspec.structs import replace

from strata_assets.documents.records import Cell
from strata_assets.profiles.numbers import read_figures
from strata_assets.tables.records import RawTable

SAMPLE = 400  # cells


def under_header_of(earlier: RawTable, later: RawTable) -> RawTable | None:
    """The later table with the earlier one's header on top, if their columns of numbers stand in line."""
    if not earlier.header_rows or earlier.column_count != later.column_count or later.pages[0] - earlier.pages[-1] > 1:
        return None
    ours, theirs = _number_columns(earlier), _number_columns(later)
    if not theirs or not theirs.keys() <= ours.keys() or not all(_in_line(ours[at], theirs[at]) for at in theirs):
        return None
    rows = earlier.header_rows
    header = [replace(cell, row_span=min(cell.row_span, rows - cell.row)) for cell in earlier.cells if cell.row < rows]
    body = [replace(cell, row=cell.row + rows) for cell in later.cells]
    return replace(later, cells=header + body, header_rows=rows, row_count=later.row_count + rows)


def _number_columns(table: RawTable) -> dict[int, list[Cell]]:
    columns: dict[int, list[Cell]] = {}
    for cell in table.cells[-SAMPLE:]:
        if cell.row >= table.header_rows and read_figures(cell.text):
            columns.setdefault(cell.column, []).append(cell)
    return columns


def _in_line(ours: list[Cell], theirs: list[Cell]) -> bool:
    """Facing pages have different margins, so only on one page must the columns overlap."""
    here, there = ([cell.box for cell in cells if cell.box] for cells in (ours, theirs))
    if not here or not there or ours[-1].page != theirs[0].page:
        return True
    return min(box[0] for box in here) < max(box[2] for box in there) and min(box[0] for box in there) < max(
        box[2] for box in here
    )
