"""What is printed on a page, before any of it is understood."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple, Protocol

import msgspec

from strata_assets.documents.records import Box

ASCENT = 0.8  # the share of a word's box above its baseline
EDGES = attrgetter("x0", "top", "x1", "bottom")


class Word(msgspec.Struct, gc=False):
    """Glyphs that follow each other without a gap, in displayed order. Its box is one font size high."""

    text: str
    x0: float
    top: float
    x1: float
    bottom: float
    size: float
    bold: bool = False
    turn: int = 0
    start: int | None = None  # offsets into the page's text layer
    end: int | None = None
    spaced: bool = False  # a printed space follows it
    mark: bool = False  # a raised footnote mark
    leader: bool = False  # a run of dots that leads the eye
    italic: bool = False
    confidence: float | None = None
    mirrored: bool = False  # its x is negated, so that a right-to-left table has its labels first


class Rule(NamedTuple):
    """A horizontal line at y = `at` from x = `start` to `end`, or a vertical one with x and y swapped."""

    at: float
    start: float
    end: float

    def is_like(self, other: Rule) -> bool:
        """Whether both start and end at the same places."""
        return abs(self.start - other.start) + abs(self.end - other.end) < 6


class PageContent(msgspec.Struct, kw_only=True):
    """Words and rulings in points from the top left of the page as displayed."""

    number: int
    width: float
    height: float
    words: list[Word]
    horizontals: list[Rule] = []  # drawn lines, and the visible edges of shading
    verticals: list[Rule] = []
    panels: list[Box] = []  # filled rectangles, even where their edges do not show: often one for each cell
    drawings: list[Box] = []  # curves and slanted lines, which tell a chart from a table
    images: list[Box] = []
    glyph_count: int = 0
    garbled_share: float = 0  # of the glyphs: those that decode to nonsense
    invisible_share: float = 0  # of the glyphs: those not painted, as in an OCR layer
    image_share: float = 0  # of the page's area


class Boxed(Protocol):
    x0: float
    top: float
    x1: float
    bottom: float


def bounds(things: Sequence[Boxed]) -> Box:
    if len(things) == 1:
        return things[0].x0, things[0].top, things[0].x1, things[0].bottom
    x0, top, x1, bottom = zip(*map(EDGES, things), strict=True)
    return min(x0), min(top), max(x1), max(bottom)


def centred_in(thing: Boxed, box: Box) -> bool:
    return box[1] <= (thing.top + thing.bottom) / 2 <= box[3] and box[0] <= (thing.x0 + thing.x1) / 2 <= box[2]


def overlap(start: float, end: float, other_start: float, other_end: float) -> float:
    """The length that two intervals share; negative, the gap between them."""
    return min(end, other_end) - max(start, other_start)
