"""Finds the entries of a sequence that are sums of their neighbours. An entry is a row, or a column."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Literal

type Claim = Literal["total", "mentions", "styled", "none"]
"""What an entry says of itself: that it is a total, a word that suggests one, bold type or a rule, or nothing."""

# A sum that chance gives once in 2^n tries is worth n bits. These are needed, given the other signs.
BITS_NEEDED: dict[Claim, float] = {"total": 0, "mentions": 2, "styled": 10, "none": 17}
FAILURE_BITS = 3  # what each place costs in which the sum does not hold
MOST_SIGNED_PARTS = 5
MOST_MIXED_PARTS = 60  # with negative parts a sum can come back down, so the search needs another end
LONG = 2000  # entries; past this only those with a claim are tried
NEAR = 0.1  # a named total this close to its parts is theirs, though misprinted or misread


@dataclass(slots=True)
class Entry:
    index: int
    numbers: Sequence[float | None]
    steps: Sequence[float]  # the last printed digit's worth, by place
    claim: Claim = "none"
    group: int = 0  # its section
    is_total: bool = False
    is_account: bool = False  # its name is one that a balance could have


@dataclass(slots=True)
class Sum:
    total: Entry
    parts: list[Entry]
    signs: tuple[int, ...] = ()  # empty when all are added
    bits: float = 0
    holds: list[int] = field(default_factory=list)
    fails: list[int] = field(default_factory=list)

    def computed(self, place: int) -> float:
        signs = self.signs or (1,) * len(self.parts)
        return math.fsum(sign * (part.numbers[place] or 0) for sign, part in zip(signs, self.parts, strict=True))

    def lies_among(self, place: int) -> bool:
        """The total's line holds an average or an extreme here."""
        parts = [number for part in self.parts if (number := part.numbers[place]) is not None]
        return min(parts) <= (self.total.numbers[place] or 0) <= max(parts)

    def is_near(self, place: int) -> bool:
        printed = self.total.numbers[place] or 0
        return abs(self.computed(place) - printed) <= NEAR * abs(printed)


def find_sums(entries: list[Entry], signed: bool = True) -> list[Sum]:
    """Each pass takes the parts of the totals that it finds out of the sequence, so totals nest."""
    search = _Search(entries)
    search.sweep()
    search.sweep(upward=True)
    search.sweep(signed=signed and len(entries) <= 200, on_trust=True)
    search.sweep(upward=True, on_trust=True)
    return search.sums


def allowance(step: float, parts: int) -> float:
    """How far rounding can take a sum: half a step a figure, or four standard deviations where that is less."""
    return step * min((parts + 1) / 2, 0.5 + 1.2 * math.sqrt(parts)) * (1 + 1e-9)


class _Search:
    def __init__(self, entries: list[Entry]) -> None:
        self.open = entries
        self.sums: list[Sum] = []
        self._is_long = len(entries) > LONG
        self._has_negatives = any(number and number < 0 for entry in entries for number in entry.numbers)

    def sweep(self, *, upward: bool = False, signed: bool = False, on_trust: bool = False) -> None:
        stack: list[Entry] = []
        for entry in reversed(self.open) if upward else self.open:
            opens_section = entry.claim == "total" and entry.group and stack and stack[-1].group != entry.group
            waits = opens_section and not (upward or on_trust)  # its parts are first looked for under it
            if stack and not entry.is_total and not waits and (entry.claim != "none" or not self._is_long):
                found = self._plain(entry, stack) or (_signed(entry, stack) if signed else None)
                if found := found or (_on_trust(entry, stack) if on_trust else None):
                    del stack[-len(found.parts) :]
                    entry.is_total = True
                    self.sums.append(found)
            stack.append(entry)
        self.open = stack[::-1] if upward else stack

    def _plain(self, entry: Entry, stack: list[Entry]) -> Sum | None:
        places = sorted((at for at, n in enumerate(entry.numbers) if n), key=lambda at: -abs(entry.numbers[at] or 0))
        is_named = entry.claim in ("total", "mentions")
        counts = {count for at in places[: 6 if is_named else 2] for count in self._counts(entry, stack, at)}
        if (
            entry.claim == "mentions"
            and len(stack) > 1
            and places
            and stack[-2].numbers[places[0]] == entry.numbers[places[0]]
        ):
            counts.discard(1)  # the same figure runs down the column
        if not counts:
            return None
        tried = (weigh(Sum(entry, stack[-count:])) for count in sorted(counts, reverse=True) if count > 1 or is_named)
        return max(filter(_is_proven, tried), key=lambda one: one.bits - FAILURE_BITS * len(one.fails), default=None)

    def _counts(self, entry: Entry, stack: list[Entry], place: int) -> list[int]:
        """How many of the last entries add up to this one, in one place."""
        target, step, running = entry.numbers[place] or 0, entry.steps[place], 0.0
        counts: list[int] = []
        for count in range(1, len(stack) + 1):
            running += stack[-count].numbers[place] or 0
            gap = running - target
            if abs(gap) <= step * count + step and abs(gap) <= allowance(step, count):
                counts.append(count)
            elif count > MOST_MIXED_PARTS and entry.claim == "none" if self._has_negatives else gap > 0:
                break
        return counts if len(counts) <= 40 else counts[:20] + counts[-20:]


