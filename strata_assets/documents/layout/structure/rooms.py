"""Cells that cover several slots: by the rulings around them, or by standing centred beside several rows."""

from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median

from strata_assets.documents.layout.regions.region import Region
from strata_assets.documents.layout.structure.columns import Columns
from strata_assets.documents.layout.structure.pieces import Piece
from strata_assets.documents.layout.structure.rows import group_rows
from strata_assets.documents.layout.text.kinds import closes_bracket
from strata_assets.documents.layout.text.phrases import Line, Phrase, lines_of, phrases_of

type Room = tuple[list[Phrase], float, float]
"""One cell's phrases, and the heights between which it covers the rows."""

LOOSE_STACK = 1.75  # font sizes between the lines of one ruled cell
LOOSEST_STACK = 2.2  # the same, between its paragraphs
DRIFT = 0.15  # font sizes
LONGEST_LABEL = 4  # lines
GROUP_GAP = 1.4  # row pitches
TIGHT_STACK = 1.45  # font sizes between the lines of one label


def walled_columns(
    region: Region, phrase: Phrase, neighbours: list[Phrase], columns: Columns
) -> tuple[int, int] | None:
    """The columns between the vertical rulings on either side of a phrase, if it is alone there."""
    walls = region.rulings.walls_at(phrase.middle)
    if not region.boxed and len(walls) < 2:
        return None
    index = bisect_left(walls, phrase.x0 + min(phrase.width / 2, phrase.size))
    left, right = walls[index - 1] if index else region.box[0], walls[index] if index < len(walls) else region.box[2]
    held = [column for column, (start, end) in enumerate(columns.extents) if left < (start + end) / 2 < right]
    if len(held) > 1 and any(one is not phrase and left < one.centre < right for one in neighbours):
        return None
    # Columns that no ruling parts anywhere say nothing about the phrase's reach.
    is_open = [
        not any(abs(rule.at - columns.edges[column]) < 4 for rule in region.rulings.verticals) for column in held[1:]
    ]
    if not held or (any(is_open) and (held[0] == 0 or not _is_over_others(phrase, left, right, region))):
        return None
    return held[0], held[-1]


def _is_over_others(phrase: Phrase, left: float, right: float, region: Region) -> bool:
    return (
        abs(phrase.centre - (left + right) / 2) < phrase.size
        or phrase.first < phrase.last
        or bool(region.rulings.crossing(phrase.centre, phrase.middle, phrase.bottom + phrase.size))
    )


