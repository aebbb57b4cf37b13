"""Regions marked out by text that lines up."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from strata_assets.documents.layout.pages.content import bounds, overlap
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.regions.outskirts import Outskirts
from strata_assets.documents.layout.regions.plots import between_plots
from strata_assets.documents.layout.regions.region import Region, region_around
from strata_assets.documents.layout.regions.zones import is_prose
from strata_assets.documents.layout.text.alignment import (
    TIGHT,
    WIDEST_HEADER_GAP,
    WIDEST_ROW_GAP,
    counts_columns,
    heads_columns,
    interlock,
    is_caption,
    is_divided,
    is_row,
    step,
    straddles,
)
from strata_assets.documents.layout.text.kinds import Kind
from strata_assets.documents.layout.text.phrases import Line, Phrase, phrases_of

MOST_LINES_BETWEEN_ROWS = 16
REMEMBERED_ROWS = 6
FEWEST_WORDED_ROWS = 3
SHORTEST_REMARK = 12  # words


def aligned_regions(lines: list[Line], turned: list[Phrase], rulings: Rulings) -> Iterator[Region]:
    """Each body of figures that line up, with the header above it."""
    for run in between_plots(_without_running_heads(lines), rulings):
        yield from _aligned_regions(run, turned, rulings)


def _aligned_regions(lines: list[Line], turned: list[Phrase], rulings: Rulings) -> Iterator[Region]:
    bodies = [rows for rows in _bodies(lines) if _has_numbers(rows, lines) and not _is_header_only(rows, lines)]
    floor = 0
    for rows, following in pairwise([*bodies, [len(lines)]]):
        outskirts = Outskirts(lines, rows, rulings)
        start, end = outskirts.start(floor), outskirts.end(following[0])
        if len(rows) > 1 or (start < rows[0] and len(lines[rows[0]].phrases) > 2):
            own = [line for line in lines[start:end] if not outskirts.is_beside_frame(line)]
            yield region_around(_without_remarks(own, outskirts.model), turned, rulings)
            floor = end


def worded_regions(lines: list[Line], turned: list[Phrase], rulings: Rulings) -> Iterator[Region]:
    """Tables of words: columns of text between rulings of one length, or three columns of short text."""
    floor = index = 0
    while index < len(lines):
        rows = _worded_rows(lines, index) if is_divided(lines[index]) else []
        if len(rows) < FEWEST_WORDED_ROWS:
            index += 1
            continue
        outskirts = Outskirts(lines, rows, rulings)
        start, index = outskirts.start(floor), outskirts.end(len(lines))
        run = lines[start:index]
        is_wide = sum(len(lines[row].phrases) > 2 for row in rows) >= FEWEST_WORDED_ROWS + (not run[0].bold)
        if (is_wide and not any(map(is_prose, phrases_of(run)))) or _is_ruled(run, rulings):
            yield region_around(run, turned, rulings)
            floor = index


def _without_running_heads(lines: list[Line]) -> list[Line]:
    if len(lines) < 3:
        return lines
    return lines[_is_running_head(lines[0], lines[1]) : len(lines) - _is_running_head(lines[-1], lines[-2])]


def _is_running_head(line: Line, neighbour: Line) -> bool:
    """Whether a page's outermost line is only a title and a page number, set off from the next."""
    if len(line.phrases) != 2 or line.bold or abs(step(line, neighbour)) < 1.2 * TIGHT:
        return False
    is_row_too = (
        len(neighbour.phrases) == 2 and neighbour.has_figures and line.phrases[1].overlaps(neighbour.phrases[1])
    )
    return not is_row_too and any(one.text.isdigit() and len(one.text) < 4 for one in line.phrases)


def _worded_rows(lines: list[Line], first: int) -> list[int]:
    rows = [first]
    for index in range(first + 1, len(lines)):
        line = lines[index]
        if step(lines[index - 1], line) > WIDEST_HEADER_GAP or is_caption(line):
            break
        if (
            sum(bool(straddles(line, lines[row])) for row in rows[-REMEMBERED_ROWS:])
            > min(len(rows), REMEMBERED_ROWS) / 2
        ):
            break
        if is_divided(line) or interlock(lines[index - 1], line):
            rows.append(index)
    return rows


def _is_ruled(run: list[Line], rulings: Rulings) -> bool:
    x0, top, x1, bottom = bounds(run)
    near = rulings.between(top - 2 * run[0].size, bottom + 2 * run[0].size)
    return sum(overlap(rule.start, rule.end, x0, x1) > 0.9 * (x1 - x0) for rule in near) >= 2


