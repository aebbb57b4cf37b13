"""Groups families whose rows are of one kind. Each group becomes one object type."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from strata_assets.matches.buckets import pairs_sharing
from strata_assets.matches.clustering import DECIDED, Grouping, Link, cluster
from strata_assets.matches.decisions import Decisions
from strata_assets.matches.families import Concept, Family
from strata_assets.matches.kinship import Kinships
from strata_assets.matches.meanings import graded
from strata_assets.matches.records import Evidence


@dataclass(frozen=True)
class Outline:
    """A family in terms of concepts, each given by the column that stands for its group."""

    dimensions: frozenset[Concept]
    contents: frozenset[Concept]  # its measures; for a listing or a table of text, all its columns
    periods: frozenset[tuple[str, str]]  # with their subjects


class Kinds:
    def __init__(self, families: Sequence[Family], columns: Grouping[Concept], kinships: Kinships) -> None:
        self.families = [family for family in families if family.tables and any(t.rows for t in family.tables)]
        self.kinships = kinships
        self.decided = {
            frozenset((x.a.family, x.b.family)) for x in columns.made if DECIDED in x.evidence and x.a.is_measure
        }
        self.met = [(link.a.family, link.b.family) for link in columns.made]
        find = columns.partition.find
        self.outlines = {
            family: Outline(
                frozenset(map(find, family.dimensions)),
                frozenset(map(find, family.concepts if family.is_listing else family.measures or family.concepts)),
                frozenset((subject, period) for subject, (period, _) in family.keys),
            )
            for family in families
        }

    def links(self) -> list[Link[Family]]:
        ordered = sorted(self.families, key=lambda family: (min(family.subjects), family.gist, family.name))
        met = Counter([*pairs_sharing(ordered, lambda family: self.outlines[family].contents), *self.met])
        kept = set(self.families)
        pairs = {(a, b) if a.name < b.name else (b, a) for a, b in met if a in kept and b in kept}
        return [self._weigh(a, b) for a, b in sorted(pairs, key=lambda pair: (pair[0].name, pair[1].name))]

    def group(self, links: list[Link[Family]], decisions: Decisions) -> Grouping[Family]:
        items = {family.name: family for family in self.families}
        return cluster(items, links, self._objection, decisions.about("families"))

    def _weigh(self, a: Family, b: Family) -> Link[Family]:
        ours, theirs, kinship = self.outlines[a], self.outlines[b], self.kinships.of(a, b)
        shared = len(ours.contents & theirs.contents)
        smaller, larger = sorted((len(ours.contents), len(theirs.contents)))
        share = shared / (0.75 * smaller + 0.25 * larger)
        evidence = [Evidence(rule="columns", reason="they share columns", weight=round(4.5 * graded(share, 0, 0.7), 2))]
        if shared and ours.dimensions and ours.dimensions == theirs.dimensions and not a.is_listing:
            weight = 3.5 if kinship.is_series else 1.5
            evidence.append(Evidence(rule="grain", reason="the same labels tell their rows apart", weight=weight))
        if shared and kinship.title:
            evidence.append(
                Evidence(rule="caption", reason="their captions are alike", weight=round(2 * kinship.title, 2))
            )
        if frozenset((a, b)) in self.decided:
            evidence.append(Evidence(rule="decision", reason="a person merged two of their measures", weight=4.5))
        return Link(a, b, tuple(evidence))

    def _objection(self, link: Link[Family], small: Sequence[Family], large: Sequence[Family]) -> Evidence | None:
        reason = self._different_rows(link.a, link.b)
        for a in small:
            for b in large:
                reason = reason or self._counted_twice(a, b)
        return Evidence(rule="grain", reason=reason, veto=True) if reason else None

    def _different_rows(self, a: Family, b: Family) -> str | None:
        ours, theirs = self.outlines[a], self.outlines[b]
        if a.is_listing != b.is_listing and ours.dimensions != theirs.dimensions:
            return "one lists events and the other does not"
        if ours.dimensions and theirs.dimensions and ours.dimensions.isdisjoint(theirs.dimensions):
            return "their rows are labelled by different things"
        return None

    def _counted_twice(self, a: Family, b: Family) -> str | None:
        """Two breakdowns of one measure, or a breakdown and its summary, would both be met by one SUM."""
        ours, theirs = self.outlines[a], self.outlines[b]
        if ours.dimensions == theirs.dimensions or ours.periods.isdisjoint(theirs.periods):
            return None
        additive = any(c.column.additivity != "none" for c in ours.contents & theirs.contents)
        if additive and not (a.is_listing and b.is_listing):
            return f"{a.name} and {b.name} break the same figures down in two ways"
        return None
