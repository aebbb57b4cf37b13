"""Parts that the model holds as columns: "revenue by market", or "receivables and inventories together"."""

import math
from dataclasses import replace

from strata.asking.linking.intent import Intent
from strata.asking.planning.plan import Combination, among
from strata.asking.planning.rows import PREFIXES, Rows
from strata.asking.planning.scoping import scopes
from strata.asking.planning.selection import Decline
from strata.asking.planning.shaping import shape
from strata.asking.planning.writing import write_sql

WIDEST_GRID = 4  # times; columns further apart are different things, such as hourly and yearly pay
ROUNDING = 0.005  # of a printed total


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
    parts, values = [], []
    for measure in intent.topic.measures:
        own = replace(intent, measures=[measure])
        try:
            found = scopes(own)
        except Decline as decline:
            if decline.lacks_data:
                continue
            raise
        for plan in (shape(Rows(own, scope)) for scope in found):
            parts.append((measure.printed, plan))
            values += [row[len(plan.keys)] for row in intent.topic.release.fetch(write_sql(plan))]
    if not values or None in values:
        raise Decline(f"{intent.topic.name} has no such figure.", lacks_data=True)
    if max(values) > WIDEST_GRID * min(values):
        raise Decline("Its columns are too unlike to compare. Name one.", [name for name, _ in parts])
    return [Combination(tuple(parts), intent.extreme, (), label="part", alias=PREFIXES[intent.extreme])]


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
