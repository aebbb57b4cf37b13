"""The phrases of one language that speak of time: CLDR's, and those of phrases.toml."""

import re
import tomllib
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from babel import Locale

from strata_assets.profiles.context.records import TimeUnit
from strata_assets.profiles.context.words import keys

COUNT = "#"  # stands for any small number in a phrase
ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_BEFORE_NUMBER = ("", ":", "no", "nr", "n °")
_SAME_PHRASES = {"no": "nb", "nn": "nb", "ms": "id", "gl": "es"}
UNITS: dict[str, tuple[int, TimeUnit]] = {
    "day": (1, "day"),
    "week": (1, "week"),
    "month": (1, "month"),
    "quarter": (3, "month"),
    "year": (1, "year"),
}


class Kind(StrEnum):
    """One letter each, so that the grammar is a regular expression over a text's kinds."""

    DATE = "N"
    YEAR = "Y"
    NUMBER = "n"
    MONTH = "M"
    QUARTER = "Q"
    HALF = "H"
    THIRD = "G"  # of a year
    SIXTH = "J"
    WEEK = "W"
    DURATION = "D"  # "three months"
    UNIT = "U"  # "quarter"
    SO_FAR = "C"  # "first nine months"
    RELATIVE = "R"
    FISCAL = "F"
    ENDED = "E"
    CLOSE = "Z"  # "end of"
    AHEAD = "h"  # before or after a length: "next", "ahead"
    OPENS = "B"
    ONWARDS = "O"  # after the period that it opens
    ROLLING = "L"  # "last twelve months"
    TO_DATE = "T"
    RUNNING = "K"  # "cumulative": to date, where a year stands beside it
    AT = "A"
    TO = "t"
    VERSUS = "v"  # what follows is a point of reference or a name, and not the period of a value
    NUMBERING = "z"  # "Table"
    FILLER = "f"
    DASH = "-"
    SLASH = "/"
    APOSTROPHE = "'"
    WORD = "w"
    OTHER = "x"


class Meaning(NamedTuple):
    kind: Kind
    value: int = 0  # with a count in the phrase: its multiplier, or for an era the year before its first
    unit: TimeUnit = "day"


class Lexicon(NamedTuple):
    phrases: dict[tuple[str, ...], Meaning]
    prefixes: frozenset[tuple[str, ...]]
    counts: dict[tuple[str, ...], int]
    language: str


type Entries = Iterator[tuple[str, Meaning]]

# By their keys in phrases.toml.
_CUES = {
    "week_from": Meaning(Kind.OPENS, 1, "week"),
    "week_to": Meaning(Kind.ENDED, 1, "week"),
    "rolling": Meaning(Kind.ROLLING, 12, "month"),
    "year_to": Meaning(Kind.ENDED, 1, "year"),
    "same_period": Meaning(Kind.RELATIVE, 0, "month"),
    **{kind.name.lower(): Meaning(kind) for kind in map(Kind, "FEZhBOTKtvzfAw")},
}


@cache
def lexicon(locale: str | None) -> Lexicon:
    """A document's own language, then English, which many print beside it."""
    locales = [Locale.parse(name) for name in dict.fromkeys((locale or "en", "en"))]
    phrases: dict[tuple[str, ...], Meaning] = {}
    counts: dict[tuple[str, ...], int] = {}
    for one in locales:
        extra = _extra_phrases().get(_SAME_PHRASES.get(one.language, one.language), {})
        counts |= {keys(word): number for word, number in extra.get("counts", {}).items()}
        for entries in (_months, _parts_of_years, _cues, _relatives, _durations):
            for phrase, meaning in entries(one, extra):
                phrases.setdefault(keys(phrase), meaning)
    for extra in _extra_phrases().values():  # too long to mean anything else, so a translated table is read too
        phrases |= {keys(phrase): Meaning(Kind.AT) for phrase in _listed(extra, "dating")}
    phrases.pop((), None)
    phrases.pop((COUNT,), None)
    prefixes = frozenset(phrase[:size] for phrase in phrases for size in range(1, len(phrase) + 1))
    return Lexicon(phrases, prefixes, counts, locales[0].language)


