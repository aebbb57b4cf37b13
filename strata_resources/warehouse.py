"""Reading a published warehouse."""

from pathlib import Path

import duckdb

from strata_resources.errors import no_release
from strata_resources.sql_text import literal


def open_warehouse(path: Path) -> duckdb.DuckDBPyConnection:
    """A read-only connection to the release as it is now, with no access to any other file."""
    if not path.is_file():
        raise no_release(path.parent)
    # connect(path) would give the old release for as long as this process holds any connection to it.
    db = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": ""})
    db.execute(f"ATTACH {literal(str(path))} AS warehouse (READ_ONLY)")
    db.execute("USE warehouse")
    db.execute("SET enable_external_access = false")
    return db
