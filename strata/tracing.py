"""Leads from a published value back to the cells that it was read from."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from itertools import islice
from pathlib import Path

import duckdb
import msgspec

from strata.querying import connect, read_ontology
from strata_assets.ontology.records import ObjectType, Property
from strata_assets.profiles.numbers import replay
from strata_assets.profiles.records import Reading
from strata_resources.decimals import plain, shown
from strata_resources.errors import StrataError, did_you_mean
from strata_resources.sql_text import NUMERIC, quoted

ORNAMENT = r"[\s\pZ\p{Sc}%()]"  # what a person may leave out when typing a printed number


class Citation(msgspec.Struct):
    """A row of `provenance.cells`."""

    property: str
    role: str
    status: str | None
    document: str
    table_id: str
    page: int
    x0: float | None
    top: float | None
    x1: float | None
    bottom: float | None
    char_start: int | None
    char_end: int | None
    text: str
    decimal_mark: str | None
    brackets_negative: bool | None
    factor: str | None
    part: int | None
    printed_unit: str | None
    correction: str | None
    match_factor: str | None

    def box(self) -> tuple[float, float, float, float] | None:
        if self.x0 is None or self.top is None or self.x1 is None or self.bottom is None:
            return None
        return self.x0, self.top, self.x1, self.bottom

    def number(self, *, scaled: bool = True) -> Decimal | None:
        """What its text gives when it is read again. `scaled` applies both factors."""
        reading = Reading(
            decimal_mark=self.decimal_mark or ".",
            brackets_negative=bool(self.brackets_negative),
            factor=self.scale() if scaled else Decimal(1),
            part=self.part,
            correction=self.correction,
        )
        return replay(self.text, reading)

    def scale(self) -> Decimal:
        return Decimal(self.factor or 1) * Decimal(self.match_factor or 1)


CITATION = ", ".join(map(quoted, Citation.__struct_fields__))


@dataclass(frozen=True)
class Derivation:
    object_type: str
    row_id: str
    property: str
    value: object
    unit: str | None
    key: dict[str, object]  # what tells its row from the others
    cells: list[Citation]  # those that print it, then the headers, labels and captions that gave it meaning
    steps: list[str]  # from the printed text to the value


def trace(
    kb: Path | str,
    value: str | None = None,
    *,
    object_type: str | None = None,
    row_id: str | None = None,
    column: str | None = None,
    limit: int = 10,
) -> list[Derivation]:
    """The derivations of the values that fit. `value` is a number as published, or a cell's text as printed."""
    if value is None and (row_id is None or column is None):
        raise StrataError("Give a value, or a row's _row_id and a column.")
    with connect(kb) as db:
        views = sorted(read_ontology(db).types, key=lambda view: view.of is not None)
        views = _named(views, object_type, "object type")
        _named([one for view in views for one in view.properties], column, "column")
        cited = "SELECT DISTINCT object_type FROM provenance.cells WHERE $1 IS NULL OR row_id = $1"
        holders = {name for (name,) in db.execute(cited, [row_id]).fetchall()}
        found = (
            _derivation(db, view, one, row)
            for view in views
            if view.name in holders
            for one, row in _fitting(db, view, value, row_id, column, limit)
        )
        if derivations := list(islice(found, limit)):
            return derivations
    raise StrataError("No published value fits. `overflow.facts` and `catalog.withheld` hold those that were left out.")


def _named[T: (ObjectType, Property)](known: list[T], name: str | None, what: str) -> list[T]:
    found = [one for one in known if name in (None, one.name)]
    if name and known and not found:
        raise StrataError(
            f"There is no {what} named {name}.{did_you_mean(name.lower(), (one.name for one in known), 0)}"
        )
    return found


