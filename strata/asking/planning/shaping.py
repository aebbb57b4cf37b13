"""Gives a reading its shape: a look-up, an aggregate, a ranking, a threshold or a count."""

from dataclasses import replace

from strata.asking.linking.fields import ISSUE_DATE, PERIOD, SUBJECT, Field
from strata.asking.linking.intent import TIME_AXES, Axis
from strata.asking.planning.checks import (
    NEVER_MIXED,
    check_gaps,
    check_operation,
    check_reading,
    check_signs,
    check_units,
    is_negative,
    left_open,
    may_mix_subjects,
)
from strata.asking.planning.plan import Aggregate, Column, Condition, Plan, Rank, Summary, among, present
from strata.asking.planning.rows import PREFIXES, Rows
from strata.asking.planning.selection import Ambiguity, Decline
from strata.asking.planning.totals import whole_of

MOST_BLANK = 0.1  # of the rows


def shape(rows: Rows) -> Plan:
    rows, intent = _plainest(_of_the_whole(_labelled(rows))), rows.intent
    check_reading(rows)
    if intent.counted and not (intent.extreme and intent.asked):
        return _count(rows, intent.counted)
    if not intent.measures and not intent.counted:
        return _labels(rows)
    if intent.extreme:
        return _pooled_top(rows) if intent.pools_top else _extreme(rows)
    if intent.thresholds:
        return _passing(rows)
    return _with_size(_aggregate(rows) if intent.operation else _look_up(rows), rows)


def _labelled(rows: Rows) -> Rows:
    """The rows that have no county are not the county with the most."""
    intent = rows.intent
    for label in intent.asked if intent.extreme and "row" not in intent.asked else ():
        if isinstance(label, Field) and (
            blank := rows.selection.where(among(rows.selection.column(label), None)).count()
        ):
            lack = f"{blank:,} of those rows have no {label.name}."
            if blank > MOST_BLANK * rows.selection.count():
                raise Decline(lack, lacks_data=True)
            rows = rows.keeping(rows.selection.where(present(rows.selection.column(label))).noting(lack))
    return rows


def _of_the_whole(rows: Rows) -> Rows:
    """Of the sections "All returns" and "Taxable returns", a question that names neither is about the first."""
    intent = rows.intent
    for label in rows.topic.lines[:-1] if intent.measures and rows.adds else ():
        is_named = label in (*intent.members, *intent.excluded, *intent.axes)
        if not is_named and (whole := whole_of(rows, label)) and whole.lower().startswith(("all", "both")):
            return rows.keeping(rows.selection.where(among(rows.selection.column(label), whole)))
    return rows


def _plainest(rows: Rows) -> Rows:
    """ "The three points of grade 6" are not those again for trainees, which a label of their own marks."""
    sizes = [size for size, axis in rows.intent.sizes if isinstance(axis, Field)]
    if len(sizes) == 1 and not rows.adds and rows.selection.count() > sizes[0]:
        for label in rows.varying([]):
            if (plain := rows.selection.where(among(label, None))).count() == sizes[0]:
                return rows.keeping(plain.noting(f"Rows with a {label.name} are left out."))
    return rows


def _with_size(plan: Plan, rows: Rows) -> Plan:
    """What was spent is shown as an amount too, where it is printed as a negative one."""
    if not rows.intent.asks_outflow or len(plan.values) != 1 or plan.summary or plan.rank or not is_negative(rows):
        return plan
    [value] = plan.values
    factors = tuple((unit, -factor) for unit, factor in value.conversion.factors)
    size = replace(value, alias="amount", label="its size", conversion=replace(value.conversion, factors=factors))
    return replace(plan, values=(value, size))


def reduction(rows: Rows, keys: list[Column], otherwise: Aggregate | None = None) -> Aggregate | None:
    """How the rows that share `keys` become one value. None where there is only one."""
    varying = rows.varying(keys)
    operation = rows.intent.operation or ("sum" if varying and _adds_unasked(rows, varying) else None)
    if operation:
        check_operation(rows, operation, keys)
    elif varying and otherwise and rows.adds_over_time:
        plans = [rows.aggregated("sum", keys), rows.aggregated(otherwise, keys)]
        raise Ambiguity("It may be about each one's total, or about a single figure. Name a period.", plans)
    elif varying and otherwise:
        check_units(rows, keys)
    elif varying:
        raise left_open(rows, keys, varying)
    return (operation or otherwise) if varying else None


