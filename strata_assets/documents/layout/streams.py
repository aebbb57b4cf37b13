"""Regions marked out by text that lines up."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from strata_assets.documents.layout.content import bounds, overlap
from strata_assets.documents.layout.kinds import CAPTION, ENUMERATOR, NOTE, Kind
from strata_assets.documents.layout.phrases import Line, Phrase, phrases_of
from strata_assets.documents.layout.regions import Region
from strata_assets.documents.layout.rulings import Rulings
from strata_assets.documents.layout.zones import is_prose

# In font sizes, between the middles of two lines.
WIDEST_ROW_GAP = 5.5
WIDEST_HEADER_GAP = 3.2
TIGHT = 1.6

MOST_LINES_BETWEEN_ROWS = 8
MOST_HEADER_LINES = 12
REMEMBERED_ROWS = 6


def aligned_regions(lines: list[Line], turned: list[Phrase], rulings: Rulings) -> Iterator[Region]:
    """Each body of rows that line up, with the header above it."""
    bodies = [rows for rows in _bodies(lines) if not _is_header_only(rows, lines)]
    floor = 0
    for rows in bodies:
        body = [lines[row] for row in rows]
        start = _header_start(lines, rows[0], floor, body, rulings)
        end = _body_end(lines, rows[-1], body, rulings)
        if len(rows) > 1 or (start < rows[0] and len(body[0].phrases) > 2):
            yield _region(lines[start:end], turned, rulings)
            floor = end


def worded_regions(lines: list[Line], turned: list[Phrase], rulings: Rulings) -> Iterator[Region]:
    """Tables of words: columns of text between rulings of one length, or three columns of short text."""
    start = 0
    while start < len(lines):
        end = _worded_end(lines, start) if _is_divided(lines[start]) else start + 1
        run = lines[start:end]
        rows = [line for line in run if _is_divided(line)]
        if len(rows) >= 3:
            is_short = not any(map(is_prose, phrases_of(run))) and sum(len(row.phrases) > 2 for row in rows) >= 3
            if is_short or _is_ruled(run, rulings):
                yield _region(run, turned, rulings)
        start = end


def _is_divided(line: Line) -> bool:
    return len(line.phrases) > 1 + bool(ENUMERATOR.fullmatch(line.phrases[0].text)) if len(line.phrases) > 1 else False


def _worded_end(lines: list[Line], start: int) -> int:
    rows, end = [lines[start]], start + 1
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if line.middle - lines[index - 1].middle > WIDEST_HEADER_GAP * line.size or _is_caption(line):
            break
        if any(_straddles(line, row) for row in rows[-REMEMBERED_ROWS:]):
            break
        if len(line.phrases) > 1:
            rows.append(line)
        if len(line.phrases) > 1 or (end == index and line.middle - lines[index - 1].middle < TIGHT * line.size):
            end = index + 1
    return end


def _is_ruled(run: list[Line], rulings: Rulings) -> bool:
    x0, top, x1, bottom = bounds(run)
    near = rulings.between(top - 2 * run[0].size, bottom + 2 * run[0].size)
    return sum(overlap(rule.start, rule.end, x0, x1) > 0.9 * (x1 - x0) for rule in near) >= 2


def _region(lines: list[Line], turned: list[Phrase], rulings: Rulings) -> Region:
    x0, top, x1, bottom = bounds(lines)
    size = lines[0].size
    own = [
        one for one in turned if x0 - size < one.centre < x1 + size and top - 2 * size < one.bottom and one.top < bottom
    ]
    if own:
        x0, top, x1, bottom = bounds([*lines, *own])
    reach = x0 - 2 * size, top - 1.5 * size, x1 + 2 * size, bottom + 1.5 * size
    return Region((x0, top, x1, bottom), lines, own, rulings.within(reach), boxed=False)


def _is_row(line: Line) -> bool:
    if not line.has_figures or _is_caption(line):
        return False
    figures = [one for one in line.phrases[1:] if one.is_value]
    return (
        any(one.kind is not Kind.ABSENT for one in line.phrases if one.is_value)
        or len(figures) > 1
        or not is_prose(line.phrases[0])
    )


def _is_caption(line: Line) -> bool:
    first = line.phrases[0].text
    return bool(CAPTION.match(first) or NOTE.match(first))


def _is_in_caption(lines: list[Line], index: int) -> bool:
    """Whether the line opens a caption, or goes on from one."""
    for upper in range(index, max(index - 4, -1), -1):
        line = lines[upper]
        if _is_caption(line):
            return True
        above = lines[upper - 1]
        is_alike = abs(above.size - line.size) < 0.3 and above.phrases[-1].bold == line.bold
        if len(line.phrases) > 1 or not is_alike or not 0 < line.middle - above.middle < 1.35 * line.size:
            return False
    return False


def _bodies(lines: list[Line]) -> list[list[int]]:
    """The indexes of the lines with figures, in groups that share their columns."""
    bodies: list[list[int]] = []
    for index, line in enumerate(lines):
        if not _is_row(line):
            continue
        if bodies and _goes_on(lines, bodies[-1], index):
            bodies[-1].append(index)
        else:
            bodies.append([index])
    return bodies


def _goes_on(lines: list[Line], body: list[int], index: int) -> bool:
    rows, line, between = [lines[row] for row in body[-REMEMBERED_ROWS:]], lines[index], lines[body[-1] + 1 : index]
    steps = [(lower.middle - upper.middle) / lower.size for upper, lower in pairwise(lines[body[-1] : index + 1])]
    widest = WIDEST_ROW_GAP * (1.5 if any(one.is_banner for one in between) else 1)
    if len(between) > MOST_LINES_BETWEEN_ROWS or max(steps) > widest or any(map(_is_caption, between)):
        return False
    if _heads_columns(line, rows) or any(_heads_columns(one, rows) for one in between):
        return False
    crossing = [
        one for one in between if _straddles(one, rows[-1]) and _straddles(one, line) and one.x0 < line.phrases[0].x1
    ]
    if len(crossing) > 1 or (crossing and max(steps) > WIDEST_HEADER_GAP):
        return False
    known = [phrase for row in rows for phrase in row.phrases[1:]]
    fresh = line.phrases[1:]
    matched = sum(any(one.x0 < other.x1 + 2 and other.x0 < one.x1 + 2 for other in reversed(known)) for one in fresh)
    conflicts = _straddles(line, rows[-1]) + _straddles(rows[-1], line)
    if max(steps) < TIGHT and not between and not conflicts:
        return True
    if matched == 0 and not conflicts and max(steps) < WIDEST_HEADER_GAP:  # figures in a column that was blank
        return not between and abs(line.x0 - rows[-1].x0) < 3 * line.size
    return 2 * matched >= min(len(fresh), len(known)) and conflicts <= len(fresh) // 4 + (max(steps) < TIGHT)


def _straddles(line: Line, row: Line) -> int:
    """How many phrases of the line bridge a gap of the row."""
    count, index, cells = 0, 0, row.phrases
    for phrase in line.phrases:
        while index < len(cells) and cells[index].x1 <= phrase.x0:
            index += 1
        if index + 1 < len(cells) and cells[index + 1].x0 < phrase.x1:
            count += not ENUMERATOR.fullmatch(cells[index].text) or index > 0
    return count


def _heads_columns(line: Line, rows: list[Line]) -> bool:
    """Whether words or years stand where the rows have numbers, as in the header of the next table."""
    others = [one for one in line.phrases if one.kind in (Kind.TEXT, Kind.PERIOD) and one.x0 > rows[-1].phrases[0].x1]
    if not others:
        return False
    last = max(rows[-2:], key=lambda row: len(row.phrases))
    numbers = [one for one in last.phrases[1:] if one.kind in (Kind.NUMBER, Kind.ABSENT)]
    words = [one for one in last.phrases if one not in numbers]
    heads = [
        one for one in others if numbers and one.x1 > numbers[0].x0 - 6 * one.size and not any(map(one.overlaps, words))
    ]
    if len(heads) < min(2, len(numbers) or 1) or sum(one.kind is Kind.NUMBER for one in line.phrases[1:]) >= len(heads):
        return False
    if line.is_banner:
        return False
    is_set_off = line.middle - rows[-1].middle > 1.2 * TIGHT * line.size
    return is_set_off or (len(heads) > 1 and (line.bold or all(one.kind is Kind.PERIOD for one in heads)))


def _is_header_only(rows: list[int], lines: list[Line]) -> bool:
    """A line or two of years, or a lone line of numbers, is the header of the body below it."""
    if len(rows) > 2:
        return False
    own = [lines[row] for row in rows]
    following = lines[rows[-1] + 1 : rows[-1] + 7]
    if not any(map(_is_row, following)):
        return False
    if all(one.kind is not Kind.NUMBER for row in own for one in row.phrases[1:]):
        return True
    between = takewhile(lambda line: not _is_row(line), following)
    return len(rows) == 1 and not any(
        _is_caption(line)
        or (own[0].phrases[0].kind is Kind.TEXT and len(own[0].phrases) > 2 and _heads_columns(line, own))
        for line in between
    )


def _header_start(lines: list[Line], first: int, floor: int, body: list[Line], rulings: Rulings) -> int:
    """Climb from the first row for as long as the lines look like part of the table."""
    x0, _, x1, _ = bounds(body)
    model = max(body[:10], key=lambda row: len(row.phrases))
    stub_end = min(row.phrases[1].x0 for row in body[:10] if len(row.phrases) == len(model.phrases))
    start, headed = first, _is_heading_row(lines[first])
    for index in range(first - 1, max(floor, first - MOST_HEADER_LINES) - 1, -1):
        line, below = lines[index], lines[index + 1]
        step = (below.middle - line.middle) / max(line.size, below.size)
        rules = [
            rule for rule in rulings.between(line.middle, below.middle) if overlap(rule.start, rule.end, x0, x1) > 0
        ]
        is_closed = any(rule.start < x0 + (stub_end - x0) / 2 and rule.end > x1 - 3 * line.size for rule in rules)
        if step < 0.8 and headed and not _is_caption(line):  # it shares its height with the line below
            start = index
            continue
        if (
            _is_in_caption(lines, index)
            or step > (WIDEST_HEADER_GAP if headed else WIDEST_ROW_GAP)
            or line.size > 1.35 * model.size
        ):
            break
        if _is_divided(line) and not any(
            one.x0 < stub_end - 4 * one.size and _straddles(Line([one]), model) for one in line.phrases
        ):
            if headed and not _fits_over(
                line, model, step, is_closed, any(rule.end - rule.start > 3 * line.size for rule in rules)
            ):
                break
            start, headed = index, True
        elif line.x0 > model.phrases[0].x1 - line.size and line.x1 > stub_end and len(line.phrases) == 1:
            if headed and not _is_spanner(line, below, (x0, stub_end, x1), step, rules, is_closed, rulings):
                break
            start = index
        elif _straddles(line, model) and (headed or index < first - 2 or line.x1 > (stub_end + x1) / 2):
            break
        elif headed:  # the stub's own heading, if it is set among the header's lines
            if is_closed or (step > 0.9 and not (step < TIGHT and _is_under_rule(line, x1, rulings))):
                break
            start = index
        elif start == index + 1 and step < TIGHT * 1.5 and index >= first - 2:
            start = index
    return start


def _is_heading_row(line: Line) -> bool:
    return all(one.kind is not Kind.NUMBER for one in line.phrases[1:]) and any(
        one.kind is Kind.PERIOD for one in line.phrases[1:]
    )


def _is_under_rule(line: Line, x1: float, rulings: Rulings) -> bool:
    return any(
        rule.end > x1 - 3 * line.size for rule in rulings.crossing(line.x0 + 2, line.top - 2 * line.size, line.middle)
    )


def _fits_over(line: Line, model: Line, step: float, is_closed: bool, is_underlined: bool) -> bool:
    """Whether a divided line is one more level of a header, and not a running head, a key or a title in parts."""
    if any(one.x0 > model.x1 + 4 * one.size for one in line.phrases) and step > TIGHT:
        return False
    if len(line.phrases) > 2:
        return True
    stub_end = model.phrases[0].x1
    if line.x0 < stub_end:
        return not is_closed and step < 1.5 * TIGHT
    return step < TIGHT or is_underlined or line.phrases[0].centre < (model.phrases[1].x0 + model.x1) / 2


def _is_spanner(
    line: Line,
    below: Line,
    extent: tuple[float, float, float],
    step: float,
    rules: list,
    is_closed: bool,
    rulings: Rulings,
) -> bool:
    """Whether a lone phrase above a header belongs to some of its columns, and is not the table's title."""
    x0, stub_end, x1 = extent
    centre = (line.x0 + line.x1) / 2
    if is_closed:
        return _is_under_rule(line, x1, rulings) and line.x0 > stub_end - 2 * line.size and step < 1.5 * TIGHT
    if any(rule.start <= centre <= rule.end for rule in rules):
        return True
    is_centred_on_table = abs(centre - (x0 + x1) / 2) < (x1 - x0) / 20
    stacks = sum(line.phrases[0].overlaps(one) for one in below.phrases) == 1 and len(below.phrases) > 1
    if step < TIGHT and (stacks or not is_centred_on_table):
        return line.x0 > stub_end - 5 * line.size or stacks
    return _is_under_rule(line, x1, rulings) or (
        not is_centred_on_table and step < 1.4 * TIGHT and line.x0 > stub_end - 2 * line.size
    )


def _body_end(lines: list[Line], last: int, body: list[Line], rulings: Rulings) -> int:
    """Take in the lines that finish the last row."""
    model = max(body[-10:], key=lambda row: len(row.phrases))
    end = last + 1
    while end < len(lines):
        line, above = lines[end], lines[end - 1]
        step = (line.middle - above.middle) / line.size
        if (
            step > TIGHT
            or _is_row(line)
            or _is_caption(line)
            or _straddles(line, model)
            or line.size < 0.92 * above.size
        ):
            break
        first = line.phrases[0]
        if len(line.phrases) == 1 and rulings.crossing(first.centre, above.middle, line.middle):
            break
        if first.x0 < model.phrases[0].x1 and len(line.phrases) == 1:
            is_wrapped = first.text[0].islower() or step < 0.8 or first.x0 > above.x0 + first.size / 3
            if first.words[0].mark or not is_wrapped:
                break
        end += 1
    return end
