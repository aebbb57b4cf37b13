"""A KB's versions: list and compare them, roll back, freeze the model, and rule on quarantined changes."""

import datetime as dt
from dataclasses import dataclass
from pathlib import Path

from strata.running import change
from strata_assets.ontology.versions import archive
from strata_assets.ontology.versions.governance import amend_governance, read_governance
from strata_assets.ontology.versions.records import Quarantine, Version
from strata_resources.errors import StrataError, no_release
from strata_resources.store import KnowledgeBase


@dataclass(frozen=True)
class VersionSummary:
    number: int
    parent: int | None
    created: dt.datetime
    documents: int
    types: int
    rows: int
    quarantined: int
    published: bool


@dataclass(frozen=True)
class History:
    versions: list[VersionSummary]  # oldest first
    rolled_back_to: int | None
    frozen: bool


@dataclass(frozen=True)
class Diff:
    """Each list holds lines of plain text."""

    old: int | None
    new: int
    documents: list[str]
    schema: list[str]
    data: list[str]
    rows: list[str]  # the rows that came, went and changed in each type
    causes: list[str]  # on record for the steps from `old` to `new`
    warnings: list[str]


def versions(kb: Path | str) -> History:
    opened = KnowledgeBase.open(kb)
    published, rulings = archive.published_number(opened), read_governance(opened)
    kept = [
        VersionSummary(
            number=one.number,
            parent=one.parent,
            created=one.created,
            documents=sum(holding.status == "read" for holding in one.holdings),
            types=len(one.contents),
            rows=sum(contents.rows for contents in one.contents.values()),
            quarantined=len(one.transition.quarantines),
            published=one.number == published,
        )
        for one in (archive.load_version(opened, number) for number in archive.version_numbers(opened))
    ]
    return History(kept, rulings.rolled_back_to, rulings.frozen)


def diff(kb: Path | str, old: int | None = None, new: int | None = None) -> Diff:
    """`new` is the published version unless given, and `old` the one that it came from."""
    from strata_assets.release.changes import changes_between, explanations, warnings_of
    from strata_assets.release.row_changes import row_changes

    opened = KnowledgeBase.open(kb)
    after = _published(opened) if new is None else archive.load_version(opened, new)
    old = after.parent if old is None else old
    before = None if old is None else archive.load_version(opened, old)
    changes = changes_between(before, after)
    return Diff(
        old=old,
        new=after.number,
        documents=changes.documents,
        schema=changes.schema,
        data=changes.data,
        rows=list(row_changes(opened, before, after)) if before else [],
        causes=[line for step in _steps(opened, old, after) for line in explanations(step.transition, examples=True)],
        warnings=list(warnings_of(after)),
    )


def rollback(kb: Path | str, to: int | None = None) -> int:
    """Publishes an earlier version, by default the one before, and keeps it published until `resume`."""
    opened = KnowledgeBase.open(kb)
    number = _published(opened).parent if to is None else to
    if number is None:
        raise StrataError("The published version is the first, so there is none to roll back to.")

    def pin(kb: KnowledgeBase) -> None:
        amend_governance(kb, rolled_back_to=archive.load_version(kb, number).number)

    change(opened, pin)
    return number


def resume(kb: Path | str) -> None:
    """Ends a rollback. The next version follows the published one, and takes in all that has arrived."""
    change(kb, lambda opened: amend_governance(opened, rolled_back_to=None))


def freeze(kb: Path | str, *, frozen: bool = True) -> None:
    """A frozen model takes new rows. Values that would need a new column or type wait in overflow."""
    _published(KnowledgeBase.open(kb))
    change(kb, lambda opened: amend_governance(opened, frozen=frozen or None))


def quarantined(kb: Path | str) -> tuple[Quarantine, ...]:
    return _published(KnowledgeBase.open(kb)).transition.quarantines


def accept_quarantined(kb: Path | str, key: str) -> None:
    """Publishes a quarantined change."""
    if not _held(kb, key).is_valid:
        raise StrataError(f"{key} fails validation, so it cannot be accepted. Undo its cause, or drop it.")
    change(kb, lambda opened: amend_governance(opened, accepted=(*read_governance(opened).accepted, key)))


def drop_quarantined(kb: Path | str, key: str) -> None:
    """Rejects a quarantined change. Its types stay as published, with no more alerts, until its cause is undone."""
    _held(kb, key)
    change(kb, lambda opened: amend_governance(opened, dropped=(*read_governance(opened).dropped, key)))


def _held(kb: Path | str, key: str) -> Quarantine:
    if (pinned := read_governance(KnowledgeBase.open(kb)).rolled_back_to) is not None:
        raise StrataError(f"The KB is rolled back to version {pinned}. End that first: strata rollback --resume")
    held = {one.key: one for one in quarantined(kb)}
    if key not in held:
        raise StrataError(f"No change {key} is in quarantine. It holds: {', '.join(held) or 'nothing'}.")
    return held[key]


def _published(kb: KnowledgeBase) -> Version:
    if (number := archive.published_number(kb)) is None:
        raise no_release(kb.root)
    return archive.load_version(kb, number)


def _steps(kb: KnowledgeBase, old: int | None, new: Version) -> list[Version]:
    """The versions that lead from `old` to `new`; none when one does not descend from the other."""
    steps, kept = [new], archive.version_numbers(kb)
    while (parent := steps[0].parent) != old:
        if parent is None or parent not in kept:
            return []
        steps.insert(0, archive.load_version(kb, parent))
    return steps