def _adds_unasked(rows: Rows, varying: list[Column]) -> bool:
    """Asking how many visas went to Africa in 2018 is asking for a sum."""
    intent, names = rows.intent, {one.name for one in varying}
    if not rows.adds or names & {ISSUE_DATE, *NEVER_MIXED} or any(one in rows.units for one in varying):
        return False
    if SUBJECT in names and not may_mix_subjects(rows):
        return False
    is_by_time = any(one in TIME_AXES for one in (*intent.groups, *intent.per, *intent.asked))
    is_all = intent.over or {"all", "sum"} & (intent.cues | intent.implied)
    # "The most that any country had" may be in one year.
    is_of_any = intent.extreme and not intent.asked and all(isinstance(one, Field) for one in intent.over)
    is_bounded = intent.times or intent.names_issues or (is_all and not is_of_any)
    return PERIOD not in names or (rows.adds_over_time and bool(is_bounded or is_by_time))


def _length_axis(rows: Rows) -> list[Axis]:
    """In "the highest monthly figure", each month is one of the things compared."""
    return [one for one in TIME_AXES if one == rows.intent.length and not rows.intent.recency]


def _listed_keys(rows: Rows) -> list[Column]:
    """With no operation, "Italy and Spain" or "June and July" gives a row for each."""
    intent = rows.intent
    axes: list[Axis] = [label for label, named in intent.members.items() if len(named) > 1]
    if len(intent.issues) > 1 or (intent.issue_recency and intent.issue_recency[1] > 1):
        axes.append("document")
    elif len(intent.times) > 1 or (intent.recency and intent.recency[1] > 1):
        axes.append("period")
    elif not intent.cues & {"count", "amount"}:
        axes += _length_axis(rows)
    return rows.columns(axes)


def _labels(rows: Rows) -> Plan:
    intent = rows.intent
    if intent.operation or intent.extreme or intent.thresholds:
        raise Decline("It names no measure.", lacks_data=True)
    if intent.asks_one and rows.selection.varying([*_listed_keys(rows), *rows.groups], rows.columns(intent.asked)):
        raise Decline("It names no measure, and there is more than one such label.", lacks_data=True)
    return rows.selection.plan(keys=tuple(dict.fromkeys([*_listed_keys(rows), *rows.keys(intent.asked)])))


def _look_up(rows: Rows) -> Plan:
    keys = list(dict.fromkeys([*rows.keys(rows.intent.asked), *_listed_keys(rows)]))
    if not keys and _is_listed(rows):
        return rows.each(rows.columns(["row"]))
    for extreme in ("max", "min"):  # the highest of a column called "Highest level"
        if extreme in rows.intent.implied and (rows.intent.asked or rows.varying(keys)) and not _listed_keys(rows):
            return shape(Rows(replace(rows.intent, extreme=extreme), rows.scope))
    return _reduced(rows, keys)


def _is_listed(rows: Rows) -> bool:
    """ "What were imports from 2015 to 2018?" lists the years, and "what were imports in 2018?" adds its quarters."""
    intent = rows.intent
    if "count" in intent.cues or not intent.cues & {"list", "plural"}:
        return False
    if "list" not in intent.cues and any(one.name in (SUBJECT, *NEVER_MIXED) for one in rows.varying([])):
        return False
    is_span = any(when.last or when.reach != "in" for when in intent.times)
    return "list" in intent.cues or (not intent.over and (is_span or not _adds_unasked(rows, rows.varying([]))))


def _reduced(rows: Rows, keys: list[Column]) -> Plan:
    """A single value is shown with its subject and period."""
    if aggregate := reduction(rows, keys):
        return rows.aggregated(aggregate, keys)
    if rows.adds_over_time and not any(one.name.startswith(PERIOD) for one in keys):
        check_gaps(rows)  # one day's count is not the month's, though it is the only one that the model has
    is_one_of_several = rows.topic.has_subjects and len(rows.topic.view.subjects) > 1
    return rows.each([*keys, *[rows.topic.column(SUBJECT)] * is_one_of_several, *rows.times])


def _aggregate(rows: Rows) -> Plan:
    intent, operation = rows.intent, rows.intent.operation
    steps = [*intent.per, *_length_axis(rows)]
    if operation is None or operation == "sum" or not rows.adds or not steps:
        return _reduced(rows, rows.keys(intent.asked))
    outer = rows.columns(intent.groups)  # "the average number per year" is a mean of yearly sums
    inner = rows.keys(steps)
    check_operation(rows, "sum", inner)
    return rows.aggregated("sum", inner, summary=Summary(rows.values(operation)[0].alias, operation, tuple(outer)))


