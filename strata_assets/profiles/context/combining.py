"""Completes what one text says of a period from the texts around it."""

from collections.abc import Iterable
from functools import lru_cache, reduce

from msgspec.structs import replace

from strata_assets.profiles.context.dates import valid_date
from strata_assets.profiles.context.records import Parts

FISCAL_YEAR = Parts(fiscal=True)  # the words alone, over years that they make fiscal
_FIRST_OF_SEASON = 36  # the earliest week in which a winter's season starts
_FIRST_OF_SCHOOL_YEAR = 7  # month
_LONGEST_DELAY = 6  # years; a year further back is a census or a base
_MONTHS = {"day": 12 / 365, "week": 12 / 52, "month": 1, "year": 12}


def combine(*nearest_first: Parts | None) -> Parts | None:
    """The nearest text wins, and farther ones add only what it lacks."""
    present = [parts for parts in nearest_first if parts is not None]
    return reduce(_complete, present) if present else None


def is_cut_off_date(parts: Parts, others: Iterable[Parts]) -> bool:
    """A day or month outside a period named beside it says only when the figures were taken or agreed."""
    if not (parts.year and parts.month) or parts.since or parts.duration or parts.opens:
        return False
    when = (parts.year, parts.month)
    for other in others:
        if not other.year or other.day or other.event or other.offset or other.opens:
            continue
        if other.quarter or other.half or (other.divides_year and not parts.day):  # a company's may end at any time
            continue
        is_split = other.since and other.since.year == other.year - 1 and not other.divides_year
        is_after = (other.year, other.month or 12) < when < (other.year + _LONGEST_DELAY, 0)
        if is_after or (is_split and when < (other.year - 1, _FIRST_OF_SCHOOL_YEAR)):
            return True
        if other.week and parts.day and (day := valid_date(*when, parts.day)) and day.year == other.year:
            return day.isocalendar().week > other.week + (day.weekday() == 0)  # a week may end on a Monday
    return False


def run_on(parts: Parts | None, above: Parts | None) -> Parts | None:
    """A row's period, where a column prints the year only when it changes: "2023 Nov", "Dec", "2024 Jan"."""
    if parts is None or above is None or parts.year or not above.year or not parts.divides_year or parts.offset:
        return parts
    return replace(parts, year=above.year, fiscal=above.fiscal)


def without_offset(parts: Parts) -> Parts | None:
    """What a relative period counts from, where its row or section says."""
    base = replace(parts, offset=None)
    return None if base == Parts() else base


def is_complete(parts: Parts | None) -> bool:
    if parts is None:
        return False
    return bool(parts.event or parts.offset or (parts.year and (parts.divides_year or not parts.duration)))


@lru_cache(maxsize=1 << 14)
def _complete(near: Parts, far: Parts) -> Parts:
    if FISCAL_YEAR in (near, far):
        other = far if near == FISCAL_YEAR else near
        return replace(other, fiscal=True) if other.year and not (other.month or other.week or other.event) else other
    if near.offset and not (far.offset or far.event or without_offset(near)):
        return replace(far, offset=near.offset)  # "Previous year" over the row for March
    if near.event or near.offset or near.ahead or far.event or far.offset or far.ahead:
        return near
    if not near.divides_year and _lends_division(near, far):
        since = near.since or (far.since and replace(far.since, year=None))
        lent = replace(far, year=near.year or far.year, since=since if near.year else far.since)
        is_fiscal = (near.fiscal and not far.month) or far.fiscal  # a printed last day needs no fiscal calendar
        return replace(
            lent, fiscal=is_fiscal, duration=near.duration or far.duration, to_date=near.to_date or far.to_date
        )
    if near.month and not near.since and not near.duration and not near.opens and _ends_alike(near, far):
        near = replace(near, duration=far.duration, opens=far.opens)
    if near.year is None and far.year:
        return _in_year_of(near, far)
    return replace(near, fiscal=True) if far.fiscal and far.year is None else near


def _lends_division(near: Parts, far: Parts) -> bool:
    """ "2022" under "Year ended 30 June 2023" ends in June; under "March 2023" it is a whole year."""
    if not far.divides_year:
        return bool(far.duration and far.year is None and not near.duration)
    if (
        near.since
        or (near.year and near.duration and not far.month)
        or (near.fiscal and far.month and not far.duration)
    ):
        return False
    if near.year and far.duration and (near.fiscal or near.duration) and _months(far) != 12 == (_months(near) or 12):
        return False  # a full year beside the half-years that the caption names
    return near.year is None or far.year is None or far.duration is not None


def _months(parts: Parts) -> int | None:
    if not parts.duration:
        return None
    count, unit = parts.duration
    return round(count * _MONTHS[unit])


def _ends_alike(near: Parts, far: Parts) -> bool:
    """A date takes "three months ended" from a text that names no date, or the same day of the year."""
    return far.month is None or (far.month, far.day) == (near.month, near.day)


def _in_year_of(near: Parts, far: Parts) -> Parts:
    assert far.year is not None
    if not near.divides_year:
        return replace(near, year=far.year, fiscal=far.fiscal, since=far.since)
    if far.since and far.since.year and not far.divides_year:
        is_split_year = far.year - far.since.year == 1
        if is_split_year and near.week:
            return replace(near, year=far.year - (near.week >= _FIRST_OF_SEASON))
        return replace(near, year=far.year, fiscal=True) if is_split_year else near
    if far.since and far.since.year and far.year - far.since.year > 1:
        return near
    if near.month and far.month and far.opens:
        return replace(near, year=far.year + (near.month < far.month))
    if near.month and far.month:  # a report looks back: December, in that of March, is last year's
        return replace(near, year=far.year - (near.month > far.month))
    is_earlier = (near.week or 0) > (far.week or 53) or (near.quarter or 0) > (far.quarter or 4) + 1  # not the next
    return replace(near, year=far.year - is_earlier, fiscal=far.fiscal)
