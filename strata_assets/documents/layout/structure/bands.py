"""The lines of a body between its rulings, and the signs that each such band is one record."""

from collections import Counter
from itertools import pairwise

from strata_assets.documents.layout.regions.region import Region
from strata_assets.documents.layout.structure.wrapping import (
    runs_under_cells,
)
from strata_assets.documents.layout.text.kinds import Kind
from strata_assets.documents.layout.text.phrases import Line, phrases_of

FEWEST_RECORDS = 3


def ruled_bands(region: Region, lines: list[Line]) -> list[list[Line]]:
    bands = [[lines[0]]]
    for upper, lower in pairwise(lines):
        rules = region.rulings.between(upper.middle, lower.middle)
        if any(_parts(rule.start, rule.end, upper, lower, region.boxed) for rule in rules):
            bands.append([])
        bands[-1].append(lower)
    return bands


def are_records(bands: list[list[Line]], figures: set[int]) -> bool:
    """Whether every ruled or striped band opens with its figures, and most go on with words or dates."""
    if len(bands) < FEWEST_RECORDS or not figures or 2 * sum(len(band) > 1 for band in bands) <= len(bands):
        return False
    return all(
        2 * sum(one.first in figures for one in band[0].phrases) > len(figures)
        and not any(one.kind is Kind.NUMBER and one.first in figures for one in phrases_of(band[1:]))
        and not any(map(runs_under_cells, band, band[1:], strict=False))
        and all(len(line.phrases) < len(band[0].phrases) for line in band[1:])
        for band in bands
    )


def opened_in_bold(lines: list[Line]) -> list[list[Line]]:
    starts = [at for at, line in enumerate(lines) if not at or (line.phrases[0].first == 0 and line.phrases[0].bold)]
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def have_numbers_once(bands: list[list[Line]], figures: set[int]) -> bool:
    """Whether each band has its numbers on one line, wherever that is, and most have a line of several other cells."""
    if len(bands) < FEWEST_RECORDS:
        return False
    counted = figures & {one.first for band in bands for one in phrases_of(band) if one.kind is Kind.NUMBER}
    tall = 0
    for band in bands:
        others = [line for line in band if not any(one.first in counted for one in line.phrases)]
        if len(others) != len(band) - 1 or any(map(runs_under_cells, band, band[1:], strict=False)):
            return False
        tall += any(len(line.phrases) > 1 for line in others)
    return 2 * tall > len(bands)


def has_one_figure_each(bands: list[list[Line]], figures: set[int]) -> bool:
    """Whether some column has exactly one figure in every band."""
    counts = [Counter(one.first for one in phrases_of(band) if one.is_value) for band in bands]
    return any(all(count[column] == 1 for count in counts) for column in figures)


def _parts(start: float, end: float, upper: Line, lower: Line, boxed: bool) -> bool:
    """Whether a ruling parts two lines, and does not just underline some words."""
    if any(one.x0 - 1.5 < start and end < one.x1 + 1.5 and not one.is_value for one in upper.phrases):
        return False
    reached = [any(start < one.centre < end for one in line.phrases) for line in (upper, lower)]
    if all(reached) or not boxed:
        return all(reached)
    is_wrapped = not any(one.is_value for one in lower.phrases) and all(
        any(map(one.overlaps, upper.phrases)) for one in lower.phrases
    )
    return any(reached) and not is_wrapped
