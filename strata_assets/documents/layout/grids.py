"""A finished table as a Grid, with its boxes as displayed."""

from strata_assets.documents.layout.content import bounds
from strata_assets.documents.layout.frames import Transform
from strata_assets.documents.layout.lines import cell_text, marks_of, offsets, printed
from strata_assets.documents.layout.pieces import Piece
from strata_assets.documents.layout.quality import assess
from strata_assets.documents.layout.structure import Table
from strata_assets.documents.records import Box, Cell, Grid


def rounded(box: Box) -> Box:
    return round(box[0], 2), round(box[1], 2), round(box[2], 2), round(box[3], 2)


def to_grid(table: Table, page: int, turn: int, display: Transform) -> Grid:
    margins: dict[int, float] = {}
    for piece in table.body:
        margins[piece.first] = min(margins.get(piece.first, piece.phrases[0].x0), piece.phrases[0].x0)
    quality, doubts = assess(table)
    return Grid(
        page=page,
        box=rounded(display.box(*table.region.box)),
        row_count=table.row_count,
        column_count=len(table.columns),
        header_rows=table.header_rows,
        cells=[_cell(piece, table, margins, page, display) for piece in table.pieces],
        column_edges=tuple(round(edge, 2) for edge in table.columns.edges),
        turn=turn,
        quality=quality,
        doubts=doubts,
    )


def _cell(piece: Piece, table: Table, margins: dict[int, float], page: int, display: Transform) -> Cell:
    head = piece.phrases[0]
    words = [word for phrase in piece.phrases for word in phrase.words]
    shown = printed(words)
    start, end = offsets(shown)
    is_body = piece.first_row >= table.header_rows
    return Cell(
        text=head.text if len(piece.phrases) == 1 else cell_text(shown),
        page=page,
        box=rounded(display.box(*bounds(shown))),
        char_start=start,
        char_end=end,
        marks=() if len(shown) == len(words) or shown[0].mark else marks_of(words),
        row=piece.first_row,
        column=piece.first,
        row_span=piece.last_row - piece.first_row + 1,
        column_span=piece.last - piece.first + 1,
        bold=head.bold,
        indent=round(head.x0 - margins[piece.first], 1) if is_body else 0,
        ruled_above=bool(table.region.rulings.crossing(head.centre, head.top - 0.7 * head.size, head.middle)),
        confidence=None if shown[0].confidence is None else min(word.confidence or 0 for word in shown),
    )
