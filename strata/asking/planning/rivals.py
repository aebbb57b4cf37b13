"""Two types may print the same figures. Their answers do not conflict where one is only shorter or older."""

import datetime as dt
from dataclasses import replace

from strata.asking.linking.fields import PERIOD
from strata.asking.planning.plan import Column, Combination, Plan
from strata.asking.planning.writing import write_sql
from strata.asking.release import Release

REVISION = 0.05  # of a figure, at most

type Figures = list[tuple[str, float | None, dt.date | None]]
"""Each with its period, and the day of the issue that first printed it."""


def gives_way(one: Plan | Combination, other: Plan | Combination, release: Release) -> bool:
    if not isinstance(one, Plan) or not isinstance(other, Plan) or one.view == other.view:
        return False
    own, others = _figures(one, release), _figures(other, release)
    is_part = {figure[:2] for figure in own} < {figure[:2] for figure in others}
    return bool(own) and (is_part or _is_revised(own, others))


def _is_revised(old: Figures, new: Figures) -> bool:
    """Some periods agree, and each of the others was printed later, a little changed."""
    periods = [period for period, _, _ in old]
    if periods != [period for period, _, _ in new] or len(set(periods)) < len(periods):
        return False
    changed = [(before, after) for before, after in zip(old, new, strict=True) if before[1] != after[1]]
    return 0 < len(changed) < len(old) and all(
        first and last and first < last and before and after and abs(after - before) <= REVISION * abs(before)
        for (_, before, first), (_, after, last) in changed
    )


def _figures(plan: Plan, release: Release) -> Figures:
    is_dated = any(one.name == PERIOD for one in release.views[plan.view].properties)
    if not is_dated or len(plan.values) != 1 or not plan.values[0].column:
        return []
    keys = Column(plan.view, PERIOD), Column(plan.view, "_source_document")
    each = Plan(plan.view, plan.links, plan.filters, keys, (replace(plan.values[0], aggregate=None),))
    issued = dict(release.fetch("SELECT document, issue_date FROM warehouse.catalog.documents"))
    rows = release.fetch(write_sql(each))
    return [(period, None if value is None else float(value), issued.get(document)) for period, document, value in rows]
