"""Compares the columns of values with each other: which are one measure at several times, and which are two."""

import re
from collections import Counter, defaultdict
from itertools import product

from strata_assets.documents.records import Span
from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amounts
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.shapes.headings import Heading, tidy_name, without_rise
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.units import RELATIVE, Stated
from strata_assets.profiles.words import fold, one_line

_LEGEND = re.compile(r"(?<![\w=])([A-Z]) ?= ?([^\W\d][^=.;,]{2,60})(?=[.;,]|$)")
_ANY_VERSION = words.Words(
    "current existing new old previous prior proposed pre post from effective as at on of the structure scales? rates?"
)


def unite_period_columns(table: Table, amounts: Amounts) -> None:
    """Columns of like values, each for another date, are one measure however their headers are worded."""
    are_ranges = all(series.is_range for series in table.series)
    for block, role in product(range(len(table.layout.headers)), ("low", "high") if are_ranges else ("",)):
        chosen = [at for at, series in enumerate(table.series) if series.role == role or not are_ranges]
        _unite([table.series[at].headings[block] for at in chosen], [amounts[at] for at in chosen], role)


def _unite(headings: list[Heading], amounts: Amounts, role: str) -> None:
    dated = {at: one.parts for at, one in enumerate(headings) if one.parts and not _says_change(one)}
    if not dated or len(set(dated.values())) < len(dated) or len({heading.path for heading in headings}) == 1:
        return
    anchor = min(dated)
    alike = [one for at, one in enumerate(headings) if _track(amounts, anchor, at) and (one.parts or _is_version(one))]
    alike = [heading for heading in alike if not _says_change(heading)]
    if len(alike) < 2:
        return
    for heading in alike if role else ():
        heading.path = heading.path[:-1]
    path = (*_shared_name(alike), *filter(None, [role]))
    for heading in alike:
        heading.parts = heading.parts or Parts(event=fold(tidy_name(without_rise(" ".join(heading.path[-1:])))))
        heading.path = path
        heading.stated = heading.stated or next((one.stated for one in alike if one.stated), None)


def _says_change(heading: Heading) -> bool:
    return words.CHANGE.within(" ".join(heading.path))


def qualify_periods(table: Table) -> None:
    """Where most headers are bare periods, a word beside another one ("Budget 2024") names no measure."""
    for block in range(len(table.layout.headers)):
        headings = [
            one for series in table.series if not is_companion(one := series.headings[block]) and not series.role
        ]
        worded = [one for one in headings if one.path and one.parts and not one.parts.to_date]
        bare = [one.parts for one in headings if one.parts and not one.path]
        are_finer = len({one.path for one in worded}) == 1 and bool(bare) and all(parts.is_year for parts in bare)
        are_finer = are_finer and all(one.parts and one.parts.divides_year for one in worded)  # "at annual rates"
        if not worded or (len(worded) > len(bare) and not are_finer):
            continue
        for heading in worded:
            name = " ".join(heading.path)
            if heading.parts and any(map(str.isdigit, name)):  # a length of time that was not understood
                heading.parts = Parts(year=heading.parts.year, event=" ".join(one_line(c.text) for c in heading.cells))
            elif not (words.YEAR.are(name) or words.TOTAL.are(name)):
                heading.basis = ", ".join(filter(None, [heading.basis, name.lower()]))
            heading.path = ()


def attach_repeated(table: Table) -> None:
    """A header that recurs beside other columns, as in "Cases, %, Deaths, %", takes its meaning from its left."""
    for block in range(len(table.layout.headers)):
        headings = [series.headings[block] for series in table.series if not series.role]
        keys: list[object] = [(one.path, one.member, one.parts, one.basis, one.stated) for one in headings]
        times = Counter(keys)
        pairs: dict[object, list[tuple[Heading, Heading]]] = defaultdict(list)
        left = None
        ends_in_amount = bool(keys) and times[keys[-1]] == 1 and len(headings) == 2 * max(times.values()) + 1
        for heading, right, key in zip(headings, [*headings[1:], None], keys, strict=False):
            if times[key] == 1:
                left = heading
            elif left:
                leads = ends_in_amount and right and is_companion(heading) and _time_order(right) > _time_order(left)
                pairs[key].append((right if right and leads else left, heading))  # a rise leads to the later figure
        for twins, group in pairs.items():
            if len({id(left) for left, _ in group}) == len(group) == times[twins]:
                _attach(
                    group, sum(bool(one.parts) and times[key] == 1 for one, key in zip(headings, keys, strict=True))
                )


