"""Marks a table's total lines and columns, and checks each against its parts."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amount, Amounts
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.totals import claims
from strata_assets.profiles.totals.blocks import find_total_blocks
from strata_assets.profiles.totals.lines import find_total_lines
from strata_assets.profiles.totals.search import Claim, Entry, Sum, allowance, find_sums
from strata_assets.profiles.units import RELATIVE, Stated

SAMPLE = 40  # lines that suffice to find a total column
ROUNDED_SHARE = 0.05  # of totals of bare whole numbers; where so many are a little off, the numbers were rounded
LEAST_ROUNDED = 8  # distinct numbers that must end in zero, for it to be no accident
_EXTREME = words.Words("min* lowest")


@dataclass(slots=True)
class Discrepancy:
    amount: Amount
    label: str
    printed: Decimal
    computed: Decimal
    may_be_rounding: bool


@dataclass(slots=True)
class Audit:
    line_sums: list[Sum] = field(default_factory=list)
    block_sums: list[Sum] = field(default_factory=list)  # of the same line in other blocks
    column_sums: list[tuple[int, Sum]] = field(default_factory=list)  # with their block
    total_lines: set[int] = field(default_factory=set)  # also averages, extremes and "of which" lines
    total_members: set[str] = field(default_factory=set)  # the segments of a statement that are totals
    adding: set[int] = field(default_factory=set)  # series that are shown to add down their lines
    not_adding: set[int] = field(default_factory=set)
    checked: int = 0
    discrepancies: list[Discrepancy] = field(default_factory=list)

    @property
    def proves_reading(self) -> bool:
        sums = [*self.line_sums, *(found for _, found in self.column_sums)]
        return not self.discrepancies and any(one.total.claim in ("total", "mentions") and one.bits for one in sums)


def audit_table(table: Table, amounts: Amounts, units: list[list[Stated]]) -> Audit:
    audit = Audit()
    if not amounts:
        return audit
    numbers = [[None if one is None or (n := one.exact) is None else float(n) for one in column] for column in amounts]
    steps = [_steps(column) for column in amounts]
    across, steps_across = list(zip(*numbers, strict=True)), list(zip(*steps, strict=True))
    if not table.is_listing:
        audit.total_lines, audit.block_sums = find_total_blocks(table.stubs, across, steps_across)
    audit.total_lines, audit.line_sums = find_total_lines(table, across, steps_across, units, audit.total_lines)
    _check_lines(audit, table, amounts, units)
    _withhold_foreign_statistics(audit, table, amounts, units)
    for block in range(len(table.layout.headers)):
        lines = [at for at, stub in enumerate(table.stubs) if stub.line.block == block]
        for found in _column_sums(table, block, lines[:: len(lines) // SAMPLE + 1], numbers, steps, units):
            audit.column_sums.append((block, found))
            for line in lines:
                if words.STATISTIC.within(table.stubs[line].name):
                    continue  # the largest total is not the total of the largest parts
                parts = [(amounts[part.index][line], sign) for part, sign in _signed_parts(found)]
                total = found.total.index
                label = f"{table.stubs[line].name}: {table.series[total].headings[block].printed}"
                are_shares = units[total][lines[0]].unit in RELATIVE and len(found.holds) > len(found.fails)
                if units[total][line].unit not in RELATIVE or are_shares:
                    _check(audit, amounts[total][line], parts, label, units[total][line])
    if sum(one.may_be_rounding for one in audit.discrepancies) >= ROUNDED_SHARE * audit.checked:
        audit.discrepancies = [one for one in audit.discrepancies if not one.may_be_rounding]
    return audit


def _step(amount: Amount | None) -> float:
    return 1.0 if amount is None or amount.number is None else 10.0 ** int(amount.number.as_tuple().exponent)


def _steps(column: list[Amount | None]) -> list[float]:
    """A long column whose numbers all end in zeros was rounded to them."""
    numbers = [one.number for one in column if one and one.number]
    coarsest = 0.0
    if len(set(numbers)) >= LEAST_ROUNDED and all(number % 10 == 0 for number in numbers):
        coarsest = 10.0 ** min(int(number.normalize().as_tuple().exponent) for number in numbers)
    for amount in filter(None, column):
        amount.step = coarsest or _step(amount)
    return [amount.step if amount else 1 for amount in column]


def _withhold_foreign_statistics(audit: Audit, table: Table, amounts: Amounts, units: list[list[Stated]]) -> None:
    """A median that is smaller than every sum above it is of the cases, and is not in the scale of the sums."""
    scaled = [amounts[at] for at in audit.adding if units[at][0].scale]
    for column in scaled:
        sizes = sorted((one.exact, line) for line, one in enumerate(column) if one and one.exact)
        if len(sizes) < 2 or sizes[0][0] == sizes[1][0]:
            continue
        _, line = sizes[0]
        if line in audit.total_lines and _is_average(table.stubs[line].name):
            for amount in filter(None, (other[line] for other in scaled)):
                amount.fault = "it is an average that its column's scale does not cover"


def _is_average(name: str) -> bool:
    return claims.is_statistic(name) and not _EXTREME.within(name)


def _check_lines(audit: Audit, table: Table, amounts: Amounts, units: list[list[Stated]]) -> None:
    for at, series in enumerate(table.series):
        tested = [one for one in (*audit.line_sums, *audit.block_sums) if at in one.holds or at in one.fails]
        holds = any(at in one.holds and len(one.parts) > 1 and one.total.numbers[at] for one in tested)
        name = " ".join(series.headings[0].path)
        is_rate = words.RATE.within(name) or any(units[at][one.total.index].unit in RELATIVE for one in tested)
        if is_rate:
            holds = holds and sum(at in one.holds for one in tested) > len(tested) / 2
        if holds:
            audit.adding.add(at)
        elif any(at in one.fails for one in tested) and (is_rate or all(one.lies_among(at) for one in tested)):
            audit.not_adding.add(at)
            continue
        for found in tested:
            line = found.total.index
            parts = [(amounts[at][part.index], sign) for part, sign in _signed_parts(found)]
            label = ": ".join(
                filter(None, [table.stubs[line].name, series.headings[table.stubs[line].line.block].printed])
            )
            _check(audit, amounts[at][line], parts, label, units[at][line])


def _signed_parts(found: Sum) -> list[tuple[Entry, int]]:
    return list(zip(found.parts, found.signs or (1,) * len(found.parts), strict=True))


def _check(
    audit: Audit, total: Amount | None, parts: list[tuple[Amount | None, int]], label: str, stated: Stated
) -> None:
    known = [sign * number for part, sign in parts if part and (number := part.exact) is not None]
    if total is None or total.exact is None or not known:
        return
    computed, step = (
        sum(known, Decimal(0)),
        max(total.step, *(part.step for part, _ in parts if part and part.exact is not None)),
    )
    is_counted = step == 1 and not stated.unit and not stated.scale  # nothing was rounded
    audit.checked += 1
    is_close = abs(computed - total.exact) <= allowance(step, len(known))
    if computed != total.exact and (is_counted or not is_close):
        audit.discrepancies.append(Discrepancy(total, label, total.exact, computed, is_close))


def _column_sums(
    table: Table,
    block: int,
    lines: list[int],
    numbers: list[list[float | None]],
    steps: list[list[float]],
    units: list[list[Stated]],
) -> list[Sum]:
    """Columns add within their role and unit: side by side, or as the same header under each spanner."""
    groups: dict[object, list[Entry]] = defaultdict(list)
    headings = [series.headings[block] for series in table.series]
    leaves = [heading.path[-1:] if len(heading.path) > 1 or heading.member else () for heading in headings]
    is_crossed = (
        all(leaves)
        and len(set(leaves)) > 1
        and len({leaves.count(leaf) for leaf in leaves}) == 1 < leaves.count(leaves[0])
    )
    for at, (series, heading) in enumerate(zip(table.series, headings, strict=True)):
        stated = units[at][lines[0]]
        names = [*filter(None, [heading.member]), *heading.path]
        claim: Claim = "mentions" if any(map(words.TOTAL.within, names)) else "none"
        if any(map(words.TOTAL.are, names[-1:])) and not heading.parts:
            claim = "mentions" if len(lines) > 2 else "total"
        kind = (series.role, stated.unit in RELATIVE, stated.scale)
        for axis in ((), leaves[at]) if is_crossed else ((),):
            column = [numbers[at][line] for line in lines]
            groups[kind, axis].append(Entry(at, column, [steps[at][line] for line in lines], claim))
    found = [one for entries in groups.values() if len(entries) > 2 for one in find_sums(entries, signed=False)]
    return [
        one
        for one in found
        if len(one.parts) > 1 and len(one.holds) >= max(2, len(lines) // 4) * len(one.fails) and one.bits > 4
    ]
