"""A table's body, in whichever form a tool wrote it, as grids."""

import re

import msgspec

from strata_assets.documents.imports.html_tables import read_leniently, read_with_pandas
from strata_assets.documents.imports.placing import Entry, Rows, place
from strata_assets.documents.imports.text_tables import read_text_table
from strata_assets.documents.records import Grid, Span
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits

TABLE_TAG = re.compile(r"<(table|tr|td|th)\b", re.IGNORECASE)
BLANK = Entry("")


class DoclingCell(msgspec.Struct):
    start_row_offset_idx: int
    start_col_offset_idx: int
    text: str = ""
    row_span: int = 1
    col_span: int = 1
    column_header: bool = False


class DoclingTable(msgspec.Struct):
    table_cells: list[DoclingCell]


def read_body(body: object, page: int, limits: Limits) -> list[Grid]:
    """One grid for each table in the body. What cannot be read is a grid with its `failure`."""
    try:
        tables = [(caption, rows) for caption, rows in _tables(body, limits) if rows]
        if not tables:
            raise StrataError("no rows and columns were found in it" if body else "the content list gives it no body")
        grids = [place(rows, page, limits) for _, rows in tables]
    except (StrataError, msgspec.ValidationError) as error:
        html = body if isinstance(body, str) else msgspec.json.encode(body).decode() if body else ""
        empty = Grid(page=page, box=None, row_count=0, column_count=0, header_rows=0, cells=[], quality=0)
        return [msgspec.structs.replace(empty, failure=str(error), html=html)]
    for grid, (caption, _) in zip(grids, tables, strict=True):
        grid.caption = (Span(text=caption, page=page),) if caption else ()
    return grids


def _tables(body: object, limits: Limits) -> list[tuple[str, Rows]]:
    match body:
        case str() if TABLE_TAG.search(body):
            plain = read_with_pandas(body, limits)
            return [("", plain)] if plain else read_leniently(body, limits)
        case str():
            return [("", read_text_table(body))]
        case dict():
            return [("", _docling_rows(msgspec.convert(body, DoclingTable).table_cells, limits))]
        case list():
            rows = msgspec.convert(body, list[list[str | int | None]])
            return [("", [[Entry("" if cell is None else str(cell).strip()) for cell in row] for row in rows])]
    return []


def _docling_rows(cells: list[DoclingCell], limits: Limits) -> Rows:
    """Docling gives each cell its place and leaves empty ones out, so the gaps are filled here."""
    height = max((cell.start_row_offset_idx + max(cell.row_span, 1) for cell in cells), default=0)
    width = max((cell.start_col_offset_idx + max(cell.col_span, 1) for cell in cells), default=0)
    if any(min(cell.start_row_offset_idx, cell.start_col_offset_idx) < 0 for cell in cells):
        raise StrataError("a cell has a negative position")
    if height * width > limits.table_cells:
        raise StrataError(f"it has more than {limits.table_cells:,} cells (limits.table_cells)")
    slots: list[list[Entry | None]] = [[BLANK] * width for _ in range(height)]
    for cell in cells:
        top, left = cell.start_row_offset_idx, cell.start_col_offset_idx
        entry = Entry(cell.text.strip(), max(cell.row_span, 1), max(cell.col_span, 1), cell.column_header)
        for row in slots[top : top + entry.rows]:
            if any(slot is not BLANK for slot in row[left : left + entry.columns]):
                raise StrataError("two of its cells overlap")
            row[left : left + entry.columns] = [None] * entry.columns
        slots[top][left] = entry
    return [[entry for entry in row if entry] for row in slots]
