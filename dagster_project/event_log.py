"""Dagster's SQLite event log with its connection kept open.

The stock storage builds an engine and syncs the disk for every statement, which costs more than parsing a page.
"""

import sqlite3
from contextlib import AbstractContextManager
from functools import cached_property
from typing import override

import sqlalchemy
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage

BUSY_SECONDS = 120


class KeptOpenEventLog(ConsolidatedSqliteEventLogStorage):
    @cached_property
    def engine(self) -> sqlalchemy.Engine:
        return sqlalchemy.create_engine(
            "sqlite://", creator=self._open, poolclass=sqlalchemy.QueuePool, max_overflow=-1
        )

    @cached_property
    def table_names(self) -> set[str]:
        return set(sqlalchemy.inspect(self.engine).get_table_names())

    def _open(self) -> sqlite3.Connection:
        path = self.get_db_path()  # type: ignore[no-untyped-call]
        connection = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
        # In WAL mode a power cut can then lose the last events, but not the log. The next run records them again.
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA secure_delete = ON")  # a purge deletes previews
        return connection

    @override
    def run_connection(self, run_id: str | None) -> AbstractContextManager[sqlalchemy.Connection]:
        return self.engine.begin()

    @override
    def index_connection(self) -> AbstractContextManager[sqlalchemy.Connection]:
        return self.engine.begin()

    @override
    def has_table(self, table_name: str) -> bool:
        return table_name in self.table_names

    @override
    def dispose(self) -> None:
        self.engine.dispose()
        super().dispose()  # type: ignore[no-untyped-call]
