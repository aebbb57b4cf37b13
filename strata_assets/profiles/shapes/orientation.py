"""Whether each axis holds measures or members.

The signs are the printed names and units, which stay the same from issue to issue, and hardly ever the numbers.
"""

import re
from collections import Counter, defaultdict
from functools import cache

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amounts
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.shapes.headings import Heading, tidy_name, without_rise
from strata_assets.profiles.shapes.stubs import stub_columns
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.totals.audit import Audit
from strata_assets.profiles.units import RELATIVE, Stated, split_unit
from strata_assets.profiles.words import fold, one_line

MOST_MEASURES = 150  # lines; a longer stub lists members
LONGEST_STATEMENT = 60  # lines, of one that nothing else marks as a statement
ACCOUNT_SHARE = 0.3  # of a stub's labels that use the words of accounts
_BAND = re.compile(r"\d+ ?(?:[-–]|to|bis) ?\d+(?: \w+)?|[<>≤≥] ?\d+(?: \w+)?|\d+ ?\+|(?:under|over|unter) \d+(?: \w+)?")
_CODE = re.compile(r"(?:[^\W\d]+[ .-]*){0,3}\d[\w.]{0,4}")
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
        worded = [one for one in headings if one.path and one.parts]
        if not 0 < len(worded) <= sum(bool(one.parts and not one.path) for one in headings):
            continue
        for heading in worded:
            name = " ".join(heading.path)
            if heading.parts and any(map(str.isdigit, name)):  # a length of time that was not understood
                heading.parts = Parts(year=heading.parts.year, event=" ".join(one_line(c.text) for c in heading.cells))
            else:
                heading.basis = ", ".join(filter(None, [heading.basis, name.lower()]))
            heading.path = ()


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


def take_members(table: Table, locale: str | None, is_forced: bool) -> None:
    """Moves the level of the header that names members, if one does, out of the measures' paths."""
    for block in range(len(table.layout.headers)):
        headings = [series.headings[block] for series in table.series if series.headings[block].path]
        for level in (0, -1):
            names = list(dict.fromkeys(heading.path[level] for heading in headings))
            if len(names) > 1 and (is_forced or _are_members(names, locale) or (level == 0 and _partition(headings))):
                for heading in headings:
                    heading.member = heading.path[level]
                    heading.path = heading.path[1:] if level == 0 else heading.path[:-1]
                break


def _are_members(names: list[str], locale: str | None) -> bool:
    parts = [fold(name) for name in names if not words.TOTAL.within(name)]
    known = sum(name in place_names(locale) or bool(_BAND.fullmatch(name)) for name in parts)
    return known >= max(2, 0.7 * len(parts))


def _partition(headings: list[Heading]) -> bool:
    """Spanners over the same columns, one of which is the total of the others: men, women, all."""
    under: dict[str, list[tuple[str, ...]]] = {}
    for heading in headings:
        under.setdefault(heading.path[0], []).append(heading.path[1:])
    first = next(iter(under.values()))
    is_crossed = len(under) > 2 and all(first) and len(set(first)) > 1 and all(one == first for one in under.values())
    return is_crossed and any(map(words.TOTAL.are, under))


@cache
def place_names(locale: str | None) -> frozenset[str]:
    from babel import Locale

    return frozenset(fold(name) for one in {"en", locale or "en"} for name in Locale.parse(one).territories.values())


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


def lines_are_measures(table: Table, units: list[list[Stated]], audit: Audit, title: str, locale: str | None) -> bool:
    """A statement: the columns name no measure, and the lines do. When unsure, they are members."""
    columns = stub_columns(table.kinds)
    texts = [at for at, kind in enumerate(table.kinds) if kind == "text"]
    if table.is_listing or not table.series or not columns or not 0 < len(texts) <= 2 or "date" in table.kinds:
        return False
    headings = [heading for series in table.series for heading in series.headings]
    if len({heading.path for heading in headings if not is_companion(heading)}) > 1 or "period" in table.kinds:
        return False
    names = [stub.name for stub in table.stubs if stub.name and not words.TOTAL.are(stub.name)]
    if not names or len(table.stubs) > MOST_MEASURES or _name_members(names, locale):
        return False
    corner = " ".join(table.names[texts[0]].path)
    names_axis = bool(corner) and not split_unit(corner)[0] and len(corner.split()) <= 3
    if words.MEASURE_AXIS.are(corner) and any(one.parts for one in headings):
        return True
    if len({(stated.unit, stated.scale) for stated in units[0] if stated.unit}) > 1:
        return not names_axis or any(one.parts or one.member for one in headings)
    if any(found.signs and -1 in found.signs for found in audit.line_sums):
        return True
    is_money = all(is_currency(stated.unit) for stated in units[0][:3])
    if (
        is_money
        and table.is_dated_across
        and not names_axis
        and not words.BY.within(title)
        and len(names) <= LONGEST_STATEMENT
    ):
        return True
    paths = [" ".join(stub.path) for stub in table.stubs]
    share = sum(map(words.ACCOUNT.within, names)) / len(names)
    is_named = share >= (2 * ACCOUNT_SHARE if names_axis else ACCOUNT_SHARE)
    return is_named or (not names_axis and share > 0 and all(map(words.ACCOUNT.within, paths)))


def _name_members(names: list[str], locale: str | None) -> bool:
    known = sum(
        fold(name) in place_names(locale) or bool(_BAND.fullmatch(fold(name)) or _CODE.fullmatch(name))
        for name in names
    )
    return known >= len(names) / 2
