"""A table as tidy facts, read from its own document alone."""

from decimal import Decimal
from typing import Literal

import msgspec

from strata_assets.documents.records import Span
from strata_assets.profiles.context.records import Issue, Period, Status

type SemanticType = Literal[
    "measurement", "currency", "percentage", "ratio", "count", "number",
    "date", "identifier", "category", "location", "organisation", "unit", "free_text",
]  # fmt: skip
type Role = Literal["value", "header", "label", "caption"]
type Origin = Literal["column", "row", "header", "section", "caption"]
type Shape = Literal["listing", "crosstab", "statement", "key_value", "none"]
type Additivity = Literal["additive", "over_members", "none"]
"""additive: over members and time. over_members: a balance or a cumulative count. none: pH, a rate, a price."""


class Column(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A column of the tidy table, which may have been printed as a column, a row, a spanner or a section."""

    key: str  # unique in its table, and equal in every table of the family
    printed: str  # the header or line label as printed; "" for an unheaded stub
    path: tuple[str, ...]  # its header or row path, outermost first, less periods and units
    role: Literal["label", "measure", "attribute"]  # labels tell rows apart; attributes only describe them
    origin: Origin
    data_type: Literal["text", "integer", "decimal", "date"]
    semantic_type: SemanticType
    unit: str | None = None  # canonical; None when there is none or when it varies by row
    additivity: Additivity = "none"
    description: str = ""
    parts: tuple[str, ...] = ()  # keys of the measures that this one sums
    withheld: int = 0  # how many of its cells were set aside
    headers: tuple[int, ...] = ()  # indexes into Profile.sources


class Reading(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How a cell's text became its number: enough to do it again."""

    decimal_mark: str = "."
    brackets_negative: bool = False
    factor: Decimal = Decimal(1)  # scale and exact unit conversion together
    part: int | None = None  # which value, where the cell prints several
    printed_unit: str | None = None
    correction: str | None = None  # the text that a user put in the cell's place
    arrow_is_sign: bool = False  # "▼ 3%" is a fall


class Value(msgspec.Struct, array_like=True, gc=False):
    source: int  # the cell that prints it: an index into Profile.sources
    number: Decimal | None = None  # exact, in `unit`, scale applied; a percentage is in points (5% is 5)
    text: str | None = None  # a label or attribute, or a date as ISO
    unit: str | None = None
    reading: int = 0  # an index into Profile.readings
    parents: tuple[int, ...] = ()  # the headers, labels and captions that gave this value its meaning
    qualifier: str | None = None  # "<", "ND", "n/a": why there is no number
    limit: Decimal | None = None
    note: str | None = None  # the words printed beside it, and the footnote that its mark points to


class Row(msgspec.Struct, array_like=True, gc=False):
    values: list[Value | None]  # one for each of Profile.columns
    period: Period | None = None
    basis: str | None = None  # "forecast", "constant prices of 2000"; None for plain actuals
    is_total: bool = False  # a total over members
    parents: tuple[int, ...] = ()  # spans that gave the whole row its period or basis
    status: Status | None = None  # what the document says of any of its figures; no part of its key


class Source(Span, kw_only=True, omit_defaults=True, gc=False):
    role: Role


class SetAside(msgspec.Struct, kw_only=True):
    source: int
    reason: str
    numeric: bool  # a withheld number, which users must be shown


class Mismatch(msgspec.Struct, kw_only=True):
    """A printed total that its parts do not give."""

    source: int
    label: str
    printed: Decimal
    computed: Decimal


class Ledger(msgspec.Struct, kw_only=True):
    """Where each printed cell went. The kinds add up to `cells`."""

    cells: int = 0
    values: int = 0
    totals: int = 0
    headers_and_labels: int = 0
    set_aside: int = 0
    numeric_cells: int = 0  # body cells that print a number
    numeric_set_aside: int = 0


class Profile(msgspec.Struct, kw_only=True, omit_defaults=True):
    table_id: str
    document: str
    family: str  # the layout fingerprint, as a snake_case name that ends in a short hash
    title: str  # the caption or nearest heading, less periods, units and numbering
    section: tuple[str, ...] = ()
    shape: Shape  # a listing's rows are events
    grain: str = ""
    columns: list[Column]  # in printed order
    rows: list[Row]
    sources: list[Source]
    readings: list[Reading]
    set_aside: list[SetAside]
    totals_checked: int = 0
    mismatches: tuple[Mismatch, ...] = ()
    ledger: Ledger
    failure: str | None = None  # why the table gave no facts


class DocumentProfile(msgspec.Struct, kw_only=True):
    document: str
    issue: Issue
    profiles: list[Profile]  # one for each raw table
    corrections_used: tuple[str, ...] = ()
