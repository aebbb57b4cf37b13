"""The end of a company's financial year, where its statements print it."""

import calendar
import datetime as dt
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from strata_assets.profiles.context.dates import valid_date
from strata_assets.profiles.context.names import names_in
from strata_assets.profiles.context.records import Issue, Parts
from strata_assets.profiles.context.subjects import TICKER

_YEAR_SO_FAR = {(1, "year"): 12, (9, "month"): 9, (6, "month"): 6}  # "twelve months ended" may be any twelve
_COMMON_YEAR = 2001
_MOST = 0.75
_FIRST_NAMED_BY_END = 3  # retailers whose year ends in January name it by its start or by its end


def is_of_company(issue: Issue) -> bool:
    source = issue.subject_source
    return source is not None and issue.subject_from == "printed" and _names_company(source.text)


def has_own_year(issue: Issue) -> bool:
    """Whether a company shows that its year is not the calendar's, so that "2023" alone is its own 2023."""
    cover = issue.period_parts
    if issue.fiscal_year_end or not cover:
        return issue.fiscal_year_end not in (None, (12, 31)) and is_of_company(issue)
    is_in_weeks = bool(cover.duration and cover.month and not _ends_month(cover.month, cover.day))
    return (cover.fiscal or is_in_weeks or bool(issue.closing_days)) and is_of_company(issue)


@lru_cache(maxsize=1 << 10)
def _names_company(text: str) -> bool:
    return bool(TICKER.search(text)) or any(name.is_company for name in names_in(text))


def quarter_year_end(cover: Parts | None, stated: list[Parts | None], issued: dt.date | None) -> tuple[int, int] | None:
    """From the number of the quarter or half that is reported on, and the last day that the tables name.

    It holds only where the year is named by its end, and the quarters are whole months.
    """
    dated = [one for one in stated if one and one.year]
    numbered = cover if cover and (cover.quarter or cover.half) else None
    numbered = numbered or max(
        (one for one in dated if one.quarter), key=lambda one: (one.year, one.quarter), default=None
    )
    if (
        not numbered
        and cover
        and cover.day
        and len(alone := {one.quarter for one in stated if one and one.quarter}) == 1
    ):
        numbered, stated = Parts(year=cover.year, quarter=alone.pop()), [cover]  # "Third Quarter" over its years
    if not (cover and numbered and numbered.year):
        return None
    days = [(one.year or numbered.year, one.month, one.day) for one in stated if one and one.month and one.day]
    latest = (issued.year, issued.month, issued.day) if issued else (numbered.year, 12, 31)  # later days are an outlook
    year, month, day = max((day for day in days if day <= latest), default=(0, 1, 1))
    months_left = 12 - (3 * numbered.quarter if numbered.quarter else 6 * (numbered.half or 0))
    years, end = divmod(month - 1 + months_left, 12)
    are_months = all(_ends_month(one.month, one.day) for one in stated if one and one.month)
    is_shown = year + years == numbered.year and _ends_month(month, day)
    return (end + 1, _last_day(end + 1)) if is_shown and (end == 11 or (numbered.fiscal and are_months)) else None


def compares_with_december(stated: Iterable[Parts | None]) -> bool:
    """An interim balance sheet has two days: its own, and the last of the year before.

    March beside December proves nothing, since it may be any quarter beside the one before.
    """
    days = {(one.year, one.month, one.day) for one in stated if one and one.day and not (one.since or one.duration)}
    return any(days == {(year - 1, 12, 31), (year, month, 30)} for year, month, _ in days if year and month in (6, 9))


def counts_from_january(stated: Iterable[Parts | None]) -> bool:
    """ "January–September" or "January–December" is a year so far. "January–March" may be any quarter."""
    return any(one and one.since and one.since.month == 1 and one.month in (9, 12) for one in stated)


def closing_days(in_headers: Iterable[Parts | None], in_labels: Iterable[Parts | None]) -> tuple[dt.date, ...]:
    """The days that end a company's periods, if they keep to one day of the week and not to the ends of months."""
    days = _days(in_headers)
    weekday, count = max(Counter(day.weekday() for day in days).items(), key=lambda pair: pair[::-1], default=(0, 0))
    if count < max(2, _MOST * len(days)) or all(_ends_month(day.month, day.day) for day in days):
        return ()
    return tuple(sorted(day for day in days | _days(in_labels) if day.weekday() == weekday))


def _days(stated: Iterable[Parts | None]) -> set[dt.date]:
    days = (valid_date(one.year, one.month, one.day) for one in stated if one and one.year and one.month and one.day)
    return set(filter(None, days))


def printed_year_end(stated: Iterable[Parts | None], is_company: bool) -> tuple[int, int] | None:
    """From "year ended 30 June" or "nine months ended 31 March", if all such phrases agree.

    A statistics office prints years to June beside calendar quarters, so only a company's year may end early.
    """
    ends = {
        (parts.month + 11 - _YEAR_SO_FAR[parts.duration]) % 12 + 1 if _ends_month(parts.month, parts.day) else 0
        for parts in stated
        if parts and parts.month and parts.duration in _YEAR_SO_FAR
    }
    month = next(iter(ends)) if len(ends) == 1 else 0
    if month == 12 or (is_company and month >= _FIRST_NAMED_BY_END):
        return month, _last_day(month)
    return None


def _last_day(month: int) -> int:
    return calendar.monthrange(_COMMON_YEAR, month)[1]


def _ends_month(month: int, day: int | None) -> bool:
    return day is None or day >= _last_day(month)
