"""Which unit and scale cover each value: its own signs, then its line, its column and its table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amount, Amounts
from strata_assets.profiles.shapes.headings import Heading
from strata_assets.profiles.shapes.stubs import Label, Stub
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.units import RELATIVE, Stated, read_unit
from strata_assets.profiles.words import Words, fold, one_line

NOTHING = Stated()
LARGEST_PERCENTAGE = 1000  # a column of larger numbers is not what a caption's "%" speaks of
WHOLE_SHARE = 0.7  # of a table's lines, for whole numbers to be its habit
_PER_SHARE = Words(
    "per_(?:\\w+_){0,2}(?:share|unit|ads) eps (?:je|pro|per|pr)_*a(?:ktie|ksje|andeel) par_action por_acc?(?:ion|ao) "
    "per_azione na_(?:\\w+_)?akc(?:je|ii) osakekohtai* на_акцию *株当たり* *每股* 주당*"
)
_PER_HEAD = Words(
    "per_capita per_head per_employee pro_kopf je_einwohner par_habitant por_habitante pro_capite per_inwoner "
    "per_invanare per_innbygger na_mieszkanca на_душу *人均* *人当たり*"
)
_SHARES = Words("shares aktien actions acciones acoes azioni aktier aksjer aandelen")
_OPENS_COUNT = Words("weighted shares number basic diluted average common_shares anzahl nombre numero antal* aantal")
_NUMBER_OF = Words(
    "number_of no_of count headcount ^employees$ anzahl nombre_de numero_de antal* aantal liczba ^mitarbeiter$ "
    "^effectifs?$"
)
_PROPORTION = Words("margin rate ratio percent* growth yield index days")
_VAGUE = Words("data amounts? figures information values? numbers? for where as otherwise noted indicated stated")
_CROWNS = {"is": "ISK", "sv": "SEK", "da": "DKK", "nb": "NOK", "no": "NOK"}
_QUOTED_PRICE = re.compile(r"\d[.,]\d+\W*(?:\w+ )?(?:per|je|par|por)\b")  # "Dividends ($0.04 per share)" is a sum
_AND = re.compile(r",|&|\b(?:and|und|et|y|e)\b")


def cover(table: Table, amounts: Amounts, whole: Stated | None) -> list[list[Stated]]:
    """By series, then by line."""
    signs = [[_sign(table, one) if one else None for one in column] for column in amounts]
    has_money = any(sign and is_currency(sign.unit) for column in signs for sign in column)
    whole_numbers = [_are_whole(column) for column in amounts]
    lines = [
        _LineSense.of(stub, [column[at] for column in amounts], whole, has_money) for at, stub in enumerate(table.stubs)
    ]
    if any(_SHARES.are(name) for series in table.series for name in series.headings[0].path[-1:]):
        lines = [_LineSense(one.stated) if one.is_count else one for one in lines]  # shares have their own column
    _follow_signs(
        lines, list(zip(*signs, strict=True)), list(zip(*amounts, strict=True)), [stub.sections for stub in table.stubs]
    )
    scales = [whole, *(series.headings[0].stated for series in table.series)]
    for at in _finer_lines(amounts) if any(one and one.scale for one in scales) else ():
        if lines[at] == _LineSense(None):
            lines[at] = _LineSense(None, is_bare=True)
    units_by_line = "unit" not in table.kinds and any(stub.stated for stub in table.stubs)
    covered = []
    for at, series in enumerate(table.series):
        stands_out = whole_numbers[at] and units_by_line and _is_among_decimals(amounts, at, whole_numbers)
        columns = [
            _ColumnSense.of(heading, amounts[at], whole, stands_out, _leads_with_percent(signs, at))
            for heading in series.headings
        ]
        spread, column = None, []
        for stub, line, sign in zip(table.stubs, lines, signs[at], strict=True):
            if sign and is_currency(sign.unit) and not line.is_price:
                spread = sign.unit  # printed on the first line, and meant for those under it
            column.append(_combine(sign, line, columns[stub.line.block], spread))
        covered.append(column)
    return covered


def name_crowns(units: list[list[Stated]], locale: str | None) -> None:
    """Each Nordic language is written in one country, and so says which "kr" is meant."""
    if code := _CROWNS.get((locale or "").partition("_")[0]):
        for column in units:
            column[:] = [Stated(code, one.scale, one.printed) if one.unit == "kr" else one for one in column]


@dataclass(slots=True, frozen=True)
class _LineSense:
    stated: Stated | None
    is_count: bool = False
    is_price: bool = False  # per share
    is_unscaled: bool = False
    is_bare: bool = False  # takes nothing from outside

    @classmethod
    def of(cls, stub: Stub, amounts: list[Amount | None], whole: Stated | None, has_money: bool) -> _LineSense:
        if not has_money and not whole:
            return cls(stub.stated)
        names = [name for name in (stub.name, *(one.text for one in reversed(stub.sections))) if name]
        exceptions = whole.exceptions if whole else ""
        is_money = has_money or bool(whole and is_currency(whole.unit))
        has_decimals = not _are_whole(amounts)
        for name in names:
            if _SHARES.within(name) and _OPENS_COUNT.opens(name):
                return cls(stub.stated, is_count=True, is_unscaled=_is_excepted("shares", exceptions))
            if _PER_SHARE.within(_QUOTED_PRICE.sub("", name)) and (has_decimals or name == stub.name):
                return cls(stub.stated, is_price=True, is_unscaled=True)
        if is_money and _NUMBER_OF.within(stub.name):
            return cls(stub.stated, is_count=True, is_unscaled=True)
        is_rate = has_decimals and is_money and _PROPORTION.within(stub.name)
        is_unscaled = _PER_HEAD.within(stub.name) or any(
            _is_excepted(name, exceptions) for name in (names if has_decimals else names[:1])
        )
        return cls(stub.stated, is_unscaled=is_unscaled, is_bare=is_rate and bool(exceptions))


def _follow_signs(
    lines: list[_LineSense],
    signs: list[tuple[Stated | None, ...]],
    amounts: list[tuple[Amount | None, ...]],
    sections: list[tuple[Label, ...]],
) -> None:
    """An unsigned line is like the signed one above it only if it is printed to the same precision."""
    signed = [any(sign and is_currency(sign.unit) for sign in row) for row in signs]
    if not any(signed):
        return
    is_habit = sum(signed) >= max(
        3, 0.7 * sum(is_signed or not any(row) for is_signed, row in zip(signed, signs, strict=True))
    )
    precisions = [_precision(row) for row in amounts]
    money = {
        one for one, line, is_signed in zip(precisions, lines, signed, strict=True) if is_signed and not line.is_price
    }
    above = None
    for at, line in enumerate(lines):
        if signed[at]:
            above = at
            is_money = line.is_count or line.is_bare or (line.stated and line.stated.unit in RELATIVE)
            lines[at] = _LineSense(None) if is_money else line
        elif at and lines[at - 1].is_count and line == _LineSense(None) and sections[at] == sections[at - 1] != ():
            lines[at] = lines[at - 1]  # more shares, under the same heading
        elif above is None or any(signs[at]) or line != _LineSense(None) or precisions[at] in (None, *money):
            continue
        elif lines[above].is_price and precisions[at] == precisions[above]:
            lines[at] = replace(lines[above], stated=next(filter(None, signs[above])))
        elif is_habit:
            lines[at] = _LineSense(None, is_bare=True)


def _finer_lines(amounts: Amounts) -> list[int]:
    """Among whole thousands or millions, a line with cents is an amount per share or a ratio, in any language."""
    first = {at: _precision([one]) or 0 for at, one in enumerate(amounts[0] if amounts else ()) if one and one.number}
    are_whole = sum(places == 0 for places in first.values()) >= max(3, WHOLE_SHARE * len(first))
    finer = [at for at, places in first.items() if places >= 2] if are_whole else []
    return [at for at in finer if sum((_precision([column[at]]) or 0) >= 2 for column in amounts) >= len(amounts) / 2]


def _precision(amounts: Iterable[Amount | None]) -> int | None:
    return max((-int(one.number.as_tuple().exponent) for one in amounts if one and one.number), default=None)


@dataclass(slots=True, frozen=True)
class _ColumnSense:
    stated: Stated | None  # with what it takes from the table
    overrules_lines: bool

    @classmethod
    def of(
        cls, heading: Heading, column: list[Amount | None], whole: Stated | None, stands_out: bool, is_percent: bool
    ) -> _ColumnSense:
        own = heading.stated or (Stated("%", None, "%") if is_percent else None)
        name = heading.path[-1] if heading.path else ""
        is_count = words.COUNT.within(name) and not words.MONEY.within(name) and not words.RATE.within(name)
        if own and own.unit:
            return cls(own.over(whole), own.unit in RELATIVE or not is_currency(own.unit))
        if stands_out or (is_count and _are_whole(column)):
            return cls((own or NOTHING).over(whole if whole and not whole.unit else None), True)
        if whole and whole.unit in RELATIVE:
            sizes = [abs(one.number) for one in column if one and one.number is not None]
            if sum(size > LARGEST_PERCENTAGE for size in sizes) > len(sizes) / 4:
                return cls(own, False)
        if whole and (_PER_SHARE.within(name) or _PER_HEAD.within(name) or _is_excepted(name, whole.exceptions)):
            whole = Stated(whole.unit, None, whole.unit or "")
        return cls(own.over(whole) if own else whole, False)


@lru_cache(maxsize=10_000)
def _combine(sign: Stated | None, line: _LineSense, column: _ColumnSense, spread: str | None) -> Stated:
    outer = column.stated
    if not column.overrules_lines:
        if spread and not (outer and outer.unit):
            outer = Stated(spread, None, spread).over(outer)
        if outer and (line.is_bare or line.is_count or line.is_unscaled):
            unit = None if line.is_bare or (line.is_count and is_currency(outer.unit)) else outer.unit
            scale = None if line.is_bare or line.is_unscaled else outer.scale
            outer = Stated(unit, scale, outer.printed if scale else unit or "")
        if line.stated and not (sign and is_currency(sign.unit) and line.stated.unit in RELATIVE):
            outer = line.stated.over(outer)
    stated = sign.over(outer) if sign else outer or NOTHING
    if line.is_price and is_currency(stated.unit) and "/" not in (stated.unit or ""):
        return Stated(f"{stated.unit}/share", None, stated.printed)
    return Stated(stated.unit, None, stated.printed) if stated.unit in RELATIVE else stated


def _sign(table: Table, amount: Amount) -> Stated | None:
    apart = table.sheet.signs.get((amount.cell.row, amount.cell.column))
    text = apart.text.strip(") ") if apart and "%" not in amount.figure.affix else amount.figure.affix
    if "%" in text and text != "%":
        text = "%"  # the currency sign beside it is the next column's
    return (read_unit(text) or NOTHING) if text else None


def _leads_with_percent(signs: list[list[Stated | None]], at: int) -> bool:
    """A column that prints "%" on its first line, where other columns print none, is percentages all the way down."""
    first = signs[at][0]
    if not first or first.unit != "%" or any(sign and sign.unit != "%" for sign in signs[at]):
        return False
    return any(not (sign := column[0]) or sign.unit != "%" for column in signs) or all(signs[at][-1:])


def _are_whole(amounts: list[Amount | None]) -> bool:
    return all(one.number.as_tuple().exponent == 0 for one in amounts if one and one.number is not None)


def _is_among_decimals(amounts: Amounts, at: int, whole_numbers: list[bool]) -> bool:
    """Where every value has the same decimals whatever its line's unit, a column of whole numbers counts something."""
    decimal = (column for column, is_whole in zip(amounts, whole_numbers, strict=True) if not is_whole)
    precisions = {_precision([one]) for column in decimal for one in column[:100]} - {None}
    return len(amounts[at]) > 2 and len(precisions) == 1


def _is_excepted(name: str, exceptions: str) -> bool:
    phrases = (
        one_line(_VAGUE.removed(phrase)).replace("-", " ").removesuffix("s") for phrase in _AND.split(exceptions)
    )
    return any(len(phrase) > 3 and phrase in fold(name) for phrase in phrases)
