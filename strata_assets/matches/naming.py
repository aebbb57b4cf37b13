"""What a data engineer would call each group's column, in each object type that has it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations

from strata_assets.matches.concepts import Concept
from strata_assets.matches.headings import is_member_of, is_repeat, needs_heading, only_groups, path_of, shift_of
from strata_assets.matches.names import contrast, read_name
from strata_assets.matches.phrases import Words, before_by, fitted, is_vague, opening, topic, trimmed, words_of
from strata_assets.matches.rows import total_line
from strata_assets.matches.signs import positive_first
from strata_assets.matches.standards import is_pay
from strata_assets.matches.units import is_vaguer
from strata_assets.matches.words import FILLERS, LEGAL_FORMS, LOST_LETTERS, proper_nouns, stem, words
from strata_assets.profiles.words import ACCOUNT, MONEY, POSITION, TOTAL, plain

MOSTLY = 3
FROM_CAPTION = 44  # characters
RIVALS_TRIED = 20
MOST_VOTERS = 200  # keeps a group that a thousand types share linear
ONE_SIDED = frozenset({"used", "loss", "decrease"})
BY_HEADING, BY_NEIGHBOUR, BY_SIGN, BY_CAPTION = range(4)  # the ways to tell namesakes apart, best first

_NUMBERED = re.compile(r"([^\W\d_]{4,}) ?\d")


@dataclass(eq=False)
class _Column:
    """The members of one group in one object type."""

    members: list[Concept]
    name: str
    fuller: list[tuple[int, str]]


def name_groups(
    groups: Sequence[Sequence[Concept]], kind_of: Mapping[str, int], given: Mapping[str, str]
) -> list[dict[Concept, str]]:
    """Each member's name, in the words of its own type's tables. `kind_of` numbers types; `given` are people's."""
    kinds: dict[int | None, list[_Column]] = defaultdict(list)
    for group in groups:
        chosen = next((given[concept.id] for concept in group if concept.id in given), None)
        parts = defaultdict(list)
        for concept in group:
            parts[kind_of.get(concept.family.name)].append(concept)
        for kind, members in parts.items():
            kinds[kind].append(_Column(members, chosen, []) if chosen else _named(members, group[:MOST_VOTERS]))
    for columns in kinds.values():
        while _part_namesakes(columns):
            pass
    names = {concept: one.name for columns in kinds.values() for one in columns for concept in one.members}
    return [{concept: names[concept] for concept in group} for group in groups]


def _part_namesakes(columns: list[_Column]) -> bool:
    """Namesakes all say more, since the plain name would fit either. A unit will tell them apart as well."""
    bearers = defaultdict(list)
    for column in columns:
        bearers[column.name, unit_of(column.members)].append(column)
    clashes = [own for own in bearers.values() if len(own) > 1 and any(column.fuller for column in own)]
    for own in clashes:
        way = min(column.fuller[0][0] for column in own if column.fuller)
        names = [one.fuller.pop(0)[1] if one.fuller and one.fuller[0][0] == way else one.name for one in own]
        for column, name in zip(own, names, strict=True) if len(set(names)) > 1 else ():
            column.name = name
    return bool(clashes)


def leader(group: Sequence[Concept], beside: Sequence[Concept] = ()) -> Concept:
    """The member whose name the group takes: in full, true of either sign, and in the words of most publishers.

    Those `beside` it, in other types, only vote.
    """
    # What one table in ten prints above its stub is more likely a caption or a first label than its name.
    unnamed = [concept for concept in group if concept.is_unnamed and not concept.is_measure]
    if len(unnamed) > MOSTLY * max(Counter(c.name.key for c in group if not c.is_unnamed).values(), default=0):
        keys = Counter(concept.column.key for concept in unnamed)
        return min(unnamed, key=lambda concept: (-keys[concept.column.key], concept.id))
    documents, subjects = Counter[str](), defaultdict[tuple[str, ...], set[str]](set)
    for concept in dict.fromkeys((*group, *beside)):
        documents[concept.name.spelling] += len(concept.family.documents)
        subjects[concept.name.key] |= concept.subjects

    def rank(c: Concept) -> tuple[bool, bool, bool, int, bool, int, int, str]:
        name = c.name
        is_clipped = bool(name.clipped) or LOST_LETTERS in name.text or any(_clips(c, x) for x in group[:RIVALS_TRIED])
        said = words(name.text)
        is_one_sided = not ONE_SIDED.isdisjoint(said) and not contrast(said, said)
        is_usual = set(said).issuperset(name.words)  # not just a known wording of it
        support = -len(subjects[name.key]), not is_usual, -documents[name.spelling]
        return c.is_unnamed, is_clipped, is_one_sided, *support, len(name.words), c.id

    return min(group, key=rank)


