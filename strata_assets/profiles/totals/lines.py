"""Which lines are totals, and which others must stay out of a sum of the members."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from strata_assets.profiles import words
from strata_assets.profiles.places import place_names
from strata_assets.profiles.shapes.stubs import Stub
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.totals import claims
from strata_assets.profiles.totals.blocks import Numbers
from strata_assets.profiles.totals.hierarchy import sums_with_overlaps
from strata_assets.profiles.totals.search import Entry, Sum
from strata_assets.profiles.units import RELATIVE, Stated


def find_total_lines(
    table: Table, numbers: Numbers, steps: Sequence[Sequence[float]], units: list[list[Stated]], in_blocks: set[int]
) -> tuple[set[int], list[Sum]]:
    """The lines, and their sums. Only lines in one unit can add up, so each such group is searched by itself."""
    stubs = table.stubs
    are_changes = all(column[0].unit in RELATIVE for column in units) and any((one or 0) < 0 for one in chain(*numbers))
    spans_periods = any(stub.summary for stub in stubs) or len({stub.parts for stub in stubs}) > len(stubs) / 2
    spans_periods &= not any(stub.parts and words.BALANCE.opens(stub.name) for stub in stubs[:1])  # a roll-forward
    lines = set(in_blocks)
    groups: dict[object, list[Entry]] = defaultdict(list)
    for at, (stub, claim) in enumerate(zip(stubs, claims.claims_of(table, are_changes=are_changes), strict=True)):
        if claim == "beside":
            lines.add(at)
            continue
        unit, scale = units[0][at].unit, units[0][at].scale
        own_unit = unit if stub.stated or unit in RELATIVE or "/" in (unit or "") else None
        section = id(stub.line.sections[-1]) if stub.line.sections else 0
        entry = Entry(at, numbers[at], steps[at], claim, section)
        entry.is_account = bool(section) and words.ACCOUNT.within(stub.name)
        groups[scale, own_unit, at in in_blocks, None if spans_periods else stub.parts].append(entry)
    sums: list[Sum] = []
    for entries in groups.values():
        is_alone = len(entries) == 1 and stubs[entries[0].index].stated and len(groups) > 2
        if not is_alone and _may_hold_totals(table, entries):
            are_amounts = any(column[entries[0].index].unit not in RELATIVE for column in units)
            found, more = _search(table, entries, are_amounts=are_amounts)
            sums += found
            lines |= more
    return lines, sums


def _may_hold_totals(table: Table, entries: list[Entry]) -> bool:
    if table.is_listing:
        return any(entry.claim != "none" for entry in entries)
    stubs = (table.stubs[entry.index] for entry in entries)
    return "period" not in table.kinds or any(stub.summary or stub.labels for stub in stubs)


def _search(table: Table, entries: list[Entry], *, are_amounts: bool) -> tuple[list[Sum], set[int]]:
    stubs, last = table.stubs, entries[-1]
    _claim_countries(entries, stubs, table.locale)
    signed = not table.is_listing and "period" not in table.kinds
    sums, lines = sums_with_overlaps(entries, stubs, signed=signed, are_amounts=are_amounts)
    lines.update(one.total.index for one in sums)
    lines.update((entry.index for entry in entries if entry.claim == "total"), _reprinted(entries, sums))
    if not are_amounts and last.claim == "mentions" and words.TOTAL.opens(stubs[last.index].name):
        lines.add(last.index)  # rates do not add up to it
    if not any(stubs[entry.index].stated for entry in entries):  # "Total hardness" among other parameters
        lines.update(_named_and_largest(entries), _named_and_bold(entries, stubs))
    return sums, lines


def _claim_countries(entries: list[Entry], stubs: list[Stub], locale: str | None) -> None:
    """A country at either end of lesser places, and larger than any of them, may be their total."""
    is_country = [words.fold(stubs[entry.index].name) in place_names(locale) for entry in entries[:500]]
    if not 3 < len(entries) <= 500 or sum(is_country) > 2:
        return
    for at in (0, -1):
        sizes = [entry.numbers[0] or 0 for entry in entries]
        if is_country[at] and sizes[at] == max(sizes):
            entries[at].claim = "mentions"


def _reprinted(entries: list[Entry], sums: list[Sum]) -> list[int]:
    """A recapitulation prints totals again, under other names."""
    proven = {tuple(one.total.numbers): one.total.index for one in sums if one.bits > 20}
    return [entry.index for entry in entries if tuple(entry.numbers) in proven] if proven else []


def _named_and_largest(entries: list[Entry]) -> list[int]:
    """ "Total, 40 countries" at either end of a list of the ten largest is a total, though not of what is printed."""

    def dwarfs(end: Entry, place: int) -> bool:
        others = [one.numbers[place] or 0 for one in entries if one is not end and not one.is_total]
        return (end.numbers[place] or 0) > max([0.8 * sum(others), *others]) > 0

    ends = [entry for entry in (entries[0], entries[-1]) if entry.claim == "mentions" and len(entries) > 2]
    return [end.index for end in ends if any(dwarfs(end, place) for place in range(len(end.numbers)))]


def _named_and_bold(entries: list[Entry], stubs: list[Stub]) -> list[int]:
    """Indexes and rates do not add up to their "All industries", so only its type can second its name."""
    bold = [entry for entry in entries if (label := stubs[entry.index].own) and label.cell.bold]
    return [entry.index for entry in bold if entry.claim == "mentions"] if len(bold) < len(entries) / 2 else []
