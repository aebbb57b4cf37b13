"""Each family and its columns, reduced to what matching looks at."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from statistics import fmean, median
from zlib import crc32

from strata_assets.matches import phrases
from strata_assets.matches.headings import is_repeat, path_of, shift_of
from strata_assets.matches.names import Name, read_name
from strata_assets.matches.numbers import is_distinctive
from strata_assets.matches.records import Member
from strata_assets.matches.rows import RowKey, key_columns
from strata_assets.matches.words import DEPENDENT, SHIFTS, spelling, words
from strata_assets.profiles.records import Column, Profile

type FactKey = tuple[str, RowKey]  # with the subject

SAMPLES = 5
GIST_WORDS = 12  # short texts embed fast, and say as much
PORTRAYED = 10  # labels
PORTRAIT_LENGTH = 160  # characters
CODE_LENGTH = 3  # characters
_YEAR = re.compile(r"\b(1[89]|20)\d\d\b")
_NONCURRENT = re.compile(r"non\W(?!gaap|ifrs)", re.IGNORECASE)  # as a closed compound, it is only a spelling
_ORDINAL = re.compile(r"(?:[^\W\d]+ )?(\d{1,2})\.?")


@dataclass(eq=False)
class Family:
    name: str
    title: str
    gist: str  # what its caption says it is about
    is_listing: bool
    companions: list[Family]  # those of the first document that prints it
    concepts: list[Concept] = field(default_factory=list)  # in printed order
    documents: dict[str, int] = field(default_factory=dict)  # with their places in order of issue
    subjects: set[str] = field(default_factory=set)
    bases: set[str | None] = field(default_factory=set)
    period_lengths: set[str] = field(default_factory=set)
    keys: set[FactKey] = field(default_factory=set)
    tables: list[Profile] = field(default_factory=list)  # oldest first
    publishers: set[str] = field(default_factory=set)  # its subjects' names, where they are printed

    @cached_property
    def topic(self) -> frozenset[str]:
        return frozenset(words(self.gist))

    @cached_property
    def breakdown(self) -> frozenset[str]:
        """What its caption says that it is broken down by."""
        caption = phrases.topic(self.title)
        return frozenset(words(" ".join(caption[len(phrases.before_by(caption)) + 1 :])))

    @cached_property
    def measures(self) -> list[Concept]:
        return [concept for concept in self.concepts if concept.is_measure]

    @cached_property
    def texts(self) -> list[Concept]:
        return [concept for concept in self.concepts if not concept.is_measure and not concept.is_bookkeeping]

    @cached_property
    def dimensions(self) -> list[Concept]:
        """The labels that tell its rows apart."""
        needed = {table.columns[at].key for table in self.tables for at in key_columns(table)}
        return [concept for concept in self.texts if concept.column.key in needed and concept.count]

    @cached_property
    def lists(self) -> Concept | None:
        """The column that names its rows: the first of text in which most rows differ."""
        named = (
            c for c in self.texts if c.kind == "labels" and len(c.spellings) >= max(3, len(self.tables[0].rows) / 2)
        )
        return next((concept for concept in named if median(map(len, concept.labels)) > CODE_LENGTH), None)

    @cached_property
    def has_several_keys(self) -> bool:
        """Whether it takes several columns of labels to name a figure, as a grade and a pay point do."""
        stubs = [concept for concept in self.dimensions if concept.column.origin != "section"]
        return bool(self.measures) and not self.is_listing and not self.lists and len(stubs) > 1

    @cached_property
    def portrait(self) -> str:
        """The text that is embedded for a table with no caption: its headers, and some of what it lists."""
        if self.gist or not self.lists:
            return ""
        return f"{', '.join(c.gist for c in self.concepts[:GIST_WORDS] if c.gist)}: {self.lists.portrait}"

    @cached_property
    def is_additive(self) -> bool:
        return 2 * sum(concept.column.additivity != "none" for concept in self.measures) > len(self.measures)

    @cached_property
    def spellings(self) -> frozenset[str]:
        return frozenset[str]().union(*(concept.spellings for concept in self.dimensions))

    @cached_property
    def prints(self) -> frozenset[float]:
        return frozenset(filter(is_distinctive, (value for c in self.measures for value in c.latest.values())))

    @cached_property
    def prints_units(self) -> bool:
        return 2 * sum(bool(concept.column.unit) for concept in self.measures) > len(self.measures)

    @cached_property
    def common_words(self) -> frozenset[str]:
        """Said of all its measures, by the caption or by most of their names, so that another table may omit them."""
        uses = Counter(word for concept in self.measures for word in set(concept.name.words))
        return self.topic | {word for word, count in uses.items() if count >= max(2, 0.6 * len(self.measures))}

    @cached_property
    def label_words(self) -> frozenset[str]:
        return frozenset(word for concept in self.dimensions for word in concept.label_words)

    @cached_property
    def headings(self) -> frozenset[tuple[str, ...]]:
        return frozenset(heading for concept in self.measures for heading in concept.path[:-1] if heading)

    @cached_property
    def by_header(self) -> dict[tuple[str, ...], list[Concept]]:
        found = defaultdict(list)
        for concept in self.concepts:
            found[concept.path[-1]].append(concept)
        return found

    @cached_property
    def parallel(self) -> frozenset[tuple[str, ...]]:
        """The headings of sections that print some of the same lines, in the same unit, as another section."""
        sections = defaultdict(set)
        for concept in self.measures:
            said = [part for part in concept.path if not DEPENDENT.issuperset(part)]
            if len(said) > 1:
                sections[said[-1], concept.column.unit].add(said[-2])
        return frozenset(heading for found in sections.values() if len(found) > 1 for heading in found)

    @cached_property
    def by_name(self) -> dict[tuple[str, ...], Concept]:
        """Its columns by each of their names, less the names that two of them bear."""
        bearers = defaultdict(set)
        for concept in self.concepts:
            for name in concept.endings if concept.name.words else ():
                bearers[name.key].add(concept)
        return {key: found.pop() for key, found in bearers.items() if len(found) == 1}


@dataclass(eq=False)
class Concept:
    """A family's column."""

    family: Family
    column: Column
    name: Name
    is_unnamed: bool  # its header says nothing, so a measure's name is its caption's
    facts: dict[FactKey, dict[str, float]] = field(default_factory=dict)  # by document, oldest first
    labels: Counter[str] = field(default_factory=Counter)  # as printed
    units: set[str] = field(default_factory=set)
    count: int = 0
    subjects: set[str] = field(default_factory=set)
    tables: set[str] = field(default_factory=set)  # a statement's lines come and go within its family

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
        dated = sum(len(label) < 30 and bool(_YEAR.search(label)) for label in islice(self.labels, 50))
        return "dates" if self.column.data_type == "date" or dated > 0.7 * min(len(self.labels), 50) else "labels"

    @cached_property
    def printed(self) -> str:
        return self.name.text or self.column.key

    @cached_property
    def gist(self) -> str:
        """The text that is embedded for its name. A heading that only tells it from a namesake is left out."""
        own = read_name(path_endings(self.column)[0])
        name = self.name if DEPENDENT.issuperset(own.words) else own
        return " ".join(name.text.casefold().split()[:GIST_WORDS]) if name.words else ""

    @cached_property
    def portrait(self) -> str:
        """The text that is embedded for what it holds. Numbers and dates mean little to a model."""
        if self.kind != "labels" or len(self.spellings) < 2 or self.column.semantic_type == "free_text":
            return ""
        return ", ".join(label[:30] for label in sorted(self.labels, key=_shuffled)[:PORTRAYED])[:PORTRAIT_LENGTH]

    @cached_property
    def endings(self) -> list[Name]:
        """Its name, and then that name under more and more of the headings above it."""
        longer = (text for text in path_endings(self.column) if len(text) > len(self.name.text) and not self.is_unnamed)
        return [self.name, *map(read_name, longer)]

    @cached_property
    def path(self) -> list[tuple[str, ...]]:
        """The key of each of its headings, and then of its own header."""
        return [read_name(part).key for part in path_of(self.column)]

    @cached_property
    def section(self) -> frozenset[tuple[str, ...]]:
        """Its headings that set it apart from like lines of its table."""
        return self.family.parallel.intersection(self.path[:-1])

    @cached_property
    def shifts(self) -> frozenset[str]:
        """The words of its header and headings that make it another measure than the rest would name."""
        *headings, own = path_of(self.column)
        said = " ".join((*(shift_of(heading, own, self.column) for heading in headings), own))
        return SHIFTS.intersection(words(_NONCURRENT.sub("", said)))

    @cached_property
    def surroundings(self) -> frozenset[str]:
        """The words of its caption and of its whole path."""
        return self.family.topic.union(self.endings[-1].words)

    @cached_property
    def namesakes(self) -> list[Concept]:
        """The columns of its name in its first document."""
        return [found for family in self.family.companions if (found := family.by_name.get(self.name.key))]

    def stands_beside(self, other: Concept) -> bool:
        return self.family is other.family and not self.tables.isdisjoint(other.tables)

    @cached_property
    def is_sole(self) -> bool:
        """Whether it is its table's only measure, or the only label of its rows."""
        return [self] in (self.family.measures, self.family.dimensions)

    @cached_property
    def is_bookkeeping(self) -> bool:
        """Profiling adds these labels, for a total's name and a repeated row's place. They name no member."""
        return (
            self.column.role == "label" and self.column.origin == "row" and self.column.key in ("summary", "position")
        )

    @cached_property
    def ordinals(self) -> frozenset[str]:
        """The numbers of labels such as "3" and "Step 3"."""
        return frozenset(found[1] for label in self.labels if (found := _ORDINAL.fullmatch(label)))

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
    def sums(self) -> Counter[tuple[str, str]]:
        """Over its members, for each subject and period."""
        found = Counter[tuple[str, str]]()
        for (subject, (period, _)), value in self.latest.items():
            found[subject, period] += round(value)
        return found

    @cached_property
    def issues(self) -> dict[int, dict[tuple[str, ...], float]]:
        """A value for each row's labels, by the document's place in order of issue."""
        found: dict[int, dict[tuple[str, ...], float]] = defaultdict(dict)
        for (_, (_, labels)), vintages in self.facts.items():
            for document, value in vintages.items():
                found[self.family.documents[document]][labels] = value
        return found

    @cached_property
    def level(self) -> float | None:
        sizes = [abs(value) for value in self.latest.values() if value]
        return median(sizes) if sizes else None

    @cached_property
    def sign(self) -> int:
        """1 or -1 where nearly all its values have that sign, else 0."""
        signs = [value > 0 for value in self.latest.values() if value]
        return 0 if not signs or 0.2 < fmean(signs) < 0.8 else 1 if fmean(signs) > 0.5 else -1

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


def _shuffled(label: str) -> tuple[int, str]:
    """An order that is the same in every run, but does not favour the start of an alphabetical list."""
    return crc32(label.encode()), label


def path_endings(column: Column) -> list[str]:
    path = path_of(column)
    if is_repeat(column):
        path[-1] += f" {column.path[-1]}"
    return [" ".join(path[at:]) for at in reversed(range(len(path)))]
