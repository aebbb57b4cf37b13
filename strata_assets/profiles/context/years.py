"""What a bare year in a table covers, and in which year a bare month falls."""

import re
from itertools import pairwise

from msgspec.structs import replace

from strata_assets.documents.records import Span
from strata_assets.profiles.context.finding import kinds_in
from strata_assets.profiles.context.fiscal import is_of_company
from strata_assets.profiles.context.lexicon import Kind
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.context.setting import Setting

_BALANCE = re.compile(
    r"\bbalan(?:ce sheet|ço|s)|financial position|\b(?:konzern)?bilanz?\b|stato patrimoniale", re.IGNORECASE
)


def narrowed(setting: Setting, year: Parts) -> tuple[Parts, Span] | None:
    """Bare years are fiscal ones, or the same part of each year, where the caption says so."""
    years = {one.year or 0 for one in (year, *setting.beside) if one.is_year}
    for span in setting.close:
        mentions = setting.mentions(span.text)
        named = [one.parts for one in mentions]
        shared = [  # "on 31 December 2018-2023", "January to June 2022 and 2023"
            one.parts
            for one, then in pairwise(mentions)
            if then.parts.is_year and then.start - one.end <= len(" and ") and (one.parts.day or _is_part(one.parts))
        ]
        shared += [far for far in named if _is_part(far) and far.year == max(years) and _compares_parts(setting)]
        shared += [far for far in named if far.divides_year and not far.year and len(named) > 1]
        shared += [far for far in named if far.is_day and far.year == max(years) and _BALANCE.search(span.text)]
        if shared:
            return _in_year(shared[0], year), span
        is_split = any(far.since and far.since.year == (far.year or 0) - 1 for far in named)
        says_fiscal = any(far.fiscal for far in named) or Kind.FISCAL in kinds_in(span.text, setting.issue.locale)
        if says_fiscal and not is_split and not any(far.month or far.duration for far in named):
            return replace(year, fiscal=True), span
    return _as_on_cover(setting, year, max(years))


def _as_on_cover(setting: Setting, year: Parts, last: int) -> tuple[Parts, Span] | None:
    """In a company's report on the first half of 2023, "2023" is no whole year."""
    cover, source = setting.issue.period_parts, setting.issue.period_source
    if not (cover and source and cover.year == last and is_of_company(setting.issue) and _compares_parts(setting)):
        return None
    if any(parts.divides_year or parts.duration for _, parts, is_close in setting.around if is_close):
        return None
    is_interim = (cover.half == 1 or cover.since) and _is_part(cover) and year.year in (last, last - 1)
    return (_in_year(cover, year), source) if is_interim else None


def year_of(setting: Setting, month: int, far: Parts) -> int | None:
    """Months look back from a report's own, and ahead in a forecast. The order of the table's months overrules."""
    months = [one.month for one in setting.beside if one.month and not one.year]
    falls = [later for earlier, later in pairwise(months) if later < earlier]
    if not far.year or far.duration:
        return None
    if setting.issue.locale == "ja" and far == Parts(year=far.year, fiscal=True):  # named by its start, in April
        return None if is_of_company(setting.issue) else far.year + (month < 4)
    if not far.divides_year:  # October to September of a fiscal year
        is_split = far.since.year == far.year - 1 if far.since else far.fiscal
        return far.year - (month >= months[0]) if is_split and falls == [1] and months[0] > months[-1] else None
    if not far.month or far.since:
        return None
    last = months[-1] if len(months) > 1 and not falls else month
    if setting.is_forecast:
        return far.year + (last < far.month)
    return far.year - (last > far.month) if len(months) > 2 and not far.opens else None


def _compares_parts(setting: Setting) -> bool:
    """Under "January to June 2023", the last of the years cannot be whole, and the others are there to match it."""
    return not setting.is_forecast and not any(one.divides_year for one in setting.beside)


def _in_year(part: Parts, year: Parts) -> Parts:
    return replace(part, year=year.year, since=part.since and replace(part.since, year=None))


def _is_part(parts: Parts) -> bool:
    """A stretch that ends before its year does. A lone month or day may only be the date of issue."""
    if parts.duration or (parts.since and parts.since.year not in (None, parts.year)):
        return False
    return bool(parts.week or parts.half == 1 or parts.quarter in (1, 2, 3) or (parts.since and parts.month != 12))