def ruled_rooms(region: Region, lines: list[Line], turned: list[Phrase], top: float) -> list[Room]:
    """Cells whose rulings enclose several rows of the other columns."""
    rules = region.rulings.between(top - 1, region.box[3] + 2 * lines[-1].size)
    if not rules:
        return []
    by_column = defaultdict(list)
    for phrase in [*phrases_of(lines), *turned]:
        by_column[phrase.first].append(phrase)
    middles = [line.middle for line in lines if len(line.phrases) > 1]
    rooms = []
    for phrases in by_column.values():
        x = sorted(one.centre for one in phrases)[len(phrases) // 2]
        levels = [rule.at for rule in rules if rule.start <= x <= rule.end]
        if region.boxed:
            levels = [top - 1, *levels, region.box[3] + 1]
        stacks = defaultdict(list)
        for phrase in phrases:
            stacks[bisect_left(levels, phrase.middle)].append(phrase)
        for index, stack in stacks.items():
            if 0 < index < len(levels):
                upper, lower = levels[index - 1 : index + 1]
                beside = middles[bisect_left(middles, upper) : bisect_left(middles, lower)]
                if len(beside) > 1 and _is_one_cell(region, stack, upper, lower, lines):
                    rooms.append((stack, upper, lower))
    return rooms


def _is_one_cell(region: Region, stack: list[Phrase], upper: float, lower: float, lines: list[Line]) -> bool:
    """Whether a column's phrases between two rulings are one cell beside several rows."""
    pairs = [(a, b) for a, b in pairwise(stack) if not a.turn]
    if any(b.middle - a.middle > LOOSEST_STACK * a.size or a.bold != b.bold for a, b in pairs):
        return False
    others = [line for line in lines if upper < line.middle < lower and any(one not in stack for one in line.phrases)]
    rows = [line for line in others if line.has_figures]
    if len(others) < 2:
        return False
    inner = {round(rule.at) for rule in region.rulings.between(others[0].middle, others[-1].middle)}
    if region.boxed and len(inner) >= len(rows) - 1 and len(others) < len(lines) and _is_out_of_step(stack, rows):
        return True
    is_loose = any(b.middle - a.middle > LOOSE_STACK * a.size for a, b in pairs)
    if is_loose or _are_labels_of_rows(region, stack, others, rows):
        return False
    if inner and region.boxed:
        return len(stack) == 1 or not all(one.is_value for one in stack)
    if len(stack) >= len(rows) or (stack[0].first > 0 and any(one.is_value for one in stack)):
        return False
    is_centred = abs(stack[0].top + stack[-1].bottom - upper - lower) < 1.5 * stack[0].size
    is_beside_labels = all(any(not one.is_value and one not in stack for one in row.phrases) for row in rows)
    return is_beside_labels and (is_centred or region.boxed or len(inner) >= len(rows) - 1)


def _is_out_of_step(stack: list[Phrase], rows: list[Line]) -> bool:
    """Whether as many lines as there are rows are not level with them, or a bracket runs over them."""
    if not 1 < len(stack) == len(rows) <= LONGEST_LABEL or any(one.is_value for one in stack):
        return False
    figures = [row.phrases[-1] for row in rows]
    shifts = [one.middle - figure.middle for one, figure in zip(stack, figures, strict=True)]
    is_exact = stack[0].words[0].confidence is None  # a scan's lines are never quite level
    return (is_exact and max(map(abs, shifts)) > DRIFT * stack[0].size) or closes_bracket(stack[-1].text)


def _are_labels_of_rows(region: Region, stack: list[Phrase], others: list[Line], rows: list[Line]) -> bool:
    """Whether each row has a line of its own in the stack, or most of many rows do."""
    openers = [stack[0], *(one for one in stack[1:] if not one.text[0].islower())]
    on_rows = sum(any(one in row.phrases for row in rows) for one in openers)
    if on_rows == len(stack) == len(others) or on_rows >= max(3, 0.6 * len(rows)):
        return True
    if not region.rulings.between(others[0].middle, others[-1].middle):
        return min(len(openers), sum(_is_on_row(one, rows) for one in stack)) >= max(2, 0.6 * len(rows))
    are_ruled_apart = all(region.rulings.between(a.middle, b.middle) for a, b in pairwise(stack))
    return len(openers) == len(stack) == len(others) and are_ruled_apart


def centred_labels(region: Region, lines: list[Line], turned: list[Phrase], figures: set[int]) -> list[Room]:
    """Labels that each stand at the middle of a run of rows, where the runs leave no row out."""
    by_column = defaultdict(list)
    for phrase in sorted([*phrases_of(lines), *turned], key=lambda one: one.middle):
        if phrase.first == phrase.last:
            by_column[phrase.first].append(phrase)
    rooms: list[Room] = []
    is_stub = True
    for column, labels in sorted(by_column.items()):
        is_stub &= column < max(figures, default=0)
        if len(labels) >= len(lines) or not (is_stub or len(labels) <= len(lines) / 2):
            is_stub = False
            continue
        others = figures - {column} - (set(range(column)) if is_stub else set())
        rows = [
            Line(held)
            for line in lines
            if (held := [one for one in line.phrases if one.is_value and one.first in others])
        ]
        stacks = _stacks(labels, rows)
        found = []
        lines_taken = len(stacks) if all(len(one.text) == 1 for one in labels) else len(labels)  # written downwards
        if lines_taken < len(rows) and (is_stub or not all(_opens_on_row(stack, rows) for stack in stacks)):
            found = _tiling(stacks, rows) or (_one_to_a_group(stacks, rows) if is_stub else [])
            if is_stub and not found and column + 1 not in figures and labels[0].top > rows[0].top + 1:
                # The rows may take several lines each.
                rest = lines_of(one for one in phrases_of(lines) if one.first > column)
                found = _tiling(stacks, [Line(phrases_of(row)) for row in group_rows(region, rest, figures)])
        if is_stub or column not in figures:
            rooms += found
        is_stub &= bool(found)
    return rooms


def shared_cells(lines: list[Line], figures: set[int]) -> list[Room]:
    """Cells midway between two labelled rows, in columns that both rows leave empty."""
    rooms: list[Room] = []
    rows = [line for line in lines if any(one.is_value and one.first in figures for one in line.phrases)]
    for upper, line, lower in zip(rows, rows[1:], rows[2:], strict=False):
        if line.phrases[0].first == 0 or upper.phrases[0].first or lower.phrases[0].first:
            continue
        taken = {one.first for one in (*upper.phrases, *lower.phrases)}
        shared = [one for one in line.phrases if one.first not in taken]
        is_midway = abs(upper.middle + lower.middle - 2 * line.middle) < line.size / 2
        has_words = not all(one.is_value for one in shared)  # figures alone may be a subtotal's
        if is_midway and has_words and not any(one.is_value and one.first in taken for one in line.phrases):
            rooms += [([one], upper.top, lower.bottom) for one in shared]
    return rooms


def join_sentences(region: Region, pieces: list[Piece]) -> list[Piece]:
    """Make one cell of a wrapped sentence that runs on beside the next row, in a column that opens with capitals."""
    capitals: Counter[int] = Counter()
    for piece in pieces:
        capitals[piece.first] += 1 if piece.phrases[0].text[0].isupper() else -1
    second = {piece.first_row for piece in pieces if piece.first == 1}
    has_groups = 2 * sum(piece.first == 0 and piece.phrases[0].text[0].isupper() for piece in pieces) <= len(second)
    kept: list[Piece] = []
    lowest: dict[int, Piece] = {}
    for piece in pieces:
        upper = lowest.get(piece.first)
        if upper is None:
            may_join = False
        elif piece.first:
            may_join = capitals[piece.first] > 1 and len(upper.phrases + piece.phrases) > 2
        else:  # a group's name, which wraps beside its second member
            may_join = has_groups and upper.phrases[0].text[0].isupper() and {upper.last_row, piece.first_row} <= second
        if upper and may_join and _runs_on(region, upper, piece):
            upper.phrases += piece.phrases
            upper.last_row = piece.last_row
        else:
            kept.append(piece)
            lowest[piece.first] = piece
    return kept


def _runs_on(region: Region, upper: Piece, lower: Piece) -> bool:
    closer, opener = upper.phrases[-1], lower.phrases[0]
    is_unfinished = closer.text[-1] != "." and opener.text[0].islower()
    is_next_line = opener.middle - closer.middle < TIGHT_STACK * opener.size and abs(opener.x0 - closer.x0) < 1
    return is_unfinished and is_next_line and not region.rulings.crossing(opener.centre, closer.middle, opener.middle)


def _is_on_row(label: Phrase, rows: list[Line]) -> bool:
    return any(abs(row.middle - label.middle) < label.size / 5 for row in rows)


def _opens_on_row(stack: list[Phrase], rows: list[Line]) -> bool:
    middle = (stack[0].top + stack[-1].bottom) / 2
    return any(_is_on_row(one, rows) for one in stack) or any(
        abs(row.middle - middle) < stack[0].size / 5 for row in rows
    )


def _stacks(labels: list[Phrase], rows: list[Line]) -> list[list[Phrase]]:
    stacks = [[labels[0]]]
    for upper, lower in pairwise(labels):
        is_wrapped = lower.text[0].islower() or not (_is_on_row(upper, rows) and _is_on_row(lower, rows))
        if lower.middle - upper.middle < TIGHT_STACK * lower.size and is_wrapped and not upper.turn:
            stacks[-1].append(lower)
        else:
            stacks.append([lower])
    return stacks


def _tiling(stacks: list[list[Phrase]], rows: list[Line]) -> list[Room]:
    if stacks[0][0].top < rows[0].middle and all(_opens_on_row(stack, rows) for stack in stacks):
        return []  # each label may as well open its group
    rooms, start = [], 0
    for stack, following in zip(stacks, [*stacks[1:], None], strict=True):
        middle = (stack[0].top + stack[-1].bottom) / 2
        ends = [
            end
            for end in range(start, len(rows))
            if abs((rows[start].top + rows[end].bottom) / 2 - middle) < 0.3 * stack[0].size
        ]
        if not ends or (following and rows[ends[0]].middle > following[0].top):
            return []
        if ends[0] > start:
            rooms.append((stack, rows[start].top, rows[ends[0]].bottom))
        start = ends[0] + 1
    is_last_a_total = start == len(rows) - 1 and len(rooms) > 1
    return rooms if start == len(rows) or is_last_a_total else []


def _one_to_a_group(stacks: list[list[Phrase]], rows: list[Line]) -> list[Room]:
    """Where gaps part the rows into groups, a group's only label names all its rows, unless it opens the group."""
    pitch = median(lower.middle - upper.middle for upper, lower in pairwise(rows))
    groups = [[rows[0]]]
    for upper, lower in pairwise(rows):
        if lower.middle - upper.middle > GROUP_GAP * pitch:
            groups.append([])
        groups[-1].append(lower)
    if len(groups) != len(stacks) or len(groups) < 2:
        return []
    rooms = [(stack, group[0].top, group[-1].bottom) for stack, group in zip(stacks, groups, strict=True)]
    is_inside = all(top < stack[0].middle < bottom for stack, top, bottom in rooms)
    return rooms if is_inside and any(stack[0].top > top + stack[0].size / 2 for stack, top, _ in rooms) else []
