"""How a type's view is named, read and summed up in DuckDB."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import compress, repeat

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from strata_assets.ontology.records import Backing, ObjectType, Property
from strata_assets.ontology.versions.records import Contents, Slice
from strata_resources.decimals import plain
from strata_resources.files import digest
from strata_resources.sql_text import quoted

type Database = duckdb.DuckDBPyConnection


def scratch_database() -> Database:
    """In memory, with no access to files or the network. Its queries are many and small, so more threads only spin."""
    return duckdb.connect(config={"enable_external_access": False, "temp_directory": "", "threads": 1})


def typed_name(backing: Backing) -> str:
    return f"typed.{backing.name}"


def measures(object_type: ObjectType) -> list[Property]:
    return [one for one in object_type.properties if one.role == "measure"]


def printing_columns(view: ObjectType, measure: str) -> tuple[str, ...]:
    """A measure, and the column that says why a printed cell gave no number."""
    return (measure, *(one.name for one in view.properties if one.of == measure and one.semantic_type == "qualifier"))


def any_filled(columns: Iterable[str]) -> str:
    return " OR ".join(f"{quoted(name)} IS NOT NULL" for name in columns)


def among(column: pa.ChunkedArray, values: Iterable[str] | pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.is_in(column, values if isinstance(values, pa.ChunkedArray) else pa.array(list(values), pa.string()))


@contextmanager
def registered(db: Database, tables: Mapping[str, pa.Table]) -> Iterator[None]:
    for name, table in tables.items():
        db.register(name, table)
    try:
        yield
    finally:
        for name in tables:
            db.unregister(name)


def slicing_columns(view: ObjectType, measure: str) -> tuple[str | None, str | None, str | None]:
    """The view's columns for the fields of a Slice, where it has them."""
    names = {one.name for one in view.properties}
    units = {one.of: one.name for one in view.properties if one.role == "unit"}
    length, basis = (name if name in names else None for name in ("period_length", "basis"))
    return length, units.get(measure, units.get(None)), basis


def contents_of(db: Database, view: ObjectType, rows: pa.Table, inputs: str) -> Contents:
    names = [one.name for one in measures(view)]
    filled = _list(f"count_if({any_filled(printing_columns(view, name))})" for name in names)
    sums = _list(f"sum(TRY_CAST({quoted(name)} AS DECIMAL(38, 9)))" for name in names)
    with registered(db, {"_rows": rows}):
        [(hashed, counts, totals)] = db.execute(f"SELECT sum(hash(_rows)), {filled}, {sums} FROM _rows").fetchall()
    return Contents(
        inputs=inputs,
        hash=digest(rows.column_names, str(hashed))[:32],
        rows=rows.num_rows,
        filled={name: count or 0 for name, count in zip(names, counts, strict=True)},
        sums={name: None if total is None else plain(total) for name, total in zip(names, totals, strict=True)},
        slices=_slices(view, rows),
    )


def _slices(view: ObjectType, rows: pa.Table) -> dict[str, tuple[Slice, ...]]:
    by_measure = {one.name: slicing_columns(view, one.name) for one in measures(view)}
    values = {name: rows[name].to_pylist() for columns in by_measure.values() for name in columns if name}
    slices = {}
    for measure, columns in by_measure.items():
        keys = zip(*(values[name] if name else repeat(None) for name in columns), strict=False)
        found = set(compress(keys, rows[measure].is_valid().to_pylist()))
        slices[measure] = tuple(Slice(*key) for key in sorted(found, key=repr))
    return slices


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"
