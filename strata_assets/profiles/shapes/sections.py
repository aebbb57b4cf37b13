"""Sections and lines that turn out to name a statement's members, or a cross-tab's measures."""

from collections import Counter, defaultdict
from itertools import chain

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amounts
from strata_assets.profiles.shapes.columns import is_companion
from strata_assets.profiles.shapes.headings import Heading
from strata_assets.profiles.shapes.orientation import ACCOUNT_SHARE, share_of_accounts
from strata_assets.profiles.shapes.stubs import Label, Stub
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_concentration
from strata_assets.profiles.totals.audit import Audit
from strata_assets.profiles.units import BARE, RELATIVE, Stated

MOST_SECTIONS = 12
_WHOLE_BUSINESS = words.Words("consolidated group konzern koncernen groupe grupo consolidado")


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
    if share_of_accounts([stub.name for stub in alike[0]]) >= 2 * ACCOUNT_SHARE:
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
    if are_alike and (share_of_accounts(list(lines)) >= 2 * ACCOUNT_SHARE or len(units) == len(lines)):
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


def set_second_lines_apart(table: Table, amounts: Amounts, units: list[list[Stated]]) -> None:
    """Under each salary, a line with no label may print its index. The far smaller figures are a measure apart."""
    stubs = table.stubs
    if (
        len(stubs) < 6
        or len(stubs) % 2
        or not all(stub.own for stub in stubs[::2])
        or any(one.own for one in stubs[1::2])
    ):
        return
    halves = [[abs(one.number) for column in amounts for one in column[at::2] if one and one.number] for at in (0, 1)]
    for at, (small, large) in enumerate((halves, halves[::-1])):
        if not small or not large or 10 * max(small) > min(large):
            continue
        for line in range(at, len(stubs), 2):
            stubs[line].measure = Label(("first line", "second line")[at], next(filter(None, stubs[line].line.cells)))
            for column, own in zip(units, amounts, strict=True):
                column[line] = column[line] if (one := own[line]) and one.figure.affix else BARE


def set_share_counts_apart(table: Table, units: list[Stated]) -> None:
    """Among amounts per share, a line in thousands or millions counts the shares, and is a measure of its own."""
    if any((one.unit or "").endswith("/share") for one in units):
        for stub, stated in zip(table.stubs, units, strict=True):
            if stated.scale and not stated.unit:
                stub.measure = stub.measure or stub.own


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
