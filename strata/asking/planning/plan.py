"""A typed query plan. No text of the question is in it: only the model's own names and members, and numbers."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from strata.asking.language.question import Threshold

type Aggregate = Literal["sum", "mean", "median", "max", "min", "count", "count_distinct"]
type Constant = str | int | Decimal | dt.date | None
type DatePart = Literal["year", "quarter", "month", "week"]


@dataclass(frozen=True)
class Column:
    view: str
    name: str
    part: DatePart | None = None  # the year, quarter, month or week that a date falls in

    @property
    def alias(self) -> str:
        return self.part or self.name


@dataclass(frozen=True)
class Join:
    """Along a link type, from many rows to one."""

    from_type: str
    to_type: str
    on: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Condition:
    column: Column
    test: str  # "in", "not in" or a comparison
    values: tuple[Constant, ...]


@dataclass(frozen=True)
class Either:
    options: tuple[tuple[Filter, ...], ...]


type Filter = Condition | Either


@dataclass(frozen=True)
class Conversion:
    """What turns stored numbers into the unit and scale asked for."""

    factors: tuple[tuple[str | None, Decimal], ...] = ((None, Decimal(1)),)  # by stored unit
    unit_column: Column | None = None  # where the stored units differ by row


@dataclass(frozen=True)
class Value:
    alias: str
    label: str  # in words, with its unit
    column: Column | None  # None counts rows
    aggregate: Aggregate | None = None
    conversion: Conversion = Conversion()
    only: tuple[Filter, ...] = ()  # one side of a comparison


@dataclass(frozen=True)
class Rank:
    count: int
    descending: bool
    within: tuple[Column, ...] = ()
    keeps_ties: bool = True


@dataclass(frozen=True)
class Change:
    """Of the two values, the second less the first; or, for a fall, the reverse."""

    alias: str
    is_fall: bool = False
    is_percent: bool = False
    is_unsigned: bool = False  # the difference between two things


@dataclass(frozen=True)
class Summary:
    """A second step, over the first one's rows: how many of them pass the threshold, or their mean."""

    alias: str
    aggregate: Literal["count", "sum", "mean", "median"]
    keys: tuple[Column, ...] = ()


@dataclass(frozen=True)
class Plan:
    view: str
    links: tuple[Join, ...] = ()
    filters: tuple[Filter, ...] = ()
    keys: tuple[Column, ...] = ()  # what tells the result's rows apart
    values: tuple[Value, ...] = ()  # with none, the distinct keys are the result
    extras: tuple[Column, ...] = ()  # shown after the values: units and qualifiers
    thresholds: tuple[Threshold, ...] = ()  # on the first value
    rank: Rank | None = None  # by the change, or else by the first value
    change: Change | None = None
    summary: Summary | None = None
    notes: tuple[str, ...] = ()

    @property
    def is_aggregated(self) -> bool:
        return any(value.aggregate for value in self.values)


@dataclass(frozen=True)
class Combination:
    """One row from each subject's or part's own plan, listed, added up, averaged or ranked."""

    parts: tuple[tuple[str, Plan], ...]
    step: Literal["sum", "mean", "max", "min"] | None
    notes: tuple[str, ...]
    label: str  # the names of its columns
    alias: str


def among(column: Column, *values: Constant) -> Condition:
    return Condition(column, "in", values)


def present(column: Column) -> Condition:
    return Condition(column, "not in", (None,))


def either(options: Sequence[tuple[Filter, ...]]) -> tuple[Filter, ...]:
    return options[0] if len(options) == 1 else (Either(tuple(options)),)
