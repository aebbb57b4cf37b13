"""Writes a plan as SQL."""

import datetime as dt
from collections.abc import Iterable
from decimal import Decimal
from functools import reduce

from sqlglot import exp

from strata.asking.guard import SCHEMA
from strata.asking.guard.syntax import DIALECT
from strata.asking.planning.plan import (
    Change,
    Column,
    Combination,
    Constant,
    Either,
    Filter,
    Plan,
    Rank,
    Summary,
    Value,
)

COMPARISONS: dict[str, type[exp.Binary]] = {">": exp.GT, ">=": exp.GTE, "<": exp.LT, "<=": exp.LTE, "=": exp.EQ}
AGGREGATES: dict[str, type[exp.AggFunc]] = {
    "sum": exp.Sum,
    "mean": exp.Avg,
    "median": exp.Median,
    "max": exp.Max,
    "min": exp.Min,
    "count": exp.Count,
}


def write_sql(plan: Plan | Combination) -> str:
    query = _Writer(plan).query() if isinstance(plan, Plan) else _combined(plan)
    return query.sql(DIALECT, copy=False)


def _combined(combination: Combination) -> exp.Select:
    name, label = _name(combination.alias), combination.label
    has_periods = all(any(key.name == "period" for key in plan.keys) for _, plan in combination.parts)
    rows: list[exp.Query] = [
        exp.select(
            _constant(subject).as_(label),
            *["period"] * has_periods,
            exp.column(_name(plan.values[0].alias)).as_(name),
        ).from_(_Writer(plan).query().subquery("own"), copy=False)
        for subject, plan in combination.parts
    ]
    united = reduce(lambda left, right: exp.Union(this=left, expression=right, distinct=False), rows)
    step = combination.step
    shown = AGGREGATES[step](this=exp.column(name)).as_(name) if step in ("sum", "mean") else exp.Star()
    query = exp.select(shown).from_("each_one").with_("each_one", as_=united, copy=False)
    if combination.step in ("max", "min"):
        best = exp.Ordered(this=exp.column(name), desc=combination.step == "max", nulls_first=False)
        return query.order_by(best, label).limit(1)
    return query if combination.step else query.order_by(label)


