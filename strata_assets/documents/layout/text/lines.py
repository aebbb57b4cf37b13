"""Words in lines, and their text."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from math import inf
from operator import attrgetter

from strata_assets.documents.layout.pages.content import PageContent, Word, bounds, centred_in
from strata_assets.documents.layout.pages.frames import mirror_words, turn_words
from strata_assets.documents.layout.pages.scripts import RIGHT_TO_LEFT, UNSPACED, logical_order
from strata_assets.documents.records import Box, Span

# In font sizes.
SAME_LINE = 0.36  # between the middles of two words
SPACE = 0.08
SCRIPT_GAP = 0.3  # which typesetters leave between an ideograph and a Latin letter

# A cell that is too narrow breaks a number anywhere. After a whole group of thousands, a short one shows it.
BROKEN_NUMBER = re.compile(r"\W*\d{1,3}([.,])(?:\d{3}\1)+(?:\n\d{3}|\d\n\d\d|\d\d\n\d)(?:[.,]\d+)?\W*")
BY_X = attrgetter("x0")


def group_lines(words: Iterable[Word]) -> list[list[Word]]:
    """Upright words in lines from the top, each from the left. Raised and lowered words join their line."""
    levels: list[list[Word]] = []
    level, size = -inf, 0.0
    for word in sorted(words, key=lambda one: one.top + one.bottom):
        middle = (word.top + word.bottom) / 2
        if middle > level and middle - level > SAME_LINE * min(word.size, size):
            levels.append([])
            level, size = middle, word.size
        levels[-1].append(word)
    lines: list[list[Word]] = []
    for held in levels:
        if lines and (_is_inset(held, lines[-1]) or _is_inset(lines[-1], held)):
            lines[-1] += held
        else:
            lines.append(held)
    for line in lines:
        line.sort(key=BY_X)
    return lines


def _is_inset(small: list[Word], line: list[Word]) -> bool:
    """Whether every one of these words is a smaller one that touches a word of the line."""
    if min(small[0].bottom, line[-1].bottom) - max(small[0].top, line[-1].top) < 0:
        return False
    return all(
        any(
            word.size < 0.9 * host.size
            and min(abs(word.x0 - host.x1), abs(host.x0 - word.x1)) < host.size / 2
            and min(word.bottom, host.bottom) - max(word.top, host.top) > word.size / 4
            for host in line
        )
        for word in small
    )


def line_text(words: list[Word]) -> str:
    """The text of one line's words, which are in order from the left."""
    if len(words) == 1 and words[0].text.isascii():
        return words[0].text
    if words[0].mirrored:
        words = mirror_words(words)
    parts = [words[0].text]
    for before, word in pairwise(words):
        if word.x0 - before.x1 > SPACE * word.size:
            is_padding = word.x0 - before.x1 < SCRIPT_GAP * word.size and UNSPACED.search(
                before.text[-1] + word.text[0]
            )
            if before.spaced or not (is_padding or _meet_unspaced(before.text, word.text)):
                parts.append(" ")
        elif before.spaced or word.x0 < before.x1 - word.size / 2:
            parts.append(" ")
        parts.append(word.text)
    text = "".join(parts)
    return logical_order(text) if not text.isascii() and RIGHT_TO_LEFT.search(text) else text


def _meet_unspaced(before: str, after: str) -> bool:
    return bool(UNSPACED.match(before[-1]) or UNSPACED.match(after[0])) and not (
        (before[-1].isascii() and before[-1].isalpha()) or (after[0].isascii() and after[0].isalpha())
    )


def cell_text(words: list[Word]) -> str:
    """The words as one line of text, whichever way they are turned."""
    if len(words) == 1:
        return line_text(words)
    if words[0].mirrored:
        words = mirror_words(words)
    turn = Counter(word.turn for word in words).most_common(1)[0][0]
    text = ""
    for line in map(line_text, group_lines(turn_words(words, turn))):
        is_joined = not text or _meet_unspaced(text, line) or (text[-1] == "-" and text[-2:-1].isalnum())
        is_joined = is_joined or bool(BROKEN_NUMBER.fullmatch(f"{text}\n{line}"))
        text += line if is_joined else f" {line}"
    return text


def printed(words: list[Word]) -> list[Word]:
    """The words less marks and leaders. A mark that stands alone is text."""
    return [word for word in words if not (word.mark or word.leader)] or [word for word in words if word.mark]


def marks_of(words: list[Word]) -> tuple[str, ...]:
    return tuple(mark for word in words if word.mark for mark in word.text.replace(")(", "),(").split(",") if mark)


def offsets(words: list[Word]) -> tuple[int | None, int | None]:
    if len(words) == 1 or words[0].start is None:
        return words[0].start, words[0].end
    return min([word.start or 0 for word in words]), max([word.end or 0 for word in words])


def span_of(words: list[Word], page: int) -> Span | None:
    """These words as the finder would give them in one cell."""
    shown = printed(words)
    if not shown:
        return None
    start, end = offsets(shown)
    marks = () if shown[0].mark else marks_of(words)
    return Span(text=cell_text(shown), page=page, box=bounds(shown), char_start=start, char_end=end, marks=marks)


def text_in_box(page: PageContent, box: Box) -> str:
    """The text whose words have their centres in the box, read as a cell's is."""
    span = span_of([word for word in page.words if centred_in(word, box)], page.number)
    return span.text if span else ""
