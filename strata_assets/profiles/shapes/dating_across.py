"""What a header's neighbours say of its period and basis."""

import re
from collections import defaultdict
from itertools import pairwise

from msgspec.structs import replace

from strata_assets.profiles import words
from strata_assets.profiles.context.axes import read_axis, share_years
from strata_assets.profiles.context.basis import find_stage, is_survey
from strata_assets.profiles.context.cues import names_change
from strata_assets.profiles.context.finding import as_horizon, kinds_in
from strata_assets.profiles.context.lexicon import ROMAN, Kind
from strata_assets.profiles.context.periods import PeriodReader, combine
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.shapes.headings import Heading
from strata_assets.profiles.words import Words, plain

_CODE = re.compile(r"\d[\d./ -]{2,7}")
_MONTHS = re.compile(r"\b(12|24|36|48|60) ?m\b", re.IGNORECASE)
_LONG_RUN = re.compile(r"\b(?:long(?:er)?[ -](?:run|term)|largo plazo|longo prazo|long terme)\b", re.IGNORECASE)
_RANKS = Words("class(?:es)? categor* grades? levels? stages? steps? groups? types? phases? tiers? zones?")
_INITIALS = re.compile("[JEG]FMAM[JG][JL]ASOND")


def date_across(headings: list[Heading], reader: PeriodReader) -> None:
    _keep_month_in_name(headings)
    _date_codes(headings, reader)
    _date_numerals(headings)
    _date_initials(headings)
    _share_years(headings)
    _date_single_weeks(headings, reader)
    _date_horizons(headings, reader)
    _name_survey_rounds(headings, reader)
    _name_stages(headings)


def _keep_month_in_name(headings: list[Heading]) -> None:
    """Among columns that name no time, "Cape May" is a place. "Sales May" is not."""
    dated = [one for one in headings if one.parts]
    if len(dated) == 1 < len(headings) - 1 and (own := dated[0].parts) and own == Parts(month=own.month):
        name = plain(dated[0].printed)
        rest = " ".join(dated[0].path[-1:])
        is_measure = find_stage(rest) or any(one.within(rest) for one in (words.ACCOUNT, words.COUNT, words.TOTAL))
        if rest and name != rest and name.istitle() and not is_measure:
            dated[0].parts, dated[0].path = None, (*dated[0].path[:-1], name)


def _is_month_or_quarter(parts: Parts) -> bool:
    is_plain = parts == Parts(year=parts.year, quarter=parts.quarter, month=parts.month, fiscal=parts.fiscal)
    return is_plain and parts.divides_year


def _share_years(headings: list[Heading]) -> None:
    by_name = defaultdict(list)
    for heading in headings:
        if heading.parts and _is_month_or_quarter(heading.parts):
            by_name[heading.path].append((heading, heading.parts))
    for dated in by_name.values():
        for (heading, _), shared in zip(dated, share_years([own for _, own in dated]), strict=True):
            heading.parts = shared


def _date_codes(headings: list[Heading], reader: PeriodReader) -> None:
    undated = [one for one in headings if not one.parts or one.parts.is_year]
    codes = list(dict.fromkeys(name for one in undated for name in one.path if _CODE.fullmatch(name)))
    read = dict(zip(codes, read_axis(codes, reader.issue) or (), strict=False))
    for heading in undated:
        if code := next((name for name in heading.path if name in read), None):
            heading.parts = combine(read[code], heading.parts)
            heading.path = tuple(name for name in heading.path if name != code)


def _date_numerals(headings: list[Heading]) -> None:
    """Under a year, I to IV are its quarters. I to XII are its months, and I to VI may be grades."""
    leaves = [(one, plain(one.cells[-1].text).rstrip(".")) for one in headings if one.cells]
    numbered = [(one, leaf, ROMAN.index(leaf.lower()) + 1) for one, leaf in leaves if leaf.lower() in ROMAN]
    numbers = [number for *_, number in numbered]
    field, last = ("month", 12) if max(numbers, default=0) > 4 else ("quarter", 4)
    if len(numbers) < 2 or any(later != earlier % last + 1 for earlier, later in pairwise(numbers)):
        return
    if any(_RANKS.are(name) for one, *_ in numbered for name in one.path):
        return
    dated = [one.parts for one, *_ in numbered if one.parts]
    if not any(parts.year for parts in dated) or not all(one.is_year or _is_month_or_quarter(one) for one in dated):
        return
    for heading, leaf, number in numbered:
        year = Parts(year=heading.parts.year if heading.parts else None)
        heading.path = tuple(name for name in heading.path if name.rstrip(".") != leaf)
        if field == "quarter" or last in numbers:
            heading.parts = replace(year, **{field: number})
        else:
            heading.parts, heading.path = year if year.year else None, (*heading.path, leaf)


