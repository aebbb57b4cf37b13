"""What the values of two columns say about them."""

import math
from dataclasses import dataclass
from decimal import Decimal
from statistics import median

from strata_assets.matches.concepts import Concept
from strata_assets.matches.numbers import FEWEST_REVISED, REVISION, SLIGHT_REVISION, is_distinctive, ratio
from strata_assets.profiles.conversion import conversion

ROUNDING = 0.01  # one document may print a figure twice, at two precisions
FEWEST_SHARED_LABELS = 3
FEWEST_IN_STEP = 6  # members
IN_STEP = 0.3  # how unevenly members may move, beside how much they differ
LARGEST_MOVE = 2.5  # times, from one issue to the next
FEWEST_ROUND_VALUES = 5  # such as legal limits
VAGUE_SIGNS = {
    "$": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP",
    "kr": "DKK ISK NOK SEK",
    "Rs": "INR LKR MUR NPR PKR",
    "¥": "CNY JPY",
}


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
        return self.close >= max(FEWEST_REVISED, 0.8 * self.shared)


def exact_factor(source: str | None, target: str | None) -> Decimal | None:
    """A column with no printed unit may be in any, and a bare dollar sign may be any dollar."""
    if source is None or target is None or is_vaguer(source, target) or is_vaguer(target, source):
        return Decimal(1)
    return conversion(source, target)


def is_vaguer(vague: str, exact: str) -> bool:
    (sign, _, ours), (code, _, theirs) = vague.partition("/"), exact.partition("/")
    if not ours and theirs == "share":  # earnings per share are often printed in plain dollars
        return code == sign
    return ours == theirs and code in VAGUE_SIGNS.get(sign, "").split()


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
    members = [labels for labels in last.keys() & first.keys() if last[labels] > 0 and first[labels] > 0]
    if len(members) < FEWEST_IN_STEP:
        return False
    moves = [math.log(first[labels] / last[labels]) for labels in members]
    sizes = [math.log(last[labels]) for labels in members]
    return abs(median(moves)) < math.log(LARGEST_MOVE) and _spread(moves) < IN_STEP * _spread(sizes)


def _spread(numbers: list[float]) -> float:
    middle = median(numbers)
    return median(abs(number - middle) for number in numbers)


def quoted_alike(a: Concept, b: Concept) -> float:
    """The share of labels with one value in both, as mountains have one height; 0 where that could be chance."""
    labels = a.levels.keys() & b.levels.keys()
    same = [a.levels[label] for label in labels if a.levels[label] == b.levels[label]]
    share = len(same) / max(len(labels), 1)
    is_distinct = sum(map(is_distinctive, set(same))) >= FEWEST_SHARED_LABELS and share > 1 / 3
    return share if is_distinct or (len(set(same)) >= FEWEST_ROUND_VALUES and share > 0.8) else 0


def shared_labels(a: Concept, b: Concept) -> tuple[int, float]:
    """How many labels both print, and what share that is of the shorter list."""
    count = len(a.spellings & b.spellings)
    return count, count / min(len(a.spellings), len(b.spellings)) if count else 0
