"""Recasts a routed table under its row model's names, and validates each row."""

import datetime as dt
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace
from pydantic import ValidationError

from strata_assets.ontology.declared.fitting import FROM_CONTEXT, is_year
from strata_assets.ontology.declared.schemas import Schema, Slot
from strata_assets.profiles.records import Column, Profile, Row, Value


@dataclass(frozen=True)
class Invalid:
    """A row that its model refused."""

    row: Row
    record: str  # as JSON
    error: str


def unfilled(profile: Profile, schema: Schema, fitted: dict[str, Slot]) -> list[str]:
    """The required fields that nothing in the table can fill."""
    given = {*(slot.name for slot in fitted.values()), *(slot.name for slot in _dating(profile, schema, fitted)), *FROM_CONTEXT}
    return [slot.name for slot in schema.slots if slot.is_required and slot.name not in given]


def fill(profile: Profile, subject: str, schema: Schema, fitted: dict[str, Slot]) -> tuple[Profile, list[Invalid]]:
    """The model only judges a row. What its validators return is not published, since values come from the page."""
    dating = _dating(profile, schema, fitted)
    columns = [*map(_dating_column, dating), *(_renamed(one, fitted.get(one.key)) for one in profile.columns)]
    declared = {slot.name for slot in (*dating, *fitted.values())}
    rows, invalid = [], []
    for printed in profile.rows:
        row = replace(printed, values=[*(_dating_value(printed, slot) for slot in dating), *printed.values])
        cells = {one.key: (one, value) for one, value in zip(columns, row.values, strict=True) if value and one.key in declared}
        record = _context(row, subject, list(cells.values())) | {
            key: value.text if value.number is None and one.role != "measure" else value.number for key, (one, value) in cells.items()
        }
        given = {slot.name: record.get(slot.name) for slot in schema.slots if slot.is_required or record.get(slot.name) is not None}
        # A total is no record of a member, and a line without a code is what it usually looks like.
        if error := not row.is_total and _error(schema, given):
            invalid.append(Invalid(row, msgspec.json.encode(given).decode(), error))
        else:
            rows.append(row)
    return replace(profile, columns=columns, rows=rows), invalid


def _error(schema: Schema, record: dict[str, object]) -> str:
    try:
        schema.model.model_validate(record, by_name=True)
    except ValidationError as error:
        return "; ".join(f"{'.'.join(map(str, one['loc'])) or 'row'}: {one['msg']}" for one in error.errors())
    except Exception as error:  # a user's validator may raise anything, and one bad row fails nothing else
        return f"{type(error).__name__}: {error}"
    return ""


def _context(row: Row, subject: str, cells: list[tuple[Column, Value]]) -> dict[str, object]:
    units = {value.unit or column.unit for column, value in cells if column.role == "measure"}
    period = {f"period_{part}": getattr(row.period, part, None) for part in ("year", "length", "start", "end")}
    unit = units.pop() if len(units) == 1 else None
    return period | {"subject": subject, "basis": row.basis, "period": row.period and row.period.label, "unit": unit}


def _dating(profile: Profile, schema: Schema, fitted: dict[str, Slot]) -> list[Slot]:
    """The year and date fields that the rows' periods fill."""
    free = [slot for slot in schema.slots if slot not in fitted.values() and slot.name not in FROM_CONTEXT]
    years, dates = [slot for slot in free if is_year(slot)], [slot for slot in free if slot.kind is dt.date]
    lone = [own[0] for own in (years, dates) if len(own) == 1]
    return [slot for slot in lone if any(_dating_value(row, slot) for row in profile.rows)]


def _dating_column(slot: Slot) -> Column:
    described = Column(key=slot.name, printed="", path=(), role="label", origin="header", data_type="date", semantic_type="date")
    return _renamed(described, slot)


def _dating_value(row: Row, slot: Slot) -> Value | None:
    if not row.period or not row.parents:
        return None
    is_one_day = row.period.length in ("instant", "day", "open")
    moment = row.period.year if is_year(slot) else (row.period.start or row.period.end) if is_one_day else None
    return None if moment is None else Value(row.parents[0], text=str(moment))


def _renamed(column: Column, slot: Slot | None) -> Column:
    """A column that the model does not name keeps its key, behind a mark that no field's name has."""
    if slot is None:
        return replace(column, key=f"+{column.key}")
    data_type = "integer" if slot.kind is int else column.data_type
    return replace(column, key=slot.name, description=slot.description or column.description, data_type=data_type)