def _date_single_weeks(headings: list[Heading], reader: PeriodReader) -> None:
    """Beside "Cumulative", "Week" or "Week 12" is that one week, even under "up to week 12"."""
    if not any(reader.is_running(cell.text) for heading in headings for cell in heading.cells):
        return
    for heading in headings:
        own = heading.parts or Parts()
        if own.week and not (own.since or own.to_date):
            heading.parts = replace(own, duration=(1, "week"))
        elif reader.issue.is_weekly and own == Parts(year=own.year) and "week" in map(reader.counted_in, heading.path):
            heading.parts = replace(own, offset=(0, "week"))


def _date_horizons(headings: list[Heading], reader: PeriodReader) -> None:
    """A column that names only a length counts from commencement, or looks ahead, as its neighbours do."""
    dated = [one.parts for one in headings if one.parts]
    undated = [(one, " ".join(one.path)) for one in headings if dated and not one.parts]
    if not undated:
        return
    if any(one.event == "on commencement" for one in dated):
        for heading, name in undated:
            if (found := reader.find(f"{name} after commencement")).is_whole and name:
                heading.parts, heading.path = found.parts, ()
        return
    ends = {period.end for parts in dated if (period := reader.resolve(parts)) and period.end}
    if len(ends) > 1 and reader.issue.date and min(ends) > reader.issue.date:
        for heading, name in undated:
            if kinds_in(name, reader.issue.locale) == Kind.DURATION:
                if horizon := as_horizon(name, reader.issue.locale):
                    heading.parts, heading.path = horizon, ()
            elif _is_long_run(heading, reader):
                heading.parts = Parts(event="longer run")
                heading.path = tuple(one for one in heading.path if not _LONG_RUN.fullmatch(one))
            elif short := _MONTHS.search(name):
                heading.parts = Parts(ahead=int(short[1]))


def _is_long_run(heading: Heading, reader: PeriodReader) -> bool:
    """Outside a survey, the words may be part of a name: "Long-term debt"."""
    return any(map(_LONG_RUN.search if is_survey(reader.issue.title) else _LONG_RUN.fullmatch, heading.path))


def _date_initials(headings: list[Heading]) -> None:
    """J, F, M, A and so on, for a whole year."""
    initials = "".join(one.path[-1] if one.path and len(one.path[-1]) == 1 else " " for one in headings)
    for run in _INITIALS.finditer(initials):
        for month, heading in enumerate(headings[run.start() : run.end()], 1):
            heading.parts, heading.path = combine(Parts(month=month), heading.parts), heading.path[:-1]


def _name_survey_rounds(headings: list[Heading], reader: PeriodReader) -> None:
    """In May's survey, "April" and "May" say when it asked. What it asked about stands in the rows."""
    own = reader.issue.period_parts
    dated = [(one, one.parts) for one in headings if one.parts]
    if not (own and own.month and dated and is_survey(reader.issue.title)):
        return
    lags = [(own.month - parts.month) % 12 if parts.month and not parts.day else None for _, parts in dated]
    if set(lags) == {0, 1} and all(parts.year in (None, own.year, (own.year or 0) - 1) for _, parts in dated):
        for (heading, _), lag in zip(dated, lags, strict=True):
            heading.parts, heading.path = None, (*heading.path, "previous month" if lag else "this month")


def _name_stages(headings: list[Heading]) -> None:
    """ "2023 Actual" beside "2024 Adopted" is one measure. Where each year has both, they stay two columns."""
    dated = [one for one in headings if one.parts and not names_change(" ".join(one.path))]
    stages = [find_stage(" ".join(heading.path)) if heading.path else (None,) for heading in dated]
    by_period = defaultdict(set)
    for heading in dated:
        by_period[heading.parts].add((heading.path, heading.basis))
    if all(stages) and len(set(map(frozenset, by_period.values()))) > 1:
        for heading, (basis,) in zip(dated, filter(None, stages), strict=True):
            heading.basis, heading.path = heading.basis or basis, ()
