"""Cutting a page at its gutters: beside columns of prose, and between tables that stand side by side."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise, permutations, starmap
from math import inf
from operator import attrgetter
from typing import NamedTuple

from strata_assets.documents.layout.pages.content import bounds
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.text.kinds import CAPTION, Kind
from strata_assets.documents.layout.text.phrases import Phrase, lines_of

PROSE_WORDS = 5
PROSE_WIDTH = 13  # font sizes
NARROW_PROSE_WIDTH = 8
OPEN_STACKS = 8  # paragraphs that the next line may belong to
PROSE_LINES = 3
LINE_PITCH = 1.9  # font sizes, at most


FEWEST_PHRASES = 6  # in a zone that has no prose
NARROWEST_TABLE = 10  # font sizes
MOST_CAPTIONS = 12  # that are tried in pairs


class Gutter(NamedTuple):
    x: float
    top: float
    bottom: float


def is_prose(phrase: Phrase) -> bool:
    return phrase.width > PROSE_WIDTH * phrase.size and (len(phrase.words) >= PROSE_WORDS or not phrase.text.isascii())


def split_zones(phrases: list[Phrase], rulings: Rulings) -> list[list[Phrase]]:
    """The phrases in zones, in reading order. No table lies in two zones."""
    phrases = sorted(phrases, key=lambda phrase: phrase.middle)
    for gutter in chain(
        _beside_prose(phrases, rulings), _between_captions(phrases), _between_rulings(phrases, rulings)
    ):
        if parts := _cut(phrases, gutter, rulings):
            return [zone for part in parts if part for zone in split_zones(part, rulings)]
    return [phrases]


def _level(phrases: list[Phrase], top: float, bottom: float) -> list[Phrase]:
    key = attrgetter("middle")
    return phrases[bisect_left(phrases, top, key=key) : bisect_left(phrases, bottom, key=key)]


def _beside_prose(phrases: list[Phrase], rulings: Rulings) -> Iterator[Gutter]:
    for paragraph in sorted(_paragraphs(phrases), key=len, reverse=True):
        x0, top, x1, bottom = bounds(paragraph)
        level = _level(phrases, top, bottom)
        right, left = [one for one in level if one.x0 > x1], [one for one in level if one.x1 < x0]
        for beside, x in (
            (right, min([one.x0 for one in right], default=0) - 2),
            (left, x0 - 2),
        ):
            gutter = Gutter(x, top, bottom)
            is_prose_too = sum(map(is_prose, level)) > 0.8 * len(level)
            if _is_other_column(paragraph, beside) and (is_prose_too or not _is_in_ruled_table(gutter, rulings)):
                yield gutter


def _is_in_ruled_table(gutter: Gutter, rulings: Rulings) -> bool:
    """Whether the rulings next above and below are two of at least three of one length, as a table's are."""
    above, below = rulings.crossing(gutter.x, -inf, gutter.top + 2), rulings.crossing(gutter.x, gutter.bottom - 2, inf)
    if not (above and below):
        return False
    alike = [rule for rule in above + below if rule.is_like(below[0])]
    return len(alike) > 2 and above[-1] in alike


def _between_captions(phrases: list[Phrase]) -> Iterator[Gutter]:
    captions = [one for one in phrases if one.words[0].text[0].isupper() and CAPTION.match(one.text)]
    for left, right in permutations(captions[:MOST_CAPTIONS], 2):
        if left.x1 < right.x0 and abs(left.middle - right.middle) < 2 * left.size:
            bottom = left.bottom + 6 * left.size
            starts = [
                one.x0 - 2
                for one in _level(phrases, left.top, bottom)
                if left.x1 < one.x0 < right.x0 + 2 and not one.is_value
            ]
            for x in sorted(starts, reverse=True):
                if _opens_with_labels(_level(phrases, left.bottom, bottom), x):
                    yield Gutter(x, left.top, bottom)


def _between_rulings(phrases: list[Phrase], rulings: Rulings) -> Iterator[Gutter]:
    """Between two tables that each have a top ruling and one more of the same length, and labels of their own."""
    size = phrases[0].size if phrases else 0
    stacks = defaultdict(list)
    for rule in rulings.horizontals:
        if rule.end - rule.start > NARROWEST_TABLE * size:
            stacks[round(rule.start / 3), round(rule.end / 3)].append(rule)
    for left, right in permutations([stack for stack in stacks.values() if len(stack) > 1][:MOST_CAPTIONS], 2):
        top, bottom = max(left[0].at, right[0].at), min(left[-1].at, right[-1].at)
        if left[0].end + size < right[0].start and bottom - top > 3 * size:
            level, x = _level(phrases, top, bottom), (left[0].end + right[0].start) / 2
            if _opens_with_labels(level, x) and _opens_with_labels(level, left[0].start - size):
                yield Gutter(x, top, bottom)


