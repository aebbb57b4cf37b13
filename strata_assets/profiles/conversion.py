"""Exact conversion between units, by Pint. It takes a third of a second to load, so it is loaded at first need."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from strata_assets.profiles.symbols import is_currency

# Parts of a whole. They never convert to mg/L, which depends on density, nor to a percentage, which may be a change.
_PARTS_PER = {"ppm": 6, "ppb": 9, "ppt": 12, "ppq": 15}
_PINT_SPELLINGS = {"KB": "kB", "µmho": "µS", "mi": "mile", "ft": "foot"}
_INEXACT = frozenset({"year", "month", "ton", "gal", "bbl", "MGD", "pp", "bps", "%", "‰"})  # they vary by place or use


@cache
def conversion(source: str | None, target: str | None) -> Decimal | None:
    """What a number in one unit is multiplied by to be in the other, or None if no exact factor does that."""
    if source == target:
        return Decimal(1)
    if source is None or target is None or is_currency(source) or is_currency(target):
        return None
    if source in _PARTS_PER and target in _PARTS_PER:
        return Decimal(10) ** (_PARTS_PER[target] - _PARTS_PER[source])
    if {*source.split("/"), *target.split("/")} & {*_INEXACT, *_PARTS_PER}:
        return None
    ratio = _ratio(source, target)
    if ratio is None:
        return None
    factor = Decimal(ratio.numerator) / Decimal(ratio.denominator)
    return factor if factor == ratio else None


def _ratio(source: str, target: str) -> Fraction | None:
    import pint

    if not all(re.fullmatch(r"[^\W\d]+(/[^\W\d]+)?", re.sub("[²³]", "", unit)) for unit in (source, target)):
        return None
    ours, theirs = ("/".join(_PINT_SPELLINGS.get(side, side) for side in unit.split("/")) for unit in (source, target))
    try:
        return Fraction(_registry().Quantity(Fraction(1), ours).to(theirs).magnitude)
    except pint.PintError, ValueError, TypeError:
        return None


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)
