"""The pictures on a page that has text of its own: whether they hide that text, and which may be tables.

Every such page pays for this, so it draws coarsely and needs no OpenCV.
"""

import ctypes
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c
from numpy.typing import NDArray

from strata_assets.documents.layout import PageContent
from strata_assets.documents.records import Box

SCAN = 0.5  # the least share of its page
NEGLIGIBLE = 0.008  # the share of a page that the smallest table covers
SMALLEST_TABLE = (120, 36)  # points
SEAM = 1.5  # points between the strips of one picture
BACKGROUND = 0.15  # the share of a picture that the page's own words cover
GLANCE = 1.25  # pixels to the point; the lengths below are in these pixels
EDGE = 40  # the contrast between a letter and its ground
STRIP = 110  # narrow enough that a skewed line stays a line
LINE_HEIGHTS = (4, 22)
FEWEST_LINES = 3
# The share of a table's edges that lie in lines of text, by their number. A long table may have sideways headers.
IN_LINES = ((10, 20, 30), (0.88, 0.8, 0.5))


def draw(page: pdfium.PdfPage, scale: float, box: Box | None = None) -> NDArray[Any]:
    """In grey, and without comments: they are no part of the print, and their ink would spoil it."""
    width, height = page.get_size()
    left, top, right, bottom = box or (0, 0, width, height)
    bitmap = page.render(
        scale=scale,
        crop=(left, height - bottom, width - right, top),
        force_bitmap_format=pdfium_c.FPDFBitmap_Gray,
        grayscale=True,
        draw_annots=False,
    )
    return np.array(bitmap.to_numpy())


def hide_text(page: pdfium.PdfPage) -> None:
    """Until the page is closed."""
    for text in page.get_objects([pdfium_c.FPDF_PAGEOBJ_TEXT]):
        pdfium_c.FPDFPageObj_SetIsActive(text.raw, False)


def text_is_hidden(page: pdfium.PdfPage, content: PageContent) -> bool:
    """Some programs write what they recognise as ordinary text, and then cover it with the scan or paint it clear."""
    if content.image_share < SCAN or content.invisible_share > 0.5 or not content.words:
        return False
    painted = list(page.get_objects([pdfium_c.FPDF_PAGEOBJ_TEXT, pdfium_c.FPDF_PAGEOBJ_IMAGE]))
    texts = [at for at, one in enumerate(painted) if one.type == pdfium_c.FPDF_PAGEOBJ_TEXT]
    middle, (*colour, opacity) = texts[len(texts) // 2], [ctypes.c_uint(255) for _ in "rgba"]
    pdfium_c.FPDFPageObj_GetFillColor(painted[middle].raw, *colour, opacity)
    if opacity.value and all(one.type == pdfium_c.FPDF_PAGEOBJ_TEXT for one in painted[middle:]):
        return False
    shown = draw(page, 1)  # an image painted later may be a logo, or transparent
    hide_text(page)
    changed = np.count_nonzero(abs(draw(page, 1).astype(int) - shown) > EDGE / 2)
    return bool(changed < 0.08 * sum((word.x1 - word.x0) * (word.bottom - word.top) for word in content.words))


def table_pictures(page: pdfium.PdfPage, content: PageContent) -> list[Box]:
    """Those that show lines of text and little else, largest first. Hides the page's text."""
    if content.image_share <= NEGLIGIBLE:
        return []
    boxes = [box for box in large_pictures(content) if not _is_background(box, content)]
    if boxes:
        hide_text(page)
    return [box for box in boxes if _shows_lines(draw(page, GLANCE, box))]


def large_pictures(content: PageContent) -> list[Box]:
    """Within the page, and whole where the file stores them in strips or tiles."""
    boxes = content.images
    for _ in range(2):  # side by side, then one above another
        joined: list[Box] = []
        for x0, y0, x1, y1 in sorted(boxes, key=lambda box: (round(box[1]), round(box[3]), box[0])):
            if joined and max(abs(joined[-1][0] - y0), abs(joined[-1][2] - y1), abs(joined[-1][3] - x0)) < SEAM:
                x0 = joined.pop()[1]
            joined.append((y0, x0, y1, x1))
        boxes = joined
    shown = {(max(x0, 0), max(y0, 0), min(x1, content.width), min(y1, content.height)) for x0, y0, x1, y1 in boxes}
    large = [box for box in shown if box[2] - box[0] >= SMALLEST_TABLE[0] and box[3] - box[1] >= SMALLEST_TABLE[1]]
    return sorted(large, key=lambda box: (-_area(box), box))


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _is_background(box: Box, content: PageContent) -> bool:
    over = [word for word in content.words if box[0] < word.x0 < box[2] and box[1] < word.top < box[3]]
    return sum((word.x1 - word.x0) * (word.bottom - word.top) for word in over) > BACKGROUND * _area(box)


def _shows_lines(grey: NDArray[Any]) -> bool:
    """A photograph or a plot has edges at every height. Print has them in bands, with only rulings between."""
    edges = abs(grey[:, 2:].astype(np.int16) - grey[:, :-2]) > EDGE
    in_lines, total, line_counts = 0, 0, []
    for strip in np.array_split(edges, max(edges.shape[1] // STRIP, 2), axis=1):
        counts = strip.sum(axis=1)
        counts = np.maximum(counts - np.sort(counts)[len(counts) // 6] - 1, 0)  # less the upright rulings
        is_text = counts > np.sort(counts)[-len(counts) // 10] // 5
        runs = np.flatnonzero(np.diff(is_text, prepend=False, append=False)).reshape(-1, 2)
        lines = [counts[top:bottom].sum() for top, bottom in runs if LINE_HEIGHTS[0] <= bottom - top <= LINE_HEIGHTS[1]]
        in_lines, total = in_lines + sum(lines), total + counts.sum()
        line_counts.append(len(lines))
    rows = sorted(line_counts)[-2]  # a table has at least two columns
    return bool(rows >= FEWEST_LINES and in_lines >= np.interp(rows, *IN_LINES) * total)