def _opens_with_labels(phrases: list[Phrase], x: float) -> bool:
    """Whether most lines to the right of x are a label and figures."""
    lines = lines_of(one for one in phrases if one.x0 > x)
    return (
        2 * sum(line.has_figures and line.phrases[0].kind in (Kind.TEXT, Kind.PERIOD) for line in lines)
        >= len(lines)
        > 1
    )


def _paragraphs(phrases: list[Phrase]) -> list[list[Phrase]]:
    """Stacks of lines of about one width, which mostly go on from the line before."""
    stacks: list[list[Phrase]] = []
    for phrase in phrases:
        if phrase.width < NARROW_PROSE_WIDTH * phrase.size or (len(phrase.words) < 3 and phrase.text.isascii()):
            continue
        stack = next((one for one in reversed(stacks[-OPEN_STACKS:]) if _follows(one[-1], phrase)), None)
        if stack:
            stack.append(phrase)
        else:
            stacks.append([phrase])
    return [
        stack
        for stack in stacks
        if len(stack) >= PROSE_LINES and 2 * sum(starmap(_runs_on, pairwise(stack))) >= len(stack) - 1
    ]


def _follows(upper: Phrase, lower: Phrase) -> bool:
    is_next = 0 < lower.middle - upper.middle < LINE_PITCH * lower.size
    return is_next and abs(lower.x0 - upper.x0) < 2.5 * lower.size and abs(lower.x1 - upper.x1) < upper.width / 4


def _runs_on(upper: Phrase, lower: Phrase) -> bool:
    is_cut_short = len(upper.words) >= 2 * PROSE_WORDS and upper.words[-1].text.islower() and upper.text[-1].isalpha()
    return is_cut_short or (lower.text[0].isalpha() and not lower.text[0].isupper())


def _is_other_column(paragraph: list[Phrase], beside: list[Phrase]) -> bool:
    """A wrapped cell has beside it a label or figures on one of its lines; another column has much more."""
    if 2 * sum(map(is_prose, paragraph)) <= len(paragraph):  # a narrow sidebar keeps no step with the rows beside it
        rows = [line for line in lines_of(beside) if line.has_figures]
        strays = [row for row in rows if all(abs(row.middle - one.middle) > one.size / 8 for one in paragraph)]
        return len(rows) >= PROSE_LINES and 2 * len(strays) > len(rows) and not rows[0].phrases[0].is_value
    heights = {round(phrase.middle / phrase.size) for phrase in beside}
    has_words = sum(phrase.kind is Kind.TEXT and len(phrase.text) > 3 for phrase in beside) >= 2
    return has_words and len(heights) >= max(2, 0.6 * len(paragraph))


def _cut(phrases: list[Phrase], gutter: Gutter, rulings: Rulings) -> list[list[Phrase]] | None:
    """Above, left of, right of and below the gutter at x, which is followed up and down until something crosses it."""
    x, top, bottom = gutter
    crossings = [(one.top, one.bottom) for one in phrases if one.x0 < x < one.x1]
    crossings += [(rule.at, rule.at) for rule in rulings.horizontals if rule.start < x - 20 and x + 20 < rule.end]
    if any(top < end and start < bottom for start, end in crossings):
        return None
    crossings += [span for span in _rows_across(phrases, x) if span[1] < top or span[0] > bottom]
    ceiling = max((end for _, end in crossings if end <= top), default=-1e9)
    floor = min((start for start, _ in crossings if start >= bottom), default=1e9)
    level = [one for one in phrases if ceiling < one.middle < floor]
    left, right = [one for one in level if one.centre < x], [one for one in level if one.centre >= x]
    if not all(len(side) >= FEWEST_PHRASES or any(map(is_prose, side)) for side in (left, right)):
        return None
    above, below = [one for one in phrases if one.middle <= ceiling], [one for one in phrases if one.middle >= floor]
    return [above, left, right, below]


def _rows_across(phrases: list[Phrase], x: float) -> Iterator[tuple[float, float]]:
    """The heights of the lines that have figures on both sides of x: a table's gap there is no gutter."""
    for line in lines_of(phrases):
        for left, right in pairwise(line.phrases):
            if left.x1 <= x <= right.x0 and left.is_value and right.kind in (Kind.NUMBER, Kind.ABSENT):
                yield line.top, line.bottom
