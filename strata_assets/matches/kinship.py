"""How two families stand to each other: the context in which their columns are compared."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from strata_assets.matches.families import Concept, Family
from strata_assets.matches.meanings import Meanings, graded
from strata_assets.matches.numbers import ratio
from strata_assets.matches.values import agreement, factor, shared_labels
from strata_assets.matches.words import DERIVATIONS, overlap

type Slot = tuple[Concept | None, Concept | None]  # the anchors before and after a column, as columns of `b`

SIBLING_LEVELS = 5  # sites differ, but by less than this factor on most measures
SIBLING_SHARE = 0.6


@dataclass(eq=False)
class Kinship:
    a: Family
    b: Family
    meanings: Meanings

    @cached_property
    def is_series(self) -> bool:
        return not self.a.subjects.isdisjoint(self.b.subjects)

    @cached_property
    def in_one_document(self) -> bool:
        return not self.a.documents.isdisjoint(self.b.documents)

    @cached_property
    def title(self) -> float:
        """How alike the captions are, from 0 to 1."""
        meaning = graded(self.meanings.similarity(self.a.gist, self.b.gist), 0.35, 0.9)
        return max(overlap(self.a.topic, self.b.topic), meaning)

    @cached_property
    def labels(self) -> float:
        return overlap(self.a.label_words, self.b.label_words)

    @cached_property
    def anchors(self) -> dict[Concept, Concept]:
        """The columns that plainly answer to each other, from both sides."""
        found: dict[Concept, Concept] = {}
        for ours, theirs in self._plain_pairs():
            if ours not in found and theirs not in found and ours.is_measure == theirs.is_measure:
                found |= {ours: theirs, theirs: ours}
        return found

    def _plain_pairs(self) -> Iterator[tuple[Concept, Concept]]:
        for key, ours in self.a.by_name.items():
            if (theirs := self.b.by_name.get(key)) and factor(ours, theirs) is not None:
                yield ours, theirs
        for ours in self.a.texts:
            yield from ((ours, theirs) for theirs in self.b.texts if shared_labels(ours, theirs)[1] >= 0.5)

    def strength(self, column: Concept | None = None) -> float:
        """How alike the two tables are, from 0 to 1, on everything but `column`."""
        own = column in self.anchors
        sizes = len(self.a.concepts) - 1, len(self.b.concepts) - 1
        others = len(self.anchors) / 2 - own
        headers = min(others / max((2 * min(sizes) + max(sizes)) / 3, 1), 1) * graded(others, 0, 2)
        return 1 - (1 - 0.75 * self.title) * (1 - 0.9 * headers) * (1 - 0.6 * self.labels)

    @cached_property
    def slots(self) -> dict[Concept, Slot]:
        """Where each column without an anchor stands among those with one."""
        found: dict[Concept, Slot] = {}
        for family in (self.a, self.b):
            for run in (family.measures, family.texts):
                before: Concept | None = None
                waiting: list[Concept] = []
                for concept in run:
                    if concept in self.anchors:
                        anchor = concept if family is self.b else self.anchors[concept]
                        found |= dict.fromkeys(waiting, (before, anchor))
                        before, waiting = anchor, []
                    else:
                        waiting.append(concept)
                found |= dict.fromkeys(waiting, (before, None))
        return found

    @cached_property
    def has_comparatives(self) -> bool:
        """Whether the columns that kept their names mostly kept their figures too."""
        found = [agreement(ours, self.anchors[ours]) for ours in self.a.measures if ours in self.anchors]
        return 2 * sum(one.equal for one in found) > sum(one.shared for one in found)

    @cached_property
    def are_siblings(self) -> bool:
        """The same measures for two members that only the captions name, such as two sites."""
        differing = self.a.topic ^ self.b.topic
        if not differing or differing & DERIVATIONS or self.a.bases != self.b.bases:
            return False
        pairs = [(ours, self.anchors[ours]) for ours in self.a.measures if ours in self.anchors]
        if len(pairs) < SIBLING_SHARE * max(len(self.a.measures), len(self.b.measures)):
            return False
        if all(ours.column.unit == "%" for ours, _ in pairs):  # shares and growth rates look alike
            return False
        ratios = [ratio(ours.level, theirs.level) for ours, theirs in pairs if ours.level and theirs.level]
        return sum(found < SIBLING_LEVELS for found in ratios) >= SIBLING_SHARE * len(ratios) > 0


class Kinships:
    """Worked out once for each pair of families."""

    def __init__(self, meanings: Meanings) -> None:
        self.meanings = meanings
        self._known: dict[tuple[Family, Family], Kinship] = {}

    def of(self, a: Family, b: Family) -> Kinship:
        key = (a, b) if a.name <= b.name else (b, a)
        return self._known.get(key) or self._known.setdefault(key, Kinship(*key, self.meanings))
