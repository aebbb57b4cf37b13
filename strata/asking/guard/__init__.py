"""Stands between every planner and the database: one SELECT, over the ontology's views, joined on their links."""

from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.qualify import qualify

from strata.asking.guard.joins import check_joins
from strata.asking.guard.syntax import DIALECT, Refusal, check_syntax
from strata_assets.ontology.records import ObjectType, Ontology

__all__ = ["CheckedQuery", "Guard", "Refusal"]

SCHEMA = "ontology"
DATABASE = "warehouse"
MAX_CHARACTERS = 20_000


@dataclass(frozen=True)
class CheckedQuery:
    sql: str  # written again from the tree that was checked, so that nothing unchecked runs
    tree: exp.Query  # with every star expanded and every column's source named
    views: tuple[str, ...]


class Guard:
    def __init__(self, ontology: Ontology) -> None:
        self._views = {view.name: view for view in ontology.types}
        self._links = ontology.links

    def check(self, sql: str) -> CheckedQuery:
        """Raises Refusal, with the reason, for anything that is not on the list."""
        try:
            # The second reading checks the very text that will run.
            written = _parse(sql).sql(DIALECT, comments=False)
            tree = _parse(written)
            views: dict[str, ObjectType] = {}
            self._resolve_tables(tree, {}, views)
            if not views:
                raise Refusal("The query must read a view of the ontology schema.")
            written = tree.sql(DIALECT, pretty=True)
            columns = {name: {one.name: "unknown" for one in view.properties} for name, view in views.items()}
            tree = qualify(tree, dialect=DIALECT, schema={SCHEMA: columns})
            check_joins(tree, self._links)
        except SqlglotError as error:
            raise Refusal(f"The query could not be read: {str(error).splitlines()[0]}") from None
        except RecursionError:
            raise Refusal("The query is nested too deeply.") from None
        return CheckedQuery(written, tree, tuple(views))

    def _resolve_tables(self, node: exp.Expr, steps: dict[str, exp.Expr], views: dict[str, ObjectType]) -> None:
        """Makes each table either a WITH step that is visible from there, or `ontology.<view>` in full."""
        clause = node.args.get("with_")
        for step in clause.expressions if clause else ():
            self._resolve_tables(step.this, steps, views)
            steps = steps | {step.alias.lower(): step.args["alias"].this}
        if isinstance(node, exp.Table):
            self._resolve_table(node, steps, views)
        for child in node.iter_expressions():
            if child is not clause:
                self._resolve_tables(child, steps, views)

    def _resolve_table(self, table: exp.Table, steps: dict[str, exp.Expr], views: dict[str, ObjectType]) -> None:
        name, qualifiers = table.name.lower(), [part.name.lower() for part in table.parts[:-1]]
        if not qualifiers and name in steps:
            table.set("this", steps[name].copy())  # DuckDB folds fewer letters' case than Python does
        elif qualifiers in ([], [SCHEMA], [DATABASE, SCHEMA]) and name in self._views:
            views[name] = self._views[name]
            table.set("this", exp.to_identifier(name, quoted=table.this.quoted or None))
            table.set("db", exp.to_identifier(SCHEMA))
            table.set("catalog", None)
        else:
            shown = ".".join([*qualifiers, table.name])
            raise Refusal(f"{shown} is not a view of the ontology schema. `strata model` lists them.")


def _parse(sql: str) -> exp.Query:
    if len(sql) > MAX_CHARACTERS:
        raise Refusal(f"The query is longer than {MAX_CHARACTERS:,} characters.")
    if "\0" in sql or (not sql.isascii() and any("\ud800" <= letter <= "\udfff" for letter in sql)):
        raise Refusal("The query holds bytes that are not text.")
    statements = [one for one in sqlglot.parse(sql, read=DIALECT) if one and not isinstance(one, exp.Semicolon)]
    if len(statements) != 1 or not isinstance(query := statements[0], exp.Query):
        raise Refusal("Exactly one SELECT statement is allowed.")
    check_syntax(query)
    return query
