"""Read-only SQL over a KB's whole warehouse."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import msgspec

from strata_assets.ontology.records import ObjectType, Ontology
from strata_resources.errors import StrataError
from strata_resources.sql_text import quoted
from strata_resources.store import KnowledgeBase
from strata_resources.warehouse import open_warehouse


@dataclass(frozen=True)
class Rows:
    columns: tuple[str, ...]
    rows: list[tuple[object, ...]]


def connect(kb: Path | str) -> duckdb.DuckDBPyConnection:
    """A read-only connection to the release as it is now. An object type needs no `ontology.` before its name."""
    db = open_warehouse(KnowledgeBase.open(kb).warehouse)
    db.execute("SET search_path = 'warehouse.ontology'")
    return db


def read_ontology(db: duckdb.DuckDBPyConnection) -> Ontology:
    [(stored,)] = db.execute("SELECT ontology FROM catalog.ontology").fetchall()
    return msgspec.json.decode(stored, type=Ontology)


def row_order(view: ObjectType) -> str:
    """An ORDER BY list that is the same in every release: by key, or for a listing by page."""
    columns = ["_source_document", "_source_page"] if view.kind == "listing" else view.key
    return ", ".join(map(quoted, [*columns, "_row_id"]))


def sql(query: str, kb: Path | str, parameters: Sequence[object] = ()) -> Rows:
    """The rows of the query's last statement. Nothing can be written, and no other file read."""
    with connect(kb) as db:
        try:
            if not db.extract_statements(query):
                raise StrataError("The query is empty. Try: strata sql 'from catalog.types'")
            result = db.execute(query, parameters)
            return Rows(tuple(column[0] for column in result.description), result.fetchall())
        except duckdb.Error as error:
            raise StrataError(str(error)) from None
