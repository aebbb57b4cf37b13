"""Exact statistics of profiles, computed in DuckDB for a whole batch at once."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import duckdb
import msgspec
import pyarrow as pa

from strata_assets.profiles.records import Profile, Value

PERIOD = "period"
LONGEST_KEY = 2  # columns tried together, besides the table's own labels
MOST_KEY_COLUMNS = 6
LEAST_PERIODS = 8  # in a series, for a model to be fitted and tested on it

_COLUMNS = """
with typed as (select *, try_cast(value as decimal(38, 12)) as number from cells)
select profile, position, count(value), count(distinct case when is_number then number::varchar else value end),
    case when bool_or(is_number) then arg_min(value, number) else min(value) end,
    case when bool_or(is_number) then arg_max(value, number) else max(value) end,
    count(number) filter (is_number)
from typed group by all
"""
_KEYS = """
with combined as (
    select candidate, row, list(value order by position) as key
    from candidates join cells using (profile, position) group by all
)
select candidate from combined group by all having count(distinct key) = count(*) order by all
"""


class ColumnStatistics(msgspec.Struct, kw_only=True):
    key: str
    count: int
    nulls: int
    distinct: int
    minimum: str | None = None
    maximum: str | None = None
    cast_rate: float = 1  # of its printed cells, those that gave a value of its type


class Statistics(msgspec.Struct, kw_only=True):
    """Of a table's rows, its totals aside."""

    table_id: str
    rows: int
    columns: list[ColumnStatistics]
    candidate_keys: list[tuple[str, ...]]
    forecast_ready: bool
    forecast_reason: str


def compute_statistics(profiles: Sequence[Profile]) -> list[Statistics]:
    """One for each profile, in two queries."""
    candidates = [(at, positions) for at, profile in enumerate(profiles) for positions in _candidates(profile)]
    members = [(number, at, position) for number, (at, positions) in enumerate(candidates) for position in positions]
    cells = [cell for at, profile in enumerate(profiles) for cell in _cells(at, profile)]
    integer = pa.int64()
    with duckdb.connect() as db:
        db.register(
            "cells",
            _arrow(cells, profile=integer, position=integer, row=integer, value=pa.string(), is_number=pa.bool_()),
        )
        db.register("candidates", _arrow(members, candidate=integer, profile=integer, position=integer))
        measured = {(at, position): rest for at, position, *rest in db.execute(_COLUMNS).fetchall()}
        unique = [candidates[number] for (number,) in db.execute(_KEYS).fetchall()]
    keys: list[list[tuple[int, ...]]] = [[] for _ in profiles]
    for at, positions in unique:
        if not any(set(shorter) <= set(positions) for shorter in keys[at]):
            keys[at].append(positions)

    results = []
    for at, profile in enumerate(profiles):
        rows = [row for row in profile.rows if not row.is_total]
        columns = []
        for position, column in enumerate(profile.columns):
            count, distinct, low, high, cast = measured.get((at, position), (0, 0, None, None, 0))
            printed = sum(row.values[position] is not None for row in rows) + column.withheld
            rate = (cast if column.role == "measure" else count) / printed if printed else 1
            columns.append(
                ColumnStatistics(
                    key=column.key,
                    count=count,
                    nulls=len(rows) - count,
                    distinct=distinct,
                    minimum=low,
                    maximum=high,
                    cast_rate=rate,
                )
            )
        names = [*(column.key for column in profile.columns), PERIOD]
        obstacle = _forecast_obstacle(profile)
        results.append(
            Statistics(
                table_id=profile.table_id,
                rows=len(rows),
                columns=columns,
                candidate_keys=[tuple(names[position] for position in positions) for positions in keys[at]],
                forecast_ready=obstacle is None,
                forecast_reason=obstacle
                or f"It has measures for {LEAST_PERIODS} or more periods of one length, without a gap.",
            )
        )
    return results


def _arrow(rows: Sequence[tuple[object, ...]], **types: pa.DataType) -> pa.Table:
    return pa.table({name: pa.array([row[at] for row in rows], kind) for at, (name, kind) in enumerate(types.items())})


def _cells(at: int, profile: Profile) -> Iterator[tuple[int, int, int, str | None, bool]]:
    are_numbers = [column.role == "measure" for column in profile.columns]
    for number, row in enumerate(profile.rows):
        if not row.is_total:
            for position, (value, is_number) in enumerate(zip(row.values, are_numbers, strict=True)):
                yield at, position, number, _text(value), is_number
            yield at, len(are_numbers), number, f"{row.period.label} {row.period.length}" if row.period else None, False


def _text(value: Value | None) -> str | None:
    return None if value is None else value.text if value.number is None else f"{value.number:f}"


def _candidates(profile: Profile) -> list[tuple[int, ...]]:
    """Shortest first."""
    period = [len(profile.columns)] if any(row.period for row in profile.rows) else []
    others = [at for at, column in enumerate(profile.columns) if column.role != "measure" and column.key != "summary"]
    pool = [*others[:MOST_KEY_COLUMNS], *period]
    own = (*(at for at in others if profile.columns[at].role == "label"), *period)
    short = [one for size in range(1, LONGEST_KEY + 1) for one in combinations(pool, size)]
    return short + [own] * (len(own) > LONGEST_KEY)


def _forecast_obstacle(profile: Profile) -> str | None:
    if not any(column.role == "measure" for column in profile.columns):
        return "It has no measure."
    periods = {row.period for row in profile.rows if row.period and not row.is_total}
    if len({period.length for period in periods}) > 1:
        return "Its periods are of different lengths."
    if len(periods) < LEAST_PERIODS:
        return f"It has {len(periods)} of the {LEAST_PERIODS} periods that a forecast needs."
    if all(period.end for period in periods):
        moments = sorted(period.end.toordinal() for period in periods if period.end)
    elif all(period.year and period.length == "year" for period in periods):
        moments = sorted(period.year or 0 for period in periods)
    else:
        return "Its periods have no dates."
    steps = [later - earlier for earlier, later in pairwise(moments)]
    return "Its periods have gaps." if max(steps) > 1.5 * min(steps) else None
