"""Concept identity: which subjects, columns, row labels and families are the same."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from strata_assets.matches import questions
from strata_assets.matches.alignment import aligned_links
from strata_assets.matches.clustering import Grouping, Link
from strata_assets.matches.columns import group_columns
from strata_assets.matches.concepts import Concept
from strata_assets.matches.decisions import Decisions, check_together
from strata_assets.matches.families import Family
from strata_assets.matches.gathering import gather
from strata_assets.matches.kinds import Kinds
from strata_assets.matches.kinship import Kinships
from strata_assets.matches.label_evidence import link_labels
from strata_assets.matches.labels import group_labels, read_labels, spell_labels
from strata_assets.matches.meanings import Embeds, Meanings
from strata_assets.matches.naming import leader, name_groups, unit_of
from strata_assets.matches.questions import settle
from strata_assets.matches.records import Cluster, Evidence, Matches, MatchGroup, Question, Status, Transformation
from strata_assets.matches.referee import Referee
from strata_assets.matches.subjects import Series, spell_subjects
from strata_assets.matches.translations import find_translations
from strata_assets.matches.units import exact_factor
from strata_assets.profiles.records import DocumentProfile
from strata_resources.files import digest

MOST_EVIDENCE = 20  # reasons kept for a group; a thousand families repeat the same few
REJECTED = Evidence(rule="decision", reason="a person decided that they differ", veto=True)


def match(
    documents: Sequence[DocumentProfile], decisions: Decisions, embedder: Embeds, referee: Referee | None = None
) -> Matches:
    series = Series(documents)
    issues, queue = settle(
        series.links(), lambda links: series.group(links, decisions), questions.about_subjects, referee
    )
    subjects = spell_subjects(issues)
    translations = find_translations(documents)
    families = gather(documents, subjects, translations)
    kinships = relate(families, embedder)
    concepts = {concept.id: concept for family in families for concept in family.concepts}
    columns, doubts = settle(
        aligned_links(families, kinships, decisions),
        lambda links: group_columns(concepts, links, kinships, decisions),
        questions.about_columns,
        referee,
    )
    kinds = Kinds(families, columns, kinships)
    types, asked = settle(kinds.links(), lambda links: kinds.group(links, decisions), questions.about_families, referee)
    clusters = _clusters(types)
    doubts = [doubt for doubt in doubts if doubt.facts and kinds.would_change(doubt.sides, types)]
    queue += doubts + asked

    groups = sorted(
        (sorted(group, key=lambda c: c.member) for group in columns.partition.groups()), key=lambda g: g[0].member
    )
    kind_of = {family: number for number, found in enumerate(clusters) for family in found.families}
    given = {d.column: d.name for d in decisions.about("columns") if d.column and d.name}
    links = columns.links_by_group()
    confirmed = []
    for group, names in zip(groups, name_groups(groups, kind_of, given), strict=True):
        spellings, asked = _match_labels(group, decisions, referee)
        queue += asked
        confirmed.append(_confirmed(group, names, links.get(columns.partition.find(group[0]), []), spellings))
        confirmed[-1].named_by_person = any(concept.id in given for concept in group)
    unmade = {group.key: group for group in _unmade(doubts, decisions, concepts)}
    return Matches(
        groups=[*confirmed, *unmade.values()],
        clusters=clusters,
        subjects=subjects,
        queue=sorted(queue, key=questions.urgency),
        translations=dict(sorted(translations.items())),
    )


def relate(families: Sequence[Family], embedder: Embeds) -> Kinships:
    """Embeds captions and columns of text; a measure's name waits until it needs a partner.

    With one family there is nothing to compare, and the model is never loaded.
    """
    texts = [family.gist or family.portrait for family in families]
    texts += [text for family in families for c in family.texts for text in (c.gist, c.portrait)]
    return Kinships(Meanings(embedder, texts if len(families) > 1 else ()))


def _match_labels(
    group: Sequence[Concept], decisions: Decisions, referee: Referee | None
) -> tuple[dict[str, str], list[Question]]:
    ids = {concept.id for concept in group}
    decided = [decision for decision in decisions.about("labels") if decision.column in ids]
    has_members = any(c.column.role == "label" and not c.is_bookkeeping for c in group)
    if group[0].kind != "labels" or not (has_members or decided):
        return {}, []
    check_together(decided)
    labels = read_labels(group)
    members, asked = settle(
        link_labels(labels), lambda links: group_labels(labels, links, decided), questions.about_labels, referee
    )
    return spell_labels(members), asked


def _confirmed(
    group: Sequence[Concept], names: Mapping[Concept, str], links: list[Link[Concept]], spellings: Mapping[str, str]
) -> MatchGroup:
    unit = unit_of(group)
    factors = [exact_factor(concept.column.unit, unit) for concept in group]
    if None in factors or any(len(concept.units) > 1 for concept in group):  # each value keeps its own unit
        unit, factors = None, [Decimal(1)] * len(group)
    members, name = tuple(concept.member for concept in group), names[leader(group)]
    return MatchGroup(
        key=digest(members),
        name=name,
        members=members,
        status="confirmed",
        confidence=min((link.confidence for link in links), default=1),
        evidence=_evidence(links),
        transformations=tuple(
            Transformation(
                member=concept.member,
                factor=factor or Decimal(1),
                labels={label: spellings[label] for label in sorted(concept.labels.keys() & spellings.keys())},
                name="" if names[concept] == name else names[concept],
            )
            for concept, factor in zip(group, factors, strict=True)
        ),
        unit=unit,
    )


def _unmade(doubts: list[Question], decisions: Decisions, concepts: Mapping[str, Concept]) -> Iterator[MatchGroup]:
    """The merges that wait for review, and those that a person turned down."""

    def unmade(ids: Iterable[str], status: Status, confidence: float, evidence: tuple[Evidence, ...]) -> MatchGroup:
        group = sorted((concepts[one] for one in set(ids)), key=lambda concept: concept.member)
        members = tuple(concept.member for concept in group)
        return MatchGroup(
            key=digest(members),
            name=name_groups([group], {}, {})[0][group[0]],
            members=members,
            status=status,
            confidence=confidence,
            evidence=evidence,
            transformations=tuple(Transformation(member=member) for member in members),
        )

    for question in doubts:
        yield unmade(map(str, question.members), "review", question.confidence, question.evidence)
    for decision in decisions.about("columns"):
        sides = [present for side in decision.sides if (present := [item for item in side if item in concepts])]
        if len(sides) > 1:
            yield unmade((item for side in sides for item in side), "rejected", 0, (REJECTED,))


def _clusters(types: Grouping[Family]) -> list[Cluster]:
    links = types.links_by_group()
    found = [
        Cluster(families=tuple(sorted(family.name for family in group)), evidence=_evidence(links.get(group[0], [])))
        for group in types.partition.groups()
    ]
    return sorted(found, key=lambda one: one.families)


def _evidence[T](links: Iterable[Link[T]]) -> tuple[Evidence, ...]:
    """Each reason once, starting with the weakest link's, which sets the confidence."""
    reasons: dict[str, Evidence] = {}
    for link in sorted(links, key=lambda link: link.confidence):
        for evidence in link.evidence:
            reasons.setdefault(evidence.reason, evidence)
    return tuple(reasons.values())[:MOST_EVIDENCE]
