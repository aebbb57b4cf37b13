"""What the cells themselves print of their units."""

from collections.abc import Iterable
from decimal import Decimal

from strata_assets.profiles.amounts import Amount, Amounts
from strata_assets.profiles.shapes.headings import Heading
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.units import BARE, NOTHING, RELATIVE, Stated, read_unit

_MILLIONS = Stated(None, Decimal(10**6), "m", is_bare=True)  # "4.1m" beside "£980m"

type Signs = list[list[Stated | None]]


def read_signs(table: Table, amounts: Amounts) -> Signs:
    signs = [[_sign(table, one) if one else None for one in column] for column in amounts]
    if any(sign and sign.scale and is_currency(sign.unit) for column in signs for sign in column):
        signs = [[_MILLIONS if sign and sign.printed == "m" else sign for sign in column] for column in signs]
    return signs


def is_relative(heading: Heading, signs: list[Stated | None]) -> bool:
    first = heading.stated or signs[0]
    return bool(first and first.unit in RELATIVE) and not any(sign and is_currency(sign.unit) for sign in signs)


def precision(amounts: Iterable[Amount | None]) -> int | None:
    return max((-int(one.number.as_tuple().exponent) for one in amounts if one and one.number), default=None)


def _sign(table: Table, amount: Amount) -> Stated | None:
    apart = table.sheet.signs.get((amount.cell.row, amount.cell.column))
    text = apart.text.strip(") ") if apart and "%" not in amount.figure.affix else amount.figure.affix
    if text in ("¥", "£") and amount.cell.text.endswith(text):
        return None  # neither follows its number, so this is a note's mark
    if "%" in text and text != "%" and not read_unit(text):
        text = "%"  # the currency sign beside it is the next column's
    return BARE if text in ("x", "×") else (read_unit(text) or NOTHING) if text else None
