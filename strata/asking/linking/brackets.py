"""A threshold on a label whose members are ranges: "income under $10,000" names the brackets below that edge."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from strata.asking.language.question import Threshold

FEWEST_BRACKETS = 3
FINE_GRAINED = 1000  # from here up, "more than" an edge and "at least" that edge are the same brackets
_WHOLE_NUMBER = re.compile(r"(?:(?<=[a-z] )-|^-)?(?:\d{1,3}(?:[,.\s]\d{3})+(?!\d)|\d+)")
_NOTHING = re.compile(r"(?:no|none|nil|zero|null|cero|kein\w*|ohne|sans|sin|sem|negativ\w*)\b\D*", re.IGNORECASE)
_IN_THOUSANDS = re.compile(r"\b(?:1 ?000|thousands?)\b")
_LAST_NUMBER = re.compile(r"(.*?)(\d+)")
_OPEN = Decimal("Infinity")


class Bracket(NamedTuple):
    low: Decimal
    high: Decimal
    member: str


def ladder(heading: str, members: Iterable[str]) -> list[Bracket]:
    """The members as ranges, lowest first. Empty unless every one is a range, and each starts where the last ends."""
    scale = 1000 if _IN_THOUSANDS.search(heading) else 1
    edges = {
        one: [Decimal(re.sub(r"[^-\d]", "", text)) * scale for text in _WHOLE_NUMBER.findall(one)] for one in members
    }
    nothing = [Bracket(Decimal(0), Decimal(0), one) for one in edges if _NOTHING.fullmatch(one)]
    closed = sorted(Bracket(own[0], own[1], one) for one, own in edges.items() if len(own) == 2 and own[0] < own[1])
    if len(closed) < FEWEST_BRACKETS - 1:
        return []
    ends = [
        Bracket(own[0], _OPEN, one) if own[0] >= closed[-1].high else Bracket(-_OPEN, own[0], one)
        for one, own in edges.items()
        if len(own) == 1
    ]
    is_unbroken = all(upper.low - lower.high in (0, 1) for lower, upper in pairwise(sorted([*closed, *ends])))
    every = sorted([*closed, *ends, *nothing])
    return every if is_unbroken and len(every) == len(edges) >= FEWEST_BRACKETS else []


def passing(brackets: list[Bracket], thresholds: tuple[Threshold, ...]) -> tuple[str, ...]:
    """Empty where a threshold falls inside a bracket."""
    kept = set(brackets)
    for test, number in thresholds:
        edge = number + (test in (">", "<="))  # the lowest whole number on the upper side
        edges = (number, number + 1) if number >= FINE_GRAINED else (edge,)
        cut = next((at for at, one in enumerate(brackets) if at and one.low in edges), None)
        if cut is None or test == "=":
            return ()
        kept &= set(brackets[cut:] if test[0] == ">" else brackets[:cut])
    if any(one.high == 0 == one.low for one in kept):
        return ()  # those with no income may or may not be meant by "under $5,000"
    is_cut_short = all(test[0] == ">" for test, _ in thresholds) and brackets[-1].high != _OPEN
    return () if is_cut_short else tuple(one.member for one in sorted(kept))


def numbered_between(members: Iterable[str], first: str, last: str) -> list[str]:
    """The members from one to the other, where all are worded alike but for their last number."""
    low, high = _LAST_NUMBER.fullmatch(first), _LAST_NUMBER.fullmatch(last)
    if not low or not high or low[1] != high[1]:
        return []
    alike = (found for one in members if (found := _LAST_NUMBER.fullmatch(one)) and found[1] == low[1])
    return [one[0] for one in alike if int(low[2]) <= int(one[2]) <= int(high[2])]
