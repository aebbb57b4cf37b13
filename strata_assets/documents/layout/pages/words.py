"""From glyphs to words."""

import re
import unicodedata

import numpy as np

from strata_assets.documents.layout.pages.bidirectional import as_displayed
from strata_assets.documents.layout.pages.content import ASCENT, PageContent, Rule, Word
from strata_assets.documents.layout.pages.frames import turn_page, turn_words
from strata_assets.documents.layout.pages.glyphs import Array, Glyphs, is_among
from strata_assets.documents.layout.pages.marks import flag_marks
from strata_assets.documents.layout.pages.scripts import RIGHT_TO_LEFT

# In font sizes.
THINNEST_SPACE = 0.08  # a space that leaves less room than this is padding drawn over the text
THINNEST_GUESSED_SPACE = 0.16
WIDEST_KERNING = 0.3
BASELINE_SHIFT = 0.12
WIDEST_LETTER_SPACING = 0.7

SHORTEST_SPREAD_WORD = 5  # letters
LAST_CASED = 0x530  # Latin, Greek and Cyrillic lie below this code
SHORTEST_LEADER = 4  # dots; up to three stand for a missing value
DOTS = tuple(map(ord, ".·…․‥・"))
MIRRORED_BRACKETS = re.compile(r"^\)([^()]+)\($")
LIGATURE = re.compile("[\ufb00-\ufb06]")


def join_glyphs(glyphs: Glyphs, page: PageContent) -> list[Word]:
    """The page's words as displayed. The page's rulings part glyphs that touch."""
    if has_right_to_left := RIGHT_TO_LEFT.search(glyphs.text):
        glyphs = as_displayed(glyphs)
    words = []
    for turn in sorted(set(glyphs.turn.tolist())):
        upright = turn_page(page, turn)
        own = _upright_words(glyphs[glyphs.turn == turn], upright.verticals)
        words += turn_words(flag_marks(own), -turn % 360, upright.width, upright.height)
    for word in words if has_right_to_left else ():
        word.text = MIRRORED_BRACKETS.sub(r"(\1)", word.text)
    return words


def _upright_words(glyphs: Glyphs, verticals: list[Rule]) -> list[Word]:
    size = glyphs.size[:-1]
    gap = (glyphs.x0[1:] - glyphs.x1[:-1]) / size
    leaves_line = (np.abs(np.diff(glyphs.baseline)) > BASELINE_SHIFT * size) | (np.diff(glyphs.x0) < -size / 4)
    leader = _leaders(glyphs, leaves_line | (gap > 1))
    parted = (gap > WIDEST_KERNING) | (glyphs.before_gap[:-1] & (gap > THINNEST_SPACE))
    is_letter = glyphs.code >= ord("A")
    parted |= glyphs.before_space[:-1] & (is_letter[:-1] | is_letter[1:])  # an italic letter may overhang its space
    parted |= np.abs(np.diff(glyphs.size)) > size / 8
    parted |= (np.diff(glyphs.run) != 0) & (gap < -WIDEST_KERNING)
    parted |= _ruled_apart(glyphs, ~parted & ~leaves_line & (gap > THINNEST_SPACE / 2), verticals)
    breaks = leaves_line | (leader[1:] != leader[:-1]) | (parted & (~leader[1:] | (gap > 1)))
    breaks &= ~_letter_spacing(glyphs, breaks, np.where(leaves_line, np.inf, gap))
    starts = np.flatnonzero(np.append(True, breaks))
    ends = np.append(starts[1:], len(glyphs))

    text = glyphs.text
    texts = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    if not text.isascii():
        texts = [one if one.isascii() else _plain(one) for one in texts]
    size, baseline = glyphs.size[starts], glyphs.baseline[starts]
    columns = (
        np.minimum.reduceat(glyphs.x0, starts),
        baseline - ASCENT * size,
        np.maximum.reduceat(glyphs.x1, starts),
        baseline + (1 - ASCENT) * size,
        size,
        glyphs.bold[starts],
        np.zeros(len(starts), int),
        np.minimum.reduceat(glyphs.index, starts),
        np.maximum.reduceat(glyphs.index, starts) + 1,
        glyphs.before_space[ends - 1],
        np.zeros(len(starts), bool),
        leader[starts],
        glyphs.italic[starts],
    )
    return list(map(Word, texts, *(column.tolist() for column in columns), strict=False))


def _letter_spacing(glyphs: Glyphs, breaks: Array, gap: Array) -> Array:
    """Which gaps lie inside a word whose letters are spread for emphasis."""
    is_alone = np.append(True, breaks) & np.append(breaks, True)
    is_letter = is_alone & (glyphs.code >= ord("A")) & (glyphs.code < LAST_CASED)
    between = is_letter[:-1] & is_letter[1:] & (gap < WIDEST_LETTER_SPACING)
    if between.sum() < SHORTEST_SPREAD_WORD - 1:
        return np.zeros(len(breaks), bool)
    run = np.cumsum(~between)
    narrowest = np.full(run[-1] + 1, np.inf)
    np.minimum.at(narrowest, run[between], gap[between])
    is_long = np.bincount(run, between)[run] >= SHORTEST_SPREAD_WORD - 1
    inside = between & is_long & (gap < narrowest[run] + THINNEST_GUESSED_SPACE)
    if (tracked := inside & ~glyphs.before_space[:-1]).any():  # then short words and numbers are spread as much
        tracking = np.sort(gap[tracked])[tracked.sum() // 2]
        inside |= is_alone[:-1] & is_alone[1:] & ~glyphs.before_space[:-1] & (np.abs(gap - tracking) < THINNEST_SPACE)
    return np.asarray(inside)


def _plain(text: str) -> str:
    """Join surrogate pairs, and spell out ligatures."""
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def _leaders(glyphs: Glyphs, apart: Array) -> Array:
    """Which glyphs are in a long run of dots."""
    is_dot = is_among(glyphs.code, DOTS)
    run = np.cumsum(np.append(False, apart | ~is_dot[1:] | ~is_dot[:-1]))
    dots = np.bincount(run, np.where(glyphs.code == ord("…"), 3, 1))
    return np.asarray(is_dot & (dots[run] >= SHORTEST_LEADER))


def _ruled_apart(glyphs: Glyphs, asked: Array, verticals: list[Rule]) -> Array:
    """Which of the asked glyphs have a vertical ruling between them and the next."""
    found = np.zeros(len(asked), bool)
    if verticals and asked.any():
        which = np.flatnonzero(asked)
        at, start, end = np.array(verticals).T[:, :, None]
        y = glyphs.baseline[which]
        between = (glyphs.x1[which] - 0.5 <= at) & (at <= glyphs.x0[which + 1] + 0.5) & (start < y) & (y < end)
        found[which] = between.any(axis=0)
    return found
