"""A view's properties as things to ask about, with those that its links lead to."""

from collections.abc import Iterator
from dataclasses import dataclass

from strata.asking.guard.joins import MAX_JOINS
from strata.asking.planning.plan import Column, Join
from strata.asking.release import Release
from strata_assets.ontology.records import ObjectType, Property
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.words import slug

SUBJECT, BASIS, CAPTION, OCCURRENCE, PERIOD, ISSUE_DATE = (
    "subject", "basis", "caption", "occurrence", "period", "issue_date",
)  # fmt: skip
CONTEXT = (SUBJECT, BASIS, CAPTION, OCCURRENCE)
SOLE_SUBJECT = Property(name=SUBJECT, data_type="VARCHAR", semantic_type="", role="dimension", description="")
"""What "each company" refers to in a type that has one subject, and so no column for it."""
_CURRENCY_SIGNS = str.maketrans({"$": " dollars ", "€": " eur ", "£": " gbp ", "¥": " yen ", "°": " deg ", "µ": "u"})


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
        """Its name, less the unit that it ends in."""
        unit = slug((self.about.unit or "").translate(_CURRENCY_SIGNS)).lower().split("_")
        words = self.about.name.split("_")
        for size in range(len(words) - 1, 0, -1):
            if [one for one in words[-size:] if one != "per"] == unit[: size - words[-size:].count("per")] != []:
                return " ".join(words[:-size])
        return " ".join(words)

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


def labels_of(view: ObjectType, path: tuple[Join, ...] = ()) -> Iterator[Field]:
    for one in view.properties:
        is_own_date = one.role == "time" and not one.name.startswith(PERIOD) and one.name != ISSUE_DATE
        if (one.role in ("dimension", "attribute") and one.semantic_type != "note") or is_own_date:
            yield Field(view.name, one, path)


def linked_labels(release: Release, view: ObjectType, path: tuple[Join, ...] = ()) -> Iterator[Field]:
    visited = {view.name, *(link.from_type for link in path)}
    for link in release.ontology.links:
        if link.from_type == view.name and link.to_type not in visited and len(path) < MAX_JOINS:
            target = release.views[link.to_type]
            known = {end for _, end in link.on} | {one.name for one in view.properties}
            further = (*path, Join(link.from_type, link.to_type, link.on))
            yield from (one for one in labels_of(target, further) if one.name not in known)
            yield from linked_labels(release, target, further)
