"""Telling a chart, whose ticks and labels line up too, from a table."""

import re
from collections import defaultdict
from itertools import pairwise

from strata_assets.documents.layout.pages.content import overlap
from strata_assets.documents.layout.regions.region import Region
from strata_assets.documents.layout.structure.table import Table
from strata_assets.documents.layout.text.kinds import Kind
from strata_assets.documents.layout.text.phrases import Phrase, phrases_of
from strata_assets.documents.records import Box

FEWEST_TICKS = 3
AXIS_REACH = 4  # font sizes between an axis and its plot
DENSE = 0.75  # the share of slots that hold a phrase
FULL = 0.9  # the same, where a row takes several lines
MOST_DRAWN = 0.08  # the share of a table's area that curves may cover


def is_chart(table: Table, phrases: list[Phrase], drawings: list[Box]) -> bool:
    """`phrases` are all of the page's that no table has claimed."""
    region = table.region
    own = phrases_of(region.lines)
    rows = [line for line in region.lines if len(line.phrases) > 1]
    is_dense = len(phrases_of(rows)) >= DENSE * len(rows) * len(table.columns) and 2 * len(rows) > len(region.lines)
    cells = sum(len(piece.phrases) == 1 for piece in table.body)
    is_dense |= cells >= FULL * (table.row_count - table.header_rows) * len(table.columns) > 4 * len(table.columns)
    if is_dense and len(table.figures) > 1 and len(table.columns) > 2 and len(rows) > FEWEST_TICKS:
        return False
    if _drawn_share(region, drawings) > MOST_DRAWN:
        return True
    x0, top, x1, bottom = region.box
    reach = AXIS_REACH * own[0].size
    near = [
        one
        for one in phrases
        if top - 2 * reach < one.middle < bottom + 2 * reach and x0 - reach < one.x1 and one.x0 < x1 + reach
    ]
    axes = [axis for axis in _axes(near) if axis[0].middle < bottom and axis[-1].middle > top]
    inner = [axis for axis in axes if all(one in own for one in axis)]
    return bool(axes) and (not is_dense or len(inner) < len(axes) or len(inner) == len(table.columns))


def _drawn_share(region: Region, drawings: list[Box]) -> float:
    """Icons and rounded frames do not count."""
    x0, top, x1, bottom = region.box
    size, area = region.lines[0].size, (x1 - x0) * (bottom - top)
    covered = 0.0
    for left, upper, right, lower in drawings:
        width, height = overlap(left, right, x0, x1), overlap(upper, lower, top, bottom)
        is_frame = (width > 0.9 * (x1 - x0) and not region.boxed) or width * height > 0.95 * area
        if width > 2 * size and height > size and not is_frame:
            covered += width * height
    return covered / area


def _axes(phrases: list[Phrase]) -> list[list[Phrase]]:
    """Runs of numbers that fall by equal steps at equal distances, flush on one side."""
    flush = defaultdict(list)
    for phrase in sorted(phrases, key=lambda one: one.middle):
        if phrase.kind is Kind.NUMBER and _tick(phrase) is not None:
            flush[round(phrase.x1 / phrase.size)].append(phrase)
    axes = []
    for column in flush.values():
        run = column[:1]
        for upper, lower in pairwise(column):
            if len(run) > 1 and not _is_same_step(run[-2], upper, lower):
                axes.append(run)
                run = [upper]
            run.append(lower)
        axes.append(run)
    return [axis for axis in axes if len(axis) >= FEWEST_TICKS + (_tick(axis[-1]) != 0)]


def _is_same_step(first: Phrase, second: Phrase, third: Phrase) -> bool:
    a, b, c = (_tick(one) or 0 for one in (first, second, third))
    is_even = abs(first.middle + third.middle - 2 * second.middle) < second.size / 4
    return is_even and a > b and abs(a + c - 2 * b) < 1e-6


def _tick(phrase: Phrase) -> float | None:
    found = re.fullmatch(r"([-−–]?)[$€£]?(\d+)(?:[.,](\d\d?))? ?%?", re.sub(r"[,. ](?=\d{3})", "", phrase.text))
    return float(f"{'-' * bool(found[1])}{found[2]}.{found[3] or 0}") if found else None
