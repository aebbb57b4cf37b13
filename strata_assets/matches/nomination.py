"""Which columns are worth comparing. Nomination decides nothing, so it is generous, but linear."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import product

from rapidfuzz.fuzz import ratio

from strata_assets.matches.buckets import pairs_sharing
from strata_assets.matches.concepts import Concept
from strata_assets.matches.families import Family
from strata_assets.matches.kinship import ALIKE, FEW_LEFT, Kinship, Kinships
from strata_assets.matches.names import Name
from strata_assets.matches.numbers import is_distinctive

type Nominee = tuple[Concept, Concept]

KIN = 8  # families whose leftover columns are compared with each family's
LEAST_KINSHIP = 0.25
FEW = 16  # leftover pairs of two families; up to this many, all are nominated
BEST = 2  # beyond that, each column's best
BEARERS = 3  # of the columns with one text, those that stand for it among its neighbours


def nominate(families: Sequence[Family], kinships: Kinships) -> list[Nominee]:
    # Like families come side by side, so that a window over a full bucket holds the likeliest partners.
    ordered = sorted(families, key=lambda family: (min(family.subjects), family.gist, family.name))
    concepts = [concept for family in ordered for concept in family.concepts]
    nominees = {
        *pairs_sharing(concepts, _name_keys),
        *pairs_sharing(concepts, _value_keys, window=4),
        *_by_embedding(concepts, kinships, lambda concept: concept.portrait),
    }
    nominees.update(pair for family in ordered for pair in _within(family))
    kin = _kin(ordered, nominees, kinships)
    kinships.meanings.learn(concept.gist for kinship in kin if _may_rename(kinship) for concept in kinship.slots)
    nominees.update(_by_embedding(concepts, kinships, lambda concept: concept.gist))
    for kinship in kin:
        nominees.update(_by_neighbours(kinship))
    kept = {
        (a, b) if a.id < b.id else (b, a)
        for a, b in nominees
        if a.kind == b.kind and a is not b and not a.stands_beside(b)
    }
    return sorted(kept, key=lambda pair: (pair[0].id, pair[1].id))


def _may_rename(kinship: Kinship) -> bool:
    """Whether the meaning of two tables' leftover names could count for anything. Embedding is the dearest step."""
    return kinship.strength() >= ALIKE and (not kinship.is_series or kinship.leftovers <= 2 * FEW_LEFT)


def _within(family: Family) -> Iterator[Nominee]:
    """The lines of a statement that only some of its issues print, and that share a word or are few."""
    passing = [concept for concept in family.measures if len(concept.tables) < len(family.tables)]
    return pairs_sharing(passing, lambda concept: set(concept.name.words) if len(passing) > FEW_LEFT else [family])


def _name_keys(concept: Concept) -> set[Hashable]:
    names = [name for name in concept.endings if name.words]
    return {key for name in names for key in (name.key, name.spelling, _unqualified(name))} or {concept.column.key}


def _unqualified(name: Name) -> tuple[str, ...]:
    return tuple(word for word in name.key if word not in ("total", "net")) or name.key


def _value_keys(concept: Concept) -> set[Hashable]:
    prints = {(key, value) for key, found in concept.facts.items() for value in found.values() if is_distinctive(value)}
    return {*prints, *concept.spellings}


def _by_embedding(concepts: list[Concept], kinships: Kinships, text: Callable[[Concept], str]) -> Iterator[Nominee]:
    bearers = defaultdict(list)
    for concept in concepts:
        bearers[text(concept)].append(concept)
    for one, other in kinships.meanings.mutual_neighbours(bearers):
        yield from product(bearers[one][:BEARERS], bearers[other][:BEARERS])


def _kin(families: list[Family], nominees: Iterable[Nominee], kinships: Kinships) -> list[Kinship]:
    """Each family's closest, among those with which it shares nominees, or words in captions and labels."""
    votes = Counter(frozenset((a.family, b.family)) for a, b in nominees if a.family is not b.family)
    votes.update(map(frozenset, pairs_sharing(families, lambda family: family.topic | family.label_words, window=4)))
    by_gist = {family.gist or family.portrait: family for family in families}
    votes.update(frozenset((by_gist[a], by_gist[b])) for a, b in kinships.meanings.mutual_neighbours(by_gist))
    candidates = defaultdict(list)
    for (a, b), count in votes.items():
        candidates[a].append((-count, b.name, b))
        candidates[b].append((-count, a.name, a))
    kin: dict[Kinship, None] = {}
    for family in families:
        likely = [kinships.of(family, other) for *_, other in nsmallest(3 * KIN, candidates[family])]
        kin |= dict.fromkeys(sorted(likely, key=lambda kinship: -kinship.strength())[:KIN])
    return [kinship for kinship in kin if kinship.strength() >= LEAST_KINSHIP]


def _by_neighbours(kinship: Kinship) -> Iterator[Nominee]:
    """In two like tables, the columns that answer to each other, and the best partners of the rest."""
    yield from kinship.anchors.items()
    yield from kinship.heirs.items() if kinship.is_series else ()
    ours, theirs = (
        [c for c in (*family.measures, *family.texts) if c not in kinship.anchors] for family in (kinship.a, kinship.b)
    )
    if len(ours) * len(theirs) <= FEW:
        yield from product(ours, theirs)
        return

    def distance(a: Concept, b: Concept) -> float:
        same_slot = kinship.slots[a] == kinship.slots[b]
        return -(
            ratio(a.name.spelling, b.name.spelling) / 100 + same_slot / 2 + kinship.meanings.similarity(a.gist, b.gist)
        )

    clues = {c: {kinship.slots[c], *(word[:2] for word in c.name.words)} for c in (*ours, *theirs)}
    likely = (
        (a, b)
        for a, b in product(ours, theirs)
        if a.kind == b.kind and (not a.is_measure or not clues[a].isdisjoint(clues[b]))
    )
    ranked = sorted(likely, key=lambda pair: distance(*pair))
    seen = Counter[Concept]()
    for a, b in ranked:
        if seen[a] < BEST and seen[b] < BEST:
            seen.update((a, b))
            yield a, b
