"""Names of columns that are set at a slant. Other slanted text is a watermark or a chart's label, and is not read."""

from collections import defaultdict
from itertools import pairwise
from math import cos, radians, sin
from typing import NamedTuple

from strata_assets.documents.layout.pages.content import Word

ANGLES = range(25, 79)  # degrees at which a name may rise
# In font sizes.
USUAL_LETTER = 0.55
WIDEST_STEP = 2  # from one letter of a name to the next


class SlantedGlyph(NamedTuple):
    text: str  # with the space that follows it
    place: int  # in the text layer
    x: float  # of its origin as displayed
    y: float
    angle: int
    size: float
    bold: bool


def slanted_names(glyphs: list[SlantedGlyph]) -> list[Word]:
    """Lines that rise from one level, each as a word that stands upright on its foot, and so over its column."""
    lines: list[list[SlantedGlyph]] = []
    for before, glyph in pairwise([None, *(one for one in glyphs if one.angle in ANGLES)]):
        assert glyph
        if not (before and _follows(before, glyph)):
            lines.append([])
        lines[-1].append(glyph)
    levels = defaultdict(list)
    for line in lines:
        levels[line[0].angle, round(line[0].y / line[0].size)].append(line)
    return [_standing(line) for level in levels.values() if len(level) > 1 for line in level]


def _follows(before: SlantedGlyph, glyph: SlantedGlyph) -> bool:
    dx, rise, angle = glyph.x - before.x, before.y - glyph.y, radians(glyph.angle)
    along, across = dx * cos(angle) + rise * sin(angle), dx * sin(angle) - rise * cos(angle)
    return 0 <= along < WIDEST_STEP * glyph.size and abs(across) < glyph.size / 2


def _standing(line: list[SlantedGlyph]) -> Word:
    first, last = line[0], line[-1]
    text, size = "".join(one.text for one in line).strip(), first.size
    box = first.x - size / 2, last.y - USUAL_LETTER * size, first.x + size / 2, first.y
    return Word(text, *box, size, first.bold, 270, first.place, last.place + 1)
