"""How two families stand to each other: the context in which their columns are compared."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import prod

from strata_assets.matches.concepts import Concept
from strata_assets.matches.families import Family
from strata_assets.matches.meanings import Meanings, graded
from strata_assets.matches.names import compare
from strata_assets.matches.numbers import ratio
from strata_assets.matches.partition import Partition
from strata_assets.matches.values import Agreement, agreement, factor, shared_labels
from strata_assets.matches.words import DERIVATIONS, WHOLES, overlap

type Slot = tuple[Concept | None, Concept | None]  # the anchors before and after a column, as columns of `b`
type Renaming = tuple[str, frozenset[tuple[str, ...]]]  # a subject, and the keys of two headers

ALIKE = 0.45  # the strength from which two tables are versions of each other
SAME_CAPTION = 0.8  # how alike two captions are that say the same
FEW_LEFT = 4  # measures that come or go between two tables, of which any may be a renaming
SIBLING_LEVELS = 5  # sites differ, but by less than this factor on most measures
SIBLING_SHARE = 0.6
WHOLE_RATIO = 1.2  # parts may overlap a little, or leave a small one out


@dataclass(frozen=True)
class Draft:
    """What a first round of matching found."""

    columns: Partition[Concept] = field(default_factory=Partition)
    types: Partition[Family] = field(default_factory=Partition)
    subjects: Mapping[Family, set[str]] = field(default_factory=dict)  # of each type, by the family that stands for it

    def subjects_beside(self, family: Family) -> set[str]:
        return self.subjects.get(self.types.find(family), set())


@dataclass(eq=False)
class Kinship:
    a: Family
    b: Family
    meanings: Meanings
    draft: Draft

    @cached_property
    def is_series(self) -> bool:
        return not self.a.subjects.isdisjoint(self.b.subjects)

    @cached_property
    def in_one_document(self) -> bool:
        return not self.a.documents.keys().isdisjoint(self.b.documents)

    @cached_property
    def is_one_type(self) -> bool:
        return self.draft.types.together(self.a, self.b)

    @cached_property
    def list_one_thing(self) -> bool:
        return bool(self.a.lists and self.b.lists and self.draft.columns.together(self.a.lists, self.b.lists))

    @cached_property
    def answers_to_another(self) -> bool:
        """Whether one of them is already lined up with another table of the other's publisher."""
        beside = self.draft.subjects_beside
        return not self.is_one_type and bool(beside(self.a) & self.b.subjects or beside(self.b) & self.a.subjects)

    @cached_property
    def title(self) -> float:
        """How alike the captions are, or without any, the contents: from 0 to 1."""
        meaning = graded(self.meanings.similarity(self.a.gist, self.b.gist), 0.35, 0.9)
        portraits = graded(self.meanings.similarity(self.a.portrait, self.b.portrait), 0.15, 0.65)
        return max(overlap(self.a.topic, self.b.topic), meaning, portraits)

    @cached_property
    def labels(self) -> float:
        return overlap(self.a.label_words, self.b.label_words)

    @cached_property
    def units_go_by_row(self) -> bool:
        """Two lists of parameters under the same headers. A unit then belongs to a row, not to a column."""
        a, b = self.a, self.b
        shared = sum(concept.name.key in b.by_name for concept in a.measures if not concept.is_unnamed)
        if not (a.spellings and b.spellings and shared) or a.is_additive or b.is_additive:
            return False
        varies = any(len(concept.units) > 1 for concept in (*a.measures, *b.measures))
        return varies or (a.spellings.isdisjoint(b.spellings) and self.is_series)

    @cached_property
    def anchors(self) -> dict[Concept, Concept]:
        """The columns that plainly answer to each other, from both sides."""
        found: dict[Concept, Concept] = {}
        for ours, theirs in self._plain_pairs():
            if ours not in found and theirs not in found and ours.is_measure == theirs.is_measure:
                found |= {ours: theirs, theirs: ours}
        return found

    def _plain_pairs(self) -> Iterator[tuple[Concept, Concept]]:
        taken: set[Concept] = set()
        for key, ours in self.a.by_name.items():
            if (theirs := self.b.by_name.get(key)) and (self.units_go_by_row or factor(ours, theirs) is not None):
                taken |= {ours, theirs}
                yield ours, theirs
        if self.is_one_type or self.list_one_thing:
            grouped = {self.draft.columns.find(concept): concept for concept in self.b.concepts}
            yield from ((c, grouped[at]) for c in self.a.concepts if (at := self.draft.columns.find(c)) in grouped)
        shares = {pair: shared_labels(*pair)[1] for pair in product(self.a.texts, self.b.texts)}
        yield from sorted((pair for pair in shares if shares[pair] >= 0.5), key=lambda pair: -shares[pair])
        yield from _shortened(*([c for c in family.measures if c not in taken] for family in (self.a, self.b)))

    def strength(self, column: Concept | None = None) -> float:
        """How alike the two tables are, from 0 to 1, on everything but `column`."""
        return self._strengths[column in self.anchors]

    @cached_property
    def _strengths(self) -> tuple[float, float]:
        return self._strength(len(self.anchors) / 2), self._strength(len(self.anchors) / 2 - 1)

    def _strength(self, others: float) -> float:
        sizes = [len(family.measures) + len(family.texts) - 1 for family in (self.a, self.b)]
        headers = min(others / max((2 * min(sizes) + max(sizes)) / 3, 1), 1) * graded(others, 0, 2)
        return 1 - prod(
            1 - sign
            for sign in (
                0.75 * self.title,
                0.9 * headers,
                0.6 * self.labels,
                0.75 * self.is_one_type,
                0.6 * self.list_one_thing,
            )
        )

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
    def crowds(self) -> Counter[tuple[Family, str, Slot]]:
        """How many columns of one table and kind share each slot."""
        return Counter((concept.family, concept.kind, slot) for concept, slot in self.slots.items())

    @cached_property
    def heirs(self) -> dict[Concept, Concept]:
        """Where as many measures come as go between two anchors, the one that took each one's place. Both ways."""
        runs: dict[Slot, dict[Family, list[Concept]]] = defaultdict(lambda: defaultdict(list))
        for concept, slot in self.slots.items():
            if concept.is_measure:
                runs[slot][concept.family].append(concept)
        even = (run for run in runs.values() if self.a is not self.b and len(run[self.a]) == len(run[self.b]))
        pairs = [pair for run in even for pair in zip(run[self.a], run[self.b], strict=True)]
        return dict(pairs) | {theirs: ours for ours, theirs in pairs}

    @cached_property
    def leftovers(self) -> int:
        """The larger number of measures that one table has and the other lacks."""
        return max(Counter(concept.family for concept in self.slots if concept.is_measure).values(), default=0)

    @cached_property
    def _agreements(self) -> list[Agreement]:
        return [agreement(ours, self.anchors[ours]) for ours in self.a.measures if ours in self.anchors]

    @cached_property
    def has_comparatives(self) -> bool:
        """Whether the columns that kept their names mostly kept their figures too."""
        found = self._agreements
        return 2 * sum(one.equal for one in found) > sum(one.shared for one in found)

    @cached_property
    def is_revised(self) -> bool:
        """Whether, under one caption, most of the columns that kept their names changed their figures a little."""
        found = self._agreements
        revised = sum(2 * one.apart < one.shared > 2 * one.equal for one in found)
        return self.a.topic == self.b.topic and revised >= max(FEW_LEFT, len(found) / 3)

    @cached_property
    def are_siblings(self) -> bool:
        """The same measures for two members that only the captions name, such as two sites."""
        differing = self.a.topic ^ self.b.topic
        if not differing or differing & DERIVATIONS or self.a.bases != self.b.bases:
            return False
        pairs = [(ours, self.anchors[ours]) for ours in self.a.measures if ours in self.anchors]
        if any(c.is_unnamed and c not in self.anchors for c in (*self.a.measures, *self.b.measures)):
            return False  # the captions name measures
        if len(pairs) < SIBLING_SHARE * max(len(self.a.measures), len(self.b.measures)):
            return False
        if all(ours.column.unit == "%" for ours, _ in pairs):  # shares and growth rates look alike
            return False
        if _is_whole(self.a, self.b) or _is_whole(self.b, self.a):
            return False
        ratios = [ratio(ours.level, theirs.level) for ours, theirs in pairs if ours.level and theirs.level]
        return sum(found < SIBLING_LEVELS for found in ratios) >= SIBLING_SHARE * len(ratios) > 0


