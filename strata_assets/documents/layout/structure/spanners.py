"""Which columns each phrase of a header names."""

from itertools import pairwise, product
from math import inf

from strata_assets.documents.layout.pages.content import Rule, overlap
from strata_assets.documents.layout.regions.region import Region
from strata_assets.documents.layout.structure.columns import Columns, Extent
from strata_assets.documents.layout.structure.rooms import walled_columns
from strata_assets.documents.layout.text.alignment import TIGHT
from strata_assets.documents.layout.text.kinds import Kind
from strata_assets.documents.layout.text.phrases import Line, Phrase, phrases_of

type Spans = dict[tuple[int, int], float]
"""The first and last columns that a phrase may head, and what speaks against each, in font sizes off centre."""
FURTHEST_OFF_CENTRE = 2.5  # font sizes
COLUMN_BONUS = 0.5
REPEAT_COST = 3  # a spanner seldom has one name under it twice


def spread(region: Region, line: Line, level: list[Phrase], below: list[Phrase], columns: Columns) -> None:
    """Widen each phrase of a line to the columns that it heads. `level` are those that share some of its height."""
    unsettled = []
    for phrase in line.phrases:
        beside = [one for one in level if not one.overlaps(phrase) and one.bottom > phrase.middle - phrase.size / 4]
        span = (
            walled_columns(region, phrase, line.phrases, columns)
            or _walled_together(region, phrase, line, columns)
            or _underlined(region, phrase, beside, below, columns)
            or _overlined(region, phrase, beside, below, columns)
            or _panelled(region, phrase, beside, below, columns)
        )
        if span:
            phrase.first, phrase.last = span
        elif phrase.last > 0 and any(one.first <= phrase.last and phrase.first <= one.last for one in below):
            unsettled.append(phrase)
    if not _tile(unsettled, below, columns):
        spans = [
            _centred_spans(region, one, [a for a in level if not a.overlaps(one)], below, columns) for one in unsettled
        ]
        for phrase, span in zip(unsettled, _cheapest(spans), strict=False):
            phrase.first, phrase.last = span


def hand_down(upper: Line, lower: Line, heads: list[Phrase]) -> None:
    """A phrase centred under a spanner, with nothing beside or below it there, is that spanner's unit."""
    for spanner in (one for one in upper.phrases if one.first < one.last):
        under = [
            one for one in heads if one.top > spanner.middle and spanner.first <= one.last and one.first <= spanner.last
        ]
        if len(under) == 1 and under[0] in lower.phrases and abs(under[0].centre - spanner.centre) < spanner.size:
            under[0].first, under[0].last = min(spanner.first, under[0].first), max(spanner.last, under[0].last)


def _cheapest(choices: list[Spans]) -> tuple[tuple[int, int], ...]:
    """One span for each phrase, from the left, such that none overlap. Empty if there is no such choice."""
    best: dict[int, tuple[float, tuple[tuple[int, int], ...]]] = {-1: (0, ())}  # by the last column taken
    for spans in choices:
        earlier, best = best, {}
        for (first, last), cost in spans.items():
            for total, chosen in (one for end, one in earlier.items() if end < first):
                best[last] = min(best.get(last, (inf, ())), (total + cost, (*chosen, (first, last))))
    return min(best.values(), default=(0, ()))[1]


def _walled_together(region: Region, phrase: Phrase, line: Line, columns: Columns) -> tuple[int, int] | None:
    """The columns of a wide ruled cell in whose middle stand two phrases, as a name and its translation do."""
    span = walled_columns(region, phrase, [], columns) if region.boxed else None
    if not span or span[1] - span[0] < 2:
        return None
    left, right = columns.edges[span[0]], columns.edges[span[1] + 1]
    own = [one for one in line.phrases if left < one.centre < right]
    is_close = len(own) == 2 and own[1].x0 - own[0].x1 < 2 * phrase.size
    return span if is_close and abs(own[0].x0 + own[1].x1 - left - right) < 2 * phrase.size else None


