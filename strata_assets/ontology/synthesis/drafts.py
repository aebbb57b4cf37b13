"""An object type while it is being worked out. These records are compared by identity, and never stored."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from strata_assets.matches.records import MatchGroup
from strata_assets.profiles.context.records import Issue, Period
from strata_assets.profiles.records import Column, Profile, Row, Value

type Coordinate = str | int | Period | dt.date
type Status = Literal["standing", "reprint", "rounded", "superseded"]

PERIOD_PARTS = ("period_year", "period_length", "period_start", "period_end")
ENTITIES = ("location", "organisation")  # the semantic types of labels that name things in the world


@dataclass(frozen=True, slots=True)
class Wish:
    """What a declared schema, or Claude, wants of a family's type."""

    name: str
    description: str
    is_declared: bool = False  # then the name comes before a published one
    has_unit: bool = False  # a `unit` column, even where the unit never varies


@dataclass(eq=False, slots=True)
class Field:
    """A column of the type: a match group, or something that the context says of a row."""

    name: str  # the natural one at first, then the one that is published
    role: Literal["label", "measure", "attribute", "context"]
    description: str = ""
    group: MatchGroup | None = None
    columns: list[tuple[Sheet, Column]] = field(default_factory=list)
    unit: str | None = None
    unit_varies: bool = False

    @property
    def holds_facts(self) -> bool:
        return self.role in ("measure", "attribute")

    @property
    def lineage(self) -> tuple[str, ...]:
        return tuple(sorted({f"{sheet.profile.family}/{column.key}" for sheet, column in self.columns}))


# What the context says of a row, in the order of a view's columns. No printed column is given one of these names.
SUBJECT = Field("subject", "context", "Who or what the document is about.")
CAPTION = Field("caption", "context", "The words of the caption that tell this row's table from its siblings.")
BASIS = Field("basis", "context", "What the figures rest on, such as a forecast or constant prices. NULL for actuals.")
OCCURRENCE = Field("occurrence", "context", "Counts, in printed order, a document's rows that have the same labels.")
UNIT = Field("unit", "context", "The unit of the row's measures, where a column has no unit of its own.")
PERIOD = Field("period", "context", "The period that the row covers, as a label.")
CONTEXT = (SUBJECT, CAPTION, BASIS, OCCURRENCE, UNIT, PERIOD)

# These only describe a row, and are never in its key. A printed column of the same name comes first.
AS_OF = Field("as_of", "context", "For a forecast, the date of the issue that gave it.")
PRINTED_UNDER = Field("printed_under", "context", "The caption of the table that prints the row.")
HAS_BASIS = Field("has_basis", "context", "False for plain actuals, whose `basis` is NULL.")
FIGURE_STATUS = Field(
    "figure_status", "context", "Whether the issue marks any of the row's figures as preliminary, estimated or revised."
)
REMARKS = {
    PRINTED_UNDER: ("VARCHAR", "free_text"),
    AS_OF: ("DATE", "date"),
    HAS_BASIS: ("BOOLEAN", "category"),
    FIGURE_STATUS: ("VARCHAR", "category"),
}


@dataclass(eq=False, slots=True)
class Sheet:
    """One table, as one issue printed it."""

    profile: Profile
    issue: Issue
    subject: str
    order: int  # by issue date, then document, then place in the document
    fields: list[Field] = field(default_factory=list)  # one for each of the profile's columns
    factors: dict[Field, Decimal] = field(default_factory=dict)  # match factors other than 1
    spellings: dict[Field, dict[str, str]] = field(default_factory=dict)
    printings: list[Printing] = field(default_factory=list)

    @property
    def document(self) -> str:
        return self.profile.document


@dataclass(eq=False, slots=True)
class Printing:
    """One printed row. Several may print the same row of a view."""

    sheet: Sheet
    row: Row
    labels: dict[Field, Value]  # as printed
    facts: dict[Field, Value]  # measures and attributes, in their group's unit and spelling
    coordinates: dict[Field, Coordinate]  # labels in their group's spelling, and context
    is_total: bool
    row_id: str = ""
    precedence: int = 0
    conflict: bool = False
    statuses: dict[Field, Status] | None = None  # of the facts that are not simply standing

    @property
    def date(self) -> dt.date | None:
        return self.sheet.issue.date

    def at(self, key: list[Field]) -> tuple[Coordinate | None, ...]:
        return tuple(map(self.coordinates.get, key))

    def status(self, of: Field) -> Status:
        return self.statuses.get(of, "standing") if self.statuses else "standing"

    def mark(self, of: Field, status: Status) -> None:
        self.statuses = {**(self.statuses or {}), of: status}


@dataclass(slots=True)
class Residual:
    """A value that no view holds."""

    printing: Printing
    field: Field
    value: Value
    reason: str
    candidate: str | None = None
    beaten_by: tuple[Printing, Value] | None = None  # what stands in its place, when it lost a conflict


@dataclass(eq=False, slots=True)
class Draft:
    sheets: list[Sheet]  # in order
    fields: list[Field]  # the printed ones, in printed order
    is_listing: bool
    wish: Wish | None = None
    name: str = ""
    key: list[Field] = field(default_factory=list)
    beside: Draft | None = None  # the type from whose tables these rows were taken
    suffix: str = ""  # what its name adds to that type's
    describing: list[Field] = field(default_factory=list)  # labels that tell no members apart
    totals_key: list[Field] = field(default_factory=list)  # those of them that tell totals apart
    residuals: list[Residual] = field(default_factory=list)

    @property
    def is_declared(self) -> bool:
        return bool(self.wish and self.wish.is_declared)

    @property
    def labels(self) -> list[Field]:
        return [one for one in self.fields if one.role == "label"]

    def printings(self) -> Iterator[Printing]:
        for sheet in self.sheets:
            yield from sheet.printings

    def place(self, printing: Printing, key: list[Field] | None = None) -> object:
        """Equal for the printings of one row."""
        return printing.at(key or self.key), printing.at(self.totals_key) if printing.is_total else None

    def withhold(self, printing: Printing, of: Field, reason: str, candidate: str | None = None) -> Residual:
        self.residuals.append(Residual(printing, of, printing.facts.pop(of), reason, candidate))
        return self.residuals[-1]
