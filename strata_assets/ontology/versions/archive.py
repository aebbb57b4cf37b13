"""Versions in the KB. Each is one JSON file; its tables are Parquet files named by content, so versions share them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from strata_assets.ontology.versions.governance import read_governance
from strata_assets.ontology.versions.records import Version
from strata_assets.profiles.stored import Holding
from strata_resources.errors import StrataError
from strata_resources.files import read_json, write_bytes, write_json
from strata_resources.store import KnowledgeBase
from strata_resources.warehouse import open_warehouse

if TYPE_CHECKING:
    import pyarrow as pa


def version_numbers(kb: KnowledgeBase) -> list[int]:
    return sorted(int(file.stem) for file in kb.versions.glob("[0-9]*.json"))


def version_file(kb: KnowledgeBase, number: int) -> Path:
    return kb.versions / f"{number}.json"


def load_version(kb: KnowledgeBase, number: int) -> Version:
    if not version_file(kb, number).exists():
        kept = ", ".join(map(str, version_numbers(kb))) or "none"
        raise StrataError(f"{kb.root} has no version {number}. It keeps: {kept}.")
    return read_json(version_file(kb, number), Version)


def store_version(kb: KnowledgeBase, version: Version) -> None:
    write_json(version_file(kb, version.number), version)


def active_version(kb: KnowledgeBase) -> Version | None:
    """The version that ought to be published now."""
    if (pinned := read_governance(kb).rolled_back_to) is not None:
        return load_version(kb, pinned)
    return load_version(kb, read_json(_active_file(kb), int)) if _active_file(kb).exists() else None


def activate(kb: KnowledgeBase, number: int) -> None:
    if not _active_file(kb).exists() or read_json(_active_file(kb), int) != number:
        write_json(_active_file(kb), number)


def published_number(kb: KnowledgeBase) -> int | None:
    """The version that readers see. The warehouse itself is asked, so no crash can leave the answer stale."""
    return stamp[0] if (stamp := published_stamp(kb)) else None


def published_stamp(kb: KnowledgeBase) -> tuple[int, str, str] | None:
    """The warehouse's version, digest and code version; None when it is missing or damaged, and so to be rebuilt."""
    import duckdb

    if not kb.warehouse.is_file():
        return None
    try:
        with open_warehouse(kb.warehouse) as db:
            return db.execute("SELECT version, digest, built_by FROM catalog.ontology").fetchone()
    except duckdb.Error:
        return None


def relations_folder(kb: KnowledgeBase) -> Path:
    return kb.versions / "relations"


def store_relation(kb: KnowledgeBase, table: pa.Table) -> str:
    import pyarrow as pa
    import pyarrow.parquet as pq

    sink = pa.BufferOutputStream()
    pq.write_table(table.combine_chunks(), sink, compression="zstd", write_statistics=False)
    content = sink.getvalue().to_pybytes()
    file = relations_folder(kb) / f"{hashlib.sha256(content).hexdigest()[:32]}.parquet"
    if not file.exists():
        write_bytes(file, content)
    return file.name


def load_relation(kb: KnowledgeBase, file: str) -> pa.Table:
    import pyarrow.parquet as pq

    with pq.ParquetFile(relations_folder(kb) / file) as stored:
        return stored.read(use_threads=False)


def document_changes(old: Iterable[Holding], new: Iterable[Holding]) -> tuple[set[str], set[str], set[str]]:
    """The names of the read documents that were added, removed, and replaced, corrected or read again."""
    was, now = ({one.entry.name: one.profile_key for one in side if one.profile_key} for side in (old, new))
    return now.keys() - was, was.keys() - now, {name for name in was.keys() & now if was[name] != now[name]}


def _active_file(kb: KnowledgeBase) -> Path:
    return kb.versions / "active.json"
