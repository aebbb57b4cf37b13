"""Text that a reader does not see: clipped away, painted over or in its background's colour. Watermarks too."""

import numpy as np
import pypdfium2 as pdfium

from strata_assets.documents.layout.pages import native
from strata_assets.documents.layout.pages.frames import Transform
from strata_assets.documents.layout.pages.glyphs import CLEAR, WHITE, Array, Glyphs
from strata_assets.documents.layout.pages.graphics import Graphics
from strata_assets.documents.layout.pages.rulings import Shading

SHARPNESS = 1.5  # pixels to the point
LONGEST_PICTURE = 1800  # pixels
FAINTEST_INK = 10  # of 255
WATERMARK_SIZE = 3  # times the page's usual font size
FEWEST_CROSSED = 6  # glyphs of smaller text under a watermark
MARGIN = 0.2  # of a glyph's width: between two such it has some ink, and its neighbours have none
LEAST_SHOWN = 0.25  # of a phrase that overflows its cell
# In font sizes.
CAPITAL = 0.7
SLIVER = 0.1
WIDEST_SPACE = 0.65
WIDEST_KERNING = 0.12


def without_unseen(glyphs: Glyphs, page: pdfium.PdfPage, graphics: Graphics, shading: Shading | None) -> Glyphs:
    unseen = _watermarks(glyphs)
    if shading or graphics.clips or ((glyphs.colour == WHITE) | (glyphs.colour == CLEAR)).any():
        unseen |= _hidden(glyphs, page, graphics, shading)
    return glyphs[~unseen] if unseen.any() else glyphs


def _hidden(glyphs: Glyphs, page: pdfium.PdfPage, graphics: Graphics, shading: Shading | None) -> Array:
    """Geometry only raises suspicion, since a fill may be translucent or clipped itself. The drawn page decides."""
    cores = _boxes(glyphs, page, MARGIN)
    x, y = (cores[:2] + cores[2:]) / 2
    fill = shading.topmost(x, y) if shading else np.full(len(glyphs), -1)
    is_covered = glyphs.run < np.array([*graphics.texts_under, 0])[fill]
    is_blank = (glyphs.colour == (shading.colours[fill] if shading else WHITE)) | (glyphs.colour == CLEAR)
    for x0, top, x1, bottom in graphics.images + graphics.drawings if is_blank.any() else ():
        is_blank &= (x < x0) | (x > x1) | (y < top) | (y > bottom)
    is_clipped = _take_in_overflow(glyphs, _clipped(glyphs, cores, graphics))
    unseen = (is_covered | is_blank | is_clipped) & ~glyphs.invisible
    if unseen.any():
        is_replaced = _overprinted(cores, _boxes(glyphs[~unseen], page, 0), unseen)
        words = _chains(glyphs, WIDEST_KERNING)  # what is left of a number must not pass for all of it
        unseen &= is_blank | ~np.isin(words, words[~unseen]) | np.isin(words, words[is_replaced])
        if (asked := unseen & ~is_replaced).any():
            unseen[asked] = ~_inked(cores[:, asked], page, graphics.texts)
    return np.asarray(unseen)


def _boxes(glyphs: Glyphs, page: pdfium.PdfPage, margin: float) -> Array:
    """Rows of x0, top, x1 and bottom as displayed, each as high as a capital."""
    width, height = page.get_size()
    inset = margin * (glyphs.x1 - glyphs.x0)
    boxes = np.array([glyphs.x0 + inset, glyphs.baseline - CAPITAL * glyphs.size, glyphs.x1 - inset, glyphs.baseline])
    for turn in set(glyphs.turn[glyphs.turn > 0].tolist()):
        own = glyphs.turn == turn
        back = Transform.to_upright(360 - turn, *((width, height) if turn == 180 else (height, width)))
        corners = np.array([back.point(boxes[at, own], boxes[at + 1, own]) for at in (0, 2)])
        boxes[:, own] = np.vstack([corners.min(axis=0), corners.max(axis=0)])
    return boxes


def _clipped(glyphs: Glyphs, cores: Array, graphics: Graphics) -> Array:
    """A page break may leave only a sliver of a line, and that is still the line."""
    if not graphics.clips:
        return np.zeros(len(glyphs), bool)
    boxes = np.tile([-np.inf, -np.inf, np.inf, np.inf], (len(graphics.texts) + 1, 1))
    boxes[list(graphics.clips)] = list(graphics.clips.values())
    x0, top, x1, bottom = boxes[glyphs.run].T
    slack = SLIVER * glyphs.size * (glyphs.turn == 0)
    return np.asarray((cores[2] < x0) | (cores[0] > x1) | (cores[3] < top - slack) | (cores[1] > bottom + slack))


