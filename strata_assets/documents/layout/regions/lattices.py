"""Nets of rulings that cross."""

from bisect import bisect_left, bisect_right
from collections import defaultdict

from strata_assets.documents.layout.pages.content import Rule, overlap
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.text.alignment import counts_columns
from strata_assets.documents.layout.text.kinds import CAPTION, Kind
from strata_assets.documents.layout.text.phrases import Phrase, PhraseMap, lines_of
from strata_assets.documents.records import Box

TOUCH = 3  # points by which a ruling may fall short of the one that it meets
LONGEST_BREAK = 60  # points between two boxes of one table
BREAK_LINES = 4  # the same, in font sizes
TALLEST_STRIPE = 3.5  # font sizes; every other row may be shaded, and those are no boxes


def find_lattices(rulings: Rulings, phrases: PhraseMap) -> list[Box]:
    """The boxes of the nets of rulings that have text on both sides of a vertical one, smallest first."""
    boxes = _join_stacked(sorted(_nets(rulings), key=lambda box: box[1]), rulings, phrases)
    return sorted(boxes, key=lambda box: (box[2] - box[0]) * (box[3] - box[1]))


def _nets(rulings: Rulings) -> list[Box]:
    verticals = rulings.verticals
    places, owners = [rule.at for rule in verticals], list(range(len(verticals)))

    def owner(index: int) -> int:
        while owners[index] != index:
            owners[index] = owners[owners[index]]
            index = owners[index]
        return index

    crossed = []
    for rule in rulings.horizontals:
        reached = range(bisect_left(places, rule.start - TOUCH), bisect_right(places, rule.end + TOUCH))
        if met := [index for index in reached if verticals[index][1] - TOUCH <= rule.at <= verticals[index][2] + TOUCH]:
            crossed.append((rule, first := owner(met[0])))
            for index in met:
                owners[owner(index)] = first
    nets: dict[int, tuple[list[Rule], list[Rule]]] = defaultdict(lambda: ([], []))
    for rule, index in crossed:
        nets[owner(index)][0].append(rule)
    for index, rule in enumerate(verticals):
        nets[owner(index)][1].append(rule)
    boxes = []
    for flat, tall in (net for net in nets.values() if net[0]):
        xs = [tall[0].at, tall[-1].at, *(x for rule in flat for x in rule[1:])]
        ys = [flat[0].at, flat[-1].at, *(y for rule in tall for y in rule[1:])]
        x0, x1 = min(xs), max(xs)
        if any(x0 + 2 * TOUCH < rule.at < x1 - 2 * TOUCH for rule in tall):
            boxes.append((x0, min(ys), x1, max(ys)))
    return boxes


def _join_stacked(boxes: list[Box], rulings: Rulings, phrases: PhraseMap) -> list[Box]:
    closed: list[Box] = []
    joined: list[Box] = []
    for box in boxes:
        closed += [upper for upper in joined if box[1] - upper[3] >= LONGEST_BREAK]
        joined = [upper for upper in joined if box[1] - upper[3] < LONGEST_BREAK]
        for index, upper in enumerate(joined):
            if _continues(upper, box, rulings, phrases):
                joined[index] = min(upper[0], box[0]), upper[1], max(upper[2], box[2]), box[3]
                break
        else:
            joined.append(box)
    return closed + joined


def _continues(upper: Box, lower: Box, rulings: Rulings, phrases: PhraseMap) -> bool:
    """A box that opens with figures is more of the table close above, if that has its columns or is only a header."""
    gap = lower[1] - upper[3]
    if not -TOUCH < gap < LONGEST_BREAK or overlap(upper[0], upper[2], lower[0], lower[2]) < 0:
        return False
    lines = lines_of(phrases.within((lower[0], upper[3], lower[2], lower[3])))
    first = next((index for index, line in enumerate(lines) if len(line.phrases) > 1), None)
    if first is None or first > 1 or CAPTION.match(lines[0].text):
        return False
    if gap < 2 * TOUCH and _share_columns(upper, lower, rulings):
        return True
    size = lines[0].size
    are_stripes = max(upper[3] - upper[1], lower[3] - lower[1]) < TALLEST_STRIPE * size
    if (
        are_stripes
        or gap > BREAK_LINES * size
        or not is_figure_row(lines[first].phrases)
        or counts_columns(lines[first])
    ):
        return False
    is_as_wide = abs(upper[0] - lower[0]) + abs(upper[2] - lower[2]) < 2 * TOUCH
    above = phrases.within(upper)
    is_header = is_as_wide and len(above) > 2 and count_kinds(above, Kind.NUMBER) < len(above) / 5
    return is_header or _share_columns(upper, lower, rulings)


def _share_columns(upper: Box, lower: Box, rulings: Rulings) -> bool:
    above, below = rulings.within(upper).walls_at(upper[3] - TOUCH), rulings.within(lower).walls_at(lower[3] - TOUCH)
    shared = sum(any(abs(one - other) < TOUCH for other in above) for one in below)
    return shared >= max(2, 0.8 * max(len(above), len(below)))


def count_kinds(phrases: list[Phrase], *kinds: Kind) -> int:
    return sum(phrase.kind in kinds for phrase in phrases)


def is_figure_row(phrases: list[Phrase]) -> bool:
    return 2 * count_kinds(phrases[1:], Kind.NUMBER, Kind.ABSENT) > len(phrases) - 1
