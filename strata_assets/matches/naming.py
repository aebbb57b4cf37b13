"""A group's name, as a data engineer would have chosen it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations

from strata_assets.matches.families import Concept
from strata_assets.matches.values import is_vaguer
from strata_assets.matches.words import LOST_LETTERS, caption_words
from strata_assets.profiles.words import plain, slug

MOSTLY = 3
BRIEF = 5  # words
LONGEST = 60  # PostgreSQL, a common next stop, cuts names at 63


def snake(text: str) -> str:
    name = slug(plain(text).replace("(s)", "").replace("&", " and ").replace("'", "").replace("’", ""))
    return name if len(name) <= LONGEST else name[: LONGEST + 1].rpartition("_")[0] or name[:LONGEST]


def leader(group: Sequence[Concept]) -> Concept:
    """The member whose name and unit the group takes: named in full, and in most documents."""
    documents = Counter[str]()
    for concept in group:
        documents[concept.name.spelling] += len(concept.family.documents)

    # What one table in ten prints above its stub is more likely a caption or a first label than its name.
    unnamed = [concept for concept in group if concept.is_unnamed and not concept.is_measure]
    if len(unnamed) > MOSTLY * max(Counter(c.name.key for c in group if not c.is_unnamed).values(), default=0):
        keys = Counter(concept.column.key for concept in unnamed)
        return min(unnamed, key=lambda concept: (-keys[concept.column.key], concept.id))

    def rank(c: Concept) -> tuple[bool, bool, int, int, str]:
        is_clipped = (
            bool(c.name.clipped) or LOST_LETTERS in c.name.text or any(_clips(c, other) for other in group[:20])
        )
        return c.is_unnamed, is_clipped, -documents[c.name.spelling], len(c.name.words), c.id

    return min(group, key=rank)


def unit_of(group: Sequence[Concept]) -> str | None:
    """The one that most documents print. `USD` stands for `$` only if every subject that prints `$` prints it too."""
    documents, subjects = Counter[str](), defaultdict[str, set[str]](set)
    for concept in group:
        if unit := concept.column.unit:
            documents[unit] += len(concept.family.documents)
            subjects[unit] |= concept.family.subjects
    for vague, exact in permutations(subjects, 2):
        if is_vaguer(vague, exact):
            del documents[vague if subjects[vague] <= subjects[exact] else exact]
    return min(documents, key=lambda unit: (-documents[unit], unit), default=None)


def name_groups(groups: Sequence[Sequence[Concept]], kind_of: Mapping[str, int], given: Mapping[str, str]) -> list[str]:
    """Names that are unique within each object type. `kind_of` numbers each family's type; `given` are people's."""
    options = [_options(group, given) for group in groups]
    taken: dict[int, set[str]] = defaultdict(set)
    names = [""] * len(groups)

    def precedence(at: int) -> tuple[bool, bool, int]:
        return given.keys().isdisjoint(c.id for c in groups[at]), unit_of(groups[at]) == "%", -len(groups[at])

    for at in sorted(range(len(groups)), key=precedence):
        kinds = [taken[kind_of[c.family.name]] for c in groups[at] if c.family.name in kind_of]
        numbered = (f"{options[at][0]}_{number}" for number in range(2, len(groups) + 2))
        names[at] = next(name for each in (options[at], numbered) for name in each if not any(name in k for k in kinds))
        for kind in kinds:
            kind.add(names[at])
    return names


def _clips(short: Concept, long: Concept) -> bool:
    return len(short.name.spelling) <= 4 < len(long.name.spelling) and not long.is_unnamed


def _brief(concept: Concept) -> str:
    """A caption that names a measure is cut to what it measures: "The table shows our revenue by market" is revenue."""
    text = concept.family.title if concept.is_unnamed and concept.is_measure else concept.name.text
    if text.casefold() != concept.family.title.casefold() or len(text.split()) <= BRIEF:
        return concept.name.text
    measured = caption_words(re.split(r"\b(?:by|nach|par|por)\b", text)[0])
    return " ".join(measured[:BRIEF]) or concept.name.text


def _options(group: Sequence[Concept], given: Mapping[str, str]) -> list[str]:
    """From the plainest name to the fullest."""
    if chosen := [given[concept.id] for concept in group if concept.id in given]:
        return chosen[:1]
    concept, unit = leader(group), unit_of(group)
    short = snake(_brief(concept)) or snake(concept.column.key) or "value"
    fuller = [f"{short} {unit or ''}", concept.endings[-1].text]
    if concept.is_measure:
        fuller.append(
            concept.name.text if concept.is_unnamed else f"{' '.join(concept.family.gist.split()[:BRIEF])} {short}"
        )
    return [name if name[0].isalpha() else f"n_{name}" for name in (short, *filter(None, map(snake, fuller)))]
