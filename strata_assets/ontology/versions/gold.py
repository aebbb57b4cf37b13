"""The user's gold queries, from gold.toml: asked again of each version, over the documents first answered on."""

import re
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

import duckdb
import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from strata_assets.ontology.versions.comparing import Events
from strata_assets.ontology.versions.records import Answer, Cause, Shift
from strata_assets.ontology.versions.snapshot import Snapshot
from strata_assets.ontology.versions.views import among, registered, scratch_database
from strata_resources.decimals import plain
from strata_resources.errors import StrataError
from strata_resources.sql_text import quoted
from strata_resources.store import KnowledgeBase
from strata_resources.typed_files import read_toml

LONGEST_QUERY = 60  # seconds
MOST_ROWS = 1_000_000
ROWS_KEPT = 20
FLOAT_DIGITS = 12  # an average differs in its last bits with the order of its rows


class GoldQuery(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str
    sql: str


class GoldFile(msgspec.Struct, forbid_unknown_fields=True):
    query: tuple[GoldQuery, ...] = ()


class Result(NamedTuple):
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str | None, ...], ...] = ()
    error: str | None = None


def read_gold(kb: KnowledgeBase) -> tuple[GoldQuery, ...]:
    queries = read_toml(kb.gold_file, GoldFile).query
    if twice := [name for name, count in Counter(query.name for query in queries).items() if count > 1]:
        raise StrataError(f"{kb.gold_file}: two queries are named “{twice[0]}”. Give each its own name.")
    return queries


def types_read(sql: str, *snapshots: Snapshot) -> set[str]:
    """By its words alone, which at worst takes in a type too many."""
    return _words(sql) & {name for snapshot in snapshots for name in snapshot.types}


def _words(sql: str) -> set[str]:
    return set(re.findall(r"\w+", sql.lower()))


def first_answer(query: GoldQuery, new: Snapshot, documents: Iterable[str]) -> Answer:
    result = _ask(query.sql, {name: new.rows(name) for name in types_read(query.sql, new)})
    return _answer(query, tuple(sorted(documents)), result, ())


def ask_again(before: Answer, old: Snapshot, new: Snapshot, shifts: Iterable[Shift], events: Events) -> Answer:
    read = types_read(before.sql, old, new)
    if all(old.inputs.get(name) == new.inputs.get(name) for name in read):
        return msgspec.structs.replace(before, changed_by=())
    old_rows = {name: _credited(old.rows(name), before.documents) for name in read if name in old.types}
    new_rows = {name: _credited(new.rows(name), before.documents, old_rows.get(name)) for name in read & {*new.types}}
    was, now = _ask(before.sql, old_rows), _ask(before.sql, new_rows)
    query = GoldQuery(name=before.name, sql=before.sql)
    if was.error or _agrees(was, now):
        return _answer(query, before.documents, now, ())
    return _answer(query, before.documents, now, _causes(before, read, shifts, events))


def _causes(before: Answer, read: set[str], shifts: Iterable[Shift], events: Events) -> tuple[Cause, ...]:
    """The matcher's own change of mind is not enough: a person has said that this answer matters."""
    words, documents = _words(before.sql), set(before.documents)
    touching = (one for one in shifts if one.object_type in read and ("*" in before.sql or one.property in words))
    causes = {shift.cause for shift in touching} - {"match"}
    recorded: dict[Cause, object] = {
        "removal": events.removed & documents,
        "rereading": events.reread & documents,
        "decision": events.decided,
    }
    return tuple(sorted(causes or [cause for cause, happened in recorded.items() if happened] or ["unexplained"]))


def _credited(rows: pa.Table, documents: Iterable[str], kept: pa.Table | None = None) -> pa.Table:
    """The rows of these documents, and those of `kept`, which a revision may have credited to another."""
    is_theirs = among(rows["_source_document"], documents)
    return rows.filter(is_theirs if kept is None else pc.or_(is_theirs, among(rows["_row_id"], kept["_row_id"])))


def _ask(sql: str, views: Mapping[str, pa.Table]) -> Result:
    with scratch_database() as db:
        db.execute("CREATE SCHEMA ontology; USE ontology")
        for name, rows in views.items():
            with registered(db, {"_rows": rows}):
                db.execute(f"CREATE TABLE {quoted(name)} AS FROM _rows ORDER BY _row_id")
        deadline = threading.Timer(LONGEST_QUERY, db.interrupt)
        deadline.start()
        try:
            if [statement.type for statement in db.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
                return Result(error="It must be one SELECT.")
            found = db.execute(sql).fetchmany(MOST_ROWS + 1)
        except duckdb.InterruptException:
            return Result(error=f"It took over {LONGEST_QUERY} seconds.")
        except duckdb.Error as error:
            return Result(error=str(error).splitlines()[0])
        finally:
            deadline.cancel()
        if len(found) > MOST_ROWS:
            return Result(error=f"It gives over {MOST_ROWS:,} rows.")
        return Result(tuple(column[0] for column in db.description), tuple(tuple(map(_text, row)) for row in found))


def _text(value: object) -> str | None:
    """Equal for equal numbers, whatever their types."""
    if isinstance(value, float):
        value = Decimal(f"{value:.{FLOAT_DIGITS}g}")
    if isinstance(value, Decimal):
        return plain(value)
    return None if value is None else str(value)


def _agrees(was: Result, now: Result) -> bool:
    """The order of rows does not count, nor does a column that `select *` has gained."""
    if was.columns == now.columns:
        return Counter(was.rows) == Counter(now.rows)
    if not set(was.columns) <= set(now.columns):
        return False
    positions = [now.columns.index(name) for name in was.columns]
    return Counter(was.rows) == Counter(tuple(row[position] for position in positions) for row in now.rows)


def _answer(query: GoldQuery, documents: tuple[str, ...], result: Result, causes: tuple[Cause, ...]) -> Answer:
    return Answer(
        name=query.name,
        sql=query.sql,
        documents=documents,
        columns=result.columns,
        rows=tuple(sorted(result.rows, key=repr)[:ROWS_KEPT]),
        changed_by=causes,
        error=result.error,
    )
