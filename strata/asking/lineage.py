"""Which rows of the views made a query's result: the same query again, carrying each row's id along."""

from dataclasses import dataclass

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, build_scope, traverse_scope

from strata.asking.guard.syntax import DIALECT, RANKINGS

IDS = "_contributing_row_ids"


@dataclass(frozen=True)
class Contribution:
    view: str
    columns: tuple[str, ...]  # those of the view that the query names
    row_ids: str  # SQL that lists them


def contributions(tree: exp.Query, row_limit: int, row: int | None = None) -> list[Contribution]:
    """One for each view in a checked query. With `row`, only what made that row of the result, counted from 0."""
    columns: dict[str, set[str]] = {}
    for scope in traverse_scope(tree):
        views = {
            alias: source.name for alias, (_, source) in scope.selected_sources.items() if isinstance(source, exp.Table)
        }
        for alias, view in views.items():
            columns.setdefault(view, set()).update(one.name for one in scope.columns if one.table == alias)
    return [
        Contribution(view, tuple(sorted(named)), _Carrier(view).row_ids(tree.copy(), row_limit, row))
        for view, named in sorted(columns.items())
    ]


class _Carrier:
    """Adds a column of one view's row ids to each SELECT that the result is drawn from."""

    def __init__(self, view: str) -> None:
        self._view = view
        self._widened: dict[int, bool] = {}

    def row_ids(self, tree: exp.Query, row_limit: int, row: int | None) -> str:
        root = build_scope(tree)
        assert root is not None
        widened = self._carry(root)
        cut = "" if widened else f"LIMIT {row_limit}" if row is None else f"LIMIT 1 OFFSET {row}"
        return f"SELECT unnest({IDS}) FROM (SELECT {IDS} FROM ({tree.sql(DIALECT, copy=False)}) {cut})"

    def _carry(self, scope: Scope) -> bool:
        """Whether the step was widened: its rows draw on their neighbours, so all that it read is cited."""
        query = scope.expression
        if id(query) not in self._widened:
            if isinstance(query, exp.Select):
                widened = self._carry_select(scope, query)
            else:
                inner = scope.set_operation_scopes or scope.subquery_scopes or scope.derived_table_scopes
                widened = any([self._carry(one) for one in inner]) or bool(query.args.get("distinct"))  # noqa: C419
            for clause in ("limit", "offset", "qualify", "distinct") if widened else ():
                query.set(clause, None)
            self._widened[id(query)] = widened
        return self._widened[id(query)]

    def _carry_select(self, scope: Scope, select: exp.Select) -> bool:
        ids: list[exp.Expr] = []
        widened = False
        for alias, (_, source) in scope.selected_sources.items():
            if isinstance(source, Scope):
                widened |= self._carry(source)
                ids.append(exp.column(IDS, alias, quoted=True))
            elif source.name == self._view:
                ids.append(exp.Array(expressions=[exp.column("_row_id", alias, quoted=True)]))
        for clause in ("where", "having") if widened else ():
            select.set(clause, None)

        is_grouped = bool(select.args.get("group")) or not all(map(_is_windowed, scope.find_all(exp.AggFunc)))
        distinct = select.args.get("distinct")
        if distinct and not distinct.args.get("on"):
            widened = True
        if is_grouped and ids:
            ids = [_gathered(_joined(ids))]
        for inner in scope.subquery_scopes:
            if _is_selected(inner.expression, select):
                ids.append(self._ids_of_subquery(inner))
        windows = (one for one in scope.find_all(exp.Window) if _is_selected(one, select))
        widened |= any(type(window.this) not in RANKINGS for window in windows)
        select.select(_joined(ids).as_(IDS), copy=False)
        return widened

    def _ids_of_subquery(self, scope: Scope) -> exp.Expr:
        """A subquery that gives a value must keep its one column, so its ids come from a copy."""
        original = scope.expression.copy()
        self._carry(scope)
        carrying = scope.expression
        carrying.replace(original)
        return exp.select(_gathered(exp.column(IDS))).from_(exp.Subquery(this=carrying), copy=False).subquery()


def _is_windowed(function: exp.Expr) -> bool:
    while isinstance(function.parent, exp.Filter | exp.IgnoreNulls):
        function = function.parent
    return isinstance(function.parent, exp.Window) and function.arg_key == "this"


def _is_selected(node: exp.Expr, select: exp.Select) -> bool:
    """Whether it gives a value of the result, as opposed to filtering or ordering rows."""
    while node.parent is not None and node.parent is not select:
        node = node.parent
    return node.arg_key == "expressions"


def _joined(lists: list[exp.Expr]) -> exp.Expr:
    if not lists:
        return exp.cast(exp.Array(), "VARCHAR[]", dialect=DIALECT)
    return lists[0] if len(lists) == 1 else exp.Anonymous(this="list_concat", expressions=lists)


def _gathered(lists: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this="flatten", expressions=[exp.Anonymous(this="list", expressions=[lists])])