def month_names(locale: Locale) -> Iterator[tuple[str, int]]:
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            yield from ((name, month) for month, name in locale.months[context][width].items() if not name.isdigit())


def phrased_languages() -> list[str]:
    return list(_extra_phrases())


@cache
def _extra_phrases() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("phrases.toml").read_text(encoding="utf-8"))


def _listed(extra: dict[str, Any], name: str) -> list[str]:
    return extra[name].split("|") if name in extra else []


def _unit_patterns(locale: Locale, unit: str) -> list[str]:
    """ "{0} month" and "{0} months", the singular first. Babel has no public accessor for whole patterns."""
    forms = locale._data["unit_patterns"].get(f"duration-{unit}", {}).get("long", {})
    return [forms[count] for count in sorted(forms, key=lambda count: count != "one") if count != "per"]


def _unit_names(locale: Locale, unit: str) -> list[str]:
    return [pattern.replace("{0}", "").strip() for pattern in _unit_patterns(locale, unit)]


def _date_literals(locale: Locale) -> list[str]:
    """The words inside a long date: "de", "г.", "年"."""
    return re.findall(r"[^\W\d_]+", re.sub(r"%\(\w+\)s", " ", locale.date_formats["long"].format))


def _months(locale: Locale, extra: dict[str, Any]) -> Entries:
    for name, month in (*month_names(locale), *extra.get("months", {}).items()):
        yield name, Meaning(Kind.MONTH, month)
        if name[0].isdigit():
            yield f"0{name}", Meaning(Kind.MONTH, month)
    for ending in _listed(extra, "month_endings"):
        whole = locale.months["stand-alone"]["wide"]
        yield from ((name + ending, Meaning(Kind.MONTH, month)) for month, name in whole.items())
    if glued := re.search(r"(\w+)%\(MMMM\)s", locale.date_formats["long"].format):  # Hebrew's "in March"
        yield from ((glued[1] + name, Meaning(Kind.MONTH, month)) for name, month in month_names(locale))
    yield "sept", Meaning(Kind.MONTH, 9)
    for era, year in extra.get("eras", {}).items():
        yield f"{era} {COUNT}", Meaning(Kind.YEAR, year)
        yield f"{era} 元", Meaning(Kind.YEAR, year + 1)


def _parts_of_years(locale: Locale, extra: dict[str, Any]) -> Entries:
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in locale.quarters[context][width].items():
                if not name.isdigit() and name.lower().rstrip(".") not in ROMAN:
                    yield name, Meaning(Kind.QUARTER, number)
    words = [word for width in ("wide", "abbreviated") for word in keys(locale.quarters["format"][width][1])]
    quarters = [word for word in words if word.isalpha() and word not in (*ROMAN, "er")]
    quarters += _unit_names(locale, "quarter")[:1] + _listed(extra, "quarter") + ["qtr"]
    ordinals = [*(words.split(",") for words in _listed(extra, "ordinals")), *[[]] * 6]
    for kind, names, count in (
        (Kind.QUARTER, quarters, 4),
        (Kind.HALF, [*_listed(extra, "half"), "h"], 2),
        (Kind.THIRD, _listed(extra, "third"), 3),
        (Kind.SIXTH, _listed(extra, "sixth"), 6),
    ):
        for name in names:
            for number in range(1, count + 1):
                spelled = [ROMAN[number - 1], *ordinals[number - 1]] if len(name) > 1 else []
                yield from ((f"{one} {name}", Meaning(kind, number)) for one in (number, *spelled))
                yield from ((f"{one} - {name}", Meaning(kind, number)) for one in spelled[1:])
                yield from ((f"{name} {one}", Meaning(kind, number)) for one in (number, *spelled[:1]))
    for name in quarters:  # "I-III kwartał"
        for last, months in (("ii", 6), ("iii", 9), ("iv", 12)):
            yield from ((one, Meaning(Kind.SO_FAR, months)) for one in (f"i - {last} {name}", f"{name} i - {last}"))
    for name in _unit_names(locale, "week")[:2] + _listed(extra, "week"):
        yield from ((f"{name} {mark} {COUNT}", Meaning(Kind.WEEK, 1)) for mark in _BEFORE_NUMBER)
    yield from ((phrase, Meaning(Kind.WEEK, 1)) for phrase in _listed(extra, "numbered_week"))
    for months, phrases in extra.get("so_far", {}).items():
        yield from ((phrase, Meaning(Kind.SO_FAR, int(months))) for phrase in phrases.split("|"))
    for kind in (Kind.HALF, Kind.QUARTER):
        for number, phrases in enumerate(_listed(extra, f"{kind.name.lower()}_names"), 1):
            yield from ((phrase, Meaning(kind, number)) for phrase in phrases.split(","))


