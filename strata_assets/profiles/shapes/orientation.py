"""Whether each axis holds measures or members.

The signs are the printed names and units, which stay the same from issue to issue, and hardly ever the numbers.
"""

import re

from strata_assets.profiles import words
from strata_assets.profiles.places import place_names
from strata_assets.profiles.shapes.columns import is_companion
from strata_assets.profiles.shapes.stubs import stub_columns
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.totals.audit import Audit
from strata_assets.profiles.units import Stated, split_unit
from strata_assets.profiles.words import fold

MOST_MEASURES = 150  # lines; a longer stub lists members
LONGEST_STATEMENT = 60  # lines, of one that nothing else marks as a statement
ACCOUNT_SHARE = 0.3  # of a stub's labels that use the words of accounts
BAND = re.compile(r"\d+ ?(?:[-–]|to|bis) ?\d+(?: \w+)?|[<>≤≥] ?\d+(?: \w+)?|\d+ ?\+|(?:under|over|unter) \d+(?: \w+)?")
_CODE = re.compile(r"(?:[^\W\d]+[ .-]*){0,3}\d[\w.]{0,4}")


def share_of_accounts(names: list[str]) -> float:
    return sum(map(words.ACCOUNT.within, names)) / len(names)


def lines_are_measures(table: Table, units: list[list[Stated]], audit: Audit, title: str, locale: str | None) -> bool:
    """A statement: the columns name no measure, and the lines do. When unsure, they are members."""
    columns = stub_columns(table.kinds)
    texts = [at for at, kind in enumerate(table.kinds) if kind == "text"]
    if table.is_listing or not table.series or not columns or not 0 < len(texts) <= 2 or "date" in table.kinds:
        return False
    headings = [heading for series in table.series for heading in series.headings]
    if len({heading.path for heading in headings if not is_companion(heading)}) > 1 or "period" in table.kinds:
        return False
    names = [stub.name for stub in table.stubs if stub.name and not words.TOTAL.are(stub.name)]
    if not names or len(table.stubs) > MOST_MEASURES or _name_members(names, locale):
        return False
    corner = " ".join(table.names[texts[0]].path)
    names_axis = bool(corner) and not split_unit(corner)[0] and len(corner.split()) <= 3
    if words.MEASURE_AXIS.are(corner) and any(one.parts for one in headings):
        return True
    if len({(one.unit, one.scale) for one in units[0] if one.unit or one.is_bare or one.scale}) > 1:
        return not names_axis or any(one.parts or one.member for one in headings)
    if any(found.signs and -1 in found.signs for found in audit.line_sums):
        return True
    share = share_of_accounts(names)
    if share >= (2 * ACCOUNT_SHARE if names_axis else ACCOUNT_SHARE):
        return True
    are_rungs = 2 * len(set(names)) <= len(names) or (not share and words.PAY.within(title))
    if names_axis or are_rungs or words.BY.within(title):
        return False
    if len(table.stubs) == 1 and table.is_dated_across and words.COUNT.within(names[0]):
        return True
    is_money = all(is_currency(stated.unit) for stated in units[0][:3])
    is_under_accounts = share > 0 and all(words.ACCOUNT.within(" ".join(stub.path)) for stub in table.stubs)
    return is_under_accounts or (is_money and table.is_dated_across and len(names) <= LONGEST_STATEMENT)


def _name_members(names: list[str], locale: str | None) -> bool:
    known = sum(
        fold(name) in place_names(locale) or bool(BAND.fullmatch(fold(name)) or _CODE.fullmatch(name)) for name in names
    )
    return known >= len(names) / 2
