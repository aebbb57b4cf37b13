"""Settles a table's numbers, units and totals. Where the totals fail, rival readings are tried against them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from strata_assets.profiles import notation, words
from strata_assets.profiles.amounts import Amounts, Notation, read_amounts
from strata_assets.profiles.coverage.cover import cover
from strata_assets.profiles.coverage.table_unit import TableUnit
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.totals.audit import Audit, audit_table
from strata_assets.profiles.totals.search import BITS_NEEDED
from strata_assets.profiles.units import Stated

MOST_LINES = 200


@dataclass(slots=True)
class Numbers:
    amounts: Amounts
    units: list[list[Stated]]
    audit: Audit


def read_numbers(table: Table, rules: Notation, unit: TableUnit) -> Numbers:
    """A rival wins only if it alone makes every named total come out."""
    ours = _read(table, rules, unit)
    if rules.forced or (ours.audit.checked and not ours.audit.discrepancies):
        return ours
    readings = [_read(table, rival, unit) for rival in _rivals(table, ours, rules)]
    proven = [one for one in readings if one.audit.proves_reading and one.audit.checked >= ours.audit.checked]
    return proven[0] if len(proven) == 1 else ours


def _read(table: Table, rules: Notation, unit: TableUnit) -> Numbers:
    amounts = read_amounts(table, rules)
    units = cover(table, amounts, unit)
    if summed := _summed_with_amounts(table, amounts, unit, units):
        units = cover(table, amounts, unit, summed)
    return Numbers(amounts, units, audit_table(table, amounts, units))


def _summed_with_amounts(table: Table, amounts: Amounts, unit: TableUnit, units: list[list[Stated]]) -> set[int]:
    """The lines that were taken for ratios or counts, but add up with the amounts around them."""
    doubtful = {at for at, one in enumerate(units[0] if units else ()) if one.is_bare and not table.stubs[at].stated}
    if not doubtful or len(table.stubs) > MOST_LINES:
        return set()
    audit = audit_table(table, amounts, cover(table, amounts, unit, doubtful))
    proven = (one for one in audit.line_sums if not one.fails and one.bits >= BITS_NEEDED["styled"])
    alike = (one for one in proven if all(min(part.steps) == min(one.total.steps) for part in one.parts))
    sums = ({entry.index for entry in (one.total, *one.parts)} for one in alike)
    return {at for lines in sums if lines - doubtful for at in lines & doubtful}


def _rivals(table: Table, ours: Numbers, rules: Notation) -> Iterator[Notation]:
    if not any(words.TOTAL.within(name) for name in _names(table)):
        return
    figures = [amount.figure for column in ours.amounts for amount in column if amount]
    if any(map(notation.is_ambiguous, figures)) and not notation.proven_mark(figures):
        yield from (replace(rules, fallback=mark) for mark in ".," if mark != rules.fallback)
    if any(figure.bracketed and not figure.role for figure in figures):
        yield replace(rules, flips_brackets=True)


def _names(table: Table) -> Iterator[str]:
    yield from (series.headings[0].printed for series in table.series)
    yield from (stub.name for stub in table.stubs)
