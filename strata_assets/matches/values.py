"""What the values of two columns say about them."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import starmap
from statistics import fmean, median, quantiles

from strata_assets.matches.concepts import Concept
from strata_assets.matches.numbers import FEWEST_REVISED, REVISION, SLIGHT_REVISION, is_distinctive, ratio
from strata_assets.matches.units import exact_factor

type Figures = dict[tuple[str, ...], float]  # by a row's labels

ROUNDING = 0.01  # one document may print a figure twice, at two precisions
FEWEST_SHARED_LABELS = 3
FEWEST_IN_STEP = 6  # members
IN_STEP = 0.3  # how unevenly members may move, beside how much they differ
FEWEST_TRACED = 8  # members, for their pattern to identify a measure
TRACED = 0.5  # how unevenly members may move, beside how they would from any other column
STEADY = 0.1  # in logs: how much more unevenly members may move than in the columns that kept their names
SAME_MOVE = 1.3  # times
MOSTLY = 0.8
SAME_LEVEL = 1.5
FEWEST_ENTRIES = 20
LARGEST_MOVE = 2.5  # times, from one issue to the next
FEWEST_ROUND_VALUES = 5  # such as legal limits


@dataclass(frozen=True, slots=True)
class Agreement:
    """Counts over the facts that both columns give for one subject."""

    shared: int = 0
    equal: int = 0
    distinctive: int = 0  # different values among the equal ones that chance would not repeat
    apart: int = 0  # too far apart to be revisions
    close: int = 0  # equal, or slightly revised

    @property
    def is_revision(self) -> bool:
        return self.close >= max(FEWEST_REVISED, MOSTLY * self.shared)


def factor(a: Concept, b: Concept) -> float | None:
    """What turns a's values into b's unit, or None where the units conflict."""
    exact = exact_factor(a.column.unit, b.column.unit)
    return None if exact is None else float(exact)


def agreement(a: Concept, b: Concept) -> Agreement:
    keys = a.facts.keys() & b.facts.keys()
    if not keys or (scale := factor(a, b)) is None:
        return Agreement()
    usual = min((a.level or 0) * scale, b.level or 0)
    shared = equal = apart = close = 0
    distinctive: set[float] = set()
    for key in keys:
        ours, theirs = a.facts[key], b.facts[key]
        documents = ours.keys() & theirs.keys()
        pairs = [(ours[d] * scale, theirs[d]) for d in documents]
        pairs = pairs or [(x * scale, y) for x in ours.values() for y in theirs.values()]
        close += any(x and math.isclose(x, y, rel_tol=SLIGHT_REVISION) for x, y in pairs)
        if same := [y for x, y in pairs if math.isclose(x, y)]:
            distinctive.update(filter(is_distinctive, same[:1]))
            equal += any(same)
            shared += any(same)  # two columns of zeros prove nothing either way
        elif documents:  # a document does not revise itself
            shared += 1
            apart += not any(math.isclose(x, y, rel_tol=ROUNDING) for x, y in pairs)
        elif key[1][0]:  # undated values in two documents may be of two dates
            shared += 1
            apart += not any(math.isclose(x, y, rel_tol=REVISION, abs_tol=REVISION * usual) for x, y in pairs)
    return Agreement(shared, equal, len(distinctive), apart, close)


def level_ratio(a: Concept, b: Concept) -> float | None:
    """How many times one column's usual value is the other's."""
    return ratio(a.level * (factor(a, b) or 1), b.level) if a.level and b.level else None


def tracking(a: Concept, b: Concept) -> tuple[float, float] | None:
    """The usual ratio between the columns' values for one label, and between the values of any two labels."""
    labels = sorted(a.levels.keys() & b.levels.keys())
    if len(labels) < FEWEST_SHARED_LABELS:
        return None
    scale = factor(a, b) or 1
    ours, theirs = [a.levels[label] * scale for label in labels], [b.levels[label] for label in labels]
    middle = median(theirs)
    return median(map(ratio, ours, theirs, strict=True)), median(ratio(value, middle) for value in ours)


def succeeds(a: Concept, b: Concept) -> bool:
    """Whether one is last printed before the other is first printed, in the same unit."""
    in_turn = a.issues and b.issues and (max(a.issues) < min(b.issues) or max(b.issues) < min(a.issues))
    return bool(in_turn) and factor(a, b) == 1


