"""Recasts a routed table under its row model's names, and validates each row."""

import datetime as dt
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace
from pydantic import ValidationError

from strata_assets.ontology.declared.fitting import Fit
from strata_assets.ontology.declared.schemas import FROM_CONTEXT, Schema, Slot
from strata_assets.ontology.synthesis.gathering import text_of
from strata_assets.profiles.records import Column, Profile, Row, Value

UNDECLARED = "+"  # marks the key of a column that the model does not name; no field's name has it
ONE_DAY = ("instant", "day", "open")
_DATING = Column(key="", printed="", path=(), role="label", origin="header", data_type="date", semantic_type="date")


@dataclass(frozen=True)
class Invalid:
    """A row that its model refused."""

    row: Row
    record: str  # as JSON
    error: str


@dataclass(frozen=True)
class Filled:
    schema: Schema
    profile: Profile  # its valid rows and its totals, in a family of their own
    family: str  # the one that it had
    printed_keys: dict[str, str]  # a column's key -> the one that it had
    invalid: list[Invalid]


def unfilled(profile: Profile, schema: Schema, fitted: Fit) -> list[str]:
    """The required fields that nothing in the table can fill."""
    given = {*(slot.name for slot in (*fitted.values(), *_dating(profile, schema, fitted))), *FROM_CONTEXT}
    return [slot.name for slot in schema.slots if slot.is_required and slot.name not in given]


def fill(profile: Profile, subject: str, schema: Schema, fitted: Fit) -> Filled:
    """The model only judges a row. What its validators return is not published, since values come from the page."""
    dating = _dating(profile, schema, fitted)
    renamed = [_renamed(column, fitted.get(column.key)) for column in profile.columns]
    columns = [*(_renamed(_DATING, slot) for slot in dating), *renamed]
    names_only_years = any(slot.is_year for slot in dating) and not _names_periods(schema)
    rows, invalid = [], []
    for printed in profile.rows:
        row = replace(printed, values=[*(_dating_value(profile, printed, slot) for slot in dating), *printed.values])
        record = _record(row, columns, subject, schema)
        error = _other_basis(row, schema) or (_part_of_year(row) if names_only_years else "")
        # A total is no record of a member: it has no code, say. The model does not judge it.
        if error := error or ("" if row.is_total else _error(schema, record)):
            invalid.append(Invalid(row, msgspec.json.encode(record).decode(), error))
        else:
            rows.append(row)
    recast = replace(profile, family=f"{profile.family}_as_{schema.name}", columns=columns, rows=rows)
    keys = {new.key: old.key for new, old in zip(renamed, profile.columns, strict=True)}
    return Filled(schema, recast, profile.family, keys, invalid)


def _record(row: Row, columns: list[Column], subject: str, schema: Schema) -> dict[str, object]:
    cells = {column.key: (column, value) for column, value in zip(columns, row.values, strict=True) if value}
    declared = [cells[slot.name] for slot in schema.slots if slot.name in cells]
    units = {value.unit or column.unit for column, value in declared if column.role == "measure"}
    known: dict[str, object] = {
        "subject": subject,
        "basis": row.basis,
        "unit": units.pop() if len(units) == 1 else None,
        "period": row.period and row.period.label,
        **{f"period_{part}": getattr(row.period, part, None) for part in ("year", "length", "start", "end")},
        **{column.key: value.number if column.role == "measure" else text_of(value) for column, value in declared},
    }
    wanted = (slot.name for slot in schema.slots if slot.is_required or known.get(slot.name) is not None)
    return {name: known.get(name) for name in wanted}


def _error(schema: Schema, record: dict[str, object]) -> str:
    try:
        schema.model.model_validate(record, strict=False, by_name=True, by_alias=False)
    except ValidationError as error:
        return "; ".join(f"{'.'.join(map(str, one['loc'])) or 'row'}: {one['msg']}" for one in error.errors())
    except Exception as error:  # a user's validator may raise anything, and one bad row fails nothing else
        return f"{type(error).__name__}: {error}"
    return ""


def _names_periods(schema: Schema) -> bool:
    return any(slot.kind is dt.date or slot.name in ("period", "period_length") for slot in schema.slots)


def _other_basis(row: Row, schema: Schema) -> str:
    if schema.takes(row.basis):
        return ""
    return f"row: its basis is {row.basis or 'actual'}, and the model has no `basis` field"


def _part_of_year(row: Row) -> str:
    """Quarters under their year alone would be added to it."""
    if row.period is None or row.period.length in ("year", "instant", "open"):
        return ""
    return f"row: it covers {row.period.label}, not a year, and the model has no `period` field"


def _dating(profile: Profile, schema: Schema, fitted: Fit) -> list[Slot]:
    """The year and date fields that the rows' periods fill. Of two years, nothing says which is the period's."""
    free = [slot for slot in schema.slots if slot not in fitted.values() and slot.name not in FROM_CONTEXT]
    years, dates = [slot for slot in free if slot.is_year], [slot for slot in free if slot.kind is dt.date]
    lone = [own[0] for own in (years, dates) if len(own) == 1 and _names_no_event(own[0])]
    return [slot for slot in lone if any(_dating_value(profile, row, slot) for row in profile.rows)]


def _names_no_event(slot: Slot) -> bool:
    """A report's period is nobody's `birth_year`."""
    return set(slot.name.split("_")[:-1]) <= {"fiscal", "financial", "calendar", "school", "reporting", "effective"}


def _dating_value(profile: Profile, row: Row, slot: Slot) -> Value | None:
    """It cites the text that prints the year, else the nearest that gave the row its meaning."""
    if not (period := row.period):
        return None
    moment = period.year if slot.is_year else (period.start or period.end) if period.length in ONE_DAY else None
    cited = [*row.parents, *(at for value in row.values if value for at in (*value.parents, value.source))]
    if moment is None or not cited:
        return None
    return Value(next((at for at in cited if str(period.year) in profile.sources[at].text), cited[0]), text=str(moment))


def _renamed(column: Column, slot: Slot | None) -> Column:
    if slot is None:
        return replace(column, key=UNDECLARED + column.key)
    data_type = "integer" if slot.kind is int else "text" if column.data_type == "integer" else column.data_type
    return replace(
        column,
        key=slot.name,
        description=slot.description or column.description,
        data_type=column.data_type if column.role == "measure" else data_type,
    )
