"""Differences: between two periods, two members or two measures."""

from dataclasses import replace

from strata.asking.language.times import When
from strata.asking.linking.fields import Field
from strata.asking.linking.intent import Intent
from strata.asking.planning.checks import check_operation, check_reading
from strata.asking.planning.plan import Change, Plan, Rank, Value, either
from strata.asking.planning.rows import Rows
from strata.asking.planning.scoping import scopes
from strata.asking.planning.selection import Decline
from strata.asking.planning.shaping import reduction


def plan_changes(intent: Intent) -> list[Plan]:
    """Each side is planned as a question of its own, and the two are set side by side."""
    is_ranked = intent.extreme == "max" and intent.change in ("rise", "fall") and not (intent.groups or intent.per)
    is_ranked &= bool(intent.asked) and all(isinstance(one, Field) for one in intent.asked) and not intent.pools_top
    is_of_extremes = "amount" in intent.cues and not (intent.asked or intent.top or intent.operation)
    if (
        (intent.extreme and not is_ranked and not is_of_extremes)
        or intent.counted
        or intent.thresholds
        or not intent.measures
    ):
        raise Decline("A difference can be taken only of a measure, its sum or its average.")
    if intent.change == "spread":
        return [_spread(Rows(intent, scope)) for scope in scopes(intent)]
    before, after = _sides(intent)
    pairs = [
        (one, other)
        for one in scopes(before)
        for other in scopes(after)
        if one.date == other.date and (one.date or one.slices[0].length == other.slices[0].length)
    ]
    if not pairs:
        raise Decline("Those periods differ in length, so they cannot be compared.")
    return [_compared(intent, Rows(before, one), Rows(after, other)) for one, other in pairs]


def _spread(rows: Rows) -> Plan:
    """The highest value less the lowest."""
    if len(rows.intent.measures) > 1 or rows.intent.operation or rows.intent.asked:
        raise Decline("The highest less the lowest is taken of one measure's own values.")
    check_reading(rows)
    check_operation(rows, "max", rows.groups)
    plan = rows.aggregated("min", rows.groups)
    return replace(plan, values=(*plan.values, *rows.values("max")), change=Change("difference"))


def _sides(intent: Intent) -> tuple[Intent, Intent]:
    """In the order that makes the answer the second less the first."""
    times = intent.times
    if len(times) == 1 and times[0].last and not any(len(named) == 2 for named in intent.members.values()):
        times = [times[0]._replace(last=None), times[0]._replace(parts=times[0].last, last=None)]
    ways = [
        [replace(intent, members=intent.members | {label: [one]}) for one in named]
        for label, named in intent.members.items()
    ]
    ways += [[replace(intent, measures=[one]) for one in intent.measures]]
    dated = [[replace(intent, times=[one]) for one in times], [replace(intent, issues=[one]) for one in intent.issues]]
    several = [way for way in (*ways, *dated) if len(way) > 1]
    if len(several) != 1 or len(several[0]) != 2:
        raise Decline("A difference needs exactly two periods, members or measures.", lacks_data=True)
    first, second = several[0]
    is_over_time = any(several[0] is way for way in dated)
    if intent.change in ("more", "less") or (intent.change == "difference" and not is_over_time):
        return second, first
    is_reversed = is_over_time and _is_backwards(times if several[0] is dated[0] else intent.issues)
    return (second, first) if is_reversed else (first, second)


def _is_backwards(times: list[When]) -> bool:
    """As in "the change in 2024 from 2023"."""
    one, other = (
        [at or 0 for at in (p.year, p.half, p.quarter, p.month, p.day)] for p in (when.parts for when in times)
    )
    return bool(other[0]) and other < one


def _compared(intent: Intent, before: Rows, after: Rows) -> Plan:
    keys = before.keys(intent.asked) if intent.extreme else before.groups
    units = {unit for side in (before, after) for unit, _ in side.values(None)[0].conversion.factors}
    if len(units) > 1 and not (intent.unit and intent.unit.unit not in (None, "%")):
        raise Decline("The two sides are in different units.")
    shared = tuple(one for one in before.selection.filters if one in after.selection.filters)
    values: list[Value] = []
    for side, prefix in ((before, "from"), (after, "to")):
        own = tuple(one for one in side.selection.filters if one not in shared)
        check_reading(side)
        if intent.extreme and not intent.asked:  # "by how much did the top salary rise"
            check_operation(side, intent.extreme, keys)
            value = side.values(intent.extreme)[0]
        else:
            value = side.values(reduction(side, keys) or "max")[0]  # any aggregate picks out a side of one row
        values.append(replace(value, alias=f"{prefix}_{side.values(None)[0].alias}", only=own))
    is_percent = bool(intent.unit and intent.unit.unit == "%")
    is_fall = intent.change in ("fall", "less")
    name = "fall" if intent.change == "fall" else "change" if intent.change == "rise" else "difference"
    sides = either([one.only for one in values]) if all(one.only for one in values) else ()
    selection = replace(before.selection, filters=(*shared, *sides))
    is_unsigned = intent.change == "difference" and not is_percent and before.intent.times == after.intent.times
    change = Change(f"percent_{name}" if is_percent else name, is_fall, is_percent, is_unsigned)
    rank = Rank(intent.top or 1, descending=True) if intent.extreme and intent.asked else None
    return selection.plan(keys=tuple(keys), values=tuple(values), change=change, rank=rank)
