"""Which lines of a table's body are one row."""

from enum import IntEnum
from itertools import pairwise
from statistics import median

from strata_assets.documents.layout.regions.region import Region
from strata_assets.documents.layout.structure.bands import (
    FEWEST_RECORDS,
    are_records,
    has_one_figure_each,
    have_numbers_once,
    opened_in_bold,
    ruled_bands,
)
from strata_assets.documents.layout.structure.wrapping import (
    OPEN_ENDED,
    WIDEST_WRAP,
    continued_lines,
    labels_cut,
    opens_item,
    padded_breaks,
    runs_on,
    runs_under_cells,
    wrapped_lines,
)
from strata_assets.documents.layout.text.alignment import OVERLAPPING, interlock, step
from strata_assets.documents.layout.text.kinds import Kind, closes_bracket, shape_of
from strata_assets.documents.layout.text.phrases import Line, Phrase

ROW_RULED = 0.6  # the share of bands that hold one row each, in a table that rules every row


class Link(IntEnum):
    """How sure it is that a line goes on from the one above."""

    NONE = 0
    POSSIBLE = 1
    LIKELY = 2
    BY_PLACE = 3
    BY_WORDING = 4
    CERTAIN = 5


def group_rows(region: Region, lines: list[Line], figures: set[int]) -> list[list[Line]]:
    bands = ruled_bands(region, lines)
    if len(bands) == len(lines) or are_records(bands, figures - {0}):
        return bands
    for records in (bands, opened_in_bold(lines)):
        if have_numbers_once(records, figures - {0}):
            return records
    wraps = _Wraps(lines, figures)
    anchors = [sum(map(wraps.is_anchor, band)) for band in bands]
    if wraps.figures:
        is_row_ruled = len(bands) > 1 and (region.boxed or anchors.count(1) >= ROW_RULED * sum(map(bool, anchors)))
    else:
        is_row_ruled = len(bands) > 2 or (region.boxed and max(anchors) < 2)
    has_one_each = region.boxed and len(bands) > FEWEST_RECORDS and has_one_figure_each(bands, wraps.figures)
    rows = []
    for band in bands:
        is_one_row = len(band) == 1 or (is_row_ruled and wraps.is_one_record(band, region.boxed))
        is_one_row |= has_one_each and not wraps.repeats_figures(band) and all(map(wraps.is_anchor, band))
        rows += [band] if is_one_row else wraps.split(band)
    return rows


