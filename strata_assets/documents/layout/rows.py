"""Which lines of a table's body are one row."""

import re
from itertools import pairwise
from statistics import median

from strata_assets.documents.layout.columns import Columns
from strata_assets.documents.layout.kinds import BULLET, ENUMERATOR, Kind, shape_of
from strata_assets.documents.layout.phrases import Line, Phrase
from strata_assets.documents.layout.regions import Region

# In font sizes, between the middles of two lines.
OVERLAPPING = 0.8
WIDEST_WRAP = 1.65

OPEN_ENDED = re.compile(r"(?:[,&/]|\w-|\([^)]*|\b(?:and|or|of|the|to|for|in|on|by|from|with|at|per|und|de|et|y))$")


def group_rows(region: Region, lines: list[Line], columns: Columns, figures: set[int]) -> list[list[Line]]:
    bands = _bands(region, lines)
    judge = _Wraps(lines, columns, figures)
    anchors = [sum(map(judge.is_anchor, band)) for band in bands]
    is_row_ruled = len(bands) > 1 and anchors.count(1) >= 0.6 * sum(map(bool, anchors))
    if not figures - {0}:
        is_row_ruled = len(bands) > 2 or (region.boxed and anchors.count(0) + anchors.count(1) == len(bands))
    rows = []
    for band in bands:
        if len(band) == 1 or (
            (is_row_ruled or (region.boxed and len(bands) > 1 and judge.figures))
            and judge.is_one_record(band, region.boxed)
        ):
            rows.append(band)
        else:
            rows += judge.split(band)
    return rows


def _bands(region: Region, lines: list[Line]) -> list[list[Line]]:
    bands = [[lines[0]]]
    for upper, lower in pairwise(lines):
        rules = region.rulings.between(upper.middle, lower.middle)
        if any(_parts(rule.start, rule.end, upper, lower, region.boxed) for rule in rules):
            bands.append([])
        bands[-1].append(lower)
    return bands


def _parts(start: float, end: float, upper: Line, lower: Line, boxed: bool) -> bool:
    """Whether a ruling parts two lines, and does not just underline some words."""
    if any(one.x0 - 1.5 < start and end < one.x1 + 1.5 and not one.is_value for one in upper.phrases):
        return False
    reached = [any(start < one.centre < end for one in line.phrases) for line in (upper, lower)]
    if all(reached) or not boxed:
        return all(reached)
    is_wrapped = not any(one.is_value for one in lower.phrases) and all(
        any(map(one.overlaps, upper.phrases)) for one in lower.phrases
    )
    return any(reached) and not is_wrapped


