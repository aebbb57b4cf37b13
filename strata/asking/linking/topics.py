"""Each view as something to ask about: its measures, its labels and their members, and the words around its tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain

from strata.asking.language.places import countries
from strata.asking.language.words import EVENT_NOUNS, ROW_NOUNS, RUNNING, SUBJECT_NOUNS, meant, split, stem, stems
from strata.asking.linking.brackets import Bracket, ladder
from strata.asking.linking.fields import (
    CAPTION,
    CONTEXT,
    OCCURRENCE,
    PERIOD,
    SOLE_SUBJECT,
    SUBJECT,
    Field,
    Member,
    labels_of,
    linked_labels,
)
from strata.asking.linking.names import REWORDED, Name, NameIndex, are_bilingual, names_of
from strata.asking.linking.spellings import field_names, member_names, period_names
from strata.asking.linking.surroundings import SHARE_OF_ALL, Surroundings
from strata.asking.planning.plan import Column
from strata.asking.release import Release
from strata_assets.ontology.records import ObjectType
from strata_resources.sql_text import literal, quoted

MEMBERS_OF_A_TABLE = 2.5  # on average, at most, for a label that says what a whole table is about
SHORTEST_TITLE = 4  # words
SAMPLE = 500  # members
FEWEST_COUNTRIES = 10
FEW_MEMBERS = 8
_POINT_OF_GRADE = re.compile(r"([^\W\d]\D*\d+)[.-]\d{1,2}")
DIVISIONS = frozenset(stems("segment division category"))  # a title that has one lists them
_BROKEN_DOWN = re.compile(r"\b(?:by each of|by|each of|each) ([^(,:.]+)", re.IGNORECASE)


class Topic:
    def __init__(self, release: Release, view: ObjectType) -> None:
        self.release, self.view, self.name = release, view, view.name
        self.around = Surroundings(release, view)
        self.fields = {one.name: Field(view.name, one) for one in view.properties}
        self.measures = [one for one in self.fields.values() if one.about.role == "measure"]
        self.labels = [*(self.fields[one.name] for one in labels_of(view)), *linked_labels(release, view)]
        """What rows can be picked and grouped by, periods aside."""
        self.is_listing = "_row_id" in view.key or view.kind == "listing"
        self.is_dated = PERIOD in self.fields
        self.lines = [one for one in self.labels if not one.path and one.name in view.key and one.name not in CONTEXT]
        """The labels that the tables print at the side of their rows, outermost first."""
        self.has_subjects = SUBJECT in self.fields
        self._words: dict[Field, set[str]] = {}

    def column(self, name: str) -> Column:
        return Column(self.name, name)

    def companions(self, measure: Field, role: str) -> list[Field]:
        """A measure's own unit or qualifier columns. The row's unit serves a measure that has no other."""
        own = [one for one in self.fields.values() if one.about.role == role and one.about.of == measure.name]
        shared = [one for one in self.fields.values() if one.about.role == role == "unit" and one.about.of is None]
        return own or ([] if measure.about.unit else shared)

    @cached_property
    def history(self) -> Topic | None:
        views = self.release.ontology.types
        owner = self.view.of or self.name
        found = (v for v in views if v.kind == "history" and v.holds_totals == self.view.holds_totals)
        return next((Topic(self.release, one) for one in found if one.of in (owner, self.name)), None)

    @cached_property
    def has_reprints(self) -> bool:
        reprints = "FROM warehouse.provenance.cells WHERE object_type = ? AND status IN ('reprint', 'rounded') LIMIT 1"
        return bool(self.release.fetch(reprints, [self.name]))

    def parts(self, total: Field) -> list[Field]:
        """The other measures under its heading."""
        headings = {one: {text.rpartition(" / ")[0] for text in one.about.printed_as} - {""} for one in self.measures}
        return [
            one
            for one in self.measures
            if one is not total and one.about.unit == total.about.unit and headings[one] & headings[total]
        ]

    @cached_property
    def is_price_grid(self) -> bool:
        """Whether its columns are one price under different conditions, as the lanes of a pay scale are."""
        prices = [one for one in self.measures if one.is_price]
        units = {one.about.unit for one in self.measures} - {None}
        return len(prices) > max(2, SHARE_OF_ALL * len(self.measures)) and len(units) <= 1

    def members_of(self, label: Field) -> list[str]:
        return self._labels_by_property.get(label.name, [])

    def never_meet(self, label: Field, one: str | int, other: str | int) -> bool:
        """Whether no table has both members, which may then be two spellings of one."""
        both = f"{quoted(label.name)} IN ({literal(str(one))}, {literal(str(other))})"
        return not self.release.fetch(
            f"SELECT 1 FROM ontology.{quoted(label.view)} WHERE {both} "
            f"GROUP BY _source_document HAVING count(DISTINCT {quoted(label.name)}) > 1 LIMIT 1"
        )

    def stands_beside_running(self, measure: Field) -> bool:
        """Whether a row has both it and a running count. Otherwise it may be one, under an earlier heading."""
        running = [quoted(one.name) for one in self.measures if self.around.words(one.in_words) & RUNNING]
        both = f"{quoted(measure.name)} NOT NULL AND coalesce({', '.join(running)}) NOT NULL"
        return bool(running and self.release.fetch(f"SELECT 1 FROM ontology.{quoted(self.name)} WHERE {both} LIMIT 1"))

    def words_of(self, field: Field) -> set[str]:
        """Every word of every name that it has."""
        if field not in self._words:
            texts = self.around.wordings(field.in_words, *field.about.printed_as)
            self._words[field] = {one for text in texts for one in meant(text)}
        return self._words[field]

    def is_named_by_title(self, measure: Field) -> bool:
        """A lone column of figures is named after its table: "Other assets consisted of the following"."""
        titles = [set(meant(title)) for title in self.view.titles]
        names = [set(meant(text)) for text in measure.about.printed_as]
        return bool(names) and all(len(name) >= SHORTEST_TITLE and any(name <= one for one in titles) for name in names)

    def measure_names(self) -> Iterator[tuple[Name, Field]]:
        is_bilingual = are_bilingual([text for one in self.measures for text in one.about.printed_as])
        captions = self.members_of(self.fields[CAPTION]) if CAPTION in self.fields else []
        for measure in self.measures:
            # A column that is headed by each table's caption would take the words that pick one of those tables.
            heading = {one for one in captions if any(one in text for text in measure.about.printed_as)}
            for name in field_names(measure, self.around, is_bilingual):
                if len(heading) < 2 or not any(one in name.text for one in heading):
                    yield name, measure
        counts = [one for one in self.measures if not one.is_money]
        if self.lists_layoffs and len(counts) == 1:  # whatever its heading, such as "Number affected"
            yield from ((replace(name, cost=name.cost + REWORDED), counts[0]) for name in names_of("Employees"))

    @cached_property
    def lists_layoffs(self) -> bool:
        words = self.around.everywhere.union(*map(self.words_of, self.labels)) if self.is_listing else frozenset()
        return not words.isdisjoint(stems("layoff redundancy"))

    @cached_property
    def nouns(self) -> dict[str, list[Field]]:
        """The labels that each word may refer to."""
        found: dict[str, dict[Field, None]] = defaultdict(dict)
        for label in self.labels:
            own = {one for name in field_names(label, self.around) for one in name.stems}
            for one in own | (set() if label.name == SUBJECT else self._nouns_from_members(label)):
                found[one][label] = None
        if self.lines:  # in "Revenue by market", the rows are markets
            for phrase in _BROKEN_DOWN.findall(" , ".join(self.around.wordings(*self.view.titles))):
                for one in set(meant(phrase)[:2]) - found.keys():
                    found[one][self.lines[-1]] = None
            for one in DIVISIONS & self.around.words(*self.view.titles) - found.keys():
                found[one][self.lines[-1]] = None
        for one in SUBJECT_NOUNS:
            found[one][self.fields.get(SUBJECT) or Field(self.name, SOLE_SUBJECT)] = None
        return {one: list(labels) for one, labels in found.items()}

    @property
    def lists_countries(self) -> bool:
        return any(one.name != SUBJECT for one in self.nouns.get(stem("country"), ()))

    @cached_property
    def row_nouns(self) -> frozenset[str]:
        """The rows of a listing titled "Notices received" are notices."""
        if not self.is_listing:
            return ROW_NOUNS
        plurals = (
            [word.stem for word in split(title) if re.search("[^su]s$", word.text.lower())]
            for title in self.view.titles
        )
        return ROW_NOUNS | EVENT_NOUNS | {found[0] for found in plurals if found}

    @cached_property
    def members(self) -> NameIndex[Member]:
        self.release.load({self.name, *(one.view for one in self.labels)})
        names = [
            member_names(self.release, one, self.around.language, is_listing=self.is_listing) for one in self.labels
        ]
        names += [period_names(self.release, self.fields[PERIOD])] if self.is_dated else []
        return NameIndex(chain.from_iterable(names), by_first_word=True)

    @cached_property
    def grades(self) -> NameIndex[tuple[Field, tuple[str, ...]]]:
        """ "EL 1" stands for EL 1.1 and EL 1.2."""
        found = defaultdict(list)
        for label in self.lines:
            for point in filter(None, map(_POINT_OF_GRADE.fullmatch, self.members_of(label)[:SAMPLE])):
                found[label, meant(point[1])].append(point)
        return NameIndex(
            (name, (label, tuple(one[0] for one in points)))
            for (label, _), points in found.items()
            for name in names_of(points[0][1])
        )

    @cached_property
    def ladders(self) -> dict[Field, list[Bracket]]:
        """The labels whose members are ranges of a number."""
        found = {one: ladder(one.in_words, self.members_of(one)[:SAMPLE]) for one in self.lines}
        return {label: brackets for label, brackets in found.items() if brackets}

    @cached_property
    def table_members(self) -> dict[Field, dict[str, set[str | None]]]:
        """The labels that a table has one or two members of, such as its subject, with each table's members."""
        found = {}
        self.release.load([self.name])
        most = MEMBERS_OF_A_TABLE * len(self.around.document_of)
        for label in self.labels:
            if not label.path and label.name in self.view.key and label.name != OCCURRENCE:
                pairs = f"SELECT DISTINCT _source_table, {quoted(label.name)} FROM ontology.{quoted(self.name)}"
                members = defaultdict(set)
                for table, member in (rows := self.release.fetch(f"{pairs} LIMIT {most + 1}")):
                    members[table].add(member)
                if len(rows) <= MEMBERS_OF_A_TABLE * len(members) and len({member for _, member in rows}) > 1:
                    found[label] = dict(members)
        return found

    @cached_property
    def outer_words(self) -> dict[Field, dict[str, set[str]]]:
        """The labels that have a few members, as sections do, with the members that have each telling word."""
        found = {}
        for label in self.lines:
            members = self.members_of(label)
            owners = defaultdict(set)
            for member in members if len(members) <= FEW_MEMBERS else ():
                for one in self.around.words(member):
                    owners[one].add(member)
            found[label] = {word: own for word, own in owners.items() if len(own) < len(members)}
        return found

    def _nouns_from_members(self, label: Field) -> set[str]:
        """An unheaded column of "Step 1", "Step 2" holds steps, and one of countries' names holds countries."""
        members = self.members_of(label)[:SAMPLE] if not label.path else []
        counts = Counter(one for member in members for one in set(meant(member)) if one.isalpha())
        if len(members) >= FEWEST_COUNTRIES:
            counts.update(
                dict.fromkeys(
                    stems("country nation"),
                    sum(one.casefold() in countries() for one in self.around.wordings(*members)),
                )
            )
        return {one for one, count in counts.items() if count > max(2, len(members) / 2)}

    @cached_property
    def _labels_by_property(self) -> dict[str, list[str]]:
        return dict(
            self.release.fetch(
                "SELECT property, list(DISTINCT member ORDER BY member) FROM warehouse.catalog.labels "
                "WHERE object_type = ? AND member NOT NULL GROUP BY property",
                [self.name],
            )
        )
