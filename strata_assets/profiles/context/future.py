"""Periods that run on from the day of a report: the rest of its year, or some months ahead."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from strata_assets.profiles.context.records import Parts

_MONTHS = {"three": 3, "six": 6, "nine": 9, "3": 3, "6": 6, "9": 9}
_LENGTH = rf"(?:{'|'.join(_MONTHS)})[ -]months?"
_YEAR = r"(?P<year>[^()]{0,30}?\d{4}|FY ?\d\d)"
# "Rest" or "Remaining" alone, beside a year, may be the other members or what is left of a budget.
_REMAINDERS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?:for )?(?:the )?(?:remainder|remaining|(?:balance|rest[eo]?|restante)(?= of | de))(?P<left> {_LENGTH})?"
        rf"(?: (?:of|in|de|del|des))? {_YEAR}",
        rf"{_YEAR}[ ,–-]*\(?(?:(?:remainder|(?<=\()remaining|(?:remaining|last)(?= {_LENGTH}))(?P<left> {_LENGTH})?"
        rf"|(?P<remain>{_LENGTH}) remaining)(?: of (?:the )?(?:fiscal )?year)?\)?",
        rf"{_YEAR},? \(?excluding (?:the )?(?:first )?(?P<gone>{_LENGTH}|(?<=first )(?:quarter|half))[^()]*\)?",
    )
]
_SOME_MONTHS = re.compile(rf"((?:19|20)\d\d) \(({_LENGTH})\)", re.IGNORECASE)  # the first, or the last
_MAY_REMAIN = re.compile(r"rema|rest|balance of|months?\)|excluding", re.IGNORECASE)


def find_remainder(text: str, read: Callable[[str], Parts | None]) -> Parts | None:
    """ "Remainder of 2024", or "2024 (excluding the first nine months)", as the whole of a text."""
    if not _MAY_REMAIN.search(text):
        return None
    if some := _SOME_MONTHS.fullmatch(text):
        return Parts(year=int(some[1]), event=f"{_months(some[2])} months of {some[1]}")
    match = next(filter(None, (form.fullmatch(text) for form in _REMAINDERS)), None)
    year = match and read(match["year"])
    if not (match and year and year.year) or year.since or (year.divides_year and year.duration != (1, "year")):
        return None
    said = match.groupdict()
    whole = Parts(year=year.year, fiscal="fiscal" in text.lower() or year.fiscal or year.month not in (None, 12))
    left = 12 - _months(said["gone"]) if "gone" in said else _months(said["left"] or said.get("remain") or "")
    if left == 9:
        return replace(whole, quarter=4, since=Parts(quarter=2))
    if left:
        return replace(whole, quarter=4) if left == 3 else replace(whole, half=2)
    return Parts(year=year.year, event=f"rest of {'FY' * whole.fiscal}{year.year}")


def _months(length: str) -> int:
    word = re.split("[ -]", length.strip().lower())[0]
    return {**_MONTHS, "quarter": 3, "half": 6}.get(word, 0)