def _extreme(rows: Rows) -> Plan:
    intent = rows.intent
    if intent.per and intent.asked and intent.operation in ("mean", "median"):
        if rows.varying(rows.keys(intent.asked)):
            raise Decline("An average of totals is not ranked. Ask for each one's average.")
        return _extreme(Rows(replace(intent, per=[]), rows.scope))
    rank = Rank(intent.top or 1, intent.extreme == "max", tuple(rows.groups), bool(intent.asked or intent.top))
    check_units(rows, rows.groups)
    check_signs(rows)
    unasked = [one for one in (*intent.over, *_length_axis(rows)) if one != "document"]
    ranked = intent.asked or (unasked if intent.operation or rows.adds else [])
    if ranked and "row" not in ranked:
        keys = rows.keys([*ranked, *intent.singly * all(isinstance(one, Field) for one in ranked)])
        aggregate = reduction(rows, keys, otherwise=intent.extreme) if intent.measures else None
        if aggregate or not intent.measures:
            return rows.aggregated(aggregate, keys, rank=rank, thresholds=intent.thresholds)
    elif intent.operation in ("mean", "median") or not intent.measures:
        raise Decline("Say what is compared, as in “which site has the highest average”.")
    return rows.each(rows.keys([*intent.asked, "row"]), rank=rank, thresholds=intent.thresholds)


def _pooled_top(rows: Rows) -> Plan:
    """The sum or average of the top few is a second step, over their ranking."""
    operation = rows.intent.operation or "sum"
    plan = _extreme(Rows(replace(rows.intent, operation=None), rows.scope))
    is_over_time = any(one.name == PERIOD for one in rows.varying([]))
    may_add = rows.adds_over_time or (rows.adds and not is_over_time)
    if (
        plan.rank is None
        or len(plan.values) != 1
        or rows.groups
        or plan.thresholds
        or (operation == "sum" and not may_add)
    ):
        raise Decline("These cannot be ranked and then combined. Ask which they are.")
    summary = Summary(f"{PREFIXES[operation]}_of_{plan.rank.count}", operation)
    return replace(plan, rank=replace(plan.rank, keeps_ties=False), summary=summary)


def _passing(rows: Rows) -> Plan:
    """The members, or else the rows, whose value passes a threshold."""
    intent = rows.intent
    check_units(rows, [])
    if not intent.asked and ("count" in intent.cues or intent.operation):
        raise Decline("Say what the threshold applies to, as in “which sites average more than 2”.")
    keys = rows.keys(intent.asked)
    if intent.asked and "row" not in intent.asked and (aggregate := _compared(rows, keys)):
        return rows.aggregated(aggregate, keys, thresholds=intent.thresholds)
    return rows.each(rows.keys([*intent.asked, "row"]), thresholds=intent.thresholds)


def _compared(rows: Rows, keys: list[Column]) -> Aggregate | None:
    """A site "had more than 4" if any of its readings did."""
    tests = {one.test[0] for one in rows.intent.thresholds}
    return reduction(rows, keys, otherwise="max" if tests == {">"} else "min" if tests == {"<"} else None)


def _count(rows: Rows, axis: Axis) -> Plan:
    intent = rows.intent
    if intent.extreme:
        raise Decline("A count and an extreme cannot be read together here.")
    if isinstance(axis, Field) and len(intent.members.get(axis, ())) == 1:
        raise Decline(f"It names one {axis.name}, so it cannot be counting them.", lacks_data=True)
    if intent.thresholds:
        return _count_passing(rows, axis)
    if axis == "row" and not intent.measures and not rows.topic.is_listing and rows.topic.view.kind != "dimension":
        raise Decline("It names no measure.", lacks_data=True)
    # A country with a 0 received no visas, and a sample with an ND had nothing detected.
    for measure in intent.measures if "detected" in intent.cues or (rows.adds and axis != "row") else ():
        rows = rows.keeping(rows.selection.where(Condition(rows.selection.column(measure), "not in", (0, None))))
    values = (rows.tally(axis),)
    if intent.operation == "mean" or intent.operation == "median":
        if not intent.per:
            raise Decline("Say what the average count is per, as in “per month”.")
        summary = Summary(f"{PREFIXES[intent.operation]}_count", intent.operation, tuple(rows.columns(intent.groups)))
        return rows.selection.plan(keys=tuple(rows.groups), values=values, summary=summary)
    keys = [*rows.groups, *([] if intent.operation else _listed_keys(rows))]
    return rows.selection.plan(keys=tuple(dict.fromkeys(keys)), values=values)


def _count_passing(rows: Rows, axis: Axis) -> Plan:
    intent = rows.intent
    if not intent.measures:
        raise Decline("It names no measure for the threshold.", lacks_data=True)
    check_units(rows, [])
    keys, summary = rows.keys([axis]), Summary("count", "count", tuple(rows.groups))
    if axis != "row" and (aggregate := _compared(rows, keys)):
        return rows.aggregated(aggregate, keys, thresholds=intent.thresholds, summary=summary)
    return rows.each(keys, thresholds=intent.thresholds, summary=summary)
