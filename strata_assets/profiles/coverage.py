"""Which unit and scale cover each value: its own signs, then its line, its column and its table."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import chain, pairwise

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amount, Amounts
from strata_assets.profiles.natures import SHARES, Nature, Run, natures_of
from strata_assets.profiles.shapes.columns import is_companion
from strata_assets.profiles.shapes.headings import Heading
from strata_assets.profiles.shapes.stubs import Label
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import MINOR_UNITS, is_concentration, is_currency
from strata_assets.profiles.table_unit import TableUnit
from strata_assets.profiles.units import BARE, RELATIVE, Stated, read_unit
from strata_assets.profiles.words import Words, fold, one_line

NOTHING = Stated()
_MILLIONS = Stated(None, Decimal(10**6), "m", is_bare=True)  # "4.1m" beside "£980m"
LARGEST_PERCENTAGE = 1000  # a column of larger numbers is not what a caption's "%" speaks of
MOST_SHARES = 10**12  # no company has more
_VAGUE = Words("data amounts? figures information values? numbers? for where as otherwise noted indicated stated")
_CROWNS = {"is": "ISK", "sv": "SEK", "da": "DKK", "nb": "NOK", "no": "NOK"}
_AND = re.compile(r",|&|\b(?:and|und|et|y|e)\b")
_MINOR_LETTER = re.compile(r"\d\)? ?([pc])\)?$")

type Signs = list[list[Stated | None]]


def cover(table: Table, amounts: Amounts, unit: TableUnit, summed: Container[int] = ()) -> list[list[Stated]]:
    """By series, then by line. The `summed` lines are amounts, whatever their names suggest."""
    signs = [[_sign(table, one) if one else None for one in column] for column in amounts]
    if any(sign and sign.scale and is_currency(sign.unit) for column in signs for sign in column):
        signs = [[_MILLIONS if sign and sign.printed == "m" else sign for sign in column] for column in signs]
    lines = _line_senses(table, amounts, signs, unit)
    lines = [_LineSense(line.stated) if at in summed else line for at, line in enumerate(lines)]
    covered = []
    for at, columns in enumerate(_column_senses(table, amounts, signs, unit)):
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
    _rescale_shares(covered, amounts, [line.nature for line in lines])
    return covered


def name_crowns(units: list[list[Stated]], locale: str | None) -> None:
    """Each Nordic language is written in one country, and so says which "kr" is meant."""
    if code := _CROWNS.get((locale or "").partition("_")[0]):
        for column in units:
            for at, one in enumerate(column):
                if one.unit and one.unit.partition("/")[0] == "kr":
                    column[at] = Stated(code + one.unit[2:], one.scale, one.printed)


@dataclass(slots=True, frozen=True)
class _LineSense:
    stated: Stated | None = None
    nature: Nature = "amount"
    is_excepted: bool = False  # from the scale


_PLAIN = _LineSense()
_PER_SHARE = _LineSense(nature="per_share")


def _line_senses(table: Table, amounts: Amounts, signs: Signs, unit: TableUnit) -> list[_LineSense]:
    if not amounts:
        return []
    outer = [one for one in (unit.stated, *(series.headings[0].stated for series in table.series)) if one]
    is_money = any(one and is_currency(one.unit) for one in chain(outer, *signs))
    across = list(zip(*signs, strict=True))
    stated = [stub.stated or _shared_concentration(row) for stub, row in zip(table.stubs, across, strict=True)]
    if table.is_listing or not (is_money or unit.stated or any(one.scale for one in outer)):
        return [_LineSense(one) for one in stated]
    absolute = [at for at, series in enumerate(table.series) if not _is_relative(series.headings[0], signs[at])]
    rows = [[amounts[at][line] for at in absolute] for line in range(len(table.stubs))]
    names = [
        [name for name in (stub.name, *(one.text for one in reversed(stub.sections))) if name] for stub in table.stubs
    ]
    is_scaled = any(one.scale for one in outer)
    has_share_column = any(SHARES.are(name) for series in table.series for name in series.headings[0].path[-1:])
    exceptions = next((one.exceptions for one in outer if one.exceptions), "")
    runs = [Run.of(row) for row in rows]
    lines = []
    for own, line_names, run, nature in zip(stated, names, runs, natures_of(names, runs), strict=True):
        if (nature == "shares" and has_share_column) or not (is_money or (is_scaled and nature != "count")):
            nature = "amount"
        own = own or unit.clause_for("shares" if nature == "shares" else " ".join(line_names[:1]))
        if nature == "shares":
            is_excepted = any(one in ("share", "number of share", "of share") for one in _phrases(exceptions))
        else:
            is_excepted = any(_is_excepted(name, exceptions) for name in (line_names if run.places else line_names[:1]))
        lines.append(_LineSense(own, nature, is_excepted))
    _fill_per_share(lines, runs)
    _follow_signs(lines, across, [_precision(row) for row in rows], [stub.sections for stub in table.stubs])
    return lines


def _fill_per_share(lines: list[_LineSense], runs: list[Run]) -> None:
    """The steps that lead from one amount per share to another are per share too."""
    ends = [at for at, line in enumerate(lines) if line.nature == "per_share"]
    for first, last in pairwise(ends):
        between = range(first + 1, last)
        if all(runs[at].places == runs[first].places == 2 and runs[at].largest < 100 for at in between):
            for at in between:
                lines[at] = lines[at] if lines[at].stated or lines[at].nature == "ratio" else _PER_SHARE


def _shared_concentration(signs: Iterable[Stated | None]) -> Stated | None:
    """A line is of one substance, so "15 ppb" as its limit gives the unit of its levels."""
    units = {sign.unit: sign for sign in signs if sign and is_concentration(sign.unit)}
    return units.popitem()[1] if len(units) == 1 else None


def _is_relative(heading: Heading, signs: list[Stated | None]) -> bool:
    first = heading.stated or signs[0]
    return bool(first and first.unit in RELATIVE) and not any(sign and is_currency(sign.unit) for sign in signs)


def _follow_signs(
    lines: list[_LineSense],
    signs: list[tuple[Stated | None, ...]],
    precisions: list[int | None],
    sections: list[tuple[Label, ...]],
) -> None:
    """An unsigned line is like the signed one above it only if it is printed to the same precision."""
    signed = [any(sign and is_currency(sign.unit) for sign in row) for row in signs]
    is_habit = sum(signed) >= max(
        3, 0.7 * sum(is_signed or not any(row) for is_signed, row in zip(signed, signs, strict=True))
    )
    money = {
        one
        for one, line, is_signed in zip(precisions, lines, signed, strict=True)
        if is_signed and line.nature != "per_share"
    }
    above = None
    for at, line in enumerate(lines):
        follows = lines[at - 1] if at and sections[at] == sections[at - 1] != () else _PLAIN
        if signed[at]:
            above = at
            if line.nature in ("shares", "count", "ratio") or (line.stated and line.stated.unit in RELATIVE):
                lines[at] = _PLAIN
        elif (follows.nature == "shares" and line == _PLAIN) or (
            follows.nature == line.nature == "per_share" and not line.stated
        ):
            lines[at] = follows  # more of the same, under one heading
        elif above is None or any(signs[at]) or precisions[at] in (None, *money):
            continue
        elif lines[above].nature == "per_share" and precisions[at] == precisions[above] and line.nature != "ratio":
            lines[at] = line if line.stated else replace(lines[above], stated=next(filter(None, signs[above])))
        elif is_habit and line == _PLAIN:
            lines[at] = _LineSense(nature="ratio")


def _precision(amounts: Iterable[Amount | None]) -> int | None:
    return max((-int(one.number.as_tuple().exponent) for one in amounts if one and one.number), default=None)


@dataclass(slots=True, frozen=True)
class _ColumnSense:
    stated: Stated | None  # with what it takes from the table
    overrules_lines: bool = False


def _column_senses(table: Table, amounts: Amounts, signs: Signs, unit: TableUnit) -> list[list[_ColumnSense]]:
    """By series, then by block."""
    whole_numbers = [not _precision(column) for column in amounts]
    names = [list(series.headings[0].path[::-1]) for series in table.series]
    natures: list[Nature] = ["amount"] * len(names)
    if unit.stated and unit.stated.unit not in RELATIVE and len({tuple(one) for one in names}) > 1:
        runs = [
            Run() if _is_relative(series.headings[0], marks) else Run.of(column)
            for series, column, marks in zip(table.series, amounts, signs, strict=True)
        ]
        natures = [nature if own else "amount" for own, nature in zip(names, natures_of(names, runs), strict=True)]
    units_by_line = "unit" not in table.kinds and any(stub.stated for stub in table.stubs)
    decimal = [
        at for at, series in enumerate(table.series) if not (whole_numbers[at] or is_companion(series.headings[0]))
    ]
    # Where every value has the same decimals whatever its line's unit, a column of whole numbers counts something.
    precisions = {_precision([one]) for at in decimal for one in amounts[at][:100]} - {None}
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
            is_count = words.COUNT.within(name) and not words.MONEY.within(name) and not words.RATE.within(name)
            counts = stands_out or (is_count and whole_numbers[at] and not is_signed)
            blocks.append(_column_sense(name, own, amounts[at], unit.stated, "count" if counts else natures[at]))
        senses.append(blocks)
    return senses


def _column_sense(
    name: str, own: Stated | None, column: list[Amount | None], whole: Stated | None, nature: Nature
) -> _ColumnSense:
    if whole and (nature in ("per_share", "each") or _is_excepted(name, whole.exceptions)):
        whole = Stated(whole.unit, None, whole.unit or "")
    if own and own.unit:
        return _ColumnSense(own.over(whole), own.unit in RELATIVE or not is_currency(own.unit))
    if nature in ("count", "shares"):
        is_covered = whole and not whole.unit and not (SHARES.within(name) and "share" in _phrases(whole.exceptions))
        return _ColumnSense((own or NOTHING).over(whole if is_covered else None), True)
    if nature == "ratio" and not own:
        return _ColumnSense(BARE, True)
    if whole and whole.unit in RELATIVE:
        if words.RATIO.are(name):
            return _ColumnSense(BARE)
        sizes = [abs(one.number) for one in column if one and one.number is not None]
        if sum(size > LARGEST_PERCENTAGE for size in sizes) > len(sizes) / 4:
            return _ColumnSense(own)
    return _ColumnSense(own.over(whole) if own else whole)


@lru_cache(maxsize=10_000)
def _combine(sign: Stated | None, line: _LineSense, column: _ColumnSense, spread: str | None) -> Stated:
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


def _rescale_shares(covered: list[list[Stated]], amounts: Amounts, natures: list[Nature]) -> None:
    """Captions are careless about the scale of shares. Earnings divided by earnings per share tell it."""
    if "shares" not in natures or len(natures) > 100:
        return
    for units, column in zip(covered, amounts, strict=True):
        for at, (nature, one) in enumerate(zip(natures, column, strict=True)):
            if nature == "shares" and one and (one.number or 0) * (units[at].scale or 0) > MOST_SHARES:
                units[at] = BARE
    votes = []
    for units, column in zip(covered, amounts, strict=True):
        sizes: dict[Nature, list[Decimal]] = {"amount": [], "per_share": [], "shares": []}
        for nature, stated, one in zip(natures, units, column, strict=True):
            if one and one.number and nature in sizes and stated.unit not in RELATIVE:
                factor = Decimal("0.01") if (stated.unit or "").partition("/")[0] in MINOR_UNITS else stated.scale
                sizes[nature].append(abs(one.number) * (1 if nature == "shares" else factor or 1))
        totals = [(each * shares, shares / 100) for each in sizes["per_share"] for shares in sizes["shares"]]
        if totals and sizes["amount"]:
            votes.append(
                {
                    scale
                    for scale in (1, 10**3, 10**6)
                    for total, slack in totals
                    if any(abs(total - one / scale) <= min(slack + total / 200, total / 20) for one in sizes["amount"])
                }
            )
    if len(votes) < 2 or len(proven := set.intersection(*votes)) != 1:
        return
    scale = Decimal(proven.pop())
    for units in covered:
        for at, (nature, stated) in enumerate(zip(natures, units, strict=True)):
            if nature == "shares" and stated.unit is None and (stated.scale or 1) != scale:
                units[at] = Stated(None, scale if scale > 1 else None, is_bare=True)


def _sign(table: Table, amount: Amount) -> Stated | None:
    apart = table.sheet.signs.get((amount.cell.row, amount.cell.column))
    text = apart.text.strip(") ") if apart and "%" not in amount.figure.affix else amount.figure.affix
    if text in ("¥", "£") and amount.cell.text.endswith(text):
        return None  # neither follows its number, so this is a note's mark
    if "%" in text and text != "%" and not read_unit(text):
        text = "%"  # the currency sign beside it is the next column's
    return BARE if text in ("x", "×") else (read_unit(text) or NOTHING) if text else None


def _leads_with_percent(signs: Signs, at: int) -> bool:
    """A column that prints "%" on its first line, where other columns print none, is percentages all the way down."""
    first = signs[at][0]
    if not first or first.unit != "%" or any(sign and sign.unit != "%" for sign in signs[at]):
        return False
    return any(not (sign := column[0]) or sign.unit != "%" for column in signs) or all(signs[at][-1:])


@lru_cache(maxsize=1000)
def _phrases(exceptions: str) -> list[str]:
    return [one_line(_VAGUE.removed(one)).replace("-", " ").removesuffix("s") for one in _AND.split(exceptions)]


def _is_excepted(name: str, exceptions: str) -> bool:
    """Shares and their par value are told by their nature, since a line of share capital speaks of both."""
    phrases = (one for one in _phrases(exceptions) if len(one) > 3 and "share" not in one and one != "par")
    return any(phrase in fold(name) for phrase in phrases)