def _cues(locale: Locale, extra: dict[str, Any]) -> Entries:
    for name, meaning in _CUES.items():
        yield from ((phrase, meaning) for phrase in _listed(extra, name))
    yield from ((word, Meaning(Kind.FILLER)) for word in _date_literals(locale))
    yield from ((day, Meaning(Kind.AT)) for day in locale.days["format"]["wide"].values())
    if "G" in locale.date_formats["long"].pattern:
        yield locale.eras["abbreviated"][1], Meaning(Kind.FILLER)
    yield from ((name, Meaning(Kind.UNIT, 3, "month")) for name in _listed(extra, "quarter_long"))
    yield from ((name, Meaning(Kind.UNIT, 6, "month")) for name in _listed(extra, "half"))


def _relatives(locale: Locale, extra: dict[str, Any]) -> Entries:
    for field, (size, unit) in UNITS.items():
        forms = locale._data["date_fields"].get(field, {})
        for steps, phrase in forms.get("relative", {}).items():
            yield phrase, Meaning(Kind.RELATIVE, steps * size, unit)
        for pattern in forms.get("past", {}).values():
            yield pattern.replace("{0}", COUNT), Meaning(Kind.RELATIVE, -size, unit)
        if one_ago := forms.get("past", {}).get("one"):
            yield one_ago.replace("{0}", ""), Meaning(Kind.RELATIVE, -size, unit)
        for name in _unit_names(locale, field)[:1]:
            for key, steps in (("previous", -size), ("current", 0)):
                yield from ((form.format(name), Meaning(Kind.RELATIVE, steps, unit)) for form in _listed(extra, key))
    yield from ((phrase, Meaning(Kind.RELATIVE, 0, "year")) for phrase in _listed(extra, "own_period"))
    yield from ((phrase, Meaning(Kind.RELATIVE, -1, "year")) for phrase in _listed(extra, "years_ago"))


def _durations(locale: Locale, extra: dict[str, Any]) -> Entries:
    for months, phrases in extra.get("lengths", {}).items():
        yield from ((phrase, Meaning(Kind.DURATION, int(months), "month")) for phrase in phrases.split("|"))
    yield from ((name, Meaning(Kind.UNIT, 1, "week")) for name in _listed(extra, "week_short"))
    literals = [*_date_literals(locale), *(name.rstrip(" 0123456789") for name, _ in month_names(locale))]
    for field, (size, unit) in UNITS.items():
        for pattern, name in zip(_unit_patterns(locale, field), _unit_names(locale, field), strict=True):
            if name not in literals:  # "31日" is a day of the month, and "14 tháng 1" the 14th of January
                yield pattern.replace("{0}", COUNT), Meaning(Kind.DURATION, size, unit)
                yield f"{COUNT} - {name}", Meaning(Kind.DURATION, size, unit)
                yield name, Meaning(Kind.UNIT, size, unit)
