"""The rows that gave a table away, their frame, and how far the table reaches below them."""

from itertools import pairwise, takewhile
from math import inf

from strata_assets.documents.layout.pages.content import Rule, bounds, overlap
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.regions.stacks import fills_band
from strata_assets.documents.layout.text.alignment import (
    OVERLAPPING,
    TIGHT,
    WIDEST_HEADER_GAP,
    heads_columns,
    is_caption,
    is_divided,
    is_row,
    step,
    straddles,
)
from strata_assets.documents.layout.text.kinds import closes_bracket
from strata_assets.documents.layout.text.phrases import Line

SAMPLE_ROWS = 10


class Body:
    """`rows` are indexes into the lines of a zone."""

    def __init__(self, lines: list[Line], rows: list[int], rulings: Rulings) -> None:
        self.lines, self.rows, self.rulings = lines, rows, rulings
        self.body = [lines[row] for row in rows]
        self.x0, _, self.x1, _ = bounds(self.body)
        sample = self.body[:SAMPLE_ROWS]
        self.model = max(sample, key=lambda row: len(row.phrases))
        self.label_end = self.model.phrases[0].x1
        self.stub_end = min(row.phrases[1].x0 for row in sample if len(row.phrases) == len(self.model.phrases))

    def _down_to_bottom_rule(self, end: int, ceiling: int, model: Line) -> int:
        """Lines that hang under the last row, above the table's closing ruling, finish that row."""
        bottom = self._frame_rule(self.rulings.between(self.lines[end - 1].middle, inf))
        held = list(takewhile(lambda line: bottom and line.middle < bottom.at, self.lines[end:ceiling]))
        if not (bottom and held) or bottom.at - held[-1].bottom > TIGHT * held[-1].size:
            return end
        hangs = all(
            step(above, line) < TIGHT and line.size > 0.95 * above.size and line.bold <= above.phrases[0].bold
            for above, line in pairwise([self.lines[end - 1], *held])
        )
        is_note = any(is_caption(line) or line.phrases[0].words[0].mark or straddles(line, model) for line in held)
        return end + len(held) if hangs and not is_note and held[0].text[0].isalnum() else end

    def _frame_rule(self, rules: list[Rule]) -> Rule | None:
        """The first ruling across the table, if one of the same length runs close to its rows."""
        found = next(filter(self._is_across, rules), None)
        reach = WIDEST_HEADER_GAP * self.model.size
        own = self.rulings.between(self.body[0].top - 2 * reach, self.body[-1].bottom + reach)
        return (
            found if found and any(found.is_like(one) and abs(one.at - found.at) > reach / 3 for one in own) else None
        )

    def end(self, ceiling: int) -> int:
        """Take in the lines that finish the last row, and rows of words after it."""
        model = max(self.body[-SAMPLE_ROWS:], key=lambda row: len(row.phrases))
        end = self.rows[-1] + 1
        while end < ceiling:
            line, above = self.lines[end], self.lines[end - 1]
            if is_caption(line) or straddles(line, model) or line.size < 0.92 * min(above.size, model.size):
                break
            if not (self._is_worded_row(line, above, model) or self._finishes_row(line, above, model)):
                break
            end += 1
        end = self._down_to_bottom_rule(end, ceiling, model)
        while held := self._next_ruled_row(end, ceiling, model) or self._next_ruled_section(end, ceiling, model):
            end += held
        return end

    def _next_ruled_section(self, end: int, ceiling: int, model: Line) -> int:
        """How many lines a section's name and the ruled row under it fill."""
        if end + 1 >= ceiling or len(self.lines[end].phrases) > 1 or is_caption(self.lines[end]):
            return 0
        is_close = max(map(step, self.lines[end - 1 : end + 1], self.lines[end : end + 2], strict=True)) < 1.5 * TIGHT
        held = self._next_ruled_row(end + 1, ceiling, model) if is_close else 0
        return held and held + 1

    def _next_ruled_row(self, end: int, ceiling: int, model: Line) -> int:
        """How many lines fill one more band of a table that rules its rows, each within a column."""
        last = self.lines[end - 1]
        rules = [rule for rule in self.rulings.between(self.body[0].top - 2 * last.size, inf) if self._is_across(rule)]
        passed = sum(rule.at < last.middle for rule in rules)
        if passed < 2 or len(rules) < passed + 2:
            return 0
        upper, lower = rules[passed : passed + 2]
        band = list(takewhile(lambda line: line.middle < lower.at, self.lines[end:ceiling]))
        if not (upper.is_like(lower) and fills_band(band, upper, lower)) or band[0].middle < upper.at or band[0].bold:
            return 0
        is_whole = not any(line.middle < lower.at for line in self.lines[ceiling : ceiling + 1])
        is_foreign = any(straddles(line, model) or heads_columns(line, self.body[-SAMPLE_ROWS:]) for line in band)
        return len(band) if is_whole and not is_foreign else 0

    def is_beside_frame(self, line: Line) -> bool:
        """Whether the line belongs to another column of the page: the table's rulings end well short of it."""
        if line.x1 > self.x0 - 4 * line.size and line.x0 < self.x1 + 4 * line.size:
            return False
        rule = self._frame_rule(self.rulings.between(-inf, self.body[0].middle)[::-1])
        return rule is not None and overlap(rule.start, rule.end, line.x0, line.x1) < -2 * line.size

    def _is_worded_row(self, line: Line, above: Line, model: Line) -> bool:
        is_aligned = (len(line.phrases) == len(model.phrases) or step(above, line) < TIGHT) and not straddles(
            model, line
        )
        is_labelled = abs(line.x0 - self.x0) < 2 * line.size and not line.phrases[0].words[0].mark
        is_near = step(above, line) < 1.5 * TIGHT
        return is_aligned and is_labelled and is_near and is_divided(line) and not heads_columns(line, [model, above])

    def _finishes_row(self, line: Line, above: Line, model: Line) -> bool:
        first = line.phrases[0]
        if (
            step(above, line) > TIGHT
            or is_row(line)
            or first.words[0].mark
            or (line.bold and not above.phrases[0].bold)
        ):
            return False
        if self.rulings.crossing(first.centre, above.middle, line.middle):
            return False
        if first.x0 > model.phrases[0].x1 or len(line.phrases) > 1:
            return not first.is_value or line.size < 1.08 * model.size
        return (
            first.text[0].islower()
            or closes_bracket(first.text)
            or step(above, line) < OVERLAPPING
            or first.x0 > above.x0 + first.size / 3
        )

    def _is_across(self, rule: Rule) -> bool:
        return (
            rule.start < (self.x0 + self.label_end) / 2 + self.model.size and rule.end > self.x1 - 3 * self.model.size
        )
