"""Signs in wording and spacing that a line goes on from the one above."""

import re
from collections import Counter
from itertools import pairwise
from math import inf
from statistics import median

from strata_assets.documents.layout.text.alignment import step
from strata_assets.documents.layout.text.kinds import BULLET, ENUMERATOR
from strata_assets.documents.layout.text.phrases import Line, Phrase, phrases_of

WIDEST_WRAP = 1.65  # font sizes between the middles of two lines
PADDING = 0.1  # font sizes by which rows stand further apart than the lines of a cell, at least
OPEN_ENDED = re.compile(
    r"(?:[,&/]|\w-|\([^)]*|\b(?:and|or|of|the|to|for|in|on|by|from|with|at|per|than"
    r"|und|je|pro|für|von|de|del|des|du|da|di|et|y|par|por|pour|para))$"
)


def wrapped_lines(lines: list[Line], rows: set[Line]) -> set[Line]:
    """Where rows are padded, the lines that follow more closely. `rows` are lines known to be in different rows."""
    steps = {pair: step(*pair) for pair in pairwise(lines)}
    leading = min((size for size in steps.values() if size > 0.95), default=WIDEST_WRAP)
    close = [pair for pair, size in steps.items() if 0.95 < size < leading + PADDING / 2]
    is_padded = sum(size > leading + PADDING for size in steps.values()) >= 2
    if leading > 1.5 or not is_padded or any(upper in rows and lower in rows for upper, lower in close):
        return set()
    worded = sum(
        any(runs_on(one, other) for one in upper.phrases for other in lower.phrases if one.first == other.first)
        for upper, lower in close
    )
    if rows and 2 * worded < len(close):  # figures already tell the rows, so alike labels need no wording
        labels = [(upper.phrases[0], lower.phrases[0], lower) for upper, lower in close]
        return {line for one, other, line in labels if one.first == other.first == 0 and abs(one.x0 - other.x0) < 1}
    return {lower for _, lower in close} if 2 * worded >= len(close) else set()


def padded_breaks(lines: list[Line]) -> list[int]:
    """The lines after which a gap wider than that inside a cell leads to another label, however cells are aligned."""
    lowest: dict[int, Phrase] = {}
    leadings = []
    for phrase in phrases_of(lines):
        if (above := lowest.get(phrase.first)) and runs_on(above, phrase):
            leadings.append((phrase.middle - above.middle) / phrase.size)
        lowest[phrase.first] = phrase
    wide = median(leadings) + PADDING if leadings else inf
    gaps = [at for at, pair in enumerate(pairwise(lines)) if step(*pair) > wide]
    return [
        at
        for at, end in pairwise([*gaps, len(lines)])
        if (labels := [line.phrases[0] for line in lines[at + 1 : end + 1] if line.phrases[0].first == 0])
        if not labels[0].text[0].islower()
    ]


def continued_lines(lines: list[Line], labelled: set[Line]) -> set[Line]:
    """The labelled lines on which another cell goes on in lower case, in a column that opens with capitals."""
    opened = Counter(one.first for line in labelled for one in line.phrases if one.text[0].isupper())
    capitals = {column for column, count in opened.items() if count > 1}
    return {
        lower
        for upper, lower in pairwise(lines)
        if lower in labelled and step(upper, lower) < WIDEST_WRAP
        for one in upper.phrases
        if one.first in capitals and len(one.words) > 2
        if any(other.first == one.first and other.text[0].islower() for other in lower.phrases)
    }


def runs_under_cells(upper: Line, lower: Line) -> bool:
    """Whether a lone line runs from under a figure to under the next cell, as a record's description does."""
    over = [one for one in upper.phrases if one.overlaps(lower.phrases[0])]
    return len(lower.phrases) == 1 and len(over) > 1 and over[0].is_value and not lower.phrases[0].is_value


def opens_item(line: Line) -> bool:
    """Whether a bullet or a number opens the line's label."""
    label = line.phrases[0]
    opener = label.words[0].text
    return bool(BULLET.fullmatch(opener) or (len(label.words) > 1 and ENUMERATOR.fullmatch(opener)))


def runs_on(above: Phrase, below: Phrase) -> bool:
    """Whether the wording shows that one cell's text goes on from one line to the next."""
    return not (above.is_value or below.is_value) and (below.text[0].islower() or bool(OPEN_ENDED.search(above.text)))


def labels_cut(band: list[Line], at: int) -> bool:
    """Whether a break under this line would part two lines of one label."""
    above = [line.phrases[0] for line in band[max(at - 2, 0) : at + 1] if line.phrases[0].first == 0]
    below = [line.phrases[0] for line in band[at + 1 : at + 4] if line.phrases[0].first == 0]
    if not (above and below) or below[0].middle - above[-1].middle > WIDEST_WRAP * below[0].size:
        return False
    return below[0].text[0].islower() or below[0].text[0] == "(" or bool(OPEN_ENDED.search(above[-1].text))
