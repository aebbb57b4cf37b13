"""Finds sums among lines that overlap. Where a named total does not account for them all, other readings are tried."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from strata_assets.profiles import words
from strata_assets.profiles.shapes.rows import INDENT
from strata_assets.profiles.shapes.stubs import Stub
from strata_assets.profiles.totals import overlaps
from strata_assets.profiles.totals.search import BITS_NEEDED, Entry, Sum, find_sums, weigh

CONVINCING_BITS = 6
MOST_LINES = 500
LONGEST_OF_WHICH = 5  # lines, of which only the first says so

type Attempt = tuple[list[Sum], set[int]]
"""The sums, and the lines that were left out of them."""


def sums_with_overlaps(entries: list[Entry], stubs: list[Stub], *, signed: bool, are_amounts: bool) -> Attempt:
    if len(entries) > MOST_LINES:
        return find_sums(entries, signed), set()
    unions = overlaps.unions_of_countries(entries, stubs) if are_amounts else set()
    entries = [entry for entry in entries if entry.index not in unions]
    untouched = [replace(entry) for entry in entries]
    sums = find_sums(entries, signed)
    parts = overlaps.set_under_others(untouched, stubs) - _accounted(sums)
    if are_amounts:
        parts |= overlaps.overlapping_bands([one for one in entries if not one.is_total], stubs) - _accounted(sums)
    named = {entry.index for entry in entries if entry.claim in ("total", "mentions")}
    if named and len(_accounted(sums)) < len(entries):
        for found, left_out in _rivals(untouched, stubs, parts, named):
            is_whole = len(_accounted(found) | left_out) == len(entries)
            if _proven(found) >= _proven(sums) - left_out and named & (
                _proven(found) - (set() if is_whole else _proven(sums))
            ):
                return found, unions | left_out
    repeats = _like_proven_totals(entries, stubs) | _recapitulated(entries, sums)
    return sums, unions | repeats | (parts if are_amounts and len(entries) - len(parts) > min(2, len(parts)) else set())


def _rivals(entries: list[Entry], stubs: list[Stub], parts: set[int], named: set[int]) -> Iterator[Attempt]:
    lines = {entry.index for entry in entries}
    opened = [at for at in range(entries[0].index, entries[-1].index) if words.OF_WHICH.opens(stubs[at].name)]
    runs = [set(range(at + 1, at + 1 + count)) & lines for at in opened[:3] for count in range(1, LONGEST_OF_WHICH)]
    for left_out in filter(None, [parts, *runs]):
        yield _inside_out([replace(one) for one in entries if one.index not in left_out], named), left_out
    yield _with_unnamed_subtotals(entries, named), set()
    indents = {at: label.cell.indent for at in lines if (label := stubs[at].own)}
    if inner := {at for at, indent in indents.items() if indent > min(indents.values()) + INDENT} - named:
        yield _inside_out([replace(one) for one in entries if one.index not in inner], named), inner


def _inside_out(entries: list[Entry], named: set[int]) -> list[Sum]:
    """The unnamed sums first, since a grand total also equals the lines that follow a first subtotal."""
    found = find_sums([entry for entry in entries if entry.index not in named], signed=False)
    inner = {part.index for one in found for part in one.parts}
    return found + find_sums([entry for entry in entries if entry.index not in inner], signed=False)


def _with_unnamed_subtotals(entries: list[Entry], totals: set[int]) -> list[Sum]:
    """Lets one sum suffice, in the columns where a named total is the largest number, as no rate's is."""
    places = {
        place
        for place, numbers in enumerate(zip(*(entry.numbers for entry in entries), strict=True))
        if max(zip((number or 0 for number in numbers), (entry.index for entry in entries), strict=True))[1] in totals
    }
    lenient = [
        replace(
            entry,
            numbers=[number if place in places else None for place, number in enumerate(entry.numbers)],
            claim="styled" if entry.claim == "none" else entry.claim,
        )
        for entry in entries
    ]
    whole = {entry.index: entry for entry in entries}
    found = _inside_out(lenient, totals) if places else []
    return [weigh(Sum(whole[one.total.index], [whole[part.index] for part in one.parts])) for one in found]


def _like_proven_totals(entries: list[Entry], stubs: list[Stub]) -> set[int]:
    """A label that is a total in half of its groups is one in the rest, where the numbers are too small to show it."""
    times = Counter(stubs[entry.index].name for entry in entries)
    proven = Counter(stubs[entry.index].name for entry in entries if entry.is_total)
    return {
        entry.index
        for entry in entries
        if (name := stubs[entry.index].name)[:1].isalpha() and 2 * proven[name] >= times[name]
    }


def _recapitulated(entries: list[Entry], sums: list[Sum]) -> set[int]:
    """Subtotals that are gathered after the members add up to the total, and so do the members."""
    parts = {part.index for one in sums for part in one.parts}
    for one in sums:
        if one.total.claim in ("total", "mentions") and one.holds and one.parts[0].index < one.total.index:
            rest = [entry for entry in entries if entry.index < one.parts[0].index and entry.index not in parts]
            again = weigh(Sum(one.total, rest))
            if len(rest) > 1 and again.bits >= BITS_NEEDED["styled"] and len(again.holds) >= len(again.fails):
                return {entry.index for entry in min(one.parts, rest, key=len)}
    return set()


def _proven(sums: list[Sum]) -> set[int]:
    return {one.total.index for one in sums if one.holds and (one.bits >= CONVINCING_BITS or not one.fails)}


def _accounted(sums: list[Sum]) -> set[int]:
    return {entry.index for one in sums if one.holds for entry in (one.total, *one.parts)}
