"""Units and scales whose meaning depends on the document's language."""

import re
from dataclasses import replace
from decimal import Decimal

from strata_assets.profiles.coverage.table_unit import TableUnit
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.units import Stated

_CROWNS = {"is": "ISK", "sv": "SEK", "da": "DKK", "nb": "NOK", "no": "NOK"}
_CHILEAN_THOUSANDS = re.compile(r"M (?:US)?\$|M USD")


def read_in_language(table: Table, unit: TableUnit) -> TableUnit:
    """In Spanish, "miles" are thousands. So is the M of "M$", unless the table says that it is in millions."""
    if not (table.locale or "").startswith("es"):
        return unit
    says_millions = unit.stated and "mill" in unit.stated.printed.lower()

    def spanish(stated: Stated | None) -> Stated | None:
        if stated and stated.printed.lower() == "miles":
            return Stated(None, Decimal(1000), stated.printed)
        if stated and not says_millions and _CHILEAN_THOUSANDS.fullmatch(stated.printed):
            return Stated(stated.unit, Decimal(1000), stated.printed, stated.exceptions)
        return stated

    for stub in table.stubs:
        stub.stated = spanish(stub.stated)
    for heading in (heading for series in table.series for heading in series.headings):
        heading.stated = spanish(heading.stated)
    return replace(unit, stated=spanish(unit.stated))


def name_crowns(units: list[list[Stated]], locale: str | None) -> None:
    """Each Nordic language is written in one country, and so says which "kr" is meant."""
    if code := _CROWNS.get((locale or "").partition("_")[0]):
        for column in units:
            for at, one in enumerate(column):
                if one.unit and one.unit.partition("/")[0] == "kr":
                    column[at] = Stated(code + one.unit[2:], one.scale, one.printed)
