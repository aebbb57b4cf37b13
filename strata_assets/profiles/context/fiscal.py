"""The end of a company's financial year, where its statements print it."""

import calendar
from collections.abc import Iterable

from strata_assets.profiles.context.records import Parts

_YEAR_SO_FAR = {(1, "year"): 12, (9, "month"): 9, (6, "month"): 6}  # "twelve months ended" may be any twelve
_COMMON_YEAR = 2001
_FIRST_NAMED_BY_END = 3  # retailers whose year ends in January name it by its start or by its end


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
