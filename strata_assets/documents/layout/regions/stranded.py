"""What a page break leaves of a table: one row at the top of a page, or a header at the foot."""

import re
from collections.abc import Iterator

from strata_assets.documents.layout.pages.content import bounds
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.regions.lattices import count_kinds
from strata_assets.documents.layout.regions.region import Region, region_around
from strata_assets.documents.layout.regions.zones import is_prose
from strata_assets.documents.layout.text.alignment import TIGHT, is_caption, step
from strata_assets.documents.layout.text.kinds import Kind
from strata_assets.documents.layout.text.phrases import Line
from strata_assets.documents.layout.text.sheets import Sheet
from strata_assets.documents.records import Box

MARGIN = 0.22  # of the page's height
MOST_RUNNING_LINES = 2  # between the page's edge and its content
FEWEST_CELLS = 3
MOST_LINES = 4
PAGE_COUNT = re.compile(r"^\d+ ?(?:of|/|de|von|sur|di) ?\d+$|^(?:page|p[aá]g(?:ina)?|seite)\b", re.IGNORECASE)


def stranded_regions(sheet: Sheet, nets: list[Box], tables: list[Box], lines: list[Line]) -> Iterator[Region]:
    """`lines` are those that no table took."""
    lines = [line for line in lines if len(line.phrases) > 1 or not line.text.isdigit()]  # less page numbers
    margin = MARGIN * sheet.page.height
    ceiling = min([margin, *(box[1] for box in tables)])
    floor = max([sheet.page.height - margin, *(box[3] for box in tables)])
    first = sorted((line for line in lines if line.middle < ceiling), key=lambda line: line.middle)
    last = sorted((line for line in lines if line.middle > floor), key=lambda line: -line.middle)
    for outer, is_row in ((first, _is_row), (last, _is_header)):
        for line in outer[: MOST_RUNNING_LINES + 1]:
            net = next((box for box in nets if box[1] < line.middle < box[3] and box[0] < line.x0 < box[2]), None)
            held = _in_one_band(net, lines, sheet.rulings) if net else _with_wraps(line, outer)
            if held and is_row(held, bool(net)) and not any(map(_is_furniture, held)):
                region = Region(net, held, [], sheet.rulings.within(net), True) if net else None
                region = region or region_around(held, [], sheet.rulings)
                region.stranded = "row" if is_row is _is_row else "header"
                yield region
                break


def _in_one_band(net: Box, lines: list[Line], rulings: Rulings) -> list[Line]:
    held = [line for line in lines if net[1] < line.middle < net[3] and net[0] < line.x0 < net[2]]
    _, top, _, bottom = bounds(held)
    return [] if rulings.within(net).between(top + held[0].size, bottom - held[0].size) else held


def _with_wraps(line: Line, others: list[Line]) -> list[Line]:
    held = [line]
    for one in sorted(others, key=lambda one: abs(one.middle - line.middle))[1:]:
        if any(abs(step(one, other)) < TIGHT for other in held):
            held.append(one)
    return sorted(held, key=lambda one: one.middle) if len(held) <= MOST_LINES else []


def _is_row(lines: list[Line], is_boxed: bool) -> bool:
    cells = max(lines, key=lambda line: len(line.phrases)).phrases
    numbers = count_kinds(cells[1:], Kind.NUMBER)
    if is_boxed:
        return len(cells) >= FEWEST_CELLS and numbers > 0
    is_lone = sum(line.has_figures for line in lines) == 1 and not cells[0].is_value
    return is_lone and numbers >= 2 and len(cells) >= FEWEST_CELLS


def _is_header(lines: list[Line], is_boxed: bool) -> bool:
    cells = max(lines, key=lambda line: len(line.phrases)).phrases
    if any(count_kinds(line.phrases, Kind.NUMBER) for line in lines) or any(map(is_prose, cells)):
        return False
    is_styled = all(one.bold for one in cells) or all(any(map(str.isdigit, one.text)) for one in cells[1:])
    return len(cells) >= FEWEST_CELLS if is_boxed else len(cells) > FEWEST_CELLS and is_styled


def _is_furniture(line: Line) -> bool:
    return is_caption(line) or any(PAGE_COUNT.search(one.text) for one in line.phrases)
