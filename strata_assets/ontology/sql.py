"""The SQL of the warehouse's views and of the dbt models. The caller says how a relation is referred to."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from sqlglot import exp

from strata_assets.ontology.model import BOOKKEEPING
from strata_assets.ontology.records import Backing, ObjectType, Ontology, Property

# sqlglot puts every clause on lines of its own, and no space between steps. These change white space alone.
LAYOUT = (
    (r"select\s+\*\s+from", "select * from"),
    (r"where\n\s+", "where "),
    (r"\n\), ", "\n),\n\n"),
    (r"\n\)\n", "\n)\n\n"),
)


def stagings(ontology: Ontology) -> Iterator[tuple[ObjectType, Backing]]:
    """Each backing once, with the type that owns it. Totals and histories read their type's staging."""
    for object_type in ontology.staged_types():
        yield from ((object_type, backing) for backing in object_type.backings)


def staging_select(object_type: ObjectType, backing: Backing, source: str) -> str:
    """Renames and casts one typed table. `source` is written as given: `typed.x`, or a dbt `source()` call."""
    data_types = {one.name: one.data_type for one in object_type.properties}
    renamed = [
        exp.TryCast(this=_column(column), to=_data_type(data_types[name]).copy()).as_(name, copy=False)
        for column, name in backing.columns.items()
    ]
    steps: dict[str, exp.Query] = {
        "source": _everything(source),
        "renamed": exp.select(*renamed, *map(_column, BOOKKEEPING.names), copy=False).from_(
            _table("source"), copy=False
        ),
    }
    return _written(steps)


def type_select(object_type: ObjectType, staging: Callable[[Backing], str]) -> str:
    """Unites a type's staging relations, and keeps each fact once. `staging` says how one is referred to."""
    printed: exp.Query = _everything(staging(object_type.backings[0]))
    for backing in object_type.backings[1:]:
        printed = exp.Union(this=printed, expression=_everything(staging(backing)), distinct=False, by_name=True)
    qualifiers = {one.of: one.name for one in object_type.properties if one.semantic_type == "qualifier"}
    columns = (_standing(object_type, one, qualifiers) for one in object_type.properties)
    standing = exp.select(*columns, copy=False).from_(_table("printed"), copy=False)
    if object_type.kind != "dimension":
        is_total = _column("_is_total")
        standing.where(is_total if object_type.holds_totals else is_total.not_(), copy=False)
    if object_type.kind != "history" and any(one.name == "as_of" and not one.lineage for one in object_type.properties):
        standing.where(_column("_precedence") >= 0, copy=False)  # less the forecasts that a later issue replaced
    standing.set("group", exp.Group(all=True))
    return _written({"printed": printed, "vintages" if object_type.kind == "history" else "standing": standing})


def _standing(object_type: ObjectType, column: Property, qualifiers: dict[str | None, str]) -> exp.Expr:
    """One column of the view, from all the printings of a row."""
    name, precedence = _column(column.name), _column("_precedence")
    if object_type.kind == "history" and column.name == "issue_date":
        return _column("_issue_date").as_(column.name, copy=False)
    if object_type.kind == "history" and column.name == "_row_id":
        return _call("concat_ws", exp.Literal.string("@"), name, _column("_issue_date")).as_(column.name, copy=False)
    if column.name == "_row_id" or column.name in object_type.key:
        return name
    if column.name == "_conflict":
        return _call("bool_or", name).as_(column.name, copy=False)
    if column.name == "figure_status" and not column.lineage:  # a later issue that drops the mark clears it
        latest = exp.Tuple(expressions=[_column("_issue_date"), _call("coalesce", name, exp.Literal.string(""))])
        return _call("arg_max_null", name.copy(), latest).as_(column.name, copy=False)
    measure = column.of or column.name
    if measure not in qualifiers and column.semantic_type != "note":
        return _call("arg_min", name, precedence).as_(column.name, copy=False)
    # A later "not detected" replaces an earlier number, so a measure and its companions come from one printing.
    printed = filter(None, (measure, qualifiers.get(measure)))
    is_printed = exp.or_(*(exp.Is(this=_column(one), expression=exp.null(), negate=True) for one in printed))
    # A `filter` clause would say the same, but DuckDB takes minutes over a few hundred of them.
    when_printed = exp.Case(ifs=[exp.If(this=is_printed, true=precedence)])
    return _call("arg_min_null", name, when_printed).as_(column.name, copy=False)


def _column(name: str) -> exp.Column:
    return exp.Column(this=exp.to_identifier(name))


@cache
def _data_type(name: str) -> exp.DataType:
    return exp.DataType.build(name, dialect="duckdb")


def _call(function: str, *arguments: exp.Expr) -> exp.Anonymous:
    return exp.Anonymous(this=function, expressions=list(arguments))


def _table(relation: str) -> exp.Table:
    return exp.Table(this=exp.Var(this=relation))


def _everything(relation: str) -> exp.Select:
    return exp.Select(expressions=[exp.Star()]).from_(_table(relation), copy=False)


def _written(steps: dict[str, exp.Query]) -> str:
    """Named steps, in lower case. No printed text is in them: only names, which are lower case already."""
    query = _everything(next(reversed(steps)))
    named = [exp.CTE(this=step, alias=exp.TableAlias(this=exp.to_identifier(name))) for name, step in steps.items()]
    query.set("with_", exp.With(expressions=named))
    text = query.sql(dialect="duckdb", pretty=True, indent=4, pad=4, max_text_width=200, copy=False).lower()
    for pattern, spaced in LAYOUT:
        text = re.sub(pattern, spaced, text)
    return text
