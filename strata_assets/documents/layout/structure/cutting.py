"""Fitting phrases to columns: parting cells that almost touch, and joining the parts of one cell."""

from itertools import pairwise

from strata_assets.documents.layout.pages.content import Word
from strata_assets.documents.layout.structure.columns import Columns, Extent
from strata_assets.documents.layout.text.kinds import Kind, kind_of
from strata_assets.documents.layout.text.lines import SPACE
from strata_assets.documents.layout.text.phrases import Line, Phrase

# In font sizes.
WIDE_SPACE = 0.4
WIDE_UNPRINTED_SPACE = 0.33
FLUSH = 1 / 6


def cut_at_edges(line: Line, columns: Columns, *, is_header: bool) -> Line:
    """The line with each phrase placed in its columns, and cut where it holds two cells."""
    phrases = []
    for phrase in line.phrases:
        columns.place(phrase)
        is_heading = len(line.phrases) == 1 and not is_header and kind_of(phrase.shown[-1].text) is Kind.TEXT
        if phrase.first == phrase.last or is_heading:
            phrases.append(phrase)
            continue
        parts = _parts(phrase, columns, is_header)
        for part in parts:
            columns.place(part)
        phrases += parts
    phrases = phrases if is_header else _joined(phrases)
    return line if phrases == line.phrases else Line(phrases)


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


def _parts(phrase: Phrase, columns: Columns, is_header: bool) -> list[Phrase]:
    runs = [[phrase.words[0]]]
    for left, right in pairwise(phrase.words):
        column = columns.at((right.x0 + right.x1) / 2)
        extents = columns.extents[column - 1 : column + 1]
        if column > columns.at((left.x0 + left.x1) / 2) and _is_gutter(left, right, extents):
            is_figure = kind_of(right.text) is not Kind.TEXT and abs(right.x1 - extents[1][1]) < phrase.size / 2
            is_own_figure = is_figure and (phrase.is_value or not is_header)
            if is_own_figure or _is_wide(phrase, left, right) or _are_flush(phrase, left, right, extents, is_header):
                runs.append([])
        runs[-1].append(right)
    return [phrase] if len(runs) == 1 else [Phrase(run) for run in runs]


def _is_gutter(left: Word, right: Word, extents: list[Extent]) -> bool:
    """Whether the space between two words lies between two columns' text."""
    is_space = right.x0 - left.x1 > SPACE * left.size or right.text[0].isdigit()
    is_between = left.x1 < extents[1][0] + left.size / 2 and right.x0 > extents[0][1] - left.size / 2
    return is_space and is_between and not (right.mark or right.leader)


def _is_wide(phrase: Phrase, left: Word, right: Word) -> bool:
    gap = right.x0 - left.x1
    if not left.spaced and gap > WIDE_UNPRINTED_SPACE * phrase.size:
        return True
    usual = min(b.x0 - a.x1 for a, b in pairwise(phrase.words)) if len(phrase.words) > 2 else 0
    return gap > max(WIDE_SPACE * phrase.size, 1.3 * usual)


def _are_flush(phrase: Phrase, left: Word, right: Word, extents: list[Extent], is_header: bool) -> bool:
    """Whether the words on each side of a space line up with their own column, both on the left or on the right."""
    slack = FLUSH * phrase.size
    (first_start, first_end), (second_start, second_end) = extents
    if abs(left.x1 - first_end) < slack:
        return any(abs(word.x1 - second_end) < 3 * slack for word in phrase.words)
    is_flush_left = abs(right.x0 - second_start) < slack and abs(phrase.x0 - first_start) < slack
    return is_flush_left and not (is_header and left.spaced)
