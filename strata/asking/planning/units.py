"""The unit and scale that a question asks for."""

import re
from dataclasses import replace
from decimal import Decimal

from strata.asking.linking.fields import Field
from strata.asking.linking.intent import Intent
from strata.asking.planning.describing import listed
from strata.asking.planning.plan import Conversion, Value
from strata.asking.planning.selection import Decline, Scope
from strata_assets.profiles.conversion import conversion
from strata_assets.profiles.symbols import VAGUE_CURRENCIES, is_currency
from strata_assets.profiles.units import Stated

_AS_WHAT = re.compile(r"\s+(?:as\s+)?(?:[A-Z][a-z]?\d?)+$")  # "mg/L as CaCO3"


def asked_unit(intent: Intent) -> Stated | None:
    """In "the change, in percent", the unit is the change's. A row's label may state the unit that its column lacks."""
    if not intent.unit or intent.unit.unit not in ("%", "pp"):
        return intent.unit
    is_in_label = any("%" in str(members[0]) for named in intent.members.values() for members in named)
    is_unstated = not any(one.about.unit or intent.topic.companions(one, "unit") for one in intent.measures)
    return None if intent.change or (is_in_label and is_unstated) else intent.unit


def in_unit(scope: Scope, intent: Intent) -> Scope:
    if (asked := asked_unit(intent)) is None:
        return scope
    if not intent.measures:
        raise Decline(f"A number of rows is not in {asked.printed}.")
    for measure in intent.measures:
        units = {one.unit for one in scope.slices} if scope.unit_column else {measure.about.unit}
        if not any(factor(unit, measure, asked) for unit in units):
            held = listed(sorted(filter(None, units))) or "no stated unit"
            raise Decline(f"{measure.name} is in {held}, which does not convert to {asked.printed}.", lacks_data=True)
    _check_scale(scope, intent.measures[0], asked)
    if (column := scope.unit_column) is None:
        return scope
    kept = [one for one in scope.slices if factor(one.unit, intent.measures[0], asked)]
    if len(kept) < len(scope.slices):
        scope = replace(
            scope, selection=scope.selection.noting(f"Rows whose unit is not {asked.printed} are left out.")
        )
    return scope.keeping("unit", column, kept)


def factor(stored: str | None, measure: Field, asked: Stated | None) -> Decimal | None:
    """What a stored number is multiplied by to be in the unit and scale asked for. None if nothing does that."""
    if asked is None:
        return Decimal(1)
    if asked.unit is None:
        ratio = Decimal(1) if stored != "%" else None
    elif stored is None:
        kind = "percentage" if asked.unit == "%" else "currency" if is_currency(asked.unit) else "measurement"
        ratio = Decimal(1) if measure.about.semantic_type == kind != "measurement" or (
            kind == "currency" and measure.about.semantic_type == "number"
        ) else None  # fmt: skip
    elif is_currency(stored) and is_currency(asked.unit):
        ratio = Decimal(1) if _may_be_one_currency(stored.partition("/")[0], asked.unit.partition("/")[0]) else None
    else:
        ratio = conversion(stored, asked.unit) or conversion(_AS_WHAT.sub("", stored), asked.unit)
    return ratio and ratio / (asked.scale or 1)


def _may_be_one_currency(one: str, other: str) -> bool:
    """A bare $ may be any dollar, and kr any krona; their codes end in D and K."""
    endings = {"$": ("D", "MXN"), "kr": ("K",), "Rs": ("R",), "¥": ("Y",)}
    pairs = ((one, other), (other, one))
    return one == other or any(sign in VAGUE_CURRENCIES and code.endswith(endings[sign]) for sign, code in pairs)


def conversion_of(scope: Scope, measure: Field, asked: Stated | None) -> Conversion:
    units = {one.unit for one in scope.slices} if scope.unit_column else {measure.about.unit}
    factors = {unit: factor(unit, measure, asked) or Decimal(1) for unit in sorted(units, key=str)}
    return Conversion(tuple(factors.items()), scope.unit_column if len(set(factors.values())) > 1 else None)


def _check_scale(scope: Scope, measure: Field, asked: Stated) -> None:
    """Nobody asks in millions for a few hundred dollars, so the table's own scale was probably not read."""
    if asked.scale:
        column = scope.selection.column(measure)
        [extremes] = scope.selection.fetch([], Value("high", "", column, "max"), Value("low", "", column, "min"))
        if 0 < max(abs(one or 0) for one in extremes) < asked.scale:
            reason = f"Every value of {measure.name} is below the scale asked for. Its table's scale may be unread."
            raise Decline(reason, lacks_data=True)
