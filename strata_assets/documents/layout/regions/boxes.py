"""The tables inside a net of rulings."""

from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from strata_assets.documents.layout.pages.content import centred_in
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.regions.lattices import TOUCH, count_kinds, is_figure_row
from strata_assets.documents.layout.regions.region import Region
from strata_assets.documents.layout.regions.zones import is_prose
from strata_assets.documents.layout.text.alignment import counts_columns, is_caption
from strata_assets.documents.layout.text.kinds import Kind
from strata_assets.documents.layout.text.phrases import Line, Phrase, lines_of, phrases_of
from strata_assets.documents.records import Box

LONGEST_SECTION_NAME = 3  # lines
HEADER_REACH = 6  # font sizes above a net
LONGEST_SPANNER = 3  # words


def boxed_regions(box: Box, phrases: list[Phrase], rulings: Rulings) -> list[Region]:
    """The tables inside a net, less the titles and notes that share its frame. Empty if the net is part of more."""
    inside = [phrase for phrase in phrases if centred_in(phrase, box)]
    lines = lines_of(phrase for phrase in inside if not phrase.turn)
    if len(lines) < 2 or _runs_on(box, lines, phrases):
        return []
    own = rulings.within((box[0] - TOUCH, box[1] - TOUCH, box[2] + TOUCH, box[3] + TOUCH))
    regions = []
    for top, bottom in _table_heights(box, inside, own):
        part = box[0], top, box[2], bottom
        held = [line for line in lines if top < line.middle < bottom]
        turned = [phrase for phrase in inside if phrase.turn and top < phrase.middle < bottom]
        if top == box[1] and len(raised := _standing_on(box, phrases)) > 1:
            turned, part = turned + raised, (box[0], min(one.top for one in raised), box[2], bottom)
        if held:
            regions.append(Region(part, held, turned, own, boxed=True))
    return regions


def _standing_on(box: Box, phrases: list[Phrase]) -> list[Phrase]:
    """Turned names that reach up out of a net."""
    x0, top, x1, _ = box
    return [one for one in phrases if one.turn and x0 < one.centre < x1 and one.middle < top < one.bottom + one.size]


def _runs_on(box: Box, lines: list[Line], phrases: list[Phrase]) -> bool:
    """Whether the rows or the columns go on outside the net, as when only a header or some columns are boxed."""
    outside = [phrase for phrase in phrases if not phrase.turn and not centred_in(phrase, box)]
    return (
        _has_rows_below(box, lines, outside)
        or _has_header_above(box, lines, outside)
        or _has_labels_beside(box, lines, outside)
    )


def _has_rows_below(box: Box, lines: list[Line], outside: list[Phrase]) -> bool:
    x0, _, x1, bottom = box
    under = lines_of(one for one in outside if centred_in(one, (x0, bottom, x1, bottom + 4 * lines[-1].size)))
    if not under or is_caption(under[0]) or any(line.text == lines[0].text for line in under[:2]):
        return False
    if any(count_kinds(line.phrases[1:], Kind.NUMBER) >= 2 for line in under[:2]):
        return True
    first, last = under[0], lines[-1]
    if len(first.phrases) != len(last.phrases):
        return False
    is_alike = all(map(Phrase.overlaps, first.phrases, last.phrases, strict=True))
    return is_alike and first.has_figures and first.top - bottom < first.size


def _has_header_above(box: Box, lines: list[Line], outside: list[Phrase]) -> bool:
    """Whether the net opens with figures, under a line with a name or a figure for most of their columns."""
    x0, top, x1, _ = box
    first = next((line for line in lines[:3] if len(line.phrases) > 1), lines[0])
    if not is_figure_row(first.phrases) or (first is lines[0] and first.bold and counts_columns(first)):
        return False
    below = top
    for line in reversed(
        lines_of(one for one in outside if centred_in(one, (x0, top - HEADER_REACH * first.size, x1, top)))
    ):
        heads = [one for one in line.phrases if one.x0 > first.phrases[0].x1]
        if is_caption(line) or below - line.bottom > 1.6 * first.size:
            return False
        if 2 * len(heads) >= len(first.phrases) - 1 and not any(map(is_prose, heads)):
            return True
        below = line.top
    return False


