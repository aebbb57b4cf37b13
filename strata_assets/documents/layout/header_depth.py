"""Where a table's header ends and its body begins."""

import re
from itertools import pairwise
from statistics import median_high

from strata_assets.documents.layout.columns import value_columns
from strata_assets.documents.layout.kinds import Kind, shape_of
from strata_assets.documents.layout.phrases import Line, Phrase, phrases_of
from strata_assets.documents.layout.regions import Region

COLUMN_NUMBER = re.compile(r"[(\[]?(\d{1,2})[)\]]?(?: ?=.*)?")
RANGE = re.compile(r"\d ?(?:[-–]|to) ?\D?\d")
UNIT_SIGNS = frozenset([*"$%€£#", "(%)", "($)", "$000", "$'000", "£000", "£'000", "'000", "(000)"])
LONGEST_NAME = 14  # words
DEEPEST_HEADER = 16  # lines


def first_figures(lines: list[Line]) -> int:
    """A guess that needs no columns: the first line that is mostly numbers after its label."""
    for index, line in enumerate(lines[:DEEPEST_HEADER]):
        numbers = sum(one.kind is Kind.NUMBER for one in line.phrases[1:])
        if numbers and (3 * numbers >= len(line.phrases) - 1 or _is_like_next(line, lines[index + 1 : index + 4])):
            return index
    return min(1, len(lines) - 1)


def _is_like_next(line: Line, following: list[Line]) -> bool:
    kinds = [one.kind for one in line.phrases]
    return any(kinds == [one.kind for one in other.phrases] for other in following)


def header_depth(region: Region, lines: list[Line]) -> int:
    """How many of the lines, whose phrases have their columns, are the header's."""
    rows = [line for line in lines[first_figures(lines) :] if len(line.phrases) > 1]
    figures = value_columns(rows)
    breaks = ruled_breaks(region, lines)
    first = None
    if figures - {0}:
        candidates = range(min(len(lines), DEEPEST_HEADER))
        first = next((index for index in candidates if _is_data(region, index, lines, figures, breaks)), None)
    if first is None:
        return _worded_depth(lines, breaks, figures)
    depth = _past_sections(lines, first, breaks)
    if depth and lines[depth - 1].is_banner and any(line.is_banner for line in lines[depth:]) and not region.turned:
        return depth - 1
    # Rows of words can open a body: they are under a ruling, labelled, and set as the figures' rows are.
    for index in breaks:
        if 0 < index < depth and _is_complete(lines[:index], rows) and _is_worded_row(lines[index:depth], lines[first]):
            return index
    opening = max((index for index in breaks if index <= depth), default=depth)
    is_sparse = all(2 * len(line.phrases) <= len(lines[first].phrases) for line in lines[opening:depth])
    if opening < depth and is_sparse and lines[opening].phrases[0].first == 0 and _is_complete(lines[:opening], rows):
        return opening
    # The lines of a ruled cell stay together.
    if breaks and depth not in breaks and depth and region.boxed and len(breaks) > len(rows) / 2:
        return max(
            (index for index in breaks if index < depth),
            default=0 if _value_count(lines[first]) > len(figures) / 2 + 1 else min(breaks),
        )
    return depth


def ruled_breaks(region: Region, lines: list[Line]) -> list[int]:
    """The indexes of the lines that have above them a ruling across most of the table."""
    x0, _, x1, _ = region.box
    breaks = []
    for index, (upper, lower) in enumerate(pairwise(lines), 1):
        rules = region.rulings.between(upper.middle, lower.middle)
        is_at_stub = any(rule.start < x0 + (x1 - x0) / 10 for rule in rules)
        if sum(min(rule.end, x1) - max(rule.start, x0) for rule in rules) > (0.6 if is_at_stub else 0.85) * (x1 - x0):
            breaks.append(index)
    return breaks


def _is_data(region: Region, index: int, lines: list[Line], figures: set[int], breaks: list[int]) -> bool:
    line = lines[index]
    cells = [one for one in line.phrases if one.first in figures and one.first > 0]
    values = [one for one in cells if one.is_value]
    if not values or 2 * len(values) < len(cells) or all(one.text in UNIT_SIGNS for one in values):
        return False
    below = [one for one in lines[index + 1 : index + 12] if one.has_figures]
    if not below:
        return True
    under = [one for one in phrases_of(below[1:] or below) if one.first in {value.first for value in values}]
    if _share(values, Kind.PERIOD) >= 0.5 > _share(under, Kind.PERIOD):
        return False
    if _numbers_columns(line) and not _numbers_columns(below[0]):
        return False
    if 2 * len(values) < len(figures) and any(_names_columns(one, figures) for one in lines[index + 1 : index + 3]):
        return (bool(index) and any(_names_columns(one, figures) for one in lines[:index])) or any(
            one.turn for one in region.turned
        )
    if _share(values, Kind.ABSENT) == 1 and len(values) < len(line.phrases) - 1 and _share(under, Kind.NUMBER) > 0.5:
        return len(line.phrases) - len(values) <= len(below[0].phrases) - len(cells)
    is_ruled_off = (
        index + 1 == min((one for one in breaks if one > index - 2), default=0) and len(breaks) < len(lines) / 3
    )
    if line.phrases[0].first > median_high(one.phrases[0].first for one in below):  # it has no label
        is_under_label = index > 0 and _is_stub_only(lines[index - 1]) and index not in breaks
        return is_under_label or (_is_like(values, under) and not _is_scale(values))
    is_styled = line.bold and not any(one.bold for one in below[:3])
    is_first = all(len(one.phrases) < len(line.phrases) - 1 for one in lines[:index])
    if is_ruled_off and index and line.top - lines[index - 1].bottom < line.size / 2 and not _is_like(values, under):
        return bool(region.rulings.between(lines[index - 1].middle, line.middle))
    if is_first and (is_ruled_off or is_styled):
        return not _is_scale(values) and (_is_like(values, under) or len(values) == len(cells))
    return True


