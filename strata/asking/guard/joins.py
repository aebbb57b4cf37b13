"""Joins are allowed only where the ontology measured them, since any other can multiply rows unseen."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from strata.asking.guard.syntax import Refusal
from strata_assets.ontology.records import LinkType

MAX_JOINS = 3

type Origin = tuple[str, str]  # a view and its property


def check_joins(tree: exp.Query, links: Sequence[LinkType]) -> None:
    """A subquery that refers to the query around it is a join too."""
    count = 0
    for scope in traverse_scope(tree):
        if not isinstance(select := scope.expression, exp.Select):
            continue
        conditions = [(join.alias_or_name, join.args.get("on")) for join in select.args.get("joins", ())]
        where = select.args.get("where")
        outer = {column.table for column in scope.find_all(exp.Column) if column.table} - set(scope.selected_sources)
        conditions += [(alias, where and where.this) for alias in sorted(outer)]
        count += len(conditions)
        if count > MAX_JOINS:
            raise Refusal(f"At most {MAX_JOINS} joins are allowed.")
        aliases = list(scope.selected_sources)
        for alias, condition in conditions:
            partners = aliases[: aliases.index(alias)] if alias in aliases else aliases
            if not _follows_link(scope, alias, partners, condition, links):
                raise Refusal(f"The join with {alias} is not on a link type's condition. {_offer(links)}")


def origin(scope: Scope, column: exp.Expr) -> Origin | None:
    """The property that a column passes on unchanged, through any steps and subqueries."""
    if not isinstance(column, exp.Column):
        return None
    if column.table not in scope.selected_sources:
        return origin(scope.parent, column) if scope.parent else None
    _, source = scope.selected_sources[column.table]
    if isinstance(source, exp.Table):
        return source.name, column.name
    if not isinstance(source.expression, exp.Select):
        return None
    given = [one for one in source.expression.selects if one.alias_or_name == column.name]
    return origin(source, given[0].unalias()) if len(given) == 1 else None


def _follows_link(
    scope: Scope, alias: str, partners: list[str], condition: exp.Expr | None, links: Sequence[LinkType]
) -> bool:
    equal: dict[str, set[frozenset[Origin | None]]] = defaultdict(set)
    for term in _conjuncts(condition):
        if isinstance(term, exp.EQ):
            sides = term.left.unnest(), term.right.unnest()
            for one, other in (sides, sides[::-1]):
                if one.text("table") == alias and other.text("table") in partners:
                    equal[other.text("table")].add(frozenset({origin(scope, one), origin(scope, other)}))
    return any(
        all(frozenset({(link.from_type, start), (link.to_type, end)}) in pairs for start, end in link.on)
        for link in links
        for pairs in equal.values()
    )


def _conjuncts(condition: exp.Expr | None) -> Iterable[exp.Expr]:
    match condition and condition.unnest():
        case exp.And() as both:
            return [*_conjuncts(both.left), *_conjuncts(both.right)]
        case exp.Expr() as term:
            return [term]
    return []


def _offer(links: Sequence[LinkType], shown: int = 5) -> str:
    conditions = [
        " AND ".join(f"{link.from_type}.{start} = {link.to_type}.{end}" for start, end in link.on) for link in links
    ]
    more = ", and more" if len(links) > shown else ""
    return f"The links are: {'; '.join(conditions[:shown])}{more}." if links else "The model has no links."
