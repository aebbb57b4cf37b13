"""Phrases: runs of words with no more than a space between them. Cells and paragraphs are built from these."""

from collections.abc import Iterable
from math import inf
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from strata_assets.documents.layout.pages.content import Word, bounds
from strata_assets.documents.layout.text.kinds import (
    Kind,
    kind_of,
)
from strata_assets.documents.layout.text.lines import BY_X, SAME_LINE, cell_text, line_text
from strata_assets.documents.records import Box

BY_SIZE, BY_MIDDLE = attrgetter("size"), attrgetter("middle")


class Phrase:
    """Its box leaves out marks and leaders. `first` and `last` are its columns, once a table has placed it."""

    def __init__(self, words: list[Word]) -> None:
        self.words = self.shown = shown = words
        head = words[0]
        if len(words) > 1:
            self.shown = shown = [word for word in words if not (word.mark or word.leader)] or words
            head = max(shown[0], shown[len(shown) // 2], shown[-1], key=BY_SIZE)
        if head.turn:
            self.x0, self.top, self.x1, self.bottom = bounds(shown)
        else:
            self.x0, self.top, self.x1, self.bottom = shown[0].x0, head.top, shown[-1].x1, head.bottom
        self.centre, self.middle, self.width = (self.x0 + self.x1) / 2, (self.top + self.bottom) / 2, self.x1 - self.x0
        self.turn, self.size, self.bold = head.turn, head.size, shown[0].bold and shown[-1].bold
        self.text = cell_text(shown) if head.turn else line_text(shown)
        self.kind = kind_of(self.text)
        self.is_value = self.kind is not Kind.TEXT
        self.first = self.last = 0

    @property
    def italic(self) -> bool:
        return all(word.italic for word in self.shown)

    def overlaps(self, other: Phrase) -> bool:
        return self.x0 < other.x1 and other.x0 < self.x1

    def __repr__(self) -> str:
        return f"<{self.text}>"


class Line:
    """Phrases on one baseline, from the left."""

    def __init__(self, phrases: list[Phrase]) -> None:
        self.phrases = phrases = sorted(phrases, key=BY_X)
        self.x0, self.top, self.x1, self.bottom = bounds(phrases)
        self.middle = (self.top + self.bottom) / 2
        self.size = max(phrases, key=BY_SIZE).size
        self.has_figures = any(phrase.is_value for phrase in phrases[1:])  # after its label

    @property
    def bold(self) -> bool:
        return all(phrase.bold for phrase in self.phrases)

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @property
    def is_banner(self) -> bool:
        """Whether it prints one section's name, or one unit, over each column."""
        return len(self.phrases) > 2 and not self.phrases[0].is_value and len({one.text for one in self.phrases}) == 1

    def __repr__(self) -> str:
        return repr(self.phrases)


class PhraseMap:
    """Finds the phrases in a box without walking over them all, since a page may have thousands of boxes."""

    def __init__(self, phrases: list[Phrase]) -> None:
        self._phrases = phrases
        self._boxes = np.array([(one.x0, one.centre, one.x1, one.middle) for one in phrases]).reshape(-1, 4).T

    def within(self, box: Box) -> list[Phrase]:
        """Those whose centres are inside."""
        _, x, _, y = self._boxes
        return self._pick((box[0] <= x) & (x <= box[2]) & (box[1] <= y) & (y <= box[3]))

    def near(self, box: Box, reach: float) -> list[Phrase]:
        x0, _, x1, y = self._boxes
        return self._pick(
            (box[0] - reach <= x1) & (x0 <= box[2] + reach) & (box[1] - reach <= y) & (y <= box[3] + reach)
        )

    def _pick(self, chosen: NDArray[np.bool]) -> list[Phrase]:
        return [self._phrases[at] for at in np.flatnonzero(chosen).tolist()]


def lines_of(phrases: Iterable[Phrase]) -> list[Line]:
    levels: list[list[Phrase]] = []
    level, size = -inf, 0.0
    for phrase in sorted(phrases, key=BY_MIDDLE):
        if phrase.middle - level > SAME_LINE * min(size, phrase.size):
            levels.append([])
            level, size = phrase.middle, phrase.size
        levels[-1].append(phrase)
    return [Line(held) for held in levels]


def phrases_of(lines: Iterable[Line]) -> list[Phrase]:
    return [phrase for line in lines for phrase in line.phrases]
