"""A header's cells: stacked lines joined, and each spanner over the columns that it names."""

from bisect import bisect_right
from itertools import pairwise
from math import inf

from strata_assets.documents.layout.pages.content import overlap
from strata_assets.documents.layout.regions.region import Region
from strata_assets.documents.layout.structure.columns import Columns
from strata_assets.documents.layout.structure.pieces import Piece
from strata_assets.documents.layout.structure.rooms import walled_columns
from strata_assets.documents.layout.structure.spanners import hand_down, spread
from strata_assets.documents.layout.text.alignment import counts_columns
from strata_assets.documents.layout.text.phrases import Line, Phrase, phrases_of

WIDEST_STACK_GAP = 1.2  # font sizes between two lines of one cell


def header_pieces(region: Region, lines: list[Line], turned: list[Phrase], columns: Columns) -> list[Piece]:
    phrases = [*phrases_of(lines), *turned]
    for phrase in turned:
        columns.place(phrase)
        phrase.first, phrase.last = walled_columns(region, phrase, turned, columns) or (phrase.first, phrase.last)
    if lines and not turned:
        _deal_out(lines[-1].phrases, columns)
    notes = _notes(region, lines, columns)
    for line in reversed([line for line in lines if line.phrases[-1] not in notes]):
        below = [one for one in phrases if one.top > line.middle and one not in notes]
        level = [one for one in phrases if overlap(one.top, one.bottom, line.top, line.bottom) > one.size / 5]
        spread(region, line, level, below, columns)
    for upper, lower in pairwise(lines):
        hand_down(upper, lower, phrases)
    numbering = phrases_of(filter(counts_columns, lines[1:]))
    pieces = _stack(region, [one for one in phrases if one not in numbering]) + _stack(region, numbering)
    pieces.sort(key=lambda piece: piece.phrases[0].middle)
    _assign_rows(region, pieces, columns)
    return pieces


def _deal_out(names: list[Phrase], columns: Columns) -> None:
    """Give each column a name, where there are as many and two fell to one: a name may stand far from its text."""
    first = len(columns) - len(names)
    if first not in (0, 1) or len({one.first for one in names}) == len(names):
        return
    extents = [(-inf, -inf), *columns.extents, (inf, inf)]
    if all(extents[at][1] < one.centre < extents[at + 2][0] for at, one in enumerate(names, first)):
        for column, name in enumerate(names, first):
            name.first = name.last = column


def _notes(region: Region, lines: list[Line], columns: Columns) -> list[Phrase]:
    """Lone phrases under the columns' names, centred on all of them, as "(In millions)" is. They span them all."""
    levels = [[one for one in line.phrases if one.first > 0] for line in lines]
    named = max((index for index, level in enumerate(levels) if len(level) > 1), default=len(lines))
    notes = [one for level in levels[named + 1 :] for one in level]
    if not notes or region.boxed:
        return []
    heads = [one for level in levels[: named + 1] for one in level]
    centre = (min(one.x0 for one in heads) + max(one.x1 for one in heads)) / 2
    is_under_rule = region.rulings.between(lines[named].middle, notes[0].middle)
    if any(abs(one.centre - centre) > 3 * one.size for one in notes) or not (
        is_under_rule or notes[0].first < notes[0].last
    ):
        return []
    for note in notes:
        note.first, note.last = 1, len(columns) - 1
    return notes


def _stack(region: Region, phrases: list[Phrase]) -> list[Piece]:
    pieces: list[Piece] = []
    lowest: dict[int, Piece] = {}
    for phrase in sorted(phrases, key=lambda one: (one.middle, one.x0)):
        piece = lowest.get(phrase.first)
        if piece and (piece.first, piece.last) == (phrase.first, phrase.last) and _stacks(region, piece, phrase):
            piece.phrases.append(phrase)
        else:
            pieces.append(piece := Piece([phrase], phrase.first, phrase.last))
        lowest.update(dict.fromkeys(range(phrase.first, phrase.last + 1), piece))
    return pieces


def _stacks(region: Region, piece: Piece, phrase: Phrase) -> bool:
    upper = piece.phrases[-1]
    if phrase.top < upper.middle:
        return True
    rules = region.rulings.crossing(phrase.centre, upper.middle, phrase.middle)
    if any(abs(rule.start - upper.x0) + abs(rule.end - upper.x1) > 3 for rule in rules) or upper.turn != phrase.turn:
        return False
    return region.boxed or phrase.top - upper.bottom < WIDEST_STACK_GAP * phrase.size


def _assign_rows(region: Region, pieces: list[Piece], columns: Columns) -> None:
    """Put each piece under those above it, level with its neighbours, and let it fill the free slots of its room."""
    cuts: list[tuple[float, float]] = []  # where one header row gives way to the next: any height in the range
    pairs = [(a, b) for index, a in enumerate(pieces) for b in pieces[index + 1 :] if a.shares_columns(b)]
    for low, high in sorted((b.phrases[0].middle, a.phrases[-1].middle) for a, b in pairs):
        if cuts and high < cuts[-1][1] - 1:
            cuts[-1] = max(cuts[-1][0], high), cuts[-1][1]
        else:
            cuts.append((high, low))
    levels = [sum(cut) / 2 for cut in cuts]
    for piece in pieces:
        piece.first_row = sum(level < piece.phrases[0].middle for level in levels)
        piece.last_row = sum(level < piece.phrases[-1].middle for level in levels)
    taken = {slot for piece in pieces for slot in piece.slots()}
    for piece in reversed(pieces):
        span = range(piece.first, piece.last + 1)

        def is_open(row: int, cut: int, piece: Piece = piece, span: range = span) -> bool:
            is_free = all((row, column) not in taken for column in span)
            return is_free and not region.rulings.crossing(piece.centre, *cuts[cut])

        while piece.last_row < len(cuts) and is_open(piece.last_row + 1, piece.last_row):
            piece.last_row += 1
        while piece.first_row > 0 and is_open(piece.first_row - 1, piece.first_row - 1):
            piece.first_row -= 1
        taken.update(piece.slots())
    opened = sorted({piece.first_row for piece in pieces})
    for piece in pieces:
        piece.first_row, piece.last_row = (bisect_right(opened, row) - 1 for row in (piece.first_row, piece.last_row))
