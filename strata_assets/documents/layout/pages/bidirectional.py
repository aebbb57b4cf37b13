"""The glyphs of a page that has right-to-left text, in the order in which they stand.

PDFium reorders such text by rules of its own. Only the positions can be trusted.
"""

import re
import unicodedata
from itertools import pairwise

import numpy as np

from strata_assets.documents.layout.pages.glyphs import Array, Glyphs, is_among
from strata_assets.documents.layout.pages.graphics import Graphics
from strata_assets.documents.layout.pages.ordering import line_numbers
from strata_assets.documents.layout.pages.scripts import RIGHT_TO_LEFT

# In font sizes.
THINNEST_GAP = 0.16
CURSIVE_STEP = 0.35  # Arabic letters climb and fall within a word

LONGEST_CLUSTER = 5  # glyphs
LAM, ALEFS = 0x644, (0x622, 0x623, 0x625, 0x627)  # printed as one glyph, and read in this order
VOWEL = re.compile("[\u05b0-\u05bd\u05c1\u05c2\u064b-\u0652\u0670]")


def with_clusters_placed(glyphs: Glyphs, graphics: Graphics) -> Glyphs:
    """Browsers name a letter and its vowel signs together, and PDFium shares the first glyph's box out among them.

    That glyph is often a sign. The letter is then among the next text objects, which PDFium does not list, or
    lists with the same letters again.
    """
    vowels = [found.start() for found in VOWEL.finditer(glyphs.text)]
    if not vowels:
        return glyphs
    kept = np.ones(len(glyphs), bool)
    is_vowel = np.isin(np.arange(len(glyphs)), vowels)
    listed = np.unique(np.append(glyphs.run, len(graphics.texts))).tolist()
    for run, following in pairwise(listed):
        own = np.flatnonzero((glyphs.run == run) & (glyphs.turn == 0))
        if not is_vowel[own].any() or is_vowel[own].all():
            continue
        start, end, size = glyphs.x0[own].min(), glyphs.x1[own].max(), glyphs.size[own[0]]
        again = (glyphs.run == run + 1) & (glyphs.x0 < end) & (glyphs.x1 > start)
        kept[own] = not np.isin(glyphs.code[own], glyphs.code[again]).all()
        places = map(graphics.place_of, range(run, min(following, run + LONGEST_CLUSTER)))
        (_, _, right, _), (left, baseline) = max(
            places, key=lambda one: (one[0][2] - one[0][0]) * (one[0][3] - one[0][1])
        )
        letters = own[~is_vowel[own]]
        if len(letters) == 1 and abs(left - start) < size and abs(baseline - glyphs.baseline[own[0]]) < 1.5 * size:
            glyphs.x0[own], glyphs.x1[own], glyphs.baseline[own] = left, max(right, end), baseline
        elif is_vowel[own[glyphs.x0[own].argmin()]]:
            glyphs.x0[letters[glyphs.x0[letters].argmin()]] = start
    return glyphs[kept]


def as_displayed(glyphs: Glyphs) -> Glyphs:
    text = glyphs.text
    is_vowel = np.array([unicodedata.category(one) == "Mn" for one in text])
    _level(glyphs, np.array([bool(RIGHT_TO_LEFT.match(one)) for one in text]) & ~is_vowel)
    _pair_ligatures(glyphs)
    _seat_vowels(glyphs, is_vowel)
    within_glyph = (glyphs.code == LAM).astype(int) - is_among(glyphs.code, ALEFS) - 2 * is_vowel
    lines = line_numbers(glyphs)
    order = np.lexsort((within_glyph, glyphs.x0, lines))
    glyphs, shift = glyphs[order], 1e5 * lines[order]
    reached = np.maximum.accumulate(glyphs.x1 + shift) - shift
    glyphs.x1 = reached  # a long tail may pass under the next letters
    glyphs.before_gap[:-1] = glyphs.x0[1:] - reached[:-1] > THINNEST_GAP * glyphs.size[1:]
    glyphs.before_space[:] = False
    return glyphs


def _level(glyphs: Glyphs, is_letter: Array) -> None:
    """Put the letters of each line on its usual baseline."""
    which = np.flatnonzero(is_letter)
    heights = glyphs.baseline[which] + 1e5 * glyphs.turn[which]
    order = np.argsort(heights)
    which = which[order]
    for line in np.split(which, np.flatnonzero(np.diff(heights[order]) > CURSIVE_STEP * glyphs.size[which[1:]]) + 1):
        if len(line):
            usual = glyphs.baseline[line[len(line) // 2]]
            glyphs.baseline[line[np.abs(glyphs.baseline[line] - usual) < 1.5 * CURSIVE_STEP * glyphs.size[line]]] = (
                usual
            )


def _pair_ligatures(glyphs: Glyphs) -> None:
    """Some fonts draw lam and alef as two glyphs, one over the other. Give both one place."""
    is_alef, is_lam = is_among(glyphs.code, ALEFS), glyphs.code == LAM
    for at in np.flatnonzero((is_alef[:-1] & is_lam[1:]) | (is_lam[:-1] & is_alef[1:])).tolist():
        pair = slice(at, at + 2)
        if np.ptp(glyphs.x0[pair]) < glyphs.size[at] / 10:
            glyphs.x0[pair] = glyphs.x0[pair].min()


def _seat_vowels(glyphs: Glyphs, is_vowel: Array) -> None:
    """Give each vowel sign the place of the letter that it stands over or under."""
    letters = glyphs[~is_vowel]
    for at in np.flatnonzero(is_vowel).tolist() if len(letters) else ():
        x = (glyphs.x0[at] + glyphs.x1[at]) / 2
        aside = np.maximum(letters.x0 - x, x - letters.x1)
        seat = np.argmin(aside + np.abs(letters.baseline - glyphs.baseline[at]))
        glyphs.x0[at], glyphs.x1[at], glyphs.baseline[at] = letters.x0[seat], letters.x1[seat], letters.baseline[seat]
        glyphs.run[at] = letters.run[seat]
