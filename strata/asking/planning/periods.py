"""Which of a view's periods a question means. Periods of different lengths are never mixed."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise

from msgspec.structs import replace

from strata.asking.language.times import When
from strata.asking.linking.fields import PERIOD
from strata.asking.linking.topics import Topic
from strata.asking.planning.describing import listed
from strata.asking.planning.plan import Column, Condition, Filter, among
from strata.asking.planning.selection import Decline, Slice
from strata_assets.profiles.context.records import Issue, Parts, Period
from strata_assets.profiles.context.resolving import DAY, resolve

POINTS = frozenset({"instant", "day", "open"})  # a balance's date, or the day that a rate takes effect
UNSURE_STARTS = (1, 2)  # February and March: firms name such a year after its start or its end, as they please
IN_A_YEAR = {"quarter": 4, "month": 12, "week": 52}
WEEK = dt.timedelta(days=7)
_NO_DOCUMENT = Issue(subject="", subject_from="file")


@dataclass(frozen=True)
class Stretch:
    """A question's period as years and, where the calendar fixes them, as days. Either end may be open."""

    first_year: int | None
    last_year: int | None
    start: dt.date | None
    end: dt.date | None
    is_dated: bool
    is_whole_years: bool


def period_of(parts: Parts) -> Period | None:
    return resolve(replace(parts, opens=False), _NO_DOCUMENT)


def stretch(when: When) -> Stretch | None:
    first, last = period_of(when.parts), period_of(when.last or when.parts)
    if first is None or last is None or first.year is None or last.year is None:
        return None
    is_dated = bool(first.start and last.end)
    is_whole_years = not when.parts.divides_year and not (when.last and when.last.divides_year)
    bounds = {
        "in": (first.year, last.year, first.start, last.end),
        "since": (first.year, None, first.start, None),
        "after": (last.year + 1, None, last.end and last.end + DAY, None),
        "before": (None, first.year - 1, None, first.start and first.start - DAY),
        "until": (None, last.year, None, last.end),
    }[when.reach]
    return Stretch(*bounds, is_dated, is_whole_years)


def is_named(when: When, one: Slice) -> bool:
    """Whether the question names this very period."""
    parts, target = when.parts, period_of(when.parts)
    if target is None or when.last or when.reach != "in":
        return False
    if one.period == target.label:
        return True
    if parts.day and parts.year:
        if parts.duration:
            return one.end == target.end and one.length == target.length
        return (one.length != "open" and one.end == target.end and not parts.opens) or (
            one.length in POINTS and one.start == target.end
        )
    if parts.month and parts.duration:  # a quarter of 13 weeks ends on a day near the end of its month
        return one.length == target.length and bool(one.end and target.end and abs(one.end - target.end) < WEEK)
    if parts.divides_year or one.length != "year" or one.year != parts.year or when.is_calendar:
        return False
    is_calendar_year = one.period == str(one.year)
    if parts.since:
        return not is_calendar_year
    # "2015" is FY2015, but might be either of 2014-15 and 2015-16.
    return not is_calendar_year if parts.fiscal else (one.period or "").startswith("FY")


def is_within(when: When, one: Slice) -> bool:
    parts = when.parts
    if parts.year is None:  # "in March", of any year
        day = one.start or one.end
        is_short = one.length in ("month", "week", *POINTS) and day is not None
        return is_short and not parts.day and when.last is None and day is not None and day.month == parts.month
    if parts.since and not when.last:  # "2016-17": a school year's rates, or two calendar years
        if one.length == "open":
            return bool(one.start and one.start.year == parts.since.year and one.start.month > 6)
        return one.period in (str(parts.since.year), str(parts.year)) and when.reach == "in"
    if (span := stretch(when)) is None or parts.duration:
        return False
    start, end = one.start or one.end, one.end or one.start
    is_fiscal = (one.period or "").startswith("FY")
    if span.is_whole_years and not when.is_calendar and (parts.fiscal or (is_fiscal and one.length == "year")):
        return (is_fiscal or (one.length == "year" and one.period != str(one.year))) and _in_years(span, one.year)
    if span.is_dated and start and end:
        return (span.start is None or span.start <= start) and (span.end is None or end <= span.end)
    return (
        span.is_whole_years
        and not parts.fiscal
        and not is_fiscal
        and one.length != "year"
        and _in_years(span, one.year)
    )


