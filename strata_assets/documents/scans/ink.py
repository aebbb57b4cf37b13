"""Turns a grey picture into dark ink on white paper, and finds its connected marks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

type Image = NDArray[Any]
type Numbers = NDArray[Any]

# Lengths are in pixels at about 200 dpi.
THICKEST_STROKE = 21
SMALLEST_PANEL = (64, 22)  # a shaded cell; no letter has a solid part this large
LARGEST_HOLE = 60  # the height of light text on a panel
PANEL_TONES = (0.45, 0.8)  # of the paper's brightness; apart, so that a dark header is not judged with its grey rows
DARKEST_PAPER = 90  # below this tone, differences are noise
PANEL_CONTRAST = 60  # between a panel and its text
INK_BELOW = (140, 195)  # the range in which the threshold between ink and paper may fall
SMALLEST_LETTER = 7
USUAL_LETTER = 20


def rectangle(width: float, height: float) -> Image:
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def whiten(grey: Image) -> Image:
    """Removes shading and uneven light, and turns light text on a dark panel into dark text."""
    paper = float(np.percentile(grey[::8, ::8], 90))
    grey = grey.copy()
    for tone in PANEL_TONES:
        _invert_panels(grey, (cv2.blur(grey, (3, 3)) < tone * paper).view(np.uint8))
    ground = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, rectangle(THICKEST_STROKE, THICKEST_STROKE))
    return cv2.bitwise_not(cv2.divide(cv2.subtract(ground, grey), np.maximum(ground, DARKEST_PAPER), scale=255))


def _invert_panels(grey: Image, dark: Image) -> None:
    outlines, _ = cv2.findContours(dark, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not any(np.all(np.array(cv2.boundingRect(outline)[2:]) >= SMALLEST_PANEL) for outline in outlines):
        return
    _, labels, stats, _ = cv2.connectedComponentsWithStats(1 - dark, connectivity=4)
    width, height, area = stats[:, 2:].T
    is_letter = (height < LARGEST_HOLE) & ((area < 0.7 * width * height) | (width < height * 1.2))
    is_letter[0] = True
    solid = cv2.morphologyEx(is_letter[labels].view(np.uint8), cv2.MORPH_OPEN, rectangle(*SMALLEST_PANEL))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
    for label in range(1, count):
        left, top, width, height, _ = stats[label]
        window = np.s_[max(top - 3, 0) : top + height + 3, max(left - 3, 0) : left + width + 3]
        inside = labels[window] == label
        darkest, tone, lightest = np.percentile(
            cv2.blur(grey[window], (3, 3))[inside], (0.3, 50, 99.7)
        )  # blurred: dither is no text
        if dark[window][inside].mean() < 0.6:
            continue
        if tone < DARKEST_PAPER and lightest - tone <= PANEL_CONTRAST:
            grey[window][inside] = 255
        elif lightest - tone > max(tone - darkest, PANEL_CONTRAST):
            core = cv2.erode(inside.view(np.uint8), rectangle(5, 5), borderValue=(0,)).view(bool)
            inverted = np.clip((lightest - grey[window]) * 255 / (lightest - tone), 0, 255)
            edged = cv2.dilate(inside.view(np.uint8), rectangle(7, 7)).view(bool)
            grey[window][edged] = np.where(core, inverted, 255)[edged]


def find_ink(white: Image) -> Image:
    """1 where there is ink."""
    threshold, _ = cv2.threshold(white[::2, ::2], 0, 1, cv2.THRESH_OTSU)
    return np.asarray(white < np.clip(threshold, *INK_BELOW)).view(np.uint8)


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
        for left, top, right, bottom in np.column_stack([self.left, self.top, self.right, self.bottom]).tolist():
            canvas[top:bottom, left:right] = 1
        return canvas