def _clips(short: Concept, long: Concept) -> bool:
    ours, theirs = short.name.spelling, long.name.spelling
    is_short = len(ours) <= 4 < len(theirs) and ours[:1] == theirs[:1] and len(theirs) >= 2 * len(ours)
    return is_short and not long.is_unnamed and not set(short.name.words) < set(long.name.words)


def unit_of(group: Sequence[Concept]) -> str | None:
    """The one that most documents print. `USD` stands for `$` only if every subject that prints `$` prints it too."""
    documents, subjects = Counter[str](), defaultdict[str, set[str]](set)
    for concept in group:
        if unit := concept.column.unit:
            documents[unit] += len(concept.family.documents)
            subjects[unit] |= concept.subjects
    for vague, exact in permutations(subjects, 2):
        if is_vaguer(vague, exact):
            del documents[vague if subjects[vague] <= subjects[exact] else exact]
    return min(documents, key=lambda unit: (-documents[unit], unit), default=None)


def _named(members: list[Concept], group: Sequence[Concept]) -> _Column:
    concept = leader(members, group)
    if not concept.is_measure and (word := _said_by_labels(concept, members)):
        return _Column(members, word, [])
    if is_pay(concept.name):
        return _Column(members, _name([words_of(concept.name.usual)], concept), [])
    if concept.is_unnamed:
        said = _measured(concept, members) if concept.is_measure else words_of(concept.name.text)
        whole = topic(concept.family.title, concept.family.publishers) if concept.is_measure else []
        return _Column(members, _name([said], concept), [(BY_CAPTION, _name([whole], concept))] * bool(whole))
    *above, own = map(plain, path_of(concept.column))
    headings = [heading for heading in above if not _is_publisher(heading, concept)]
    needed = _needed(headings, own, concept, members)
    parts = _parts([*needed, own])
    fuller = [
        (BY_HEADING, _name(_parts([*needed[:at], *headings[at:], own]), concept))
        for at in reversed(range(len(headings)))
    ]
    if is_repeat(concept.column) and (before := _neighbour(concept)):
        fuller.append((BY_NEIGHBOUR, _name([*parts, before], concept)))
    if concept.is_measure and all(member.sign < 0 for member in members):  # another publisher prints it with none
        fuller.append((BY_SIGN, _name([*parts, ["negative"]], concept)))
    if caption := opening(topic(concept.family.title, concept.family.publishers), FROM_CAPTION):
        fuller.append((BY_CAPTION, _name([caption, *parts], concept)))
    return _Column(members, _name(parts, concept), fuller)


def _parts(path: list[str]) -> list[Words]:
    return [topic(part) if part.endswith("as follows") else words_of(positive_first(part)) for part in path if part]


def _needed(headings: list[str], own: str, concept: Concept, members: list[Concept]) -> list[str]:
    """For each heading, as much of it as the name needs."""
    needed = [shift_of(heading, own, concept.column) for heading in headings]
    for at in [at for at, heading in enumerate(headings) if read_name(heading).key in concept.section][-1:]:
        if not only_groups(headings[at]) and not set(words(headings[at])) <= set(words(own)):
            needed[at] = needed[at] or headings[at]
    top, at = own, len(headings)
    has_namesake = _has_namesake(concept) and not any(needed)
    while at and (needs_heading(top) or (has_namesake and top == own)):
        at -= 1
        needed[at] = top = headings[at]
    if at and concept.is_measure and not any(needed[:at]) and is_member_of(headings[at - 1], top):
        said = set(words(headings[at - 1]))
        if all(not said.isdisjoint(member.endings[-1].words) for member in members):
            needed[at - 1] = headings[at - 1]
    return needed


