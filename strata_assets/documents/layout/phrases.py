"""Phrases: runs of words with no more than a space between them. Cells and paragraphs are built from these."""

from collections.abc import Iterable
from functools import cached_property
from math import inf

from strata_assets.documents.layout.content import Word, bounds
from strata_assets.documents.layout.kinds import (
    ARROW,
    BULLET,
    CURRENCY,
    CURRENCY_SIGNS,
    Kind,
    kind_of,
    may_be_one_number,
)
from strata_assets.documents.layout.lines import BY_X, SAME_LINE, cell_text, group_lines, line_text
from strata_assets.documents.layout.rulings import Rulings
from strata_assets.documents.layout.scripts import UNSPACED

# In font sizes.
WIDEST_SPACE = 0.75
WIDEST_UNPRINTED_SPACE = 0.5
WIDEST_THOUSANDS_SPACE = 0.62  # a space of a typewriter font
FURTHEST_SIGN = 12
WIDEST_SPREAD = 3.2  # between the ideographs of a label that is spread over its cell


class Phrase:
    """Its box leaves out marks and leaders. `first` and `last` are its columns, once a table has placed it."""

    first = last = 0

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.shown = shown = [word for word in words if not (word.mark or word.leader)] or words
        head = shown[0]
        self.turn = head.turn
        if len(shown) == 1:
            self.x0, self.top, self.x1, self.bottom = head.x0, head.top, head.x1, head.bottom
        elif self.turn:
            self.x0, self.top, self.x1, self.bottom = bounds(shown)
        else:
            head = max(head, shown[len(shown) // 2], shown[-1], key=lambda word: word.size)
            self.x0, self.top, self.x1, self.bottom = shown[0].x0, head.top, shown[-1].x1, head.bottom
        self.size = head.size
        self.bold = shown[0].bold and shown[-1].bold
        self.centre, self.middle = (self.x0 + self.x1) / 2, (self.top + self.bottom) / 2

    @cached_property
    def text(self) -> str:
        return cell_text(self.shown) if self.turn else line_text(self.shown)

    @cached_property
    def kind(self) -> Kind:
        return Kind.TEXT if len(self.shown) > 8 else kind_of(self.text)

    @property
    def is_value(self) -> bool:
        return self.kind is not Kind.TEXT

    @property
    def width(self) -> float:
        return self.x1 - self.x0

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
        self.size = max(phrase.size for phrase in phrases)

    @property
    def bold(self) -> bool:
        return all(phrase.bold for phrase in self.phrases)

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @property
    def is_banner(self) -> bool:
        """Whether it prints one section's name, or one unit, over each column."""
        return len(self.phrases) > 2 and len({one.text for one in self.phrases}) == 1 and not self.phrases[0].is_value

    @cached_property
    def has_figures(self) -> bool:
        """Whether something other than text follows its first phrase."""
        return any(phrase.is_value for phrase in self.phrases[1:])

    def __repr__(self) -> str:
        return repr(self.phrases)


def lines_of(phrases: Iterable[Phrase]) -> list[Line]:
    levels: list[list[Phrase]] = []
    level, size = -inf, 0.0
    for phrase in sorted(phrases, key=lambda one: one.middle):
        if phrase.middle - level > SAME_LINE * min(size, phrase.size):
            levels.append([])
            level, size = phrase.middle, phrase.size
        levels[-1].append(phrase)
    return [Line(held) for held in levels]


def phrases_of(lines: Iterable[Line]) -> list[Phrase]:
    return [phrase for line in lines for phrase in line.phrases]


def find_phrases(words: list[Word], rulings: Rulings) -> list[Phrase]:
    """Cut lines of upright words at wide gaps, leaders and rulings, and between numbers."""
    phrases = []
    # Where the writer prints its spaces, a gap that has none is most likely between cells.
    widest_gap = WIDEST_UNPRINTED_SPACE if 4 * sum([word.spaced for word in words]) > len(words) else WIDEST_SPACE
    for line in group_lines(words):
        walls = rulings.walls_at((line[0].top + line[0].bottom) / 2)
        runs = _attach_signs(_runs(_untangled(line), walls, widest_gap), walls)
        phrases += [Phrase(run) for run in runs if not run[0].leader or not all(word.leader for word in run)]
    return phrases


def _untangled(line: list[Word]) -> list[Word]:
    """Text that overflows into the next cell is told from that cell's by the order in which it was drawn."""
    for before, word in zip(line, line[1:], strict=False):
        if word.x0 < before.x1 - word.size / 2 and not (word.leader or before.leader):
            return sorted(line, key=lambda one: one.start or 0)
    return line


def _runs(line: list[Word], walls: list[float], widest_gap: float) -> list[list[Word]]:
    runs = [[line[0]]]
    before = line[0]
    for word in line[1:]:
        size = max(before.size, word.size)
        gap = (word.x0 - before.x1) / size
        if word.leader:
            apart = False
        elif gap > (WIDEST_SPACE if before.spaced else widest_gap) or gap < -0.5 or before.leader:
            apart = True
        else:
            apart = (
                _are_two_numbers(before, word, gap)
                or (gap > WIDEST_UNPRINTED_SPACE and _is_number_apart(runs[-1], word))
                or (bool(walls) and _is_walled(before, word, walls))
            )
        if apart:
            runs.append([])
        runs[-1].append(word)
        before = word
    return runs


def _is_walled(left: Word, right: Word, walls: list[float]) -> bool:
    start, end = left.x1 - left.size / 4, right.x0 + right.size / 4
    if (
        left.spaced
        and right.x0 - left.x1 < 0.35 * left.size
        and not (left.text[-1].isdigit() or right.text[0].isdigit())
    ):
        return False  # text that runs over a ruling
    return any(start < wall < end for wall in walls)


def _are_two_numbers(left: Word, right: Word, gap: float) -> bool:
    if not (left.text[-1].isdigit() or left.text[-1] in "%)") or left.mark or right.mark:
        return False
    if gap < 0.35 or ARROW.fullmatch(right.text):
        return gap > 0.15 and bool(ARROW.fullmatch(right.text))
    if kind_of(left.text) is Kind.TEXT or kind_of(right.text) not in (Kind.NUMBER, Kind.PERIOD):
        return bool(CURRENCY.fullmatch(right.text)) and kind_of(left.text) is Kind.NUMBER
    if gap > (WIDEST_THOUSANDS_SPACE if left.spaced else WIDEST_UNPRINTED_SPACE):
        return True
    return not (right.text[0] in "([" or may_be_one_number(left.text, right.text))


def _is_number_apart(run: list[Word], word: Word) -> bool:
    """Whether a gap between a number and text is clearly wider than a space."""
    left, gap = run[-1], word.x0 - run[-1].x1
    if len(run) > 1:
        return kind_of(word.text) is Kind.NUMBER and gap > 1.6 * (left.x0 - run[-2].x1) > 0
    is_typewritten = (
        abs(gap - (word.x1 - word.x0) / len(word.text)) + abs(gap - (left.x1 - left.x0) / len(left.text)) < 0.05
    )
    return kind_of(left.text) is Kind.NUMBER and left.text[-1] != "." and not is_typewritten


def _attach_signs(runs: list[list[Word]], walls: list[float]) -> list[list[Word]]:
    """Give a currency sign or a bullet to what follows it, and a closing sign to what it closes."""
    joined = [runs[0]]
    for run in runs[1:]:
        left, right = joined[-1][-1], run[0]
        if (len(left.text) <= 3 or len(right.text) <= 2 or right.mark) and _belong_together(joined[-1], run):
            is_sign = left.text[-1] in CURRENCY_SIGNS
            if is_sign or not any(left.x1 < wall < right.x0 for wall in walls):
                joined[-1] += run
                continue
        joined.append(run)
    return joined


def _belong_together(left: list[Word], right: list[Word]) -> bool:
    gap = (right[0].x0 - left[-1].x1) / left[-1].size
    if all(len(word.text) == 1 and UNSPACED.match(word.text) and word.text.isalpha() for word in (*left, *right)):
        return 0 <= gap < WIDEST_SPREAD
    if len(left) == 1 and CURRENCY.fullmatch(left[0].text):
        reach = FURTHEST_SIGN if left[0].text[-1] in CURRENCY_SIGNS else 3
        is_amount = kind_of(right[0].text) is not Kind.TEXT and right[0].text[0] not in f"{CURRENCY_SIGNS}%"
        return 0 <= gap < reach and is_amount
    if len(left) == 1 and (BULLET.fullmatch(left[0].text) or left[0].mark):
        return 0 <= gap < 4 and kind_of(right[0].text) is Kind.TEXT
    if len(right) == 1 and (right[0].text in ("%", ")", ")%", "%)") or right[0].mark):
        return 0 <= gap < 1.5 and kind_of(left[-1].text) is Kind.NUMBER
    return False
