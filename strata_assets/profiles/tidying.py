"""Turns a table whose parts and numbers are known into rows and columns of facts."""

from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from strata_assets.documents.records import Span
from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amount
from strata_assets.profiles.citations import Citations
from strata_assets.profiles.context.basis import context_basis
from strata_assets.profiles.context.periods import PeriodReader, combine
from strata_assets.profiles.context.records import Parts, Period
from strata_assets.profiles.correcting import CorrectedCell
from strata_assets.profiles.labelling import Field
from strata_assets.profiles.numbers import scaled
from strata_assets.profiles.records import Column, Origin, Reading, Row, Value
from strata_assets.profiles.rivals import Numbers
from strata_assets.profiles.shapes.headings import Heading
from strata_assets.profiles.shapes.orientation import is_companion
from strata_assets.profiles.shapes.stubs import Stub
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.units import Stated
from strata_assets.profiles.words import slug
from strata_assets.tables.records import Context


@dataclass(slots=True)
class Measure:
    column: Column
    order: float
    series: set[int] = field(default_factory=set)
    lines: set[int] = field(default_factory=set)  # of a statement


@dataclass(slots=True)
class Draft:
    """A row whose measures are still being gathered."""

    line: int
    row: Row
    member: Value | None
    summary: Value | None
    values: dict[str, Value] = field(default_factory=dict)


