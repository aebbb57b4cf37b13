"""Each type's quality rules as a Great Expectations suite, run on the published warehouse."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from strata_assets.ontology.records import ObjectType
from strata_assets.ontology.versions.records import Version
from strata_assets.ontology.versions.rules import Complete, Linked, NotNull, Rule, Typed, Unique, describe, rules_of
from strata_assets.ontology.versions.views import Database, any_filled
from strata_resources.sql_text import quoted
from strata_resources.store import KnowledgeBase
from strata_resources.warehouse import open_warehouse

if TYPE_CHECKING:
    import pandas as pd

type Topic = Literal["keys", "types", "links", "completeness"]

TOPICS: dict[Topic, str] = {
    "keys": "Every row has an id and a key of its own.",
    "types": "Every column has its declared type.",
    "links": "Every row finds its dimension.",
    "completeness": "No measure is emptier than in the version before.",
}
SHOWN = ("_row_id", "_source_document", "_source_page")
MOST_ROWS = 20


@dataclass(frozen=True)
class Finding:
    """A rule that does not hold."""

    rule: str
    count: int
    rows: list[tuple[object, ...]]  # the first offenders, as SHOWN


@dataclass(frozen=True)
class Check:
    object_type: str
    topic: Topic
    rules: int
    findings: list[Finding]  # empty when the check passes


def check_types(kb: KnowledgeBase, version: Version, names: Iterable[str]) -> Iterator[Check]:
    """A check for each topic that these types have rules on. Importing the library takes seconds, so ask for few."""
    wanted = set(names)
    if not wanted:
        return
    import great_expectations as gx

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    source = context.data_sources.add_pandas("warehouse").add_dataframe_asset("view")
    batches = source.add_batch_definition_whole_dataframe("rows")
    with open_warehouse(kb.warehouse) as db:
        for view in version.ontology.types:
            if view.name in wanted:
                rules = list(rules_of(view, version.ontology, version.contents[view.name].floors))
                findings = dict(_findings(db, batches, view, rules))
                for topic in TOPICS:
                    if own := [rule for rule in rules if _topic(rule) == topic]:
                        yield Check(view.name, topic, len(own), [findings[rule] for rule in own if rule in findings])


def _topic(rule: Rule) -> Topic:
    topics: dict[type, Topic] = {Unique: "keys", NotNull: "keys", Typed: "types", Linked: "links"}
    return topics.get(type(rule), "completeness")


def _findings(db: Database, batches: Any, view: ObjectType, rules: list[Rule]) -> Iterator[tuple[Rule, Finding]]:
    import great_expectations.expectations as expect

    relation = db.table(f"ontology.{quoted(view.name)}")
    typed = [rule for rule in rules if isinstance(rule, Typed)]
    declared = [f"{rule.column} {db.sqltype(rule.data_type)}" for rule in typed]
    schema = (
        relation.limit(0)
        .df()
        .set_axis(map("{} {}".format, relation.columns, relation.types, strict=True), axis="columns")
    )
    expectation = expect.ExpectTableColumnsToMatchSet(column_set=declared, exact_match=False)
    if not batches.get_batch({"dataframe": schema}).validate(expectation).success:
        broken = (rule for rule, column in zip(typed, declared, strict=True) if column not in schema)
        yield from ((rule, Finding(describe(rule), 1, [])) for rule in broken)
    yield from _row_findings(db, batches, view, [rule for rule in rules if not isinstance(rule, Typed)])


def _row_findings(db: Database, batches: Any, view: ObjectType, rules: list[Rule]) -> Iterator[tuple[Rule, Finding]]:
    """Each rule gets a column of its own, so that one on several columns needs no special expectation."""
    import great_expectations as gx

    named = {f"rule_{position}": rule for position, rule in enumerate(rules)}
    columns = ", ".join([*SHOWN, *(f"{_subject(rule)} AS {name}" for name, rule in named.items())])
    frame: pd.DataFrame = db.sql(
        f"SELECT {columns} FROM ontology.{quoted(view.name)} ORDER BY _source_document DESC, _source_page, _row_id"
    ).df()
    suite = gx.ExpectationSuite(name=view.name, expectations=[_expectation(db, *one) for one in named.items()])
    style = {"result_format": "SUMMARY", "partial_unexpected_count": MOST_ROWS}
    for outcome in batches.get_batch({"dataframe": frame}).validate(suite, result_format=style).results:
        if not outcome.success:
            rule, result = named[outcome.expectation_config.kwargs["column"]], outcome.result
            rows = frame.loc[result.get("partial_unexpected_index_list", []), list(SHOWN)]
            yield rule, Finding(describe(rule), result.get("unexpected_count", 0), list(map(tuple, rows.to_numpy())))


def _subject(rule: Rule) -> str:
    match rule:
        case Unique(columns):
            return _as_one(columns)
        case Linked(link):
            own = [name for name, _ in link.on]
            return f"CASE WHEN {' AND '.join(f'{quoted(name)} IS NOT NULL' for name in own)} THEN {_as_one(own)} END"
        case Complete(columns):
            return f"CASE WHEN {any_filled(columns)} THEN 1 END"
        case NotNull(column) | Typed(column):
            return quoted(column)


def _expectation(db: Database, column: str, rule: Rule) -> object:
    import great_expectations.expectations as expect

    match rule:
        case Unique():
            return expect.ExpectColumnValuesToBeUnique(column=column)
        case Linked(link):
            keys = db.sql(f"SELECT {_as_one([name for _, name in link.on])} FROM ontology.{quoted(link.to_type)}")
            return expect.ExpectColumnValuesToBeInSet(column=column, value_set=[key for (key,) in keys.fetchall()])
        case _:
            return expect.ExpectColumnValuesToNotBeNull(column=column, mostly=getattr(rule, "floor", 1))


def _as_one(columns: Iterable[str]) -> str:
    return f"md5(row({', '.join(map(quoted, columns))})::VARCHAR)"
