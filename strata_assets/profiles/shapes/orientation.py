"""Whether each axis holds measures or members.

The signs are the printed names and units, which stay the same from issue to issue, and hardly ever the numbers.
"""

import re
from collections import Counter, defaultdict
from itertools import chain

from strata_assets.profiles import words
from strata_assets.profiles.places import place_names
from strata_assets.profiles.shapes.columns import is_companion
from strata_assets.profiles.shapes.headings import Heading
from strata_assets.profiles.shapes.stubs import Stub, stub_columns
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_concentration, is_currency
from strata_assets.profiles.totals.audit import Audit
from strata_assets.profiles.units import RELATIVE, Stated, split_unit
from strata_assets.profiles.words import fold

MOST_MEASURES = 150  # lines; a longer stub lists members
MOST_SECTIONS = 12
LONGEST_STATEMENT = 60  # lines, of one that nothing else marks as a statement
ACCOUNT_SHARE = 0.3  # of a stub's labels that use the words of accounts
_WHOLE_BUSINESS = words.Words("consolidated group konzern koncernen groupe grupo consolidado")
_SITE = re.compile(r"[A-Z]{1,4}-\d{1,3}[A-Z]?\b")  # "MW-4D"
_BAND = re.compile(r"\d+ ?(?:[-–]|to|bis) ?\d+(?: \w+)?|[<>≤≥] ?\d+(?: \w+)?|\d+ ?\+|(?:under|over|unter) \d+(?: \w+)?")
_CODE = re.compile(r"(?:[^\W\d]+[ .-]*){0,3}\d[\w.]{0,4}")


def take_members(table: Table, locale: str | None, is_forced: bool) -> None:
    """Moves the level of the header that names members, if one does, out of the measures' paths."""
    for block in range(len(table.layout.headers)):
        headings = [series.headings[block] for series in table.series if series.headings[block].path]
        if not is_forced and (sites := _under_sites(table, headings)):
            for heading in sites:
                heading.member, heading.path = heading.path[0], heading.path[1:]
            continue
        for level in (0, -1):
            names = list(dict.fromkeys(heading.path[level] for heading in headings))
            are_samples = _measures_substances(table) and sum(bool(_SITE.match(one)) for one in names) >= max(
                3, len(names) - 2
            )
            if are_samples and level == 0:
                for heading in (one for one in headings if _SITE.match(one.path[0])):
                    heading.member, heading.path = heading.path[0], heading.path[1:]
                break
            if len(names) > 1 and (is_forced or _are_members(names, locale) or (level == 0 and _partition(headings))):
                for heading in headings:
                    heading.member = heading.path[level]
                    heading.path = heading.path[1:] if level == 0 else heading.path[:-1]
                break


def take_segments(table: Table, audit: Audit) -> None:
    """Columns that add up across lines of accounts are the parts of a business."""
    headings = [series.headings[0] for series in table.series]
    adds_across = any(len(found.parts) == len(headings) - 1 for _, found in audit.column_sums)
    if adds_across and all(len(one.path) == 1 and not one.member for one in headings):
        lines, columns = [stub.name for stub in table.stubs], [one.path[0] for one in headings]
        if _share_of_accounts(lines) >= 2 * ACCOUNT_SHARE > 2 * _share_of_accounts(columns):
            take_members(table, None, is_forced=True)


def take_sections(table: Table, units: list[Stated], audit: Audit) -> None:
    """Sections of a statement that each print the same accounts, in the same units, are members."""
    sections: dict[str, list[Stub]] = defaultdict(list)
    forms: dict[str, list[object]] = defaultdict(list)
    for stub, stated in zip(table.stubs, units, strict=True):
        if stub.sections and not words.ACCOUNT.within(name := stub.sections[0].text):
            sections[name].append(stub)
            forms[name].append((stub.name, stated.unit))
    times = Counter(form[0] for form in forms.values())
    alike = [lines for name, lines in sections.items() if times[forms[name][0]] > 1 and len(lines) > 1]
    if len(alike) < max(2, len(sections) - 1) or any(one.member for series in table.series for one in series.headings):
        return
    if _share_of_accounts([stub.name for stub in alike[0]]) >= 2 * ACCOUNT_SHARE:
        summed = {id(table.stubs[found.total.index]) for found in audit.block_sums if found.holds}
        for name, lines in sections.items():
            if words.TOTAL.within(name) or _WHOLE_BUSINESS.are(name) or id(lines[0]) in summed:
                audit.total_members.add(name)
        for stub in chain(*alike):
            stub.member, stub.sections = stub.sections[0], stub.sections[1:]


def take_measures_from_sections(table: Table) -> None:
    """ "Revenue" and "Operating income", each over the same segments, are two measures."""
    if any(one.path and not is_companion(one) for series in table.series for one in series.headings):
        return
    lines: dict[str, set[str]] = defaultdict(set)
    units = set()
    for stub in table.stubs:
        lines[stub.sections[0].text if stub.sections else ""].add(stub.name)
        units.add(stub.stated and stub.stated.unit)
    if "" in lines or not 1 < len(lines) <= MOST_SECTIONS:
        return
    are_alike = 2 * len(set.intersection(*lines.values())) >= max(4, *map(len, lines.values()))
    if are_alike and (_share_of_accounts(list(lines)) >= 2 * ACCOUNT_SHARE or len(units) == len(lines)):
        for stub in table.stubs:
            stub.measure, stub.sections = stub.sections[0], stub.sections[1:]
            stub.givers += (stub.measure.cell,)


