"""Countries, as the Unicode CLDR knows them."""

import re
from functools import cache

from babel import Locale
from babel.core import get_global

from strata.asking.language.words import stem
from strata_assets.profiles.words import fold

_ADJECTIVE = re.compile(r"([A-Z][a-z]{1,}?[^aeiou])(?:ian|ean|an|ese)")


@cache
def countries() -> frozenset[str]:
    return frozenset(name.casefold() for name in Locale("en").territories.values())


@cache
def countries_in(language: str) -> dict[str, str]:
    """Each one's English name, by its folded name in that language."""
    english = Locale("en").territories
    return {fold(name): english[code] for code, name in Locale(language).territories.items() if code in english}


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
    return {stem(found[1] + ending) for ending in ("", "a", "e", "ia", "ea", "o", "y")} if found else set()
