"""Pay by the year, month and hour in one table. Each has its own unit, so that no average mixes them."""

from collections import defaultdict
from decimal import Decimal
from functools import lru_cache
from statistics import median

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amounts
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.units import Stated
from strata_assets.profiles.words import Words

MOST_LINES = 2000
_INTERVALS = {
    "fortnight": (26, Words("bi_?weekly fortnight(?:ly)? quincenal")),
    "half_month": (24, Words("semi_?monthly")),
    "year": (
        1,
        Words("annual(?:ly)? annum yearly per_year p_?a jahr(?:es*|lich) pro_jahr annuel* anual* annu[oa] jaar*"),
    ),
    "month": (12, Words("monthly per_month monat* mensuel* mensual* mensal mensile maand* manad*")),
    "week": (52, Words("weekly per_week wochentlich hebdomadaire semanal settimanale")),
    "day": (240, Words("daily per_(?:day|diem) taglich journalier diari[oa] giornalier[ao]")),
    "h": (1900, Words("hourly hrly hour stunde* horaires? hora orari[ao] uur* timlon")),
}


def set_pay_intervals(table: Table, amounts: Amounts, units: list[list[Stated]]) -> None:
    """A sum a year keeps the plain currency, which it also has in a table that prints nothing else."""
    for column in units:
        for at, one in enumerate(column):
            if one.unit and one.unit.endswith("/year") and is_currency(one.unit):
                column[at] = Stated(one.unit.removesuffix("/year"), one.scale, one.printed)
    if table.is_listing or any(one.scale for column in units for one in column[:1]):
        return
    across = [" ".join([one.headings[0].member or "", *one.headings[0].path]) for one in table.series]
    down = [" ".join(stub.path) for stub in table.stubs]
    for axis, names in enumerate((across, down) if len(down) <= MOST_LINES else (across,)):
        intervals = [_interval(name) for name in names]
        if len(named := set(intervals) - {None}) == 1:
            intervals = [one or "year" for one in intervals]  # "Clerk" and "Clerk (weekly)"
        if named - {"year"}:
            _set_intervals(amounts, units, axis, intervals, list(map(_may_be_pay, names)) if len(named) > 1 else [])


def _set_intervals(
    amounts: Amounts, units: list[list[Stated]], axis: int, intervals: list[str | None], are_pay: list[bool]
) -> None:
    """Only if the figures come to about the same in a year."""
    places: dict[str, list[tuple[int, int]]] = defaultdict(list)
    sizes: dict[str, list[Decimal]] = defaultdict(list)
    for series, column in enumerate(amounts):
        for line, amount in enumerate(column):
            at, unit = (series, line)[axis], units[series][line].unit
            is_pay = is_currency(unit) if unit else bool(are_pay) and are_pay[at]
            if amount and is_pay and (interval := intervals[at]):
                places[interval].append((series, line))
                sizes[interval] += [amount.number * _INTERVALS[interval][0]] if amount.number else []
    yearly = [median(numbers) for numbers in sizes.values() if numbers]
    if len(yearly) < 2 or max(yearly) >= 2 * min(yearly):
        return
    for interval in places.keys() - {"year"}:
        for series, line in places[interval]:
            if "/" not in ((one := units[series][line]).unit or ""):
                units[series][line] = Stated(f"{one.unit or ''}/{interval}", one.scale, one.printed)


@lru_cache(maxsize=5_000)
def _interval(name: str) -> str | None:
    return next((interval for interval, (_, named) in _INTERVALS.items() if named.within(name)), None)


def _may_be_pay(name: str) -> bool:
    return not any(one.within(name) for one in (words.COUNT, words.CHANGE, words.RATIO))
