"""How lines of text stand to each other."""

import re
from itertools import pairwise

from strata_assets.documents.layout.text.kinds import BRACKET_OF_VALUES, CAPTION, ENUMERATOR, NOTE, Kind
from strata_assets.documents.layout.text.phrases import Line, Phrase

# In font sizes, between the middles of two lines.
OVERLAPPING = 0.8
TIGHT = 1.6
WIDEST_HEADER_GAP = 3.2
WIDEST_ROW_GAP = 5.5

WIDE_SPACE = 0.65  # font sizes
FURTHEST_HEAD = 6  # font sizes by which a centred header may stand left of its numbers
UNIT_SIGNS = "$%#"
FRACTIONAL = re.compile(r"\d+[.,]\d+")
COLUMN_NUMBER = re.compile(r"[(\[]?(\d{1,2})[)\]]?(?: ?=.*)?")


def step(upper: Line, lower: Line) -> float:
    return (lower.middle - upper.middle) / max(upper.size, lower.size)


def is_divided(line: Line) -> bool:
    """Whether it has several phrases, and is not just a numbered clause."""
    return len(line.phrases) > 2 or (len(line.phrases) == 2 and not ENUMERATOR.fullmatch(line.phrases[0].text))


def parted(line: Line) -> Line:
    """The line cut at its wide spaces too, as the crowded names of columns need to be."""
    runs = []
    for phrase in line.phrases:
        runs.append([phrase.words[0]])
        for left, right in pairwise(phrase.words):
            if right.x0 - left.x1 > WIDE_SPACE * left.size and right.text[0].isalnum() and not right.text[0].islower():
                runs.append([])
            runs[-1].append(right)
    return line if len(runs) == len(line.phrases) else Line(list(map(Phrase, runs)))


def interlock(upper: Line, lower: Line) -> bool:
    """Whether two lines are one row whose cells stand side by side at different heights."""
    is_level = step(upper, lower) < OVERLAPPING
    return is_level and not any(one.overlaps(other) for one in upper.phrases for other in lower.phrases)


def is_caption(line: Line) -> bool:
    first = line.phrases[0].text
    if len(line.phrases) > 1 and first.lower().startswith("tab"):  # its number may be set apart
        first = line.text
    return bool(CAPTION.match(first) or NOTE.match(first))


def is_row(line: Line) -> bool:
    return line.has_figures and not is_caption(line)


def is_scale(line: Line) -> bool:
    """Whether all of the line's figures are years or brackets of values, as the names of columns are."""
    figures = [one for one in line.phrases[1:] if one.is_value and one.text not in UNIT_SIGNS]
    is_named = all(one.kind is Kind.PERIOD or BRACKET_OF_VALUES.fullmatch(one.text) for one in figures)
    return is_named and any(one.kind is Kind.PERIOD or one.text[0].isdigit() for one in figures)


def counts_columns(line: Line) -> bool:
    """Whether the line counts 1, 2, 3 across the columns."""
    numbers = [int(found[1]) for one in line.phrases if (found := COLUMN_NUMBER.fullmatch(one.text))]
    return len(numbers) >= max(3, len(line.phrases) - 2) and all(b == a + 1 for a, b in pairwise(numbers))


def straddles(line: Line, row: Line) -> int:
    """How many phrases of the line bridge a gap of the row."""
    count, index, cells = 0, 0, row.phrases
    for phrase in line.phrases:
        while index < len(cells) and cells[index].x1 <= phrase.x0:
            index += 1
        if index + 1 < len(cells) and cells[index + 1].x0 < phrase.x1:
            count += index > 0 or not ENUMERATOR.fullmatch(cells[index].text)
    return count


def heads_columns(line: Line, rows: list[Line]) -> bool:
    """Whether words or years stand where the rows above have numbers, as in the header of the next table."""
    if len(line.phrases) > 2 and is_scale(line) and not any(map(is_scale, rows)) and step(rows[-1], line) > 1.2 * TIGHT:
        return sum(one.is_value for one in line.phrases[1:]) > 1
    figures = sum(one.kind is Kind.NUMBER for one in line.phrases[1:])
    if 2 * figures > len(line.phrases) or line.is_banner:
        return False
    model = max(reversed(rows), key=lambda row: sum(one.kind is Kind.NUMBER for one in row.phrases[1:]))
    numbers = [one for one in model.phrases[1:] if one.kind in (Kind.NUMBER, Kind.ABSENT)]
    if not any(one.kind is Kind.NUMBER for one in numbers):
        return False
    if not line.bold and any(
        FRACTIONAL.fullmatch(one.text) and any(map(one.overlaps, numbers)) for one in line.phrases
    ):
        return False
    label_end = min(row.phrases[0].x1 for row in rows)
    heads = [one for one in line.phrases if one.kind in (Kind.TEXT, Kind.PERIOD) and one.x0 > label_end]
    if figures or line.x0 < label_end:  # a row may have words in a column that was blank so far
        heads = [one for one in heads if one.x1 > numbers[0].x0 - FURTHEST_HEAD * one.size]
    if line.x0 < label_end or not line.bold:  # and the wrapped lines of a column of words name nothing
        words = [one for one in model.phrases if one not in numbers]
        heads = [one for one in heads if not any(map(one.overlaps, words))]
    if len(heads) < min(2, len(numbers)) or figures >= len(heads):
        return False
    is_set_off = step(rows[-1], line) > 1.2 * TIGHT
    if len(heads) == 1:
        return is_set_off and (line.bold or heads[0].kind is Kind.PERIOD or line.x0 > label_end)
    return is_set_off or line.bold or all(one.kind is Kind.PERIOD for one in heads)
