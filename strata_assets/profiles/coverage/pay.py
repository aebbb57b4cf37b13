"""Pay by the year, month and hour in one table. Each has its own unit, so that no average mixes them."""

from collections import defaultdict
from decimal import Decimal
from statistics import median

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amounts
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.units import Stated
from strata_assets.profiles.words import Words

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
    if table.is_listing:
        return
    across = [" ".join([one.headings[0].member or "", *one.headings[0].path]) for one in table.series]
    for names, axis in ((across, 0), ([" ".join(stub.path) for stub in table.stubs], 1)):
        intervals = {name: _interval(name) for name in set(names[:100])}
        if len(set(intervals.values()) - {None}) < 2:
            continue
        places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        sizes: dict[str, list[Decimal]] = defaultdict(list)
        intervals = {name: _interval(name) for name in set(names)}
        for series, column in enumerate(amounts):
            for line, amount in enumerate(column):
                name, unit = names[(series, line)[axis]], units[series][line].unit
                if amount and (interval := intervals[name]) and (is_currency(unit) or (not unit and _is_pay(name))):
                    places[interval].append((series, line))
                    sizes[interval] += [amount.number * _INTERVALS[interval][0]] if amount.number else []
        yearly = [median(numbers) for numbers in sizes.values() if numbers]
        if len(yearly) > 1 and max(yearly) < 2 * min(yearly):  # they are the same pay
            for interval in places.keys() - {"year"}:
                for series, line in places[interval]:
                    one = units[series][line]
                    if "/" not in (one.unit or ""):
                        units[series][line] = Stated(f"{one.unit or ''}/{interval}", one.scale, one.printed)


def _interval(name: str) -> str | None:
    return next((interval for interval, (_, named) in _INTERVALS.items() if named.within(name)), None)


def _is_pay(name: str) -> bool:
    return not words.COUNT.within(name) and not words.CHANGE.within(name) and not words.RATIO.within(name)
