"""The `ontology_version` asset."""

from collections.abc import Iterator

import dagster as dg

from strata_assets.assets import Batch, Event, Scope, Step, partitioned_asset, preview
from strata_assets.ontology.stored import CODE, ensure_settled
from strata_assets.ontology.versions.archive import load_relation, load_version, version_numbers
from strata_assets.ontology.versions.following import followed_holdings
from strata_assets.ontology.versions.records import Version

CHECKS = {
    "transition_verified": "Every changed answer has a recorded cause, and nothing waits in quarantine.",
    "schemas_defined": "No new family of tables is Pending Schema Definition.",
}
MOST_TYPES = 100


def ontology_version_asset(scope: Scope) -> dg.AssetsDefinition:
    return partitioned_asset(
        scope,
        "ontology_version",
        _advance,
        after="match_group",
        code=CODE,
        kinds={"python", "duckdb"},
        checks=CHECKS,
        writer=True,
    )


def partition_of(number: int) -> str:
    return f"v{number}"


def _advance(step: Step, _: Batch) -> Iterator[Event]:
    """One immutable version of the data model: object types, properties, links, and the map from its parent."""
    if not step.chosen:
        ensure_settled(step.kb, followed_holdings(step.kb))
    for number in version_numbers(step.kb):
        key, version = partition_of(number), load_version(step.kb, number)
        if not step.wants(key, version.digest):
            continue
        step.add_partitions([key])
        rows = sum(contents.rows for contents in version.contents.values())
        yield step.materialized(key, version.digest, rows, _describe(step.scope, version))
        waiting = [one for one in version.transition.quarantines if one.status == "waiting"]
        held = [(one.key, ", ".join(one.types), "; ".join(one.reasons)) for one in waiting]
        yield step.checked(
            "transition_verified", key, not held, {"quarantine": preview(("key", "types", "why"), held, 50)}
        )
        if step.kb.settings.ontology.schemas:
            yield _schemas_defined(step, version)


def _schemas_defined(step: Step, version: Version) -> Event:
    """It fails once for a family: in the version that first holds it."""

    def pending(one: Version) -> dict[str, tuple[str, str, str]]:
        rows = load_relation(step.kb, one.relations["catalog.pending_schemas"]).to_pylist()
        return {row["family"]: (row["table_id"], row["title"], row["reason"]) for row in rows}

    told = (
        pending(load_version(step.kb, version.parent))
        if version.parent in version_numbers(step.kb) and version.parent
        else {}
    )
    news = [row for family, row in pending(version).items() if family not in told]
    shown = {"pending": preview(("table", "title", "why"), news, MOST_TYPES)}
    return step.checked("schemas_defined", partition_of(version.number), not news, shown)


def _describe(scope: Scope, version: Version) -> dict[str, object]:
    types = version.ontology.types
    groups = {
        one.match_id: f"{owner.name}.{one.name}"
        for owner in types
        if not owner.of
        for one in owner.properties
        if one.match_id
    }
    shifts = [(one.object_type, one.property, one.cause, one.values) for one in version.transition.shifts]
    return {
        "preview": preview(
            ("type", "rows", "grain"), [(one.name, one.row_count, one.grain) for one in types], MOST_TYPES
        ),
        "changed values": preview(("type", "property", "cause", "values"), shifts, MOST_TYPES),
        "parent": scope.links("ontology_version", [partition_of(version.parent)] if version.parent else []),
        "match groups": scope.links("match_group", groups),
        "documents": scope.links("document", [holding.entry.name for holding in version.holdings]),
    }
