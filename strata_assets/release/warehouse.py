"""Fills a new DuckDB file with a version. The file names no other file, and not itself."""

import pyarrow as pa

from strata_assets.ontology.records import Ontology
from strata_assets.ontology.sql import staging_select, stagings, type_select
from strata_assets.ontology.versions.archive import load_relation
from strata_assets.ontology.versions.records import Version
from strata_assets.ontology.versions.views import Database, registered, typed_name
from strata_assets.release.audit import audit
from strata_assets.release.catalog import version_tables
from strata_resources.sql_text import literal, quoted
from strata_resources.store import KnowledgeBase

SCHEMAS = ("ontology", "staging", "typed", "provenance", "overflow", "raw_extracted", "catalog")


def build_warehouse(db: Database, kb: KnowledgeBase, version: Version) -> None:
    """Raises StrataError, and commits nothing, when the audit finds a broken key or link."""
    db.begin()
    for schema in SCHEMAS:
        db.execute(f"CREATE SCHEMA {schema}")
    for name, file in version.relations.items():
        _create_table(db, name, load_relation(kb, file))
    for name, table in version_tables(version).items():
        _create_table(db, name, table)
    _create_views(db, version.ontology)
    _create_table(db, "catalog.audit", audit(db, version.ontology))
    db.commit()


def _create_table(db: Database, name: str, rows: pa.Table) -> None:
    schema, _, table = name.partition(".")
    with registered(db, {"_rows": rows}):
        db.execute(f"CREATE TABLE {schema}.{quoted(table)} AS FROM _rows")


def _create_views(db: Database, ontology: Ontology) -> None:
    for owner, backing in stagings(ontology):
        db.execute(f"CREATE VIEW staging.stg_{backing.name} AS {staging_select(owner, backing, typed_name(backing))}")
    for view in ontology.types:
        name = f"ontology.{quoted(view.name)}"
        db.execute(f"CREATE VIEW {name} AS {type_select(view, lambda backing: f'staging.stg_{backing.name}')}")
        db.execute(f"COMMENT ON VIEW {name} IS {literal(f'{view.description} {view.grain}')}")
