"""Turns parts into a normalised period, with dates only where the document or the settings fix them."""

import calendar
import datetime as dt
import re

from msgspec.structs import replace

from strata_assets.profiles.context.codes import months_so_far
from strata_assets.profiles.context.combining import without_offset
from strata_assets.profiles.context.dates import valid_date
from strata_assets.profiles.context.fiscal import has_own_year, is_of_company
from strata_assets.profiles.context.records import Issue, Parts, Period, TimeUnit
from strata_assets.profiles.context.words import NUMERIC_DATE

DAY = dt.timedelta(days=1)
WEEKS_IN_YEAR = 52
TO_DATE = "year to date"
_MONTH_LENGTHS = {1: "month", 3: "quarter", 12: "year"}
# Retailers' quarters are 13 weeks, and 14 once in a few years.
_MONTHS_IN_WEEKS = {13: 3, 14: 3, 26: 6, 27: 6, 39: 9, 40: 9, 52: 12, 53: 12}
# Some companies have three quarters of 12 weeks and one of 16.
_UNEQUAL_QUARTERS = dict.fromkeys(("12 weeks", "16 weeks", "17 weeks"), "quarter")
_UNEQUAL_QUARTERS |= {"24 weeks": "6 months", "28 weeks": "6 months", "36 weeks": "9 months"}


def resolve(parts: Parts, issue: Issue) -> Period | None:
    if parts.event:
        length = "open" if not parts.year else "day" if NUMERIC_DATE.fullmatch(parts.event) else "range"
        return Period(label=parts.event, year=parts.year, length=length)
    if parts.ahead:
        return ahead_of(parts.ahead, issue.period, issue.date)
    if parts.offset:
        base = without_offset(parts)
        return relative(*parts.offset, resolve(base, issue) if base else issue.period, issue.date)
    if parts.to_date:
        return _to_date(replace(parts, to_date=False, since=None, duration=None, opens=False), issue)
    if parts.duration and parts.year and (parts.since or parts.quarter or parts.half):
        return _ending_with(resolve(replace(parts, duration=None), issue), *parts.duration)
    if parts.opens and not parts.month and (first := resolve(replace(parts, opens=False), issue)):
        return Period(label=f"from {first.label}", year=first.year, length="open", start=first.start)
    if parts.fiscal and parts.month and parts.year:
        parts = _in_calendar_year(parts, issue)
    if parts.since:
        return _range(parts, parts.since, issue)
    if parts.year is None or (parts.fiscal and parts.month):
        return _undated(parts)
    if parts.month:
        period = _dated(parts, parts.year, parts.month, issue.closing_days)
        return _in_quarters(period) if period and parts.duration and is_of_company(issue) else period
    if parts.week:
        return _week(parts.year, parts.week)
    return _part_of_year(parts, parts.year, issue)


