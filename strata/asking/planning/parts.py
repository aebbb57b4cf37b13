"""Parts that the model holds as columns: "revenue by market", or "receivables and inventories together"."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from strata.asking.linking.fields import Field
from strata.asking.linking.intent import Intent
from strata.asking.planning.plan import Combination, Plan, among
from strata.asking.planning.rows import PREFIXES, Rows
from strata.asking.planning.scoping import scopes
from strata.asking.planning.selection import Decline
from strata.asking.planning.shaping import shape
from strata.asking.planning.totals import ROUNDING
from strata.asking.planning.writing import write_sql

WIDEST_GRID = 4  # times; columns further apart are different things, such as hourly and yearly pay


def plan_sum_of_measures(intent: Intent) -> list[Combination]:
    """Each measure is planned alone, and must come to one number for the same periods."""
    if len({one.about.unit for one in intent.measures}) > 1 or intent.extreme or intent.thresholds or intent.counted:
        raise Decline("These measures cannot be added to each other. Ask for each.")
    if "add" not in intent.cues and any(one.about.additivity == "none" for one in intent.measures):
        raise Decline("Values of these measures do not add up.")
    found = []
    for scope in scopes(intent):
        parts = []
        for measure in intent.measures:
            plan = shape(Rows(replace(intent, measures=[measure]), scope))
            if plan.extras or scope.selection.where(among(scope.selection.column(measure), None)).count():
                raise Decline(f"The model lacks some of those values of {measure.name}.", lacks_data=True)
            if len(intent.topic.release.fetch(write_sql(plan))) != 1:
                raise Decline("Measures are added to each other for one row at a time. Name a period or a member.")
            parts.append((measure.printed, plan))
        notes = tuple(dict.fromkeys(note for _, plan in parts for note in plan.notes))
        found.append(Combination(tuple(parts), "sum", notes, label="part", alias="total"))
    return found


def plan_extreme_of_measures(intent: Intent) -> list[Combination]:
    """The highest or lowest of each column's own."""
    is_more = intent.groups or intent.per or intent.asked or intent.top or intent.thresholds or intent.counted
    if not intent.extreme or is_more or intent.operation or intent.change:
        raise Decline("Name the column that you mean.", [one.name for one in intent.topic.measures])
    parts = [(measure.printed, shape(rows)) for measure, rows in _each_column(intent)]
    _check_alike([value for _, plan in parts for value in _values(plan, intent)], parts, intent)
    return [Combination(tuple(parts), intent.extreme, (), label="part", alias=PREFIXES[intent.extreme])]


def plan_across_row(intent: Intent) -> list[Combination]:
    """The average or sum of one row's columns: "over the six steps of grade 10", where each step is a column."""
    is_more = intent.groups or intent.per or intent.asked or intent.thresholds or intent.counted or intent.change
    if is_more or intent.operation not in ("mean", "sum") or not (intent.sizes or "all" in intent.cues):
        raise Decline("Name the column that you mean.", [one.name for one in intent.topic.measures])
    parts: list[tuple[str, Plan]] = []
    values = []
    for measure, rows in _each_column(replace(intent, operation=None, sizes=[])):
        if rows.selection.count() != 1 or (parts and parts[-1][0] == measure.printed):
            raise Decline("Columns are combined for one row at a time. Name a member and a period.")
        parts.append((measure.printed, plan := shape(rows)))
        values += _values(plan, intent)
    _check_alike(values, parts, intent)
    if any(size != len(parts) for size, _ in intent.sizes):
        raise Decline(f"The question speaks of {intent.sizes[0][0]}, but the model has {len(parts)} there.")
    return [Combination(tuple(parts), intent.operation, (), label="part", alias=PREFIXES[intent.operation])]


def _each_column(intent: Intent) -> Iterator[tuple[Field, Rows]]:
    for measure in intent.topic.measures:
        own = replace(intent, measures=[measure])
        try:
            yield from ((measure, Rows(own, scope)) for scope in scopes(own))
        except Decline as decline:
            if not decline.lacks_data:
                raise


def _values(plan: Plan, intent: Intent) -> list[Any]:
    return [row[len(plan.keys)] for row in intent.topic.release.fetch(write_sql(plan))]


def _check_alike(values: list[Any], parts: list[tuple[str, Plan]], intent: Intent) -> None:
    if not values or None in values:
        raise Decline(f"{intent.topic.name} has no such figure.", lacks_data=True)
    if max(values) > WIDEST_GRID * min(values):
        raise Decline("Its columns are too unlike to compare. Name one.", [name for name, _ in parts])


def plan_parts(intent: Intent) -> list[Combination]:
    """The columns under the total's heading are its parts only if they add up to it."""
    total, release = intent.measures[0], intent.topic.release
    found = []
    for scope in scopes(intent):
        plans = {
            one: shape(Rows(replace(intent, measures=[one]), scope)) for one in (total, *intent.topic.parts(total))
        }
        results = {one: release.fetch(write_sql(plan)) for one, plan in plans.items()}
        if len(results[total]) != 1 or plans[total].rank or plans[total].thresholds:
            raise Decline(f"The parts of {total.name} are columns. Ask for one period at a time.")
        values = {one: rows[0][len(plans[one].keys)] for one, rows in results.items()}
        whole = values.pop(total)
        if math.isclose(sum(filter(None, values.values())), whole or 0, rel_tol=ROUNDING):
            parts = tuple((one.printed, plans[one]) for one, value in values.items() if value is not None)
            found.append(Combination(parts, None, (), label="part", alias=plans[total].values[0].alias))
    if not found:
        raise Decline(f"The model has no breakdown that adds up to {total.name}.", lacks_data=True)
    return found
