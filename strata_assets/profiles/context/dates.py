"""Dates in digits, and the order of their day and month."""

import datetime as dt
import re
from collections.abc import Iterable
from functools import cache

from babel import Locale

from strata_assets.profiles.context.tokens import YEARS
from strata_assets.profiles.context.words import NUMERIC_DATE

LEAP_YEAR = 2000  # checks a day and month that have no year yet
_LAST_SHORT_YEAR = 68  # POSIX reads 68 as 2068 and 69 as 1969
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DAY_MONTH = re.compile(rf"\b\d\d?(?:st|nd|rd|th)? {_MONTH},? \d{{4}}")
_MONTH_DAY = re.compile(rf"\b{_MONTH} \d\d?(?:st|nd|rd|th)? ?, \d{{4}}")


def full_year(year: int) -> int:
    if year >= 100:
        return year
    return year + (2000 if year <= _LAST_SHORT_YEAR else 1900)


def valid_date(year: int, month: int, day: int) -> dt.date | None:
    try:
        return dt.date(year, month, day) if year in YEARS else None
    except ValueError:
        return None


def numeric_date(text: str, day_first: bool | None) -> dt.date | None:
    """With no known order, only a date that can be read in one way is read."""
    if not (match := NUMERIC_DATE.fullmatch(text)):
        return None
    first, separator, second, third = match.groups()
    if len(first) == 4:
        return valid_date(int(first), int(second), int(third)) if len(third) <= 2 else None
    if len(third) == 1 or (separator == "." and len(third) == 2 and min(len(first), len(second)) == 1):
        return None  # a clause or a version: 4.2.1, 4.2.10
    year = full_year(int(third))
    dmy, mdy = valid_date(year, int(second), int(first)), valid_date(year, int(first), int(second))
    if dmy is None or mdy is None or dmy == mdy:
        return dmy or mdy
    if day_first is None:
        return dmy if separator == "." else None  # no locale writes month.day.year
    return dmy if day_first else mdy


def ambiguous_year(text: str) -> int | None:
    """The year of a date whose day and month could be either way round."""
    date = numeric_date(text, day_first=True)
    return date.year if date else None


def proven_order(texts: Iterable[str]) -> bool | None:
    """Whether days come first, by the dates that allow only one order. A rare misprint is outvoted."""
    votes = [0, 0]
    for text in texts:
        for match in NUMERIC_DATE.finditer(text):
            if len(match[1]) <= 2 and (date := numeric_date(match[0], None)) and date.day > 12:
                votes[date.day == int(match[1])] += 1
    return votes[True] > votes[False] if max(votes) > 3 * min(votes) else None


def written_order(texts: Iterable[str]) -> bool | None:
    """Whether an English document writes "3 March 2024" or "March 3, 2024"; its digits follow suit."""
    text = "\n".join(texts)
    day_first, month_first = len(_DAY_MONTH.findall(text)), len(_MONTH_DAY.findall(text))
    return day_first > month_first if max(day_first, month_first) > 3 * min(day_first, month_first) else None


@cache
def locale_order(name: str | None) -> bool | None:
    """Whether days come first in a locale. English says nothing without its country."""
    if name is None or name == "en":
        return None
    pattern = Locale.parse(name).date_formats["short"].pattern
    return bool(pattern.find("d") < pattern.find("M"))
