"""Publishes a version: builds the warehouse aside, audits it, and switches to it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import duckdb

from strata_assets.ontology.versions.records import Version
from strata_assets.ontology.versions.views import Database
from strata_assets.release.warehouse import build_warehouse
from strata_resources.files import replacing
from strata_resources.store import KnowledgeBase

CONNECTION_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "default_block_size": 16384,  # each table fills at least one block, and most tables are tiny
    "storage_compatibility_version": "v1.2.0",  # the default is a format that only DuckDB 2 opens
}

type Connect = Callable[[Path], AbstractContextManager[Database]]


def connect_new(path: Path) -> Database:
    return duckdb.connect(path, config=CONNECTION_CONFIG)


def publish(kb: KnowledgeBase, version: Version, connect: Connect = connect_new) -> None:
    with replacing(kb.warehouse) as aside, connect(aside) as db:
        build_warehouse(db, kb, version)
