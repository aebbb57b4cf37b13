"""Where a table's header ends and its body begins."""

import re
from itertools import pairwise
from statistics import median_high

from strata_assets.documents.layout.regions.region import Region
from strata_assets.documents.layout.structure.columns import value_columns
from strata_assets.documents.layout.structure.wrapping import OPEN_ENDED
from strata_assets.documents.layout.text.alignment import TIGHT, counts_columns, is_scale
from strata_assets.documents.layout.text.kinds import Kind, shape_of
from strata_assets.documents.layout.text.phrases import Line, Phrase, phrases_of

RANGE = re.compile(r"\d ?(?:[-–]|to) ?\D?\d")
LARGE_NUMBER = re.compile(r"\d{1,3}(?:[,. ']\d{3})+(?:[.,]\d+)?")
UNIT_SIGN = re.compile(r"\(?(?:[$%€£#]|[$€£]?['’]?000['’]?s?)\)?")
LONGEST_NAME = 14  # words
DEEPEST_HEADER = 16  # lines
SAMPLE_ROWS = 11


def first_figures(lines: list[Line]) -> int:
    """A guess that needs no columns: the first line that is mostly numbers after its label, or is like the next."""
    for index, line in enumerate(lines[:DEEPEST_HEADER]):
        kinds = [one.kind for one in line.phrases]
        numbers = kinds[1:].count(Kind.NUMBER)
        is_typical = any(kinds == [one.kind for one in other.phrases] for other in lines[index + 1 : index + 4])
        if numbers and (3 * numbers >= len(kinds) - 1 or is_typical):
            return index
    return min(1, len(lines) - 1)


def header_depth(region: Region, lines: list[Line]) -> int:
    """How many of the lines, whose phrases have their columns, are the header's."""
    return _Opening(region, lines).depth()


