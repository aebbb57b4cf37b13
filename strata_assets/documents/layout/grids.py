"""A finished table as a Grid, with its boxes as displayed."""

from itertools import pairwise
from math import inf

from strata_assets.documents.layout.checks.quality import assess
from strata_assets.documents.layout.pages.content import bounds
from strata_assets.documents.layout.structure.pieces import Piece
from strata_assets.documents.layout.structure.table import Table
from strata_assets.documents.layout.text.lines import cell_text, marks_of, offsets, printed
from strata_assets.documents.layout.text.sheets import Sheet
from strata_assets.documents.records import Cell, Grid


def to_grid(table: Table, sheet: Sheet) -> Grid:
    margins: dict[int, float] = {}
    for piece in table.body:
        margins[piece.first] = min(margins.get(piece.first, inf), piece.phrases[0].x0)
    cells = [_cell(piece, table, margins, sheet) for piece in table.pieces]
    edges = table.columns.edges
    if sheet.mirrored:
        edges = [-edge for edge in reversed(edges)]
        for cell in cells:
            cell.column = len(table.columns) - cell.column - cell.column_span
        cells.sort(key=lambda cell: (cell.row, cell.column))
    quality, doubts = assess(table, sheet)
    return Grid(
        page=sheet.page.number,
        box=sheet.displayed(table.region.box),
        row_count=table.row_count,
        column_count=len(table.columns),
        header_rows=table.header_rows,
        cells=cells,
        column_edges=tuple(round(edge, 2) for edge in edges),
        turn=sheet.turn,
        right_to_left=sheet.mirrored,
        quality=quality,
        doubts=doubts,
    )


def _cell(piece: Piece, table: Table, margins: dict[int, float], sheet: Sheet) -> Cell:
    head = piece.phrases[0]
    is_simple = len(piece.phrases) == 1
    words = head.words if is_simple else [word for phrase in piece.phrases for word in phrase.words]
    shown = head.shown if is_simple else printed(words)
    start, end = offsets(shown)
    is_body = piece.first_row >= table.header_rows
    text = head.text if is_simple else cell_text(shown)
    return Cell(
        text=text,
        page=sheet.page.number,
        box=sheet.displayed(bounds(shown)),
        char_start=start,
        char_end=end,
        marks=() if len(shown) == len(words) or shown[0].mark else marks_of(words),
        unbroken=None if is_simple else _unbroken(text, piece),
        row=piece.first_row,
        column=piece.first,
        row_span=piece.last_row - piece.first_row + 1,
        column_span=piece.last - piece.first + 1,
        bold=head.bold,
        indent=round(head.x0 - margins[piece.first], 1) if is_body else 0,
        ruled_above=bool(table.region.rulings.crossing(head.centre, head.top - 0.7 * head.size, head.middle)),
        confidence=None if shown[0].confidence is None else min(word.confidence or 0 for word in shown),
    )


def _unbroken(text: str, piece: Piece) -> str | None:
    mended = text
    for upper, lower in pairwise(piece.phrases):
        start, end = upper.shown[-1].text, lower.shown[0].text
        if start.endswith("-") and start[-2:-1].isalpha() and end[0].islower():
            mended = mended.replace(f"{start[-2]}-{end}", start[-2] + end, 1)
    return None if mended == text else mended
