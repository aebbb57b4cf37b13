"""Each view as something to ask about: its measures, its labels and their members, and the words around its tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from strata.asking.guard.joins import MAX_JOINS
from strata.asking.language.glossary import in_english
from strata.asking.language.places import countries
from strata.asking.language.words import EVENT_NOUNS, ROW_NOUNS, SUBJECT_NOUNS, meant, split, stem, stems
from strata.asking.linking.brackets import Bracket, ladder
from strata.asking.linking.names import Name, NameIndex, are_bilingual, names_of
from strata.asking.linking.surroundings import SHARE_OF_ALL, Surroundings
from strata.asking.planning.plan import Column, Join
from strata.asking.release import Release
from strata_assets.ontology.records import ObjectType, Property
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.words import slug
from strata_resources.sql_text import literal, quoted

SUBJECT, BASIS, CAPTION, OCCURRENCE, PERIOD, ISSUE_DATE = (
    "subject", "basis", "caption", "occurrence", "period", "issue_date",
)  # fmt: skip
CONTEXT = (SUBJECT, BASIS, CAPTION, OCCURRENCE)
SOLE_SUBJECT = Property(name=SUBJECT, data_type="VARCHAR", semantic_type="", role="dimension", description="")
"""What "each company" refers to in a type that has one subject, and so no column for it."""
MEMBERS_OF_A_TABLE = 2.5  # on average, at most, for a label that says what a whole table is about
SHORTEST_TITLE = 4  # words
SAMPLE = 500  # members
FEWEST_COUNTRIES = 10
FEW_MEMBERS = 8
MOST_TRANSLATED = 1000  # members; more are proper names
_BROKEN_DOWN = re.compile(r"\b(?:by each of|by|each of|each) ([^(,:.]+)", re.IGNORECASE)
_CODED = re.compile(r"\d+\s+(?:[-–]\s+)?([^\W\d_]\D+)")
_CURRENCY_SIGNS = str.maketrans({"$": " dollars ", "€": " eur ", "£": " gbp ", "¥": " yen ", "°": " deg ", "µ": "u"})
MOST_MEMBERS = 200_000  # of one property; more is free text


@dataclass(frozen=True, eq=False)
class Field:
    """A property of a view, or of one that its links lead to."""

    view: str
    about: Property
    path: tuple[Join, ...] = ()

    @property
    def name(self) -> str:
        return self.about.name

    @property
    def column(self) -> Column:
        return Column(self.view, self.name)

    @property
    def is_date(self) -> bool:
        return self.about.data_type == "DATE"

    @property
    def is_money(self) -> bool:
        return self.about.semantic_type == "currency" or is_currency(self.about.unit)

    @property
    def is_price(self) -> bool:
        """A price or a rate of pay, which is the same however long its period is."""
        return self.is_money and self.about.additivity == "none"

    @property
    def in_words(self) -> str:
        return _in_words(self.about)

    @property
    def printed(self) -> str:
        return min(self.about.printed_as, key=len, default=self.in_words)

    def name_in(self, unit: str) -> str:
        """A column's name ends in its unit, so a converted value needs another."""
        return f"{self.in_words.replace(' ', '_')}_in_{slug(unit.translate(_CURRENCY_SIGNS)) or 'units'}"


@dataclass(frozen=True)
class Member:
    field: Field
    value: str | int


