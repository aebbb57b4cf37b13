"""Glyphs that are listed out of order, or more than once."""

import numpy as np

from strata_assets.documents.layout.pages.glyphs import Array, Glyphs

# In font sizes.
OVERPRINT = 0.15  # the furthest that a glyph is moved to fake bold
SNUG = 0.08  # between two glyphs of one word


def turn_to_undo(glyphs: Glyphs) -> int:
    """The commonest turn, if PDFium has listed turned lines out of order: it sorts them from the left as displayed."""
    is_level = np.abs(np.diff(glyphs.baseline)) < glyphs.size[1:] / 4
    steps_back = (glyphs.turn[1:] > 0) & is_level & (np.diff(glyphs.x0) < 0)
    return int(np.bincount(glyphs.turn).argmax()) if steps_back.any() else 0


def line_numbers(glyphs: Glyphs) -> Array:
    """A number for each glyph, shared by those on one baseline."""
    order = np.argsort(glyphs.baseline + 1e5 * glyphs.turn)
    numbers = np.zeros(len(glyphs), int)
    numbers[order[1:]] = np.cumsum(np.abs(np.diff(glyphs.baseline[order])) > OVERPRINT * glyphs.size[order[1:]])
    return numbers


def each_once_in_order(glyphs: Glyphs) -> Glyphs:
    """Keep one of the glyphs that are drawn over each other, and call it bold."""
    lines = line_numbers(glyphs)
    order = np.lexsort((glyphs.x0, lines * 0x110000 + glyphs.code))
    first, second = order[:-1], order[1:]
    reach, width = OVERPRINT * glyphs.size[first], glyphs.x1[first] - glyphs.x0[first]
    again = (
        (glyphs.code[first] == glyphs.code[second])
        & (np.abs(glyphs.x0[second] - glyphs.x0[first]) < np.clip(0.8 * width, reach / 2, reach))
        & (np.abs(glyphs.baseline[second] - glyphs.baseline[first]) < reach)
        # The letters of a ligature, as in "ff", share one box.
        & ((glyphs.run[first] != glyphs.run[second]) | (glyphs.x0[first] != glyphs.x0[second]))
    )
    jumbled = np.append(lines[first[again]], _interleaved(glyphs, lines))
    if not again.any():
        return _from_left(glyphs, lines, jumbled)
    # The copies of one narrow letter may reach the next, as in "ll". Those a whole width apart are two.
    opener = order[np.maximum.accumulate(np.where(again, 0, np.arange(1, len(order))))]
    places = np.append(0, (glyphs.x0[second] - glyphs.x0[opener]) // np.maximum(0.97 * width, reach))
    starts = np.flatnonzero(np.append(True, ~again | (np.diff(places) > 0)))
    kept = np.minimum.reduceat(order, starts)
    glyphs.bold[kept[np.diff(starts, append=len(order)) > 1]] = True
    glyphs.before_gap[kept] = np.logical_or.reduceat(glyphs.before_gap[order], starts)
    # No one copy need be whole, so such lines are read from the left.
    kept.sort()
    return _from_left(glyphs[kept], lines[kept], jumbled)


def _interleaved(glyphs: Glyphs, lines: Array) -> Array:
    """The lines on which a glyph fills a gap that two others left for it, as a point does between digits."""
    if not ((np.diff(lines) == 0) & (np.diff(glyphs.x0) < 0)).any():
        return lines[:0]
    order = np.lexsort((glyphs.x0, lines))
    left, middle, right = order[:-2], order[1:-1], order[2:]
    slack = SNUG * glyphs.size[middle]
    fits = (np.abs(glyphs.x0[middle] - glyphs.x1[left]) < slack) & (
        np.abs(glyphs.x0[right] - glyphs.x1[middle]) < slack
    )
    return np.asarray(lines[middle[fits & (right == left + 1) & (lines[left] == lines[right])]])


def _from_left(glyphs: Glyphs, lines: Array, chosen: Array) -> Glyphs:
    """The glyphs of the chosen lines in the order in which they stand, after all others."""
    if not len(chosen):
        return glyphs
    is_chosen = np.isin(lines, chosen)
    return glyphs[np.lexsort((np.where(is_chosen, glyphs.x0, 0), np.where(is_chosen, lines, -1)))]
