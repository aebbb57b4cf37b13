"""Telling a chart, whose ticks and labels line up too, from a table."""

from collections import defaultdict

from strata_assets.documents.layout.pages.content import overlap
from strata_assets.documents.layout.regions.plots import AXIS_REACH, FEWEST_TICKS, find_axes, has_bars, tick_of
from strata_assets.documents.layout.regions.region import Region
from strata_assets.documents.layout.structure.table import Table
from strata_assets.documents.layout.text.kinds import Kind
from strata_assets.documents.layout.text.phrases import Line, phrases_of
from strata_assets.documents.layout.text.sheets import Sheet
from strata_assets.documents.records import Box

CHART_HEIGHT = 25  # font sizes
DENSE = 0.75  # the share of slots that hold a phrase
FULL = 0.9  # the same, where a row takes several lines
STRUCK = 0.25  # of the numbers
MOST_DRAWN = 0.08  # the share of a table's area that curves may cover


def is_chart(table: Table, sheet: Sheet) -> bool:
    region = table.region
    own = phrases_of(region.lines)
    rows = [line for line in region.lines if len(line.phrases) > 1]
    is_dense = len(phrases_of(rows)) >= DENSE * len(rows) * len(table.columns) and 2 * len(rows) > len(region.lines)
    cells = sum(len(piece.phrases) == 1 for piece in table.body)
    is_dense |= cells >= FULL * (table.row_count - table.header_rows) * len(table.columns) > 4 * len(table.columns)
    if not (is_dense and len(rows) > FEWEST_TICKS and _are_figures_aligned(table)) and has_bars(
        region.box, region.lines[0].size, region.rulings
    ):
        return True
    if len(rows) <= FEWEST_TICKS and any(map(_is_flat_axis, rows[bool(table.header_rows) :])):
        return True
    if not is_dense and (_is_struck(region) or (len(rows) <= 2 * FEWEST_TICKS and any(map(_is_flat_axis, rows)))):
        return True
    if is_dense and len(table.figures) > 1 and len(table.columns) > 2 and len(rows) > FEWEST_TICKS:
        return False
    if _drawn_share(region, sheet.page.drawings) > MOST_DRAWN:
        return True
    x0, top, x1, bottom = region.box
    reach = AXIS_REACH * own[0].size
    near = [
        one
        for one in sheet.around(region.box)
        if top - 2 * reach < one.middle < bottom + 2 * reach and x0 - reach < one.x1 and one.x0 < x1 + reach
    ]
    axes = [axis for axis in find_axes(near) if axis[0].middle < bottom and axis[-1].middle > top]
    ticks = {one for axis in axes for one in axis}
    counted = set(
        phrases_of(row for row in rows if any(one.kind is Kind.NUMBER and one not in ticks for one in row.phrases))
    )
    axes = [axis for axis in axes if not counted.issuperset(axis)]  # pay points count down beside their salaries
    inner = [axis for axis in axes if all(one in own for one in axis)]
    return bool(axes) and (not is_dense or len(inner) < len(axes) or len(inner) == len(table.columns))


def is_part_of_chart(region: Region, sheet: Sheet) -> bool:
    """Whether a lone row is an axis or a legend: it stands close to curves, bars or the swatches of a key."""
    x0, top, x1, bottom = region.box
    size = region.lines[0].size
    keys = [box for box in sheet.page.panels if box[3] - box[1] < size and box[2] - box[0] < 3 * size]
    is_near = any(
        min(overlap(box[1], box[3], top, bottom), overlap(box[0], box[2], x0, x1)) > -2 * size
        for box in sheet.page.drawings + keys
    )
    has_axis = any(rule.start < top - 3 * size < rule.end < bottom for rule in sheet.rulings.verticals)
    return (
        is_near
        or (has_axis and not region.boxed)
        or has_bars((x0, top - CHART_HEIGHT * size, x1, bottom + CHART_HEIGHT * size), size, region.rulings)
    )


def _are_figures_aligned(table: Table) -> bool:
    """The labels of bars wander within what passes for their column."""
    widest: dict[int, float] = defaultdict(float)
    for piece in table.body:
        widest[piece.first] = max(widest[piece.first], *(one.width + 2 * one.size for one in piece.phrases))
    extents = table.columns.extents
    return 2 * sum(extents[one][1] - extents[one][0] < widest[one] for one in table.figures) >= len(table.figures)


def _is_struck(region: Region) -> bool:
    """Whether long rulings run through many of the numbers, as gridlines do and a table's never."""
    numbers = [one for one in phrases_of(region.lines) if one.kind is Kind.NUMBER]
    struck = sum(
        any(one.x0 + 1 < wall < one.x1 - 1 for wall in region.rulings.walls_at(one.middle))
        or any(
            rule.end - rule.start > 3 * one.width
            for rule in region.rulings.crossing(one.centre, one.middle - one.size / 4, one.middle + one.size / 5)
        )
        for one in numbers
    )
    return struck >= max(FEWEST_TICKS, STRUCK * len(numbers))


def _is_flat_axis(line: Line) -> bool:
    """Whether the line opens with numbers that rise from zero by equal steps."""
    ticks = [tick_of(one) for one in line.phrases[: FEWEST_TICKS + 1]]
    return len(ticks) > FEWEST_TICKS and bool(ticks[1]) and ticks == [(ticks[1] or 0) * at for at in range(len(ticks))]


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
