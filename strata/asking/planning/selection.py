"""Some rows of a view, and what can be learnt of them before a plan is settled."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from strata.asking.linking.fields import BASIS, PERIOD, SOLE_SUBJECT, SUBJECT, Field
from strata.asking.linking.intent import Intent
from strata.asking.linking.topics import Topic
from strata.asking.planning.describing import listed
from strata.asking.planning.plan import Column, Combination, Filter, Join, Plan, Value, among
from strata.asking.planning.writing import write_sql

ROWS = Value("rows", "rows", None, "count")


class Decline(Exception):
    """Why a reading cannot be answered."""

    def __init__(self, reason: str, nearest: list[str] | None = None, *, lacks_data: bool = False) -> None:
        super().__init__(reason)
        self.nearest = nearest or []
        self.lacks_data = lacks_data  # another type may have it; otherwise the question itself is at fault


class Ambiguity(Exception):
    """The question leaves something open. Each plan is one way to close it."""

    def __init__(self, reason: str, plans: Sequence[Plan | Combination]) -> None:
        super().__init__(reason)
        self.plans = plans


class Slice(NamedTuple):
    """Rows that share a period, subject, basis and unit. A column that the view lacks is None."""

    period: str | None
    year: int | None
    length: str | None
    start: dt.date | None
    end: dt.date | None
    subject: str | None
    basis: str | None
    unit: str | None
    rows: int


@dataclass(frozen=True)
class Selection:
    topic: Topic
    links: tuple[Join, ...] = ()
    filters: tuple[Filter, ...] = ()
    notes: tuple[str, ...] = ()

    def where(self, *filters: Filter) -> Selection:
        return replace(self, filters=(*self.filters, *filters))

    def noting(self, *notes: str) -> Selection:
        return replace(self, notes=(*self.notes, *notes))

    def column(self, field: Field) -> Column:
        """A type's fields serve for its history too."""
        if field.about is SOLE_SUBJECT:
            raise Decline(f"{self.topic.name} is about one subject only.", lacks_data=True)
        return field.column if field.path else self.topic.column(field.name)

    def plan(self, **parts: Any) -> Plan:
        return Plan(self.topic.name, self.links, self.filters, notes=self.notes, **parts)

    def fetch(self, keys: list[Column], *values: Value) -> list[tuple[Any, ...]]:
        return self.topic.release.fetch(self._sql(keys, values))

    def distinct(self, column: Column) -> list[Any]:
        return [value for (value,) in self.fetch([column])]

    def count(self) -> int:
        count: int = self.fetch([], ROWS)[0][0]
        return count

    def varying(self, keys: list[Column], columns: list[Column]) -> list[Column]:
        """Those of `columns` that differ among some rows that share `keys`. NULL differs from any value."""
        if not columns:
            return []
        values = tuple(Value(f"c{at}", "", column) for at, column in enumerate([*columns, *keys]))
        names = [value.alias for value in values]
        tests = [f"min({c}) <> max({c}) OR count({c}) NOT IN (0, count(*))" for c in names[: len(columns)]]
        grouping = ", ".join(names[len(columns) :]) or "()"
        groups = f"SELECT {', '.join(tests)} FROM ({self._sql([], values)}) GROUP BY {grouping}"
        [found] = self.topic.release.fetch(f"SELECT bool_or(COLUMNS(*)) FROM ({groups})")
        return [column for column, varies in zip(columns, found, strict=True) if varies]

    def _sql(self, keys: list[Column], values: tuple[Value, ...]) -> str:
        self.topic.release.load([self.topic.name, *(link.to_type for link in self.links)])
        return write_sql(self.plan(keys=tuple(keys), values=values))

    def slices(self, unit: Column | None) -> list[Slice]:
        names = [PERIOD, "period_year", "period_length", "period_start", "period_end", SUBJECT, BASIS]
        wanted = [*(self.topic.column(name) if name in self.topic.fields else None for name in names), unit]
        found = []
        for *values, rows in self.fetch([one for one in wanted if one], ROWS):
            given = iter(values)
            found += [Slice._make([*(one and next(given) for one in wanted), rows])] if rows else []
        return found


@dataclass(frozen=True)
class Scope:
    selection: Selection
    slices: list[Slice]
    unit_column: Column | None
    date: Column | None = None  # the listing's own date that the periods were applied to
    gaps: tuple[str, ...] = ()  # parts of the periods asked for that have no rows

    def keeping(self, name: str, column: Column, kept: list[Slice]) -> Scope:
        """Only these slices, which `column` tells from the rest by their attribute `name`."""
        if len(kept) == len(self.slices):
            return self
        values = sorted({getattr(one, name) for one in kept}, key=str)
        return replace(self, selection=self.selection.where(among(column, *values)), slices=kept)


def what(intent: Intent) -> str:
    """The thing asked about, for a message."""
    subject = listed([one.name for one in intent.measures]) or f"row of {intent.topic.name}"
    members = [str(members[0]) for named in intent.members.values() for members in named]
    return f"{subject} ({listed(members)})" if members else subject
