"""How lines of text stand to each other."""

from strata_assets.documents.layout.kinds import CAPTION, ENUMERATOR, NOTE, Kind
from strata_assets.documents.layout.phrases import Line

# In font sizes, between the middles of two lines.
OVERLAPPING = 0.8
TIGHT = 1.6
WIDEST_HEADER_GAP = 3.2
WIDEST_ROW_GAP = 5.5

FURTHEST_HEAD = 6  # font sizes by which a centred header may stand left of its numbers


def step(upper: Line, lower: Line) -> float:
    return (lower.middle - upper.middle) / max(upper.size, lower.size)


def is_divided(line: Line) -> bool:
    """Whether it has several phrases, and is not just a numbered clause."""
    return len(line.phrases) > 2 or (len(line.phrases) == 2 and not ENUMERATOR.fullmatch(line.phrases[0].text))


def is_caption(line: Line) -> bool:
    first = line.phrases[0].text
    return bool(CAPTION.match(first) or NOTE.match(first))


def is_row(line: Line) -> bool:
    return line.has_figures and not is_caption(line)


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
    others = [one for one in line.phrases if one.kind in (Kind.TEXT, Kind.PERIOD) and one.x0 > rows[-1].phrases[0].x1]
    if not others or line.is_banner:
        return False
    last = max(rows[-2:], key=lambda row: len(row.phrases))
    numbers = [one for one in last.phrases[1:] if one.kind in (Kind.NUMBER, Kind.ABSENT)]
    if not any(one.kind is Kind.NUMBER for one in numbers):
        return False
    words = [one for one in last.phrases if one not in numbers]
    heads = [
        one for one in others if one.x1 > numbers[0].x0 - FURTHEST_HEAD * one.size and not any(map(one.overlaps, words))
    ]
    if len(heads) < min(2, len(numbers)) or sum(one.kind is Kind.NUMBER for one in line.phrases[1:]) >= len(heads):
        return False
    if len(heads) == 1:
        return step(rows[-1], line) > 1.2 * TIGHT and (
            line.bold or heads[0].kind is Kind.PERIOD or line.x0 > last.phrases[0].x1
        )
    return step(rows[-1], line) > 1.2 * TIGHT or line.bold or all(one.kind is Kind.PERIOD for one in heads)