def _fitting(
    db: duckdb.DuckDBPyConnection,
    view: ObjectType,
    value: str | None,
    row_id: str | None,
    column: str | None,
    limit: int,
) -> Iterator[tuple[Property, str]]:
    columns = {one.name: one for one in view.properties if one.role != "system" and column in (None, one.name)}
    if not columns:
        return
    numbers = [name for name, one in columns.items() if one.data_type.startswith(NUMERIC) and one.role != "time"]
    equal = ", ".join(f"{quoted(name)}::DOUBLE = $number" for name in numbers)
    found = db.execute(
        f"""
        SELECT DISTINCT row_id, property FROM (
            SELECT _row_id AS row_id, unnest($numbers::VARCHAR[]) AS property, unnest([{equal}]::BOOLEAN[]) AS fits
            FROM ontology.{quoted(view.name)} WHERE $number::DOUBLE IS NOT NULL
            UNION ALL
            SELECT _row_id, unnest($columns), true FROM ontology.{quoted(view.name)} WHERE $text::VARCHAR IS NULL
            UNION ALL
            SELECT row_id, property, true FROM provenance.cells
            WHERE object_type = $view AND role = 'value' AND list_contains($columns, property)
              AND regexp_replace(text, $ornament, '', 'g') = regexp_replace($text, $ornament, '', 'g')
        ) WHERE fits AND ($row::VARCHAR IS NULL OR row_id = $row) ORDER BY ALL LIMIT $limit
        """,
        {"view": view.name, "columns": [*columns], "numbers": numbers, "number": _number(value), "text": value}
        | {"row": row_id, "limit": limit, "ornament": ORNAMENT},
    )
    yield from ((columns[name], row) for row, name in found.fetchall())


def _number(value: str | None) -> float | None:
    try:
        return float(Decimal(value or ""))
    except InvalidOperation, ValueError:
        return None


def _derivation(db: duckdb.DuckDBPyConnection, view: ObjectType, column: Property, row_id: str) -> Derivation:
    values = db.execute(f"FROM ontology.{quoted(view.name)} WHERE _row_id = ?", [row_id]).fetchall()[0]
    row = dict(zip((one.name for one in view.properties), values, strict=True))
    cited = db.execute(
        f"SELECT DISTINCT {CITATION} FROM provenance.cells WHERE object_type = ? AND row_id = ? "
        "ORDER BY role <> 'value', status <> 'standing', document, page, top, x0, property",
        [view.name, row_id],
    )
    cells = [Citation(*cell) for cell in cited.fetchall()]
    own = [cell for cell in cells if cell.property == _cited_as(column)]
    tables, meaning = {cell.table_id for cell in own}, {*view.key, "period", "basis", "subject"} - {_cited_as(column)}
    units = {one.of: one.name for one in view.properties if one.role == "unit"}
    unit = row.get(units.get(column.name, units.get(None, ""))) if column.role == "measure" else None
    return Derivation(
        object_type=view.name,
        row_id=row_id,
        property=column.name,
        value=row[column.name],
        unit=unit or column.unit,
        key={name: row[name] for name in view.key if row[name] is not None and name != "_row_id"},
        cells=own + [cell for cell in cells if cell.property in meaning and cell.table_id in tables],
        steps=list(_steps(own[0], row[column.name])) if own else ["No table prints this column for this row."],
    )


def _cited_as(column: Property) -> str:
    """A qualifier comes from its measure's cell, and a period's dates from its label's."""
    return column.of or ("period" if column.name.startswith("period_") and column.role == "time" else column.name)


def _steps(cell: Citation, value: object) -> Iterator[str]:
    yield f"The page prints “{cell.text}”."
    if cell.correction is not None:
        yield f"corrections.toml puts “{cell.correction}” in its place."
    if cell.factor is None or (number := cell.number(scaled=False)) is None:
        yield f"It is published as {shown(value)}."
        return
    notation = [
        f"“{cell.decimal_mark}” as the decimal mark",
        *["brackets as a minus sign"] * bool(cell.brackets_negative),
    ]
    which = "It" if cell.part is None else f"Its value number {cell.part + 1}"
    yield f"{which} reads as {plain(number)}, with {' and '.join(notation)}."
    printed = f"its printed scale and unit ({cell.printed_unit})" if cell.printed_unit else "its printed scale"
    for factor, why in ((cell.factor, printed), (cell.match_factor, "the column's unit")):
        if Decimal(factor or 1) != 1:
            number *= Decimal(factor or 1)
            yield f"Times {plain(Decimal(factor or 1))} for {why}, it is {plain(number)}."
    if value is None:
        yield "That is a limit and no measurement, so the value is NULL."
