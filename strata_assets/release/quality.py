"""The types' quality rules as a Great Expectations suite, run on the published warehouse."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

import pyarrow as pa

from strata_assets.ontology.versions.records import Version
from strata_assets.ontology.versions.rules import Complete, Linked, NotNull, Rule, Typed, Unique, describe, rules_of
from strata_assets.ontology.versions.views import Database, any_filled
from strata_resources.sql_text import literal, quoted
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
TOPIC_OF: dict[type, Topic] = {
    NotNull: "keys",
    Unique: "keys",
    Typed: "types",
    Linked: "links",
    Complete: "completeness",
}
SHOWN = ("_row_id", "_source_document", "_source_page")
MOST_ROWS = 20
ROWS_A_BATCH = 200_000  # bounds the memory that a validation takes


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
    """A column that is worked out for a rule, so that a rule on several columns needs no special expectation."""

    expectation: str  # its class in the library
    topic: Topic
    rule: str  # empty where the column itself names the rules that a row breaks
    column: str  # as SQL
    members: tuple[str, ...] = ()  # the values that a link allows


class Sheet(NamedTuple):
    """A type's rows, with a column for each probe."""

    name: str
    rules: list[Rule]
    probes: dict[str, Probe]
    rows: pa.Table


def check_types(kb: KnowledgeBase, version: Version, names: Iterable[str]) -> Iterator[Check]:
    """A check for each topic that these types have rules on. With no names, the library is not even imported.

    An expectation costs 10 ms however few its rows, so the types are stacked and share one suite.
    """
    wanted = set(names)
    waiting: list[Sheet] = []
    with open_warehouse(kb.warehouse) as db:
        db.execute("SET threads = 1")
        for view in version.ontology.types:
            if view.name in wanted:
                rules = list(rules_of(view, version.ontology, version.contents[view.name].floors))
                waiting.append(_sheet(db, view.name, rules))
            if sum(len(sheet.rows) for sheet in waiting) > ROWS_A_BATCH:
                yield from _checks(waiting)
                waiting = []
    if waiting:
        yield from _checks(waiting)


def _sheet(db: Database, name: str, rules: list[Rule]) -> Sheet:
    probes: dict[str, Probe] = {}
    for probe in _probes(db, name, rules):
        alike = sum(other.expectation == probe.expectation for other in probes.values())
        probes[f"{probe.expectation}_{alike}"] = probe
    columns = [f"{literal(name)} AS object_type", *SHOWN, *(f"{one.column} AS {key}" for key, one in probes.items())]
    order = "_source_document DESC, _source_page, _row_id"
    rows = db.sql(f"SELECT {', '.join(columns)} FROM ontology.{quoted(name)} ORDER BY {order}").to_arrow_table()
    return Sheet(name, rules, probes, rows)


def _probes(db: Database, name: str, rules: list[Rule]) -> Iterator[Probe]:
    """Every expectation here passes over NULL, which is what the column holds in the rows of other types."""
    for rule in rules:
        if isinstance(rule, Unique):
            yield Probe("ExpectColumnValuesToBeUnique", "keys", describe(rule), _as_one(name, rule.columns))
        elif isinstance(rule, Linked):
            (own, other), target = zip(*rule.link.on, strict=True), rule.link.to_type
            members = db.sql(f"SELECT {_as_one(target, other)} FROM ontology.{quoted(target)}").fetchall()
            is_named = " AND ".join(f"{quoted(column)} IS NOT NULL" for column in own)
            key = f"CASE WHEN {is_named} THEN {_as_one(target, own)} END"
            yield Probe("ExpectColumnValuesToBeInSet", "links", describe(rule), key, tuple(one for (one,) in members))
    breaches: dict[Topic, list[str]] = defaultdict(list)
    for rule in rules:
        if isinstance(rule, NotNull | Typed | Complete):
            breaches[TOPIC_OF[type(rule)]].append(f"CASE WHEN {_breach(db, rule)} THEN {literal(describe(rule))} END")
    for topic, lines in breaches.items():
        yield Probe("ExpectColumnValuesToBeNull", topic, "", f"nullif(concat_ws(chr(10), {', '.join(lines)}), '')")


def _breach(db: Database, rule: NotNull | Typed | Complete) -> str:
    """SQL that is true of a row that breaks the rule."""
    match rule:
        case NotNull(column):
            return f"{quoted(column)} IS NULL"
        case Typed(column, data_type):
            return f"typeof({quoted(column)}) <> {literal(str(db.sqltype(data_type)))}"
        case Complete(columns, floor):
            filled = any_filled(columns)
            is_under = "true" if floor == 1 else f"count_if({filled}) OVER () < {floor} * count(*) OVER ()"
            return f"NOT ({filled}) AND {is_under}"


def _as_one(name: str, columns: Iterable[str]) -> str:
    return f"row({literal(name)}, {', '.join(map(quoted, columns))})::VARCHAR"


def _checks(sheets: list[Sheet]) -> Iterator[Check]:
    by_name = {sheet.name: sheet for sheet in sheets}
    findings: dict[tuple[str, Topic], list[Finding]] = defaultdict(list)
    for column, offenders in _offenders(sheets):
        for name, rows in offenders.groupby("object_type"):
            probe = by_name[str(name)].probes[column]
            ruled = rows.assign(rule=probe.rule or rows[column].str.split("\n")).explode("rule")
            for rule, own in ruled.groupby("rule"):
                shown = list(own[list(SHOWN)].head(MOST_ROWS).itertuples(index=False, name=None))
                findings[str(name), probe.topic].append(Finding(str(rule), len(own), shown))
    for sheet in sheets:
        for topic, count in Counter(TOPIC_OF[type(rule)] for rule in sheet.rules).items():
            yield Check(sheet.name, topic, count, findings[sheet.name, topic])


def _offenders(sheets: list[Sheet]) -> Iterator[tuple[str, pd.DataFrame]]:
    """Runs the suite. Yields each column whose expectation fails, with the rows that fail it."""
    import great_expectations as gx

    probes = {column: probe for sheet in sheets for column, probe in sheet.probes.items()}
    members = sorted({member for sheet in sheets for probe in sheet.probes.values() for member in probe.members})
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    suite = gx.ExpectationSuite("quality")
    for column, probe in probes.items():
        options = {"value_set": members} if probe.topic == "links" else {}
        suite.add_expectation(getattr(gx.expectations, probe.expectation)(column=column, **options))
    frame = pa.concat_tables([sheet.rows for sheet in sheets], promote_options="default").to_pandas()
    batches = context.data_sources.add_pandas("warehouse").add_dataframe_asset("types")
    batch = batches.add_batch_definition_whole_dataframe("rows").get_batch({"dataframe": frame})
    for outcome in batch.validate(suite, result_format="COMPLETE").results:
        if not outcome.success:
            yield outcome.expectation_config.kwargs["column"], frame.loc[outcome.result["unexpected_index_list"]]
