"""The columns that say which row is which, and those that only describe it."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass

from strata_assets.documents.records import Cell
from strata_assets.profiles.citations import Citations
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.correcting import CorrectedCell
from strata_assets.profiles.family import name_of_axis
from strata_assets.profiles.records import Column, Origin, Reading, Value
from strata_assets.profiles.semantics import label_type
from strata_assets.profiles.shapes.headings import Heading, tidy_name
from strata_assets.profiles.shapes.kinds import first_date
from strata_assets.profiles.shapes.stubs import Label, Stub, stub_columns
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.units import split_unit
from strata_assets.profiles.words import one_line, plain, slug

REPEATED_SHARE = 0.5  # of the lines; where more have the labels of another, they are events and not members


@dataclass(slots=True)
class Field:
    """A column that is no measure, with its value for each line."""

    column: Column
    values: list[Value | None]
    order: float  # where it was printed


class Labeller:
    def __init__(self, table: Table, citations: Citations, reader: PeriodReader, locale: str | None) -> None:
        self._table = table
        self._citations = citations
        self._reader = reader
        self._locale = locale

    def fields(self) -> list[Field]:
        table, stubs = self._table, self._table.stubs
        fields = []
        in_stub = stub_columns(table.kinds)
        names, paths = table.names, [stub.sections for stub in stubs]
        if in_stub and (corners := _block_names(table, in_stub[0])):
            names = names | {in_stub[0]: Heading()}
            paths = [(corners[stub.line.block], *stub.sections) for stub in stubs]
        for level in range(max(map(len, paths))):
            labels = [path[level] if level < len(path) else None for path in paths]
            fields.append(self._field("sub" * min(level, 1) + "section", "section", labels, -3 + level / 10))
        if any(stub.parent for stub in stubs):
            fields.append(self._field("parent", "row", [_parent(stub) for stub in stubs], -1))
        for at, heading in names.items():
            if table.kinds[at] == "date":
                fields.append(self._dates(at, heading))
            elif table.kinds[at] in ("text", "code", "note"):
                labels = [stub.labels.get(at) if at in in_stub else _as_label(stub.line.cells[at]) for stub in stubs]
                field = self._field("label", "column", labels, at, heading, is_code=table.kinds[at] != "text")
                is_prose = field.column.semantic_type == "free_text"
                is_remark = is_prose and "value" in table.kinds[:at]
                is_label = (at in in_stub and not is_remark) or (table.is_listing and not is_prose)
                field.column.role = "label" if is_label else "attribute"
                fields.append(field)
        if any(stub.summary for stub in stubs):
            fields.append(self._field("summary", "row", [stub.summary for stub in stubs], table.layout.width))
        return fields

    def tell_lines_apart(self, fields: list[Field]) -> bool:
        """Adds labels until no two lines have the same. False if the lines turn out to be a list of events."""
        spare = [field for field in fields if field.column.role == "attribute"]
        keys = self._keys(fields)
        while (repeats := len(keys) - len(set(keys))) and spare:
            field = spare.pop(0)
            field.column.role = "label"
            if len(set(narrower := self._keys(fields))) > len(set(keys)):
                keys = narrower
            else:
                field.column.role = "attribute"
        if not repeats:
            return True
        is_dated = self._table.is_dated_across
        if not self._table.series or (repeats > REPEATED_SHARE * len(keys) and not is_dated and len(keys) > 30):
            return False
        fields.append(self._positions(keys))
        return True

    def _keys(self, fields: list[Field]) -> list[object]:
        labels = [field.values for field in fields if field.column.role == "label"]
        return [
            (
                stub.line.block,
                stub.parts,
                stub.basis,
                stub.measure and stub.measure.text,
                *(value.text.casefold() if value and value.text else None for value in values),
            )
            for stub, *values in zip(self._table.stubs, *labels, strict=True)
        ]

    def _positions(self, keys: list[object]) -> Field:
        times, seen = Counter(keys), Counter[object]()
        labels: list[Label | None] = []
        for stub, key in zip(self._table.stubs, keys, strict=True):
            seen[key] += 1
            cell = next(filter(None, stub.line.cells))
            labels.append(Label(str(seen[key]), stub.own.cell if stub.own else cell) if times[key] > 1 else None)
        return self._field("position", "row", labels, self._table.layout.width, is_code=False)

    def _field(
        self,
        name: str,
        origin: Origin,
        labels: list[Label | None],
        order: float,
        heading: Heading | None = None,
        *,
        is_code: bool = False,
    ) -> Field:
        heading = heading or Heading()
        headers = self._citations.cite_all(heading.cells, "header")
        values = [self._value(label.cell, label.text, headers) if label else None for label in labels]
        named = name_of_axis(heading, self._table)
        column = Column(
            key=slug(named) or name,
            printed=heading.printed if named else "",
            path=heading.path if named else (),
            role="label",
            origin=origin,
            data_type="text",
            semantic_type=label_type(named, list(filter(None, values)), is_code, self._locale),
            headers=headers,
        )
        return Field(column, values, order)

    def _dates(self, at: int, heading: Heading) -> Field:
        cells = [stub.line.cells[at] for stub in self._table.stubs]
        dates = self._reader.dates([first_date(one_line(cell.text)) if cell else "" for cell in cells])
        field = self._field("date", "column", [], at, heading)
        field.values = [self._date(cell, date, field.column.headers) for cell, date in zip(cells, dates, strict=True)]
        field.column.data_type, field.column.semantic_type = "date", "date"
        field.column.role = "label" if self._table.is_listing else "attribute"
        return field

    def _date(self, cell: Cell | None, date: dt.date | None, headers: tuple[int, ...]) -> Value | None:
        if cell and date:
            value, text = self._value(cell, date.isoformat(), headers), one_line(cell.text)
            value.qualifier = text if first_date(text) != text else None
            return value
        if cell and any(map(str.isdigit, cell.text)):
            self._citations.withhold(cell, "it is not one clear date", is_numeric=True)
        elif cell:
            return Value(self._citations.cite(cell, "label"), qualifier=one_line(cell.text), parents=headers)
        return None

    def _value(self, cell: Cell, text: str, headers: tuple[int, ...]) -> Value:
        reading = self._citations.reading(Reading(correction=cell.text)) if isinstance(cell, CorrectedCell) else 0
        return Value(self._citations.cite(cell, "label"), text=text, reading=reading, parents=headers)


def _block_names(table: Table, at: int) -> list[Label]:
    """Where stacked blocks each have their own corner and their own lines, the corners are sections."""
    corners = [header[at][-1] for header in table.layout.headers if header[at]]
    if len(corners) < max(2, len(table.layout.headers)):
        return []
    names = [tidy_name(split_unit(plain(cell.text))[1]) for cell in corners]
    lines = {(label.text, stub.line.block) for stub in table.stubs if (label := stub.labels.get(at))}
    are_distinct = len({"".join(filter(str.isalpha, name)).casefold() for name in names} - {""}) == len(names)
    return list(map(Label, names, corners, strict=True)) if are_distinct and len(dict(lines)) == len(lines) else []


def _parent(stub: Stub) -> Label | None:
    return stub.parent.own if stub.parent else None


def _as_label(cell: Cell | None) -> Label | None:
    return Label(one_line(cell.text), cell) if cell else None
