"""Turns the links that stayed in doubt into questions, for a referee and then for people."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from strata_assets.matches.clustering import Grouping, Link
from strata_assets.matches.concepts import Concept
from strata_assets.matches.families import Family
from strata_assets.matches.labels import Label
from strata_assets.matches.naming import unit_of
from strata_assets.matches.records import Evidence, Kind, Member, Question, Side
from strata_assets.matches.referee import Referee
from strata_assets.matches.subjects import Issued
from strata_resources.files import digest

SHOWN = 5
REFEREE_WEIGHT = 2.0  # lifts any link that is worth asking about over the threshold

type Ask[T] = Callable[[Link[T], Sequence[T], Sequence[T]], Question]


def settle[T: Hashable](
    links: list[Link[T]], group: Callable[[list[Link[T]]], Grouping[T]], ask: Ask[T], referee: Referee | None
) -> tuple[Grouping[T], list[Question]]:
    """Groups by the links; then again with a referee's opinions, which thus meet every veto and decision."""

    def asked(grouping: Grouping[T]) -> list[tuple[Link[T], Question]]:
        of = grouping.partition.group
        return sorted(((x, ask(x, of(x.a), of(x.b))) for x in grouping.open), key=lambda pair: urgency(pair[1]))

    grouping = group(links)
    waiting = asked(grouping)
    if referee and waiting:
        opinions = {opinion.question: opinion for opinion in referee([question for _, question in waiting])}
        answered = [(link, opinions[question.key]) for link, question in waiting if question.key in opinions]
        grouping = group(links + [_backed(link, opinion.reason) for link, opinion in answered if opinion.same])
        find = grouping.partition.find
        denied = {frozenset((find(link.a), find(link.b))) for link, opinion in answered if not opinion.same}
        waiting = [(x, question) for x, question in asked(grouping) if frozenset((find(x.a), find(x.b))) not in denied]
    return grouping, [question for _, question in waiting]


def urgency(question: Question) -> tuple[int, str]:
    return -question.facts, question.key


def about_columns(link: Link[Concept], a: Sequence[Concept], b: Sequence[Concept]) -> Question:
    facts = min(sum(concept.count for concept in side) for side in (a, b))
    return _question("columns", link, (column_side(a), column_side(b)), facts, [c.member for c in (*a, *b)])


def about_labels(link: Link[Label], a: Sequence[Label], b: Sequence[Label]) -> Question:
    facts = min(sum(label.facts for label in side) for side in (a, b))
    members = [concept.member for label in (link.a, link.b) for concept in label.concepts]
    return _question("labels", link, (link.a.side(), link.b.side()), facts, members)


def about_families(link: Link[Family], a: Sequence[Family], b: Sequence[Family]) -> Question:
    facts = min(sum(concept.count for family in side for concept in family.measures) for side in (a, b))
    return _question("families", link, (_family_side(link.a), _family_side(link.b)), facts)


def about_subjects(link: Link[Issued], a: Sequence[Issued], b: Sequence[Issued]) -> Question:
    return _question("subjects", link, (link.a.side(), link.b.side()), min(len(link.a.facts), len(link.b.facts)))


def column_side(group: Sequence[Concept]) -> Side:
    group = sorted(group, key=lambda concept: concept.id)
    return Side(
        items=tuple(concept.id for concept in group),
        names=_some(" > ".join(concept.column.path) or concept.column.printed for concept in group),
        unit=unit_of(group),
        samples=_some(sample for concept in group for sample in concept.samples),
        captions=_some(concept.family.title for concept in group),
        documents=tuple(sorted({document for concept in group for document in concept.family.documents})),
    )


def _family_side(family: Family) -> Side:
    return Side(
        items=(family.name,),
        names=tuple(concept.printed for concept in family.concepts),
        samples=_some(sample for concept in family.dimensions for sample in concept.samples),
        captions=(family.title,),
        documents=tuple(sorted(family.documents)),
    )


def _some(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(texts)))[:SHOWN]


def _question[T](
    kind: Kind, link: Link[T], sides: tuple[Side, Side], facts: int, members: Iterable[Member] = ()
) -> Question:
    items = sorted(item for side in sides for item in side.items)
    ordered = tuple(sorted(set(members)))
    return Question(
        key=digest(ordered) if kind == "columns" else digest(kind, items, ordered[:1]),
        kind=kind,
        members=ordered,
        labels=tuple(items) if kind == "labels" else (),
        sides=sides,
        confidence=link.confidence,
        evidence=link.reasons,
        facts=facts,
    )


def _backed[T](link: Link[T], reason: str) -> Link[T]:
    return Link(link.a, link.b, (*link.evidence, Evidence(rule="referee", reason=reason, weight=REFEREE_WEIGHT)))