def _panelled(
    region: Region, phrase: Phrase, beside: list[Phrase], below: list[Phrase], columns: Columns
) -> tuple[int, int] | None:
    """The columns of a filled cell that has this phrase to itself."""
    around = [
        (x1 - x0, x0, x1, bottom)
        for x0, top, x1, bottom in region.rulings.panels
        if top < phrase.middle < bottom and x0 < phrase.x0 + 1 and phrase.x1 - 1 < x1
    ]
    if not around or not phrase.first:
        return None
    _, left, right, bottom = min(around)
    held = [column for column, (start, end) in enumerate(columns.extents) if left < (start + end) / 2 < right]
    if not held or held[0] == 0 or any(left < one.centre < right for one in beside):
        return None
    if len(held) == 1:
        is_cell = held[0] != phrase.first or any(left < one.centre < right and one.middle < bottom for one in below)
    else:
        is_cell = abs(left + right - 2 * phrase.centre) < 2 * phrase.size
    return (held[0], held[-1]) if is_cell else None


def _underlined(
    region: Region, phrase: Phrase, beside: list[Phrase], below: list[Phrase], columns: Columns
) -> tuple[int, int] | None:
    """The columns over a ruling that runs under this phrase alone."""
    level = region.rulings.between(phrase.middle, phrase.bottom + 1.3 * phrase.size)
    rules = [one for one in level if one.start - phrase.size / 2 < phrase.centre < one.end + phrase.size / 2]
    if not rules:
        return None
    others = [one for one in (*beside, *below) if one.middle < rules[0].at]
    if any(rules[0].start < one.centre < rules[0].end for one in others):
        return None
    rule = _mended(rules[0], region, others, phrase.size)
    covered = [index for index, extent in enumerate(columns.extents) if _covers(rule if index else rules[0], extent)]
    above = [one for one in phrases_of(region.lines) if 0 < phrase.middle - one.middle < TIGHT * phrase.size]
    if not below and sum(rule.start < one.centre < rule.end for one in above) > 1:
        return None  # it only ends the longest of several names
    if covered and (covered[0] > 0 or phrase.first == 0) and len(covered) < len(columns):
        return covered[0], covered[-1]
    return None


def _overlined(
    region: Region, phrase: Phrase, beside: list[Phrase], below: list[Phrase], columns: Columns
) -> tuple[int, int] | None:
    """The columns of a ruling that parts their names from what is centred under all of them."""
    for rule in region.rulings.crossing(phrase.centre, phrase.top - phrase.size, phrase.middle):
        covered = [index for index, extent in enumerate(columns.extents) if _covers(rule, extent)]
        others = [one for one in beside + below if rule.start < one.centre < rule.end and not one.overlaps(phrase)]
        is_wider = bool(covered) and 0 < covered[0] <= phrase.first and phrase.last <= covered[-1]
        if is_wider and not others and abs(rule.start + rule.end - 2 * phrase.centre) < 3 * phrase.size:
            return covered[0], covered[-1]
    return None


def _mended(rule: Rule, region: Region, others: list[Phrase], size: float) -> Rule:
    """An underline with the pieces that follow it closely and underline nothing else."""
    level = region.rulings.between(rule.at - 1, rule.at + 1)
    spare = [one for one in level if not any(one.start < other.x1 and other.x0 < one.end for other in others)]
    for piece in sorted(spare, key=lambda one: abs(one.start - rule.start)):
        if overlap(rule.start, rule.end, piece.start, piece.end) > -size / 2:
            rule = Rule(rule.at, min(rule.start, piece.start), max(rule.end, piece.end))
    return rule


def _covers(rule: Rule, extent: tuple[float, float]) -> bool:
    return min(rule.end, extent[1]) - max(rule.start, extent[0]) > (extent[1] - extent[0]) / 2


