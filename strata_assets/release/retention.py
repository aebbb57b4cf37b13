"""Which versions are kept, and how a purged document leaves those that are."""

from collections.abc import Collection

from msgspec.structs import replace

from strata_assets.ontology.versions import archive
from strata_assets.ontology.versions.governance import read_governance
from strata_assets.ontology.versions.records import Transition, Version
from strata_assets.profiles.stored import Holding, load_profiles
from strata_assets.release.changes import report_file
from strata_resources.files import remove
from strata_resources.store import KnowledgeBase


def collect_versions(kb: KnowledgeBase) -> list[Version]:
    """Keeps the newest `keep_versions`, the active and the published one. Deletes the rest, and returns the kept."""
    numbers, active = archive.version_numbers(kb), archive.active_version(kb)
    wanted = {*numbers[-kb.settings.operations.keep_versions :], archive.published_number(kb), active and active.number}
    for number in set(numbers) - wanted:
        remove(report_file(kb, number))
        archive.version_file(kb, number).unlink()
    kept = [archive.load_version(kb, number) for number in numbers if number in wanted]
    used = {file for version in kept for file in version.relations.values()}
    for file in archive.relations_folder(kb).glob("*"):
        if file.name not in used:
            remove(file)
    return kept


def erase_documents(kb: KnowledgeBase, files: Collection[str]) -> None:
    """Rewrites every kept version as it would have been without these originals. It can be run again after a crash.

    Filtering rows would leave their text in labels, descriptions and evidence, and their digits in rounded reprints.
    So each version is made again from its other documents, under its own number and names.
    """
    versions = [archive.load_version(kb, number) for number in archive.version_numbers(kb)]
    names = {one.entry.name for version in versions for one in version.holdings if one.entry.file in files}
    for version in reversed(versions):  # newest first, since the oldest holder is the last to know the names
        rest = [one for one in version.holdings if one.entry.file not in files]
        erased = _remade(kb, version, rest) if len(rest) < len(version.holdings) else version
        erased = replace(erased, transition=_unquoted(erased.transition, names))
        if erased != version:
            for later in versions:  # a report gives the sums of its version, and of its parent
                if version.number in (later.number, later.parent):
                    remove(report_file(kb, later.number))
            archive.store_version(kb, erased)
    collect_versions(kb)


def _remade(kb: KnowledgeBase, version: Version, holdings: list[Holding]) -> Version:
    from strata_assets.matches.stored import ensure_matched
    from strata_assets.ontology.versions.advancing import successor_of

    documents = load_profiles(kb, holdings)
    rulings = replace(read_governance(kb), promotions=(), frozen=True)
    remade = successor_of(kb, version, holdings, documents, ensure_matched(kb, holdings, documents), rulings)
    now = remade.transition
    answers = tuple(replace(one, changed_by=()) for one in now.answers)
    transition = replace(version.transition, answers=answers, quarantines=now.quarantines)
    own = {"number": version.number, "parent": version.parent, "created": version.created}
    return replace(remade, **own, decisions=version.decisions, transition=transition)


def _unquoted(transition: Transition, names: Collection[str]) -> Transition:
    """The record of a change quotes the cells that changed."""

    def kept(lines: Collection[str]) -> tuple[str, ...]:
        return tuple(line for line in lines if not any(f" in {name}, page " in line for name in names))

    return replace(
        transition,
        shifts=tuple(replace(one, examples=kept(one.examples)) for one in transition.shifts),
        answers=tuple(
            replace(one, documents=tuple(name for name in one.documents if name not in names))
            for one in transition.answers
        ),
        quarantines=tuple(
            replace(one, reasons=tuple("\n".join(kept(reason.split("\n"))) for reason in one.reasons))
            for one in transition.quarantines
        ),
    )
