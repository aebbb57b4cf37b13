"""Sections that each break down the same whole, as "By sex" and "By age" do. Only one of them may be summed."""

import math
from collections import defaultdict
from decimal import Decimal

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amounts
from strata_assets.profiles.shapes.stubs import Stub
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.totals.audit import Audit
from strata_assets.profiles.totals.search import BITS_NEEDED, NEAR, Sum, allowance
from strata_assets.profiles.units import RELATIVE, Stated

MOST_SECTIONS = 30
OVERLAP = Decimal("1.25")  # times the total, which no misprint explains
WHOLES = (1, 100, 1000)  # shares come to these in every section, whatever they are shares of

type Sums = dict[object, tuple[float, float]]
"""For each series and period, a section's sum and how far rounding can take it."""


def further_breakdowns(table: Table, amounts: Amounts, units: list[list[Stated]], audit: Audit) -> set[int]:
    """The lines of all such sections but the finest."""
    sections: dict[str, list[int]] = defaultdict(list)
    for at, stub in enumerate(table.stubs):
        if at not in audit.total_lines and (name := _section_of(stub)):
            sections[name].append(at)
    names = {name: {table.stubs[at].name for at in lines} for name, lines in sections.items()}
    if not 1 < len(sections) <= MOST_SECTIONS:
        return set()
    sums = {name: _sums(table, lines, amounts, units) for name, lines in sections.items() if len(names[name]) > 1}
    ranked = sorted(sums, key=lambda name: -len(sections[name]))
    for kept in ranked:
        others = [name for name in ranked if name != kept and names[name] != names[kept]]
        if any(_are_equal(sums[kept], sums[name]) for name in others):
            # Once the table is known to be of this kind, a breakdown that leaves out the unknowns is one too.
            return {at for name in others if _are_near(sums[kept], sums[name]) for at in sections[name]}
    return set()


def parts_of_equal_totals(table: Table, audit: Audit) -> set[int]:
    """One total is printed twice, each time with other parts. These are the parts of all but the finest."""
    by_total: dict[object, list[Sum]] = defaultdict(list)
    for found in audit.line_sums:
        stub, sizes = table.stubs[found.total.index], [abs(one or 0) for one in found.total.numbers]
        if not found.signs and found.bits >= BITS_NEEDED["styled"] and max(sizes) > max(WHOLES):
            by_total[tuple(found.total.numbers), stub.line.block, stub.parts, stub.basis].append(found)
    lines: set[int] = set()
    for sums in (sums for sums in by_total.values() if len(sums) > 1):
        finest, *others = sorted(sums, key=lambda one: -len(one.parts))
        kept = {table.stubs[part.index].name for part in finest.parts}
        are_leaves = not any(part.is_total for one in sums for part in one.parts)
        unlike = (one for one in others if {table.stubs[part.index].name for part in one.parts} != kept)
        lines.update(part.index for one in unlike if are_leaves for part in one.parts)
    return lines


def _section_of(stub: Stub) -> str | None:
    labels = (*stub.sections, *stub.labels.values())
    return labels[0].text if len(labels) > 1 else None


def _sums(table: Table, lines: list[int], amounts: Amounts, units: list[list[Stated]]) -> Sums:
    parts: dict[object, list[tuple[float, float]]] = defaultdict(list)
    for series, column in enumerate(amounts):
        for at in lines:
            stub, amount = table.stubs[at], column[at]
            if amount and amount.exact is not None and units[series][at].unit not in RELATIVE:
                parts[series, stub.line.block, stub.parts, stub.basis].append((float(amount.exact), amount.step))
    sums = {
        place: (math.fsum(number for number, _ in found), allowance(max(step for _, step in found), len(found)))
        for place, found in parts.items()
    }
    return {
        place: (total, slack)
        for place, (total, slack) in sums.items()
        if total and not any(abs(total - whole) <= slack for whole in WHOLES)
    }


def _are_equal(ours: Sums, theirs: Sums) -> bool:
    """Too closely for chance. Columns of rates need not agree, so the others must prove it alone."""
    pairs = {(ours[place], theirs[place]) for place in ours.keys() & theirs.keys()}
    bits = [
        math.log2(abs(a) / (0.5 * min(slack, other_slack) if a == b else 2 * (slack + other_slack)))
        for (a, slack), (b, other_slack) in pairs
        if abs(a - b) <= slack + other_slack
    ]
    return (
        len(bits) >= len(pairs) / 3 and math.fsum(bits) >= BITS_NEEDED["styled" if len(bits) == len(pairs) else "none"]
    )


def _are_near(ours: Sums, theirs: Sums) -> bool:
    near = [abs(ours[at][0] - theirs[at][0]) <= NEAR * abs(ours[at][0]) for at in ours.keys() & theirs.keys()]
    return any(near) and sum(near) >= len(near) / 3


def overlapping_series(table: Table, amounts: Amounts, audit: Audit) -> set[int]:
    """The series whose members come to far more than their named totals, as "Top 1%" and "Top 10%" do."""
    named = {at for at in audit.total_lines if _names_all(table.stubs[at].name)}
    if not named or len({stub.parts for stub in table.stubs}) > 1:
        return set()
    unproven = set(range(len(amounts))) - audit.adding
    for series in unproven:
        numbers = [(at, one.exact) for at, one in enumerate(amounts[series]) if one and one.exact]
        whole = sum(number for at, number in numbers if at in named)
        parts = [number for at, number in numbers if at not in audit.total_lines]
        if parts and min(parts) > 0 and max(parts) <= whole < sum(parts) / OVERLAP:
            return unproven
    return set()


def _names_all(name: str) -> bool:
    return words.TOTAL.within(name) or words.EVERY.opens(name)
