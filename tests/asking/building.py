"""A KB that holds only a warehouse, made from a few lines of text."""

import duckdb
import msgspec

from strata_assets.ontology.records import Ontology
from strata_assets.ontology.sql import staging_select, stagings, type_select
from strata_assets.ontology.synthesis import synthesize
from strata_assets.ontology.versions.catalog import DOCUMENTS, TABLES, table_of
from strata_resources.files import replacing
from strata_resources.store import KnowledgeBase
from tests.ontology.building import matched


def publish(folder, *documents, version=1, unreconciled=()):
    """`documents` come from tests.profiled."""
    kb = KnowledgeBase.create(folder)
    model = synthesize(documents, matched(documents), Ontology(), frozenset(), False)
    about = [
        {"document": one.document, "subject": one.issue.subject, "title": one.issue.title, "issue_date": one.issue.date}
        for one in documents
    ]
    tables = [
        {"table_id": one.table_id, "document": one.document, "title": one.title, "page": 1}
        | {"mismatches": int(one.document in unreconciled)}
        for document in documents
        for one in document.profiles
    ]
    catalog = {"catalog.documents": table_of(DOCUMENTS, about), "catalog.tables": table_of(TABLES, tables)}
    with replacing(kb.warehouse) as aside, duckdb.connect() as db:
        db.execute(f"attach '{aside}' as built (block_size 16384); use built")
        for schema in ("ontology", "typed", "staging", "provenance", "overflow", "catalog"):
            db.execute(f"create schema {schema}")
        for name, relation in (model.relations | catalog).items():
            db.register("relation", relation)
            db.execute(f"create table {name} as from relation")
        stored = msgspec.json.encode(model.ontology).decode()
        db.execute("create table catalog.ontology as select ? as version, ? as ontology", [version, stored])
        for owner, backing in stagings(model.ontology):
            db.execute(
                f"create view staging.{backing.name} as {staging_select(owner, backing, f'typed.{backing.name}')}"
            )
        for one in model.ontology.types:
            db.execute(f"create view ontology.{one.name} as {type_select(one, lambda b: f'staging.{b.name}')}")
    return folder