def _in_years(span: Stretch, year: int | None) -> bool:
    return year is not None and (span.first_year or year) <= year <= (span.last_year or year)


def in_only_year(when: When, slices: list[Slice]) -> When:
    """A week or a day needs no year where the figures are all of one."""
    years = {one.year for one in slices}
    if when.parts.year or when.last or when.parts.since or not (when.parts.week or when.parts.day) or len(years) != 1:
        return when
    return when._replace(parts=replace(when.parts, year=years.pop()))


def matching(when: When, slices: list[Slice]) -> list[Slice]:
    """Rates take effect "from 1 July"; of anything else, those words mean since then."""
    is_open_ended = when.parts.opens and not when.last and when.text.lower().startswith(("from", "starting"))
    if is_open_ended and not any(
        one.length == "open" or (one.length in POINTS and is_named(when, one)) for one in slices
    ):
        when = when._replace(reach="since")
    return [one for one in slices if is_named(when, one) or is_within(when, one)] or _fiscal_quarters(when, slices)


def _fiscal_quarters(when: When, slices: list[Slice]) -> list[Slice]:
    """Quarters dated only by their days are numbered from the month in which the subject's years start."""
    parts = when.parts
    if not (parts.fiscal and parts.quarter and parts.year) or when.last or when.reach != "in":
        return []
    starts = {_month_number(one.start) % 12 for one in slices if one.start and one.length in ("9 months", "year")}
    if len(starts) != 1 or len({one.subject for one in slices}) > 1 or (start := starts.pop()) in UNSURE_STARTS:
        return []
    first = (parts.year - bool(start)) * 12 + start + 3 * (parts.quarter - 1)
    quarters = (one for one in slices if one.length == "quarter")
    return [one for one in quarters if one.end and _month_number(one.end + DAY) == first + 3]


def _month_number(start: dt.date) -> int:
    """Months since year 0. A year of 52 weeks may start a few days before its first month."""
    day = start + WEEK
    return day.year * 12 + day.month - 1


def at_end(times: list[When], slices: list[Slice], what: str) -> list[Slice]:
    """The periods that close those asked for."""
    ends = {one.end for one in slices if one.end}

    def closes(when: When, one: Slice) -> bool:
        span = stretch(when)
        if (when.last and not when.last.day) or when.reach != "in":
            return one.length == "year" and is_within(when, one)
        if is_named(when, one) or not (span and span.end):
            return is_named(when, one)
        # A month's last balance may be drawn on its last Sunday.
        return one.end in sorted(day for day in ends if span.end - WEEK < day <= span.end)[-1:]

    if lacking := [when.text for when in times if not any(closes(when, one) for one in slices)]:
        raise Decline(f"The model has no {what} at the end of “{lacking[0]}”.", offer(slices, what), lacks_data=True)
    return [one for one in slices if any(closes(when, one) for when in times)]


def by_length(times: list[When], slices: list[Slice], what: str) -> dict[str | None, list[Slice]]:
    """The periods asked for, at each length that has something for every one of them."""
    found: dict[str | None, dict[Slice, None]] = defaultdict(dict)
    lacking: set[str | None] = set()
    lengths = {one.length for one in slices}
    bounds = [when for when in times if when.reach != "in"]
    slices_left = [one for one in slices if all(is_within(when, one) for when in bounds)]
    wanted = [(when, matching(when, slices_left)) for when in times if when.reach == "in"]
    for when, matched in [*wanted, *((when, slices_left) for when in bounds)]:
        if not matched:
            raise Decline(f"The model has no {what} for “{when.text}”.", offer(slices, what), lacks_data=True)
    for matched in [matched for _, matched in wanted] or [slices_left]:
        lacking |= lengths - {one.length for one in matched}
        for one in matched:
            found[one.length][one] = None
    options = {length: list(chosen) for length, chosen in found.items() if length not in lacking}
    if not options:
        raise Decline(f"Those periods of {what} differ in length, and cannot be put together.", offer(slices, what))
    return options


