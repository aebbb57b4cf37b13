"""From a region to its rows, columns and cells."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import inf

from strata_assets.documents.layout.regions.region import Region
from strata_assets.documents.layout.regions.stranded import FEWEST_CELLS
from strata_assets.documents.layout.structure.columns import Columns, find_columns, value_columns
from strata_assets.documents.layout.structure.cutting import cut_at_edges
from strata_assets.documents.layout.structure.header_depth import first_figures, header_depth
from strata_assets.documents.layout.structure.headers import header_pieces
from strata_assets.documents.layout.structure.pieces import Piece
from strata_assets.documents.layout.structure.rooms import (
    Room,
    centred_labels,
    join_sentences,
    ruled_rooms,
    shared_cells,
    walled_columns,
)
from strata_assets.documents.layout.structure.rows import group_rows
from strata_assets.documents.layout.text.alignment import OVERLAPPING, step
from strata_assets.documents.layout.text.phrases import Line, Phrase, lines_of, phrases_of


@dataclass
class Table:
    region: Region
    columns: Columns
    header_rows: int
    pieces: list[Piece]
    figures: set[int]  # the columns that hold mostly numbers

    @cached_property
    def row_count(self) -> int:
        return max(piece.last_row for piece in self.pieces) + 1

    @cached_property
    def body(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.first_row >= self.header_rows]


def build_table(region: Region) -> Table | None:
    """None when the region has fewer than two columns."""
    if region.stranded:
        return _stranded_table(region)
    guess = first_figures(region.lines)
    columns, lines = _columns(region, guess)
    if len(columns) < 2:
        return None
    depth = header_depth(region, lines)
    if any(len(line.phrases) > 1 for line in lines[min(depth, guess) : max(depth, guess)]):
        columns, lines = _columns(region, depth)
    head, body = lines[:depth], lines[depth:]
    if len(columns) < 2 or not body:
        return None
    turned_heads = [one for one in region.turned if one.middle < body[0].top]
    pieces = header_pieces(region, head, turned_heads, columns)
    header_rows = max((piece.last_row + 1 for piece in pieces), default=0)
    figures = value_columns([line for line in body if len(line.phrases) > 1])
    top = max((one.middle for one in [*phrases_of(head), *turned_heads]), default=region.box[1])
    turned = [one for one in region.turned if one not in turned_heads]
    for piece in _body_pieces(region, body, turned, top, columns, figures):
        piece.first_row += header_rows
        piece.last_row += header_rows
        pieces.append(piece)
    return Table(region, columns, header_rows, _without_collisions(pieces), figures)


def _stranded_table(region: Region) -> Table | None:
    columns, lines = _columns(region, 0)
    if len(columns) < FEWEST_CELLS:
        return None
    if region.stranded == "row":
        return Table(region, columns, 0, _without_collisions(_row_pieces(0, lines)), value_columns(lines))
    pieces = _without_collisions(header_pieces(region, lines, [], columns))
    return Table(region, columns, max(piece.last_row for piece in pieces) + 1, pieces, set())


def _columns(region: Region, depth: int) -> tuple[Columns, list[Line]]:
    body = region.lines[depth:]
    # A label of two lines may be centred on its figures, and so share a line with none of them.
    interlocked = {line for pair in pairwise(body) if step(*pair) < OVERLAPPING for line in pair}
    rows = [line for line in body if len(line.phrases) > 1 or line in interlocked]
    right = max((line.x1 for line in rows), default=inf)
    rows += [line for line in body if line.x0 > right]  # a last column of wrapped text may miss every row's line
    if labels := [Line([one]) for one in region.turned if body and one.top > body[0].top - one.size]:
        rows += labels
    columns = find_columns(region, region.lines[:depth], rows or body)
    if len(columns) < 2:
        return columns, []
    return columns, cut_at_edges(region.lines, depth, columns, region.rulings)


def _body_pieces(
    region: Region, lines: list[Line], turned: list[Phrase], top: float, columns: Columns, figures: set[int]
) -> list[Piece]:
    for phrase in turned:
        columns.place(phrase)
    _widen(region, lines, columns)
    rooms = (
        ruled_rooms(region, lines, turned, top)
        or centred_labels(region, lines, turned, figures)
        or shared_cells(lines, figures)
    )
    housed = {phrase for stack, _, _ in rooms for phrase in stack}
    rooms += [([one], one.top, one.bottom) for one in turned if one not in housed]
    if housed:
        lines = lines_of(one for one in phrases_of(lines) if one not in housed) or lines
    rows = group_rows(region, lines, figures)
    pieces = [piece for index, row in enumerate(rows) for piece in _row_pieces(index, row)]
    return join_sentences(region, pieces) + [_room_piece(room, rows) for room in rooms]


def _widen(region: Region, lines: list[Line], columns: Columns) -> None:
    """Let text fill its ruled cell. Text that overflows into an occupied column stays in its own."""
    for line in lines:
        has_room = region.boxed and len(line.phrases) < len(columns)
        for phrase, after in zip(line.phrases, [*line.phrases[1:], None], strict=True):
            span = walled_columns(region, phrase, line.phrases, columns) if has_room else None
            if span and _may_fill(phrase, span, columns):
                phrase.first, phrase.last = span
            if after and phrase.first < after.first <= phrase.last:
                phrase.last = after.first - 1
            if phrase.first == 0 and not region.boxed and not phrase.is_value:
                phrase.last = 0


def _may_fill(phrase: Phrase, span: tuple[int, int], columns: Columns) -> bool:
    """A figure that stands in one column of a wide cell is that column's alone."""
    is_centred = abs(2 * phrase.centre - columns.edges[span[0]] - columns.edges[span[1] + 1]) < 2 * phrase.size
    return not phrase.is_value or is_centred or phrase.first < phrase.last or span[0] == span[1]


def _row_pieces(index: int, row: list[Line]) -> list[Piece]:
    pieces: dict[int, Piece] = {}
    for phrase in phrases_of(row):
        piece = pieces.setdefault(phrase.first, Piece([], phrase.first, phrase.last, index, index))
        piece.phrases.append(phrase)
        piece.last = max(piece.last, phrase.last)
    return list(pieces.values())


def _room_piece(room: Room, rows: list[list[Line]]) -> Piece:
    stack, top, bottom = room
    middles = [(row[0].top + row[-1].bottom) / 2 for row in rows]
    covered = [index for index, middle in enumerate(middles) if top < middle < bottom]
    covered = covered or [min(range(len(rows)), key=lambda index: abs(middles[index] - stack[0].middle))]
    return Piece(stack, stack[0].first, stack[0].last, covered[0], covered[-1])


def _without_collisions(pieces: list[Piece]) -> list[Piece]:
    """One piece to a slot: pieces that start in the same slot are joined, and a span stops at the next piece."""
    starts: dict[tuple[int, int], Piece] = {}
    for piece in pieces:
        owner = starts.setdefault((piece.first_row, piece.first), piece)
        if owner is not piece:
            owner.phrases += piece.phrases
    taken = set(starts)
    kept = [starts[slot] for slot in sorted(starts)]
    for piece in kept:
        if piece.first < piece.last or piece.first_row < piece.last_row:
            row, column = piece.first_row, piece.first
            piece.last = next((one - 1 for one in range(column + 1, piece.last + 1) if (row, one) in taken), piece.last)
            blocked = [slot[0] for slot in piece.slots() if slot[0] > row and slot in taken]
            piece.last_row = min(blocked, default=piece.last_row + 1) - 1
            taken.update(piece.slots())
    return kept
