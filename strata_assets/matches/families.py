"""A family of tables, reduced to what matching looks at."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

from strata_assets.matches import phrases
from strata_assets.matches.concepts import GIST_WORDS, Concept, FactKey
from strata_assets.matches.numbers import is_distinctive
from strata_assets.matches.rows import key_columns
from strata_assets.matches.words import DEPENDENT, words
from strata_assets.profiles.records import Profile

CODE_LENGTH = 3  # characters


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
        return self.theme | {word for word, count in uses.items() if count >= max(2, 0.6 * len(self.measures))}

    @cached_property
    def theme(self) -> frozenset[str]:
        """Its topic, less the words that only list its measures: each word of "Cases and deaths" has its column."""
        return self.topic.difference(*(one.name.words for one in self.measures if not one.is_unnamed))

    @cached_property
    def gists_by_word(self) -> dict[str, set[str]]:
        """Which of its measures say each word."""
        found = defaultdict(set)
        for concept in self.measures:
            for word in concept.name.words:
                found[word].add(concept.gist)
        return found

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
