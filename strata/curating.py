"""Removes documents from a KB, and reads them again."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from strata.running import Progress, Run, launched, refresh
from strata_assets.documents.intake import with_duplicates_marked
from strata_assets.documents.registry import Entry, read_registry, write_registry
from strata_assets.documents.stored import document_cache
from strata_resources import files
from strata_resources.activity import Activity
from strata_resources.errors import StrataError, did_you_mean
from strata_resources.sources import absolute
from strata_resources.store import KnowledgeBase


def remove(
    documents: Iterable[str], kb: Path | str, *, purge: bool = False, on_progress: Progress | None = None
) -> Run:
    """Retires documents, their duplicates, and all that came only from them. Running one again brings it back.

    `purge` also erases the stored file, and its cells from every kept version and cache.
    """
    from dagster_project.purging import known_entries, mark_for_erasure

    def retire(opened: KnowledgeBase, _: Activity) -> None:
        entries = read_registry(opened)
        leaving = _chosen(documents, known_entries(opened) if purge else entries)
        erased = {entry.file for entry in leaving if entry.file} if purge else set()
        if purge:
            mark_for_erasure(opened, leaving)
        names = {entry.name for entry in leaving}
        names |= {entry.name for entry in entries if entry.duplicate_of in names}  # else a copy would keep its rows
        staying = [entry for entry in entries if entry.name not in names and entry.file not in erased]
        write_registry(opened, with_duplicates_marked(staying, entries))

    with launched(KnowledgeBase.open(kb), on_progress) as launcher:
        launcher.write("change", retire)
        return refresh(launcher, [])


def rerun(
    documents: Iterable[str],
    kb: Path | str,
    *,
    parser: Literal["geometric", "mineru"] | None = None,
    on_progress: Progress | None = None,
) -> Run:
    """Reads these documents again, OCR included. A `parser` lasts for them until the next rerun."""

    def mark(opened: KnowledgeBase, _: Activity) -> list[str]:
        entries = read_registry(opened)
        chosen = {entry.duplicate_of or entry.name for entry in _chosen(documents, entries)}
        for entry in entries:
            if entry.name in chosen and entry.file:
                files.remove(document_cache(opened, entry.file))
        again = [replace(one, parser=parser, rereads=one.rereads + 1) if one.name in chosen else one for one in entries]
        write_registry(opened, again)
        return sorted(chosen)

    with launched(KnowledgeBase.open(kb), on_progress) as launcher:
        return refresh(launcher, [], about=launcher.write("change", mark))


def _chosen(patterns: Iterable[str], entries: list[Entry]) -> list[Entry]:
    """Each pattern is a document's name, the path that it was given from, or a wildcard over names."""
    chosen = []
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        found = [one for one in entries if one.name == pattern]
        found = found or [one for one in entries if one.source == absolute(pattern, Path.cwd())]
        found = found or [one for one in entries if fnmatchcase(one.name, pattern)]
        if not found:
            raise StrataError(
                f"The KB has no document {pattern}.{did_you_mean(pattern, (one.name for one in entries))}"
            )
        chosen += found
    return chosen
