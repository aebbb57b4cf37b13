"""Groups families whose rows are of one kind. Each group becomes one object type."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from strata_assets.matches.buckets import pairs_sharing
from strata_assets.matches.clustering import DECIDED, Grouping, Link, cluster
from strata_assets.matches.concepts import Concept
from strata_assets.matches.decisions import Decisions
from strata_assets.matches.families import Family
from strata_assets.matches.kinship import Kinships
from strata_assets.matches.meanings import graded
from strata_assets.matches.records import Evidence, Side
from strata_assets.matches.words import overlap

COUNTERPARTS = Evidence(
    rule="counterparts", reason="of two publishers' tables, each is most like the other", weight=1.8
)
FEWEST_SHARED = 3
SAME_TOTAL = 0.002  # the share by which rounded parts may miss
MANY_COLUMNS = 24  # wider tables need share no more than tables of this width
SAME_COLUMNS = 0.9
FEW_MEASURES = 2  # one more match may then decide a family's type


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
        self.concepts = {concept.id: concept for family in families for concept in family.concepts}
        self.decided = {
            frozenset((x.a.family, x.b.family)) for x in columns.made if DECIDED in x.evidence and x.a.is_measure
        }
        self.met = [(link.a.family, link.b.family) for link in columns.made]
        self.find = find = columns.partition.find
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
        met = {*pairs_sharing(ordered, lambda f: [*self.outlines[f].contents, (min(f.subjects), f.gist)]), *self.met}
        kept = set(self.families)
        pairs = {(a, b) if a.name < b.name else (b, a) for a, b in met if a is not b and a in kept and b in kept}
        return self._with_counterparts(
            [self._weigh(a, b) for a, b in sorted(pairs, key=lambda p: (p[0].name, p[1].name))]
        )

    def _with_counterparts(self, links: list[Link[Family]]) -> list[Link[Family]]:
        """Two publishers' income statements share few lines, but more with each other than with any other table."""
        best: dict[tuple[Family, str], float] = defaultdict(lambda: -math.inf)
        for link in links:
            for ours, theirs in ((link.a, link.b), (link.b, link.a)):
                best[ours, min(theirs.subjects)] = max(best[ours, min(theirs.subjects)], link.weight)

        def are_counterparts(link: Link[Family]) -> bool:
            a, b = link.a, link.b
            if (
                self.kinships.of(a, b).is_series
                or len(self.outlines[a].contents & self.outlines[b].contents) < FEWEST_SHARED
            ):
                return False
            return link.weight == best[a, min(b.subjects)] == best[b, min(a.subjects)]

        return [Link(x.a, x.b, (*x.evidence, COUNTERPARTS)) if are_counterparts(x) else x for x in links]

    def group(self, links: list[Link[Family]], decisions: Decisions) -> Grouping[Family]:
        items = {family.name: family for family in self.families}
        return cluster(items, links, self._objection, decisions.about("families"))

    def would_change(self, sides: Sequence[Side], types: Grouping[Family]) -> bool:
        """Whether merging two groups of columns could change a view. Between two settled types it cannot."""
        ours, theirs = ([self.concepts[item].family for item in side.items] for side in sides)
        if {types.partition.find(family) for family in ours} & {types.partition.find(family) for family in theirs}:
            return True
        is_measure = self.concepts[sides[0].items[0]].is_measure
        return is_measure and any(len(family.measures) <= FEW_MEASURES for family in (*ours, *theirs))

    def _weigh(self, a: Family, b: Family) -> Link[Family]:
        ours, theirs, kinship = self.outlines[a], self.outlines[b], self.kinships.of(a, b)
        shared = len(ours.contents & theirs.contents)
        smaller, larger = sorted((len(ours.contents), len(theirs.contents)))
        share = shared / min(0.75 * smaller + 0.25 * larger, MANY_COLUMNS)
        evidence = [Evidence(rule="columns", reason="they share columns", weight=round(4.5 * graded(share, 0, 0.6), 2))]
        if shared and ours.dimensions and ours.dimensions == theirs.dimensions and not a.is_listing:
            weight = 3.5 if kinship.is_series else 1.5
            evidence.append(Evidence(rule="grain", reason="the same labels tell their rows apart", weight=weight))
        elif shared and ours.dimensions & theirs.dimensions and kinship.units_go_by_row:
            evidence.append(Evidence(rule="grain", reason="both list parameters, each in its own unit", weight=3))
        if shared and kinship.title:
            evidence.append(
                Evidence(rule="caption", reason="their captions are alike", weight=round(2.5 * kinship.title, 2))
            )
        if a.gist and a.gist == b.gist and kinship.in_one_document and self._continue_each_other(a, b):
            evidence.append(
                Evidence(rule="rows", reason="under one caption, they give the same rows other measures", weight=5)
            )
        if frozenset((a, b)) in self.decided:
            evidence.append(Evidence(rule="decision", reason="a person merged two of their measures", weight=4.5))
        return Link(a, b, tuple(evidence))

    def _continue_each_other(self, a: Family, b: Family) -> bool:
        """A table too wide for its page is printed in parts."""
        names = {concept.name.key for concept in a.measures}
        has_namesakes = any(concept.name.key in names for concept in b.measures)
        return (
            bool(a.measures and b.measures)
            and not has_namesakes
            and a.bases == b.bases
            and len(a.keys & b.keys) > max(0.8 * min(len(a.keys), len(b.keys)), 3)
        )

    def _objection(self, link: Link[Family], small: Sequence[Family], large: Sequence[Family]) -> Evidence | None:
        reason = self._different_rows(link.a, link.b)
        for a in small:
            for b in large:
                reason = reason or self._counted_twice(a, b)
        return Evidence(rule="grain", reason=reason, veto=True) if reason else None

    def _different_rows(self, a: Family, b: Family) -> str | None:
        ours, theirs = self.outlines[a], self.outlines[b]
        if a.is_listing != b.is_listing and ours.dimensions != theirs.dimensions and not self._are_one_layout(a, b):
            return "one lists events and the other does not"
        kinship = self.kinships.of(a, b)
        shared = ours.contents & theirs.contents
        is_alike = (kinship.units_go_by_row or not kinship.is_series) and len(shared) >= FEWEST_SHARED
        # Each employer has its own words for the rungs of its pay scale.
        is_alike |= not kinship.is_series and any(one.name.key == ("salary",) for one in shared)
        if ours.dimensions and theirs.dimensions and ours.dimensions.isdisjoint(theirs.dimensions) and not is_alike:
            return "their rows are labelled by different things"
        return None

    def _are_one_layout(self, a: Family, b: Family) -> bool:
        """An issue with few entries may not show that its table is a listing. A summary has fewer columns."""
        ours, theirs = ({self.find(concept) for concept in family.concepts} for family in (a, b))
        kinship = self.kinships.of(a, b)
        return kinship.is_series and not kinship.in_one_document and overlap(ours, theirs) >= SAME_COLUMNS

    def _share_a_total(self, a: Family, b: Family) -> bool:
        """Whether other members of one document add up to the same, as securities do by kind and by maturity."""
        if not self.kinships.of(a, b).in_one_document or not a.spellings or overlap(a.spellings, b.spellings) >= 0.5:
            return False
        theirs = {self.find(concept): concept.sums for concept in b.measures}
        sums = [(c.sums, theirs[self.find(c)]) for c in a.measures if self.find(c) in theirs]
        close = [math.isclose(x[key], y[key], rel_tol=SAME_TOTAL) for x, y in sums for key in x if x[key] and y[key]]
        return 2 * sum(close) > len(close)

    def _counted_twice(self, a: Family, b: Family) -> str | None:
        """Two breakdowns of one measure, or a breakdown and its summary, would both be met by one SUM."""
        ours, theirs = self.outlines[a], self.outlines[b]
        if ours.periods.isdisjoint(theirs.periods):
            return None
        if ours.dimensions == theirs.dimensions:
            return f"{a.name} and {b.name} share out one total in two ways" if self._share_a_total(a, b) else None
        are_events = (a.is_listing and b.is_listing) or (a.is_listing != b.is_listing and self._are_one_layout(a, b))
        additive = [concept.column.additivity != "none" for concept in ours.contents & theirs.contents]
        if 2 * sum(additive) > len(additive) and not are_events:
            return f"{a.name} and {b.name} break the same figures down in two ways"
        return None
