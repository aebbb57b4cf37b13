"""Periods printed as codes, which read alike in every language: 2024M03, 9M23, 1S24, 01.01.–30.09.2023."""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from strata_assets.profiles.context.dates import LEAP_YEAR, full_year, numeric_date, valid_date
from strata_assets.profiles.context.lexicon import ROMAN
from strata_assets.profiles.context.records import Parts

type Reading = Callable[[re.Match[str], bool | None], Parts | None]

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_ANY_YEAR = r"(?P<year>(?:19|20)?\d\d)"
_SHORT_DAY = r"(\d\d?)\.(\d\d?)\.([0-3]\d)"
_QUARTER = r"(?P<number>I{1,3}|IV)"
_ROMAN_MONTHS = tuple(map(str.upper, ROMAN))
_SCHEDULE_AFTER = re.compile(
    r" (?!(?:month|week|day|hour|year)s?\b)(?:[a-z]+ ){0,3}(?:salary|pay|wage) (?:schedule|scale)", re.IGNORECASE
)
_RANKS_BEFORE = re.compile(r"\b(?:grade|step|level|range)s? $", re.IGNORECASE)
_ERAS = {"H": 1988, "R": 2018}  # Japan's
_MONTH = rf"(?P<month>{'|'.join(_ROMAN_MONTHS)})"


def months_so_far(year: int | None, months: int) -> Parts:
    """The first 3, 6, 9 or 12 months are told as quarters, since the year may be a fiscal one."""
    if months % 3:
        return Parts(year=year, month=months, since=Parts(month=1) if months > 1 else None)
    if months == 9:
        return Parts(year=year, quarter=3, since=Parts(quarter=1))
    if months == 12:
        return Parts(year=year, duration=(1, "year"))
    return Parts(year=year, quarter=1) if months == 3 else Parts(year=year, half=1)


def _numbered(field: str, most: int) -> Reading:
    def read(match: re.Match[str], _: bool | None) -> Parts | None:
        printed = match["number"]
        number = int(printed or 1) if not printed.isalpha() else ROMAN.index(printed.lower()) + 1
        fields = {"year": full_year(int(match["year"])), field: number}
        return Parts(**fields) if 1 <= number <= most else None  # type: ignore[arg-type]

    return read


def _so_far(match: re.Match[str], _: bool | None) -> Parts:
    return months_so_far(full_year(int(match["year"])), int(match["number"]))


def _fiscal(reading: Reading) -> Reading:
    return lambda match, order: (parts := reading(match, order)) and replace(parts, fiscal=True)


def _year(match: re.Match[str], _: bool | None) -> Parts:
    return Parts(year=full_year(int(match["year"])))


def _short_split_year(match: re.Match[str], _: bool | None) -> Parts | None:
    """ "23-24" is as often a band of ages, so it needs its apostrophes or a pay schedule after it."""
    year = full_year(int(match["year"]))
    is_marked = match[0][0] in "'’" or _SCHEDULE_AFTER.match(match.string, match.end())
    if _RANKS_BEFORE.search(match.string, 0, match.start()):
        return None
    return Parts(year=year, since=Parts(year=year - 1)) if is_marked and int(match["first"]) + 1 == year % 100 else None


def _in_era(match: re.Match[str], _: bool | None) -> Parts | None:
    year = _ERAS[match["era"]] + int(match["year"])
    if not match["day"]:
        return Parts(year=year, fiscal=True)
    date = valid_date(year, int(match["month"]), int(match["day"]))
    return Parts.of_day(date) if date else None


def _roman(match: re.Match[str], _: bool | None) -> Parts | None:
    """ "31 XII 2023" and "I–IX 2023". A range that ends by IV may be one of quarters."""
    year, month, printed = int(match["year"] or 0) or None, _ROMAN_MONTHS.index(match["month"]) + 1, match.groupdict()
    if day := printed.get("day"):
        return Parts(year=year, month=month, day=int(day)) if valid_date(year or LEAP_YEAR, month, int(day)) else None
    if printed["first"] not in _ROMAN_MONTHS[: month - 1]:
        return None
    return Parts(year=year, month=month, since=Parts(year=year, month=_ROMAN_MONTHS.index(printed["first"]) + 1))


def _day_alone(match: re.Match[str], _: bool | None) -> Parts | None:
    month, day = int(match["month"]), int(match["day"])
    return Parts(month=month, day=day) if valid_date(LEAP_YEAR, month, day) else None


def _short_days(match: re.Match[str], _: bool | None) -> Parts | None:
    """ "1.3.23" alone may be a clause, but two of them in order are days."""
    start, end = (valid_date(full_year(int(match[at + 2])), int(match[at + 1]), int(match[at])) for at in (1, 4))
    if not (start and end and 0 < (end - start).days <= 366):
        return None
    return replace(Parts.of_day(end), since=Parts.of_day(start))


def _days(match: re.Match[str], day_first: bool | None) -> Parts | None:
    """A range that prints its year once, at the end."""
    end = numeric_date(re.sub(r"\.? ", match["mark"], match["end"]), day_first)
    if end is None:
        return None
    one, other = int(match["one"]), int(match["other"])
    day, month = (one, other) if int(match["lead"]) == end.day else (other, one)
    start = valid_date(end.year - ((month, day) > (end.month, end.day)), month, day)
    if start is None:
        return None
    return Parts(year=end.year, month=end.month, day=end.day, since=Parts(year=start.year, month=month, day=day))


