"""What kind of thing a column holds, how it adds, and how to describe it."""

from collections.abc import Sequence

from strata_assets.profiles import words
from strata_assets.profiles.places import place_names
from strata_assets.profiles.records import Additivity, Column, SemanticType, Shape, Value
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.units import RELATIVE

PROSE = 60  # characters, on average
_STUFF = "kg g t kt ton lb L mL ML m³ ft³ gal bbl bu ha km² mi² m² acre kWh MWh GWh TWh GJ TJ PJ h KB MB GB TB FTE"
_AMOUNTS_OF_STUFF = frozenset(_STUFF.split())
_MEDIAN = words.Words("med median mediane mediana")
_AVERAGE = words.Words("average weighted per_capita per_head (?:share|stock|exercise)_price")
_PER = words.Words("per_(?!share)\\w+ (?<=/)\\s?1(?:m|00k|00_000|_000)")
_HELD = words.Words("number_of_(?:shares|stores) ^employees mitarbeiter number_of_employees")


def measure_type(name: str, units: set[str | None], is_whole: bool, subject: str, *, is_bare: bool) -> SemanticType:
    stated = units - {None}
    if stated and stated <= RELATIVE:
        return "number" if None in units else "percentage"
    if stated and all(map(is_currency, stated)):
        return "currency"
    if stated:
        return "number" if any(is_currency(unit) or unit in RELATIVE for unit in stated) else "measurement"
    if words.RATIO.within(name):
        return "ratio"
    if words.fold(name).split()[-1:] == ["ph"]:
        return "measurement"
    if (words.MONEY.within(name) or words.PAY.within(subject)) and not (words.COUNT.within(name) or is_bare):
        return "currency"
    return "count" if is_whole and not words.RATE.within(name) else "number"


def additivity(column: Column, units: set[str | None], adds: bool | None, title: str, is_instant: bool) -> Additivity:
    """`adds` is what the table's own totals show, where it has any."""
    name = " ".join(column.path)
    is_intensive = any(unit and (unit in RELATIVE or "/" in unit) for unit in units) or len(units - {None}) > 1
    if _MEDIAN.within(name) or (column.origin == "row" and _AVERAGE.within(name)):
        return "none"
    if is_intensive or adds is False or column.semantic_type == "ratio":
        return "none"
    if not adds:
        is_stuff = column.semantic_type in ("currency", "count") or column.unit in _AMOUNTS_OF_STUFF
        is_schedule = column.origin != "row" and words.TARIFF.within(title)
        is_rate = (words.RATE.within(name) or words.CODE.within(name)) and not (
            column.origin == "row" and column.semantic_type == "currency"
        )
        if not is_stuff or is_schedule or is_rate or words.LIMIT.within(name) or _PER.within(name):
            return "none"
    is_stock = words.AT_A_MOMENT.within(name) or (
        (_HELD if column.origin == "row" else words.STOCK).within(name) and not words.FLOW.within(name)
    )
    return "over_members" if is_stock or (is_instant and not words.NEW.within(name)) else "additive"


def is_running_total(column: Column, others: Sequence[Column]) -> bool:
    """ "Total cases" beside "New cases", or beside "New"."""

    def core(one: Column) -> set[str]:
        return set(words.NEW.removed(words.TOTAL.removed(" ".join(one.path))).split())

    is_total = words.TOTAL.within(" ".join(column.path))
    change = (*column.path, "change")
    if column.origin == "column" and any(other.path == change for other in others):
        return True
    fresh = (other for other in others if words.NEW.within(" ".join(other.path)))
    return not words.NEW.within(" ".join(column.path)) and any(
        core(other) == core(column) or (is_total and not core(other)) for other in fresh
    )


def label_type(name: str, values: Sequence[Value], is_code: bool, locale: str | None) -> SemanticType:
    texts = [value.text for value in values[:: len(values) // 200 + 1] if value.text]
    if words.CODE.within(name) or (is_code and len(set(texts)) == len(texts) and not words.POSITION.within(name)):
        return "identifier"
    if sum(map(len, texts)) > PROSE * len(texts):
        return "free_text"
    if words.ORGANISATION.within(name):
        return "organisation"
    is_place = sum(words.fold(text) in place_names(locale) for text in texts) > len(texts) / 2
    return "location" if is_place or (words.PLACE.within(name) and not is_code) else "category"


def describe(column: Column, title: str) -> str:
    name = " / ".join(column.path) or column.key.replace("_", " ").capitalize()
    where = f", from “{title}”" if title and title != name else ""
    if column.role != "measure":
        return f"{name}{where}."
    adding = {
        "additive": "It adds over rows and periods.",
        "over_members": "It adds within one period, and not over time.",
        "none": "It does not add.",
    }
    return f"{name}{f', in {column.unit}' if column.unit else ''}{where}. {adding[column.additivity]}"


def grain(shape: Shape, columns: Sequence[Column], has_periods: bool, has_bases: bool) -> str:
    if shape == "listing":
        return "One row per entry in the list."
    names = [column.key.replace("_", " ") for column in columns if column.role == "label" and column.key != "summary"]
    names += ["period"] * has_periods + ["basis"] * has_bases
    listed = f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)
    return f"One row per {listed or 'document'}."
