"""A part of a page that may be a table."""

from dataclasses import dataclass
from math import inf
from typing import Literal

from strata_assets.documents.layout.pages.content import bounds
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.text.phrases import Line, Phrase
from strata_assets.documents.records import Box


@dataclass
class Region:
    box: Box
    lines: list[Line]  # of upright text
    turned: list[Phrase]
    rulings: Rulings
    boxed: bool  # rulings, not gaps, marked it out
    stranded: Literal["row", "header"] | None = None  # all that a page break left of its table


def region_around(lines: list[Line], turned: list[Phrase], rulings: Rulings) -> Region:
    """The region of these lines, and of the turned text that stands among them or just above."""
    x0, top, x1, bottom = bounds(lines)
    size = lines[0].size
    near = [one for one in turned if x0 - size < one.centre < x1 + size and one.top < bottom]
    highest = min((one.top for one in near if one.bottom > top - 2 * size), default=inf)
    if own := [one for one in near if one.bottom > highest]:
        x0, top, x1, bottom = bounds([*lines, *own])
    reach = x0 - 2 * size, top - 1.5 * size, x1 + 2 * size, bottom + 1.5 * size
    return Region((x0, top, x1, bottom), lines, own, rulings.within(reach), boxed=False)
