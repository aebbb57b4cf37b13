"""Finds the lines drawn on a straightened page, and takes them out of the way of the text."""

import cv2
import numpy as np

from strata_assets.documents.scans.ink import Image, Marks, rectangle
from strata_assets.documents.scans.records import Box

# Lengths are in letter heights.
SHORTEST_ACROSS = 3.0  # longer than any dash
SHORTEST_DOWN = 1.9  # taller than any bracket
SHORTEST_RUNG = 1.35  # taller than any letter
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
    count, labels, stats, centres = cv2.connectedComponentsWithStats(runs)
    marks = Marks(*stats.T)
    lines = np.zeros_like(faint)
    boxes: list[Box] = []
    for label in range(1, count):
        left, top, right, bottom = marks.left[label], marks.top[label], marks.right[label], marks.bottom[label]
        thickness = marks.area[label] / marks.width[label]
        window = np.s_[top:bottom, left:right]
        inside = labels[window] == label
        if marks.width[label] >= SLENDER * thickness and not _is_row_of_serifs(ink, left, top, right, bottom):
            lines[window] |= inside
            middle = float(centres[label, 1]) + 0.5
            boxes.append((float(left), middle - float(thickness) / 2, float(right), middle + float(thickness) / 2))
    # Where a line wavers, short pieces of it lie just beside the long runs.
    beside = cv2.morphologyEx(faint, cv2.MORPH_OPEN, rectangle(shortest / 2.5, 1)) & cv2.dilate(
        lines, rectangle(shortest / 4, 3)
    )
    return lines | beside, boxes


def _is_row_of_serifs(ink: Image, left: int, top: int, right: int, bottom: int) -> bool:
    """In a blurred word the letters' feet or heads run together. Unlike a line, they have ink all along one side."""
    sides = (ink[max(top - 3, 0) : max(top - 1, 0), left:right], ink[bottom + 1 : bottom + 3, left:right])
    return any(side.size and side.min(axis=0).mean() > 0.25 for side in sides)
