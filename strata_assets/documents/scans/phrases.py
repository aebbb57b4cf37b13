"""Groups marks into phrases: runs of text on one line with no gap wider than a word space."""

from dataclasses import dataclass

import cv2
import numpy as np

from strata_assets.documents.scans.ink import SMALLEST_LETTER, Image, Marks, Numbers, rectangle
from strata_assets.documents.scans.records import Box

# Lengths are in letter heights.
REACH = 0.45  # to each side of a letter
RAISED_SIZE = 0.8  # a footnote mark is smaller
TALLEST_LETTER = 6
FEWEST_LEADER_DOTS = 4


@dataclass(frozen=True)
class Phrase:
    left: int
    top: int
    right: int
    bottom: int
    cap: float  # where its tall letters begin
    baseline: float
    marks: int
    is_level: bool = True  # its letters stand on one line, as print does and a picture or signature does not
    is_dash: bool = False

    @property
    def height(self) -> float:
        return self.baseline - self.cap

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom

    @property
    def width(self) -> int:
        return self.right - self.left


def find_phrases(marks: Marks, shape: tuple[int, ...], rulings: list[Box]) -> list[Phrase]:
    """From top to bottom."""
    usual = marks.letter_height
    marks = _part_touching_lines(marks[_could_be_text(marks, usual)], usual)
    is_letter = marks.height >= max(0.5 * usual, SMALLEST_LETTER - 1)
    is_dash = ~is_letter & (marks.width >= np.maximum(1.8 * marks.height, 0.2 * usual)) & (marks.width < 2.5 * usual)
    is_dot = ~is_letter & ~is_dash
    is_leader = _is_leader(marks, is_dot, shape, usual)
    bands = _bands(marks[is_letter | is_dash], marks[is_dot & ~is_leader], shape, rulings, usual)
    y, x = marks.top + marks.height // 2, marks.left + marks.width // 2
    groups = np.where(is_dot, 0, np.where(bands[y, x], bands[y, x], bands[y, marks.left]))  # a ruling may cross it
    loose = ~np.isin(groups, groups[is_letter]) & ~is_leader
    _attach(marks, groups, is_letter, loose, shape, usual)
    order = np.argsort(groups, kind="stable")
    phrases = []
    for members in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        if not len(members) or not groups[members[0]]:
            continue
        if is_letter[members].any():
            phrases += _with_footnote_apart(marks[members], is_letter[members])
        elif len(members) <= 3:
            phrases.append(_dash(marks[members], usual))
    return sorted(phrases, key=lambda phrase: (phrase.baseline, phrase.left))


def _could_be_text(marks: Marks, usual: float) -> Numbers:
    is_speck = marks.area < max(0.008 * usual**2, 2)
    is_drawing = (marks.height > 2 * usual) & (marks.area < 0.12 * marks.width * marks.height)
    is_drawing |= (marks.width > 2 * usual) & (marks.area < 0.1 * marks.width * marks.height)
    is_sliver = (marks.height > 1.7 * usual) & (marks.area < 0.06 * marks.height**2)
    is_block = (marks.height > usual / 2) & (marks.width > 2 * usual) & (marks.area > 0.85 * marks.width * marks.height)
    return np.asarray(~(is_speck | is_drawing | is_sliver | is_block) & (marks.height <= TALLEST_LETTER * usual))


def _part_touching_lines(marks: Marks, usual: float) -> Marks:
    """A mark twice as tall as its neighbours is two letters, one hanging onto the other."""
    fused = []
    for index in np.flatnonzero(marks.height > 1.8 * usual):
        reach = 2 * marks.height[index]
        beside = (marks.right > marks.left[index] - reach) & (marks.left < marks.right[index] + reach)
        beside &= (marks.bottom > marks.top[index]) & (marks.top < marks.bottom[index]) & (marks.height > usual / 2)
        if np.median(marks.height[beside]) < 0.55 * marks.height[index]:
            fused.append(index)
    parted = marks[np.concatenate([np.arange(len(marks)), fused]).astype(int)]
    lower = np.arange(len(marks), len(parted))
    for halves in (fused, lower):
        parted.height[halves] //= 2
    parted.top[lower] += parted.height[lower]
    return parted