_CODES = [
    (re.compile(rf"(?<![\w./$€£])(?:{pattern})(?!\w|[./]\d)"), reading)
    for pattern, reading in (
        (rf"{_YEAR}[ -]?MM?(?P<number>\d\d?)", _numbered("month", 12)),
        (rf"{_YEAR}KW0(?P<number>\d)", _numbered("quarter", 4)),
        (rf"{_YEAR}[ -]?(?:W|[Ss](?=\d\d|[3-9]))(?P<number>\d\d?)", _numbered("week", 53)),
        (rf"[WS](?P<number>\d\d)[ /-]{_YEAR}", _numbered("week", 53)),
        (rf"(?P<number>\d\d?)\. ?KW[ /]{_YEAR}", _numbered("week", 53)),
        (rf"{_YEAR}[ -]?S(?P<number>[12])", _numbered("half", 2)),
        (rf"S(?P<number>[12])[ /-]{_YEAR}", _numbered("half", 2)),
        (rf"(?P<number>[12])S[ /-]?{_ANY_YEAR}", _numbered("half", 2)),
        (rf"HY(?P<number>)[ /'-]?{_ANY_YEAR}", _numbered("half", 2)),
        (rf"(?P<number>[369]|12)M[ /'-]?{_ANY_YEAR}", _so_far),
        (rf"{_YEAR}[ /-](?P<number>[369]|12)M", _so_far),
        (rf"(?P<number>[1-4])Q ?FY? ?{_ANY_YEAR}", _fiscal(_numbered("quarter", 4))),
        (rf"F(?=Q\d|\dQ)Q?(?P<number>[1-4])Q?[ '’-]?{_ANY_YEAR}", _fiscal(_numbered("quarter", 4))),
        (rf"Q(?P<number>[1-4]) ?F{_ANY_YEAR}", _fiscal(_numbered("quarter", 4))),
        (rf"(?P<number>[12])H ?FY ?{_ANY_YEAR}(?![-–]\d)", _fiscal(_numbered("half", 2))),
        (rf"(?P<number>[369]|12)M ?FY ?{_ANY_YEAR}(?![-–]\d)", _fiscal(_so_far)),
        (r"(?<![SF]Y )['’]?(?P<first>[1-3]\d)[-–/]['’]?(?P<year>\d\d)", _short_split_year),
        (r"Q(?P<number>[1-4])(?P<year>2\d)", _numbered("quarter", 4)),
        (rf"(?P<number>[12])(?:\.?[º°]|er|e|do|ème)\.? [Ss]em\.? (?:de )?{_YEAR}", _numbered("half", 2)),
        (rf"[Ss]em\.? (?P<number>\d\d|[3-9])[ /-](?:de )?{_YEAR}", _numbered("week", 53)),
        (rf"CY(?: (?=\d{{4}}))?{_ANY_YEAR}(?![-–]\d)", _year),
        (rf"(?P<day>\d\d?)[ .]{_MONTH}[ .]{_YEAR}", _roman),
        (r"^(?P<day>[0-3]\d)\.(?P<month>[01]\d)\.$", _day_alone),
        (r"(?P<day>3[01]) (?P<month>III|VI|IX|XII)(?P<year>)", _roman),
        (rf"(?P<first>[IVX]+) ?[-–] ?(?!I+ |IV ){_MONTH} {_YEAR}", _roman),
        (rf"^{_YEAR} (?P<first>[IVX]+) ?[-–] ?(?!I+$|IV$){_MONTH}$", _roman),
        (rf"^{_YEAR} ?[:./-]? ?[TQ]?{_QUARTER}\.?$", _numbered("quarter", 4)),
        (rf"^{_QUARTER} ?[/-] ?{_YEAR}$", _numbered("quarter", 4)),
        (rf"{_SHORT_DAY}\.? ?(?:[-–]|bis|do) ?{_SHORT_DAY}\.?", _short_days),
        (
            r"(?P<one>\d\d?)(?P<mark>[./])(?P<other>\d\d?)\.?\s*(?:[-–—]|bis|to|au|al?|do|till?|tot)\s*"
            r"(?P<end>(?P<lead>\d\d?)(?P=mark)\d\d?(?:(?P=mark)(?:\d{4}|\d\d)|\.? \d{4}))",
            _days,
        ),
    )
]
_IN_ERA = re.compile(r"(?<![\w.])(?P<era>[HR])(?P<year>\d\d?)(?:年度|\.(?P<month>\d\d?)\.(?P<day>\d\d?)\b)")
_DIGITS = re.compile(r"\d\d")


def find_codes(text: str, day_first: bool | None, language: str) -> Iterator[tuple[Parts, int, int]]:
    """Each code's period, start and end."""
    codes: list[tuple[re.Pattern[str], Reading]] = [(_IN_ERA, _in_era)] if language == "ja" else []
    for pattern, reading in codes + _CODES if _DIGITS.search(text) else codes:
        for match in pattern.finditer(text):
            if parts := reading(match, day_first):
                yield parts, *match.span()
                text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
