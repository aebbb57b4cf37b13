"""The axes and bars of charts, and the lines of text that lie on their plots."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable
from itertools import groupby, pairwise
from operator import attrgetter

from strata_assets.documents.layout.pages.content import bounds, overlap
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.text.alignment import WIDEST_HEADER_GAP, is_scale
from strata_assets.documents.layout.text.kinds import Kind
from strata_assets.documents.layout.text.phrases import BY_MIDDLE, Line, Phrase
from strata_assets.documents.records import Box

FEWEST_TICKS = 3
FEWEST_BARS = 4
AXIS_REACH = 4  # font sizes between an axis and its plot
LEFT, RIGHT = attrgetter("x0"), attrgetter("x1")


def between_plots(lines: list[Line], rulings: Rulings) -> list[list[Line]]:
    """The runs of lines over and under each plot. A tick that is level with a bar's label would pass for a row."""
    bare = [line for line in lines if _is_bare(line)]
    outermost = [[line.phrases[end] for line in bare] for end in (0, -1)]
    axes = [axis for phrases in outermost for side in (LEFT, RIGHT) for axis in find_axes(phrases, side)]
    plotted = {line for axis in axes for line in _plotted(axis, lines, rulings)}
    return [list(run) for is_plotted, run in groupby(lines, plotted.__contains__) if not is_plotted]


def _is_bare(line: Line) -> bool:
    return all(one.kind is Kind.NUMBER for one in line.phrases)


def _plotted(axis: list[Phrase], lines: list[Line], rulings: Rulings) -> list[Line]:
    """The lines level with an axis, if a plot is drawn beside it and they hold nothing that could be a table's."""
    x0, top, x1, bottom = bounds(axis)
    size = axis[0].size
    reach = AXIS_REACH * size
    marks = [  # a table's rulings run between its lines, and a plot's point at the middles of its ticks
        [
            rule
            for rule in rulings.between(tick.middle - size / 4, tick.middle + size / 4)
            if overlap(rule.start, rule.end, x0, x1) > -reach
        ]
        for tick in axis
    ]
    if not any(marks):
        return []
    ends = [x0, x1, *(x for rules in marks for rule in rules for x in (rule.start, rule.end))]
    left, right = min(ends), max(ends)
    if not (all(marks) or has_bars((left, top, right, bottom), size, rulings)):
        return []
    start, end = bisect_left(lines, top - size, key=BY_MIDDLE), bisect_right(lines, bottom, key=BY_MIDDLE)
    own = [line for line in lines[start:end] if line.middle > top or (_is_bare(line) and line.size < 1.08 * size)]
    is_inside = all(left - reach < line.x0 and line.x1 < right + reach for line in own)
    if not is_inside or any(line.has_figures and not _is_bare(line) for line in own):
        return []
    return own + _categories(axis[-1], lines[end : end + 2])


def _categories(lowest: Phrase, under: list[Line]) -> list[Line]:
    """The line of numbers or dates along a plot's foot, unless it also heads rows of figures."""
    if len(under) < 2 or (under[1].has_figures and not is_scale(under[1])):
        return []
    line = under[0]
    is_close = line.middle - lowest.middle < WIDEST_HEADER_GAP * lowest.size and line.size < 1.08 * lowest.size
    return [line] if is_close and line.x0 > lowest.x1 and all(one.is_value for one in line.phrases) else []


def has_bars(box: Box, size: float, rulings: Rulings) -> bool:
    """Whether rectangles of one thickness rise from one line to different lengths. Cells end where others do."""
    x0, top, x1, bottom = box
    ends = defaultdict(list)
    for left, upper, right, lower in rulings.panels:
        if left < x1 and x0 < right and upper < bottom and top - 2 * size < lower:
            ends["lying", round(left), round(lower - upper)].append(round(right / 2))
            ends["standing", round(lower), round(right - left)].append(round(upper / 2))
    return any(len(set(held)) >= max(FEWEST_BARS, 0.7 * len(held)) for held in ends.values())


def find_axes(phrases: list[Phrase], side: Callable[[Phrase], float] = RIGHT) -> list[list[Phrase]]:
    """Runs of numbers that fall by equal steps at equal distances, flush on one side."""
    flush = defaultdict(list)
    for phrase in sorted(phrases, key=BY_MIDDLE):
        if phrase.kind is Kind.NUMBER and tick_of(phrase) is not None:
            flush[round(side(phrase) / phrase.size)].append(phrase)
    axes = []
    for column in flush.values():
        run = column[:1]
        for upper, lower in pairwise(column):
            if len(run) > 1 and not _is_same_step(run[-2], upper, lower):
                axes.append(run)
                run = [upper]
            run.append(lower)
        axes.append(run)
    return [axis for axis in axes if len(axis) >= FEWEST_TICKS + (tick_of(axis[-1]) != 0)]


def _is_same_step(first: Phrase, second: Phrase, third: Phrase) -> bool:
    a, b, c = (tick_of(one) or 0 for one in (first, second, third))
    is_even = abs(first.middle + third.middle - 2 * second.middle) < second.size / 4
    return is_even and a > b and abs(a + c - 2 * b) < 1e-6


def tick_of(phrase: Phrase) -> float | None:
    found = re.fullmatch(r"([-−–]?)[$€£]?(\d+)(?:[.,](\d\d?))? ?%?", re.sub(r"[,. ](?=\d{3})", "", phrase.text))
    return float(f"{'-' * bool(found[1])}{found[2]}.{found[3] or 0}") if found else None
