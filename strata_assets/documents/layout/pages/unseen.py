"""Text that a reader does not take for part of the page: white on white, and watermarks."""

import numpy as np
import pypdfium2 as pdfium

from strata_assets.documents.layout.pages.content import ASCENT
from strata_assets.documents.layout.pages.frames import Transform
from strata_assets.documents.layout.pages.glyphs import Array, Glyphs
from strata_assets.documents.records import Box

LONGEST_PICTURE = 1200  # pixels
PAPER = 245  # the darkest grey that passes for white
WATERMARK_SIZE = 3  # times the page's usual font size
FEWEST_CROSSED = 6  # glyphs of smaller text under a watermark


def without_unseen(glyphs: Glyphs, page: pdfium.PdfPage, backgrounds: list[Box]) -> Glyphs:
    """`backgrounds` are the page's images and coloured areas."""
    unseen = _white_on_white(glyphs, page, backgrounds) | _watermarks(glyphs)
    return glyphs[~unseen] if unseen.any() else glyphs


def _white_on_white(glyphs: Glyphs, page: pdfium.PdfPage, backgrounds: list[Box]) -> Array:
    """Writers pad numbers with white digits. The page is drawn only when no known background explains white text."""
    unseen = np.zeros(len(glyphs), bool)
    which = np.flatnonzero(glyphs.white & ~glyphs.invisible)
    if not len(which):
        return unseen
    width, height = page.get_size()
    x, y = (glyphs.x0[which] + glyphs.x1[which]) / 2, glyphs.baseline[which] - ASCENT / 2 * glyphs.size[which]
    for turn in set(glyphs.turn[which].tolist()) - {0}:
        own = glyphs.turn[which] == turn
        back = Transform.to_upright(360 - turn, *((width, height) if turn == 180 else (height, width)))
        x[own], y[own] = back.point(x[own], y[own])
    is_bare = np.ones(len(which), bool)
    for x0, top, x1, bottom in backgrounds:
        is_bare &= (x < x0) | (x > x1) | (y < top) | (y > bottom)
    if is_bare.any():
        which, x, y = which[is_bare], x[is_bare], y[is_bare]
        scale = min(1, LONGEST_PICTURE / max(width, height))
        margin = glyphs.size[which].max() + 4 / scale
        left, top = max(x.min() - margin, 0), max(y.min() - margin, 0)
        crop = left, max(height - y.max() - margin, 0), max(width - x.max() - margin, 0), top
        picture = page.render(scale=scale, crop=crop, grayscale=True).to_numpy()
        for at, across, down in zip(which, (x - left) * scale, (y - top) * scale, strict=True):
            reach = round(glyphs.size[at] * scale / 3)
            dx, dy = (reach, 0) if glyphs.turn[at] % 180 else (0, reach)  # up and down the glyph
            strip = picture[
                max(int(down) - dy, 0) : int(down) + dy + 1, max(int(across) - dx, 0) : int(across) + dx + 1
            ]
            unseen[at] = strip.min(initial=255) > PAPER
    return unseen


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
