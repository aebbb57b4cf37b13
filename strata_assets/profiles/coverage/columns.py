"""What each column says of its unit, and how much of the table's it takes."""

from dataclasses import dataclass

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amount, Amounts
from strata_assets.profiles.coverage.exceptions import excepted_phrases, is_excepted
from strata_assets.profiles.coverage.natures import is_priced, natures_of
from strata_assets.profiles.coverage.nouns import COUNTED, SHARES, Nature, Run
from strata_assets.profiles.coverage.signs import Signs, is_relative, precision
from strata_assets.profiles.coverage.table_unit import COUNTS, TableUnit
from strata_assets.profiles.shapes.columns import is_companion
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.units import BARE, NOTHING, RELATIVE, Stated

LARGEST_PERCENTAGE = 1000  # a column of larger numbers is not what a caption's "%" speaks of


@dataclass(slots=True, frozen=True)
class ColumnSense:
    stated: Stated | None  # with what it takes from the table
    overrules_lines: bool = False


def column_senses(table: Table, amounts: Amounts, signs: Signs, unit: TableUnit) -> list[list[ColumnSense]]:
    """By series, then by block."""
    whole_numbers = [not precision(column) for column in amounts]
    names = [list(series.headings[0].path[::-1]) for series in table.series]
    natures: list[Nature] = ["amount"] * len(names)
    if unit.stated and unit.stated.unit not in RELATIVE and len({tuple(one) for one in names}) > 1:
        runs = [
            Run() if is_relative(series.headings[0], marks) else Run.of(column)
            for series, column, marks in zip(table.series, amounts, signs, strict=True)
        ]
        natures = [nature if own else "amount" for own, nature in zip(names, natures_of(names, runs), strict=True)]
    if unit.stated and unit.stated.scale:
        natures = ["ratio" if _is_no_sum(table, amounts, signs, at) else one for at, one in enumerate(natures)]
    units_by_line = "unit" not in table.kinds and any(stub.stated for stub in table.stubs)
    decimal = [
        at for at, series in enumerate(table.series) if not (whole_numbers[at] or is_companion(series.headings[0]))
    ]
    # Where every value has the same decimals whatever its line's unit, a column of whole numbers counts something.
    precisions = {precision([one]) for at in decimal for one in amounts[at][:100]} - {None}
    are_decimals_alike = len(table.stubs) > 2 and len(precisions) == 1
    senses = []
    for at, series in enumerate(table.series):
        stands_out = bool(names[at]) and whole_numbers[at] and units_by_line and are_decimals_alike
        is_signed = any(sign and is_currency(sign.unit) for sign in signs[at])
        blocks = []
        for heading in series.headings:
            name = heading.path[-1] if heading.path else ""
            own = heading.stated or (Stated("%", None, "%") if _leads_with_percent(signs, at) else None)
            own = own or unit.clause_for(" ".join(heading.path))
            if own and not own.scale and (clause := unit.clause_for(heading.printed)) and clause.unit == own.unit:
                own = clause
            is_count = words.COUNT.within(name) and not words.MONEY.within(name) and not words.RATE.within(name)
            counts = stands_out or (is_count and whole_numbers[at] and not is_signed)
            own = own or (unit.clause_for(COUNTS) if counts or natures[at] == "count" else None)
            nature = "count" if counts else "amount" if natures[at] == "each" and unit.names(name) else natures[at]
            blocks.append(_column_sense(name, own, amounts[at], unit.stated, nature))
        senses.append(blocks)
    return senses


def _column_sense(
    name: str, own: Stated | None, column: list[Amount | None], whole: Stated | None, nature: Nature
) -> ColumnSense:
    if whole and (
        nature in ("per_share", "each") or is_priced(name, own, whole) or is_excepted(name, whole.exceptions)
    ):
        whole = Stated(whole.unit, None, whole.unit or "")
    if own and own.unit:
        return ColumnSense(own.over(whole), own.unit in RELATIVE or not is_currency(own.unit))
    if nature in COUNTED:
        is_covered = (
            whole and not whole.unit and not (SHARES.within(name) and "share" in excepted_phrases(whole.exceptions))
        )
        return ColumnSense((own or NOTHING).over(whole if is_covered else None), True)
    if nature == "ratio" and not own:
        return ColumnSense(BARE, True)
    if whole and whole.unit in RELATIVE:
        if words.RATIO.are(name):
            return ColumnSense(BARE)
        sizes = [abs(one.number) for one in column if one and one.number is not None]
        if sum(size > LARGEST_PERCENTAGE for size in sizes) > len(sizes) / 4:
            return ColumnSense(own)
    return ColumnSense(own.over(whole) if own else whole)


def _is_no_sum(table: Table, amounts: Amounts, signs: Signs, at: int) -> bool:
    """Small numbers with no currency sign and no total, beside columns that have both."""
    if amounts[at][-1] or not words.TOTAL.within(table.stubs[-1].name) or table.series[at].headings[0].stated:
        return False
    has_both = (column[-1] and is_currency(column[-1].unit) for column in signs)
    return any(has_both) and not any(signs[at]) and Run.of(amounts[at]).largest < 100


def _leads_with_percent(signs: Signs, at: int) -> bool:
    """A column that prints "%" on its first line, where other columns print none, is percentages all the way down."""
    first = signs[at][0]
    if not first or first.unit != "%" or any(sign and sign.unit != "%" for sign in signs[at]):
        return False
    return any(not (sign := column[0]) or sign.unit != "%" for column in signs) or all(signs[at][-1:])
