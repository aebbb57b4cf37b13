"""Each family and its columns, reduced to what matching looks at."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from statistics import median

from strata_assets.matches.names import Name, read_name
from strata_assets.matches.records import Member
from strata_assets.matches.words import DEPENDENT, caption_words, spelling, words
from strata_assets.profiles.records import Column, DocumentProfile, Profile, Row
from strata_assets.profiles.words import split_numbering

type RowKey = tuple[str, tuple[str, ...]]  # the period, and the labels as spelled, sorted
type FactKey = tuple[str, RowKey]  # with the subject

SAMPLES = 5
GIST_WORDS = 12  # short texts embed fast, and say as much
BOOKKEEPING = ("summary", "position")  # label columns that profiling adds, which name no member


@dataclass(eq=False)
class Family:
    name: str
    title: str
    is_listing: bool
    concepts: list[Concept] = field(default_factory=list)  # in printed order
    documents: set[str] = field(default_factory=set)
    subjects: set[str] = field(default_factory=set)
    bases: set[str | None] = field(default_factory=set)
    period_lengths: set[str] = field(default_factory=set)
    keys: set[FactKey] = field(default_factory=set)
    rows: int = 0
    tables: list[Profile] = field(default_factory=list)  # oldest first

    @cached_property
    def topic(self) -> frozenset[str]:
        return frozenset(words(self.gist))

    @cached_property
    def measures(self) -> list[Concept]:
        return [concept for concept in self.concepts if concept.is_measure]

    @cached_property
    def gist(self) -> str:
        """The text that is embedded for it."""
        return " ".join(caption_words(self.title)[:GIST_WORDS])

    @cached_property
    def texts(self) -> list[Concept]:
        return [concept for concept in self.concepts if not concept.is_measure]

    @cached_property
    def dimensions(self) -> list[Concept]:
        return [c for c in self.concepts if c.column.role == "label" and c.column.key not in BOOKKEEPING]

    @cached_property
    def header_words(self) -> frozenset[str]:
        return frozenset(word for c in self.concepts if not c.is_unnamed for word in c.name.words)

    @cached_property
    def label_words(self) -> frozenset[str]:
        return frozenset(word for concept in self.dimensions for word in concept.label_words)

    @cached_property
    def by_name(self) -> dict[tuple[str, ...], Concept]:
        return {concept.name.key: concept for concept in self.concepts if concept.name.words}


@dataclass(eq=False)
class Concept:
    """A family's column."""

    family: Family
    column: Column
    position: int
    name: Name
    is_unnamed: bool  # its header says nothing, so a measure's name is its caption's
    facts: dict[FactKey, dict[str, float]] = field(default_factory=dict)  # by document, oldest first
    labels: Counter[str] = field(default_factory=Counter)  # as printed
    units: set[str] = field(default_factory=set)
    count: int = 0

    @cached_property
    def member(self) -> Member:
        return Member(self.family.name, self.column.key)

    @cached_property
    def id(self) -> str:
        return str(self.member)

    @cached_property
    def is_measure(self) -> bool:
        return self.column.role == "measure"

    @cached_property
    def kind(self) -> str:
        if self.is_measure:
            return "measurements"
        return "dates" if self.column.data_type == "date" else "labels"

    @cached_property
    def printed(self) -> str:
        return self.name.text or self.column.key

    @cached_property
    def gist(self) -> str:
        """The text that is embedded for its name."""
        return " ".join(self.name.text.casefold().split()[:GIST_WORDS]) if self.name.words else ""

    @cached_property
    def portrait(self) -> str:
        """The text that is embedded for what it holds. Numbers and dates mean little to a model."""
        if self.column.data_type != "text" or len(self.spellings) < 2:
            return ""
        return ", ".join(sample[:30] for sample in self.samples)

    @cached_property
    def path_name(self) -> Name:
        return read_name(" ".join(_path(self.column)))

    @cached_property
    def spellings(self) -> frozenset[str]:
        """Its labels, less those of digits alone, which any two columns may share by chance."""
        return frozenset(spelling(label) for label in self.labels if any(map(str.isalpha, label)))

    @cached_property
    def label_words(self) -> frozenset[str]:
        return frozenset(word for label in self.labels for word in words(label) if word.isalpha())

    @cached_property
    def latest(self) -> dict[FactKey, float]:
        return {key: next(reversed(vintages.values())) for key, vintages in self.facts.items()}

    @cached_property
    def level(self) -> float | None:
        sizes = [abs(value) for value in self.latest.values() if value]
        return median(sizes) if sizes else None

    @cached_property
    def levels(self) -> dict[str, float]:
        """The usual size of its values for each label."""
        sizes = defaultdict(list)
        for (_, (_, labels)), value in self.latest.items():
            for label in labels if value else ():
                sizes[label].append(abs(value))
        return {label: median(found) for label, found in sizes.items()}

    @cached_property
    def samples(self) -> tuple[str, ...]:
        numbers = (f"{value:.12g}" for value in islice(self.latest.values(), 4 * SAMPLES))
        return tuple(dict.fromkeys(self.labels or numbers))[:SAMPLES]


