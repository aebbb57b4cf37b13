"""A family's column, reduced to what matching looks at."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from statistics import fmean, median
from typing import TYPE_CHECKING
from zlib import crc32

from strata_assets.matches.headings import path_endings, path_of, shift_of
from strata_assets.matches.names import Name, read_name
from strata_assets.matches.records import Member
from strata_assets.matches.rows import RowKey
from strata_assets.matches.signs import Signed, read_signed
from strata_assets.matches.words import DEPENDENT, SHIFTS, spelling, words
from strata_assets.profiles.records import Column

if TYPE_CHECKING:
    from strata_assets.matches.families import Family

type FactKey = tuple[str, RowKey]  # with the subject

SAMPLES = 5
GIST_WORDS = 12  # short texts embed fast, and say as much
PORTRAYED = 10  # labels
PORTRAIT_LENGTH = 160  # characters
_YEAR = re.compile(r"\b(1[89]|20)\d\d\b")
_NONCURRENT = re.compile(r"non\W(?!gaap|ifrs)", re.IGNORECASE)  # as a closed compound, it is only a spelling
_ORDINAL = re.compile(r"(?:[^\W\d]+ )?(\d{1,2})\.?")


@dataclass(eq=False)
class Concept:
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
        return self.family.theme.union(self.endings[-1].words)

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
    def signed(self) -> Signed | None:
        return read_signed(self.name.text, self.sign) if self.is_measure and not self.is_unnamed else None

    @cached_property
    def levels(self) -> dict[str, float]:
        """The usual size of its values for each label."""
        sizes = defaultdict(list)
        for (_, (_, labels)), value in self.latest.items():
            for label in labels if value else ():
                sizes[label].append(abs(value))
        return {label: median(found) for label, found in sizes.items()}

    @cached_property
    def zeros(self) -> set[str]:
        """The labels for which it prints only 0."""
        return {label for _, (_, labels) in self.latest for label in labels} - self.levels.keys()

    @cached_property
    def samples(self) -> tuple[str, ...]:
        numbers = (f"{value:.12g}" for value in islice(self.latest.values(), 4 * SAMPLES))
        return tuple(dict.fromkeys(self.labels or numbers))[:SAMPLES]


def _shuffled(label: str) -> tuple[int, str]:
    """An order that is the same in every run, but does not favour the start of an alphabetical list."""
    return crc32(label.encode()), label
