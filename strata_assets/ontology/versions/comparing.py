"""The generated gold queries: every number that was published is looked for again, by the cell that prints it.

This is stricter than asking each column's sum over each old document, since two errors cannot cancel.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import pyarrow as pa

from strata_assets.ontology.model import TEXT
from strata_assets.ontology.records import ObjectType
from strata_assets.ontology.versions.records import Cause, Move, Shift
from strata_assets.ontology.versions.snapshot import Snapshot
from strata_assets.ontology.versions.views import measures, registered
from strata_resources.decimals import plain
from strata_resources.sql_text import literal, quoted

MOST_EXAMPLES = 5
NUMBERS = pa.schema(
    {"object_type": TEXT, "row_id": TEXT, "period": TEXT, "property": TEXT, "value": pa.decimal128(38, 12)}
)
CELL = "concat_ws('|', table_id, cell)"
PLACEMENTS = f"""
SELECT {CELL} AS cell, document, page, text, status, object_type, property, value, period, match_factor
FROM {{side}}_cells LEFT JOIN {{side}}_numbers USING (object_type, row_id, property)
WHERE role = 'value' AND factor IS NOT NULL
  AND (object_type IN (FROM {{side}}_views) OR status = 'superseded')
UNION ALL BY NAME
SELECT {CELL} AS cell, document, page, text, if(candidate IS NULL, 'conflict', 'overflow') AS status
FROM {{side}}_overflow
"""
DIFFERENCE = "FROM ((FROM {}) EXCEPT ALL (FROM {})) WHERE document NOT IN (FROM added) ORDER BY ALL"
COMPLETIONS = """
SELECT object_type, property, count(*)
FROM new_numbers
SEMI JOIN old_rows USING (object_type, row_id)
SEMI JOIN old_numbers USING (object_type, property)
SEMI JOIN (FROM new_cells WHERE role = 'value' AND document IN (FROM added)) USING (object_type, row_id, property)
ANTI JOIN old_numbers AS filled USING (object_type, row_id, property)
GROUP BY ALL
"""
IN_VIEW = ("standing", "reprint", "rounded")
BY_STATUS: dict[str, Cause] = {
    "reprint": "reprint",
    "rounded": "reprint",
    "superseded": "revision",
    "conflict": "conflict",
}


@dataclass(frozen=True)
class Events:
    """What is on record between two versions."""

    added: frozenset[str]
    removed: frozenset[str]
    reread: frozenset[str]
    decided: bool


class Placement(NamedTuple):
    """Where a printed number stands in one version."""

    cell: str
    document: str
    page: int
    text: str
    status: str
    object_type: str
    property: str
    value: Decimal | None
    period: str | None
    match_factor: str | None

    def column(self) -> tuple[str, str]:
        return self.object_type, self.property

    def as_printed(self) -> Decimal | None:
        """What must not change when a value moves to a column of another unit."""
        return self.value and round(self.value / Decimal(self.match_factor or 1), 6)

    def likeness(self, other: Placement) -> tuple[bool, ...]:
        return self.as_printed() == other.as_printed(), self.period == other.period, self.column() == other.column()


class Difference(NamedTuple):
    before: Placement | None
    after: Placement | None
    cause: Cause


def compare(old: Snapshot, new: Snapshot, events: Events) -> tuple[tuple[Shift, ...], tuple[Move, ...]]:
    """How the published numbers of the documents that were there before have changed, and why."""
    tables = _side("old", old, new) | _side("new", new, old) | {"added": _names(events.added)}
    sides = "WITH " + ", ".join(f"{side} AS ({PLACEMENTS.format(side=side)})" for side in ("old", "new"))
    cells: dict[str, tuple[list[Placement], list[Placement]]] = defaultdict(lambda: ([], []))
    with registered(old.db, tables):
        for position, order in enumerate([("old", "new"), ("new", "old")]):
            for row in old.db.execute(f"{sides} {DIFFERENCE.format(*order)}").fetchall():
                cells[row[0]][position].append(Placement(*row))
        completions = old.db.execute(COMPLETIONS).fetchall()
    differences = [one for gone, came in cells.values() for one in _differences(gone, came, events)]
    published = {(view.name, one.name) for view in old.ontology.types for one in view.properties}
    shifts = [*_shifts(differences, published)] + [
        Shift(object_type=view, property=name, cause="completion", values=count, examples=())
        for view, name, count in completions
    ]
    return tuple(sorted(shifts, key=lambda one: (one.object_type, one.property, one.cause))), _moves(differences)


def _side(side: str, snapshot: Snapshot, other: Snapshot) -> dict[str, pa.Table]:
    views = [view for view in snapshot.differing(other) if view.kind != "history" and measures(view)]
    numbers = pa.concat_tables([NUMBERS.empty_table(), *(_numbers(snapshot, view) for view in views)])
    return {
        f"{side}_cells": snapshot.relation("provenance.cells"),
        f"{side}_overflow": snapshot.relation("overflow.facts"),
        f"{side}_views": _names(view.name for view in views),
        f"{side}_numbers": numbers,
        f"{side}_rows": numbers.select(["object_type", "row_id"]),
    }


def _numbers(snapshot: Snapshot, view: ObjectType) -> pa.Table:
    rows, names = snapshot.rows(view.name), [one.name for one in measures(view)]
    values = ", ".join(f"TRY_CAST({quoted(name)} AS DECIMAL(38, 12))" for name in names)
    select = f"""
        SELECT {literal(view.name)} AS object_type, _row_id AS row_id,
            {"period" if "period" in rows.column_names else "NULL"}::VARCHAR AS period,
            unnest([{", ".join(map(literal, names))}]) AS property, unnest([{values}]) AS value
        FROM _rows
    """
    with registered(snapshot.db, {"_rows": rows}):
        return snapshot.db.sql(f"FROM ({select}) WHERE value IS NOT NULL").to_arrow_table().cast(NUMBERS)


def _names(names: Iterable[str]) -> pa.Table:
    return pa.table({"name": pa.array(list(names), TEXT)})


def _differences(gone: list[Placement], came: list[Placement], events: Events) -> Iterator[Difference]:
    """Pairs the old and new places of one cell. There are several when it spans rows, or prints several values."""
    gains = [one for one in came if one.status == "standing"]
    others = [one for one in came if one.status != "standing"]
    for before in (one for one in gone if one.status == "standing"):
        candidates = gains or others
        after = max(candidates, key=before.likeness, default=None)
        if after and after.status == "standing":
            gains.remove(after)
            if (after.column(), after.value, after.period) == (before.column(), before.value, before.period):
                continue
        yield Difference(before, after, _own_cause(before, events) or _cause_of_loss(before, after, events))
    waited = next((one for one in gone if one.status != "standing"), None)
    for after in gains:
        yield Difference(waited, after, _own_cause(after, events) or _cause_of_gain(waited, events))


def _own_cause(placement: Placement, events: Events) -> Cause | None:
    if placement.document in events.removed:
        return "removal"
    return "rereading" if placement.document in events.reread else None


def _cause_of_loss(before: Placement, after: Placement | None, events: Events) -> Cause:
    is_exact = after is not None and after.status in ("standing", "reprint")
    if after and is_exact and after.as_printed() != before.as_printed():
        return "unexplained"  # not even a decision changes what a cell says
    if after and after.status in BY_STATUS:
        return BY_STATUS[after.status]
    if events.decided:
        return "decision"
    # Evidence may move a value. It may not lose it, demote it, redate it, or give it a new unit under the old name.
    is_moved = after and is_exact and after.column() != before.column() and after.period == before.period
    return "match" if is_moved else "unexplained"


def _cause_of_gain(waited: Placement | None, events: Events) -> Cause:
    """Why a number of an unchanged document now counts. `waited` is where it was."""
    if waited is None:
        return "unexplained"
    return "removal" if events.removed else "rereading" if events.reread else "decision" if events.decided else "match"


def _shifts(differences: list[Difference], published: set[tuple[str, str]]) -> Iterator[Shift]:
    grouped: dict[tuple[str, str, Cause], list[Difference]] = defaultdict(list)
    for one in differences:
        columns = {side.column() for side in (one.before, one.after) if side and side.status == "standing"}
        for view, name in columns & published:
            grouped[view, name, one.cause].append(one)
    for (view, name, cause), found in grouped.items():
        examples = tuple(map(_example, found[:MOST_EXAMPLES]))
        yield Shift(object_type=view, property=name, cause=cause, values=len(found), examples=examples)


def _example(difference: Difference) -> str:
    cell = difference.before or difference.after
    assert cell
    printed = f"“{' '.join(cell.text.split())}” in {cell.document}, page {cell.page}"
    return f"{printed}: {_where(difference.before)} → {_where(difference.after)}"


def _where(placement: Placement | None) -> str:
    if placement is None:
        return "absent"
    if placement.status in IN_VIEW:
        value = "NULL" if placement.value is None else plain(placement.value)
        details = [f"{value} in {'.'.join(placement.column())}", placement.period and f"for {placement.period}"]
        return " ".join(filter(None, details)) + ("" if placement.status == "standing" else ", as a reprint")
    return "superseded" if placement.status == "superseded" else "in overflow"


def _moves(differences: list[Difference]) -> tuple[Move, ...]:
    moved = Counter(
        (*before.column(), *after.column())
        for before, after, _ in differences
        if before and after and before.status == "standing" and after.status in IN_VIEW
        if before.column() != after.column()
    )
    return tuple(
        Move(old_type=old_type, old_property=old, new_type=new_type, new_property=new, values=count)
        for (old_type, old, new_type, new), count in sorted(moved.items())
    )