def _tile(phrases: list[Phrase], below: list[Phrase], columns: Columns) -> bool:
    """Where the headers below repeat once for each of these phrases, each takes one repeat."""
    if len({one.text for one in phrases}) < 2:
        return False
    names = _names(below, columns)
    for start in range(max(phrases[0].first - len(columns) // len(phrases), 0), phrases[0].first + 1):
        for width in range((len(columns) - start) // len(phrases), 1, -1):
            firsts = range(start, start + width * len(phrases), width)
            groups = [names[first : first + width] for first in firsts]
            is_repeat = all(group == groups[0] for group in groups) and len(set(groups[0])) > 1 and groups[0][0]
            if is_repeat and all(
                first <= columns.at(one.centre) < first + width for one, first in zip(phrases, firsts, strict=True)
            ):
                for phrase, first in zip(phrases, firsts, strict=True):
                    phrase.first, phrase.last = first, first + width - 1
                return True
    return False


def _centred_spans(
    region: Region, phrase: Phrase, beside: list[Phrase], below: list[Phrase], columns: Columns
) -> Spans:
    """The columns of the line that a phrase runs on into, or else the runs on which it is centred."""
    nearest = min((one for one in below if one.overlaps(phrase)), key=lambda one: one.top, default=None)
    is_ruled_off = nearest and region.rulings.crossing(phrase.centre, phrase.middle, nearest.middle)
    if nearest and not is_ruled_off and _runs_on_into(phrase, nearest, beside, below, columns):
        return {(nearest.first, nearest.last): 0}
    low = max([one.last + 1 for one in beside if one.x0 < phrase.x0] + [min(1, phrase.first)])
    high = min([one.first - 1 for one in beside if one.x0 > phrase.x0] + [len(columns) - 1])
    headed = {column for one in below for column in range(one.first, one.last + 1)}
    inner = {column for one in below for column in range(one.first + 1, one.last + 1)}
    firsts = [first for first in range(low, phrase.first + 1) if first in headed and first not in inner]
    lasts = [last for last in range(phrase.last, high + 1) if last in headed and last + 1 not in inner]
    reach = [_reach(column, columns, below) for column in range(len(columns))]
    names = _names(below, columns)
    middles = {one.first: one.centre for one in below if one.first == one.last}
    spans: Spans = {(phrase.first, phrase.last): FURTHEST_OFF_CENTRE}
    for first, last in product(firsts, lasts):
        offset = _off_centre(phrase, first, last, reach)
        if first < last and first in middles and last in middles:  # names may be centred over figures that are not
            offset = min(offset, abs((middles[first] + middles[last]) / 2 - phrase.centre) + phrase.size / 4)
        if (offset := offset / phrase.size) < FURTHEST_OFF_CENTRE + 1:
            repeats = bool(beside) and len(set(names[first : last + 1])) <= last - first
            spans[first, last] = (
                offset - COLUMN_BONUS * min(last - first, 1 + (last - first) / 2) + REPEAT_COST * repeats
            )
    return spans


def _names(heads: list[Phrase], columns: Columns) -> list[tuple[str, ...]]:
    return [tuple(one.text for one in heads if one.first <= column <= one.last) for column in range(len(columns))]


def _runs_on_into(phrase: Phrase, lower: Phrase, beside: list[Phrase], below: list[Phrase], columns: Columns) -> bool:
    """Whether two phrases are lines of one cell: close together, and aligned as that cell is with its column."""
    if lower.top - phrase.bottom > phrase.size / 2 or phrase.first < lower.first or lower.last < phrase.last:
        return False
    start, end = columns.extents[lower.first][0], columns.extents[lower.last][1]
    shifts = abs(lower.x0 - phrase.x0), abs(lower.centre - phrase.centre), abs(lower.x1 - phrase.x1)
    if min(shifts) > phrase.size / 3:
        return False
    if lower.text[0].islower():
        return True
    is_flush_right = abs(lower.x1 - end) < phrase.size / 8 < abs(lower.x0 - start) / 3
    if is_flush_right or min(shifts[0], shifts[2]) < phrase.size / 10:
        return shifts[2] < phrase.size / 3 or not is_flush_right
    if lower.kind is Kind.PERIOD and len(beside) + 1 < len(columns) / 3:
        return False
    sides = [
        abs(one.centre - lower.centre)
        for one in below
        if lower.first - 1 == one.last > 0 or one.first == lower.last + 1
    ]
    return len(sides) < 2 or phrase.width < max(2 * lower.width, *sides)


def _off_centre(phrase: Phrase, first: int, last: int, reach: list[Extent]) -> float:
    """A spanner is centred on its columns' text, or on their cells, which start where the column before them ends."""
    starts = [reach[first][0]]
    if first < last:
        usual_gap = min(right[0] - left[1] for left, right in pairwise(reach[first : last + 1]))
        starts.append(reach[first - 1][1] + phrase.size if first > 1 else reach[first][0] - usual_gap + phrase.size)
    return min(abs((start + reach[last][1]) / 2 - phrase.centre) for start in starts)


def _reach(column: int, columns: Columns, heads: list[Phrase]) -> Extent:
    own = [one for one in heads if one.first == one.last == column]
    start, end = columns.extents[column]
    return min([start, *(one.x0 for one in own)]), max([end, *(one.x1 for one in own)])
