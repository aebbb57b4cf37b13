"""Reading a published warehouse."""

from pathlib import Path

import duckdb

from strata_resources.errors import StrataError


def open_warehouse(path: Path) -> duckdb.DuckDBPyConnection:
    """A read-only connection to the release as it is now, with no access to any other file."""
    if not path.is_file():
        raise StrataError(f"{path.parent} has no release yet. Make one with: strata run PDFS --kb {path.parent}")
    # connect(path) would give the old release for as long as this process holds any connection to it.
    db = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": ""})
    literal = str(path).replace("'", "''")
    db.execute(f"ATTACH '{literal}' AS warehouse (READ_ONLY)")
    db.execute("USE warehouse")
    db.execute("SET enable_external_access = false")
    return db