class _Writer:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    def query(self) -> exp.Select:
        plan = self._plan
        shown = [*map(self._selected, plan.keys), *(self._value(one).as_(_name(one.alias)) for one in plan.values)]
        if plan.change:
            shown.append(self._change(plan.change).as_(_name(plan.change.alias)))
        query = exp.select(*shown, *map(self._selected, plan.extras), copy=False).from_(_view(plan.view), copy=False)
        for link in plan.links:
            pairs = ((Column(link.from_type, start), Column(link.to_type, end)) for start, end in link.on)
            condition = exp.and_(*(self._column(start).eq(self._column(end)) for start, end in pairs))
            query.join(_view(link.to_type), on=condition, join_type="left", copy=False)
        query.where(*map(self._filter, plan.filters), copy=False)
        if plan.is_aggregated or not plan.values:
            query.group_by(*map(self._column, (*plan.keys, *plan.extras)), copy=False)
        if plan.summary:
            return self._summarised(self._ranked(query, plan.rank) if plan.rank else query, plan.summary)
        if plan.thresholds:
            (query.having if plan.is_aggregated else query.where)(self._passes(self._value(plan.values[0])), copy=False)
        if plan.rank:
            return self._ranked(query, plan.rank)
        return query.order_by(*map(self._column, plan.keys), copy=False) if plan.keys else query

    def _ranked(self, query: exp.Select, rank: Rank) -> exp.Select:
        within, keys = ([self._column(one) for one in columns] for columns in (rank.within, self._plan.keys))
        value = self._change(self._plan.change) if self._plan.change else self._value(self._plan.values[0])
        best = exp.Ordered(this=value, desc=rank.descending, nulls_first=False)
        if not rank.keeps_ties and not within:
            return query.order_by(best, *keys, copy=False).limit(rank.count, copy=False)
        order = exp.Order(expressions=[one.copy() for one in ([best] if rank.keeps_ties else [best, *keys])])
        numbering = exp.Rank() if rank.keeps_ties else exp.RowNumber()
        place = exp.Window(this=numbering, partition_by=[one.copy() for one in within], order=order)
        query.qualify(exp.LTE(this=place, expression=_constant(rank.count)), copy=False)
        return query.order_by(*within, best, *(one for one in keys if one not in within), copy=False)

    def _summarised(self, query: exp.Select, summary: Summary) -> exp.Select:
        """Every row of the first step is compared, so every one is among the sources."""
        keys = [exp.column(_name(one.alias)) for one in summary.keys]
        first = exp.column(_name(self._plan.values[0].alias)) if self._plan.values else exp.Star()
        value: exp.Expr = AGGREGATES[summary.aggregate](this=first)
        if self._plan.thresholds:
            value = exp.Filter(this=value, expression=exp.Where(this=self._passes(first)))
        outer = exp.select(*keys, value.as_(_name(summary.alias))).from_("each_one").with_("each_one", as_=query)
        return outer.group_by(*keys).order_by(*keys) if keys else outer

    def _passes(self, value: exp.Expr) -> exp.Expr:
        tests = self._plan.thresholds
        return exp.and_(*(COMPARISONS[test](this=value.copy(), expression=_constant(bound)) for test, bound in tests))

    def _change(self, change: Change) -> exp.Expr:
        before, after = (exp.paren(self._value(one)) for one in self._plan.values)
        difference: exp.Expr = before - after if change.is_fall else after - before
        if change.is_unsigned:
            difference = exp.Abs(this=difference)
        return difference * 100 / exp.Abs(this=before.this) if change.is_percent else difference

    def _value(self, value: Value) -> exp.Expr:
        result: exp.Expr = self._column(value.column) if value.column else exp.Star()
        factors, units = value.conversion.factors, value.conversion.unit_column
        if units:
            by_unit = exp.Case(this=self._column(units))
            for unit, factor in factors:
                by_unit.when(_constant(unit), _constant(factor), copy=False)
            result *= by_unit
        if value.aggregate == "count_distinct":
            result = exp.Count(this=exp.Distinct(expressions=[result]))
        elif value.aggregate:
            result = AGGREGATES[value.aggregate](this=result)
        if value.only:
            result = exp.Filter(this=result, expression=exp.Where(this=self._all(value.only)))
        return result if units or factors[0][1] == 1 else result * _constant(factors[0][1])

    def _all(self, filters: Iterable[Filter]) -> exp.Expr:
        return exp.and_(*map(self._filter, filters), copy=False)

    def _filter(self, condition: Filter) -> exp.Expr:
        if isinstance(condition, Either):
            return exp.or_(*map(self._all, condition.options), copy=False)
        column = self._column(condition.column)
        if condition.test in COMPARISONS:
            return COMPARISONS[condition.test](this=column, expression=_constant(condition.values[0]))
        values = [_constant(one) for one in condition.values if one is not None]
        tests = [column.eq(values[0]) if len(values) == 1 else column.isin(*values)] if values else []
        is_null = column.is_(exp.null())
        if condition.test == "in":
            return exp.or_(*tests, *[is_null] * (None in condition.values))
        # A row with no member is not one of those left out.
        return exp.or_(*tests, is_null).not_() if None in condition.values else exp.or_(tests[0].not_(), is_null)

    def _selected(self, column: Column) -> exp.Expr:
        return self._column(column).as_(column.part) if column.part else self._column(column)

    def _column(self, column: Column) -> exp.Expr:
        plain = exp.column(_name(column.name), _name(column.view) if self._plan.links else None)
        if column.part == "year":
            return exp.Year(this=plain)
        if column.part in ("month", "week"):
            return exp.TimeToStr(this=plain, format=_constant("%Y-%m" if column.part == "month" else "%G-W%V"))
        if column.part == "quarter":
            return exp.Concat(
                expressions=[exp.Year(this=plain), _constant("-Q"), exp.Quarter(this=plain.copy())], coalesce=True
            )
        return plain


def _view(name: str) -> exp.Table:
    return exp.table_(_name(name), SCHEMA)


def _name(name: str) -> exp.Identifier:
    return exp.to_identifier(name)


def _constant(value: Constant) -> exp.Expr:
    if isinstance(value, Decimal):
        return exp.Literal.number(f"{value.normalize():f}")
    if isinstance(value, dt.date):
        return exp.cast(exp.Literal.string(value.isoformat()), exp.DataType.Type.DATE)
    return exp.convert(value)