class _Wraps:
    """Tells a wrapped line from a new row, by the habits of one table."""

    def __init__(self, lines: list[Line], figures: set[int]) -> None:
        self.figures = figures - {0}
        self.following = dict(pairwise(lines))
        self.anchors = anchors = set(filter(self._holds_row, lines))
        self.wrapped = wrapped_lines(lines, anchors if self.figures else set())
        if not self.figures:
            anchors -= self.wrapped | continued_lines(lines, anchors)
        steps = [(b.middle - a.middle, a in anchors and b in anchors) for a, b in pairwise(lines)]
        self.pitch = median([size for size, is_plain in steps if is_plain] or [max(steps)[0]])
        in_lower_case = sum(line.phrases[0].text[0].islower() for line in anchors)
        self.capitalises = 2 * in_lower_case <= len(anchors) or len(anchors) < 0.7 * len(lines)
        # Every row may have a label of two lines, the first without figures.
        led = sum(upper not in anchors and lower in anchors for upper, lower in pairwise(lines))
        self.is_paired = lines[-1] in anchors and led >= max(3, 0.8 * len(anchors))
        self.opens_with_row = lines[0] in anchors  # a table of sections opens with a section's name
        self.hangs_labels = lines[-1] not in anchors or any(
            upper in anchors and lower not in anchors and runs_on(upper.phrases[0], lower.phrases[0])
            for upper, lower in pairwise(lines)
        )
        self.margin = min(line.x0 for line in lines)
        self.stub_end = max((line.phrases[0].x1 for line in lines if line.phrases[0].last == 0), default=0)

    def is_anchor(self, line: Line) -> bool:
        return line in self.anchors

    def _holds_row(self, line: Line) -> bool:
        """Whether the line holds what each row has once: its figures, or a label and words in their place."""
        label = line.phrases[0]
        is_labelled = label.first == 0 and len(line.phrases) > 1 and not label.text[0].islower()
        if not self.figures:
            return is_labelled and label.text[0] != "("
        cells = [one for one in line.phrases if one.first in self.figures]
        return any(one.is_value or (is_labelled and not one.text[0].islower()) for one in cells)

    def is_one_record(self, band: list[Line], boxed: bool) -> bool:
        """Whether the lines between two rulings are one row."""
        if any(self._is_set_off(upper, lower) for upper, lower in pairwise(band)):
            return False
        if not self.figures:
            return boxed or not _is_full_of_rows(band)
        anchors = [line for line in band if self.is_anchor(line)]
        if not boxed and (len(anchors) != 1 or band[0].text.endswith(":") or band[0].bold != band[-1].bold):
            return False
        numbered = [(line, shapes) for line in anchors if (shapes := self._shapes(line))]
        labelled = [line for line, _ in numbered if line.phrases[0].first not in self.figures]
        is_repeated = any(len(a & b) > 1 for (_, a), (_, b) in pairwise(numbered))
        return len(labelled) < 2 and len(numbered) < 3 and not is_repeated

    def repeats_figures(self, band: list[Line]) -> bool:
        return any(upper & lower for upper, lower in pairwise(map(self._shapes, band)))

    def _shapes(self, line: Line) -> set[tuple[int, str]]:
        """How the line's numbers are written, column by column. One in brackets only glosses another."""
        numbers = [one for one in line.phrases if one.kind is Kind.NUMBER and one.first in self.figures]
        return {(one.first, shape_of(one.text)) for one in numbers if one.text[0] not in "(["}

    def _is_set_off(self, upper: Line, lower: Line) -> bool:
        """Whether a blank line comes before a heading that spans columns, or in a table of words before a label."""
        if runs_under_cells(upper, lower):
            return True
        first = lower.phrases[0]
        is_heading = first.first < first.last and len(lower.phrases) == 1
        is_opener = is_heading or (not self.figures and self.is_anchor(lower))
        return is_opener and lower.top - upper.bottom > 0.8 * lower.size

    def split(self, band: list[Line]) -> list[list[Line]]:
        """Break wherever nothing links two lines, and at the weakest link between two anchors."""
        links = [self._link(upper, lower) for upper, lower in pairwise(band)]
        for at in [] if self.figures else padded_breaks(band):
            links[at] = Link.NONE
        anchors = [index for index, line in enumerate(band) if self.is_anchor(line)]
        for upper, lower in pairwise(anchors):
            if all(links[upper:lower]) and not interlock(band[upper], band[lower]):
                costs = {
                    at: (labels_cut(band, at), links[at], band[at].middle - band[at + 1].middle)
                    for at in range(upper, lower)
                }
                links[min(costs, key=costs.__getitem__)] = Link.NONE
        rows = [[band[0]]]
        for line, link in zip(band[1:], links, strict=True):
            if not link:
                rows.append([])
            rows[-1].append(line)
        return rows

    def _link(self, upper: Line, lower: Line) -> Link:
        if step(upper, lower) < OVERLAPPING:
            return Link.CERTAIN
        if runs_under_cells(upper, lower) or runs_under_cells(lower, upper):
            return Link.NONE
        if _is_heading_and_row(upper, lower):
            return Link.NONE
        if lower in self.wrapped and not upper.text.endswith(":") and upper.phrases[0].bold == lower.phrases[0].bold:
            return Link.BY_WORDING
        if step(upper, lower) > WIDEST_WRAP or (self.is_anchor(upper) and self.is_anchor(lower)):
            return Link.NONE
        above, below = upper.phrases[0], lower.phrases[0]
        if above.first == below.first == 0:
            return self._label_link(upper, lower)
        stacked = [(one, other) for one in upper.phrases for other in lower.phrases if one.first == other.first]
        if stacked and all(one.bold != other.bold for one, other in stacked):
            return Link.NONE
        if self.capitalises and any(runs_on(*pair) for pair in stacked):
            return Link.BY_WORDING
        if self.is_anchor(lower) and len(upper.phrases) == 1 and any(_hangs_from(*pair) for pair in stacked):
            return Link.BY_WORDING
        if below.first > 0 and not self.is_anchor(lower):
            hangs = any(_are_aligned(*pair) for pair in stacked)
            if below.text[0].isupper() and lower.middle - upper.middle > 0.9 * self.pitch:
                hangs &= all(one.kind is not Kind.NUMBER for one, _ in stacked)  # or a name is centred there by chance
            is_heading = below.first in self.figures and len(lower.phrases) == 1 and not hangs
            return Link.NONE if is_heading else Link.BY_PLACE
        if above.first > 0 and not self.is_anchor(upper):
            is_close = lower.middle - upper.middle < 0.9 * self.pitch
            return Link.POSSIBLE if is_close and above.first == above.last else Link.NONE
        return Link.LIKELY if below.first > 0 else Link.NONE  # figures under their label

    def _label_link(self, upper: Line, lower: Line) -> Link:
        above, below = upper.phrases[0], lower.phrases[0]
        opens_small = below.text[0].islower()
        ends_hanging_indent = below.x0 < above.x0 - below.size / 3 and above.x0 > self.margin + above.size
        if closes_bracket(below.text) and "(" in above.text:
            return Link.BY_WORDING
        if above.text.endswith(":") or above.bold != below.bold or opens_item(lower):
            return Link.NONE
        if self._wraps_to_margin(upper, lower):
            return Link.LIKELY
        if ends_hanging_indent and not opens_small and not self.is_anchor(upper):
            return Link.NONE
        if OPEN_ENDED.search(above.text) or (opens_small and self.capitalises):
            return Link.BY_WORDING
        if below.text[0] == "(" or lower.middle - upper.middle < 0.87 * self.pitch:
            return Link.BY_PLACE
        is_pair = self.is_paired and self.is_anchor(lower) and abs(below.x0 - above.x0) < 1
        if is_pair or (len(lower.phrases) > 1 and not self.is_anchor(lower)):
            return Link.LIKELY
        return self._overflow_link(upper, lower)

    def _wraps_to_margin(self, upper: Line, lower: Line) -> bool:
        """A label that is indented with spaces wraps to the margin, and closer than a section's name would stand."""
        after = self.following.get(lower)
        is_outdent = after is not None and lower.x0 < upper.x0 - 1 and abs(after.x0 - upper.x0) < 1
        is_close = lower.middle - upper.middle < 0.96 * self.pitch
        return (
            is_outdent
            and is_close
            and len(upper.phrases[0].words) > 1
            and self._is_full(upper.phrases[0], lower.phrases[0])
        )

    def _is_full(self, above: Phrase, below: Phrase) -> bool:
        return above.x1 + below.words[0].x1 - below.x0 > self.stub_end - below.size

    def _overflow_link(self, upper: Line, lower: Line) -> Link:
        """A label wraps when its next word would not have fitted. A heading has rows indented alike under it."""
        above, below = upper.phrases[0], lower.phrases[0]
        indent = below.x0 - above.x0
        is_unsectioned = self.opens_with_row and len(lower.phrases) == 1 and below.last == 0
        fewest_words = 2 if is_unsectioned or indent > 1 or lower not in self.following else 3
        is_full = self._is_full(above, below) and len(above.words) >= fewest_words
        if not is_full or indent < -1:
            return Link.NONE
        after = self.following.get(lower)
        hangs = (
            after is None
            or (indent > 1 and after.x0 < below.x0 - 1)
            or (is_unsectioned and abs(after.x0 - above.x0) < 1 and self.hangs_labels)
        )
        if self.is_anchor(upper):
            return Link.POSSIBLE if hangs and not below.text.endswith(":") else Link.NONE
        return Link.LIKELY if hangs or (indent <= 1 and not above.bold) else Link.NONE