def between(start: dt.date, end: dt.date) -> Period:
    """One name for each stretch of days, however it was printed."""
    days = (end - start).days + 1
    if days == 1:
        return Period(label=start.isoformat(), year=end.year, length="day", start=start, end=end)
    after = end + DAY
    months = (after.year - start.year) * 12 + after.month - start.month
    label = f"{start} to {end}"
    if add_months(start, months) != after:
        months = 0 if days % 7 else _MONTHS_IN_WEEKS.get(days // 7, 0)
    elif start.day == 1 and months in (1, 3, 6, 12) and end.month % months == 0:
        part = {1: f"-{end.month:02}", 3: f"-Q{end.month // 3}", 6: f"-H{end.month // 6}", 12: ""}
        label = f"{end.year}{part[months]}"
    in_days = _length(days, "day") if days % 7 else _length(days // 7, "week")
    length = _length(months, "month") if months else in_days
    return Period(label=label, year=end.year, length=length, start=start, end=end)


def last_day(period: Period) -> dt.date | None:
    """Good enough to put issues in order: a period without dates is taken to follow the calendar."""
    if period.end or period.start or period.year is None:
        return period.end or period.start
    if week := re.search(r"-W(\d\d)$", period.label):
        return dt.date.fromisocalendar(period.year, 1, 7) + dt.timedelta(weeks=int(week[1]) - 1)
    part = re.search(r"-([QH])(\d)$", period.label)
    return _month_end(period.year, int(part[2]) * (3 if part[1] == "Q" else 6) if part else 12)


def add_months(date: dt.date, months: int) -> dt.date:
    year, month = divmod(date.year * 12 + date.month - 1 + months, 12)
    return dt.date(year, month + 1, min(date.day, calendar.monthrange(year, month + 1)[1]))


def _month_end(year: int, month: int) -> dt.date:
    return dt.date(year, month, calendar.monthrange(year, month)[1])


def _shift(date: dt.date, count: int, unit: TimeUnit) -> dt.date:
    if unit in ("month", "year"):
        return add_months(date, count * (12 if unit == "year" else 1))
    return date + DAY * count * (7 if unit == "week" else 1)


def _length(count: int, unit: TimeUnit) -> str:
    if unit == "week" and count in _MONTHS_IN_WEEKS:
        count, unit = _MONTHS_IN_WEEKS[count], "month"
    if unit == "month" and count in _MONTH_LENGTHS:
        return _MONTH_LENGTHS[count]
    if unit == "month" and count % 12 == 0:
        count, unit = count // 12, "year"
    return unit if count == 1 else f"{count} {unit}s"


def _ending_with(last: Period | None, count: int, unit: TimeUnit) -> Period | None:
    """ "Twelve months", in the report for a quarter."""
    length = _length(count, unit)
    if last is None or last.length == length or not count:
        return last
    if last.start and last.end:
        return between(_shift(last.end + DAY, -count, unit), last.end)
    return Period(label=f"{length} ended {last.label.rpartition(' ')[2]}", year=last.year, length=length)


def _to_date(parts: Parts, issue: Issue) -> Period | None:
    """Whole months and quarters are named as any other range is."""
    last = resolve(parts, issue)
    if last is None or not parts.year:
        return last
    if not parts.divides_year:
        return Period(label=f"{last.label} to date", year=last.year, length=TO_DATE)
    if parts.week:
        return Period(label=f"{parts.year}-W01 to {last.label}", year=parts.year, length=TO_DATE)
    if quarter := parts.quarter or 2 * (parts.half or 0):
        return resolve(replace(months_so_far(parts.year, 3 * quarter), fiscal=parts.fiscal), issue)
    is_fiscal = is_of_company(issue) or bool(issue.period_parts and issue.period_parts.fiscal)
    year_end = issue.fiscal_year_end or (None if is_fiscal else (12, 31))
    if last.end and year_end and not (parts.day and (issue.is_weekly or (last.end + DAY).day != 1)):
        ends = (_fiscal_year_end(year, year_end) for year in (last.end.year, last.end.year - 1))
        return between(next(end for end in ends if end < last.end) + DAY, last.end)
    return Period(label=f"{last.year} to {last.label}", year=last.year, length=TO_DATE, end=last.end)


def _dated(parts: Parts, year: int, month: int, closing_days: tuple[dt.date, ...]) -> Period | None:
    start = valid_date(year, month, parts.day or 1)
    if start is None:
        return None
    end = start if parts.day else _month_end(year, month)
    if parts.opens and parts.duration and parts.duration[0]:  # "week commencing"
        return between(start, _shift(start, *parts.duration) - DAY)
    if parts.opens:
        return Period(label=f"from {start}", year=year, length="open", start=start)
    if not parts.duration or not parts.duration[0]:
        return between(start, end)
    count, unit = parts.duration
    if unit in ("day", "week") or (end == _month_end(year, month) and end not in closing_days):
        return between(_shift(end + DAY, -count, unit), end)
    # "Three months ended April 29" is a retailer's 13 weeks or so. It starts after a closing day, if that is printed.
    length = _length(count, unit)
    spans = (_in_quarters(between(day + DAY, end)) for day in closing_days if day < end and end in closing_days)
    unknown = Period(label=f"{length} ended {end}", year=year, length=length, end=end)
    return next((span for span in spans if span.length == length), unknown)


def _in_quarters(period: Period) -> Period:
    return replace(period, length=_UNEQUAL_QUARTERS.get(period.length, period.length))


def _week(year: int, week: int) -> Period:
    """Countries number their weeks differently, so a week's number fixes no dates."""
    return Period(label=f"{year}-W{week:02}", year=year, length="week")


def _part_of_year(parts: Parts, year: int, issue: Issue) -> Period:
    months = 3 if parts.quarter else 6 if parts.half else 12
    number = parts.quarter or parts.half or 1
    suffix = f"-Q{number}" if parts.quarter else f"-H{number}" if parts.half else ""
    if parts.duration and not suffix and (length := _length(*parts.duration)) != "year":
        return Period(label=f"{length} ended in {year}", year=year, length=length)
    year_end = issue.fiscal_year_end
    counts_fiscal = year_end not in (None, (12, 31)) or bool(issue.period_parts and issue.period_parts.fiscal)
    if not parts.fiscal and not (counts_fiscal if suffix else has_own_year(issue)):
        if suffix and not year_end and is_of_company(issue):  # its first quarter may start in any month
            return Period(label=f"{year}{suffix}", year=year, length=_length(months, "month"))
        first = dt.date(year, 1, 1)
    elif year_end:
        first = _fiscal_year_end(year - 1, year_end) + DAY
    else:
        return Period(label=f"FY{year}{suffix}", year=year, length=_length(months, "month"))
    period = between(add_months(first, (number - 1) * months), add_months(first, number * months) - DAY)
    return period if first == dt.date(year, 1, 1) else replace(period, label=f"FY{year}{suffix}", year=year)


def _fiscal_year_end(year: int, year_end: tuple[int, int]) -> dt.date:
    month, day = year_end
    last = _month_end(year, month)
    return last if (month, day) == (2, 28) else last.replace(day=min(day, last.day))


def _in_calendar_year(parts: Parts, issue: Issue) -> Parts:
    """October of fiscal 2024 is in 2023 or 2024, depending on when the year ends."""
    if issue.fiscal_year_end is None or parts.year is None or parts.month is None:
        return parts
    return replace(parts, year=parts.year - (parts.month > issue.fiscal_year_end[0]), fiscal=False)


def _undated(parts: Parts) -> Period | None:
    """A part of an unknown year still keeps its rows apart."""
    year = f"FY{parts.year}" if parts.year else "-"
    if parts.month:
        label = f"{year}-{parts.month:02}" + (f"-{parts.day:02}" if parts.day else "")
        if parts.duration:
            length = _length(*parts.duration)
            return Period(label=f"{length} ended {label}", year=parts.year, length=length)
        length = "open" if parts.opens else "day" if parts.day else "month"
        return Period(label=f"from {label}" if parts.opens else label, year=parts.year, length=length)
    for letter, number, length in (
        ("Q", parts.quarter, "quarter"),
        ("H", parts.half, "6 months"),
        ("W", parts.week, "week"),
    ):
        if number:
            return Period(label=f"{letter}{number}", length=length)
    return Period(label=_length(*parts.duration), length=_length(*parts.duration)) if parts.duration else None


def _range(parts: Parts, since: Parts, issue: Issue) -> Period | None:
    if parts.year and since.year and not parts.divides_year:
        if parts.year - since.year > 1:
            return Period(
                label=f"{since.year}-{parts.year}", year=parts.year, length=f"{parts.year - since.year + 1} years"
            )
        fiscal = _part_of_year(Parts(fiscal=True), parts.year, issue)
        label = f"{since.year}-{parts.year % 100:02}"
        return (
            Period(label=label, year=parts.year, length="year")
            if issue.fiscal_year_end == (12, 31)
            else replace(fiscal, label=label)
        )
    if parts.year and not since.year:
        wraps = (since.month or since.quarter or since.week or 0) > (parts.month or parts.quarter or parts.week or 0)
        since = replace(since, year=parts.year - wraps)
    first = resolve(replace(since, fiscal=parts.fiscal), issue)
    last = resolve(replace(parts, since=None, duration=None, opens=False), issue)
    if first is None or last is None:
        return None
    if first.start and last.end:
        return between(first.start, last.end) if first.start <= last.end else None
    if parts.week and since.week and first.year == last.year:
        length = TO_DATE if since.week == 1 else _length(parts.week - since.week + 1, "week")
        return Period(label=f"{first.label} to {last.label}", year=last.year, length=length)
    quarters = (parts.quarter or 0) - (since.quarter or 0) + 1
    length = _length(3 * quarters, "month") if quarters > 1 and first.year == last.year else "range"
    return Period(label=f"{first.label} to {last.label}", year=last.year, length=length)


def ahead_of(months: int, own: Period | None, issued: dt.date | None) -> Period:
    """Each issue looks ahead from its own day, so its horizon is no other issue's. Its exact days are not known."""
    start = (own and own.end) or issued
    length = f"{months} month{'s' * (months != 1)} ahead"
    if start is None:
        return Period(label=length, length=length)
    return Period(label=f"{length} of {start}", year=add_months(start, months).year, length=length)


def relative(count: int, unit: TimeUnit, own: Period | None, issued: dt.date | None) -> Period:
    """ "A year ago" is the table's own period, a year earlier."""
    if own and own.start and own.end:
        if own.length == "week" and unit == "year":
            count, unit = WEEKS_IN_YEAR * count, "week"
        return between(_shift(own.start, count, unit), _shift(own.end + DAY, count, unit) - DAY)
    if own and count == 0:
        return own
    if own and own.year and unit == "year" and re.match(rf"FY{own.year}|{own.year}-[WQH]", own.label):
        year = own.year + count
        return Period(label=own.label.replace(str(own.year), str(year)), year=year, length=own.length)
    if (
        own
        and own.year
        and unit == "week"
        and (week := re.search(r"-W(\d\d)$", own.label))
        and 0 < int(week[1]) + count < 53
    ):
        return _week(own.year, int(week[1]) + count)
    if own is None and issued:
        day = _shift(issued, count, unit)
        return between(day, day)
    distance = f"{_length(abs(count), unit)} {'before' if count < 0 else 'after'} " if count else ""
    return Period(label=f"{distance}{own.label if own else 'the issue'}", length=own.length if own else "open")