def carries_on(a: Concept, b: Concept) -> bool:
    """Whether, from one's last issue to its successor's first, each member's figure has moved by about one factor."""
    earlier, later = sorted((a.issues, b.issues), key=min)
    last, first = earlier[max(earlier)], later[min(later)]
    moves = _moves(last, first)
    if len(moves) < FEWEST_IN_STEP:
        return False
    sizes = [math.log(last[labels]) for labels in moves]
    return abs(median(moves.values())) < math.log(LARGEST_MOVE) and _spread(moves.values()) < IN_STEP * _spread(sizes)


def keeps_its_pattern(a: Concept, b: Concept, anchors: Mapping[Concept, Concept]) -> bool:
    """Large members are large in every measure, but each measure has members of its own that are high or low in it.

    So a successor is the same measure if it follows the old column far more closely than it follows any other, and
    moves as the columns that kept their names do.
    """
    old, new = sorted((a, b), key=lambda concept: min(concept.issues))
    before, after = max(old.issues), min(new.issues)
    moves = _moves(old.issues[before], new.issues[after])
    if len(moves) < FEWEST_TRACED:
        return False
    move, unevenness = _summary(moves)
    others = [one for one in old.family.measures if one is not old and before in one.issues]
    parts = (one for one in others if old.column.key not in one.column.parts)
    rivals = _summaries((one.issues[before], new.issues[after]) for one in parts)
    kept = _summaries((one.issues[before], anchors[one].issues.get(after, {})) for one in others if one in anchors)
    is_traced = bool(rivals) and all(unevenness < TRACED * theirs for _, theirs in rivals)
    is_usual = any(abs(move - theirs) < math.log(SAME_MOVE) for theirs, _ in kept or [(0, 0)])
    return is_traced and is_usual and unevenness < STEADY + max((theirs for _, theirs in kept), default=STEADY)


def spread_alike(a: Concept, b: Concept) -> bool:
    """Whether two listings' entries have nearly the same quartiles."""
    sizes = [[value for value in one.latest.values() if value > 0] for one in (a, b)]
    if min(map(len, sizes)) < FEWEST_ENTRIES:
        return False
    return median(map(ratio, *map(quantiles, sizes), strict=True)) < SAME_LEVEL


def _moves(last: Figures, first: Figures) -> Figures:
    """In logs."""
    return {at: math.log(first[at] / figure) for at, figure in last.items() if figure > 0 and first.get(at, 0) > 0}


def _summary(moves: Figures) -> tuple[float, float]:
    """The usual move, and how far from it the members' are on average."""
    middle = median(moves.values())
    return middle, fmean(abs(move - middle) for move in moves.values())


def _summaries(pairs: Iterable[tuple[Figures, Figures]]) -> list[tuple[float, float]]:
    return [_summary(moves) for moves in starmap(_moves, pairs) if len(moves) >= FEWEST_IN_STEP]


def _spread(numbers: Collection[float]) -> float:
    middle = median(numbers)
    return median(abs(number - middle) for number in numbers)


def tops_its_range(concept: Concept) -> bool:
    """Whether its figures are the upper ends of the ranges printed beside them, and so are maxima by any name."""
    for high in concept.family.by_header.get(("high",), ()):
        same = [concept.latest[key] == top for key, top in high.latest.items() if key in concept.latest]
        if len(same) >= FEWEST_SHARED_LABELS and fmean(same) >= MOSTLY:
            return True
    return False


def quoted_alike(a: Concept, b: Concept) -> float:
    """The share of labels with one value in both, as mountains have one height; 0 where that could be chance."""
    labels = a.levels.keys() & b.levels.keys()
    same = [a.levels[label] for label in labels if a.levels[label] == b.levels[label]]
    if len(same) < FEWEST_SHARED_LABELS:
        return 0
    # A limit and its goal often differ only where the goal is 0.
    share = len(same) / len(labels | (a.zeros & b.levels.keys()) | (b.zeros & a.levels.keys()))
    is_distinct = sum(map(is_distinctive, set(same))) >= FEWEST_SHARED_LABELS and share > 1 / 3
    return share if is_distinct or (len(set(same)) >= FEWEST_ROUND_VALUES and share > MOSTLY) else 0


def shared_labels(a: Concept, b: Concept) -> tuple[int, float]:
    """How many labels both print, and what share that is of the shorter list."""
    count = len(a.spellings & b.spellings)
    return count, count / min(len(a.spellings), len(b.spellings)) if count else 0
