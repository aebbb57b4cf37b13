"""Publishes a version: builds the warehouse aside, audits it, and switches to it with its dbt project."""

import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import duckdb

from strata_assets.ontology.versions.archive import published_number, version_numbers
from strata_assets.ontology.versions.governance import read_governance
from strata_assets.ontology.versions.records import Version
from strata_assets.ontology.versions.views import Database
from strata_assets.release.changes import write_report
from strata_assets.release.dbt import project_files
from strata_assets.release.switching import switch
from strata_assets.release.warehouse import build_warehouse
from strata_resources.errors import StrataError
from strata_resources.files import PARTIAL, remove, replacing
from strata_resources.store import KnowledgeBase

CONNECTION_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "default_block_size": 16384,  # each table fills at least one block, and most tables are tiny
    "threads": 1,  # the statements are many and small, so more threads only spin
    "storage_compatibility_version": "v1.2.0",  # the default is a format that only DuckDB 2 opens
}

type Connect = Callable[[Path], AbstractContextManager[Database]]


def connect_new(path: Path) -> Database:
    return duckdb.connect(path, config=CONNECTION_CONFIG)


def publish(kb: KnowledgeBase, version: Version, connect: Connect = connect_new) -> None:
    """Readers and dbt see the release before, whole, until they see this one."""
    _refuse_stale(kb, version)
    built = kb.root / f"{PARTIAL}{secrets.token_hex(6)}.duckdb"
    try:
        with replacing(built) as aside, connect(aside) as db:  # on the disk, whole, before anything leads to it
            build_warehouse(db, kb, version)
        files = project_files(version)
        _refuse_stale(kb, version)  # again, since the build took time
        write_report(kb, version)
        switch(kb, built, files)
    finally:
        remove(built)


def _refuse_stale(kb: KnowledgeBase, version: Version) -> None:
    pinned, published = read_governance(kb).rolled_back_to, published_number(kb)
    if pinned not in (None, version.number):
        raise StrataError(f"Version {version.number} was not published: the KB is rolled back to version {pinned}.")
    if pinned is None and published in version_numbers(kb) and published not in (version.parent, version.number):
        raise StrataError(
            f"Version {version.number} was not published: it does not follow version {published}, "
            "which is the published one. Run again."
        )
