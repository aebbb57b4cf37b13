"""Compares the columns of values with each other: which are one measure at several times, and which are two."""

import re
from collections import Counter, defaultdict

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amounts
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.shapes.headings import Heading, tidy_name, without_rise
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.units import RELATIVE, Stated
from strata_assets.profiles.words import fold, one_line

_ANY_VERSION = words.Words(
    "current existing new old previous prior proposed pre post from effective as at on of the structure scales? rates?"
)


def unite_period_columns(table: Table, amounts: Amounts) -> None:
    """Columns of like values, each for another date, are one measure however their headers are worded."""
    for block in range(len(table.layout.headers)):
        headings = [series.headings[block] for series in table.series]
        dated = [heading.parts for heading in headings if heading.parts]
        if not dated or len(set(dated)) < len(dated) or len({heading.path for heading in headings}) == 1:
            continue
        anchor = next(at for at, heading in enumerate(headings) if heading.parts)
        alike = [
            heading
            for at, heading in enumerate(headings)
            if _track(amounts, anchor, at) and (heading.parts or _is_version(heading))
        ]
        if len(alike) < 2:
            continue
        path = _shared_name(alike)
        for heading in alike:
            heading.parts = heading.parts or Parts(event=fold(tidy_name(without_rise(" ".join(heading.path[-1:])))))
            heading.path = path
            heading.stated = heading.stated or next((one.stated for one in alike if one.stated), None)


def qualify_periods(table: Table) -> None:
    """Where most headers are bare periods, a word beside another one ("Budget 2024") names no measure."""
    for block in range(len(table.layout.headers)):
        headings = [
            one for series in table.series if not is_companion(one := series.headings[block]) and not series.role
        ]
        worded = [one for one in headings if one.path and one.parts and not one.parts.to_date]
        if not 0 < len(worded) <= sum(bool(one.parts and not one.path) for one in headings):
            continue
        for heading in worded:
            name = " ".join(heading.path)
            if heading.parts and any(map(str.isdigit, name)):  # a length of time that was not understood
                heading.parts = Parts(year=heading.parts.year, event=" ".join(one_line(c.text) for c in heading.cells))
            else:
                heading.basis = ", ".join(filter(None, [heading.basis, name.lower()]))
            heading.path = ()


def date_changes(table: Table) -> None:
    """A column of changes belongs to the latest of the periods that it follows."""
    for block in range(len(table.layout.headers)):
        run: list[Parts] = []
        is_closed = False
        for heading in (series.headings[block] for series in table.series):
            if heading.parts and heading.parts.year:
                run, is_closed = [*([] if is_closed else run), heading.parts], False
            elif len(run) > 1 and words.CHANGE.within(" ".join(heading.path)):
                heading.parts, is_closed = (
                    max(run, key=lambda one: (one.year or 0, one.month or 0, one.quarter or 0)),
                    True,
                )


def _track(amounts: Amounts, first: int, second: int) -> bool:
    pairs = [(a.number, b.number) for a, b in zip(amounts[first], amounts[second], strict=True) if a and b]
    ratios = [a / b for a, b in pairs if a and b]
    return bool(ratios) and sum(0.7 < ratio < 1.4 for ratio in ratios) >= 0.9 * len(ratios)


def _is_version(heading: Heading) -> bool:
    """ "Current salary" beside "Salary from 14 February", or "+12 months 2.0%"."""
    name = " ".join(heading.path)
    return _ANY_VERSION.within(name) or without_rise(name) != name or not name


def _shared_name(headings: list[Heading]) -> tuple[str, ...]:
    """The words that most of the headers use or, failing those, one that names money."""
    names = [dict.fromkeys(re.findall(r"[^\W\d]{2,}", " ".join(heading.path).lower())) for heading in headings]
    times = Counter(word for name in names for word in name if not _ANY_VERSION.are(word))
    shared = [word for word, count in times.items() if count > max(1, len(names) / 2)]
    kept = shared or [word for word in times if words.MONEY.are(word)][:1]
    return (" ".join(kept).capitalize(),) if kept else ()


def tell_columns_apart(table: Table, units: list[list[Stated]]) -> None:
    """Columns under one header differ in unit, as an amount and its percentage do, or else only in order."""
    relative = [_is_relative(column) for column in units]
    for block in range(len(table.layout.headers)):
        headings = [series.headings[block] for series in table.series]
        amounts = {heading.path for heading, is_share in zip(headings, relative, strict=True) if not is_share}
        twins: dict[object, list[Heading]] = defaultdict(list)
        for heading, is_share in zip(headings, relative, strict=True):
            if is_share and (heading.path in amounts or (amounts and not heading.path)):
                heading.path += ("%",)
            twins[tuple(map(fold, heading.path)), heading.member, heading.parts, heading.basis].append(heading)
        for group in twins.values():
            if len(group) > 1:
                _rename_twins(group, are_all=len(group) == len(headings))
        lost = {series.column for series, heading in zip(table.series, headings, strict=True) if heading.is_lost}
        for series, heading in zip(table.series, headings, strict=True):
            heading.is_lost = series.column in lost  # with its cells' second figures


def _rename_twins(twins: list[Heading], are_all: bool) -> None:
    units = [heading.stated and heading.stated.unit for heading in twins]
    for number, heading in enumerate(twins, 1):
        if len(set(units)) == len(twins):
            heading.path += (heading.stated.unit,) if heading.stated and heading.stated.unit else ()
        elif heading.path in ((), ("%",)) or (are_all and len(twins) > 2):
            heading.is_lost = True
        elif number > 1:
            heading.path += (str(number),)


def _is_relative(column: list[Stated]) -> bool:
    sample = column[:: len(column) // 100 + 1]
    share = sum(stated.unit in RELATIVE for stated in sample) / len(sample)
    return share > 0.5 and not any(stated.scale for stated in sample)


def is_companion(heading: Heading) -> bool:
    """A percentage or a change beside the amounts of a statement."""
    name = " ".join(heading.path)
    return "%" in name or words.CHANGE.within(name) or bool(heading.stated and heading.stated.unit in RELATIVE)
