"""Some rows of a view, and what can be learnt of them before a plan is settled."""

import datetime as dt
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from strata.asking.linking.topics import BASIS, PERIOD, SOLE_SUBJECT, SUBJECT, Field, Topic
from strata.asking.planning.plan import Column, Filter, Join, Plan, Value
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

    def __init__(self, reason: str, plans: list[Plan]) -> None:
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
        release = self.topic.release
        release.load([self.topic.name, *(link.to_type for link in self.links)])
        return release.fetch(write_sql(self.plan(keys=tuple(keys), values=values)))

    def distinct(self, column: Column) -> list[Any]:
        return [value for (value,) in self.fetch([column])]

    def count(self) -> int:
        count: int = self.fetch([], ROWS)[0][0]
        return count

    def slices(self, unit: Column | None) -> list[Slice]:
        names = [PERIOD, "period_year", "period_length", "period_start", "period_end", SUBJECT, BASIS]
        wanted = [*(self.topic.column(name) if name in self.topic.fields else None for name in names), unit]
        found = []
        for *values, rows in self.fetch([one for one in wanted if one], ROWS):
            given = iter(values)
            found += [Slice._make([*(one and next(given) for one in wanted), rows])] if rows else []
        return found

    def variety(self, keys: list[Column], columns: list[Column]) -> tuple[int, dict[Column, int]]:
        """The most rows that share `keys`, and the most values that each column takes among such rows."""
        values = [ROWS]
        for number, column in enumerate(columns):
            values += [Value(f"d{number}", "", column, "count_distinct"), Value(f"n{number}", "", column, "count")]
        groups = [row[len(keys) :] for row in self.fetch(keys, *values)]
        most = {
            column: max((row[2 * at + 1] + (row[2 * at + 2] < row[0]) for row in groups), default=0)
            for at, column in enumerate(columns)
        }
        return max((row[0] for row in groups), default=0), most
