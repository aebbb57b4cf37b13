"""The names of countries and regions, from CLDR."""

from functools import cache

from strata_assets.profiles.words import fold


@cache
def place_names(locale: str | None) -> frozenset[str]:
    """In English, and in the document's language."""
    from babel import Locale

    return frozenset(fold(name) for one in {"en", locale or "en"} for name in Locale.parse(one).territories.values())