class _Opening:
    """A table's first lines, weighed against the rest."""

    def __init__(self, region: Region, lines: list[Line]) -> None:
        self.region, self.lines = region, lines
        self.rows = [line for line in lines[first_figures(lines) :] if len(line.phrases) > 1]
        self.figures = value_columns(self.rows)
        # The indexes of the lines that have above them a ruling across most of the table.
        self.breaks = [index for index, pair in enumerate(pairwise(lines), 1) if self._is_ruled_across(*pair)]

    def depth(self) -> int:
        candidates = range(min(len(self.lines), DEEPEST_HEADER)) if self.figures - {0} else ()
        first = next(filter(self._is_data, candidates), None)
        depth = self._worded_depth() if first is None else self._back_to_rulings(self._past_sections(first), first)
        return depth + self._is_beside_turned_heads(depth)

    def _is_ruled_across(self, upper: Line, lower: Line) -> bool:
        x0, _, x1, _ = self.region.box
        rules = self.region.rulings.between(upper.middle, lower.middle)
        share = sum(min(rule.end, x1) - max(rule.start, x0) for rule in rules) / (x1 - x0)
        return share > (0.6 if any(rule.start < x0 + (x1 - x0) / 10 for rule in rules) else 0.85)

    def _is_data(self, index: int) -> bool:
        """Whether the line's figures are values, and not years, ranges or other names of columns."""
        line = self.lines[index]
        cells = [one for one in line.phrases if one.first in self.figures and one.first > 0]
        values = [one for one in cells if one.is_value]
        if 2 * len(values) < len(cells) or all(UNIT_SIGN.fullmatch(one.text) for one in values):
            return False
        below = [one for one in self.lines[index + 1 : index + 1 + SAMPLE_ROWS] if one.has_figures]
        if not below:
            return True
        columns = {value.first for value in values}
        under = [one for one in phrases_of(below[1:] or below) if one.first in columns]
        dated = {value.first for value in values if value.kind is Kind.PERIOD}
        if _share(values, Kind.PERIOD) >= 0.5 > _share([one for one in under if one.first in dated], Kind.PERIOD):
            return False
        if all(self._finishes_name(index, value) for value in values):
            return False
        if (
            len(values) > 1
            and is_scale(line)
            and not any(map(is_scale, below[1:] or below))
            and not _is_written_like(values, under)
        ):
            return False
        if counts_columns(line) and not counts_columns(below[0]):
            return False
        if 2 * len(values) < len(self.figures) and any(map(self._names_columns, self.lines[index + 1 : index + 3])):
            return bool(self.region.turned) or any(map(self._names_columns, self.lines[:index]))
        is_like = _is_written_like(values, under)
        if len(values) < len(cells) and not is_like and self._hangs_in_header(index, values):
            return False
        label = line.phrases[0]
        if label.first in self.figures and label.first > median_high(
            one.phrases[0].first for one in below
        ):  # it has none
            is_under_label = index > 0 and _is_stub_only(self.lines[index - 1]) and index not in self.breaks
            are_amounts = (LARGE_NUMBER.fullmatch(one.text) or _is_written_like([one], under) for one in values)
            is_total = all(are_amounts) and _share(under, Kind.NUMBER) > 0.5
            return is_under_label or ((is_like or is_total) and not _is_graded(values))
        if self._closes_header(index) and self._ends_wrapped_names(index) and not is_like:
            return False
        is_styled = line.bold and not any(one.bold for one in below[:3])
        if is_styled and not is_like and len(values) < len(cells) and index and index not in self.breaks:
            return not self.lines[index - 1].bold
        is_first_full_line = all(len(one.phrases) < len(line.phrases) - 1 for one in self.lines[:index])
        if is_first_full_line and (is_styled or self._closes_header(index)):
            return not _is_graded(values) and (is_like or len(values) == len(cells))
        return True

    def _names_columns(self, line: Line) -> bool:
        """Whether the line has words over most columns of figures."""
        return 2 * sum(one.first in self.figures and not one.is_value for one in line.phrases) > len(self.figures)

    def _finishes_name(self, index: int, value: Phrase) -> bool:
        """Whether the figure hangs under words that it completes, as in "Rate per 100,000"."""
        return any(
            one.first == one.last == value.first
            and value.middle - one.middle < TIGHT * value.size
            and one.bold == value.bold
            and OPEN_ENDED.search(one.text)
            and not self.region.rulings.crossing(value.centre, one.middle, value.middle)
            for one in phrases_of(self.lines[:index][-2:])
        )

    def _hangs_in_header(self, index: int, values: list[Phrase]) -> bool:
        """Whether the figures end names in ruled cells that open at the top of the table."""
        top = self.lines[0].middle
        is_open = not any(self.region.rulings.crossing(one.centre, top, one.middle) for one in values)
        return self.region.boxed and index > 0 and is_open and any(index < one <= index + 3 for one in self.breaks)

    def _closes_header(self, index: int) -> bool:
        """Whether the first of a table's few rulings runs under this line."""
        first = min((one for one in self.breaks if one > index - 2), default=0)
        return first == index + 1 and len(self.breaks) < len(self.lines) / 3

    def _ends_wrapped_names(self, index: int) -> bool:
        """Whether the line hangs close under names of columns that are still without the stub's."""
        line, above = self.lines[index], self.lines[index - 1]
        is_close = index > 0 and line.top - above.bottom < line.size / 2
        is_unfinished = above.phrases[0].first > 0 and not above.text.endswith(")")
        return is_close and is_unfinished and not self.region.rulings.between(above.middle, line.middle)

    def _past_sections(self, first: int) -> int:
        """Section rows and the first lines of wrapped cells, above the first figures, are the body's."""
        lines, depth = self.lines, first
        while depth and (self._is_clear_of_figures(lines[depth - 1]) or self._belongs_to_body(depth - 1, first)):
            depth -= 1
        if not depth:
            return 0
        if lines[depth - 1].is_banner and any(line.is_banner for line in lines[depth:]) and not self.region.turned:
            return depth - 1
        while depth < first and depth not in self.breaks and lines[depth].top < lines[depth - 1].bottom - 1:
            depth += 1
        # The stub's heading may hang below the other names, down to the header's ruling.
        closing = next((index for index in self.breaks if depth <= index <= first), depth)
        is_close = lines[depth].top - lines[depth - 1].bottom < lines[depth].size / 2
        is_body = lines[depth].text.endswith(":") or self.region.rulings.between(
            lines[depth - 1].middle, lines[depth].middle
        )
        return closing if is_close and closing - depth <= 2 and not is_body else depth

    def _is_clear_of_figures(self, line: Line) -> bool:
        """Whether the line has text only in columns of text, and not in all of them, as a header would."""
        if _is_stub_only(line):
            return True
        is_clear = all(one.first == one.last and one.first not in self.figures - {0} for one in line.phrases)
        return is_clear and not line.bold and len(line.phrases) < 3

    def _belongs_to_body(self, index: int, first: int) -> bool:
        """Whether the line is a centred section name, or shares its height with the first row."""
        line = self.lines[index]
        if index + 1 not in self.breaks and index > 0 and self.lines[first].top < line.bottom - line.size / 5:
            return True
        return len(line.phrases) == 1 and index > 0 and self._is_section_name(line.phrases[0], index, first)

    def _is_section_name(self, name: Phrase, index: int, first: int) -> bool:
        """It stands under a header that needs nothing more, and is like later names or is bold and centred."""
        if name.text[0] in "([" or name.text[0].islower() or not self._is_complete(index):
            return False
        later = [one.phrases[0] for one in self.lines[first:] if len(one.phrases) == 1]
        reach = (3 if index in self.breaks else 0.5) * name.size
        if any(one.first > 0 and one.bold == name.bold and abs(one.centre - name.centre) < reach for one in later):
            return True
        x0, _, x1, _ = self.region.box
        is_centred = abs(2 * name.centre - x0 - x1) < 3 * name.size
        is_stacked = any(abs(one.centre - name.centre) < 1 for one in self.lines[index - 1].phrases)
        return name.bold and ((is_centred and not is_stacked) or (index in self.breaks and name.first < name.last))

    def _back_to_rulings(self, depth: int, first: int) -> int:
        """Rows of words, and the upper lines of the first row, may stand between the header's ruling and `depth`."""
        model = self.lines[first]
        earlier = [index for index in self.breaks if index < depth]
        for index in filter(self._is_complete, earlier):
            held = self.lines[index:depth]
            is_top_of_row = index == earlier[-1] and depth not in self.breaks and _is_sparse(held, model)
            if is_top_of_row or _are_worded_rows(held, model):
                return index
        is_row_ruled = self.region.boxed and len(self.breaks) > len(self.rows) / 2
        if not depth or depth in self.breaks or not is_row_ruled:
            return depth
        is_full_of_figures = sum(one.is_value for one in model.phrases) > len(self.figures) / 2 + 1
        return max(earlier, default=0 if is_full_of_figures else self.breaks[0])

    def _is_complete(self, depth: int) -> bool:
        """Whether a header this deep has a name for each column."""
        named = {one.first for one in phrases_of(self.lines[:depth]) if one.first == one.last}
        return len(named - {0}) >= len({one.first for one in phrases_of(self.rows)} - {0})

    def _worded_depth(self) -> int:
        """With no figures to go by: down to the first ruling, or else the first line and those in its style."""
        lines, breaks = self.lines, self.breaks
        if 0 in self.figures and lines[0].phrases[0].is_value and lines[0].phrases[0].first == 0:
            return 0
        opening = [one for one in phrases_of(lines[: breaks[0] if breaks else 1]) if one.first > 0]
        if opening and not any(one.bold for one in opening) and _reads_as_data(opening):
            return 0
        if shallow := [index for index in breaks[:3] if index <= min(DEEPEST_HEADER / 2, 0.7 * len(lines))]:
            is_spanner_only = any(one.first < one.last for one in opening) and len(shallow) > 1
            return shallow[is_spanner_only and lines[shallow[0]].phrases[0].first > 0]
        plain = next((index for index, line in enumerate(lines) if not line.bold), 1)
        return plain if 0 < plain <= len(lines) / 2 else 1

    def _is_beside_turned_heads(self, index: int) -> bool:
        """Whether the line is the stub's heading, level with turned names or in one ruled band with them."""
        if index >= len(self.lines) - 1 or (line := self.lines[index]).has_figures:
            return False
        heads = [one for one in self.region.turned if one.top < line.middle]
        if self.region.boxed:
            return sum(not self.region.rulings.crossing(one.centre, one.middle, line.middle) for one in heads) > 1
        return sum(line.middle < one.bottom + one.size for one in heads) > 1


