"""The rows that a reading is about: what varies among them, and the two plain plans over them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from strata.asking.linking.fields import ISSUE_DATE, PERIOD, Field
from strata.asking.linking.intent import Axis, Intent
from strata.asking.planning.plan import Aggregate, Column, Plan, Value, present
from strata.asking.planning.selection import ROWS, Decline, Scope, Selection, what
from strata.asking.planning.units import asked_unit, conversion_of

PREFIXES = {"sum": "total", "mean": "average", "median": "median", "max": "highest", "min": "lowest"}


class Rows:
    def __init__(self, intent: Intent, scope: Scope) -> None:
        self.intent, self.scope, self.selection = intent, scope, scope.selection
        self.topic = topic = scope.selection.topic
        dated = () if topic.is_listing else (PERIOD, ISSUE_DATE)
        self.times = [topic.column(name) for name in dated if name in topic.fields]
        is_converted = bool(intent.unit and intent.unit.unit)
        self.units = [scope.unit_column] if scope.unit_column and not is_converted else []
        """The column of units, where rows may differ in theirs."""
        self.adds = all(one.about.additivity != "none" for one in intent.measures)
        self.adds_over_time = all(one.about.additivity == "additive" for one in intent.measures)

    @cached_property
    def groups(self) -> list[Column]:
        return self.columns([*self.intent.groups, *self.intent.per])

    def keeping(self, selection: Selection) -> Rows:
        return Rows(self.intent, replace(self.scope, selection=selection))

    def keys(self, axes: Sequence[Axis]) -> list[Column]:
        """The question's groups, and then these."""
        return list(dict.fromkeys([*self.groups, *self.columns(axes)]))

    def columns(self, axes: Sequence[Axis]) -> list[Column]:
        return list(dict.fromkeys(column for axis in axes for column in self._columns_of(axis)))

    def varying(self, keys: list[Column]) -> list[Column]:
        """What differs among the rows that share `keys`."""
        labels = [self.topic.column(name) for name in self.topic.view.key if not name.startswith(PERIOD)]
        candidates = dict.fromkeys([*labels, *self.times, *self.units])
        varying = self.selection.varying(keys, [one for one in candidates if one not in keys])
        if self.units and self.units[0] in varying:  # "ND" has no unit, and needs none
            numbers = self.selection.where(present(self.selection.column(self.intent.measures[0])))
            return varying if numbers.varying(keys, self.units) else [one for one in varying if one not in self.units]
        return varying

    def values(self, aggregate: Aggregate | None) -> tuple[Value, ...]:
        if not self.intent.measures:
            return (self.tally(self.intent.counted or "row"),)
        return tuple(self._value(measure, aggregate) for measure in self.intent.measures)

    def tally(self, axis: Axis) -> Value:
        if axis != "row":
            column = self._columns_of(axis)[0]
            if not self.selection.where(present(column)).count():
                raise Decline(f"Those rows of {self.topic.name} have no {column.name}.", lacks_data=True)
            return Value("count", column.alias, column, "count_distinct")
        for measure in self.intent.measures[:1]:
            return Value("count", f"values of {measure.name}", self.selection.column(measure), "count")
        return replace(ROWS, alias="count")

    def each(self, keys: list[Column], **parts: Any) -> Plan:
        """A plan that keeps each row, with its unit and, where a value is not a number, why."""
        shown = tuple(one for one in dict.fromkeys(keys) if one.name != "_row_id" and one not in self.units)
        if parts:
            rows = self._numbers().selection
            return rows.plan(keys=shown, values=self.values(None), extras=tuple(self.units), **parts)
        extras = [*self.units]
        for measure in self.intent.measures:
            if self._qualified(measure):
                extras += [one.column for one in self.topic.companions(measure, "qualifier")]
        return self.selection.plan(keys=shown, values=self.values(None), extras=tuple(extras))

    def aggregated(self, aggregate: Aggregate | None, keys: list[Column], **parts: Any) -> Plan:
        selection = self._numbers().selection
        if aggregate == "sum":
            selection = selection.noting(*self._doubts_of_a_sum(keys))
        extras = tuple(one for one in self.units if one not in keys)
        return selection.plan(keys=tuple(keys), values=self.values(aggregate), extras=extras, **parts)

    def _numbers(self) -> Scope:
        """The scope less its non-detects, with a note of whatever is left out."""
        selection = self.selection.noting(*(f"The model has nothing for {gap}." for gap in self.scope.gaps))
        for measure in self.intent.measures:
            if count := self._qualified(measure):
                note = f"{count:,} of the values of {measure.name} are not numbers (ND, <0.5), and are left out."
                selection = selection.noting(note)
                if len(self.intent.measures) == 1:
                    selection = selection.where(present(selection.column(measure)))
                    if not selection.count():
                        raise Decline(f"No value of {what(self.intent)} there is a number: each is ND or the like.")
        return replace(self.scope, selection=selection)

    def _qualified(self, measure: Field) -> int:
        qualifiers = self.topic.companions(measure, "qualifier")
        return self.selection.where(present(qualifiers[0].column)).count() if qualifiers else 0

    def _doubts_of_a_sum(self, keys: list[Column]) -> list[str]:
        notes = [] if self.adds else ["The model does not hold that these values add up. They were added as you asked."]
        counts = Counter(year for year, _ in {(one.year, one.period) for one in self.scope.slices})
        if self.topic.column("period_year") in keys and len(set(counts.values())) > 1:
            notes.append(doubt := "Some of these years have fewer periods in the model than others.")
            if self.intent.extreme == "min" or self.intent.operation in ("mean", "median"):
                raise Decline(f"{doubt} Name the years that you mean.")
        return notes

    def _columns_of(self, axis: Axis) -> list[Column]:
        if isinstance(axis, Field):
            return [self.selection.column(axis)]
        if axis == "row":
            return self._row_labels()
        if axis == "document":
            return self._document_columns()
        if date := self.scope.date:
            return [date if axis == "period" or axis == "day" else replace(date, part=axis)]
        if not self.topic.is_dated:
            raise Decline(f"{self.topic.name} has no periods.", lacks_data=True)
        slices, column = self.scope.slices, self.topic.column
        if axis == "year":
            return self._periods if len(self._periods) > 1 else [column("period_year")]
        if axis == "period" or axis == "day" or axis == slices[0].length:
            return self._periods
        if any(one.start is None for one in slices):
            raise Decline(f"The periods of {self.topic.name} cannot be grouped by {axis}.")
        return [Column(self.topic.name, "period_start", axis)]

    @cached_property
    def _periods(self) -> list[Column]:
        """One period a year, such as "FY2023", is shown with its year."""
        slices = self.scope.slices
        years = {one.year for one in slices}
        is_one_each = len({one.period for one in slices}) == len(years) and None not in years
        is_labelled = is_one_each and any(one.period != str(one.year) for one in slices)
        return [*[self.topic.column("period_year")] * is_labelled, self.topic.column(PERIOD)]

    def _row_labels(self) -> list[Column]:
        if self.topic.is_listing:
            return [*(one.column for one in self.topic.labels if not one.path), self.topic.column("_row_id")]
        named = [self.selection.column(label) for label in self.intent.members]
        return list(dict.fromkeys([*named, *self.varying([]), *self.times]))

    def _document_columns(self) -> list[Column]:
        column = self.topic.column
        if self.topic.view.kind == "history":
            return [column(ISSUE_DATE)]
        document = column("_source_document")
        if self.topic.is_dated and not self.selection.varying([document], [column(PERIOD)]):
            return [*self._periods, document]
        if self.topic.has_reprints:
            raise Decline("Some of these figures are printed in several documents. Ask by period instead.")
        return [document]

    def _value(self, measure: Field, aggregate: Aggregate | None) -> Value:
        asked = asked_unit(self.intent)
        conversion = conversion_of(self.scope, measure, asked)
        name, units = measure.name, [unit for unit, _ in conversion.factors]
        if asked and any(factor != 1 for _, factor in conversion.factors):
            name, units = measure.name_in(asked.printed), [asked.printed]
        alias = f"{PREFIXES[aggregate]}_{name}" if aggregate and not name.startswith(PREFIXES[aggregate]) else name
        label = f"{measure.name} ({units[0]})" if len(units) == 1 and units[0] else measure.name
        return Value(alias, label, self.selection.column(measure), aggregate, conversion)
