"""Settles which rows a reading is about: its members, documents, basis, unit and periods."""

from dataclasses import replace

from strata.asking.linking.fields import BASIS, Field
from strata.asking.linking.intent import Intent
from strata.asking.planning.coverage import check_coverage, check_period_coverage
from strata.asking.planning.describing import listed
from strata.asking.planning.documents import check_documents, check_labels, check_listed, check_series
from strata.asking.planning.issues import (
    by_documents,
    end_documents,
    in_history,
    is_day_of_issue,
    named_documents,
    own_periods,
    printed_in,
)
from strata.asking.planning.periods import in_only_year
from strata.asking.planning.plan import Condition, either, present
from strata.asking.planning.selection import Decline, Scope, Selection, what
from strata.asking.planning.timing import in_dates, in_periods, is_by_date
from strata.asking.planning.units import in_unit


def scopes(intent: Intent) -> list[Scope]:
    """Several, where the question could mean periods of several lengths or any of a listing's dates."""
    members = rows_of_members(intent)
    selection = _printed(members, intent)
    documents = named_documents(intent)
    if intent.issue_recency == ("latest", 1) and intent.times and documents is None:
        selection = selection.noting("Each figure is taken from the last report that prints it.")
    elif intent.issue_recency:
        documents = end_documents(selection, documents, *intent.issue_recency)
    if documents is not None:
        selection = printed_in(selection, intent, documents)
    elif selection.topic.history and _wants_vintages(intent):
        selection = in_history(selection)
    units = selection.topic.companions(intent.measures[0], "unit") if intent.measures else []
    unit_column = units[0].column if units else None
    slices = selection.slices(unit_column)
    if not slices:
        raise Decline(f"The model has no {what(intent)}.", lacks_data=True)
    if not intent.topic.is_listing:
        intent = replace(intent, times=[in_only_year(when, slices) for when in intent.times])
    check_coverage(intent, members)
    if documents is None and not intent.times and not intent.recency:
        check_series(intent, members)
        check_documents(intent, members, _printed(members, intent))
    scope = _on_basis(in_unit(Scope(selection, slices, unit_column), intent), intent)
    is_undated = not (intent.times or intent.recency or _is_over_time(intent))
    if documents and intent.topic.history and intent.operation == "sum" and not (intent.times or intent.axes):
        is_undated = True  # a release's total is for its own period, and not for its comparatives too
    if documents and is_undated and (own := own_periods(documents, scope.slices)):
        return list(in_periods(scope, intent, own))
    try:
        found = list(in_dates(scope, intent) if is_by_date(scope, intent) else in_periods(scope, intent, scope.slices))
    except Decline:
        if (times := [by_documents(when, intent.topic) for when in intent.times]) != intent.times:
            return scopes(replace(intent, times=times))
        # A bulletin's figures "on 9 June" may be dated the evening before.
        if documents or not intent.times or not all(is_day_of_issue(when, intent.topic) for when in intent.times):
            raise
        return scopes(replace(intent, issues=intent.times, times=[]))
    for one in found:
        check_labels(intent, one.selection)
        check_listed(intent, one.selection, _printed(Selection(intent.topic), intent).filters)
        check_period_coverage(intent, one, scope)
    return found


def rows_of_members(intent: Intent) -> Selection:
    axes = [*intent.axes, intent.counted]
    fields = [one for one in (*intent.members, *intent.excluded, *axes) if isinstance(one, Field)]
    selection = Selection(intent.topic, tuple(dict.fromkeys(link for one in fields for link in one.path)))
    for test, chosen in (("in", intent.members), ("not in", intent.excluded)):
        for label, named in chosen.items():
            values = tuple(dict.fromkeys(value for members in named for value in members))
            selection = selection.where(Condition(label.column, test, values))
    return selection


def _printed(selection: Selection, intent: Intent) -> Selection:
    printed = [
        (present(one.column),)
        for measure in intent.measures
        for one in (measure, *intent.topic.companions(measure, "qualifier")[:1])
    ]
    return selection.where(*either(printed)) if printed else selection


def _is_over_time(intent: Intent) -> bool:
    return bool(intent.operation or intent.extreme or intent.groups or intent.per or intent.length or intent.counted)


def _wants_vintages(intent: Intent) -> bool:
    """ "The highest forecast for 2026 across the reports" ranges over issues, since the period is fixed."""
    if "first_printed" in intent.cues:
        return True
    if "document" in (*intent.groups, *intent.per, *intent.asked):
        return True
    is_one_period = len(intent.times) == 1 and not intent.times[0].last and intent.times[0].reach == "in"
    is_compared = intent.extreme or intent.operation in ("mean", "median") or intent.change == "spread"
    named = {label.name: str(members[0][0]) for label, members in intent.members.items() if len(members) == 1}
    is_one_forecast = "forecast" in named.get(BASIS, "") and all(one.name in named for one in intent.topic.lines)
    is_over_issues = "document" in intent.over or (is_one_forecast and not intent.axes and not intent.length)
    return is_one_period and (intent.counted == "document" or bool(is_over_issues and is_compared))


def _on_basis(scope: Scope, intent: Intent) -> Scope:
    """Unless the question says otherwise, it is about actual figures, at current prices where there are any."""
    topic = scope.selection.topic
    if "current_prices" in intent.cues and any(one.about.unit == "%" for one in intent.measures):
        raise Decline(f"{what(intent)} is a percentage, which has no prices.", lacks_data=True)
    basis = intent.topic.fields.get(BASIS)
    if basis is None or basis in (*intent.members, *intent.groups, *intent.asked):
        return scope
    if plain := [one for one in scope.slices if one.basis is None]:
        return scope.keeping("basis", topic.column(BASIS), plain)
    bases = sorted({str(one.basis) for one in scope.slices})
    # Where a report prints nothing but forecasts, asking what it prints is asking for one.
    has_actuals = None in Selection(topic).distinct(topic.column(BASIS))
    is_as_printed = intent.cues & {"document", "latest", "standing"} and not has_actuals and "actual" not in intent.cues
    if "current_prices" in intent.cues or (any("forecast" in one for one in bases) and not is_as_printed):
        raise Decline(f"The model has {what(intent)} only as: {listed(bases)}.", lacks_data=True)
    return replace(scope, selection=scope.selection.noting(f"The basis of these figures is: {listed(bases)}."))