class Topic:
    def __init__(self, release: Release, view: ObjectType) -> None:
        self.release, self.view, self.name = release, view, view.name
        self.around = Surroundings(release, view)
        self.fields = {one.name: Field(view.name, one) for one in view.properties}
        self.measures = [one for one in self.fields.values() if one.about.role == "measure"]
        self.labels = [*_labels(view, ()), *self._linked(view, ())]
        """What rows can be picked and grouped by, periods aside."""
        self.labels = [self.fields[one.name] if not one.path else one for one in self.labels]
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
        for measure in self.measures:
            yield from ((name, measure) for name in self._names(measure.about, is_bilingual))

    @cached_property
    def nouns(self) -> dict[str, list[Field]]:
        """The labels that each word may refer to."""
        found: dict[str, dict[Field, None]] = defaultdict(dict)
        for label in self.labels:
            own = {one for name in self._names(label.about, False) for one in name.stems}
            for one in own | (set() if label.name == SUBJECT else self._nouns_from_members(label)):
                found[one][label] = None
        if self.lines:  # in "Revenue by market", the rows are markets
            for phrase in _BROKEN_DOWN.findall(" , ".join(self.around.wordings(*self.view.titles))):
                for one in set(meant(phrase)[:2]) - found.keys():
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
        entries = [entry for one in self.labels for entry in self._member_names(one)]
        return NameIndex([*entries, *self._period_names()], by_first_word=True)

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

    def _names(self, about: Property, is_bilingual: bool) -> list[Name]:
        """Its own name and every printed one. The unit that either ends in need not be said."""
        unit = set(stems(about.unit or "")) | {"per", "percent"} if about.unit else set()
        found = []
        texts = self.around.wordings(*about.printed_as, *[_in_words(about)] * (not about.printed_as))
        # Where its own name only repeats a printed one, the printed one still shows what stood in brackets.
        for text in {meant(text): text for text in (_in_words(about), *texts)}.values():
            for name in names_of(text, is_bilingual):
                kept = len(name.stems) - _unit_words(name, unit)
                found.append(replace(name, stems=name.stems[:kept]) if kept else name)
        return list(dict.fromkeys(replace(one, shortened=frozenset()) if len(one.stems) == 1 else one for one in found))

    def _linked(self, view: ObjectType, path: tuple[Join, ...]) -> Iterator[Field]:
        visited = {self.name, *(link.to_type for link in path)}
        for link in self.release.ontology.links:
            if link.from_type == view.name and link.to_type not in visited and len(path) < MAX_JOINS:
                target = self.release.views[link.to_type]
                known = {end for _, end in link.on} | {one.name for one in view.properties}
                further = (*path, Join(link.from_type, link.to_type, link.on))
                yield from (one for one in _labels(target, further) if one.name not in known)
                yield from self._linked(target, further)

    def _nouns_from_members(self, label: Field) -> set[str]:
        """An unheaded column of "Step 1", "Step 2" holds steps, and one of countries' names holds countries."""
        members = self.members_of(label)[:SAMPLE] if not label.path else []
        counts = Counter(one for member in members for one in set(meant(member)) if one.isalpha())
        if len(members) >= FEWEST_COUNTRIES:
            counts.update(dict.fromkeys(stems("country nation"), sum(one.casefold() in countries() for one in members)))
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

    def _period_names(self) -> Iterator[tuple[Name, Member]]:
        """A period with no date, such as "current rates", goes by its label as a member does."""
        undated = f"SELECT DISTINCT period FROM ontology.{quoted(self.name)} WHERE period_year IS NULL ORDER BY 1"
        for (label,) in self.release.fetch(undated) if self.is_dated else ():
            yield from ((name, Member(self.fields[PERIOD], label)) for name in names_of(label or ""))

    def _member_names(self, label: Field) -> Iterator[tuple[Name, Member]]:
        if label.is_date or label.name == OCCURRENCE:
            return
        column = quoted(label.name)
        values = self.release.fetch(
            f"SELECT DISTINCT {column} FROM ontology.{quoted(label.view)} WHERE {column} IS NOT NULL "
            f"ORDER BY 1 LIMIT {MOST_MEMBERS + 1}"
        )
        if len(values) > MOST_MEMBERS:
            return
        spellings = {value: {str(value): None} for (value,) in values}
        for member, spelled in self.release.fetch(
            "SELECT member, printed FROM warehouse.catalog.labels WHERE object_type = ? AND property = ? ORDER BY ALL",
            [label.view, label.name],
        ):
            if spelled and member in spellings:
                spellings[member][spelled] = None
        for value, name in _without_codes(list(spellings)).items():
            spellings[value][name] = None
        is_bilingual = not self.is_listing and are_bilingual([str(value) for value in spellings])
        language = self.around.language if len(spellings) <= MOST_TRANSLATED else None
        for value, printed in spellings.items():
            member = Member(label, value)
            texts = dict.fromkeys([*printed, *(one for text in printed for one in in_english(text, language))])
            yield from ((name, member) for text in texts for name in names_of(text, is_bilingual))


def _without_codes(members: list[str | int]) -> dict[str | int, str]:
    """Where most members are a code and a name of their own, as "03 Dalvik" is, the name alone will do."""
    names = {one: found[1] for one in members if (found := _CODED.fullmatch(str(one)))}
    are_codes = len(set(names.values())) == len(names) > max(2, len(members) / 2)
    return names if are_codes else {}


def _in_words(about: Property) -> str:
    """Its name, less the unit that it ends in."""
    unit = slug((about.unit or "").translate(_CURRENCY_SIGNS)).lower().split("_")
    words = about.name.split("_")
    for size in range(len(words) - 1, 0, -1):
        if [one for one in words[-size:] if one != "per"] == unit[: size - words[-size:].count("per")] != []:
            return " ".join(words[:-size])
    return " ".join(words)


def _labels(view: ObjectType, path: tuple[Join, ...]) -> Iterator[Field]:
    for one in view.properties:
        is_own_date = one.role == "time" and not one.name.startswith(PERIOD) and one.name != ISSUE_DATE
        if one.role in ("dimension", "attribute") or is_own_date:
            yield Field(view.name, one, path)


def _unit_words(name: Name, unit: set[str]) -> int:
    count = 0
    for one in reversed(name.stems):
        if one not in unit and not (unit and one in ("usd", "u", "deg")):
            break
        count += 1
    return count
