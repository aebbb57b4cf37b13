"""The one mechanism that groups columns, labels, families and subjects: strongest evidence first, under constraints."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from strata_assets.matches.decisions import Decision, must_link
from strata_assets.matches.partition import Partition
from strata_assets.matches.records import Evidence

PRIOR = -3.0  # log-odds that a nominated pair is the same, before any evidence
INTEGRATES = 0.8
WORTH_ASKING = 0.6
DOUBTED = 0.75  # the most that a link gets when it lacks the kind of evidence that its case needs
DECIDED = Evidence(rule="decision", reason="a person decided that they are the same")


@dataclass(frozen=True, slots=True)
class Link[T]:
    """The case for two things being the same. Weights are log-odds, and add."""

    a: T
    b: T
    evidence: tuple[Evidence, ...]
    doubt: str | None = None  # why it cannot integrate, whatever its weight

    @property
    def weight(self) -> float:
        return round(PRIOR + sum(evidence.weight for evidence in self.evidence), 3)

    @property
    def confidence(self) -> float:
        if DECIDED in self.evidence:
            return 1
        return round(min(1 / (1 + math.exp(-self.weight)), DOUBTED if self.doubt else 0.999), 3)

    @property
    def reasons(self) -> tuple[Evidence, ...]:
        return (*self.evidence, Evidence(rule="doubt", reason=self.doubt)) if self.doubt else self.evidence


type Objection[T] = Callable[[Link[T], Sequence[T], Sequence[T]], Evidence | None]
"""Why the two groups that a link would join must stay apart."""


@dataclass
class Grouping[T: Hashable]:
    partition: Partition[T]
    made: list[Link[T]] = field(default_factory=list)  # the links that joined two groups
    open: list[Link[T]] = field(default_factory=list)  # the best link between two groups that might yet be one

    def links_by_group(self) -> Mapping[T, list[Link[T]]]:
        found = defaultdict(list)
        for link in self.made:
            found[self.partition.find(link.a)].append(link)
        return found


def cluster[T: Hashable](
    items: Mapping[str, T], links: Iterable[Link[T]], objection: Objection[T], decisions: Sequence[Decision]
) -> Grouping[T]:
    """`items` are under the names that decisions use. A decision outranks every objection and every link."""
    grouping = Grouping(Partition(items.values()))
    partition = grouping.partition
    barred = _apply(decisions, items, grouping)
    refused: set[frozenset[T]] = set()

    def allowed(link: Link[T]) -> bool:
        small, large = sorted((partition.group(link.a), partition.group(link.b)), key=len)
        ends = frozenset((small[0], large[0]))
        if small is large or ends in refused:
            return False
        if any(partition.group(other) is large for item in small for other in barred.get(item, ())):
            return False
        if (found := objection(link, small, large)) and found.veto:
            refused.add(ends)  # groups only grow, so a veto stands
        return not found

    ranked = sorted(links, key=lambda link: (-link.confidence, -link.weight))
    for link in ranked:
        if link.confidence >= INTEGRATES and allowed(link):
            partition.join(link.a, link.b)
            grouping.made.append(link)
    # Each group is asked about once at a time, with its likeliest partner; the answer may settle the rest.
    asked: set[T] = set()
    for link in sorted(ranked, key=lambda link: -link.weight):
        ends = {partition.find(link.a), partition.find(link.b)}
        if WORTH_ASKING <= link.confidence < INTEGRATES and asked.isdisjoint(ends) and allowed(link):
            asked |= ends
            grouping.open.append(link)
    return grouping


def _apply[T: Hashable](
    decisions: Sequence[Decision], items: Mapping[str, T], grouping: Grouping[T]
) -> dict[T, set[T]]:
    """Joins the must-links, and returns the cannot-links. Both hold through things that have left the KB."""
    decided = must_link(decisions)

    def present(name: str) -> list[T]:
        return [items[other] for other in sorted(decided.group(name)) if other in items]

    for group in decided.groups():
        for one, other in pairwise(present(group[0])):
            grouping.partition.join(one, other)
            grouping.made.append(Link(one, other, (DECIDED,)))
    barred = defaultdict(set)
    for decision in decisions:
        for a, b in decision.apart_pairs:
            for one, other in zip(present(a), present(b), strict=False):
                barred[one].add(other)
                barred[other].add(one)
    return barred
