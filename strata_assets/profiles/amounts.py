"""Reads every value cell of a table as a number, under a notation that the evidence supports."""

import re
from dataclasses import dataclass
from decimal import Decimal
from statistics import median

from msgspec.structs import replace

from strata_assets.documents.records import Cell
from strata_assets.profiles import notation, words
from strata_assets.profiles.numbers import Figure, read_parted, read_value
from strata_assets.profiles.remarks import SQUARE_BRACKETS
from strata_assets.profiles.shapes.series import Series
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import currency_of
from strata_assets.profiles.words import one_line

LONGEST_MARK = 30  # characters of a remark, such as "Absent", that stands in a number's place
LEAST_CONFIDENCE = 0.5  # under which recognition has guessed
_SIGNED_ASIDE = re.compile(r"\( ?[-+−–±] ?\d")


@dataclass(slots=True)
class Amount:
    """A value as printed: signed, but not yet scaled."""

    cell: Cell
    figure: Figure
    part: int | None = None
    number: Decimal | None = None
    decimal_mark: str = "."
    brackets_negative: bool = False
    arrow_is_sign: bool = False
    step: float = 1  # what its last significant digit is worth
    fault: str | None = None  # why it is withheld

    @property
    def exact(self) -> Decimal | None:
        """Its number, unless that is only a limit."""
        return None if self.figure.qualifier else self.number


type Amounts = list[list[Amount | None]]
"""By series, then by line."""


@dataclass(slots=True, frozen=True)
class Notation:
    """What to take where a column and its table prove nothing, and whether to try brackets the other way."""

    fallback: str | None
    forced: str | None = None
    flips_brackets: bool = False
    triangle_is_minus: bool = False
    are_sums: bool = False  # the table speaks of pay or of counts


def read_amounts(table: Table, rules: Notation) -> Amounts:
    amounts = [
        [_amount(table.value_cell(stub, one.column), one, stub.line.block) for stub in table.stubs]
        for one in table.series
    ]
    columns = [[amount.figure for amount in column if amount] for column in amounts]
    everything = [figure for figures in columns for figure in figures]
    table_mark = notation.proven_mark(everything) or rules.fallback or notation.mark_by_shape(everything)
    table_mark = table_mark or (notation.mark_of_sums(everything) if rules.are_sums else None)
    has_money = bool(table.sheet.signs) or any(currency_of(figure.affix) for figure in everything if figure.affix)
    prints_minus = any(figure.minus for figure in everything)
    mixes = any(len({figure.bracketed for figure in figures if figure.is_number}) > 1 for figures in columns)
    for series, column, figures in zip(table.series, amounts, columns, strict=True):
        present = [amount for amount in column if amount]
        mark = rules.forced or _mark_of_scan(present) or notation.column_mark(figures, table_mark)
        name = " ".join(series.headings[0].path)
        is_count = words.COUNT.within(name) and not words.CHANGE.within(name) and not words.ACCOUNT.within(name)
        negative = (has_money or not is_count) and notation.brackets_are_negative(figures, prints_minus, mixes)
        is_limit = words.LIMIT.within(name) and not (words.CHANGE.within(name) or words.BEYOND.within(name))
        negative = negative and (has_money or not is_limit)  # "(100)" under "PHG (MCLG)"
        if notation.brackets_follow_arrows(figures, everything, is_change=words.CHANGE.within(name)):
            negative = False
        elif rules.flips_brackets and not any(figure.role == "second" for figure in figures):
            negative = not negative
        for amount in present:
            figure = amount.figure
            may_point = bool(figure.arrow) and not rules.triangle_is_minus and not figure.bracketed
            amount.arrow_is_sign = may_point and words.CHANGE.within(name) and (figure.arrow == "▲" or not figure.minus)
            if may_point and amount.cell.text.startswith(figure.arrow) and not amount.arrow_is_sign:
                amount.fault = "its arrow may be a trend or a sign"
            else:
                _read(amount, mark, negative)
        _mend_separators(present)
    _withhold_changes(table, amounts)
    return amounts