def _value_count(line: Line) -> int:
    return sum(one.is_value for one in line.phrases)


def _names_columns(line: Line, figures: set[int]) -> bool:
    """Whether the line has words over most columns of figures."""
    return 2 * sum(one.first in figures and not one.is_value for one in line.phrases) > len(figures)


def _is_scale(values: list[Phrase]) -> bool:
    """Whether the figures are ranges, or rise from left to right by round steps, as the names of columns do."""
    if 2 * sum(bool(RANGE.search(one.text)) for one in values) >= len(values):
        return True
    numbers = [int(digits) for one in values if (digits := re.sub(r"\D", "", one.text))]
    steps = [b - a for a, b in pairwise(numbers)]
    return (
        len(steps) >= 2 and min(steps) > 0 and (len(set(steps)) == 1 or all(number % 5 == 0 for number in numbers[1:]))
    )


def _is_like(values: list[Phrase], under: list[Phrase]) -> bool:
    """Whether these figures are written as those below them are."""
    shapes = {(one.first, shape_of(one.text)) for one in under}
    return 2 * sum((one.first, shape_of(one.text)) in shapes for one in values) > len(values)


def _share(phrases: list[Phrase], kind: Kind) -> float:
    return sum(one.kind is kind for one in phrases) / (len(phrases) or 1)


def _numbers_columns(line: Line) -> bool:
    """Whether the line counts 1, 2, 3 across the columns."""
    numbers = [int(found[1]) for one in line.phrases if (found := COLUMN_NUMBER.fullmatch(one.text))]
    return len(numbers) >= max(3, len(line.phrases) - 2) and all(b == a + 1 for a, b in pairwise(numbers))


def _is_stub_only(line: Line) -> bool:
    return line.phrases[-1].first == 0


def _past_sections(lines: list[Line], first: int, breaks: list[int]) -> int:
    """Section rows and the first lines of wrapped cells, above the first figures, are the body's."""
    depth = first
    while depth and (_is_stub_only(lines[depth - 1]) or _is_part_of_row(lines, depth - 1, first, breaks)):
        depth -= 1
    while depth < first and depth and depth not in breaks and lines[depth].top < lines[depth - 1].bottom - 1:
        depth += 1
    closing = next((index for index in breaks if depth <= index <= first), depth)
    if (
        depth
        and depth not in breaks
        and closing - depth <= 2
        and lines[depth].top - lines[depth - 1].bottom < lines[depth].size / 2
    ):
        return closing
    return depth


def _is_part_of_row(lines: list[Line], index: int, first: int, breaks: list[int]) -> bool:
    line = lines[index]
    if len(line.phrases) == 1 and index in breaks and any(len(one.phrases) > 1 for one in lines[:index]):
        later = [one for one in lines[first:] if len(one.phrases) == 1 and one.phrases[0].first > 0]
        return any(abs(one.phrases[0].centre - line.phrases[0].centre) < 3 * line.size for one in later)
    return index + 1 not in breaks and index > 0 and lines[first].top < line.bottom - line.size / 5


def _is_complete(head: list[Line], rows: list[Line]) -> bool:
    own = {one.first for one in phrases_of(head) if one.first == one.last}
    return len(own - {0}) >= len({one.first for one in phrases_of(rows)} - {0})


def _is_worded_row(lines: list[Line], model: Line) -> bool:
    phrases = phrases_of(lines)
    labels = [one for one in phrases if one.first == 0]
    if not labels or len(labels) == len(phrases) or any(one.bold for one in phrases if one.first):
        return False
    others = [one for one in phrases if one.first]
    return len({one.text for one in others}) > len(others) / 2 and _share(others, Kind.PERIOD) < 0.5 and not model.bold


def _worded_depth(lines: list[Line], breaks: list[int], figures: set[int]) -> int:
    """With no figures to go by: down to the first ruling, or else the first line and those in its style."""
    if 0 in figures and lines[0].phrases[0].is_value and lines[0].phrases[0].first == 0:
        return 0
    opening = [one for one in phrases_of(lines[: breaks[0] if breaks else 1]) if one.first > 0]
    if opening and not any(one.bold for one in opening) and _reads_as_data(opening):
        return 0
    if breaks and breaks[0] <= min(DEEPEST_HEADER / 2, 0.7 * len(lines)):
        return breaks[0]
    plain = next((index for index, line in enumerate(lines) if not line.bold), 1)
    return plain if 0 < plain <= len(lines) / 2 else 1


def _reads_as_data(phrases: list[Phrase]) -> bool:
    """Names of columns are short, and do not open with a number."""
    is_long = sum(len(one.words) for one in phrases) > LONGEST_NAME * len({one.first for one in phrases})
    return is_long or all(one.text[0].isdigit() and one.kind is not Kind.PERIOD for one in phrases)