def _share(phrases: list[Phrase], kind: Kind) -> float:
    return sum(one.kind is kind for one in phrases) / (len(phrases) or 1)


def _is_stub_only(line: Line) -> bool:
    return line.phrases[-1].first == 0


def _is_graded(values: list[Phrase]) -> bool:
    """Whether the figures are ranges, or rise from left to right by even or round steps, as names of columns do."""
    if 2 * sum(bool(RANGE.search(one.text)) for one in values) >= len(values):
        return True
    numbers = [int(digits) for one in values if (digits := re.sub(r"\D", "", one.text))]
    steps = [b - a for a, b in pairwise(numbers)]
    is_rising = len(steps) >= 2 and min(steps) > 0
    return is_rising and (len(set(steps)) == 1 or all(number % 5 == 0 for number in numbers[1:]))


def _is_written_like(values: list[Phrase], under: list[Phrase]) -> bool:
    shapes = {(one.first, shape_of(one.text)) for one in under}
    return 2 * sum((one.first, shape_of(one.text)) in shapes for one in values) > len(values)


def _is_sparse(lines: list[Line], model: Line) -> bool:
    return lines[0].phrases[0].first == 0 and all(2 * len(line.phrases) <= len(model.phrases) for line in lines)


def _are_worded_rows(lines: list[Line], model: Line) -> bool:
    """Rows of words are labelled, varied, and as plain as the rows of figures. Units and years are not."""
    phrases = phrases_of(lines)
    others = [one for one in phrases if one.first]
    if len(others) in (0, len(phrases)) or model.bold or any(one.bold for one in others):
        return False
    return len({one.text for one in others}) > len(others) / 2 and _share(others, Kind.PERIOD) < 0.5


def _reads_as_data(phrases: list[Phrase]) -> bool:
    """Names of columns are short, and do not open with a number."""
    is_long = sum(len(one.words) for one in phrases) > LONGEST_NAME * len({one.first for one in phrases})
    return is_long or all(one.text[0].isdigit() and one.kind is not Kind.PERIOD for one in phrases)
