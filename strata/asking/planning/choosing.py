"""Chooses how a reading is planned: as a change, across columns, or as one query for each of its scopes."""

from collections.abc import Sequence

from strata.asking.linking.intent import Intent
from strata.asking.planning.changes import plan_changes
from strata.asking.planning.parts import plan_across_row, plan_extreme_of_measures, plan_parts, plan_sum_of_measures
from strata.asking.planning.plan import Combination, Plan
from strata.asking.planning.rows import Rows
from strata.asking.planning.scoping import scopes
from strata.asking.planning.selection import Ambiguity, Decline
from strata.asking.planning.shaping import shape


def plans_of(intent: Intent) -> Sequence[Plan | Combination]:
    if intent.any_measure:
        return plan_extreme_of_measures(intent) if intent.extreme else plan_across_row(intent)
    if intent.by_parts and not intent.change:
        return plan_parts(intent)
    if intent.change and not intent.by_parts:
        return plan_changes(intent)
    if intent.change:
        raise Decline("The change of each part cannot be taken at once. Name a part.")
    if intent.adds_measures and intent.operation == "sum" and len(intent.measures) > 1:
        return plan_sum_of_measures(intent)
    plans: list[Plan] = []
    failures = []
    for scope in scopes(intent):
        try:
            plans.append(shape(Rows(intent, scope)))
        except (Ambiguity, Decline) as failure:
            failures.append(failure)
    if not plans:
        raise failures[0]
    is_one_figure = not (intent.groups or intent.per or intent.asked or intent.top or intent.times or intent.recency)
    if intent.extreme and intent.is_of_prices and is_one_figure and len(plans) > 1 and not failures:
        parts = tuple((intent.measures[0].printed, plan) for plan in plans)
        return [Combination(parts, intent.extreme, (), label="part", alias=plans[0].values[0].alias)]
    return plans