def set_odd_lines_apart(table: Table, units: list[Stated], audit: Audit) -> None:
    """A rate of change or a median under the members is in another unit, and so is a measure of its own."""
    [(usual, times)] = Counter(one.unit for one in units).most_common(1)
    if times < max(3, 0.7 * len(units)) or is_concentration(usual) or usual in RELATIVE:
        return
    for at, (stub, stated) in enumerate(zip(table.stubs, units, strict=True)):
        is_derived = stated.unit in RELATIVE or words.STATISTIC.opens(stub.name)
        if stub.own and stated.unit != usual and is_derived and not (stub.measure or stub.parent):
            stub.measure = stub.own
            audit.total_lines.add(at)


def name_lone_measure(table: Table) -> None:
    """Where no header names the values, a corner such as "Inventories:" does, or the one section over all the lines."""
    headings = [one for series in table.series for one in series.headings if not is_companion(one)]
    if not headings or any(one.path for one in headings) or table.stubs[0].measure:
        return
    outermost = {id(stub.sections[0].cell): stub.sections[0] for stub in table.stubs if stub.sections}
    corner = next(iter(table.names.values()), Heading())
    if corner.printed.endswith(":") and words.ACCOUNT.within(corner.printed):
        name, cell = corner.path[-1], corner.cells[-1]
        corner.path = ()
    elif len(outermost) == 1 and table.stubs[0].sections and words.ACCOUNT.within(table.stubs[0].sections[0].text):
        if any(not stub.sections and not words.TOTAL.within(stub.name) for stub in table.stubs):
            return
        name, cell = table.stubs[0].sections[0].text, table.stubs[0].sections[0].cell
        for stub in table.stubs:
            stub.sections = stub.sections[1:]
    else:
        return
    for heading in headings:
        heading.path, heading.printed, heading.cells = (name, *heading.path), name, (cell, *heading.cells)


def _share_of_accounts(names: list[str]) -> float:
    return sum(map(words.ACCOUNT.within, names)) / len(names)


def _are_members(names: list[str], locale: str | None) -> bool:
    parts = [fold(name) for name in names if not words.TOTAL.within(name)]
    known = sum(name in place_names(locale) or bool(_BAND.fullmatch(name)) for name in parts)
    return known >= max(2, 0.7 * len(parts))


def _under_sites(table: Table, headings: list[Heading]) -> list[Heading]:
    """Where each line has its own unit, spanners over the same statistics say where it was measured."""
    spanned = [one for one in headings if len(one.cells) > 1 and len(one.path) > 1 and one.cells[0].column_span > 1]
    under: dict[str, set[str]] = defaultdict(set)
    for heading in spanned:
        under[heading.path[0]].add(heading.path[1])
    forms = list(under.values())
    if len(forms) < 2 or any(form != forms[0] for form in forms) or not any(map(words.STATISTIC.within, forms[0])):
        return []
    return spanned if _measures_substances(table) else []


def _measures_substances(table: Table) -> bool:
    stated = (*(stub.stated for stub in table.stubs[:200]), *(one.headings[0].stated for one in table.series))
    return any(one and is_concentration(one.unit) for one in stated)


def _partition(headings: list[Heading]) -> bool:
    """Spanners over the same columns, one of which is the total of the others: men, women, all."""
    under: dict[str, list[tuple[str, ...]]] = {}
    for heading in headings:
        under.setdefault(heading.path[0], []).append(heading.path[1:])
    first = next(iter(under.values()))
    is_crossed = len(under) > 2 and all(first) and len(set(first)) > 1 and all(one == first for one in under.values())
    return is_crossed and any(map(words.TOTAL.are, under))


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
    if len({(one.unit, one.scale) for one in units[0] if one.unit or one.is_bare or one.scale}) > 1:
        return not names_axis or any(one.parts or one.member for one in headings)
    if any(found.signs and -1 in found.signs for found in audit.line_sums):
        return True
    share = _share_of_accounts(names)
    if share >= (2 * ACCOUNT_SHARE if names_axis else ACCOUNT_SHARE):
        return True
    are_rungs = 2 * len(set(names)) <= len(names) or (not share and words.PAY.within(title))
    if names_axis or are_rungs or words.BY.within(title):
        return False
    is_money = all(is_currency(stated.unit) for stated in units[0][:3])
    is_under_accounts = share > 0 and all(words.ACCOUNT.within(" ".join(stub.path)) for stub in table.stubs)
    return is_under_accounts or (is_money and table.is_dated_across and len(names) <= LONGEST_STATEMENT)


def _name_members(names: list[str], locale: str | None) -> bool:
    known = sum(
        fold(name) in place_names(locale) or bool(_BAND.fullmatch(fold(name)) or _CODE.fullmatch(name))
        for name in names
    )
    return known >= len(names) / 2
