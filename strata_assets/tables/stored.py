"""Raw tables in the KB: a folder for each document, with a Parquet file and a context file for each table."""

from pathlib import Path

import msgspec

from strata_assets.documents.registry import Entry
from strata_assets.documents.stored import document_key, ensure_read, load_document
from strata_assets.tables.records import DocumentTables, RawTable
from strata_resources.files import code_version, digest, read_json, replacing
from strata_resources.store import KnowledgeBase

CODE = code_version(Path(__file__).parent)


def tables_key(name: str, content: str) -> str:
    return digest(name, content, CODE)[:32]


def is_cut(kb: KnowledgeBase, key: str) -> bool:
    return (kb.tables / key).exists()


def table_ids(kb: KnowledgeBase, key: str) -> list[str]:
    return read_json(kb.tables / key / "index.json", list[str])


def load_tables(kb: KnowledgeBase, key: str) -> DocumentTables:
    return msgspec.msgpack.decode((kb.tables / key / "cells.msgpack").read_bytes(), type=DocumentTables)


def parquet_file(kb: KnowledgeBase, key: str, position: int) -> Path:
    return kb.tables / key / f"{position}.parquet"


def ensure_cut(kb: KnowledgeBase, entry: Entry) -> str | None:
    """The key of the document's stored tables, or None when it could not be read."""
    summary = ensure_read(kb, entry)
    if summary.failure:
        return None
    key = tables_key(entry.name, summary.content)
    if not is_cut(kb, key):
        cut_document(kb, entry.name, document_key(kb, entry), key)
    return key


def cut_document(kb: KnowledgeBase, name: str, checkpoint: str, key: str) -> None:
    import pyarrow.parquet as pq

    from strata_assets.tables.cutting import cut_tables
    from strata_assets.tables.printed import as_arrow

    cut = cut_tables(name, load_document(kb, checkpoint))
    with replacing(kb.tables / key) as folder:
        folder.mkdir()
        for position, table in enumerate(cut.tables):
            pq.write_table(as_arrow(table), folder / f"{position}.parquet")
            (folder / f"{position}.json").write_bytes(_context_json(table))
        (folder / "cells.msgpack").write_bytes(msgspec.msgpack.encode(cut))
        (folder / "index.json").write_bytes(msgspec.json.encode([table.table_id for table in cut.tables]))


def _context_json(table: RawTable) -> bytes:
    described = msgspec.structs.asdict(table)
    del described["cells"]
    return msgspec.json.format(msgspec.json.encode(described))
