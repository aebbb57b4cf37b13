"""Follows families and columns through a new reading of the same file.

Their ids come from titles and headers, so a better reader changes them. Decisions, corrections and published names
hold the old ids, and must go on meaning the same printed cells.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from difflib import get_close_matches

import msgspec
from msgspec.structs import replace

from strata_assets.profiles.corrections import FAMILY_IGNORED, Corrections, FamilyCorrection
from strata_assets.profiles.records import DocumentProfile, Profile, Source

PLACE_POINTS = 8  # a box may shift a little between two readings, and the few that cross this grid are outvoted

type Heirs = dict[str, tuple[str, ...]]


class Renamings(msgspec.Struct, frozen=True):
    heirs: Heirs = {}  # a former `family` or `family.column` -> what its cells have been since
    corrected: frozenset[str] = frozenset()  # the names that family corrections had when those were learnt

    def of(self, former: str) -> tuple[str, ...]:
        return self.heirs.get(former, (former,))

    def then(self, later: Heirs, corrections: Corrections) -> Renamings:
        onward = Renamings(later)
        moved = {
            former: tuple(sorted({h for one in own for h in onward.of(one)})) for former, own in self.heirs.items()
        }
        heirs = {former: own for former, own in sorted((moved | later).items()) if own != (former,)}
        return self if heirs == self.heirs else Renamings(heirs, self.corrected | {c.name for c in corrections.family})

    def among(self, documents: Iterable[DocumentProfile]) -> Renamings:
        """Those that lead into these documents. An id that is still in use stands for itself alone."""
        present = ids_in(documents) if self.heirs else set()
        found = {former: tuple(filter(present.__contains__, own)) for former, own in self.heirs.items()}
        return Renamings({former: own for former, own in found.items() if own and former not in present})

    def spread(self, correction: FamilyCorrection) -> list[FamilyCorrection]:
        """The correction, and a copy for each family that was once one that it names.

        One that was written after a family was split means only the part that kept the name.
        """
        named = (
            own
            for former, own in self.heirs.items()
            if "." not in former and correction.names(former)
            if former not in own or correction.name in self.corrected
        )
        missed = sorted({heir for own in named for heir in own if not correction.names(heir)})
        return [correction, *(replace(correction, name=heir) for heir in missed)]

    def applied(self, corrections: Corrections) -> Corrections:
        return replace(corrections, family=tuple(copy for one in corrections.family for copy in self.spread(one)))


def ids_in(documents: Iterable[DocumentProfile]) -> set[str]:
    tables = [table for document in documents for table in document.profiles]
    return {table.family for table in tables} | {f"{t.family}.{one.key}" for t in tables for one in t.columns}


def find_heirs(readings: Iterable[tuple[DocumentProfile, DocumentProfile]], corrections: Corrections) -> Heirs:
    """From documents as they were read before and are read now."""
    found: dict[str, set[str]] = defaultdict(set)
    for old, new in readings:
        if (ids := ids_in([old])) == ids_in([new]):
            pairs: Iterable[tuple[str, str]] = zip(ids, ids, strict=True)
        else:
            lapsed = set(old.corrections_used).difference(new.corrections_used)
            ignored = [
                one.name.strip().lower() for one in corrections.family if one.ignore and one.describe() in lapsed
            ]
            pairs = _successions(old, new, ignored)
        for former, heir in pairs:
            found[former].add(heir)
    return {former: tuple(sorted(heirs)) for former, heirs in found.items()}


def _successions(old: DocumentProfile, new: DocumentProfile, ignored: list[str]) -> Iterator[tuple[str, str]]:
    """A table that is set aside has no family, so an ignored one is known by the likeliest lapsed correction."""
    was, now = (dict(enumerate(map(_cells, side.profiles))) for side in (old, new))
    for (before, after), shared in _overlaps(was, now).items():
        former, heir = old.profiles[before], new.profiles[after]
        if 2 * shared <= min(len(was[before]), len(now[after])) or heir.failure:
            continue
        if former.failure == FAMILY_IGNORED:
            yield from ((name, heir.family) for name in get_close_matches(heir.family, ignored, 1, cutoff=0))
        elif not former.failure:
            yield former.family, heir.family
            yield from _column_successions(former, heir, was[before] & now[after])


def _column_successions(old: Profile, new: Profile, common: set[Hashable]) -> Iterator[tuple[str, str]]:
    """A column's heir has most of its cells and few others. One that was split or turned into rows has none."""
    was, now = _columns(old, common), _columns(new, common)
    pairs = [(a, b) for (a, b), shared in _overlaps(was, now).items() if 2 * shared > max(len(was[a]), len(now[b]))]
    claims = Counter(side for a, b in pairs for side in (("old", a), ("new", b)))
    for a, b in pairs:
        if a == b or claims["old", a] == claims["new", b] == 1:  # the two ends of a range cite one cell
            yield f"{old.family}.{a}", f"{new.family}.{b}"


def _cells(table: Profile) -> set[Hashable]:
    return {_place(source) for source in table.sources if source.role != "caption"}


def _columns(table: Profile, among: set[Hashable]) -> dict[str, set[Hashable]]:
    places = [_place(source) for source in table.sources]
    return {
        column.key: {places[value.source] for row in table.rows if (value := row.values[at])} & among
        for at, column in enumerate(table.columns)
    }


def _place(source: Source) -> Hashable:
    corner = tuple(edge // PLACE_POINTS for edge in source.box[:2]) if source.box else None
    return source.page, source.text, corner


def _overlaps[K](was: Mapping[K, Collection[Hashable]], now: Mapping[K, Collection[Hashable]]) -> Counter[tuple[K, K]]:
    holders = defaultdict(list)
    for key, cells in now.items():
        for cell in cells:
            holders[cell].append(key)
    return Counter((key, other) for key, cells in was.items() for cell in cells for other in holders.get(cell, ()))