def _shortened(ours: list[Concept], theirs: list[Concept]) -> list[tuple[Concept, Concept]]:
    """Pairs of which one abbreviates the other, word for word, and no third name."""

    def initials(concept: Concept) -> tuple[str, ...]:
        return tuple(word if word[0].isdigit() else word[0] for word in concept.name.words)

    by_initials = defaultdict(list)
    for concept in theirs:
        by_initials[initials(concept)].append(concept)
    pairs = [
        (a, b) for a in ours for b in by_initials[initials(a)] if compare(a.name, b.name).relation == "abbreviated"
    ]
    uses = Counter(concept for pair in pairs for concept in pair)
    return [(a, b) for a, b in pairs if uses[a] == uses[b] == 1]


def _is_whole(large: Family, small: Family) -> bool:
    """Whether one table's figures include the other's, as a nation's include a state's. SUM would meet both."""
    additive = [concept for concept in large.measures if concept.column.additivity != "none"]
    if not large.is_additive:
        return False
    if large.topic < small.topic or (large.topic - small.topic) & WHOLES:
        return True
    levels = [(c.level, part.level) for c in additive if (part := small.by_name.get(c.name.key)) and part.level]
    if large.topic & WHOLES and sum((ours or 0) >= theirs for ours, theirs in levels) > 0.75 * len(levels) > 0:
        return True
    for third in (family for family in large.companions if family not in (large, small)):
        parts = [(c, small.by_name.get(c.name.key), third.by_name.get(c.name.key)) for c in additive]
        sums = [(c.level, a.level + b.level) for c, a, b in parts if c.level and a and a.level and b and b.level]
        if 2 * sum(ratio(*one) < WHOLE_RATIO for one in sums) > len(additive):
            return True
    return False


class Kinships:
    """Worked out once for each pair of families."""

    def __init__(self, meanings: Meanings, draft: Draft | None = None) -> None:
        self.meanings = meanings
        self.renamings: set[Renaming] = set()  # that reprints have shown so far
        self._draft = draft or Draft()
        self._known: dict[tuple[Family, Family], Kinship] = {}

    def of(self, a: Family, b: Family) -> Kinship:
        key = (a, b) if a.name <= b.name else (b, a)
        return self._known.get(key) or self._known.setdefault(key, Kinship(*key, self.meanings, self._draft))
