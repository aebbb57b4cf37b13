"""Gives a reading its shape (look-up, aggregate, ranking, count or change) and checks that the rows can bear it."""

from dataclasses import replace
from functools import cached_property

from strata.asking.linking.intent import Axis, Intent
from strata.asking.linking.topics import BASIS, CAPTION, ISSUE_DATE, OCCURRENCE, PERIOD, SUBJECT, Field
from strata.asking.planning.describing import listed
from strata.asking.planning.plan import Aggregate, Column, Plan, Rank, Summary, Value, present
from strata.asking.planning.scoping import TIME_AXES, Scope, conversion_of, what
from strata.asking.planning.selection import ROWS, Ambiguity, Decline

PREFIXES = {"sum": "total", "mean": "average", "median": "median", "max": "highest", "min": "lowest"}
NEVER_MIXED = (BASIS, CAPTION, OCCURRENCE)  # each tells apart different facts under the same labels
ADDED_ON_REQUEST = ("currency", "count", "number")


class Shaper:
    def __init__(self, intent: Intent, scope: Scope) -> None:
        self.intent, self.scope, self.selection = intent, scope, scope.selection
        self.topic = scope.selection.topic

    def plan(self) -> Plan:
        intent = self.intent
        self._check_listed()
        self._check_captions()
        self._check_lines()
        if intent.counted and not (intent.extreme and intent.asked):
            return self._count(intent.counted)
        if not intent.measures and not intent.counted:
            return self._labels()
        if intent.extreme:
            return self._extreme()
        if intent.thresholds:
            return self._passing()
        if intent.operation:
            return self._aggregate(intent.operation)
        return self._look_up()

    def columns(self, axes: list[Axis]) -> list[Column]:
        return list(dict.fromkeys(column for axis in axes for column in self._columns_of(axis)))

    def values(self, aggregate: Aggregate | None) -> tuple[Value, ...]:
        if not self.intent.measures:
            return (self._tally(self.intent.counted or "row"),)
        return tuple(self._value(measure, aggregate) for measure in self.intent.measures)

    def varying(self, keys: list[Column]) -> list[Column]:
        """What differs among the rows that share `keys`."""
        named = [name for name in self.topic.view.key if not name.startswith(PERIOD)]
        candidates = [*map(self.topic.column, dict.fromkeys([*named, *self._times, *self._kinds]))]
        _, most = self.selection.variety(keys, [one for one in candidates if one not in keys])
        varying = [column for column, count in most.items() if count > 1]
        for unit in (one for one in varying if one.name in self._kinds):  # "ND" has no unit, and needs none
            numbers = self.selection.where(present(self.selection.column(self.intent.measures[0])))
            if numbers.variety(keys, [unit])[1][unit] < 2:
                return [one for one in varying if one != unit]
        return varying

    def reduction(self, keys: list[Column], otherwise: Aggregate | None = None) -> Aggregate | None:
        """How the rows that share `keys` become one value, where the question names no operation."""
        varying = self.varying(keys)
        if not varying:
            return None
        if self._adds_unasked(varying):
            self._check_operation("sum", keys, varying)
            return "sum"
        if otherwise:
            self._check_units(varying)
            return otherwise
        raise self._left_open(keys, varying)

    def check(self, operation: Aggregate, keys: list[Column]) -> None:
        if varying := self.varying(keys):
            self._check_operation(operation, keys, varying)

    @cached_property
    def groups(self) -> list[Column]:
        return self.columns([*self.intent.groups, *self.intent.per])

    @cached_property
    def _times(self) -> list[str]:
        return [name for name in (PERIOD, ISSUE_DATE) if name in self.topic.fields and not self.topic.is_listing]

    @cached_property
    def _kinds(self) -> list[str]:
        return [self.scope.unit_column.name] if self.scope.unit_column and not self._is_converted else []

    @property
    def _is_converted(self) -> bool:
        return bool(self.intent.unit and self.intent.unit.unit)

    def _columns_of(self, axis: Axis) -> list[Column]:
        topic, column = self.topic, self.topic.column
        if isinstance(axis, Field):
            return [self.selection.column(axis)]
        if axis == "row":
            return self._row_labels()
        if axis == "document":
            return self._document_columns()
        if date := self.scope.date:
            return [replace(date, part=axis) if axis in ("year", "quarter", "month") else date]  # type: ignore[arg-type]
        if not topic.is_dated:
            raise Decline(f"{topic.name} has no periods.", lacks_data=True)
        slices = self.scope.slices
        if axis == "year":
            is_one_each = len({one.period for one in slices}) == len({one.year for one in slices})
            labelled = is_one_each and any(one.period != str(one.year) for one in slices)
            return [column("period_year"), *[column(PERIOD)] * labelled]
        if axis in ("period", slices[0].length) or axis == "day":
            return [column(PERIOD)]
        if axis == "week" or any(one.start is None for one in slices):
            raise Decline(f"The periods of {topic.name} cannot be grouped by {axis}.")
        return [Column(topic.name, "period_start", axis)]  # type: ignore[arg-type]

    def _row_labels(self) -> list[Column]:
        topic = self.topic
        if topic.is_listing:
            return [one.column for one in topic.labels if not one.path] + [topic.column("_row_id")]
        named = [self.selection.column(label) for label in self.intent.members]
        return list(dict.fromkeys([*named, *self.varying([]), *map(topic.column, self._times)]))

    def _document_columns(self) -> list[Column]:
        column = self.topic.column
        if self.topic.view.kind == "history":
            return [column(ISSUE_DATE)]
        document = column("_source_document")
        if self.topic.is_dated and self.selection.variety([document], [column(PERIOD)])[1][column(PERIOD)] == 1:
            return [column(PERIOD), document]
        if self.topic.has_reprints:
            raise Decline("Some of these figures are printed in several documents. Ask by period instead.")
        return [document]

    def _value(self, measure: Field, aggregate: Aggregate | None) -> Value:
        asked = (
            self.intent.unit
            if not (self.intent.change and self.intent.unit and self.intent.unit.unit in ("%", "pp"))
            else None
        )
        conversion = conversion_of(self.scope, measure, asked)
        stored = {unit for unit, _ in conversion.factors}
        is_converted = any(factor != 1 for _, factor in conversion.factors)
        unit = asked.printed if asked and is_converted else next(iter(stored)) if len(stored) == 1 else None
        name = measure.name
        if asked and is_converted:
            name = measure.name_in(asked.printed)
        alias = f"{PREFIXES[aggregate]}_{name}" if aggregate and not name.startswith(PREFIXES[aggregate]) else name
        label = f"{measure.name} ({unit})" if unit else measure.name
        return Value(alias, label, self.selection.column(measure), aggregate, conversion)

    def _tally(self, axis: Axis) -> Value:
        if axis == "row":
            measures = self.intent.measures
            return Value("count", measures[0].name + " values", self.selection.column(measures[0]), "count") if measures else replace(ROWS, alias="count")  # fmt: skip
        column = self._columns_of(axis)[0]
        return Value("count", column.alias, column, "count_distinct")

    def _extras(self, *, with_qualifiers: bool) -> tuple[Column, ...]:
        """A row's unit, and why a value is not a number where that is so."""
        extras = [self.topic.column(name) for name in self._kinds]
        for measure in self.intent.measures if with_qualifiers else ():
            qualifiers = [one.column for one in self.topic.companions(measure, "qualifier")]
            if qualifiers and self.selection.where(present(qualifiers[0])).count():
                extras += qualifiers
        return tuple(extras)

    def _check_listed(self) -> None:
        """Every member that was named must have rows, or a sum would be short without showing it."""
        for label, named in self.intent.members.items():
            if len(named) > 1:
                held = set(self.selection.distinct(self.selection.column(label)))
                if lacking := [members[0] for members in named if held.isdisjoint(members)]:
                    measures = listed([one.name for one in self.intent.measures]) or "rows"
                    raise Decline(f"The model has no {measures} for {listed(lacking)} there.", lacks_data=True)
        for size, axis in self.intent.sizes:
            keys = [] if axis == "row" else self.columns([axis])[-1:]
            counts = {len(self.selection.fetch(keys, ROWS)) if keys else 0, self.selection.count()}
            if size not in counts and not (axis == "document" and size == len(self.topic.documents)):
                raise Decline(
                    f"The question speaks of {size}, but the model has {max(counts - {0}, key=lambda n: -n)} there.",
                    lacks_data=True,
                )

    def _check_captions(self) -> None:
        """A name that a document prints over some of these tables, and not over others, cannot be passed over."""
        topic, columns = self.intent.topic, [self.topic.column("_source_table"), self.topic.column("_source_document")]
        if self.intent.names_heading:
            named = [*self.intent.members, *self.intent.groups, *self.intent.asked, *self.intent.over]
            labels = {one.name for one in topic.table_members if one not in named} - {SUBJECT}
            if mixed := sorted(labels & {one.name for one in self.varying([])}):
                reason = f"The heading that it names stands over rows of every {listed(mixed)} in {topic.name}."
                raise Decline(reason, lacks_data=True)
        for word, stem in self.intent.captions.items():
            documents = {topic.document_of[table] for table in topic.context[stem]}
            if any(
                table not in topic.context[stem] and document in documents
                for table, document in self.selection.fetch(columns)
            ):
                reason = f"Only some tables of {topic.name} are printed under “{word}”, and no column tells their rows apart."
                raise Decline(reason, lacks_data=True)

    def _check_lines(self) -> None:
        """Where only the rows' labels say what is measured, the largest or the mean of them all means nothing."""
        intent = self.intent
        if intent.is_unnamed and (intent.extreme or intent.operation in ("mean", "median")):
            axes = [*intent.members, *intent.groups, *intent.per, *intent.asked, *intent.over]
            keys = self.columns([one for one in axes if isinstance(one, Field)])
            lines = {one.name for one in self.topic.lines}
            if varying := [one for one in self.varying(keys) if one.name in lines]:
                raise self._left_open(keys, varying)

    def _listed_keys(self) -> list[Column]:
        """With no operation, "Italy and Spain" or "from 2003 to 2008" gives a row for each."""
        intent = self.intent
        keys = [self.selection.column(label) for label, named in intent.members.items() if len(named) > 1]
        if len(intent.times) > 1 or len(intent.issues) > 1 or (intent.recency and intent.recency[1] > 1):
            keys += self.columns(["period" if len(intent.issues) < 2 else "document"])
        elif intent.length in TIME_AXES and not intent.cues & {"count", "amount"} and not intent.recency:
            keys += self.columns([intent.length])  # type: ignore[list-item]
        return keys

    def _labels(self) -> Plan:
        intent = self.intent
        if intent.operation or intent.extreme or intent.thresholds or intent.change:
            raise Decline("It names no measure.", lacks_data=True)
        pinned = [self.selection.column(label) for label, named in intent.members.items() if len(named) > 1]
        return self.selection.plan(keys=tuple(dict.fromkeys([*pinned, *self.groups, *self.columns(intent.asked)])))

    def _look_up(self) -> Plan:
        intent = self.intent
        keys = list(dict.fromkeys([*self.groups, *self.columns(intent.asked), *self._listed_keys()]))
        if "list" in intent.cues and not keys:
            return self._each_row(self._row_labels())
        if self.reduction(keys) == "sum":
            return self._aggregated("sum", keys)
        return self._single(keys)

    def _single(self, keys: list[Column]) -> Plan:
        """One day's count is not the month's, though it is the only one that the model has."""
        if not any(one.name == PERIOD for one in keys) and all(
            one.about.additivity == "additive" for one in self.intent.measures
        ):
            self._check_gaps()
        return self._each_row([*keys, *self._context(keys)])

    def _context(self, keys: list[Column]) -> list[Column]:
        """A value is shown with its period, and with the subject where there are several."""
        names = [name for name in (SUBJECT, *self._times) if name in self.topic.fields]
        return [one for one in map(self.topic.column, names) if one not in keys]

    def _each_row(self, keys: list[Column], **parts: object) -> Plan:
        shown = tuple(one for one in dict.fromkeys(keys) if one.name not in ("_row_id", *self._kinds))
        extras = self._extras(with_qualifiers=not parts)
        return self.selection.plan(keys=shown, values=self.values(None), extras=extras, **parts)

    def _aggregated(self, aggregate: Aggregate | None, keys: list[Column], **parts: object) -> Plan:
        selection = self.selection.noting(*self._coverage(aggregate))
        for measure in self.intent.measures[:1] if len(self.intent.measures) == 1 else ():
            if self.topic.companions(measure, "qualifier"):
                selection = selection.where(present(self.selection.column(measure)))
                if not selection.count():
                    raise Decline(f"No value of {what(self.intent)} there is a number: each is a qualifier such as ND.")
        extras = tuple(one for one in self._extras(with_qualifiers=False) if one not in keys)
        return selection.plan(keys=tuple(keys), values=self.values(aggregate), extras=extras, **parts)

    def _coverage(self, aggregate: Aggregate | None) -> list[str]:
        notes = [f"The model has nothing for {gap}." for gap in self.scope.gaps]
        for measure in self.intent.measures:
            for qualifier in self.topic.companions(measure, "qualifier")[:1]:
                if count := self.selection.where(present(qualifier.column)).count():
                    notes.append(
                        f"{count:,} of the values of {measure.name} are not numbers (such as ND or <0.5), and are left out."
                    )
        if aggregate == "sum" and any(one.about.additivity == "none" for one in self.intent.measures):
            notes.append("The model does not hold that these values add up; they were added because you asked.")
        return notes

    def _aggregate(self, operation: Aggregate) -> Plan:
        intent = self.intent
        keys = list(dict.fromkeys([*self.groups, *self.columns(intent.asked)]))
        adds = all(one.about.additivity != "none" for one in intent.measures)
        if operation != "sum" and adds and (steps := [*intent.per, *self._length_axis()]):
            outer = self.columns(intent.groups)  # "the average number per year" is a mean of yearly sums
            inner = list(dict.fromkeys([*outer, *self.columns(steps)]))
            if varying := self.varying(inner):
                self._check_operation("sum", inner, varying)
            alias = self.values(operation)[0].alias
            return self._aggregated("sum", inner, summary=Summary(alias, operation, tuple(outer)))  # type: ignore[arg-type]
        varying = self.varying(keys)
        if not varying and operation == "sum":
            return self._single(keys)
        self._check_operation(operation, keys, varying)
        return self._aggregated(operation, keys)

    def _length_axis(self) -> list[Axis]:
        return [self.intent.length] if self.intent.length in TIME_AXES and not self.intent.recency else []  # type: ignore[list-item]

    def _extreme(self) -> Plan:
        intent = self.intent
        rank = Rank(
            intent.top or 1, intent.extreme == "max", tuple(self.groups), keeps_ties=bool(intent.asked or intent.top)
        )
        ranked = intent.asked or ([*intent.over, *self._length_axis()] if intent.operation or self._all_add() else [])
        ranked = [one for one in ranked if one != "document" or intent.asked]
        if ranked and "row" not in ranked:
            keys = list(dict.fromkeys([*self.groups, *self.columns(ranked)]))
            if not intent.measures:
                return self._aggregated(None, keys, rank=rank)
            if intent.operation and (varying := self.varying(keys)):
                self._check_operation(intent.operation, keys, varying)
                aggregate: Aggregate | None = intent.operation
            else:
                aggregate = self.reduction(keys, otherwise=intent.extreme) if not intent.operation else None
            self._check_units(self.varying(self.groups))
            if aggregate:
                return self._aggregated(aggregate, keys, rank=rank, thresholds=intent.thresholds)
        elif intent.operation in ("mean", "median"):
            raise Decline("Say what the averages are of, as in “which site has the highest average”.")
        self._check_units(self.varying(self.groups))
        self.selection = self.selection.where(present(self.selection.column(intent.measures[0])))
        if not self.selection.count():
            raise Decline(f"No value of {what(intent)} there is a number: each is a qualifier such as ND.")
        self.selection = self.selection.noting(*(f"The model has nothing for {gap}." for gap in self.scope.gaps))
        keys = [*self.groups, *self.columns(intent.asked), *self._row_labels()]
        return self._each_row(keys, rank=rank, thresholds=intent.thresholds)

    def _all_add(self) -> bool:
        return all(one.about.additivity != "none" for one in self.intent.measures)

    def _passing(self) -> Plan:
        """The members, or else the rows, whose value passes a threshold."""
        intent = self.intent
        keys = list(dict.fromkeys([*self.groups, *self.columns(intent.asked)]))
        self._check_units(self.varying([]))
        if not intent.asked and ("count" in intent.cues or intent.operation):
            raise Decline("Say what the threshold applies to, as in “which sites average more than 2”.")
        if intent.asked and "row" not in intent.asked and (aggregate := self._compared(keys)):
            return self._aggregated(aggregate, keys, thresholds=intent.thresholds)
        return self._each_row([*keys, *self._row_labels()], thresholds=intent.thresholds)

    def _compared(self, keys: list[Column]) -> Aggregate | None:
        """A site "had more than 4" if any of its readings did."""
        intent = self.intent
        if intent.operation:
            self._check_operation(intent.operation, keys, self.varying(keys))
            return intent.operation
        tests = {one.test[0] for one in intent.thresholds}
        return self.reduction(keys, otherwise="max" if tests == {">"} else "min" if tests == {"<"} else None)

    def _count(self, axis: Axis) -> Plan:
        intent, groups = self.intent, self.groups
        if intent.extreme or (intent.operation in ("mean", "median") and not intent.thresholds and not intent.per):
            raise Decline("A count and an average or extreme cannot be read together here.")
        if intent.operation in ("mean", "median") and intent.per and not intent.thresholds:
            outer = self.columns(intent.groups)
            summary = Summary(f"{PREFIXES[intent.operation]}_count", intent.operation, tuple(outer))
            return self.selection.plan(keys=tuple(groups), values=(self._tally(axis),), summary=summary)
        if not intent.thresholds:
            if (
                axis == "row"
                and not intent.measures
                and not self.topic.is_listing
                and self.topic.view.kind != "dimension"
            ):
                raise Decline("It names no measure.", lacks_data=True)
            keys = [*groups, *(self._listed_keys() if intent.operation is None else ())]
            return self.selection.plan(keys=tuple(dict.fromkeys(keys)), values=(self._tally(axis),))
        if not intent.measures:
            raise Decline("It names no measure for the threshold.", lacks_data=True)
        self._check_units(self.varying([]))
        summary = Summary("count", "count", tuple(groups))
        keys = list(dict.fromkeys([*groups, *self.columns([axis])]))
        if axis != "row" and (aggregate := self._compared(keys)):
            return self._aggregated(aggregate, keys, thresholds=intent.thresholds, summary=summary)
        return self._each_row(keys, thresholds=intent.thresholds, summary=summary)

    def _adds_unasked(self, varying: list[Column]) -> bool:
        """ "How many visas went to Africa in 2018" is a sum, though it does not say so."""
        intent, names = self.intent, {one.name for one in varying}
        if not self._all_add() or names & {ISSUE_DATE, *NEVER_MIXED, *self._kinds}:
            return False
        if SUBJECT in names and not self._spans_subjects():
            return False
        if PERIOD in names:
            is_bounded = bool(
                intent.times or intent.issues or intent.over or {"all", "sum"} & (intent.cues | intent.implied)
            )
            return is_bounded and all(one.about.additivity == "additive" for one in intent.measures)
        return True

    def _spans_subjects(self) -> bool:
        intent = self.intent
        if intent.sizes or (len(intent.times) > 1 and self.selection.count() == len(intent.times)):
            return True  # the question accounts for every row
        return "all" in intent.cues or any(
            isinstance(one, Field) and one.name == SUBJECT for one in (*intent.members, *intent.over)
        )

    def _check_units(self, varying: list[Column]) -> None:
        if any(one.name in self._kinds for one in varying):
            units = sorted({one.unit or "no unit" for one in self.scope.slices})
            raise Decline(f"These values are in different units ({listed(units)}). Name one, or name what is measured.")

    def _check_operation(self, operation: Aggregate, keys: list[Column], varying: list[Column]) -> None:
        intent, names = self.intent, {one.name for one in varying}
        self._check_units(varying)
        over = self.columns(intent.over)
        apart = [one for one in varying if one.name in NEVER_MIXED and one not in over]
        if SUBJECT in names and not self._spans_subjects():
            apart.append(self.topic.column(SUBJECT))
        named = [one for one in intent.over if isinstance(one, Field)]
        if named and operation != "sum" and not self.topic.is_listing and not intent.sizes:
            apart += [one for one in self.varying([*keys, *self.columns(list(named))]) if one.name != PERIOD]
        if apart:
            every = list(dict.fromkeys([*keys, *apart]))
            reason = f"The rows differ in {listed([one.name for one in dict.fromkeys(apart)])}, which the question does not name."
            raise Ambiguity(reason, [self._aggregated(operation, every), self._aggregated(operation, keys)])
        if operation == "sum":
            self._check_sum(names)

    def _check_sum(self, varying: set[str]) -> None:
        intent = self.intent
        if ISSUE_DATE in varying:
            raise Decline("These are printings of the same figures, so they do not add up.")
        for measure in intent.measures:
            about, offer = measure.about, [f"the average, highest or latest {measure.name}"]
            if about.additivity == "over_members" and PERIOD in varying:
                raise Decline(f"{measure.name} is a balance or a running count, so it does not add over time.", offer)
            if about.additivity == "none" and not ("add" in intent.cues and about.semantic_type in ADDED_ON_REQUEST):
                raise Decline(f"Values of {measure.name} do not add up.", offer)
        self._check_gaps()

    def _check_gaps(self) -> None:
        if self.scope.gaps:
            reason = f"The model has no {what(self.intent)} for {listed(self.scope.gaps)}, so a sum would be short."
            raise Decline(reason, lacks_data=True)

    def _left_open(self, keys: list[Column], varying: list[Column]) -> Ambiguity:
        plans = [self._each_row([*keys, *(self._row_labels() if self.topic.is_listing else varying)])]
        if not {one.name for one in varying} & {*self._kinds, *NEVER_MIXED}:
            adds = all(one.about.additivity == "additive" for one in self.intent.measures)
            plans.append(self._aggregated("sum" if adds else "mean", keys))
        names = listed([one.name.replace("_row_id", "row") for one in varying])
        return Ambiguity(
            f"There is a value for each {names}, and the question does not say which, or how to combine them.", plans
        )
