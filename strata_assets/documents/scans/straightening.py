"""Finds how a page lies on the scanner, and lays it straight."""

import cv2
import numpy as np

from strata_assets.documents.scans.ink import Image, Marks, Numbers, rectangle

WIDEST_SKEW = 10  # degrees
LEAST_SKEW = 0.06  # turning by less would only blur the page
FEWEST_LETTERS = 12


def runs_vertically(marks: Marks, shape: tuple[int, ...]) -> bool:
    """Letters stand closer than lines do, so closing small gaps joins more of them along the text than across it."""
    boxes = marks.letters().paint(shape)
    gap = 0.3 * marks.letter_height
    across, down = (
        cv2.connectedComponents(cv2.dilate(boxes, kernel))[0] for kernel in (rectangle(gap, 1), rectangle(1, gap))
    )
    return down < 0.8 * across


def find_skew(marks: Marks, vertical: bool) -> float:
    """The clockwise angle, in degrees, at which the letters fall into the sharpest lines."""
    letters = marks.letters()
    if len(letters) < FEWEST_LETTERS:
        return 0
    x, y = letters.left + letters.width / 2, letters.top + letters.height / 2
    along, edges = (y, (-letters.left, -letters.right)) if vertical else (x, (letters.top, letters.bottom))

    def sharpness(angle: float) -> float:
        return sum(_peakedness(edge - along * np.tan(np.radians(angle))) for edge in edges)

    rough = max(np.arange(-WIDEST_SKEW, WIDEST_SKEW + 0.1, 0.2), key=sharpness)
    skew = float(max(rough + np.arange(-0.2, 0.21, 0.02), key=sharpness))
    return skew if abs(skew) >= LEAST_SKEW else 0


def _peakedness(positions: Numbers) -> float:
    quarter_pixels = np.bincount(((positions - positions.min()) * 4).astype(int))
    return float(np.square(np.convolve(quarter_pixels, np.hanning(17))).sum())


def straighten(white: Image, clockwise: float) -> tuple[Image, Numbers]:
    """Undoes a turn by so many degrees. Also gives the matrix that takes a point back to where it was."""
    height, width = white.shape
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), clockwise, 1)
    size = np.round(np.abs(matrix[:, :2]) @ (width, height)).astype(int)
    matrix[:, 2] += (size - (width, height)) / 2
    if clockwise:
        white = cv2.warpAffine(white, matrix, size.tolist(), flags=cv2.INTER_CUBIC, borderValue=(255,))
    return white, cv2.invertAffineTransform(matrix)
