"""Which unit and scale cover each value: its own signs, then its line, its column and its table."""

import re
from collections.abc import Container
from functools import lru_cache

from strata_assets.profiles.amounts import Amounts
from strata_assets.profiles.coverage.columns import ColumnSense, column_senses
from strata_assets.profiles.coverage.lines import LineSense, line_senses
from strata_assets.profiles.coverage.shares import rescale_shares
from strata_assets.profiles.coverage.signs import read_signs
from strata_assets.profiles.coverage.table_unit import TableUnit
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import MINOR_UNITS, is_currency
from strata_assets.profiles.units import BARE, NOTHING, RELATIVE, Stated

_CROWNS = {"is": "ISK", "sv": "SEK", "da": "DKK", "nb": "NOK", "no": "NOK"}
_MINOR_LETTER = re.compile(r"\d\)? ?([pc])\)?$")


def cover(table: Table, amounts: Amounts, unit: TableUnit, summed: Container[int] = ()) -> list[list[Stated]]:
    """By series, then by line. The `summed` lines are amounts, whatever their names suggest."""
    signs = read_signs(table, amounts)
    lines = line_senses(table, amounts, signs, unit)
    lines = [LineSense(line.stated) if at in summed else line for at, line in enumerate(lines)]
    covered = []
    for at, columns in enumerate(column_senses(table, amounts, signs, unit)):
        spread, column = None, []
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
            column.append(_combine(sign, line, columns[stub.line.block], spread))
        covered.append(column)
    rescale_shares(covered, amounts, [line.nature for line in lines])
    return covered


def name_crowns(units: list[list[Stated]], locale: str | None) -> None:
    """Each Nordic language is written in one country, and so says which "kr" is meant."""
    if code := _CROWNS.get((locale or "").partition("_")[0]):
        for column in units:
            for at, one in enumerate(column):
                if one.unit and one.unit.partition("/")[0] == "kr":
                    column[at] = Stated(code + one.unit[2:], one.scale, one.printed)


@lru_cache(maxsize=10_000)
def _combine(sign: Stated | None, line: LineSense, column: ColumnSense, spread: str | None) -> Stated:
    outer = column.stated
    if not column.overrules_lines:
        if spread and not (outer and outer.unit):
            outer = Stated(spread, None, spread).over(outer)
        if outer and line.nature == "ratio":
            outer = BARE
        elif outer and (line.nature != "amount" or line.is_excepted):
            unit = None if line.nature in ("shares", "count") and is_currency(outer.unit) else outer.unit
            scale = outer.scale if line.nature == "shares" and not line.is_excepted else None
            outer = Stated(unit, scale, outer.printed if scale else unit or "", is_bare=unit is None)
        if line.stated and not (sign and is_currency(sign.unit) and line.stated.unit in RELATIVE):
            outer = line.stated.over(outer)
    stated = sign.over(outer) if sign else outer or NOTHING
    unit = stated.unit or ""
    if line.nature == "per_share" and (is_currency(unit) or unit in MINOR_UNITS) and "/" not in unit:
        return Stated(f"{unit}/share", None, stated.printed)
    return Stated(unit, None, stated.printed) if unit in RELATIVE else stated
