"""Measures that a whole trade knows under several names: lines of accounts, and the lanes of a pay scale."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from strata_assets.matches.names import Name, read_name
from strata_assets.matches.words import DEGREES, LINES, QUALIFIERS

FEWEST_DEGREES = 2  # in one table; alone, "B" or "MS" may be anything

_ATTRIBUTABLE = re.compile(r" attributable to (?:(?!non).)*?(?= per\b| basic| diluted|$)", re.IGNORECASE)
_LANE_NUMBER = re.compile(r"^(?:(?:lane|column|class|col\.?) +\w{1,3}|[ivx]+)[.:)]? +(?=[a-z])", re.IGNORECASE)
_DOTS = re.compile(r"(?<=[a-z])\.(?: (?=[a-z]\.))?", re.IGNORECASE)


def standardised(names: Sequence[Name]) -> list[Name]:
    """The names of one table's measures, each with the words of its usual wording. Each keeps its own text."""
    lanes = [read_name(_DOTS.sub("", _LANE_NUMBER.sub("", name.text)).lower()).words for name in names]
    if len({DEGREES[lane[0]] for lane in lanes if lane and lane[0] in DEGREES}) >= FEWEST_DEGREES:
        return [_reworded(name, _as_lane(lane)) for name, lane in zip(names, lanes, strict=True)]
    return [_reworded(name, _lines().get(_line_key(name.text))) for name in names]


def _reworded(name: Name, usual: Name | None) -> Name:
    return replace(usual, text=name.text, spelling=name.spelling, clipped=frozenset()) if usual else name


def _as_lane(words: tuple[str, ...]) -> Name | None:
    if DEGREES.keys().isdisjoint(words):
        return None
    said = (DEGREES.get(word, word) for word in words if word not in ("degree", "plus", "hour", "credit"))
    return read_name(" ".join(dict.fromkeys(said)))


@cache
def _lines() -> dict[frozenset[str], Name]:
    return {_line_key(wording): read_name(line[0]) for line in LINES for wording in line}


def _line_key(text: str) -> frozenset[str]:
    name = read_name(_ATTRIBUTABLE.sub("", text) if " per " in text else text)
    said = frozenset(name.words) - (name.asides & QUALIFIERS) - {"total", "common"}
    return said - {"expense"} if len(said) > 2 else said
