"""The last look at a warehouse before it is published."""

from collections.abc import Iterator

import pyarrow as pa

from strata_assets.ontology.model import COUNT
from strata_assets.ontology.records import Ontology
from strata_assets.ontology.sql import stagings
from strata_assets.ontology.versions.catalog import Record, columns_of, table_of
from strata_assets.ontology.versions.rules import breaches
from strata_assets.ontology.versions.views import Database, typed_name
from strata_resources.errors import StrataError
from strata_resources.sql_text import quoted

FINDINGS = columns_of("kind place", count=COUNT, finding=pa.string())

UNBALANCED = """
SELECT table_id, abs(cells - ("values" + totals + headers_and_labels + set_aside)) AS gap, 'cells' FROM catalog.tables
WHERE gap > 0
UNION ALL
SELECT table_id, abs(facts - (published + totals + history + overflow)) AS gap, 'facts' FROM catalog.accounts
WHERE gap > 0
ORDER BY ALL
"""


def audit(db: Database, ontology: Ontology) -> pa.Table:
    """The findings that do not block a release. A broken key or link does, and raises StrataError."""
    broken = [fault for view in ontology.types for fault in breaches(db, view, ontology, _view)]
    if broken:
        raise StrataError("The new version was not published, and the release is as it was.\n" + "\n".join(broken))
    return table_of(FINDINGS, [*_failed_casts(db, ontology), *_unbalanced(db)])


def _view(name: str) -> str:
    return f"ontology.{quoted(name)}"


def _failed_casts(db: Database, ontology: Ontology) -> Iterator[Record]:
    listed = "SELECT table_name, column_name, data_type FROM duckdb_columns() WHERE schema_name = 'typed'"
    stored = {(table, column): _spelling(data_type) for table, column, data_type in db.execute(listed).fetchall()}
    for owner, backing in stagings(ontology):
        data_types = {one.name: _spelling(one.data_type) for one in owner.properties}
        for column, name in backing.columns.items():
            if stored[backing.name, column] == data_types[name]:
                continue
            lost = f"count({quoted(column)}) - count(TRY_CAST({quoted(column)} AS {data_types[name]}))"
            [(count,)] = db.execute(f"SELECT {lost} FROM {typed_name(backing)}").fetchall()
            if count:
                finding = f"{count} values of {typed_name(backing)} are not {data_types[name]}, and are NULL"
                yield {"kind": "cast", "place": f"{owner.name}.{name}", "count": count, "finding": finding}


def _spelling(data_type: str) -> str:
    return data_type.replace(" ", "")


def _unbalanced(db: Database) -> Iterator[Record]:
    for table_id, gap, what in db.execute(UNBALANCED).fetchall():
        yield {"kind": "ledger", "place": table_id, "count": gap, "finding": f"its ledger is out by {gap} {what}"}
