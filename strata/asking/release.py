"""One published release, open for questions from any number of threads."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import msgspec

from strata.asking.guard import Guard, Refusal
from strata_assets.ontology.records import Ontology
from strata_resources.errors import StrataError
from strata_resources.sql_text import quoted
from strata_resources.warehouse import open_warehouse

LARGEST_COPY = 10_000_000  # cells; a larger view is read from the file each time


@dataclass(frozen=True)
class Limits:
    seconds: float = 10
    memory_mb: int = 2048
    rows: int = 1000


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    truncated: bool


class Release:
    """The connection can reach no file, and its settings are locked.

    Queries run in an in-memory database whose only schema is `ontology`; the rest is under `warehouse.`.
    """

    def __init__(self, path: Path, limits: Limits) -> None:
        self.limits = limits
        self._lock = threading.Lock()
        self._loaded: set[str] = set()
        try:
            self._db = open_warehouse(path)
            self._db.execute(
                f"USE memory; CREATE SCHEMA ontology; SET memory_limit = '{limits.memory_mb:d}MB';"
                "SET autoload_known_extensions = false; SET GLOBAL python_enable_replacements = false;"
                "SET lock_configuration = true"
            )
            [(version, stored)] = self._db.execute(
                "SELECT version, ontology FROM warehouse.catalog.ontology"
            ).fetchall()
        except duckdb.Error as error:
            raise StrataError(f"{path} cannot be read: {_first_line(error)}") from None
        self.version: int = version
        self.ontology = msgspec.json.decode(stored, type=Ontology)
        self.views = {view.name: view for view in self.ontology.types}
        self.guard = Guard(self.ontology)

    def load(self, views: Iterable[str]) -> None:
        """A view works out which printing of each row stands. That is done once here, and not for each query."""
        for view in (self.views[name] for name in views):
            with self._lock:
                if view.name not in self._loaded:
                    kind = "TABLE" if view.row_count * len(view.properties) <= LARGEST_COPY else "VIEW"
                    name = f"ontology.{quoted(view.name)}"
                    self.fetch(f"CREATE {kind} memory.{name} AS FROM warehouse.{name}")
                    self._loaded.add(view.name)

    def fetch(self, sql: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        """Every row of one of Strata's own queries."""
        return self.run(sql, parameters).rows

    def run(self, sql: str, parameters: Sequence[object] = (), *, most: int | None = None) -> Result:
        with self._db.cursor() as cursor:
            timer = threading.Timer(self.limits.seconds, cursor.interrupt)
            timer.start()
            try:
                cursor.execute(sql, parameters)
                columns = [column[0] for column in cursor.description]
                rows = cursor.fetchall() if most is None else cursor.fetchmany(most + 1)
            except duckdb.InterruptException:
                raise Refusal(f"The query was stopped after {self.limits.seconds:g} seconds.") from None
            except duckdb.OutOfMemoryException:
                raise Refusal(f"The query needs more than {self.limits.memory_mb:,} MB of memory.") from None
            except duckdb.Error as error:
                raise Refusal(f"The query failed: {_first_line(error)}") from None
            finally:
                timer.cancel()
        return Result(columns, rows[:most], most is not None and len(rows) > most)


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