def _chains(glyphs: Glyphs, widest_gap: float) -> Array:
    """A number for each glyph, shared by those that follow each other closely on a line."""
    size = glyphs.size[1:]
    is_apart = (glyphs.x0[1:] - glyphs.x1[:-1] > widest_gap * size) | (glyphs.x0[1:] < glyphs.x0[:-1])
    return np.cumsum(np.append(False, is_apart | (np.abs(np.diff(glyphs.baseline)) > size / 4)))


def _take_in_overflow(glyphs: Glyphs, is_clipped: Array) -> Array:
    """A phrase that its cell cuts short stays whole, and is moved into the room that shows. Returns the rest."""
    if not is_clipped.any():
        return is_clipped
    comes_back = is_clipped[:-1] & ~is_clipped[1:] & (np.diff(glyphs.run) != 0)  # the next cell's text
    phrases = _chains(glyphs, WIDEST_SPACE) + np.cumsum(np.append(False, comes_back))
    rest = is_clipped.copy()
    for phrase in np.intersect1d(phrases[is_clipped], phrases[~is_clipped]):
        own = slice(*phrases.searchsorted([phrase, phrase + 1]))
        x0, x1, shown = glyphs.x0[own], glyphs.x1[own], ~is_clipped[own]
        gap = WIDEST_SPACE * glyphs.size[own.start]  # which parts it from the next cell
        start, left, right = x0[0], x0[shown][0] + gap * ~shown[0], x1[shown][-1] - gap * ~shown[-1]
        if (share := (right - left) / max(x1[-1] - start, 1)) >= LEAST_SHOWN:
            x0[:], x1[:], rest[own] = left + (x0 - start) * share, left + (x1 - start) * share, False
    return rest


def _overprinted(cores: Array, others: Array, suspects: Array) -> Array:
    """Which suspects have another glyph in their place."""
    found = np.zeros(len(suspects), bool)
    for top in set(cores[1, suspects].tolist()):
        own = suspects & (cores[1] == top)
        level = others[:, (others[1] < cores[3, own].max()) & (others[3] > top)]
        found[own] = ((level[0] < cores[2, own, None]) & (level[2] > cores[0, own, None])).any(axis=1)
    return found


def _inked(boxes: Array, page: pdfium.PdfPage, texts: list[int]) -> Array:
    """In which boxes the page looks different without its text."""
    width, height = page.get_size()
    scale = min(SHARPNESS, LONGEST_PICTURE / max(width, height))
    left, top = np.maximum(boxes[:2].min(axis=1) - 2 / scale, 0)
    right, bottom = np.maximum((width, height) - boxes[2:].max(axis=1) - 2 / scale, 0)
    pictures = []
    for is_shown in (False, True):
        for text in texts:
            native.set_active(text, is_shown)
        pictures.append(page.render(scale=scale, crop=(left, bottom, right, top), draw_annots=False).to_numpy().copy())
    is_ink = (np.abs(pictures[0].astype(np.int16) - pictures[1]) > FAINTEST_INK).any(axis=2)
    pixels = np.maximum((boxes.T - (left, top, left, top)) * scale, 0).astype(int)
    return np.array([is_ink[y0 : y1 + 1, x0 : max(x1, x0 + 1)].any() for x0, y0, x1, y1 in pixels.tolist()])


def _watermarks(glyphs: Glyphs) -> Array:
    """Huge letters printed across other text."""
    is_huge = glyphs.size > WATERMARK_SIZE * np.sort(glyphs.size)[len(glyphs) // 2]
    unseen = np.zeros(len(glyphs), bool)
    for baseline in set(glyphs.baseline[is_huge].tolist()):
        line = is_huge & (glyphs.baseline == baseline)
        is_level = (glyphs.baseline < baseline) & (glyphs.baseline > baseline - 0.6 * glyphs.size[line].max())
        is_under = is_level & (glyphs.x0 > glyphs.x0[line].min()) & (glyphs.x1 < glyphs.x1[line].max())
        if (is_under & ~is_huge & (glyphs.turn == glyphs.turn[line][0])).sum() >= FEWEST_CROSSED:
            unseen |= line
    return unseen
