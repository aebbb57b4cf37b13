"""Settles a table's numbers, units and totals. Where the totals fail, rival readings are tried against them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from strata_assets.profiles import notation
from strata_assets.profiles.amounts import Amounts, Notation, read_amounts
from strata_assets.profiles.coverage import TableUnit, cover
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.totals.audit import Audit, audit_table
from strata_assets.profiles.units import Stated


@dataclass(slots=True)
class Numbers:
    amounts: Amounts
    units: list[list[Stated]]
    audit: Audit


def read_numbers(table: Table, rules: Notation, unit: TableUnit) -> Numbers:
    ours = best = _read(table, rules, unit)
    for rival in _rivals(ours, rules):
        theirs = _read(table, rival, unit)
        if theirs.audit.checked and not theirs.audit.discrepancies and theirs.audit.merit > best.audit.merit:
            best = theirs
    if (
        best.audit.checked
        and best is not ours
        and ours.audit.checked == 0
        and not _is_decided(table, best, rules, unit)
    ):
        return ours
    return best


def _read(table: Table, rules: Notation, unit: TableUnit) -> Numbers:
    amounts = read_amounts(table, rules)
    units = cover(table, amounts, unit.stated)
    return Numbers(amounts, units, audit_table(table, amounts, units))


def _rivals(ours: Numbers, rules: Notation) -> Iterator[Notation]:
    if rules.forced or (ours.audit.checked and not ours.audit.discrepancies):
        return
    figures = [amount.figure for column in ours.amounts for amount in column if amount]
    if any(map(notation.is_ambiguous, figures)) and not notation.count_votes(figures):
        yield from (replace(rules, fallback=mark) for mark in ".," if mark != rules.fallback)
    if ours.audit.discrepancies and any(figure.bracketed and not figure.role for figure in figures):
        yield replace(rules, flips_brackets=True)


def _is_decided(table: Table, best: Numbers, rules: Notation, unit: TableUnit) -> bool:
    """1.200 + 1.300 = 2.500 under either mark, and so proves neither."""
    merits = [_read(table, replace(rules, fallback=mark), unit).audit.merit for mark in ".,"]
    return merits[0] != merits[1]
