"""Gathers the tables of all documents into families."""

import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from itertools import dropwhile

from strata_assets.matches.concepts import GIST_WORDS, Concept
from strata_assets.matches.families import Family
from strata_assets.matches.headings import is_comparison, needs_heading, only_groups, path_endings, path_of
from strata_assets.matches.names import Name, read_name
from strata_assets.matches.rows import keyed_rows
from strata_assets.matches.standards import as_income, as_salary, standardised
from strata_assets.matches.words import FILLERS, LEGAL_FORMS, RIVALS, caption_words, proper_nouns, tokens, words
from strata_assets.profiles.context.records import Issue
from strata_assets.profiles.records import Column, DocumentProfile, Profile

AMOUNTS = ("currency", "count", "number")

_PART = re.compile(r"\b(?:\d\. ?teil|(?:part|parte|partie|teil) (?:\d|[iv]{1,3})(?: of \d)?)(?:\W*$|\))", re.IGNORECASE)


def in_order(documents: Sequence[DocumentProfile]) -> list[DocumentProfile]:
    """Oldest first, however they arrived."""
    return sorted(documents, key=lambda document: (str(document.issue.date or ""), document.document))


def gather(
    documents: Sequence[DocumentProfile], subjects: Mapping[str, str], left_out: Container[str] = ()
) -> list[Family]:
    families: dict[str, Family] = {}
    for order, document in enumerate(in_order(documents)):
        companions: list[Family] = []
        for profile in document.profiles:
            if profile.columns and not profile.failure and profile.table_id not in left_out:
                if profile.family not in families:
                    gist = _gist(profile.title, document.issue)
                    families[profile.family] = Family(
                        profile.family, profile.title, gist, profile.shape == "listing", companions
                    )
                family = families[profile.family]
                companions += [family] * (document.document not in family.documents)
                family.documents[document.document] = order
                if document.issue.subject_from in ("printed", "correction"):
                    family.publishers.add(document.issue.subject)
                _add_table(family, profile, subjects[document.document])
    return [families[name] for name in sorted(families)]


def _gist(title: str, issue: Issue) -> str:
    """A caption less the subject's name, which says nothing of the table."""
    own = set(tokens(issue.subject)) | LEGAL_FORMS if issue.subject_from in ("printed", "correction") else set()
    return " ".join(tuple(dropwhile(own.__contains__, caption_words(_PART.sub("", title))))[:GIST_WORDS])


def _add_table(family: Family, profile: Profile, subject: str) -> None:
    family.subjects.add(subject)
    family.tables.append(profile)
    concepts = _concepts_of(family, profile)
    for concept in concepts:
        concept.tables.add(profile.table_id)
        concept.subjects.add(subject)
    for row_key, row in keyed_rows(profile):
        key = subject, row_key
        family.keys.add(key)
        family.bases.add(row.basis)
        if row.period:
            family.period_lengths.add(row.period.length)
        for concept, value in zip(concepts, row.values, strict=True):
            if value is None:
                continue
            concept.count += 1
            if value.number is not None:
                concept.facts.setdefault(key, {}).setdefault(profile.document, float(value.number))
                if value.unit:
                    concept.units.add(value.unit)
            elif value.text and not concept.is_measure:
                concept.labels[value.text] += 1


def _concepts_of(family: Family, profile: Profile) -> list[Concept]:
    known = {concept.column.key: concept for concept in family.concepts}
    if any(column.key not in known for column in profile.columns):
        for at, (column, name) in enumerate(zip(profile.columns, _names(profile.columns), strict=True)):
            if column.key not in known:
                known[column.key] = _concept(family, profile, at, name)
                family.concepts.append(known[column.key])
    return [known[column.key] for column in profile.columns]


def _concept(family: Family, profile: Profile, at: int, name: Name) -> Concept:
    column = profile.columns[at]
    is_unnamed = not name.words or (len(name.words) == 1 and name.text.isdigit() and len(name.text) <= 2)
    if column.role != "measure":
        return Concept(family, column, name, is_unnamed)
    if column.additivity == "none" and column.semantic_type in AMOUNTS:
        level = max((value.number or 0 for row in profile.rows[:GIST_WORDS] if (value := row.values[at])), default=0)
        if (salary := as_salary(name, profile, float(level))) is not name:
            return Concept(family, column, salary, is_unnamed or column.path == (profile.title,))
    if "loss" in name.words and all((value.number or 0) <= 0 for row in profile.rows if (value := row.values[at])):
        name = as_income(name)
    is_sole = sum(one.role == "measure" for one in profile.columns) == 1
    if is_sole and len(column.path) == 1 and is_comparison(name.text):  # the caption says of what
        return Concept(family, column, read_name(f"{family.gist} {name.text}"), is_unnamed=False)
    if is_unnamed or column.path == (profile.title,):
        units = {value.unit for row in profile.rows if (value := row.values[at]) and value.unit}
        if len(units) > 1 and not name.text.isdigit():  # each row names its own measure, so the caption names none
            return Concept(family, column, read_name("value", frozenset()), is_unnamed=True)
        named = set(proper_nouns(profile.title))  # a site or a group, which a row's `caption` gives
        said = [word for word in family.gist.split() if word not in named]
        ordinal = name.words if is_unnamed else ()
        name, is_unnamed = read_name(" ".join((*said, *ordinal)) if said else ""), True
    return Concept(family, column, name, is_unnamed)


def _names(columns: Sequence[Column]) -> list[Name]:
    """The end of each column's path, with as many headings above it as it takes to mean something and be unique."""
    # "Importe" is Spanish for an amount, but German for imports beside "Exporte".
    fillers = FILLERS.difference(*(RIVALS.get(word, ()) for column in columns for word in words(column.printed)))
    endings = [[read_name(text, fillers) for text in path_endings(column)] for column in columns]
    uses = Counter(use for own in endings for use in {(name.key, name.tally) for name in own})
    # Of two namesakes, the one whose headings only group it is the line itself, and the other a part of it.
    bare = [own[0] for column, own in zip(columns, endings, strict=True) if all(map(only_groups, path_of(column)[:-1]))]
    bare_uses = Counter(name.key for name in bare)

    def shortest(column: Column, own: list[Name]) -> Name:
        is_itself = bare_uses[own[0].key] == 1 and all(map(only_groups, path_of(column)[:-1]))
        unique = (name for name in own if is_itself or uses[name.key, name.tally] == 1)
        telling = (name for name in unique if not needs_heading(name.text))
        return next(telling, own[-1])

    names = list(map(shortest, columns, endings, strict=True))
    amounts = [at for at, one in enumerate(columns) if one.role == "measure" and one.unit != "%"]
    for at, name in zip(amounts, standardised([names[at] for at in amounts]), strict=True):
        names[at] = name
    return names
