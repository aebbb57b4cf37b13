"""Nets of rulings that cross."""

import numpy as np

from strata_assets.documents.layout.pages.content import overlap
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.text.kinds import CAPTION, Kind
from strata_assets.documents.layout.text.phrases import Phrase, lines_of
from strata_assets.documents.records import Box

TOUCH = 3  # points by which a ruling may fall short of the one that it meets
LONGEST_BREAK = 60  # points between two boxes of one table
BREAK_LINES = 4  # the same, in font sizes
TALLEST_STRIPE = 3.5  # font sizes; every other row may be shaded, and those are no boxes


def find_lattices(rulings: Rulings, phrases: list[Phrase]) -> list[Box]:
    """The boxes of the nets of rulings that have text on both sides of a vertical one, smallest first."""
    boxes = _join_stacked(sorted(_nets(rulings), key=lambda box: box[1]), rulings, _Centres(phrases))
    return sorted(boxes, key=lambda box: (box[2] - box[0]) * (box[3] - box[1]))


def _nets(rulings: Rulings) -> list[Box]:
    if not (rulings.horizontals and rulings.verticals):
        return []
    y, left, right = np.array(rulings.horizontals).T[:, :, None]
    x, top, bottom = np.array(rulings.verticals).T[:, None, :]
    meets = (left - TOUCH <= x) & (x <= right + TOUCH) & (top - TOUCH <= y) & (y <= bottom + TOUCH)
    labels, settled = np.arange(meets.shape[1]), False
    while not settled:  # spread the least label over each net
        across = np.where(meets, labels, len(labels)).min(axis=1)
        spread = np.minimum(labels, np.where(meets, across[:, None], len(labels)).min(axis=0))
        labels, settled = spread[spread], bool((spread == labels).all())
    boxes = []
    for label in np.unique(across[across < len(labels)]):
        flat, tall = across == label, labels == label
        x0, x1 = min(left[flat].min(), x[0, tall].min()), max(right[flat].max(), x[0, tall].max())
        if ((x[0, tall] > x0 + 2 * TOUCH) & (x[0, tall] < x1 - 2 * TOUCH)).any():
            y0, y1 = min(y[flat].min(), top[0, tall].min()), max(y[flat].max(), bottom[0, tall].max())
            boxes.append((float(x0), float(y0), float(x1), float(y1)))
    return boxes


class _Centres:
    """Finds a box's phrases in one array operation, since a page may have thousands of boxes."""

    def __init__(self, phrases: list[Phrase]) -> None:
        self._phrases = phrases
        self._x = np.array([(one.x0 + one.x1) / 2 for one in phrases])
        self._y = np.array([(one.top + one.bottom) / 2 for one in phrases])

    def within(self, box: Box) -> list[Phrase]:
        inside = (box[0] <= self._x) & (self._x <= box[2]) & (box[1] <= self._y) & (self._y <= box[3])
        return [self._phrases[at] for at in np.flatnonzero(inside).tolist()]


def _join_stacked(boxes: list[Box], rulings: Rulings, phrases: _Centres) -> list[Box]:
    joined: list[Box] = []
    for box in boxes:
        for index, upper in enumerate(joined):
            if _continues(upper, box, rulings, phrases):
                joined[index] = min(upper[0], box[0]), upper[1], max(upper[2], box[2]), box[3]
                break
        else:
            joined.append(box)
    return joined


def _continues(upper: Box, lower: Box, rulings: Rulings, phrases: _Centres) -> bool:
    """A box that opens with figures is more of the table close above, if that has its columns or is only a header."""
    gap = lower[1] - upper[3]
    if not -TOUCH < gap < LONGEST_BREAK or overlap(upper[0], upper[2], lower[0], lower[2]) < 0:
        return False
    lines = lines_of(phrases.within((lower[0], upper[3], lower[2], lower[3])))
    first = next((index for index, line in enumerate(lines) if len(line.phrases) > 1), None)
    if first is None or first > 1 or CAPTION.match(lines[0].text):
        return False
    if gap < 2 * TOUCH and _share_columns(upper, lower, rulings):
        return True
    size = lines[0].size
    are_stripes = max(upper[3] - upper[1], lower[3] - lower[1]) < TALLEST_STRIPE * size
    if are_stripes or gap > BREAK_LINES * size or not is_figure_row(lines[first].phrases):
        return False
    is_as_wide = abs(upper[0] - lower[0]) + abs(upper[2] - lower[2]) < 2 * TOUCH
    above = phrases.within(upper)
    is_header = is_as_wide and len(above) > 2 and count_kinds(above, Kind.NUMBER) < len(above) / 5
    return is_header or _share_columns(upper, lower, rulings)


def _share_columns(upper: Box, lower: Box, rulings: Rulings) -> bool:
    above, below = rulings.within(upper).walls_at(upper[3] - TOUCH), rulings.within(lower).walls_at(lower[3] - TOUCH)
    shared = sum(any(abs(one - other) < TOUCH for other in above) for one in below)
    return shared >= max(2, 0.8 * max(len(above), len(below)))


def count_kinds(phrases: list[Phrase], *kinds: Kind) -> int:
    return sum(phrase.kind in kinds for phrase in phrases)


def is_figure_row(phrases: list[Phrase]) -> bool:
    return 2 * count_kinds(phrases[1:], Kind.NUMBER, Kind.ABSENT) > len(phrases) - 1
