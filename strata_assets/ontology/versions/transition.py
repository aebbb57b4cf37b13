"""Verifies the step from one version to the next, and quarantines what fails."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow.compute as pc
from msgspec.structs import replace

from strata_assets.ontology.records import LinkType, ObjectType, Ontology
from strata_assets.ontology.versions.comparing import Events, compare
from strata_assets.ontology.versions.gold import GoldQuery, ask_again, first_answer, types_read
from strata_assets.ontology.versions.governance import Rulings
from strata_assets.ontology.versions.quarantine import entangled, hold
from strata_assets.ontology.versions.records import Answer, NullReason, Quarantine, Shift, Transition
from strata_assets.ontology.versions.rules import breaches
from strata_assets.ontology.versions.snapshot import Snapshot
from strata_assets.ontology.versions.validation import Fault, validate
from strata_assets.ontology.versions.views import among, registered
from strata_resources.errors import StrataError
from strata_resources.files import digest


@dataclass(frozen=True)
class Verifier:
    old: Snapshot
    before: Transition  # how `old` came about
    events: Events
    rulings: Rulings
    gold: Sequence[GoldQuery]
    documents: Sequence[str]  # those that the new version has read

    def verify(self, new: Snapshot) -> tuple[Snapshot, Transition]:
        """What may be published of `new`, and the record of the step to it."""
        proposed = new
        quarantines = list(self._quarantines(new, self._invalid(new), is_valid=False))
        new = self._holding(proposed, quarantines)
        transition = self._compared(new)
        surprises = self._quarantines(new, list(self._surprises(new, transition)), is_valid=True)
        if held := [one for one in surprises if one.key not in self.rulings.accepted]:
            quarantines += held
            new = self._holding(proposed, quarantines)
            transition = self._compared(new)
        return new, replace(
            transition,
            shifts=tuple(map(_accepted_shift, transition.shifts)),
            answers=tuple(map(_accepted_answer, transition.answers)),
            quarantines=tuple(quarantines),
            null_reasons=tuple(self._null_reasons(new)),
        )

    def _invalid(self, new: Snapshot) -> list[Fault]:
        """Faults of structure, then broken keys and links among the types that are sound enough to query."""
        faults = validate(new.ontology)
        unsound = {name for group in entangled(self.old, new, (one.object_type for one in faults)) for name in group}
        changed = {view.name for view in new.differing(self.old)}
        links = tuple(link for link in new.ontology.links if link.to_type not in unsound)
        changed |= {link.from_type for link in links if link.to_type in changed or link not in self.old.ontology.links}
        for name in sorted(changed - unsound):
            faults += (Fault(name, reason) for reason in _breaches(new, new.types[name], links))
        return faults

    def _holding(self, new: Snapshot, quarantines: list[Quarantine]) -> Snapshot:
        if not quarantines:
            return new
        held = {name for one in quarantines for name in one.types}
        mixed = hold(self.old, new, held, self.events.removed)
        links = (one for one in mixed.ontology.links if not held & {one.from_type, one.to_type} or _joins(mixed, one))
        mixed = mixed.under(replace(mixed.ontology, links=tuple(links)))
        if faults := validate(mixed.ontology):
            reasons = "\n".join(fault.reason for fault in faults)
            raise StrataError(f"The new version was rejected, and the release is as it was.\n{reasons}")
        return mixed

    def _compared(self, new: Snapshot) -> Transition:
        shifts, moves = compare(self.old, new, self.events) if self.old.types else ((), ())
        asked = {(one.name, one.sql): one for one in self.before.answers if not one.error}
        answers = (
            ask_again(before, self.old, new, shifts, self.events)
            if (before := asked.get((query.name, query.sql)))
            else first_answer(query, new, self.documents)
            for query in self.gold
        )
        return Transition(shifts=shifts, moves=moves, answers=tuple(answers))

    def _surprises(self, new: Snapshot, transition: Transition) -> Iterator[Fault]:
        for shift in transition.shifts:
            if shift.cause == "unexplained":
                column = f"{shift.object_type}.{shift.property}"
                what = f"{shift.values} published values of {column} would change, and nothing explains it"
                yield Fault(shift.object_type, "\n".join([f"{what}:", *shift.examples]))
        for answer in transition.answers:
            if "unexplained" in answer.changed_by:
                outcome = f"fail: {answer.error}" if answer.error else "get another answer, and nothing explains it"
                for name in sorted(types_read(answer.sql, self.old, new)):
                    if self.old.inputs.get(name) != new.inputs.get(name):
                        yield Fault(name, f"the gold query “{answer.name}” would {outcome}")

    def _quarantines(self, new: Snapshot, faults: list[Fault], *, is_valid: bool) -> Iterator[Quarantine]:
        for types in entangled(self.old, new, {fault.object_type for fault in faults}):
            reasons = tuple(dict.fromkeys(fault.reason for fault in faults if fault.object_type in types))
            key = digest(reasons)[:8]
            sources = {name for one in types if one in new.types for name in new.documents_of(one)}
            yield Quarantine(
                key=key,
                status="dropped" if key in self.rulings.dropped else "waiting",
                types=types,
                reasons=reasons,
                is_valid=is_valid,
                waiting_documents=tuple(sorted(sources & self.events.added)),
                stale_documents=tuple(sorted(self.events.reread)),
            )

    def _null_reasons(self, new: Snapshot) -> Iterator[NullReason]:
        columns = {(view.name, one.name) for view in new.ontology.types for one in view.properties}
        yield from (one for one in self.before.null_reasons if (one.object_type, one.property) in columns)
        for view in new.differing(self.old):
            if was := self.old.types.get(view.name):
                known = {one.name for one in was.properties}
                yield from self._new_columns(new, view, [one.name for one in view.properties if one.name not in known])

    def _new_columns(self, new: Snapshot, view: ObjectType, names: list[str]) -> Iterator[NullReason]:
        for name in names:
            rows = new.rows(view.name)
            is_old = pc.invert(among(rows["_source_document"], self.events.added))
            if nulls := rows[name].filter(is_old).null_count:
                reason = "the column is new, and the tables of these rows do not print it"
                yield NullReason(object_type=view.name, property=name, rows=nulls, reason=reason)


def _breaches(snapshot: Snapshot, view: ObjectType, links: Iterable[LinkType]) -> list[str]:
    own = tuple(link for link in links if link.from_type == view.name)
    names = {view.name, *(link.to_type for link in own)}
    with registered(snapshot.db, {f"view_{name}": snapshot.rows(name) for name in names}):
        return list(breaches(snapshot.db, view, Ontology(links=own), lambda name: f"view_{name}"))


def _joins(snapshot: Snapshot, link: LinkType) -> bool:
    """Whether a link between a held type and a published one still holds."""
    ends = tuple(snapshot.types[name] for name in {link.from_type, link.to_type} if name in snapshot.types)
    return not validate(Ontology(types=ends, links=(link,))) and not _breaches(
        snapshot, snapshot.types[link.from_type], [link]
    )


def _accepted_shift(shift: Shift) -> Shift:
    """What is unexplained and still goes ahead was accepted by a person."""
    return replace(shift, cause="acceptance") if shift.cause == "unexplained" else shift


def _accepted_answer(answer: Answer) -> Answer:
    return replace(answer, changed_by=("acceptance",)) if "unexplained" in answer.changed_by else answer
