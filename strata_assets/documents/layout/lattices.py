"""Regions marked out by rulings that cross."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from strata_assets.documents.layout.content import centred_in, overlap
from strata_assets.documents.layout.kinds import CAPTION, NOTE, Kind
from strata_assets.documents.layout.phrases import Line, Phrase, lines_of
from strata_assets.documents.layout.regions import Region
from strata_assets.documents.layout.rulings import Rulings
from strata_assets.documents.records import Box

TOUCH = 3  # points by which a ruling may fall short of the one that it meets
LONGEST_BREAK = 4  # font sizes between two boxes of one table


def find_lattices(rulings: Rulings, phrases: list[Phrase]) -> list[Box]:
    """The boxes of the nets of rulings that have text on both sides of a vertical one, smallest first."""
    boxes = _join_stacked(sorted(_nets(rulings), key=lambda box: box[1]), rulings, phrases)
    return sorted(boxes, key=lambda box: (box[2] - box[0]) * (box[3] - box[1]))


def _nets(rulings: Rulings) -> list[Box]:
    if not (rulings.horizontals and rulings.verticals):
        return []
    y, left, right = np.array(rulings.horizontals).T[:, :, None]
    x, top, bottom = np.array(rulings.verticals).T[:, None, :]
    meets = (left - TOUCH <= x) & (x <= right + TOUCH) & (top - TOUCH <= y) & (y <= bottom + TOUCH)
    labels, settled = np.arange(meets.shape[1]), False
    while not settled:  # spread the least label over each net
        across = np.where(meets, labels, len(labels)).min(axis=1)
        spread = np.minimum(labels, np.where(meets, across[:, None], len(labels)).min(axis=0))
        labels, settled = spread[spread], bool((spread == labels).all())
    boxes = []
    for label in np.unique(across[across < len(labels)]):
        flat, tall = across == label, labels == label
        x0, x1 = min(left[flat].min(), x[0, tall].min()), max(right[flat].max(), x[0, tall].max())
        if ((x[0, tall] > x0 + 2 * TOUCH) & (x[0, tall] < x1 - 2 * TOUCH)).any():
            y0, y1 = min(y[flat].min(), top[0, tall].min()), max(y[flat].max(), bottom[0, tall].max())
            boxes.append((float(x0), float(y0), float(x1), float(y1)))
    return boxes


def _join_stacked(boxes: list[Box], rulings: Rulings, phrases: list[Phrase]) -> list[Box]:
    joined: list[Box] = []
    for box in boxes:
        for index, upper in enumerate(joined):
            if _continues(upper, box, rulings, phrases):
                joined[index] = min(upper[0], box[0]), upper[1], max(upper[2], box[2]), box[3]
                break
        else:
            joined.append(box)
    return joined


def _continues(upper: Box, lower: Box, rulings: Rulings, phrases: list[Phrase]) -> bool:
    """A box that opens with figures, close under one with the same columns, is more of the same table."""
    if not -TOUCH < lower[1] - upper[3] < 15 * LONGEST_BREAK:
        return False
    above, below = rulings.within(upper).walls_at(upper[3] - TOUCH), rulings.within(lower).walls_at(lower[3] - TOUCH)
    shared = sum(any(abs(one - other) < TOUCH for other in above) for one in below)
    if shared < max(2, 0.8 * max(len(above), len(below))):
        return False
    lines = lines_of(phrase for phrase in phrases if centred_in(phrase, (lower[0], upper[3], lower[2], lower[3])))
    first = next((index for index, line in enumerate(lines) if len(line.phrases) > 1), None)
    if first is None or first > 1 or CAPTION.match(lines[0].text):
        return False
    gap = lower[1] - upper[3]
    rest = lines[first].phrases[1:]
    figures = sum(phrase.kind in (Kind.NUMBER, Kind.ABSENT) for phrase in rest)
    return gap < TOUCH * 2 or (gap < LONGEST_BREAK * lines[0].size and 2 * figures > len(rest))


def boxed_regions(box: Box, phrases: list[Phrase], rulings: Rulings) -> list[Region]:
    """The tables inside a net, less the titles and notes that share its frame. None, if the net is part of more."""
    inside = [phrase for phrase in phrases if centred_in(phrase, box)]
    lines = lines_of(phrase for phrase in inside if not phrase.turn)
    if len(lines) < 2 or _runs_on(box, lines, phrases):
        return []
    own = rulings.within((box[0] - TOUCH, box[1] - TOUCH, box[2] + TOUCH, box[3] + TOUCH))
    regions = []
    for top, bottom in _table_heights(box, lines, own):
        part = box[0], top, box[2], bottom
        held = [line for line in lines if top < line.middle < bottom]
        turned = [phrase for phrase in inside if phrase.turn and top < phrase.middle < bottom]
        if held:
            regions.append(Region(part, held, turned, own, boxed=True))
    return regions


def _runs_on(box: Box, lines: list[Line], phrases: list[Phrase]) -> bool:
    """Whether the rows or the columns go on outside the net, as when only a header or one column is boxed."""
    x0, top, x1, bottom = box
    size = lines[-1].size
    near = [phrase for phrase in phrases if not phrase.turn and not centred_in(phrase, box)]
    under = lines_of(one for one in near if bottom < one.middle < bottom + 4 * size and x0 < one.centre < x1)
    if any(sum(phrase.kind is Kind.NUMBER for phrase in line.phrases[1:]) >= 2 for line in under[:2]):
        return not CAPTION.match(under[0].text)
    rows = [line for line in lines if any(phrase.kind is Kind.NUMBER for phrase in line.phrases)]
    beside = [one for one in near if top < one.middle < bottom and overlap(one.x0, one.x1, x0, x1) > -15 * size]
    level = [one for one in beside if any(abs(one.middle - row.middle) < size / 5 for row in rows)]
    is_labelled = sum(not row.phrases[0].is_value for row in rows) > len(rows) / 2
    return (
        len(level) >= max(2, 0.8 * len(rows), 0.6 * len(beside))
        and not is_labelled
        and any(one.x1 < x0 + TOUCH and not one.is_value for one in level)
    )


def _table_heights(box: Box, lines: list[Line], rulings: Rulings) -> list[tuple[float, float]]:
    """Cut the net at each full-width band that holds a title or a note."""
    x0, top, x1, bottom = box
    levels = [
        top,
        *(rule.at for rule in rulings.between(top + TOUCH, bottom - TOUCH) if rule.end - rule.start > (x1 - x0) / 2),
        bottom,
    ]
    bands = defaultdict(list)
    for line in lines:
        bands[next(pair for pair in pairwise(levels) if line.middle <= pair[1])].append(line)
    is_open = [not _is_divided(held, box, rulings) for held in bands.values()]
    divided = [index for index, one in enumerate(is_open) if not one]
    if not divided:
        return []
    heights, start = [], top
    for index, ((upper, lower), held) in enumerate(bands.items()):
        is_prose = CAPTION.match(held[0].text) or NOTE.match(held[0].text) or len(held) > 3
        if is_open[index] and (is_prose or not divided[0] < index < divided[-1]):
            heights.append((start, upper))
            start = lower
    return [*heights, (start, bottom)]


def _is_divided(lines: list[Line], box: Box, rulings: Rulings) -> bool:
    """Whether a band's text stands in more than one cell, or leaves others empty."""
    for line in lines:
        if any(box[0] + 2 * TOUCH < wall < box[2] - 2 * TOUCH for wall in rulings.walls_at(line.middle)):
            return True
        if line.has_figures or len(line.phrases) > 2:
            return not (CAPTION.match(lines[0].text) or NOTE.match(lines[0].text))
    return False