def _withhold_changes(table: Table, amounts: Amounts) -> None:
    """ "(+2,982)" on a line with no label of its own says how the figure above it changed, and is no more of it."""
    for line, stub in enumerate(table.stubs[1:], 1):
        if stub.line.block != table.stubs[line - 1].line.block or any(table.value_cell(stub, at) for at in table.names):
            continue
        asides = [
            own
            for column in amounts
            if (own := column[line]) and own.cell.text.startswith("(")
            if (above := column[line - 1]) and above.figure.is_number and not above.cell.text.startswith("(")
        ]
        if any(_SIGNED_ASIDE.match(one.cell.text) for one in asides):
            for one in asides:
                one.number, one.fault = None, "it is a change in brackets under another figure"


def _amount(cell: Cell | None, series: Series, block: int) -> Amount | None:
    is_range = series.is_range and block not in series.plain_blocks
    if cell is None or (is_range and not series.role):
        return None
    figures = read_value(cell.text) or (read_parted(cell.text) if series.is_parted else ())
    if figures and figures[0].remark == SQUARE_BRACKETS and "[" not in series.headings[0].printed:
        return Amount(cell, Figure(), fault="its square brackets may mark a note or an aside")
    if series.has_asides and figures and figures[-1].role == "second":
        return Amount(cell, replace(figures[0], remark=one_line(cell.text).rpartition("(")[2].strip(" )")), 0)
    if len(figures) == 1 and (is_range or not series.role):
        return Amount(cell, figures[0])
    for part, figure in enumerate(figures):
        if figure.role == series.role:
            return Amount(cell, figure, part)
    if figures or series.role not in ("", "low" if is_range else ""):
        return None
    text = one_line(cell.text)
    if any(map(str.isdigit, text)):
        return Amount(cell, Figure(), fault="it is not one well-formed number")
    fault = None if len(text) <= LONGEST_MARK else "it is text in a column of numbers"
    return Amount(cell, Figure(qualifier=text), fault=fault)


def _read(amount: Amount, mark: str | None, brackets_negative: bool) -> None:
    figure = amount.figure
    if not figure.is_number:
        return
    if amount.cell.confidence is not None and amount.cell.confidence < LEAST_CONFIDENCE:
        amount.fault = "its recognition is doubtful"
    elif mark is None and notation.is_ambiguous(figure):
        amount.fault = "nothing shows whether its separator marks thousands or decimals"
    else:
        amount.decimal_mark = mark or ("," if figure.point is None else ".")
        amount.brackets_negative = brackets_negative and figure.bracketed
        amount.number = figure.signed(amount.decimal_mark, brackets_negative, amount.arrow_is_sign)
        if amount.number is None:
            amount.fault = "its separators contradict the rest of its column"


def _mark_of_scan(column: list[Amount]) -> str | None:
    """Recognition confuses points with commas. A column that mixes them before three digits holds no decimals."""
    if not column or column[0].cell.confidence is None or notation.count_votes(one.figure for one in column):
        return None
    marks = [
        "." if f.point > f.comma else ","
        for one in column
        if (f := one.figure).point and f.comma and f.point != f.comma
    ]
    return max(".,", key=marks.count) if len(set(marks)) == 2 else None


def _mend_separators(column: list[Amount]) -> None:
    """58.894 among 61,906 and 64,916 has the wrong separator, and is a thousand times too small as it stands."""
    sizes = [(one, abs(one.number)) for one in column if one.number is not None]
    unclear = [(one, size) for one, size in sizes if notation.is_ambiguous(one.figure)]
    strays = [one for one, size in unclear if size < 1000]
    # Even most of a column may be astray, where the rest prints whole numbers both under and over a thousand.
    is_of_wholes = min(len(sizes) - len(unclear), len(unclear) - len(strays)) > 1
    are_few = 2 * len(strays) < len(unclear)
    if not strays or not (are_few or is_of_wholes) or sum(size % 1 > 0 for _, size in sizes) > len(strays):
        return
    typical = median(size for _, size in unclear)
    for stray in strays:
        other = "," if stray.decimal_mark == "." else "."
        number = stray.figure.signed(other, stray.brackets_negative)
        if stray.cell.confidence is not None and number and typical / 3 < abs(number) < typical * 3:
            stray.number, stray.decimal_mark = number, other
        else:
            stray.number, stray.fault = None, "its separators contradict the rest of its column"
