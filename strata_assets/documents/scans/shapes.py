"""What a figure's ink shows without the recogniser, to check its reading. Lengths are in letter heights."""

import re
from typing import NamedTuple

import cv2
import numpy as np

from strata_assets.documents.scans.ink import Image, Marks
from strata_assets.documents.scans.phrases import Phrase

BESIDE = 0.6  # the room of one more digit
LEAST_DIGIT = 0.1  # its ink, in square letter heights
LEAST_POINT = 0.012
WIDEST_DIGIT = 0.8
WIDEST_PITCH = 1.1  # of digits that have run together
SHORTEST_MINUS = 0.3


class Shape(NamedTuple):
    """The least that a reading must have."""

    characters: int  # of full height
    separators: int  # between them
    has_minus: bool
    lows: int  # separators, touching or not, but also the feet of bold 1s: these only call for another look


def shape_of(ink: Image, phrase: Phrase) -> Shape:
    patch, height = ink[phrase.top : phrase.bottom, phrase.left : phrase.right].view(bool), phrase.height
    levels = (phrase.baseline - phrase.top - 0.5 - np.arange(len(patch))) / height  # of its rows, over the baseline
    kinds, opened = "", -height
    for start, end in np.flatnonzero(np.diff(patch.any(axis=0), prepend=False, append=False)).reshape(-1, 2):
        inked = levels[patch[:, start:end].any(axis=1)]
        if len(inked) > 0.75 * height and end - opened > WIDEST_DIGIT * height:  # or it is a broken digit's other side
            kinds, opened = kinds + "9" * max(int((end - start) / height / WIDEST_PITCH + 0.6), 1), float(start)
        elif inked[0] < 0.3 and inked[-1] < 0.12 and patch[:, start:end].sum() > LEAST_POINT * height**2:
            kinds += "."
    # A minus may touch its digit, so it is looked for column by column.
    opening = patch[:, : round(SHORTEST_MINUS * height)]
    inked = levels[opening.any(axis=1)]
    has_minus = opening.any(axis=0).all() and inked[-1] > 0.2 and inked[0] < 0.65 and len(inked) < 0.25 * height
    is_low = ~patch[levels > 0.35].any(axis=0) & (patch.sum(axis=0) >= max(0.17 * height, 3))
    lows = len(re.findall(b"(?<=\0)\1{2,}(?=\0)", is_low.tobytes()))
    return Shape(kinds.count("9"), len(re.findall(r"9\.+(?=9)", kinds)), bool(has_minus), lows)


def blotted_sides(ink: Image, phrase: Phrase) -> tuple[bool, bool]:
    """Whether a stamp, a pen stroke or a hole may have swallowed or added a digit, at its left and at its right."""
    height = phrase.height
    top, left = max(int(phrase.cap - height), 0), max(int(phrase.left - 3 * height), 0)
    window = np.ascontiguousarray(ink[top : int(phrase.baseline + height), left : int(phrase.right + 3 * height)])
    _, labels, stats, _ = cv2.connectedComponentsWithStats(window)
    marks = Marks(*stats.T)
    line: Image = labels[max(int(phrase.cap) - top, 0) : int(phrase.baseline) - top]
    is_foreign = ((marks.height > 1.7 * height) | (marks.width > 2.5 * height))[line] & (line > 0)
    crosses = is_foreign & (marks.height > 2.6 * height)[line]
    start, end, reach = phrase.left - left, phrase.right - left, int(BESIDE * height)
    parts = is_foreign[:, max(start - reach, 0) : start], crosses[:, start:end], is_foreign[:, end : end + reach]
    before, through, after = (bool(part.sum() > LEAST_DIGIT * height**2) for part in parts)
    return before or through, after or through
