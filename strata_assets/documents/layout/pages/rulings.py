"""From strokes and shading to the rulings that a reader sees."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

import numpy as np

from strata_assets.documents.layout.pages.content import Rule
from strata_assets.documents.layout.pages.glyphs import WHITE, Array
from strata_assets.documents.records import Box

type Fill = tuple[Box, int]
"""A rectangle and its colour."""

# In points.
THICKEST_RULE = 3.5
SHORTEST_RULE = 4
SAME_PLACE = 1.6  # parallel pieces this close are one ruling
WIDEST_BREAK = 2.5  # as at a crossing
DASH = 4.5  # the longest, and the widest gap before one
ROUND = 0.3  # between the width and the height of a dot


class Rulings:
    """Sorted rulings, and the questions that the finder asks of them."""

    def __init__(self, horizontals: list[Rule], verticals: list[Rule], panels: Sequence[Box] = ()) -> None:
        self.horizontals, self.verticals, self.panels = horizontals, verticals, panels
        self._levels, self._places = [rule.at for rule in horizontals], [rule.at for rule in verticals]

    def within(self, box: Box) -> Rulings:
        x0, top, x1, bottom = box
        reached = self.verticals[bisect_left(self._places, x0) : bisect_right(self._places, x1)]
        return Rulings(
            [rule for rule in self.between(top, bottom) if rule.start < x1 and rule.end > x0],
            [rule for rule in reached if rule.start < bottom and rule.end > top],
            self.panels,
        )

    def between(self, top: float, bottom: float) -> list[Rule]:
        """The horizontal rulings between two heights."""
        return self.horizontals[bisect_right(self._levels, top) : bisect_left(self._levels, bottom)]

    def crossing(self, x: float, top: float, bottom: float) -> list[Rule]:
        """The horizontal rulings met on the way down from one height to another."""
        return [rule for rule in self.between(top, bottom) if rule.start <= x <= rule.end]

    def walls_at(self, y: float) -> list[float]:
        """Where vertical rulings stand at this height."""
        return [at for at, start, end in self.verticals if start <= y <= end]


def find_rulings(lines: list[Fill], shading: Shading | None = None) -> tuple[list[Rule], list[Rule]]:
    """The horizontal and the vertical rulings, each sorted."""
    horizontals: list[Rule] = []
    verticals: list[Rule] = []
    if shading:
        horizontals, verticals = shading.edges()
        x0s, tops, x1s, bottoms = np.reshape([box for box, _ in lines], (-1, 4)).T
        grounds = shading.colours[shading.topmost((x0s + x1s) / 2, (tops + bottoms) / 2)].tolist()
        lines = [line for line, ground in zip(lines, grounds, strict=True) if line[1] != ground]
    else:
        lines = [line for line in lines if line[1] != WHITE]
    for (x0, top, x1, bottom), _ in lines:
        is_dot = abs(x1 - x0 - bottom + top) < ROUND  # of a dotted ruling that may run either way
        if is_dot or x1 - x0 > bottom - top:
            horizontals.append(Rule((top + bottom) / 2, x0, x1))
        if is_dot or x1 - x0 < bottom - top:
            verticals.append(Rule((x0 + x1) / 2, top, bottom))
    return join_rules(horizontals), join_rules(verticals)


def join_rules(pieces: Iterable[Rule]) -> list[Rule]:
    """Join the pieces of each ruling, and drop specks."""
    levels: list[list[Rule]] = []
    for piece in sorted(pieces):
        if not levels or piece.at - levels[-1][0].at > SAME_PLACE:
            levels.append([])
        levels[-1].append(piece)
    joined = []
    for level in levels:
        at = (level[0].at + level[-1].at) / 2
        (start, end), *rest = sorted(piece[1:] for piece in level)
        last = start
        for next_start, next_end in rest:
            if next_start > end + (DASH if max(next_end - next_start, end - last) < DASH else WIDEST_BREAK):
                joined.append(Rule(at, start, end))
                start = next_start
            last, end = next_start, max(end, next_end)
        joined.append(Rule(at, start, end))
    return [rule for rule in joined if rule.end - rule.start >= SHORTEST_RULE]


class Shading:
    """The fills, painted on a grid of their own edges. Two fills of one colour that touch show no edge."""

    def __init__(self, fills: list[Fill]) -> None:
        boxes = np.array([box for box, _ in fills])
        self.xs, columns = _stops(boxes[:, 0::2])
        self.ys, rows = _stops(boxes[:, 1::2])
        self._topmost = np.full((len(self.ys) + 1, len(self.xs) + 1), -1, np.int32)
        for index, ((left, right), (top, bottom)) in enumerate(zip(columns.tolist(), rows.tolist(), strict=True)):
            self._topmost[top:bottom, left:right] = index
        self.colours = np.array([*(colour for _, colour in fills), WHITE], np.int32)

    def topmost(self, x: Array, y: Array) -> Array:
        """The index of the last fill over each point, or -1."""
        return np.asarray(self._topmost[self.ys.searchsorted(y), self.xs.searchsorted(x)])

    def edges(self) -> tuple[list[Rule], list[Rule]]:
        paint = self.colours[self._topmost]
        return _edges(paint, self.ys, self.xs), _edges(paint.T, self.xs, self.ys)


def _stops(positions: Array) -> tuple[Array, Array]:
    """The distinct positions, a hairline apart at least, and how many of them each position has reached."""
    ordered = np.sort(np.round(positions * 4) / 4, axis=None)
    stops = ordered[np.append(True, np.diff(ordered) > 0.3)]
    return stops, stops.searchsorted(positions + 0.13)


def _edges(paint: Array, levels: Array, stops: Array) -> list[Rule]:
    changes = np.diff((paint[1:] != paint[:-1]).astype(np.int8), axis=1)
    (level, start), (_, end) = np.nonzero(changes == 1), np.nonzero(changes == -1)
    return list(map(Rule, levels[level].tolist(), stops[start].tolist(), stops[end].tolist(), strict=False))
