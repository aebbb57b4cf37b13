"""Ligatures of f that their font does not name, as browsers print them."""

import ctypes
import re

import numpy as np

from strata_assets.documents.layout.pages import native
from strata_assets.documents.layout.pages.glyphs import Glyphs

UNKNOWN = 0xFFFD
MOST_UNKNOWN = 0.03  # of a page's glyphs; more, and the font decodes to nonsense
WIDTH_TOLERANCE = 0.03  # font sizes
# Those of t have no code, and are here so as not to be taken for another.
CODES = {
    "ff": 0xFB00,
    "fi": 0xFB01,
    "fl": 0xFB02,
    "ffi": 0xFB03,
    "ffl": 0xFB04,
    "ti": UNKNOWN,
    "tt": UNKNOWN,
    "ft": UNKNOWN,
}
AFTER_FL = re.compile(r"[aiouy]|e(?:ct|e|x)")  # fi and fl are equally wide


def name_ligatures(glyphs: Glyphs, text_page: int) -> None:
    """An unknown glyph inside a word is the ligature whose letters are together as wide."""
    unknown = np.flatnonzero(glyphs.code == UNKNOWN).tolist()
    text = glyphs.text if 0 < len(unknown) < MOST_UNKNOWN * len(glyphs) else ""
    for at in unknown if text else ():
        is_last = at + 1 == len(text) or (
            glyphs.before_gap[at] and glyphs.x0[at + 1] - glyphs.x1[at] > glyphs.size[at] / 8
        )
        after = "" if is_last else text[at + 1 : at + 4]
        if not (after[:1].islower() or (is_last and at and text[at - 1].islower() and not glyphs.before_gap[at - 1])):
            continue
        font = native.text_font(native.glyph_object(text_page, int(glyphs.index[at])))
        width = ((glyphs.x1[at] if is_last else glyphs.x0[at + 1]) - glyphs.x0[at]) / glyphs.size[at]
        errors = {letters: abs(sum(_width(font, one) for one in letters) - width) for letters in CODES}
        letters = min(errors, key=errors.__getitem__)
        if errors[letters] < WIDTH_TOLERANCE * (2 if is_last else 1):
            if letters[-2:] in ("fi", "fl"):
                letters = letters[:-1] + ("l" if AFTER_FL.match(after) else "i")
            glyphs.code[at] = CODES[letters]


def _width(font: int, letter: str) -> float:
    width = ctypes.c_float()
    native.glyph_width(font, ord(letter), 1, ctypes.byref(width))
    return width.value
