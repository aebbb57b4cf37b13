"""Regions between horizontal rulings of one length."""

from collections.abc import Iterator
from itertools import pairwise

from strata_assets.documents.layout.pages.content import Rule, bounds
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.regions.region import Region, region_around
from strata_assets.documents.layout.regions.zones import NARROWEST_TABLE
from strata_assets.documents.layout.text.alignment import WIDEST_ROW_GAP, is_caption, is_divided, straddles
from strata_assets.documents.layout.text.phrases import Line, Phrase

DEEPEST_HEADER = 6  # lines


def stacked_regions(lines: list[Line], turned: list[Phrase], rulings: Rulings) -> Iterator[Region]:
    """Tables with too few rows or figures to give themselves away: a ruled-off header, then ruled-off rows."""
    if sum(map(is_divided, lines)) < 2:
        return
    _, top, _, bottom = bounds(lines)
    size = lines[0].size
    near = rulings.between(top - WIDEST_ROW_GAP * size, bottom + WIDEST_ROW_GAP * size)
    for stack in alike_rules([rule for rule in near if rule.end - rule.start > NARROWEST_TABLE * size]):
        run: list[list[Line]] = []
        for upper, lower in pairwise([*stack, stack[-1]._replace(at=-1)]):
            band = [line for line in lines if upper.at < line.middle < lower.at]
            if 0 < lower.at - upper.at < size and not band:
                continue  # a double ruling
            if run and fills_band(band, upper, lower) and not any(straddles(line, run[0][-1]) > 1 for line in band):
                run.append(band)
                continue
            if len(run) > 2 or (len(run) == 2 and max(len(run[0][-1].phrases), sum(map(is_divided, run[1]))) > 2):
                yield region_around([line for held in run for line in held], turned, rulings)
            if band and len(band[0].phrases) == 1 and band[0].x0 < upper.start + size:
                band = band[1:]  # a title
            run = [band] if fills_band(band, upper, lower) and len(band) <= DEEPEST_HEADER else []


def alike_rules(rules: list[Rule]) -> list[list[Rule]]:
    stacks: list[list[Rule]] = []
    for rule in rules:
        if stack := next((one for one in stacks if rule.is_like(one[0])), None):
            stack.append(rule)
        else:
            stacks.append([rule])
    return [stack for stack in stacks if len(stack) > 2]


def fills_band(band: list[Line], upper: Rule, lower: Rule) -> bool:
    """Whether the lines fill the room between two rulings, in columns."""
    if not band or any(map(is_caption, band)):
        return False
    x0, top, x1, bottom = bounds(band)
    size = band[0].size
    is_inside = upper.start - size < x0 and x1 < upper.end + size
    is_filled = max(top - upper.at, lower.at - bottom) < WIDEST_ROW_GAP / 2 * size
    is_in_columns = any(map(is_divided, band)) or any(a.x0 > b.x1 or b.x0 > a.x1 for a, b in pairwise(band))
    is_prose = any(len(line.phrases) == 1 and line.x1 - line.x0 > 0.9 * (upper.end - upper.start) for line in band[1:])
    return is_inside and is_filled and (is_in_columns or len(band) == 1 < len(band[0].phrases)) and not is_prose
