"""Which units one column may hold."""

from decimal import Decimal

from strata_assets.profiles.conversion import conversion
from strata_assets.profiles.symbols import is_currency

VAGUE_SIGNS = {
    "$": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP",
    "kr": "DKK ISK NOK SEK",
    "Rs": "INR LKR MUR NPR PKR",
    "¥": "CNY JPY",
}
IN_WATER = {"mg/L": "ppm", "µg/L": "ppb", "ng/L": "ppt"}


def equivalence(source: str, target: str) -> Decimal | None:
    """Alone, ppm may be of a gas. What is also printed per litre is dissolved, and a litre then weighs a kilogram."""
    if {source, target} & {"ppm", "ppb"}:  # ppt may be parts per thousand
        source, target = IN_WATER.get(source, source), IN_WATER.get(target, target)
    return conversion(source, target)


def exact_factor(source: str | None, target: str | None) -> Decimal | None:
    """A column with no printed unit may be in any, and a bare dollar sign may be any dollar."""
    if source is None or target is None or is_vaguer(source, target) or is_vaguer(target, source):
        return Decimal(1)
    return equivalence(source, target)


def is_vaguer(vague: str, exact: str) -> bool:
    (sign, _, ours), (code, _, theirs) = vague.partition("/"), exact.partition("/")
    if not ours and theirs and is_currency(sign):  # earnings per share and pay per month are often in plain money
        return code == sign
    if not sign and ours:  # "/month", where no currency is printed
        return is_currency(code) and theirs in (ours, "")
    return ours == theirs and code in VAGUE_SIGNS.get(sign, "").split()