def _bodies(lines: list[Line]) -> list[list[int]]:
    """The indexes of the lines with figures, in groups that share their columns."""
    bodies: list[list[int]] = []
    for index, line in enumerate(lines):
        if not is_row(line):
            continue
        if bodies and _goes_on(lines, bodies[-1], index):
            bodies[-1].append(index)
        else:
            bodies.append([index])
    return bodies


def _goes_on(lines: list[Line], body: list[int], index: int) -> bool:
    rows, line, between = [lines[row] for row in body[-REMEMBERED_ROWS:]], lines[index], lines[body[-1] + 1 : index]
    widest = max(step(upper, lower) for upper, lower in pairwise(lines[body[-1] : index + 1]))
    allowed = WIDEST_ROW_GAP * (1.5 if any(one.is_banner for one in between) else 1)
    if len(between) > MOST_LINES_BETWEEN_ROWS or widest > allowed or any(map(is_caption, between)):
        return False
    if any(heads_columns(one, rows) for one in (*between, line)) or (between and _opens_again(lines, body[0], index)):
        return False
    prose = [
        one for one in between if one.x0 < line.phrases[0].x1 and straddles(one, rows[-1]) and straddles(one, line)
    ]
    if len(prose) > 1 or (prose and widest > WIDEST_HEADER_GAP):
        return _is_same_layout(line, rows[-1]) and not any(one.bold or len(one.phrases) > 2 for one in between)
    conflicts = straddles(line, rows[-1]) + straddles(rows[-1], line)
    if not between and (
        (widest < TIGHT and not conflicts) or (widest < WIDEST_HEADER_GAP and _is_same_layout(line, rows[-1]))
    ):
        return True
    known, fresh = [phrase for row in reversed(rows) for phrase in row.phrases[1:]], line.phrases[1:]
    matched = sum(any(one.x0 < other.x1 + 2 and other.x0 < one.x1 + 2 for other in known) for one in fresh)
    if not matched and not conflicts and widest < WIDEST_HEADER_GAP:  # figures in a column that was blank
        return not between and abs(line.x0 - rows[-1].x0) < 3 * line.size
    return 2 * matched >= min(len(fresh), len(known)) and conflicts <= len(fresh) // 4 + (widest < TIGHT)


def _opens_again(lines: list[Line], first: int, index: int) -> bool:
    """Whether a header of numbers comes again: whole, or with the same spanner and the same name over its labels."""
    if lines[first].text == lines[index].text and counts_columns(lines[index]):
        return True
    label, spanner = lines[index].phrases[0], lines[index - 1]
    is_same = first > 0 and lines[first].phrases[0].text == label.text and lines[first - 1].text == spanner.text
    return is_same and spanner.x0 > label.x1 and not label.is_value


def _is_same_layout(line: Line, row: Line) -> bool:
    """Whether two rows have so many figures in the same places that nothing else about them matters."""
    figures = [one for one in line.phrases[1:] if one.is_value]
    return len(figures) >= 3 and all(
        any(other.is_value and other.overlaps(one) for other in row.phrases) for one in figures
    )


def _without_remarks(lines: list[Line], model: Line) -> list[Line]:
    """Leave out the sentences that are printed across a table. They are no row, and name no section."""
    kept, remark = [], list[Line]()
    for line in lines:
        is_lone = len(line.phrases) == 1
        if is_lone and (
            (is_prose(line.phrases[0]) and straddles(line, model)) or (remark and step(remark[-1], line) < TIGHT)
        ):
            remark.append(line)
            if line.text.endswith(".") and sum(len(one.phrases[0].words) for one in remark) >= SHORTEST_REMARK:
                remark = []
        else:
            kept += [*remark, line]
            remark = []
    return kept + remark


def _has_numbers(rows: list[int], lines: list[Line]) -> bool:
    return any(one.kind in (Kind.NUMBER, Kind.PERIOD) for row in rows for one in lines[row].phrases[1:])


def _is_header_only(rows: list[int], lines: list[Line]) -> bool:
    """A few lines of years, or of numbers with no labels, are the header of the body below them."""
    following = lines[rows[-1] + 1 : rows[-1] + 7]
    opening = next(filter(is_row, following), None)
    if len(rows) > 3 or not opening:
        return False
    own = [lines[row] for row in rows]
    if all(row.x0 > opening.phrases[0].x1 for row in own) and step(own[-1], opening) < WIDEST_ROW_GAP:
        return True
    if len(rows) > 2:
        return False
    if all(one.kind is not Kind.NUMBER for row in own for one in row.phrases[1:]):
        return True
    is_labelled = own[0].phrases[0].kind is Kind.TEXT and len(own[0].phrases) > 2
    between = takewhile(lambda line: not is_row(line), following)
    return len(rows) == 1 and not any(is_caption(one) or (is_labelled and heads_columns(one, own)) for one in between)
