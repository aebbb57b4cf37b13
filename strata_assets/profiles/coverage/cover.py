"""Which unit and scale cover each value: its own signs, then its line, its column and its table."""

import re
from collections.abc import Container
from functools import lru_cache

from strata_assets.profiles.amounts import Amounts
from strata_assets.profiles.coverage.columns import ColumnSense, column_senses
from strata_assets.profiles.coverage.lines import LineSense, line_senses
from strata_assets.profiles.coverage.nouns import COUNTED
from strata_assets.profiles.coverage.quotients import unscale_quotients
from strata_assets.profiles.coverage.shares import rescale_shares
from strata_assets.profiles.coverage.signs import precision, read_signs
from strata_assets.profiles.coverage.table_unit import TableUnit
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import MINOR_UNITS, is_currency
from strata_assets.profiles.units import BARE, NOTHING, RELATIVE, Stated

_MINOR_LETTER = re.compile(r"\d\)? ?([pc])\)?$")


def cover(table: Table, amounts: Amounts, unit: TableUnit, summed: Container[int] = ()) -> list[list[Stated]]:
    """By series, then by line. The `summed` lines are amounts, whatever their names suggest."""
    signs = read_signs(table, amounts)
    lines = line_senses(table, amounts, signs, unit)
    lines = [LineSense(line.stated) if at in summed else line for at, line in enumerate(lines)]
    covered = []
    for at, columns in enumerate(column_senses(table, amounts, signs, unit)):
        spread, column, is_price = None, [], False
        are_signed = 2 * sum(bool(sign and is_currency(sign.unit)) for sign in signs[at]) >= len(lines)
        for stub, line, sign, amount in zip(table.stubs, lines, signs[at], amounts[at], strict=True):
            if (
                (line.nature == "per_share" or are_signed)
                and not sign
                and amount
                and (letter := _MINOR_LETTER.search(amount.cell.text))
            ):
                sign = Stated("pence" if letter[1] == "p" else "cents", None, letter[1])
            if sign and is_currency(sign.unit) and line.nature != "per_share" and not sign.scale:
                spread = sign.unit  # printed on the first line, and meant for those under it
                is_price = precision([amount]) == 2
            is_unlike = is_price and table.is_dated_across and precision([amount]) == 0
            column.append(_combine(sign, line, columns[stub.line.block], None if is_unlike else spread))
        covered.append(column)
    unscale_quotients(table, covered, amounts)
    rescale_shares(covered, amounts, [line.nature for line in lines])
    return covered


@lru_cache(maxsize=10_000)
def _combine(sign: Stated | None, line: LineSense, column: ColumnSense, spread: str | None) -> Stated:
    outer = column.stated
    is_of_all = outer and not outer.unit  # "in millions", and not "dollars in millions"
    if not column.overrules_lines:
        if spread and not (outer and outer.unit):
            outer = Stated(spread, None, spread).over(outer)
        if outer and line.nature == "ratio":
            outer = BARE
        elif outer and (line.nature != "amount" or line.is_excepted):
            unit = None if line.nature in COUNTED and is_currency(outer.unit) else outer.unit
            is_covered = line.nature == "shares" or (line.nature == "audience" and is_of_all)
            scale = outer.scale if is_covered and not line.is_excepted else None
            outer = Stated(unit, scale, outer.printed if scale else unit or "", is_bare=unit is None)
        if line.stated and not (sign and is_currency(sign.unit) and line.stated.unit in RELATIVE):
            outer = line.stated.over(outer)
    if sign and is_currency(sign.unit) and outer and outer.is_bare and outer.scale and line.nature == "amount":
        outer = Stated(None, outer.scale, outer.printed)  # "$18.2" on a line in billions
    stated = sign.over(outer) if sign else outer or NOTHING
    unit = stated.unit or ""
    if line.nature == "per_share" and (is_currency(unit) or unit in MINOR_UNITS) and "/" not in unit:
        return Stated(f"{unit}/share", None, stated.printed)
    return Stated(unit, None, stated.printed) if unit in RELATIVE else stated
