"""Companies whose quarters are counted in weeks, and only now and then end with a month."""

import datetime as dt

from msgspec.structs import replace

from strata_assets.profiles.context.fiscal import is_of_company
from strata_assets.profiles.context.records import Period
from strata_assets.profiles.records import DocumentProfile


def without_assumed_starts(document: DocumentProfile) -> DocumentProfile:
    """Beside "three months ended May 1", those "ended April 30" need not have begun on February 1."""
    if not is_of_company(document.issue):
        return document
    periods = {row.period for profile in document.profiles for row in profile.rows}
    spans = [period for period in periods if period and is_months(period)]
    if not any(period.end and not period.start for period in spans):
        return document
    ended = {one: _by_its_end(one) for one in spans if _is_assumed(one)}
    profiles = [
        replace(one, rows=[replace(row, period=ended[row.period]) if row.period in ended else row for row in one.rows])
        for one in document.profiles
    ]
    return replace(document, profiles=profiles)


def is_months(period: Period) -> bool:
    return period.length in ("quarter", "year") or period.length.endswith("months")


def _is_assumed(period: Period) -> bool:
    """Whole months that are not whole weeks. A year that was printed by its number is left as it is."""
    if not period.start or not period.end or period.label.removeprefix("FY").isdigit():
        return False
    after = period.end + dt.timedelta(days=1)
    return period.start.day == after.day == 1 and (after - period.start).days % 7 != 0


def _by_its_end(period: Period) -> Period:
    return replace(period, label=f"{period.length} ended {period.end}", start=None)