def offer(slices: list[Slice], what: str) -> list[str]:
    labels = list(dict.fromkeys(one.period for one in sorted(slices, key=order) if one.period))
    if len(labels) > 12:
        return [f"{what}, for {len(labels):,} periods from {labels[0]} to {labels[-1]}"]
    return [f"{what}, for {', '.join(labels)}"] if labels else []


def order(one: Slice) -> tuple[int, dt.date, str]:
    day = one.end or one.start
    return day.year if day else one.year or 0, day or dt.date.max, one.period or ""


def gaps(when: When, chosen: list[Slice]) -> str | None:
    """What the chosen periods leave out of a closed period that was asked for, in words."""
    span = stretch(when)
    mine = {one._replace(subject=None, basis=None, unit=None, rows=0) for one in matching(when, chosen)}
    if (
        span is None
        or when.reach != "in"
        or any(is_named(when, one) for one in mine)
        or (when.parts.opens and not when.last)
    ):
        return None
    assert span.first_year is not None and span.last_year is not None
    if span.is_whole_years:
        years = set(range(span.first_year, span.last_year + 1)) - {one.year for one in mine}
        if years and not when.parts.since:
            return listed(sorted(years))
    if span.start and span.end and all(one.start and one.end and one.length not in ("instant", "open") for one in mine):
        if all(one.length == "year" for one in mine):
            return None
        covered = sum((one.end - one.start).days + 1 for one in mine if one.start and one.end)
        if (missing := (span.end - span.start).days + 1 - covered) > 0:
            return f"{missing:,} of the days of “{when.text}”"
        return None
    each_year = max((IN_A_YEAR.get(one.length or "", 0) for one in mine), default=0)
    is_short = len(mine) < each_year * (span.last_year - span.first_year + 1)
    return f"part of “{when.text}”" if span.is_whole_years and not when.parts.since and is_short else None


def period_filters(topic: Topic, chosen: Iterable[Slice], every: list[Slice]) -> tuple[Filter, ...]:
    """The plainest condition that picks exactly these periods from `every`."""
    labels = list(dict.fromkeys(one.period for one in sorted(chosen, key=order)))
    if len(labels) > 1:
        wanted = [one for one in every if one.period in labels]
        for name, attribute in (("period_year", "year"), ("period_end", "end"), ("period_start", "start")):
            values = {getattr(one, attribute) for one in wanted}
            if None in values:
                continue
            low, high = min(values), max(values)
            inside = [one for one in every if (value := getattr(one, attribute)) is not None and low <= value <= high]
            if len(inside) == len(wanted):
                return between(topic.column(name), low, high)
            if sum(one.length == wanted[0].length for one in inside) == len(wanted):
                return *between(topic.column(name), low, high), among(topic.column("period_length"), wanted[0].length)
    return (among(topic.column(PERIOD), *labels),)


def between(column: Column, low: int | dt.date | None, high: int | dt.date | None) -> tuple[Filter, ...]:
    if low == high:
        return (among(column, low),)
    return tuple(Condition(column, test, (bound,)) for test, bound in ((">=", low), ("<=", high)) if bound is not None)


def overlap(slices: list[Slice]) -> bool:
    """Whether any two periods of one subject share a day, as two counts of one year to date do."""
    periods = {one._replace(basis=None, unit=None, rows=0) for one in slices if one.length not in POINTS}
    for _, own in groupby(sorted(periods, key=lambda one: (str(one.subject), order(one))), lambda one: one.subject):
        for one, other in pairwise(own):
            if one.end and other.start:
                if other.start < one.end:
                    return True
            elif one.length == other.length == "year to date" and one.year == other.year:
                return True
    return False
