"""Each type's quality rules as a Great Expectations suite, run on the published warehouse."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from strata_assets.ontology.records import ObjectType
from strata_assets.ontology.versions.records import Version
from strata_assets.ontology.versions.rules import Complete, Linked, NotNull, Rule, Typed, Unique, describe, rules_of
from strata_assets.ontology.versions.views import Database, any_filled
from strata_resources.sql_text import literal, quoted
from strata_resources.store import KnowledgeBase
from strata_resources.warehouse import open_warehouse

type Topic = Literal["keys", "types", "links", "completeness"]

TOPICS: dict[Topic, str] = {
    "keys": "Every row has an id and a key of its own.",
    "types": "Every column has its declared type.",
    "links": "Every row finds its dimension.",
    "completeness": "No measure is emptier than in the version before.",
}
TOPIC_OF: dict[type, Topic] = {
    NotNull: "keys",
    Unique: "keys",
    Typed: "types",
    Linked: "links",
    Complete: "completeness",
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


class Probe(NamedTuple):
    """An expectation on a column that is worked out for it, so that a rule on several columns needs no special one."""

    topic: Topic
    rule: str
    column: str  # as SQL
    expectation: Callable[..., object]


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
                findings = list(_findings(db, batches, view, list(_probes(db, rules))))
                for topic, count in Counter(TOPIC_OF[type(rule)] for rule in rules).items():
                    yield Check(view.name, topic, count, [finding for of, finding in findings if of == topic])


def _probes(db: Database, rules: list[Rule]) -> Iterator[Probe]:
    """An expectation costs 5 ms and a statement can have hundreds of lines, so all columns share one for each topic."""
    import great_expectations.expectations as expect

    for rule in rules:
        match rule:
            case NotNull(column):
                yield Probe("keys", describe(rule), quoted(column), expect.ExpectColumnValuesToNotBeNull)
            case Unique(columns):
                yield Probe("keys", describe(rule), _as_one(columns), expect.ExpectColumnValuesToBeUnique)
            case Linked(link):
                own, other = zip(*link.on, strict=True)
                members = db.sql(f"SELECT {_as_one(other)} FROM ontology.{quoted(link.to_type)}").fetchall()
                in_set = partial(expect.ExpectColumnValuesToBeInSet, value_set=[key for (key,) in members])
                is_named = " AND ".join(f"{quoted(name)} IS NOT NULL" for name in own)
                yield Probe("links", describe(rule), f"CASE WHEN {is_named} THEN {_as_one(own)} END", in_set)
    mistyped = {
        rule: f"typeof({quoted(rule.column)}) <> {literal(str(db.sqltype(rule.data_type)))}"
        for rule in rules
        if isinstance(rule, Typed)
    }
    yield Probe("types", "", _broken(mistyped.items()), expect.ExpectColumnValuesToBeNull)
    gaps = [(rule, _is_gap(rule)) for rule in rules if isinstance(rule, Complete)]
    if gaps:
        yield Probe("completeness", "", _broken(gaps), expect.ExpectColumnValuesToBeNull)


def _findings(db: Database, batches: Any, view: ObjectType, probes: list[Probe]) -> Iterator[tuple[Topic, Finding]]:
    import great_expectations as gx

    named = {f"probe_{position}": probe for position, probe in enumerate(probes)}
    columns = ", ".join([*SHOWN, *(f"{probe.column} AS {name}" for name, probe in named.items())])
    order = "_source_document DESC, _source_page, _row_id"
    frame = db.sql(f"SELECT {columns} FROM ontology.{quoted(view.name)} ORDER BY {order}").df()
    batch = batches.get_batch({"dataframe": frame})
    suite = gx.ExpectationSuite(view.name, [probe.expectation(column=name) for name, probe in named.items()])
    # Listing the offenders costs several times as much, so it is done only where there are some.
    for outcome in batch.validate(suite, result_format="BOOLEAN_ONLY").results:
        if not outcome.success:
            name = outcome.expectation_config.kwargs["column"]
            probe = named[name]
            listed = batch.validate(probe.expectation(column=name), result_format="COMPLETE")
            offenders = frame.loc[listed.result["unexpected_index_list"]]
            offenders["rule"] = probe.rule or offenders[name].str.split("\n")
            for rule, rows in offenders.explode("rule").groupby("rule"):
                shown = rows[list(SHOWN)].head(MOST_ROWS).itertuples(index=False, name=None)
                yield probe.topic, Finding(str(rule), len(rows), list(shown))


def _is_gap(rule: Complete) -> str:
    filled = any_filled(rule.columns)
    return f"NOT ({filled}) AND count_if({filled}) OVER () < {rule.floor} * count(*) OVER ()"


def _broken(conditions: Iterable[tuple[Rule, str]]) -> str:
    """SQL for the rules that a row breaks, one a line; NULL when it breaks none."""
    lines = (f"CASE WHEN {condition} THEN {literal(describe(rule))} END" for rule, condition in conditions)
    return f"nullif(concat_ws(chr(10), {', '.join(lines)}), '')"


def _as_one(columns: Iterable[str]) -> str:
    return f"row({', '.join(map(quoted, columns))})::VARCHAR"
