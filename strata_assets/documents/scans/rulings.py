"""Finds the lines drawn on a straightened page, and takes them out of the way of the text."""

import cv2
import numpy as np

from strata_assets.documents.scans.ink import Image, Marks, rectangle
from strata_assets.documents.scans.records import Box

# Lengths are in letter heights.
SHORTEST_ACROSS = 3.0  # longer than any dash
SHORTEST_DOWN = 1.9  # taller than any bracket
SHORTEST_RUNG = 1.35  # taller than any letter
LONGEST_WORD = 4  # times the shortest line
SLENDER = 12  # length over thickness; the stem of a large letter is stouter
FAINT = 215  # hairlines scan paler than text


def lift_rulings(white: Image, ink: Image, letter_height: float) -> list[Box]:
    """Erases the rulings from both images, and returns their boxes."""
    faint = (white < FAINT).view(np.uint8)
    across, level_boxes = _level_lines(faint, ink, SHORTEST_ACROSS * letter_height)
    down, upright_boxes = _level_lines(cv2.transpose(faint), cv2.transpose(ink), SHORTEST_DOWN * letter_height)
    lines = across | cv2.transpose(down)
    rungs = _rungs(faint, lines, across, letter_height)
    lines |= rungs.paint(lines.shape)
    upright_boxes += [(top, left, bottom, right) for left, top, right, bottom in rungs.boxes]
    fringe: Image = cv2.dilate(lines, rectangle(3, 3))
    # A comma or descender that runs into a line keeps the part that lies in it.
    hanging: Image = cv2.dilate(
        cv2.morphologyEx(cv2.subtract(ink, fringe), cv2.MORPH_OPEN, np.ones((3, 2), np.uint8)), rectangle(1, 5)
    )
    ink[fringe.view(bool)] = 0
    white[(fringe & ~hanging).view(bool)] = 255
    return level_boxes + [(top, left, bottom, right) for left, top, right, bottom in upright_boxes]


def _rungs(faint: Image, lines: Image, across: Image, letter_height: float) -> Marks:
    """Short lines that join two rulings, as in a table of one row. They would read as 1s."""
    shortest = SHORTEST_RUNG * letter_height
    bars = Marks.of(cv2.morphologyEx(cv2.subtract(faint, lines), cv2.MORPH_OPEN, rectangle(1, shortest)))
    bars = bars[bars.width < 0.4 * letter_height]
    near, x = cv2.dilate(across, rectangle(1, 7)).view(bool), bars.left + bars.width // 2
    return bars[near[bars.top, x] & near[bars.bottom - 1, x]]


def without_remnants(marks: Marks, rulings: list[Box], shape: tuple[int, ...]) -> Marks:
    """Drops the slivers that a wavering or broken line leaves on its own course. They would read as 1s and dashes."""
    usual = marks.letter_height
    courses = np.zeros((2, *shape), np.uint8)  # across, down
    for left, top, right, bottom in rulings:
        is_upright = bottom - top > right - left
        dx, dy = (3, 1.5 * usual) if is_upright else (3 * usual, 3)
        cv2.rectangle(
            courses[int(is_upright)], (int(left - dx), int(top - dy)), (int(right + dx), int(bottom + dy)), (1,), -1
        )
    across, down = courses[:, marks.top + marks.height // 2, marks.left + marks.width // 2].view(bool)
    thin = max(0.2 * usual, 3)
    is_flat = (marks.height <= thin) & (marks.width >= 2 * marks.height)
    return marks[~((across & is_flat) | (down & (marks.width <= thin)))]


def _level_lines(faint: Image, ink: Image, shortest: float) -> tuple[Image, list[Box]]:
    runs = cv2.morphologyEx(faint, cv2.MORPH_OPEN, rectangle(shortest, 1))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(runs)
    lines = np.zeros_like(faint)
    boxes: list[Box] = []
    for label, (left, top, width, height, _) in enumerate(stats[1:].tolist(), 1):
        window = np.s_[top : top + height, left : left + width]
        inside: Image = (labels[window] == label).view(np.uint8)
        if _is_row_of_serifs(ink, left, top, left + width, top + height):  # or a line that the letters stand on
            kernel = rectangle(LONGEST_WORD * shortest, 1)
            inside = cv2.morphologyEx(inside, cv2.MORPH_OPEN, kernel, borderValue=(0,))
        rows = np.nonzero(inside)[0]
        thickness = len(rows) / width
        if len(rows) and width >= SLENDER * thickness:
            lines[window] |= inside
            middle = top + float(rows.mean()) + 0.5
            boxes.append((float(left), middle - thickness / 2, float(left + width), middle + thickness / 2))
    # Where a line wavers, short pieces of it lie just beside the long runs.
    beside = cv2.morphologyEx(faint, cv2.MORPH_OPEN, rectangle(shortest / 2.5, 1)) & cv2.dilate(
        lines, rectangle(shortest / 4, 3)
    )
    return lines | beside, boxes


def _is_row_of_serifs(ink: Image, left: int, top: int, right: int, bottom: int) -> bool:
    """In a blurred word the letters' feet or heads run together. Unlike a line, they have ink all along one side."""
    sides = (ink[max(top - 3, 0) : max(top - 1, 0), left:right], ink[bottom + 1 : bottom + 3, left:right])
    return any(side.size and side.min(axis=0).mean() > 0.25 for side in sides)