def _has_labels_beside(box: Box, lines: list[Line], outside: list[Phrase]) -> bool:
    x0, top, _, bottom = box
    size = lines[-1].size
    rows = [line for line in lines if any(one.kind in (Kind.NUMBER, Kind.ABSENT) for one in line.phrases)]
    if 2 * sum(not row.phrases[0].is_value for row in rows) >= len(rows):
        return False
    beside = [one for one in outside if top < one.middle < bottom and x0 - 15 * size < one.x1 < x0 + TOUCH]
    level = [one for one in beside if any(abs(one.middle - row.middle) < size / 4 for row in rows)]
    return len(level) >= max(2, 0.8 * len(rows), 0.6 * len(beside))


class _Band(NamedTuple):
    """The text between two rulings that cross most of a net."""

    top: float
    bottom: float
    lines: list[Line]
    is_divided: bool

    @property
    def phrases(self) -> list[Phrase]:
        return sorted(phrases_of(self.lines), key=lambda phrase: phrase.x0)


def _bands(box: Box, phrases: list[Phrase], rulings: Rulings) -> list[_Band]:
    x0, top, x1, bottom = box
    inner = [rule.at for rule in rulings.between(top + TOUCH, bottom - TOUCH) if rule.end - rule.start > (x1 - x0) / 2]
    levels = [top, *inner, bottom]
    held = defaultdict(list)
    for phrase in phrases:
        held[bisect_left(inner, phrase.middle)].append(phrase)
    lined = [(index, lines_of(held[index])) for index in sorted(held)]
    return [_Band(levels[index], levels[index + 1], lines, _is_divided(lines, box, rulings)) for index, lines in lined]


def _table_heights(box: Box, phrases: list[Phrase], rulings: Rulings) -> list[tuple[float, float]]:
    """Cut the net around each band that holds a title or a note, and above each further header."""
    bands = _bands(box, phrases, rulings)
    divided = [index for index, band in enumerate(bands) if band.is_divided]
    if not divided:
        return []
    heights, start = [], box[1]
    for index, band in enumerate(bands):
        if band.is_divided:
            if (header := _next_header(bands, index)) is not None and bands[header].top > start:
                heights.append((start, bands[header - 1].bottom))
                start = bands[header].top
            continue
        is_inside = divided[0] < index < divided[-1] or (index + 1 == divided[0] and _is_spanner(band, box))
        if not is_inside or is_caption(band.lines[0]) or len(band.lines) > LONGEST_SECTION_NAME:
            heights.append((start, band.top))
            start = band.bottom
    return [*heights, (start, box[3])]


def _is_spanner(band: _Band, box: Box) -> bool:
    """A few centred words that name the columns. A title is longer, or has a date."""
    line = band.lines[0]
    is_centred = abs(line.x0 + line.x1 - box[0] - box[2]) < (box[2] - box[0]) / 10
    return (
        len(band.lines) == 1
        and is_centred
        and len(line.text.split()) <= LONGEST_SPANNER
        and not any(map(str.isdigit, line.text))
    )


def _next_header(bands: list[_Band], index: int) -> int | None:
    """Where a new header starts, if this band is words, set apart, under a row of figures."""
    heads = bands[index].phrases
    if (
        max(len(line.phrases) for line in bands[index].lines) < 2
        or len(heads) < 3
        or count_kinds(heads[1:], Kind.TEXT) < 0.8 * (len(heads) - 1)
    ):
        return None
    before = bands[index - 1].phrases
    has_spanners = index > 1 and 2 * len(before) < len(heads) and not is_figure_row(before)
    start = index - has_spanners
    if not start or len({one.text for one in heads}) < 0.7 * len(heads):
        return None
    above = bands[start - 1]
    if not is_figure_row(above.phrases) or 2 * len(above.phrases) < len(heads):
        return None
    is_bolder = all(one.bold for one in heads) and not any(one.bold for one in above.phrases[1:])
    return start if is_bolder or heads[-1].turn or bands[start].top > above.bottom + TOUCH else None


def _is_divided(lines: list[Line], box: Box, rulings: Rulings) -> bool:
    """Whether a band's text stands in more than one cell, or leaves others empty."""
    for line in lines:
        if any(box[0] + 2 * TOUCH < wall < box[2] - 2 * TOUCH for wall in rulings.walls_at(line.middle)):
            return True
        if line.has_figures or len(line.phrases) > 2:
            return not is_caption(lines[0])
    return False