def in_order(documents: Sequence[DocumentProfile]) -> list[DocumentProfile]:
    """Oldest first, however they arrived."""
    return sorted(documents, key=lambda document: (str(document.issue.date or ""), document.document))


def gather(documents: Sequence[DocumentProfile], subjects: Mapping[str, str]) -> list[Family]:
    families: dict[str, Family] = {}
    for document in in_order(documents):
        for profile in document.profiles:
            if profile.columns and not profile.failure:
                if profile.family not in families:
                    families[profile.family] = Family(profile.family, profile.title, profile.shape == "listing")
                _add_table(families[profile.family], profile, subjects[document.document])
    return [families[name] for name in sorted(families)]


def keyed_rows(profile: Profile) -> Iterator[tuple[RowKey, Row]]:
    """Each row that is not a total, under a key that is the same in any table that prints it."""
    at = [index for index, column in enumerate(profile.columns) if column.role == "label"]
    for row in profile.rows:
        if not row.is_total:
            labels = (spelling(value.text) for index in at if (value := row.values[index]) and value.text)
            yield (f"{row.period.label} {row.period.length}" if row.period else "", tuple(sorted(labels))), row


def _add_table(family: Family, profile: Profile, subject: str) -> None:
    family.documents.add(profile.document)
    family.subjects.add(subject)
    family.tables.append(profile)
    concepts = _concepts_of(family, profile)
    for row_key, row in keyed_rows(profile):
        key = subject, row_key
        family.keys.add(key)
        family.rows += 1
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
        for column, text in zip(profile.columns, _shortest_names(profile.columns), strict=True):
            if column.key not in known:
                is_unnamed = not read_name(text).words
                if is_unnamed and column.role == "measure" and family.topic:
                    name = read_name(family.gist)
                else:
                    name = read_name(text)
                known[column.key] = Concept(family, column, len(family.concepts), name, is_unnamed)
                family.concepts.append(known[column.key])
    return [known[column.key] for column in profile.columns]


def _path(column: Column) -> list[str]:
    return [split_numbering(part)[1] for part in column.path or (column.printed,)]


def _shortest_names(columns: Sequence[Column]) -> list[str]:
    """The end of each column's path, with as many headings above it as it takes to mean something and be unique."""
    endings = [[" ".join(path[at:]) for at in reversed(range(len(path)))] for path in map(_path, columns)]
    uses = Counter((c.unit, read_name(e).key) for c, own in zip(columns, endings, strict=True) for e in set(own))

    def will_do(column: Column, ending: str) -> bool:
        name = read_name(ending)
        return uses[column.unit, name.key] == 1 and not DEPENDENT.issuperset(name.words)

    return [next((e for e in own if will_do(c, e)), own[-1]) for c, own in zip(columns, endings, strict=True)]