class _Wraps:
    """Tells a wrapped line from a new row, by the habits of one table."""

    def __init__(self, lines: list[Line], columns: Columns, figures: set[int]) -> None:
        self.columns, self.figures = columns, figures - {0}
        self.following = dict(pairwise(lines))
        anchors = [line for line in lines if self.is_anchor(line)]
        steps = [b.middle - a.middle for a, b in pairwise(lines) if self.is_anchor(a) and self.is_anchor(b)]
        self.pitch = median(steps) if steps else max((b.middle - a.middle for a, b in pairwise(lines)), default=0)
        self.capitalises = (
            2 * sum(line.phrases[0].text[0].islower() for line in anchors) <= len(anchors)
            or len(anchors) < len(lines) * 0.7
        )
        self.margin = min(line.x0 for line in lines)
        self.stub_end = max((one.x1 for line in lines for one in line.phrases[:1] if one.last == 0), default=0)

    def is_anchor(self, line: Line) -> bool:
        """Whether the line holds what each row has once: its figures, or in a table of words its label and more."""
        if self.figures:
            return any(
                one.first in self.figures
                and (
                    one.is_value
                    or (
                        len(line.phrases) > 1
                        and line.phrases[0].first == 0
                        and not one.text[0].islower()
                        and not line.phrases[0].text[0].islower()
                    )
                )
                for one in line.phrases
            )
        first = line.phrases[0]
        return first.first == 0 and len(line.phrases) > 1 and not first.text[0].islower() and first.text[0] != "("

    def is_one_record(self, band: list[Line], boxed: bool) -> bool:
        """Whether the lines between two rulings are one row."""
        if any(self._is_set_off(upper, lower) for upper, lower in pairwise(band)):
            return False
        if not self.figures:
            return True
        anchors = [line for line in band if self.is_anchor(line)]
        if not boxed and (len(anchors) != 1 or band[0].text.endswith(":") or band[0].bold != band[-1].bold):
            return False
        numbered = [(line, shapes) for line in anchors if (shapes := self._shapes(line))]
        labelled = [line for line, _ in numbered if line.phrases[0].first not in self.figures]
        is_repeated = any(len(a & b) > 1 for (_, a), (_, b) in pairwise(numbered))
        return len(labelled) < 2 and len(numbered) < 3 and not is_repeated

    def _shapes(self, line: Line) -> set[tuple[int, str]]:
        """How the line's numbers are written, column by column. One in brackets only glosses another."""
        numbers = [one for one in line.phrases if one.kind is Kind.NUMBER and one.first in self.figures]
        return {(one.first, shape_of(one.text)) for one in numbers if one.text[0] not in "(["}

    def _is_set_off(self, upper: Line, lower: Line) -> bool:
        """Whether a blank line comes before a new label, or before a heading that spans columns."""
        first = lower.phrases[0]
        is_opener = (first.first == 0 and self.is_anchor(lower)) or (
            first.first < first.last and len(lower.phrases) == 1
        )
        return (
            is_opener and lower.top - upper.bottom > 0.8 * lower.size and (first.first < first.last or not self.figures)
        )

    def split(self, band: list[Line]) -> list[list[Line]]:
        """Break wherever nothing links two lines, and at the weakest link between two anchors."""
        links = [self._link(upper, lower) for upper, lower in pairwise(band)]
        anchors = [index for index, line in enumerate(band) if self.is_anchor(line)]
        for upper, lower in pairwise(anchors):
            if not _interlock(band[upper], band[lower]):
                links[
                    min(
                        range(upper, lower),
                        key=lambda index: (links[index], band[index].middle - band[index + 1].middle),
                    )
                ] = 0
        rows = [[band[0]]]
        for line, link in zip(band[1:], links, strict=True):
            if not link:
                rows.append([])
            rows[-1].append(line)
        return rows

    def _link(self, upper: Line, lower: Line) -> int:
        """How strongly the lower line goes on from the upper: 0 for not at all."""
        step, size = lower.middle - upper.middle, max(upper.size, lower.size)
        if step < OVERLAPPING * size:
            return 5
        if step > WIDEST_WRAP * size or (self.is_anchor(upper) and self.is_anchor(lower)):
            return 0
        above, below = upper.phrases[0], lower.phrases[0]
        if (
            self.capitalises
            and (below.first > 0 or above.first > 0)
            and any(
                _runs_on(one, other)
                for one in upper.phrases
                for other in lower.phrases
                if other.first and one.first == other.first
            )
        ):
            return 4
        if below.first > 0 and not self.is_anchor(lower):
            return 0 if below.first < below.last and below.first in self.figures else 3
        if above.first > 0 and not self.is_anchor(upper):
            return int(above.first == above.last and step < 0.9 * self.pitch)
        if below.first > 0:  # figures under their label
            return 2
        return self._label_link(upper, lower, above, below)

    def _label_link(self, upper: Line, lower: Line, above: Phrase, below: Phrase) -> int:
        opener = below.words[0].text
        if above.first > 0 or above.text.endswith(":") or above.bold != below.bold:
            return 0
        if BULLET.fullmatch(opener) or (
            ENUMERATOR.fullmatch(opener)
            and len(lower.text) > len(opener) + 3
            and (len(below.words) > 1 or lower.phrases[1].first == 0)
        ):
            return 0
        if (
            below.x0 < above.x0 - below.size / 3
            and not opener[0].islower()
            and not self.is_anchor(upper)
            and upper.x0 > self.margin + upper.size
        ):
            return 0  # the end of a hanging indent
        if OPEN_ENDED.search(above.text) or (opener[0].islower() and self.capitalises):
            return 4
        if opener[0] == "(" or lower.middle - upper.middle < 0.87 * self.pitch:
            return 3
        if len(lower.phrases) > 1 and not self.is_anchor(lower):
            return 2
        after = self.following.get(lower)
        indent = below.x0 - above.x0
        has_sibling = after is not None and after.x0 > below.x0 - 1
        is_full = above.x1 + below.words[0].x1 - below.x0 > self.stub_end - below.size and len(above.words) > 2
        if not is_full or indent < -1:
            return 0
        if self.is_anchor(upper):
            return int(indent > 1 and not below.text.endswith(":") and (after is None or after.x0 < below.x0 - 1))
        return 0 if indent > 1 and has_sibling else 2


def _runs_on(above: Phrase, below: Phrase) -> bool:
    """Whether the wording shows that one cell's text goes on from one line to the next."""
    return not (above.is_value or below.is_value) and (below.text[0].islower() or bool(OPEN_ENDED.search(above.text)))


def _interlock(upper: Line, lower: Line) -> bool:
    """Whether two lines are one row whose cells stand at different heights."""
    is_level = lower.middle - upper.middle < OVERLAPPING * upper.size
    return is_level and not {one.first for one in upper.phrases} & {one.first for one in lower.phrases}