def _is_heading_and_row(upper: Line, lower: Line) -> bool:
    """Whether a label that stands alone is in italics and the next is not, or the next is a year or a number."""
    above, below = upper.phrases[0], lower.phrases[0]
    if above.first or below.first or len(upper.phrases) > 1 or runs_on(above, below):
        return False
    is_before_figure = below.is_value and below.text[0] != "(" and lower.has_figures
    return (above.italic and not below.italic) or (is_before_figure and not OPEN_ENDED.search(above.text))


def _is_full_of_rows(band: list[Line]) -> bool:
    """Wrapped cells seldom all take the same number of lines."""
    return len(band) > 2 and len({len(line.phrases) for line in band}) == 1 and len(band[0].phrases) > 2


def _hangs_from(above: Phrase, below: Phrase) -> bool:
    """Whether words are indented a little under more words, and are neither centred nor flush right."""
    is_indented = above.size / 3 < below.x0 - above.x0 < 1.5 * above.size and len(above.words) > 1
    return is_indented and not below.is_value and min(abs(above.centre - below.centre), abs(above.x1 - below.x1)) > 1


def _are_aligned(above: Phrase, below: Phrase) -> bool:
    return min(abs(above.x0 - below.x0), abs(above.centre - below.centre), abs(above.x1 - below.x1)) < below.size / 2