def _attach(group: list[tuple[Heading, Heading]], dated: int) -> None:
    if len({left.path for left, _ in group}) < len(group):
        if dated == len(group):  # else it compares several periods
            for left, twin in group:
                twin.parts, twin.basis, twin.member = left.parts, left.basis, left.member
                twin.path = (*left.path, *(name for name in twin.path if name not in left.path))
        return
    are_marked = len({(twin.printed, twin.cells[-1].marks) for _, twin in group if twin.cells}) > 1
    for left, twin in group[are_marked and bool(group[0][1].path) :]:
        twin.path = (*left.path, *(name for name in twin.path if name not in left.path))
        twin.parts, twin.member = twin.parts or left.parts, twin.member or left.member


def spell_out(table: Table, notes: list[Span]) -> None:
    """Headers of one letter, by a note such as "A = This week. B = Cumulative for the year."."""
    legend = {found[1]: found[2].strip() for note in notes for found in _LEGEND.finditer(one_line(note.text))}
    for heading in (heading for series in table.series for heading in series.headings) if legend else ():
        if heading.path and (meaning := legend.get(heading.path[-1])):
            heading.path = (*heading.path[:-1], meaning)


def mark_asides(table: Table) -> None:
    for block in range(len(table.layout.headers)):
        headings = [series.headings[block] for series in table.series if not series.role]
        named = [one for one in headings if one.path and not is_companion(one)]
        if 2 * len(named) <= sum(bool(one.parts and not one.path) for one in headings):
            for heading in named:
                name = " ".join(heading.path)
                heading.is_aside = not (words.TOTAL.within(name) or words.STATISTIC.within(name))


def date_changes(table: Table) -> None:
    """A column of changes belongs to the latest of the periods that it follows."""
    for block in range(len(table.layout.headers)):
        run: list[Heading] = []
        is_closed = False
        for heading in (series.headings[block] for series in table.series):
            if heading.parts and heading.parts.year:
                run, is_closed = [*([] if is_closed else run), heading], False
            elif len(run) > 1 and (_says_change(heading) or _is_bare_percent(heading)):
                latest = max(run, key=_time_order)
                heading.parts, heading.basis, is_closed = latest.parts, heading.basis or latest.basis, True


def _time_order(heading: Heading) -> tuple[int, ...]:
    parts = heading.parts or Parts()
    return tuple(one or 0 for one in (parts.year, parts.half, parts.quarter, parts.month, parts.week, parts.day))


def _is_bare_percent(heading: Heading) -> bool:
    return not heading.path and (heading.printed == "+/-" or bool(heading.stated and heading.stated.unit in RELATIVE))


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
    kept = kept or [word for word in ("rate",) if all(word in name for name in names)]
    return (" ".join(kept).capitalize(),) if kept else ()


def tell_columns_apart(table: Table, units: list[list[Stated]]) -> None:
    """Columns under one header differ in unit, as an amount and its percentage do, or else only in order."""
    relative = [_is_relative(column) for column in units]
    for block in range(len(table.layout.headers)):
        headings = [series.headings[block] for series in table.series]
        amounts = {heading.path for heading, is_share in zip(headings, relative, strict=True) if not is_share}
        if not table.is_dated_across and (table.is_listing or sum(map(bool, amounts)) > 1):
            for heading, is_share in zip(headings, relative, strict=True):
                if not (heading.path or heading.member or is_share) and heading.printed:
                    heading.path = (heading.printed,)  # "Sq Ft" among named columns
        twins: dict[object, list[Heading]] = defaultdict(list)
        for heading, is_share in zip(headings, relative, strict=True):
            if is_share and (heading.path in amounts or (amounts and not heading.path)):
                heading.path += ("%",)
            twins[tuple(map(fold, heading.path)), heading.member, heading.parts, heading.basis].append(heading)
        for group in twins.values():
            if len(group) > 1:
                _rename_twins(group, headings)
        lost = {series.column for series, heading in zip(table.series, headings, strict=True) if heading.is_lost}
        for series, heading in zip(table.series, headings, strict=True):
            heading.is_lost = series.column in lost  # with its cells' second figures


def _rename_twins(twins: list[Heading], headings: list[Heading]) -> None:
    """The latest period may be translated into a second currency. The first goes on as the other periods' measure."""
    units = [heading.stated.unit if heading.stated else None for heading in twins]
    times = Counter(one.stated.unit for one in headings if one.stated and one.parts and not one.path)
    usual = [unit for unit in units if times[unit] > times.total() / 2]
    for number, heading in enumerate(twins, 1):
        if len(set(units)) == len(twins):
            if usual == [units[number - 1]] and not heading.path:
                continue
            heading.is_aside = bool(usual) and not heading.path
            heading.path += (heading.stated.unit,) if heading.stated and heading.stated.unit else ()
        elif heading.path in ((), ("%",)) or len(twins) > 2:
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
    is_relative = "%" in name or bool(heading.stated and heading.stated.unit in RELATIVE)
    return is_relative or heading.is_aside or words.CHANGE.within(name)
