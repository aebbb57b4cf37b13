"""Lines that overlap others without being named as totals: parts set under their whole, and unions of countries."""

from dataclasses import replace
from itertools import groupby

from strata_assets.profiles import words
from strata_assets.profiles.shapes.rows import INDENT
from strata_assets.profiles.shapes.stubs import Stub
from strata_assets.profiles.totals.search import Entry, Sum, find_sums, weigh

CONVINCING_BITS = 6
MOST_LEVELS = 5  # of indentation; labels at more are centred
_UNIONS = words.Words(
    "(?:eu|ue)(?:_?\\d\\d)? european_union euro_(?:area|zone) eurozone zone_euro euroraum oecd ocde g_?(?:7|20)"
)
_IN_EVERY_UNION = words.Words("france frankreich francia franca germany deutschland allemagne alemania germania")


def sums_with_overlaps(entries: list[Entry], stubs: list[Stub], signed: bool) -> tuple[list[Sum], set[int]]:
    """The sums, and the lines that would be counted twice. A named total that fails may hold without those."""
    unions = _unions(entries, stubs)
    entries = [entry for entry in entries if entry.index not in unions]
    untouched = [replace(entry) for entry in entries] if len(entries) <= 500 else []
    sums = find_sums(entries, signed)
    failing = {entry.index for entry in entries if entry.claim in ("total", "mentions")} - _proven(sums)
    parts = _set_under(untouched, stubs) - {one.total.index for one in sums}
    parts -= {part.index for one in sums if one.holds for part in one.parts}
    if failing and untouched:
        rivals = [(find_sums([replace(one) for one in untouched if one.index not in parts]), parts)] if parts else []
        for found, left_out in (*rivals, (_with_unnamed_subtotals(untouched, failing), set())):
            if failing & _proven(found) and _proven(found) >= _proven(sums):
                return found, unions | left_out
    return sums, unions | (parts if 2 * len(parts) < len(entries) else set())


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
    found = find_sums(lenient, signed=False)
    return [weigh(Sum(whole[one.total.index], [whole[part.index] for part in one.parts])) for one in found]


def _proven(sums: list[Sum]) -> set[int]:
    return {one.total.index for one in sums if one.holds and (one.bits >= CONVINCING_BITS or not one.fails)}


def _unions(entries: list[Entry], stubs: list[Stub]) -> set[int]:
    found = {entry.index for entry in entries[:500] if _UNIONS.are(stubs[entry.index].name)}
    return found if found and any(_IN_EVERY_UNION.are(stubs[entry.index].name) for entry in entries) else set()


def _set_under(entries: list[Entry], stubs: list[Stub]) -> set[int]:
    """The lines that are indented under another, and together no larger than it."""
    labels = [label for entry in entries if (label := stubs[entry.index].own)]
    if sum(label.text[0].isalpha() for label in labels) < 0.7 * len(entries):
        return set()  # numbers are set flush right
    if len(labels) < len(entries) or len({label.cell.column for label in labels}) > 1:
        return set()
    indents = [label.cell.indent for label in labels]
    if not 1 < len({round(indent / INDENT) for indent in indents}) <= min(MOST_LEVELS, len(entries) / 2):
        return set()
    parts: set[int] = set()
    for at, whole in enumerate(entries):
        if whole.claim in ("total", "mentions") or whole.index in parts:
            continue
        runs = groupby(range(at + 1, len(entries)), key=lambda one: indents[one] > indents[at] + INDENT)
        is_deeper, run = next(runs, (False, ()))
        under = [one for one in run if entries[one].group == whole.group] if is_deeper else []
        direct = [entries[one] for one in under if indents[one] < indents[under[0]] + INDENT]
        if direct and _holds(whole, direct):
            parts.update(entries[one].index for one in under)
    return parts


def _holds(whole: Entry, parts: list[Entry]) -> bool:
    fits = [
        0 < sum(part.numbers[place] or 0 for part in parts) < number
        for place, number in enumerate(whole.numbers)
        if number
    ]
    return 2 * sum(fits) > len(fits)