def _signed(entry: Entry, stack: list[Entry]) -> Sum | None:
    places = [at for at, number in enumerate(entry.numbers) if number]
    if not places:
        return None
    place = max(places, key=lambda at: abs(entry.numbers[at] or 0))
    for count in range(2, min(MOST_SIGNED_PARTS, len(stack)) + 1):
        parts = stack[-count:]
        sizes = [abs(one.numbers[place] or 0) for one in (entry, *parts)]
        if max(sizes) < 1.9 * min(sizes):
            continue  # the rungs of an even scale combine in many ways
        for signs in _signings(
            [part.numbers[place] or 0 for part in parts], entry.numbers[place] or 0, entry.steps[place]
        ):
            found = weigh(Sum(entry, parts, signs))
            found.bits -= count - 1
            if not found.fails and found.bits > 4 and _is_proven(found) and not _completes_section(found):
                return found
    return None


def _completes_section(found: Sum) -> bool:
    """The last line of "By age" is all of "By sex" less the other ages, and yet no total."""
    total = found.total
    if total.claim != "none" or total.is_account or not total.group:
        return False
    return all((sign < 0) == (part.group == total.group) for sign, part in zip(found.signs, found.parts, strict=True))


def _signings(numbers: list[float], target: float, step: float) -> Iterator[tuple[int, ...]]:
    within = allowance(step, len(numbers))
    for signs in product((1, -1), repeat=len(numbers) - 1):
        if abs(numbers[0] + math.sumprod(signs, numbers[1:]) - target) <= within:
            yield (1, *signs)


def _on_trust(entry: Entry, stack: list[Entry]) -> Sum | None:
    """A named total whose sum fails: its parts are the run of entries that comes nearest."""
    if entry.claim not in ("total", "mentions"):
        return None
    run = section = 0
    while run < len(stack) and not stack[-run - 1].is_total:
        run += 1
    while section < len(stack) and stack[-section - 1].group == stack[-1].group:
        section += 1
    tried = [weigh(Sum(entry, stack[-count:])) for count in sorted({run, section, len(stack)}) if count > 1]
    best = max(tried, key=lambda one: len(one.holds) + sum(map(one.is_near, one.fails)), default=None)
    if best is None:
        return None
    near = len(best.holds) + sum(map(best.is_near, best.fails))
    return best if near > (len(best.holds) + len(best.fails)) / 2 or entry.claim == "total" else None


def weigh(found: Sum) -> Sum:
    seen = set()
    for place, printed in enumerate(found.total.numbers):
        known = [(abs(n), part.steps[place]) for part in found.parts if (n := part.numbers[place]) is not None]
        if printed is None or not known:
            continue
        step = max(found.total.steps[place], *(step for _, step in known))
        gap = abs(found.computed(place) - printed)
        if gap > allowance(step, len(known)) + abs(printed) * 1e-14:
            found.fails.append(place)
            continue
        found.holds.append(place)
        sizes = tuple(sorted(size for size, _ in known))
        if len(sizes) > 1 and sizes[-2] and sizes not in seen:  # with one part that matters, a sum is only a repeat
            seen.add(sizes)
            roundness = math.gcd(*(round(size / step) for size in sizes)) or 1  # round numbers meet more often
            window = step * roundness if gap < step / 2 else 2 * allowance(step, len(sizes))
            found.bits += max(0, math.log2(2 * sizes[-2] / window))
    return found


def _is_proven(found: Sum) -> bool:
    """One sum can be chance, so it needs a second sign: a name, styling, or the same sum in another place."""
    claim = found.total.claim
    if len(found.parts) == 1 or (claim in ("total", "mentions") and not found.fails and found.bits == 0):
        return not found.fails and (claim == "total" or sum(bool(found.total.numbers[at]) for at in found.holds) > 1)
    informative = sum(bool(found.total.numbers[place]) for place in found.holds)
    if claim == "none" and (informative < 2 or len(found.fails) > informative):
        return False
    cost = min(FAILURE_BITS * len(found.fails), 8) if claim == "total" else FAILURE_BITS * len(found.fails)
    if claim == "styled":  # a region's rate lies among those of its parts
        cost -= FAILURE_BITS * sum(found.total.steps[place] < 1 and found.lies_among(place) for place in found.fails)
    return informative > 0 and found.bits - cost >= BITS_NEEDED[claim]
