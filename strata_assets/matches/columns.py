"""Groups the columns of all families into concepts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, product

from strata_assets.matches.buckets import pairs_sharing
from strata_assets.matches.clustering import WORTH_ASKING, Grouping, Link, cluster
from strata_assets.matches.concepts import Concept
from strata_assets.matches.decisions import Decisions, must_link
from strata_assets.matches.doubts import PROOF
from strata_assets.matches.evidence import Rule, weigh
from strata_assets.matches.families import Family
from strata_assets.matches.kinship import Kinships, Renaming
from strata_assets.matches.nomination import Nominee
from strata_assets.matches.pairs import Pair
from strata_assets.matches.records import Evidence
from strata_assets.matches.vetoes import OF_NAMES, OF_VALUES, first_veto
from strata_resources.errors import StrataError

CLEAR_LEAD = 0.3  # in log-odds


def link_columns(nominees: Iterable[Nominee], kinships: Kinships, rules: tuple[Rule, ...]) -> list[Link[Concept]]:
    def weighed(pair: Pair) -> Link[Concept] | None:
        link = weigh(pair, rules)
        return link if link.confidence >= WORTH_ASKING and not first_veto(pair) else None

    links = {(a, b): weighed(_pair(kinships, a, b)) for a, b in nominees}
    # Where two columns print equal figures, as a limit and its goal may, a reprint proves neither renaming.
    unrivalled = _doubt_rivals(list(filter(None, links.values())))
    kinships.renamings.update(renaming for link in unrivalled for renaming in _proven_renamings(link))
    for a, b in links if kinships.renamings else ():
        changes = _changes(a, b)
        if changes and changes <= kinships.renamings and not _proven_renamings(links[a, b]):
            links[a, b] = weighed(Pair(a, b, kinships.of(a.family, b.family), has_precedent=True))
    return _doubt_rivals(list(filter(None, links.values())))


def _changes(a: Concept, b: Concept) -> set[Renaming]:
    """The parts in which the paths of two measures of one series differ."""
    subjects = a.subjects & b.subjects if a.is_measure else ()
    parts = zip(reversed(a.path), reversed(b.path), strict=False)
    return {(min(subjects), frozenset(part)) for part in parts if subjects and part[0] != part[1]}


def _proven_renamings(link: Link[Concept] | None) -> set[Renaming]:
    """Figures that a later issue reprints or carries on, where nothing but the line's own header changed."""
    if not link or link.doubt or not link.a.tables.isdisjoint(link.b.tables) or link.a.path[-1] == link.b.path[-1]:
        return set()
    is_proven = any(one.rule in ("reprint", "succession") and one.weight > PROOF for one in link.evidence)
    changes = _changes(link.a, link.b) if is_proven and link.a.issues.keys().isdisjoint(link.b.issues) else set()
    return changes if len(changes) == 1 else set()


def _doubt_rivals(links: list[Link[Concept]]) -> list[Link[Concept]]:
    """A column that fits two columns of one table about as well, under another name, is sure of neither."""
    weights = defaultdict(list)
    for link in (link for link in links if not link.doubt):
        weights[link.a, link.b.family].append((link.b, link.weight))
        weights[link.b, link.a.family].append((link.a, link.weight))

    def has_rival(link: Link[Concept]) -> bool:
        if link.doubt or not link.a.is_measure or link.a.name.spelling == link.b.name.spelling:
            return False
        return any(
            other is not partner and other.stands_beside(partner) and weight > link.weight - CLEAR_LEAD
            for one, partner in ((link.a, link.b), (link.b, link.a))
            for other, weight in weights[one, partner.family]
        )

    return [
        replace(link, doubt="another column of that table fits as well") if has_rival(link) else link for link in links
    ]


def group_columns(
    concepts: Mapping[str, Concept], links: Iterable[Link[Concept]], kinships: Kinships, decisions: Decisions
) -> Grouping[Concept]:
    check_joinable(concepts, decisions)
    return cluster(concepts, links, partial(objection, kinships), decisions.about("columns"))


def check_joinable(concepts: Mapping[str, Concept], decisions: Decisions) -> None:
    """Refuses the decisions that would put a measure and a label, or two cells of one row, in one column."""
    joining = [decision for decision in decisions.about("columns") if decision.same]
    for ids in must_link(joining).groups():
        group = [concepts[one] for one in sorted(ids) if one in concepts]
        faults = [f"they hold {a.kind} and {b.kind}" for a, b in pairwise(group) if a.is_measure != b.is_measure]
        faults += [f"{a.id} and {b.id} stand in one table" for a, b in pairs_sharing(group, lambda one: one.tables)]
        if faults:
            blamed = " and ".join(str(decision) for decision in joining if decision.same[0] in ids)
            raise StrataError(f"These columns cannot be one, since {faults[0]}: decision {blamed}.")


def objection(
    kinships: Kinships, link: Link[Concept], small: Sequence[Concept], large: Sequence[Concept]
) -> Evidence | None:
    """A veto between any two members keeps two groups apart, so that no chain of pairs can join them."""
    families = {concept.family for concept in small}
    together = [(a, b) for b in large if b.family in families for a in small if a.stands_beside(b)]
    ours, theirs = _variants(small), _variants(large)
    # A variant that the other group already holds is no news, even if only a person's decision put it there.
    new = product((ours[key] for key in ours if key not in theirs), (theirs[key] for key in theirs if key not in ours))
    for a, b in (*together, *new):
        if veto := first_veto(_pair(kinships, a, b), OF_NAMES):
            return veto
    for a, b in _overlapping(small, large) if link.a.is_measure else ():
        if veto := first_veto(_pair(kinships, a, b), OF_VALUES):
            return veto
    return None


def _pair(kinships: Kinships, a: Concept, b: Concept) -> Pair:
    return Pair(a, b, kinships.of(a.family, b.family))


def _variants(group: Sequence[Concept]) -> dict[object, Concept]:
    """One member for each way in which the group is printed."""
    return {(c.name.key, c.column.unit, c.column.semantic_type, c.is_unnamed, c.section): c for c in group}


def _overlapping(small: Sequence[Concept], large: Sequence[Concept]) -> Iterator[tuple[Concept, Concept]]:
    for a in small:
        yield from ((a, b) for b in large if not a.subjects.isdisjoint(b.subjects) and _meet(a.family, b.family))


def _meet(a: Family, b: Family) -> bool:
    return not (a.documents.keys().isdisjoint(b.documents) and a.keys.isdisjoint(b.keys))
