"""Finds the ink on white paper, and its connected marks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

type Image = NDArray[Any]
type Numbers = NDArray[Any]

# Lengths are in pixels at about 200 dpi.
INK_BELOW = (140, 195)  # the range in which the threshold between ink and paper may fall
PAPER = 245  # with its grain
PALEST_PRINT = 205  # what shows through from the back of the sheet is paler
SMALLEST_LETTER = 7
USUAL_LETTER = 20


def rectangle(width: float, height: float) -> Image:
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def find_ink(white: Image) -> Image:
    """1 where there is ink."""
    threshold, _ = cv2.threshold(white[::2, ::2], 0, 1, cv2.THRESH_OTSU)
    tones = np.arange(256)
    limits = np.maximum(np.clip(threshold, *INK_BELOW), (tones + PAPER) / 2 * (tones < PALEST_PRINT))
    # Grey print is judged against its own darkest strokes, and its still paler signs against the letter beside them.
    nearest = cv2.erode(cv2.blur(white, (2, 2)), rectangle(9, 9))
    own, beside = (cv2.LUT(one, limits.astype(np.uint8)) for one in (nearest, cv2.erode(nearest, rectangle(17, 1))))
    return np.asarray(white < np.maximum(own, beside)).view(np.uint8)


def healed(ink: Image, letter_height: float) -> Image:
    """Joins the upper and lower parts of letters whose hairlines have broken."""
    closed = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, rectangle(1, 3))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(closed)
    gaps = np.flatnonzero(closed != ink)
    owners: Numbers = labels.ravel()[gaps]
    closed.ravel()[gaps] = stats[owners, 3] < 1.25 * letter_height
    return closed


@dataclass(frozen=True)
class Marks:
    """Connected patches of ink: letters, parts of letters, specks and drawings."""

    left: Numbers
    top: Numbers
    width: Numbers
    height: Numbers
    area: Numbers

    @classmethod
    def of(cls, ink: Image) -> Marks:
        return cls(*cv2.connectedComponentsWithStats(ink)[2][1:].T)

    def __getitem__(self, chosen: Numbers) -> Marks:
        return Marks(self.left[chosen], self.top[chosen], self.width[chosen], self.height[chosen], self.area[chosen])

    def __len__(self) -> int:
        return len(self.left)

    @cached_property
    def right(self) -> Numbers:
        return self.left + self.width

    @cached_property
    def bottom(self) -> Numbers:
        return self.top + self.height

    @property
    def boxes(self) -> list[list[int]]:
        boxes: list[list[int]] = np.column_stack([self.left, self.top, self.right, self.bottom]).tolist()
        return boxes

    @cached_property
    def letter_height(self) -> float:
        """About the height of a capital in the commonest type."""
        heights = self.height[(self.height >= SMALLEST_LETTER) & (self.width >= 3) & (self.area >= 15)]
        return float(np.percentile(heights, 75)) if len(heights) else USUAL_LETTER

    def letters(self) -> Marks:
        size = np.maximum(self.width, self.height)
        return self[(size >= 0.5 * self.letter_height) & (size <= 3 * self.letter_height)]

    def paint(self, shape: tuple[int, ...]) -> Image:
        """Their boxes, filled."""
        canvas = np.zeros(shape, np.uint8)
        for left, top, right, bottom in self.boxes:
            canvas[top:bottom, left:right] = 1
        return canvas
