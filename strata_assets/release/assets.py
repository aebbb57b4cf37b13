"""The `warehouse` and `dbt_project` assets, and a key for each object type."""

import datetime as dt
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dagster as dg

from strata_assets.assets import DATA_VERSION, Event, Scope, Step, escape, preview, running
from strata_assets.ontology.assets import partition_of
from strata_assets.ontology.records import ObjectType
from strata_assets.ontology.versions.archive import active_version
from strata_assets.ontology.versions.records import Version
from strata_assets.release.changes import report_file
from strata_assets.release.quality import SHOWN, TOPICS, check_types
from strata_assets.release.stamp import built_by, is_published
from strata_resources.errors import no_release

if TYPE_CHECKING:
    import duckdb

LONGEST_REPORT = 20_000  # characters

# A nightly run confirms the release even when nothing has changed.
FRESHNESS = dg.FreshnessPolicy.time_window(fail_window=dt.timedelta(hours=50), warn_window=dt.timedelta(hours=26))


def release_assets(scope: Scope) -> dg.AssetsDefinition:
    """One step, since readers must see the warehouse and its dbt project change together."""
    shared: dict[str, Any] = {
        "group_name": scope.named("strata"),
        "code_version": built_by(),
        "skippable": True,
        "freshness_policy": FRESHNESS,
    }
    warehouse = dg.AssetSpec(
        scope.key("warehouse"),
        description="The active version as one DuckDB file, built aside, audited and renamed into place.",
        deps=[scope.key("ontology_version")],
        kinds={"duckdb"},
        **shared,
    )
    project = dg.AssetSpec(
        scope.key("dbt_project"),
        description="The same model as a dbt project: sources, staging models, marts, tests and metrics.",
        deps=[warehouse.key],
        kinds={"dbt"},
        **shared,
    )

    checks = [dg.AssetCheckSpec(topic, asset=warehouse.key, description=about) for topic, about in TOPICS.items()]

    @dg.multi_asset(
        name=scope.named("release"), specs=[warehouse, project], check_specs=checks, can_subset=True, pool=scope.pool
    )
    def release(context: dg.AssetExecutionContext) -> Iterator[Any]:
        with running(scope, context, "warehouse") as step:
            yield from _release(step)

    return release


def type_key(scope: Scope, name: str) -> dg.AssetKey:
    return scope.key("ontology", name)


def type_specs(scope: Scope, version: Version | None) -> list[dg.AssetSpec]:
    """The types known now. One that appears later has the same kind of key, and shows after a reload."""
    return [
        dg.AssetSpec(
            type_key(scope, one.name),
            description=escape(f"{one.description} {one.grain}"),
            deps=[scope.key("warehouse")],
            group_name=scope.named("ontology"),
            kinds={"duckdb"},
        )
        for one in (version.ontology.types if version else ())
    ]


def _release(step: Step) -> Iterator[Event]:
    kb, scope = step.kb, step.scope
    version = active_version(kb)
    if version is None:
        raise no_release(kb.root)
    is_news = not is_published(kb, version)
    if is_news:
        from strata_assets.release.publishing import publish

        publish(kb, version, _connect)
    # Compared with what Dagster last recorded, so that a crash after publishing loses no event.
    changed = [
        one
        for one in version.ontology.types
        if scope.latest_version(step.context.instance, "ontology", one.name) != version.contents[one.name].hash
    ]
    checks = list(_checks(step, version, changed))
    for one in changed:
        contents = version.contents[one.name]
        metadata = {"dagster/row_count": contents.rows, **_describe(scope, one)}
        yield dg.AssetMaterialization(type_key(scope, one.name), metadata=metadata, tags={DATA_VERSION: contents.hash})
    shared: dict[str, Any] = {
        "version": scope.links("ontology_version", [partition_of(version.number)]),
        "changed": is_news,
    }
    rows = sum(contents.rows for contents in version.contents.values())
    own: dict[str, dict[str, Any]] = {
        "warehouse": {"path": dg.MetadataValue.path(kb.warehouse), "dagster/row_count": rows},
        "dbt_project": {"path": dg.MetadataValue.path(kb.dbt_project), "marts": len(version.ontology.types)},
    }
    if is_news and (report := report_file(kb, version.number)).exists():
        own["warehouse"]["what changed"] = dg.MetadataValue.md(report.read_text(encoding="utf-8")[:LONGEST_REPORT])
    for asset, metadata in own.items():
        yield dg.AssetMaterialization(scope.key(asset), metadata=shared | metadata, tags={DATA_VERSION: version.digest})
    yield from checks


def _connect(path: Path) -> AbstractContextManager[duckdb.DuckDBPyConnection]:
    from dagster_duckdb import DuckDBResource

    from strata_assets.release.publishing import CONNECTION_CONFIG

    resource = DuckDBResource(database=str(path), connection_config=CONNECTION_CONFIG)
    connection: AbstractContextManager[duckdb.DuckDBPyConnection] = resource.get_connection()
    return connection


def _checks(step: Step, version: Version, changed: list[ObjectType]) -> Iterator[Event]:
    """The Great Expectations suites of the types whose rows changed."""
    results = list(check_types(step.kb, version, (one.name for one in changed)))
    for topic in TOPICS:
        if own := [result for result in results if result.topic == topic]:
            findings = [(result.object_type, finding) for result in own for finding in result.findings]
            rows = [(name, one.rule, one.count, *row) for name, one in findings for row in one.rows or [()]]
            shown = {
                "rules": sum(one.rules for one in own),
                "rows": preview(("type", "rule", "count", *SHOWN), rows, 100),
            }
            yield step.checked(topic, None, not findings, shown, warn=topic == "completeness")


def _describe(scope: Scope, one: ObjectType) -> dict[str, Any]:
    columns = [dg.TableColumn(column.name, column.data_type, escape(column.description)) for column in one.properties]
    lineage = [(column.name, "; ".join(column.printed_as)) for column in one.properties if column.printed_as]
    return {
        "dagster/table_name": f"ontology.{one.name}",
        "dagster/column_schema": dg.TableSchema(columns=columns),
        "printed as": preview(("column", "printed as"), lineage, len(lineage)),
        "raw tables": scope.links("raw_table", [table for backing in one.backings for table in backing.tables]),
    }
