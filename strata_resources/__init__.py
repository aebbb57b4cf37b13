"""The outside world: the KB folder, the warehouse, OCR, MinerU, the embedder and Claude."""

import os

# Before pyarrow or DuckDB: they load the system's C++ library, which some Pythons' SQLite finds too old.
import sqlite3  # noqa: F401

# The libraries read these when they are imported, and every part of Strata imports this package first.
os.environ.update(
    DAGSTER_DISABLE_TELEMETRY="1",
    DO_NOT_TRACK="1",
    GX_ANALYTICS_ENABLED="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    ORT_DISABLE_TELEMETRY="1",
)
