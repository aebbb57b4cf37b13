"""Turns a table whose parts and numbers are known into rows of facts."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from strata_assets.documents.records import Span
from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amount
from strata_assets.profiles.citations import Citations
from strata_assets.profiles.context.basis import context_basis, merged_basis
from strata_assets.profiles.context.periods import PeriodReader, combine
from strata_assets.profiles.context.records import Parts, Period, Status
from strata_assets.profiles.context.status import Statuses
from strata_assets.profiles.correcting import CorrectedCell
from strata_assets.profiles.interpreting import Interpretation
from strata_assets.profiles.labelling import Field
from strata_assets.profiles.measures import Measure, Measures, line_paths
from strata_assets.profiles.notes import Notes
from strata_assets.profiles.numbers import scaled
from strata_assets.profiles.records import Column, Reading, Row, Value
from strata_assets.profiles.shapes.headings import Heading
from strata_assets.profiles.shapes.stubs import Stub
from strata_assets.profiles.units import Stated
from strata_assets.tables.records import Context

_ANNUALISED = words.Words("at_annual_rates? annuali[sz]ed saar")  # four such quarters are four times the year
_INDEX_BASE = re.compile(r"((?:19|20)\d\d(?:[-/–]\d\d)?) ?= ?100\b")


@dataclass(slots=True)
class Draft:
    """A row whose measures are still being gathered."""

    line: int
    row: Row
    status: Status | None = None  # of its line or period
    member: Value | None = None
    summary: Value | None = None
    values: dict[str, Value] = field(default_factory=dict)
    arrows: dict[str, Value] = field(default_factory=dict)  # by the measure that each stands beside


@dataclass(slots=True)
class _Lane:
    """One series in one block."""

    series: int
    heading: Heading
    headers: tuple[int, ...]
    is_sum: bool  # of other columns
    closes: bool  # a total over members or periods, and so no measure of its own
    measure: Measure | None = None  # None in a statement
    status: Status | None = None


class Pivot:
    def __init__(
        self,
        read: Interpretation,
        fields: list[Field],
        citations: Citations,
        reader: PeriodReader,
        context: Context,
        title: str,
        captions: tuple[Span, ...],
    ) -> None:
        self.table, self.numbers, self.is_statement = read.table, read.numbers, read.is_statement
        self.fields, self.title = fields, title
        self.measures = Measures(self.table, citations)
        self.drafts: dict[object, Draft] = {}
        self.lines_differ_in_unit = (
            len({stub.stated.unit for stub in self.table.stubs if stub.stated and not stub.measure}) > 1
        )
        headers = (cell for series in self.table.series for cell in series.headings[0].cells)
        self.is_annualised = any(_ANNUALISED.within(span.text) for span in (*headers, *captions))
        self.bare: set[int] = set()  # the sources of values that are known to have no unit
        self._citations, self._captions = citations, captions
        self._placer = reader.placer(context, self.table.periods, self.table.names.get(0, Heading()).printed)
        self._basis, spans = context_basis(context)
        corner = (cell for name in self.table.names.values() for cell in name.cells)
        for span in () if self._basis else (*corner, *captions):
            if base := _INDEX_BASE.search(span.text):
                self._basis, spans = f"{base[1]}=100", (span,)  # a rebased index is another series, and no revision
        self._basis_parents = citations.cite_all(spans, "caption")
        self._notes = Notes(context.footnotes)
        self._statuses = Statuses(context, reader)
        self._placed: dict[object, tuple[Period | None, tuple[int, ...]]] = {}
        self._readings: dict[object, int] = {}

    def run(self) -> None:
        table = self.table
        captions = self._citations.cite_all(self._captions, "caption")
        lanes = [self._lanes(block) for block in range(len(table.layout.headers))]
        paths = line_paths(table, self.numbers.audit.total_lines) if self.is_statement else []
        labels = [one.values for one in self.fields if one.column.role == "label"]
        for line, stub in enumerate(table.stubs):
            own = [values[line] for values in labels]
            for label in filter(None, own):
                label.note = self._notes.on(self._citations.sources[label.source])
            identity = line if table.is_listing else tuple(value and value.text for value in own)
            parents = self._cite_line(stub, own) + captions
            filled = [
                (lane, one) for lane in lanes[stub.line.block] if (one := self.numbers.amounts[lane.series][line])
            ]
            for lane, amount in filled:
                if stub.measure:
                    measure = self.measures.of_section(lane.series, stub.measure, lane.heading)
                else:
                    measure = lane.measure or self.measures.of_line(line, paths[line], lane.heading)
                self._add(amount, measure, lane, line, identity, parents)
            if not table.series or (table.is_listing and all(one.fault for _, one in filled)):
                period, dating = self._place(None, stub.parts) if table.series else (None, ())
                self.drafts[identity] = Draft(line, Row([], period, parents=dating))

    def note_on(self, column: Column) -> str | None:
        return self._notes.on(self._citations.sources[column.headers[-1]]) if column.headers else None

    def _lanes(self, block: int) -> list[_Lane]:
        headings = [series.headings[block] for series in self.table.series]
        sums = {found.total.index for at, found in self.numbers.audit.column_sums if at == block}
        dated = [heading for heading in headings if heading.parts]
        are_periods = len(dated) > 1 and not any(heading.path for heading in dated)
        lanes = []
        for at, heading in enumerate(headings):
            if heading.member:
                closes = at in sums or words.TOTAL.within(heading.member)
            else:
                name = " ".join(heading.path)
                closes = are_periods and not heading.parts and (words.TOTAL.are(name) or words.STATISTIC.are(name))
            lane = _Lane(at, heading, self._citations.cite_all(heading.cells, "header"), at in sums, closes)
            lane.status = self._statuses.of_names(heading.cells)
            if not self.is_statement and heading.path and (heading.member or not closes):
                lane.measure = self.measures.of_column(at, heading)
            elif not self.is_statement:
                lane.measure = self.measures.of_caption(at, self.title, self._captions)
            lanes.append(lane)
        return lanes

    def _add(
        self, amount: Amount, measure: Measure, lane: _Lane, line: int, identity: object, parents: tuple[int, ...]
    ) -> None:
        fault = amount.fault or ("no header tells the columns apart" if lane.heading.is_lost else None)
        draft = None if fault else self._draft(lane, line, identity)
        if draft is None or measure.column.key in draft.values:
            reason = fault or "another cell has the same labels, period and header"
            self._citations.withhold(amount.cell, reason, not amount.figure.qualifier)
            measure.column.withheld += 1
            return
        measure.series.add(lane.series)
        is_total = lane.closes or lane.is_sum or line in self.numbers.audit.total_lines
        source = self._citations.publish(amount.cell, is_total)
        stated = self.numbers.units[lane.series][line]
        if (arrow := amount.figure.arrow) and not (amount.arrow_is_sign or amount.figure.minus):
            draft.arrows[measure.column.key] = Value(self._citations.cite(amount.cell, "label"), text=arrow)
        if stated.is_bare:
            self.bare.add(source)
        value = draft.values[measure.column.key] = self._value(amount, stated, source, lane.headers + parents)
        value.note = self._notes.on_value(amount.cell, amount.figure.remark)
        draft.row.status = self._statuses.of_value(amount.cell) or draft.row.status or lane.status or draft.status

    def _draft(self, lane: _Lane, line: int, identity: object) -> Draft:
        heading, stub = lane.heading, self.table.stubs[line]
        period, dating = self._place(heading.parts, stub.parts)
        of_table = None if self._basis == "forecast" and self._placer.is_history(period) else self._basis
        basis = merged_basis(heading.basis, stub.basis, of_table)
        is_total = lane.closes or (not self.is_statement and line in self.numbers.audit.total_lines)
        is_total |= bool(stub.member and stub.member.text in self.numbers.audit.total_members)
        member = stub.member.text if stub.member else heading.member
        key = (identity, member, period, basis, is_total, lane.closes and heading.path)
        if (draft := self.drafts.get(key)) is None:
            row = Row([], period, basis, is_total, dating + (self._basis_parents if of_table else ()))
            status = self._statuses.of_names(stub.givers) or self._statuses.of_period(period)
            draft = self.drafts[key] = Draft(line, row, status)
            if stub.member:
                draft.member = Value(self._citations.cite(stub.member.cell, "label"), text=member)
            elif heading.member:
                draft.member = self._header_value(heading, heading.member)
            elif lane.closes:
                draft.summary = self._header_value(heading, heading.path[0])
        return draft

    def _header_value(self, heading: Heading, text: str) -> Value:
        cell = next((cell for cell in heading.cells if text in words.one_line(cell.text)), heading.cells[-1])
        return Value(self._citations.cite(cell, "header"), text=text)

    def _cite_line(self, stub: Stub, labels: list[Value | None]) -> tuple[int, ...]:
        cells = [*stub.givers, *(label.cell for label in (*stub.sections, *stub.labels.values()))]
        if self.is_statement:
            cells += [cell for at in self.table.names if (cell := stub.line.cells[at])]
            cells += [stub.parent.own.cell] if stub.parent and stub.parent.own else []
        cited = self._citations.cite_all(cells, "label")
        return tuple(dict.fromkeys([*cited, *(label.source for label in labels if label)]))

    def _place(self, across: Parts | None, down: Parts | None) -> tuple[Period | None, tuple[int, ...]]:
        if (placed := self._placed.get((across, down))) is None:
            parts = combine(across, down)
            if parts is None and self.table.is_listing and "date" in self.table.kinds:
                placed = None, ()  # its own dates say when, whichever issue lists it
            else:
                period, spans = self._placer.place(parts)
                placed = period, self._citations.cite_all(spans, "caption")
            self._placed[across, down] = placed
        return placed

    def _value(self, amount: Amount, stated: Stated, source: int, parents: tuple[int, ...]) -> Value:
        correction = amount.cell.text if isinstance(amount.cell, CorrectedCell) else None
        key = (amount.decimal_mark, amount.brackets_negative, amount.arrow_is_sign, stated, amount.part, correction)
        if (reading := self._readings.get(key)) is None:
            reading = self._readings[key] = self._citations.reading(
                Reading(
                    decimal_mark=amount.decimal_mark,
                    brackets_negative=amount.brackets_negative,
                    factor=stated.scale or Decimal(1),
                    part=amount.part,
                    printed_unit=stated.printed or None,
                    correction=correction,
                    arrow_is_sign=amount.arrow_is_sign,
                )
            )
        number = scaled(amount.number, stated.scale) if amount.number is not None and stated.scale else amount.number
        if qualifier := amount.figure.qualifier:
            return Value(source, None, None, stated.unit, reading, parents, qualifier, number)
        return Value(source, number, None, stated.unit, reading, parents)
