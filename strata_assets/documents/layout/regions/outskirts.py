"""How far a table reaches above the rows that gave it away."""

from math import inf

from strata_assets.documents.layout.pages.content import Rule, bounds, overlap
from strata_assets.documents.layout.regions.bodies import Body
from strata_assets.documents.layout.regions.zones import is_prose
from strata_assets.documents.layout.text.alignment import (
    OVERLAPPING,
    TIGHT,
    UNIT_SIGNS,
    WIDEST_HEADER_GAP,
    WIDEST_ROW_GAP,
    is_caption,
    is_divided,
    is_scale,
    parted,
    step,
    straddles,
)
from strata_assets.documents.layout.text.kinds import ARROW
from strata_assets.documents.layout.text.phrases import Line

MOST_HEADER_LINES = 24
MOST_SPANNER_LINES = 8
LONGEST_CAPTION = 4  # lines
LOOSELY = 0.25  # of a table's width: a title is centred on the page, and the table's text need not be
NAME_WIDTH = 8  # font sizes: a line of a column's name is narrower than a title
TITLE_SIZE = 1.35  # of the body's font size


class Outskirts(Body):
    """Judges the lines above one body of rows."""

    def start(self, floor: int) -> int:
        """Climb from the first row for as long as the lines look like part of the table."""
        first = start = self.rows[0]
        headed = all(not one.is_value or one.text in UNIT_SIGNS for one in self.body[0].phrases[1:])
        headed |= is_scale(self.body[0]) and not is_scale(self.body[-1])
        for index in range(first - 1, max(floor, first - MOST_HEADER_LINES) - 1, -1):
            line, below = self.lines[index] if headed else parted(self.lines[index]), self.lines[index + 1]
            distance = step(line, below)
            if distance < OVERLAPPING and start == index + 1 and not is_caption(line):
                start, headed = index, headed or (is_divided(line) and line.x1 > self.stub_end)
                continue
            if self._is_title(index, headed) or distance > (WIDEST_HEADER_GAP if headed else WIDEST_ROW_GAP):
                break
            if not headed and index > floor and self._is_section_name(line, self.lines[index - 1]):
                start = index
            elif is_divided(line) and not self._runs_out_of_stub(line):
                if headed and not self._is_level_of_header(line, below):
                    break
                start, headed = index, headed or not self._opens_first_row(line, below)
            elif len(line.phrases) == 1 and line.x0 > self.label_end - line.size and line.x1 > self.stub_end:
                if headed and not self._is_spanner(line, below):
                    break
                start, headed = (
                    index,
                    headed or (len(self.model.phrases) == 2 and line.phrases[0].overlaps(self.model.phrases[1])),
                )
            elif straddles(line, self.model) and (
                headed or index < first - 2 or line.x1 > (self.stub_end + self.x1) / 2
            ):
                break
            elif headed:
                if not self._is_stub_heading(line, self.lines[max(index - 1, floor)], below):
                    break
                start = index
            elif start == index + 1 and distance < 1.5 * TIGHT and (index >= first - 2 or below.text[0].islower()):
                start = index  # a section's name, or the first line of a label
        return self._up_to_top_rule(start, floor) if headed else start

    def _opens_first_row(self, line: Line, below: Line) -> bool:
        """Whether the line has only labels, and the figures stand on their last line."""
        figures = [one.x0 for one in self.model.phrases[1:] if one.is_value]
        return step(line, below) < TIGHT and line.x1 < min(figures, default=-inf) and not line.bold

    def _up_to_top_rule(self, start: int, floor: int) -> int:
        """Spanners between the table's top ruling and its header are the header's, however far apart they stand."""
        top = self._frame_rule(self.rulings.between(-inf, self.lines[start].middle)[::-1])
        if top is None:
            return start
        for index in range(start - 1, max(floor, start - MOST_SPANNER_LINES) - 1, -1):
            line, below = self.lines[index], self.lines[index + 1]
            if line.middle < top.at or step(line, below) > WIDEST_ROW_GAP or is_caption(line):
                break
            if line.size > 1.15 * below.size:
                break
            if not self._holds_spanners(line, below):
                if len(line.phrases) > 1 or (line.x1 > self.stub_end and line.x1 - line.x0 > NAME_WIDTH * line.size):
                    break
                continue  # a line of one column's name, between two levels
            if line.top - top.at < WIDEST_HEADER_GAP * line.size:
                start = index
        return start

    def _holds_spanners(self, line: Line, below: Line) -> bool:
        """Beside the heading of the labels, if it has that."""
        heads = line.phrases[line.x0 < self.label_end and line.phrases[0].x1 < self.stub_end :]
        if not heads or heads[0].x0 < self.label_end or ARROW.search(line.text):
            return False
        if len(heads) > 1:
            return heads[0].centre < (self.stub_end + 2 * self.x1) / 3
        return self._is_centred_on_figures(Line(heads)) or self._is_top_of_cell(Line(heads), below)

    def _is_title(self, index: int, headed: bool) -> bool:
        """Whether the line is large, or is part of a centred title, a caption or a paragraph."""
        line = self.lines[index]
        if min(one.size for one in line.phrases) > TITLE_SIZE * self.model.size:
            return True
        if len(line.phrases) > 1:
            return is_caption(line)
        if headed and self._is_centred_title(index):
            return True
        for upper in range(index, max(index - LONGEST_CAPTION, -1), -1):
            line, above = self.lines[upper], self.lines[upper - 1]
            if is_caption(line) or (upper < index and is_prose(line.phrases[0]) and straddles(line, self.model)):
                return True
            is_alike = abs(above.size - line.size) < 0.3 and above.phrases[-1].bold == line.bold
            is_ruled_off = self.rulings.between(above.middle, line.middle)
            if len(line.phrases) > 1 or not is_alike or is_ruled_off or not 0 < step(above, line) < 1.35:
                break
        return False

    def _is_centred_title(self, index: int) -> bool:
        """Whether a lone phrase over the header is centred on the page or the table, and set apart from the header."""
        line, above, below = self.lines[index], self.lines[index - 1], self.lines[index + 1]
        x0, _, x1, _ = bounds(self.lines)
        if not (self._is_centred(line) or abs(line.x0 + line.x1 - x0 - x1) < 3 * line.size):
            return False
        if any(not self._is_across(rule) for rule in self._rules_between(line, below)):
            return False
        is_stacked = len(above.phrases) == 1 and 0 < step(above, line) < TIGHT
        ends_title = is_stacked and abs(above.x0 + above.x1 - line.x0 - line.x1) < line.size
        is_apart = line.size > 1.05 * below.size or line.text[0] == "("
        return is_apart or (ends_title and self._is_centred(line) and above.x0 < self.stub_end)

    def _is_section_name(self, line: Line, above: Line) -> bool:
        """Whether a lone line, however long, stands between the rows and a line that names their columns."""
        names_columns = is_divided(above) and 2 * len(above.phrases) > len(self.model.phrases)
        is_near = step(above, line) < WIDEST_HEADER_GAP and not line.text.endswith(".")
        return len(line.phrases) == 1 and line.bold and names_columns and is_near and not straddles(above, self.model)

    def _runs_out_of_stub(self, line: Line) -> bool:
        return any(
            one.x0 < self.stub_end - 4 * one.size and one.x0 < self.label_end and straddles(Line([one]), self.model)
            for one in line.phrases
        )

    def _rules_between(self, line: Line, below: Line) -> list[Rule]:
        rules = self.rulings.between(line.middle, below.middle)
        return [rule for rule in rules if overlap(rule.start, rule.end, self.x0, self.x1) > 2 * line.size]

    def _is_closed_off(self, line: Line, below: Line) -> bool:
        return any(map(self._is_across, self._rules_between(line, below)))

    def _is_under_top_rule(self, line: Line) -> bool:
        rules = self.rulings.crossing(line.x0 + 2, line.top - 2 * line.size, line.middle)
        return any(rule.end > self.x1 - 3 * line.size and rule.start > self.x0 - 3 * line.size for rule in rules)

    def _is_level_of_header(self, line: Line, below: Line) -> bool:
        """Whether a divided line is one more level of a header, and not a running head, a key or a title in parts."""
        distance = step(line, below)
        if distance > TIGHT and line.phrases[-1].x0 > self.x1 + 4 * line.size:
            return False
        if len(line.phrases) > 2:
            return True
        if line.x0 < self.label_end:
            return distance < 1.5 * TIGHT and (not self._is_closed_off(line, below) or self._is_under_top_rule(line))
        is_spread = line.phrases[0].centre < (self.stub_end + self.x1) / 2
        return distance < TIGHT or is_spread or bool(self._rules_between(line, below))

    def _is_centred(self, line: Line, slack: float = 0.1) -> bool:
        return abs(line.x0 + line.x1 - self.x0 - self.x1) < slack * (self.x1 - self.x0)

    def _is_centred_on_figures(self, line: Line) -> bool:
        """And more nearly so than on the whole table, as a title would be."""
        on_table, *on_figures = (
            abs(line.x0 + line.x1 - x0 - self.x1) for x0 in (self.x0, self.label_end, self.stub_end)
        )
        return min(on_figures) < min(on_table / 2, (self.x1 - self.stub_end) / 3)

    def _is_top_of_cell(self, line: Line, below: Line) -> bool:
        """Whether a lone phrase is set like the one close under it, over the same column."""
        own = line.phrases[0]
        under = [one for one in below.phrases if one.overlaps(own)]
        if len(under) != 1 or step(line, below) > TIGHT or straddles(line, self.model):
            return False
        shift = min(abs(own.x0 - under[0].x0), abs(own.centre - under[0].centre), abs(own.x1 - under[0].x1))
        return shift < own.size / 4 and own.bold == under[0].bold and abs(own.size - under[0].size) < 0.3

    def _is_spanner(self, line: Line, below: Line) -> bool:
        """Whether a lone phrase above a header belongs to some of its columns, and is not the table's title."""
        phrase, distance = line.phrases[0], step(line, below)
        is_over_figures = line.x0 > self.stub_end - 2 * line.size
        if self._is_closed_off(line, below):
            return self._is_under_top_rule(line) and is_over_figures and distance < 1.5 * TIGHT
        rules = self._rules_between(line, below)
        if self._is_under_top_rule(line) or any(rule.start <= phrase.centre <= rule.end for rule in rules):
            return True
        if distance < TIGHT and len(below.phrases) > 1 and sum(map(phrase.overlaps, below.phrases)) == 1:
            return True
        if self._is_top_of_cell(line, below):
            return True
        if self._is_centred(line):
            return False
        if distance < TIGHT:
            return line.x0 > self.stub_end - 5 * line.size
        is_title = self._is_centred(line, LOOSELY) and not self._is_centred_on_figures(line)
        return is_over_figures and distance < 1.4 * TIGHT and not is_title

    def _is_stub_heading(self, line: Line, above: Line, below: Line) -> bool:
        """Whether a line over the labels is set among the header's lines."""
        distance = step(line, below)
        if self._is_closed_off(line, below) or distance > TIGHT:
            return False
        is_wrapped = below.x0 < self.label_end and below.text[0].islower()
        is_among_levels = above.x0 > max(line.x1, self.label_end) and step(above, line) < OVERLAPPING
        return distance < 0.9 or is_among_levels or is_wrapped or self._is_under_top_rule(line)
