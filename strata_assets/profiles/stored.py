"""Profiles in the KB, and the keys that lead from a document to all the work done on it."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from strata_assets.documents.registry import Entry, read_registry
from strata_assets.documents.stored import document_key, is_read, load_summary, read_entries
from strata_assets.profiles.corrections import Corrections, read_corrections
from strata_assets.profiles.records import DocumentProfile
from strata_assets.profiles.renamings import Renamings, find_heirs, ids_in
from strata_assets.tables.stored import ensure_cut, load_tables, tables_key
from strata_resources.files import code_version, digest, read_json, write_bytes, write_json
from strata_resources.store import KnowledgeBase

CODE = code_version(Path(__file__).parent)


class Holding(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A document with the keys of its stored work. A duplicate has none, and a failure none past its reading."""

    entry: Entry
    failure: str | None = None
    document_key: str | None = None  # for documents.stored.load_summary and load_document
    tables_key: str | None = None  # for tables.stored.load_tables
    profile_key: str | None = None  # for load_profile

    @property
    def status(self) -> str:
        return "duplicate" if self.entry.duplicate_of else "failed" if self.failure else "read"

    @property
    def reason(self) -> str | None:
        return f"it is a copy of {self.entry.duplicate_of}" if self.entry.duplicate_of else self.failure


def read_renamings(kb: KnowledgeBase) -> Renamings:
    return read_json(kb.renamings_file, Renamings) if kb.renamings_file.exists() else Renamings()


def learn_renamings(kb: KnowledgeBase, old: Iterable[Holding], new: Iterable[Holding]) -> bool:
    """Records what became of the ids of documents that were profiled again. Returns whether that is news."""
    keys = {(one.entry.name, one.entry.file): one.profile_key for one in old}
    readings = (
        (load_profile(kb, before), load_profile(kb, one.profile_key))
        for one in new
        if one.profile_key and (before := keys.get((one.entry.name, one.entry.file))) and before != one.profile_key
    )
    known, corrections = read_renamings(kb), corrections_of(kb)
    learnt = known.then(find_heirs(readings, corrections), corrections)
    if learnt != known:
        write_json(kb.renamings_file, learnt)
    return learnt != known


def forget_unused_renamings(kb: KnowledgeBase, holdings: Iterable[Holding]) -> None:
    """An id quotes titles and headers, so a purge must reach these too. An ignored family has no id in use."""
    if (known := read_renamings(kb)).heirs:
        needed = ids_in(load_profiles(kb, holdings)) | {one.name for one in corrections_of(kb).family if one.ignore}
        kept = {former: tuple(filter(needed.__contains__, heirs)) for former, heirs in known.heirs.items()}
        write_json(kb.renamings_file, Renamings({one: own for one, own in kept.items() if own}, known.corrected))


def corrections_of(kb: KnowledgeBase) -> Corrections:
    return read_renamings(kb).applied(read_corrections(kb.corrections_file))


def holding_of(kb: KnowledgeBase, entry: Entry, corrections: Corrections) -> Holding:
    """The keys as far as they are known: those past the reading depend on what it found."""
    if not entry.is_readable:
        return Holding(entry=entry, failure=entry.refusal)
    key = document_key(kb, entry)
    if not is_read(kb, key):
        return Holding(entry=entry, document_key=key)
    summary = load_summary(kb, key)
    if summary.failure:
        return Holding(entry=entry, document_key=key, failure=summary.failure)
    tables = tables_key(entry.name, summary.content)
    profile = digest(tables, corrections.for_document(entry.name), CODE)[:32]
    return Holding(entry=entry, document_key=key, tables_key=tables, profile_key=profile)


def is_profiled(kb: KnowledgeBase, key: str) -> bool:
    return _profile_file(kb, key).exists()


def load_profile(kb: KnowledgeBase, key: str) -> DocumentProfile:
    return msgspec.msgpack.decode(_profile_file(kb, key).read_bytes(), type=DocumentProfile)


def load_profiles(kb: KnowledgeBase, holdings: Iterable[Holding]) -> list[DocumentProfile]:
    return [load_profile(kb, holding.profile_key) for holding in holdings if holding.profile_key]


def ensure_profiled(kb: KnowledgeBase, entry: Entry, corrections: Corrections) -> Holding:
    """Does whatever is still missing of the document's own three stages."""
    if entry.is_readable:
        ensure_cut(kb, entry)
    holding = holding_of(kb, entry, corrections)
    if holding.tables_key and holding.profile_key and not is_profiled(kb, holding.profile_key):
        from strata_assets.profiles.profiling import profile_document

        profile = profile_document(load_tables(kb, holding.tables_key), corrections.for_document(entry.name))
        write_bytes(_profile_file(kb, holding.profile_key), msgspec.msgpack.encode(profile))
    return holding


def complete_holdings(kb: KnowledgeBase) -> list[Holding]:
    """The KB's documents, each with all its work stored. What another run has just added is finished here."""
    entries, corrections = read_registry(kb), corrections_of(kb)
    list(read_entries(kb, entries))
    return [ensure_profiled(kb, entry, corrections) for entry in entries]


def unmatched_corrections(kb: KnowledgeBase) -> list[str]:
    """The corrections that no document used. While some document waits for its profile, none can be told."""
    renamings, written = read_renamings(kb), read_corrections(kb.corrections_file)
    corrections = renamings.applied(written)
    keys = [key for entry in read_registry(kb) if (key := holding_of(kb, entry, corrections).profile_key)]
    if not all(is_profiled(kb, key) for key in keys):
        return []
    stored = (msgspec.msgpack.decode(_profile_file(kb, key).read_bytes(), type=_Used) for key in keys)
    used = {one for document in stored for one in document.corrections_used}
    used |= {one.describe() for one in written.family if any(c.describe() in used for c in renamings.spread(one))}
    return written.unmatched(used)


class _Used(msgspec.Struct):
    """A stored profile, less what takes time to decode."""

    corrections_used: tuple[str, ...] = ()


def _profile_file(kb: KnowledgeBase, key: str) -> Path:
    return kb.profiles / f"{key}.msgpack"
