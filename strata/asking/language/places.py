"""Countries, as the Unicode CLDR knows them."""

import re
from functools import cache

from babel import Locale
from babel.core import get_global

from strata.asking.language.words import stem
from strata_assets.profiles.words import fold

_ADJECTIVE = re.compile(r"([A-Z][a-z]{1,}?[^aeiou])(?:ians?|eans?|ans?|ese)")


@cache
def countries() -> frozenset[str]:
    return frozenset(name.casefold() for name in Locale("en").territories.values())


@cache
def countries_in(language: str) -> dict[str, str]:
    """Each one's English name, by its folded name in that language."""
    english = Locale("en").territories
    return {fold(name): english[code] for code, name in Locale(language).territories.items() if code in english}


def countries_speaking(language: str | None) -> list[str]:
    """Those where it is official, and most people speak it."""
    names, found = Locale("en").territories, get_global("territory_languages")
    spoken = {code: own[language] for code, own in found.items() if language in own and code in names}
    return [names[code] for code, one in spoken.items() if one["official_status"] and one["population_percent"] > 50]


@cache
def countries_using(unit: str | None) -> tuple[str, ...]:
    """Sums in ISK are about Iceland. A currency that several countries share says nothing."""
    if not unit or not re.fullmatch("[A-Z]{3}", unit):
        return ()
    from babel.numbers import get_territory_currencies

    users = [code for code in get_global("territory_currencies") if unit in get_territory_currencies(code)]
    return (Locale("en").territories[users[0]],) if len(users) == 1 else ()


def places_named_by(adjective: str) -> set[str]:
    """The stems that "African", "Mexican" or "Chinese" may come from."""
    found = _ADJECTIVE.fullmatch(adjective)
    return {stem(found[1] + ending) for ending in ("", "a", "e", "ia", "ea", "o", "y", "any")} if found else set()