def _bands(letters: Marks, dots: Marks, shape: tuple[int, ...], rulings: list[Box], usual: float) -> Image:
    """Numbers the bands drawn through the letters' middles. A point bridges the wide gap that a typewriter gives it."""
    bands = np.zeros(shape, np.uint8)
    y, half = letters.top + letters.height // 2, np.maximum(letters.height // 5, 1)
    reach = REACH * np.maximum(letters.height, usual)
    points = dots[(dots.area >= 0.015 * usual**2) & (dots.width < 0.5 * usual)]
    level = points.top - 0.3 * usual
    boxes = np.vstack(
        [
            np.column_stack([letters.left - reach, y - half, letters.right + reach, y + half]),
            np.column_stack([points.left - REACH * usual, level, points.right + REACH * usual, level]),
        ]
    )
    for left, top, right, bottom in np.maximum(boxes, 0).astype(int).tolist():
        bands[top : bottom + 1, left:right] = 1
    for x0, y0, x1, y1 in rulings:
        if y1 - y0 > x1 - x0:
            bands[int(y0) : int(y1), int((x0 + x1) / 2)] = 0
    return cv2.connectedComponents(bands)[1]


def _is_leader(marks: Marks, is_dot: Numbers, shape: tuple[int, ...], usual: float) -> Numbers:
    """Dots in a row, with no letter between them."""
    dots = cv2.dilate(marks[is_dot].paint(shape), rectangle(usual, 1))
    rows = cv2.connectedComponents(dots)[1][marks.top, marks.left] * is_dot
    return np.asarray(is_dot & (np.bincount(rows, minlength=1)[rows] >= FEWEST_LEADER_DOTS))


def _attach(
    marks: Marks, groups: Numbers, is_letter: Numbers, loose: Numbers, shape: tuple[int, ...], usual: float
) -> None:
    """Gives points, commas and accents the group of the letter that they stand by."""
    owners = np.zeros(shape, np.int32)
    letters = marks[is_letter]
    boxes = np.column_stack([letters.left, letters.top, letters.right, letters.bottom, groups[is_letter]]).tolist()
    for side, rise, drop in ((0.55, 0.35, 0.25), (0.75, -0.5, 0.15), (0.3, 0, 0.1)):  # the closer claim is drawn last
        for left, top, right, bottom, group in boxes:
            rows = np.s_[max(int(top - rise * usual), 0) : int(bottom + drop * usual) + 1]
            owners[rows, max(int(left - side * usual), 0) : int(right + side * usual) + 1] = group
    found = owners[marks.top + marks.height // 2, marks.left + marks.width // 2]
    chosen = loose & (found > 0) & (marks.width < usual)
    groups[chosen] = found[chosen]


def _bounds(marks: Marks) -> tuple[int, int, int, int]:
    return int(marks.left.min()), int(marks.top.min()), int(marks.right.max()), int(marks.bottom.max())


def _with_footnote_apart(marks: Marks, is_letter: Numbers) -> list[Phrase]:
    """A small raised mark at the end is read by itself, or it would become one more digit."""
    first = is_letter & (marks.left <= np.median(marks.left[is_letter]))
    height = float(np.percentile(marks.height[first], 85))
    is_level = is_letter & (marks.height > RAISED_SIZE * height)
    last = np.flatnonzero(is_level)[marks.right[is_level].argmax()]
    baseline = np.sort(marks.bottom[is_level & (marks.right > marks.right[last] - 3 * height)])[0]
    is_raised = (marks.bottom < baseline - 0.25 * height) & (marks.height > 0.42 * height)
    host = ~is_raised & (marks.height > 0.42 * height)
    mark = is_raised & (marks.left >= marks.right[host].max() - 1)
    mark = marks.left >= marks.left[mark].min(initial=marks.right.max())
    # The upper half of a broken digit is raised too, but has its lower half beneath it.
    beneath = (marks.bottom > baseline - 0.15 * height) & (marks.width > 0.25 * height)
    is_broken = mark.any() and (beneath & (marks.right > marks.left[mark].min() + 0.2 * height)).any()
    if not mark.any() or is_broken or not (is_letter & ~mark).any():
        return [_phrase(marks, marks[is_letter])]
    return [_phrase(marks[~mark], marks[is_letter & ~mark]), _phrase(marks[mark], marks[mark & is_raised])]


def _phrase(marks: Marks, letters: Marks) -> Phrase:
    tall = letters[letters.height >= 0.6 * np.median(letters.height)]
    baseline = float(np.percentile(tall.bottom, 35, method="lower"))
    cap = float(np.percentile(tall.top, 15, method="nearest"))
    standing = abs(letters.bottom - baseline) <= max(0.12 * (baseline - cap), 1)
    is_level = bool(standing.mean() > 0.5 or len(letters) > 20)
    return Phrase(*_bounds(marks), min(cap, baseline - SMALLEST_LETTER), baseline, len(letters), is_level)


def _dash(marks: Marks, usual: float) -> Phrase:
    left, top, right, bottom = _bounds(marks)
    baseline = (top + bottom) / 2 + 0.38 * usual
    return Phrase(left, top, right, bottom, baseline - usual, baseline, len(marks), is_dash=True)
