"""A sum over members is checked against the totals that the documents print."""

import math
import re
from collections import defaultdict
from decimal import Decimal

from strata.asking.linking.fields import CONTEXT, PERIOD, Field
from strata.asking.linking.topics import Topic
from strata.asking.planning.plan import Aggregate, Column, Value
from strata.asking.planning.rows import Rows
from strata.asking.planning.selection import Decline, Selection

FEWEST_PARTS, LEAST_SUM, EXACTLY = 4, 1000, 1e-5  # so that chance all but never makes a sum twice a row
ROUNDING = 0.005  # of a printed total
_WHOLE = re.compile(r"(?:all|both|total)\b(?! (?:other|remaining)).*|.*\btotals?", re.IGNORECASE)


def check_sum(rows: Rows, keys: list[Column]) -> None:
    intent, measure = rows.intent, rows.intent.measures[0]
    for label in rows.topic.lines:
        if label not in intent.members and label.column not in keys and (whole := whole_of(rows, label)):
            raise Decline(f"“{whole}” may hold the other members of {label.name}, so they are not added up.")
    printed = _printed_totals(rows.topic, measure)
    narrowing = (one for one in (*intent.members, *intent.excluded) if one.name not in CONTEXT)
    is_of_all = not any(narrowing) and not any(one.column in keys for one in rows.topic.labels)
    aggregates: list[Aggregate] = ["sum", "max", "count"]
    values = (Value(name, "", rows.selection.column(measure), name) for name in aggregates)
    for *labels, whole, largest, count in rows.selection.fetch(list(dict.fromkeys([*rows.times, *keys])), *values):
        own = printed[labels[0] if rows.times else None]
        if whole is None or any(math.isclose(whole, one, rel_tol=ROUNDING) for one in (*own, sum(own))):
            continue
        halves = [largest, *own] if count >= FEWEST_PARTS and whole >= LEAST_SUM else []
        if any(math.isclose(whole, 2 * one, rel_tol=EXACTLY) for one in halves):
            raise Decline(f"These values of {measure.name} seem to hold their own total, so their sum counts twice.")
        # A statement's rows are parts of one amount only if a total shows it, or the question takes them so.
        if is_of_all and (own or (measure.is_money and (intent.is_unnamed or not (intent.operation or intent.axes)))):
            raise Decline(f"No printed total confirms the sum of all rows of {measure.name}.", lacks_data=True)


def whole_of(rows: Rows, label: Field) -> str | None:
    """The member that calls itself all of them, such as "All returns" beside "Taxable returns"."""
    members = rows.selection.distinct(rows.selection.column(label))
    wholes = [str(one) for one in members if any(map(_WHOLE.fullmatch, rows.topic.around.wordings(str(one))))]
    wholes = [one for one in wholes if one.lower().startswith(("all", "both"))] or wholes
    return wholes[0] if len(members) > 1 and len(wholes) == 1 else None


def _printed_totals(topic: Topic, measure: Field) -> dict[str | None, list[Decimal]]:
    """By period."""
    found: dict[str | None, list[Decimal]] = defaultdict(list)
    for view in topic.release.views.values() if topic.view.kind == "facts" else ():
        if view.kind == "totals" and view.of == topic.name and any(one.name == measure.name for one in view.properties):
            totals = Topic(topic.release, view)
            periods = [totals.column(PERIOD)] * totals.is_dated
            for value, *period in Selection(totals).fetch([totals.column(measure.name), *periods]):
                found[period[0] if period else None] += [value] * (value is not None)
    return found
