"""Periods that no one text shows, but a run of them does: 202301, 202302; 05/03, 12/03, 19/03; I, II, III."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from strata_assets.profiles.context.dates import LEAP_YEAR, full_year, valid_date
from strata_assets.profiles.context.records import Issue, Parts

type Reading = list[Parts]

_YEAR_NUMBER = re.compile(r"(?P<year>(?:19|20)\d\d)[. ]?(?P<number>\d\d)")
_NUMBER_YEAR = re.compile(r"(?P<number>\d\d)[. ](?P<year>(?:19|20)\d\d)")
_DAY = re.compile(r"((?:19|20)?\d\d)(\d\d)(\d\d)")
_PAIR = re.compile(r"(\d\d?)[/.-](\d\d?)\.?")
_STEPS = ({1}, {7}, {14}, {1, 3}, {1, 2})  # days between columns; the last two leave out weekends or Sundays
_NEARBY = 6  # years from the issue, within which two digits may be a year
_RECENT = 2  # years; "17-18" is also an age and an hour
_MOST_SPLIT_YEARS = 12
_FEWEST = 3


def read_axis(texts: Sequence[str], issue: Issue) -> Reading | None:
    """The periods of distinct texts in printed order, if just one way of reading them gives an orderly run."""
    readings = [*_numbered(texts, issue), *_days(texts, issue), *_pairs(texts, issue)] if len(texts) > 1 else []
    return readings[0] if readings and all(one == readings[0] for one in readings) else None


def share_years(across: Sequence[Parts]) -> Reading:
    """A year that is printed once, over some of its quarters or months, holds until their numbers start again."""
    runs: list[Reading] = []
    for before, parts in zip([None, *across], across, strict=False):
        if before is None or _step(before, parts) != 1:
            runs.append([])
        runs[-1].append(parts)
    shared: Reading = []
    for run in runs:
        years = {(one.year, one.fiscal) for one in run if one.year}
        if not years and shared and (last := shared[-1]).year and _is_new_year(last, run[0]):
            years = {(last.year + 1, last.fiscal)}
        year, fiscal = years.pop() if len(years) == 1 else (None, False)
        shared += [one if one.year or not year else replace(one, year=year, fiscal=fiscal) for one in run]
    return shared


def _step(before: Parts, after: Parts) -> int | None:
    if before.quarter and after.quarter:
        return after.quarter - before.quarter
    return after.month - before.month if before.month and after.month else None


def _is_new_year(before: Parts, after: Parts) -> bool:
    return (before.quarter, after.quarter) == (4, 1) or ((before.month, after.month) == (12, 1) and not before.fiscal)


def _matches(pattern: re.Pattern[str], texts: Sequence[str]) -> list[re.Match[str]]:
    found = [match for text in texts if (match := pattern.fullmatch(text))]
    return found if len(found) == len(texts) else []


def _steps(positions: Sequence[int]) -> set[int]:
    """The distances between neighbours, whichever way the axis runs."""
    steps = {later - earlier for earlier, later in pairwise(positions)}
    return {-step for step in steps} if max(steps) < 0 else steps


def _is_near(years: Sequence[int], issue: Issue, within: int = _NEARBY) -> bool:
    return issue.date is not None and min(abs(year - issue.date.year) for year in years) <= within


def _numbered(texts: Sequence[str], issue: Issue) -> Iterator[Reading]:
    """202312 is a week in a weekly report, or beside 202313."""
    pairs = [(int(one["year"]), int(one["number"])) for one in _matches(_YEAR_NUMBER, texts)]
    pairs = pairs or [(int(one["year"]), int(one["number"])) for one in _matches(_NUMBER_YEAR, texts)]
    if not pairs or min(number for _, number in pairs) < 1:
        return
    if issue.date and not _is_near([year for year, _ in pairs], issue):  # accounts are numbered so too
        return
    most = max(number for _, number in pairs)
    if (
        most <= 12
        and not issue.is_weekly
        and _steps([12 * year + number for year, number in pairs]) in ({1}, {3}, {12})
    ):
        yield [Parts(year=year, month=number) for year, number in pairs]
    elif most == 4 and not issue.is_weekly and _steps([4 * year + number for year, number in pairs]) == {1}:
        yield [Parts(year=year, quarter=number) for year, number in pairs]
    elif most <= 53 and _steps([53 * year + number for year, number in pairs]) in ({1}, {1, 2}):
        yield [Parts(year=year, week=number) for year, number in pairs]


def _days(texts: Sequence[str], issue: Issue) -> Iterator[Reading]:
    """20230930; or 230930, which must end a month, since six digits are many other things."""
    found = _matches(_DAY, texts)
    days = [day for one in found if (day := valid_date(full_year(int(one[1])), int(one[2]), int(one[3])))]
    if days and len(days) == len(found) and _is_near([day.year for day in days], issue):
        is_regular = len(texts[0]) == 8 and _steps([day.toordinal() for day in days]) in _STEPS
        if is_regular or _end_months(days):
            yield [Parts.of_day(day) for day in days]


def _end_months(days: Sequence[dt.date]) -> bool:
    return all((day + dt.timedelta(days=1)).day == 1 for day in days)


def _pairs(texts: Sequence[str], issue: Issue) -> Iterator[Reading]:
    """Day and month either way round, month and year, or a split year."""
    pairs = [(int(one[1]), int(one[2])) for one in _matches(_PAIR, texts)]
    are_padded = all(len(text) >= len("05/03") for text in texts)
    if len(pairs) < _FEWEST - (are_padded and "/" in texts[0]):
        return
    if are_padded or "/" in texts[0] or texts[0].endswith("."):  # 1.1 and 2.1 are grades or clauses
        yield from _days_of_year(pairs)
    if "-" not in texts[0] and "." not in texts[0] and not issue.day_first:
        yield from _days_of_year([(day, month) for month, day in pairs])
    years = [full_year(second) for _, second in pairs]
    if not (are_padded and _is_near(years, issue)):
        return
    may_be_years = len(pairs) <= _MOST_SPLIT_YEARS and _is_near(years, issue, _RECENT)
    if may_be_years and all(first + 1 == second for first, second in pairs) and _steps(years) == {1}:
        yield [Parts(year=year, since=Parts(year=year - 1)) for year in years]
    months = [Parts(year=year, month=month) for year, (month, _) in zip(years, pairs, strict=True) if 0 < month <= 12]
    if len(months) == len(pairs) and _steps([12 * full_year(year) + month for month, year in pairs]) in ({1}, {3}):
        yield months


def _days_of_year(pairs: Sequence[tuple[int, int]]) -> Iterator[Reading]:
    for year, length in ((LEAP_YEAR + 1, 365), (LEAP_YEAR, 366)):
        days = [date for day, month in pairs if (date := valid_date(year, month, day))]
        steps = {(later - earlier).days % length for earlier, later in pairwise(days)}
        if len(days) == len(pairs) and (steps in _STEPS or {length - step for step in steps} in _STEPS):
            yield [Parts(month=month, day=day) for day, month in pairs]