def _has_namesake(concept: Concept) -> bool:
    """Whether its table prints its header under another heading too, for figures in the same unit."""
    return any(
        other.path != concept.path and other.column.unit == concept.column.unit and other.stands_beside(concept)
        for other in concept.family.by_header[concept.path[-1]]
    )


def _name(parts: list[Words], concept: Concept) -> str:
    """A heading leaves out the words with which the next part opens."""
    kept = []
    for part, below in pairwise([*parts, []]):
        echo = next((n for n in range(len(part), 0, -1) if part[-n:] == below[:n]), 0)
        kept.append([] if set(part) <= set(below) else part[: len(part) - echo])
    name = fitted([part for part in kept if part] or [words_of(concept.column.key) or ["value"]])
    return name if name[0].isalpha() else f"n_{name}"


def _is_publisher(heading: str, concept: Concept) -> bool:
    said = set(words_of(heading)) - LEGAL_FORMS
    return any(said == set(words_of(name)) - LEGAL_FORMS for name in concept.family.publishers)


def _neighbour(concept: Concept) -> Words:
    """A header that is printed twice belongs to what stands before it."""
    measures = concept.family.measures
    if not concept.is_measure or not (at := measures.index(concept)):
        return []
    return ["after"] * (concept.column.origin == "row") + words_of(plain(measures[at - 1].column.printed))


def _measured(concept: Concept, members: list[Concept]) -> Words:
    """What a measure with no header holds: the revenue of "Revenue by market", or of the row "Total revenue"."""
    family = concept.family
    caption = topic(family.title, family.publishers)
    for title in {member.family.title for member in members}:  # a site that only some captions name is no measure
        elsewhere = set(proper_nouns(family.title)) - set(words_of(title))
        caption = trimmed([word for word in caption if word not in elsewhere])
    ordinal = words_of(concept.column.printed) if concept.column.printed.isdigit() else []
    if before_by(caption) == caption and concept.column.semantic_type == "currency" and concept.is_sole:
        for text in _stub_and_totals(concept):
            said = words_of(TOTAL.removed(plain(text)))
            if (ACCOUNT.within(text) or MONEY.within(text)) and not POSITION.within(text) and not is_vague(said):
                return opening(said, FROM_CAPTION)
    said = opening(before_by(caption), FROM_CAPTION)
    if len(concept.units) > 1 or is_vague(said):  # each row names its own measure, or the caption names none
        header = "" if concept.column.path == (family.title,) else plain(concept.column.printed)
        return words_of(header) or ["value"]
    return [*(said[:-1] if len(said) > 1 and stem(said[-1]) in FILLERS else said), *ordinal]


def _stub_and_totals(concept: Concept) -> Iterator[str]:
    yield total_line(concept.family.tables[-1])
    yield from (label.column.printed for label in concept.family.dimensions[-1:])


def _said_by_labels(concept: Concept, members: list[Concept]) -> str | None:
    """Under no header, or under one that most publishers do not print, "Band 1" and "Band 2" are bands."""
    subjects = {subject for member in members for subject in member.subjects}
    said = set() if concept.is_unnamed else set(concept.name.words)
    agreeing = {one for m in members if not said.isdisjoint(m.name.words) for one in m.subjects}
    if 2 * len(agreeing) > len(subjects) or concept.is_bookkeeping:
        return None
    labels = {label for member in members for label in member.labels}
    numbered = Counter(found[1].casefold() for label in labels if (found := _NUMBERED.match(label)))
    for word, count in numbered.most_common(1):
        if count > 1 and 2 * sum(word in label.casefold() for label in labels) >= len(labels):
            return "_".join(words_of(word))
    return None
