"""Profiles in the KB, and the keys that lead from a document to all the work done on it."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from strata_assets.documents.registry import Entry, read_registry
from strata_assets.documents.stored import document_key, is_read, load_summary, read_entries
from strata_assets.profiles.corrections import Corrections, read_corrections
from strata_assets.profiles.records import DocumentProfile
from strata_assets.tables.stored import ensure_cut, load_tables, tables_key
from strata_resources.files import code_version, digest, write_bytes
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
    entries, corrections = read_registry(kb), read_corrections(kb.corrections_file)
    list(read_entries(kb, entries))
    return [ensure_profiled(kb, entry, corrections) for entry in entries]


def unmatched_corrections(kb: KnowledgeBase) -> list[str]:
    """The corrections that no document used. While some document waits for its profile, none can be told."""
    corrections = read_corrections(kb.corrections_file)
    keys = [key for entry in read_registry(kb) if (key := holding_of(kb, entry, corrections).profile_key)]
    if not all(is_profiled(kb, key) for key in keys):
        return []
    used = (msgspec.msgpack.decode(_profile_file(kb, key).read_bytes(), type=_Used).corrections_used for key in keys)
    return corrections.unmatched(one for some in used for one in some)


class _Used(msgspec.Struct):
    """A stored profile, less what takes time to decode."""

    corrections_used: tuple[str, ...] = ()


def _profile_file(kb: KnowledgeBase, key: str) -> Path:
    return kb.profiles / f"{key}.msgpack"
