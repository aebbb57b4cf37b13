"""Fitting phrases to columns: parting cells that almost touch, and joining the parts of one cell."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from strata_assets.documents.layout.pages.content import Word
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.structure.columns import Columns, Extent
from strata_assets.documents.layout.text.kinds import Kind, closes_bracket, kind_of
from strata_assets.documents.layout.text.lines import SPACE
from strata_assets.documents.layout.text.phrases import Line, Phrase

SAMPLE_LINES = 30
# In font sizes.
WIDE_SPACE = 0.4
WIDE_UNPRINTED_SPACE = 0.33
FLUSH = 1 / 6


def cut_at_edges(lines: list[Line], depth: int, columns: Columns, rulings: Rulings) -> list[Line]:
    """The lines with each phrase placed in its columns, and cut where it holds two cells. `depth` are the header's."""
    space = _usual_space(lines)
    cut: list[Line] = []
    for index, line in enumerate(lines):
        is_lone = len(line.phrases) == 1
        ends_names = 0 < index == depth - 1 and len(line.phrases) > 2
        named = {one.first for one in cut[-1].phrases if one.first == one.last} if ends_names else set()
        cutter = _Cutter(columns, space, index < depth, index < depth - 1, named)
        phrases = []
        for phrase in line.phrases:
            columns.place(phrase)
            is_whole = phrase.first == phrase.last or (
                is_lone and _is_heading(phrase) and (index >= depth or _is_even(phrase, space))
            )
            is_whole = is_whole or (index < depth and _is_in_wide_cell(phrase, rulings))
            phrases += [phrase] if is_whole else cutter.parts(phrase)
        phrases = phrases if index < depth else _joined(phrases)
        cut.append(line if phrases == line.phrases else Line(phrases))
    return cut


def _usual_space(lines: list[Line]) -> float:
    """In font sizes."""
    pairs = (pair for line in lines[:SAMPLE_LINES] for phrase in line.phrases for pair in pairwise(phrase.shown))
    return median_low([(right.x0 - left.x1) / left.size for left, right in pairs] or [0])


def _is_heading(phrase: Phrase) -> bool:
    """Whether it does not end in a figure."""
    last = phrase.shown[-1].text
    return kind_of(last) is Kind.TEXT or last == "%" or closes_bracket(last)


def _is_in_wide_cell(phrase: Phrase, rulings: Rulings) -> bool:
    """Whether a vertical ruling runs up to just under it, and none through it."""
    under, level = (
        any(phrase.x0 < wall < phrase.x1 for wall in rulings.walls_at(y))
        for y in (phrase.bottom + 2 * phrase.size, phrase.middle)
    )
    return under and not level


def _is_even(phrase: Phrase, space: float) -> bool:
    return all(right.x0 - left.x1 < _widest_space(left, space) for left, right in pairwise(phrase.words))


def _widest_space(before: Word, usual: float) -> float:
    """A typewriter's space is as wide as its letters."""
    is_typed = before.spaced and abs((before.x1 - before.x0) / len(before.text) / before.size - usual) < 0.01
    return max(WIDE_SPACE, 1.2 * usual * is_typed) * before.size


def _joined(phrases: list[Phrase]) -> list[Phrase]:
    """One phrase for each column."""
    joined = phrases[:1]
    for phrase in phrases[1:]:
        last = joined[-1]
        if last.first == last.last == phrase.first and not (last.is_value and phrase.is_value):
            joined[-1] = Phrase(last.words + phrase.words)
            joined[-1].first, joined[-1].last = phrase.first, phrase.last
        else:
            joined.append(phrase)
    return joined


@dataclass
class _Cutter:
    """Cuts the phrases of one line."""

    columns: Columns
    space: float
    is_header: bool
    may_span: bool  # a line of spanners has spaces that fall on a column's edge by chance
    named: set[int]  # the columns whose names begin on the line above

    def parts(self, phrase: Phrase) -> list[Phrase]:
        runs = [[phrase.words[0]]]
        for left, right in pairwise(phrase.words):
            if self._is_between_cells(phrase, left, right):
                runs.append([])
            runs[-1].append(right)
        parts = [phrase] if len(runs) == 1 else [Phrase(run) for run in runs]
        for part in parts:
            self.columns.place(part)
        return parts

    def _is_between_cells(self, phrase: Phrase, left: Word, right: Word) -> bool:
        column = self.columns.at((right.x0 + right.x1) / 2)
        extents = self.columns.extents[column - 1 : column + 1]
        if column <= self.columns.at((left.x0 + left.x1) / 2) or not _is_gutter(left, right, extents):
            return False
        is_figure = kind_of(right.text) is not Kind.TEXT and abs(right.x1 - extents[1][1]) < phrase.size / 2
        if (is_figure and (phrase.is_value or not self.is_header)) or _is_wide(phrase, left, right, self.space):
            return True
        if self.is_header and self.may_span and (left.spaced or abs(right.x0 - left.x1 - self.space * left.size) < 1):
            if right.text[0].islower():
                return False
            ends = (left.x1, extents[0][1]), (phrase.x1, self.columns.extents[phrase.last][1])
            return phrase.last - phrase.first < len(phrase.words) and all(
                abs(own - flush) < FLUSH * phrase.size for own, flush in ends
            )
        is_named = {column - 1, column} <= self.named and phrase.text[0] != "("
        return is_named or _are_flush(phrase, left, right, extents, self.is_header)


def _is_gutter(left: Word, right: Word, extents: list[Extent]) -> bool:
    """Whether the space between two words lies between two columns' text."""
    is_space = right.x0 - left.x1 > SPACE * left.size or right.text[0].isdigit()
    is_between = left.x1 < extents[1][0] + left.size / 2 and right.x0 > extents[0][1] - left.size / 2
    return is_space and is_between and not (right.mark or right.leader)


def _is_wide(phrase: Phrase, left: Word, right: Word, space: float) -> bool:
    gap = right.x0 - left.x1
    if not left.spaced and gap > max(WIDE_UNPRINTED_SPACE, min(1.25 * space, WIDE_SPACE)) * phrase.size:
        return True
    if not left.spaced and sum(word.spaced for word in phrase.words[:-1]) == len(phrase.words) - 2 > 0:
        return True  # the only one that is not printed
    usual = min(b.x0 - a.x1 for a, b in pairwise(phrase.words)) if len(phrase.words) > 2 else 0
    return gap > max(_widest_space(left, space), 1.3 * usual)


def _are_flush(phrase: Phrase, left: Word, right: Word, extents: list[Extent], is_header: bool) -> bool:
    """Whether the words on each side of a space line up with their own column, both on the left or on the right."""
    slack = FLUSH * phrase.size
    (first_start, first_end), (second_start, second_end) = extents
    if abs(left.x1 - first_end) < slack:
        return any(abs(word.x1 - second_end) < 3 * slack for word in phrase.words)
    is_flush_left = abs(right.x0 - second_start) < slack and abs(phrase.x0 - first_start) < slack
    return is_flush_left and not (is_header and left.spaced)