@dataclass(slots=True)
class Pivot:
    table: Table
    numbers: Numbers
    fields: list[Field]
    citations: Citations
    reader: PeriodReader
    context: Context
    title: str
    captions: tuple[Span, ...]
    is_statement: bool
    measures: dict[str, Measure] = field(default_factory=dict)
    drafts: dict[object, Draft] = field(default_factory=dict)
    _placed: dict[object, tuple[Period | None, tuple[int, ...]]] = field(default_factory=dict)
    _readings: dict[object, int] = field(default_factory=dict)

    def run(self) -> None:
        table, audit = self.table, self.numbers.audit
        captions = self.citations.cite_all(self.captions, "caption")
        basis, basis_spans = context_basis(self.context)
        basis_parents = self.citations.cite_all(basis_spans, "caption")
        headers = [[self.citations.cite_all(one.cells, "header") for one in series.headings] for series in table.series]
        summed = {(block, found.total.index) for block, found in audit.column_sums}
        closing = [
            [self._closes(one, (b, at) in summed) for b, one in enumerate(s.headings)]
            for at, s in enumerate(table.series)
        ]
        paths = self._line_paths() if self.is_statement else []
        labels = [one.values for one in self.fields if one.column.role == "label"]
        for line, stub in enumerate(table.stubs):
            block = stub.line.block
            names = tuple(value and value.text for values in labels for value in [values[line]])
            identity = line if table.is_listing else names
            cited = self._cite_line(stub, [value for values in labels if (value := values[line])])
            is_total_line = line in audit.total_lines
            for at, series in enumerate(table.series):
                amount, heading = self.numbers.amounts[at][line], series.headings[block]
                if amount is None:
                    continue
                measure = (
                    self._line_measure(line, paths[line], heading)
                    if paths
                    else self._column_measure(at, heading, closing[at][block])
                )
                if fault := amount.fault or ("no header tells the columns apart" if heading.is_lost else None):
                    self.citations.withhold(amount.cell, fault, not amount.figure.qualifier)
                    measure.column.withheld += 1
                    continue
                period, dating = self._place(heading.parts, stub.parts)
                own_basis = heading.basis or stub.basis
                is_total = closing[at][block] or (is_total_line and not self.is_statement)
                key = (
                    identity,
                    heading.member,
                    period,
                    own_basis or basis,
                    is_total,
                    closing[at][block] and heading.printed,
                )
                if (draft := self.drafts.get(key)) is None:
                    row = Row([], period, own_basis or basis, is_total, dating + (() if own_basis else basis_parents))
                    draft = self.drafts[key] = self._draft(line, row, heading, closing[at][block])
                measure.series.add(at)
                if measure.column.key in draft.values:
                    self.citations.withhold(amount.cell, "another cell has the same labels, period and header")
                    continue
                source = self.citations.publish(amount.cell, is_total or is_total_line or (block, at) in summed)
                parents = headers[at][block] + cited + captions
                draft.values[measure.column.key] = self._value(amount, self.numbers.units[at][line], source, parents)
            if not table.series or (table.is_listing and not any(column[line] for column in self.numbers.amounts)):
                period, dating = self._place(None, stub.parts) if table.series else (None, ())
                self.drafts.setdefault(
                    (identity, None, period, None, False, False),
                    Draft(line, Row([], period, parents=dating), None, None),
                )

    def _closes(self, heading: Heading, is_summed: bool) -> bool:
        """Whether a column is a total over members or periods, and so no measure of its own."""
        if heading.member:
            return is_summed or words.TOTAL.within(heading.member)
        if (
            heading.parts
            or len(heading.path) != 1
            or not (words.TOTAL.are(heading.path[0]) or words.STATISTIC.are(heading.path[0]))
        ):
            return False
        dated = [one for series in self.table.series for one in series.headings if one.parts]
        return len(dated) > 1 and not any(one.path for one in dated)

    def _draft(self, line: int, row: Row, heading: Heading, closes: bool) -> Draft:
        def named(text: str) -> Value:
            cell = next((cell for cell in heading.cells if text in words.one_line(cell.text)), heading.cells[-1])
            return Value(self.citations.cite(cell, "header"), text=text)

        member = named(heading.member) if heading.member else None
        return Draft(line, row, member, named(heading.path[0]) if closes and not member else None)

    def _cite_line(self, stub: Stub, labels: list[Value]) -> tuple[int, ...]:
        cells = [*stub.givers, *(label.cell for label in (*stub.sections, *stub.labels.values()))]
        if self.is_statement:
            cells += [cell for at in self.table.names if (cell := stub.line.cells[at])]
            cells += [stub.parent.own.cell] if stub.parent and stub.parent.own else []
        return tuple(dict.fromkeys([*self.citations.cite_all(cells, "label"), *(label.source for label in labels)]))

    def _place(self, across: Parts | None, down: Parts | None) -> tuple[Period | None, tuple[int, ...]]:
        if (placed := self._placed.get((across, down))) is None:
            parts = combine(across, down)
            if parts is None and self.table.is_listing and "date" in self.table.kinds:
                placed = None, ()  # its own dates say when, whichever issue lists it
            else:
                period, spans = self.reader.place(parts, self.context)
                placed = period, self.citations.cite_all(spans, "caption")
            self._placed[across, down] = placed
        return placed

    def _line_paths(self) -> list[tuple[str, ...]]:
        seen: Counter[object] = Counter()
        paths = []
        for line, stub in enumerate(self.table.stubs):
            path = stub.path
            if not stub.own:
                path = (
                    (*(section.text for section in stub.sections), "Total")
                    if line in self.numbers.audit.total_lines
                    else path
                )
            seen[key := (slug(" ".join(path)), stub.line.block, stub.parts, stub.basis)] += 1
            paths.append((*path, str(seen[key])) if seen[key] > 1 or not path else path)
        return paths

    def _line_measure(self, line: int, path: tuple[str, ...], heading: Heading) -> Measure:
        stub = self.table.stubs[line]
        printed = words.one_line(stub.own.cell.text) if stub.own else path[-1]
        if is_companion(heading):
            path = (*path, *(heading.path or ("%",)))
            printed = f"{printed} {path[-1]}"
        cited = (self.citations.cite(stub.own.cell, "label"),) if stub.own else ()
        measure = self._measure(path, printed, "row", cited, line + is_companion(heading) / 2)
        measure.lines.add(line)
        return measure

    def _column_measure(self, at: int, heading: Heading, closes: bool) -> Measure:
        order = self.table.series[at].column + at / 1000
        if heading.path and (heading.member or not closes):
            key = slug(" ".join(heading.path)) or "value"
            return self.measures.get(key) or self._measure(
                heading.path,
                self._printed(at, heading),
                "column",
                self.citations.cite_all(heading.cells, "header"),
                order,
            )
        if "value" not in self.measures:
            cited = self.citations.cite_all(self.captions, "caption")
            self._measure(("value",), self.title, "caption", cited, order).column.path = (
                (self.title,) if self.title else ()
            )
        return self.measures["value"]

    def _printed(self, at: int, heading: Heading) -> str:
        is_derived = self.table.series[at].role or heading.member or heading.parts
        return heading.path[-1] if is_derived and not self.table.series[at].is_range else heading.printed

    def _measure(
        self, path: tuple[str, ...], printed: str, origin: Origin, headers: tuple[int, ...], order: float
    ) -> Measure:
        key = slug(" ".join(path)) or "value"
        if key not in self.measures:
            column = Column(
                key=key,
                printed=printed,
                path=path,
                role="measure",
                origin=origin,
                data_type="decimal",
                semantic_type="number",
                headers=headers,
            )
            self.measures[key] = Measure(column, order)
        return self.measures[key]

    def _value(self, amount: Amount, stated: Stated, source: int, parents: tuple[int, ...]) -> Value:
        correction = amount.cell.text if isinstance(amount.cell, CorrectedCell) else None
        key = (amount.decimal_mark, amount.brackets_negative, stated, amount.part, correction)
        if (reading := self._readings.get(key)) is None:
            reading = self._readings[key] = self.citations.reading(
                Reading(
                    decimal_mark=amount.decimal_mark,
                    brackets_negative=amount.brackets_negative,
                    factor=stated.scale or Decimal(1),
                    part=amount.part,
                    printed_unit=stated.printed or None,
                    correction=correction,
                )
            )
        number = scaled(amount.number, stated.scale) if amount.number is not None and stated.scale else amount.number
        if qualifier := amount.figure.qualifier:
            return Value(source, None, None, stated.unit, reading, parents, qualifier, number)
        return Value(source, number, None, stated.unit, reading, parents)
