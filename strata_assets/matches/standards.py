"""Measures that a whole trade knows under several names: lines of accounts, and the lanes of a pay scale."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from strata_assets.matches.names import Name, read_name
from strata_assets.matches.words import DEGREES, LINES, SIGNS
from strata_assets.profiles.words import PAY

LEAST_SALARY = 10_000  # less is pay for a month or an hour
SALARY_WORDS = frozenset({"salary", "rate", "annual", "per", "annum", "p", "a", "pa", "year", "base", "scale"})
LANES = {"bachelor": "bachelors", "master": "masters", "doctor": "doctorate", "cag": "cags"}

_ATTRIBUTABLE = re.compile(r" attributable to (?:(?!non).)*?(?= per\b| basic| diluted|$)", re.IGNORECASE)
_LANE_NUMBER = re.compile(r"^(?:(?:lane|column|class|col\.?) +\w{1,3}|[ivx]+)[.:)]? +(?=[a-z])", re.IGNORECASE)
_OTHER_PAY = re.compile(r"\b(?:total|average|mean|median|minimum|maximum|month|week|fortnight|hour)", re.IGNORECASE)
_DOTS = re.compile(r"(?<=[a-z])\.(?: (?=[a-z]\.))?", re.IGNORECASE)


def standardised(names: Sequence[Name]) -> list[Name]:
    """The names of one table's measures, each with the words of its usual wording. Each keeps its own text."""
    lanes = [read_name(_DOTS.sub("", _LANE_NUMBER.sub("", name.text)).lower()).words for name in names]
    degrees = {DEGREES.get(lane[0]) for lane in lanes if lane}
    if degrees >= {"bachelor", "master"} and ("c",) not in lanes:  # alone, "B" or "MS" may be anything
        return [_reworded(name, _as_lane(lane)) for name, lane in zip(names, lanes, strict=True)]
    return [_reworded(name, _lines().get(_line_key(name.text))) for name in names]


def as_salary(name: Name, caption: str, level: float) -> Name:
    """Under a caption that speaks of pay, "Per annum", "Rate" and no header at all are one measure."""
    is_plain = name.text == caption or SALARY_WORDS.issuperset(name.words)
    if is_plain and level >= LEAST_SALARY and PAY.within(f"{caption} {name.text}") and not _OTHER_PAY.search(name.text):
        return _reworded(name, read_name("salary"))
    return name


def is_by_usual_name(name: Name) -> bool:
    """`masters_plus_30` says more than "M30". A line of accounts is better known in its publishers' own words."""
    return bool(name.usual) and _line_key(name.usual) not in _lines()


def _reworded(name: Name, usual: Name | None) -> Name:
    return (
        replace(usual, text=name.text, spelling=name.spelling, clipped=frozenset(), usual=usual.text) if usual else name
    )


def _as_lane(words: tuple[str, ...]) -> Name | None:
    if DEGREES.keys().isdisjoint(words):
        return None
    said = (DEGREES.get(word, word) for word in words if word not in ("degree", "s", "plus", "hour", "credit"))
    return read_name(" ".join(f"+{word}" if word.isdigit() else LANES.get(word, word) for word in dict.fromkeys(said)))


@cache
def _lines() -> dict[frozenset[str], Name]:
    return {_line_key(wording): read_name(line[0]) for line in LINES for wording in line}


def _line_key(text: str) -> frozenset[str]:
    name = read_name(_ATTRIBUTABLE.sub("", text) if " per " in text else text)
    said = frozenset(name.words) - (name.asides & SIGNS) - {"total", "common"}
    return said - {"expense"} if len(said) > 2 else said
