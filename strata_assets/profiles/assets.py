"""The `profile` asset."""

import itertools
from collections.abc import Iterator

import dagster as dg

from strata_assets.assets import Batch, Event, Scope, Step, partitioned_asset, preview
from strata_assets.profiles.records import Profile, Value
from strata_assets.profiles.stored import CODE, corrections_of, ensure_profiled, load_profile
from strata_assets.tables.assets import entries_of

CHECKS = {
    "totals_reconcile": "Each printed total equals the sum of the cells that were read.",
    "ledger_adds_up": "Every printed cell is a value, a total, a header or label, or set aside with a reason.",
}
DOCUMENTS_A_QUERY = 200  # statistics are computed for many tables at once, since each query has a fixed cost


def profile_asset(scope: Scope) -> dg.AssetsDefinition:
    return partitioned_asset(
        scope, "profile", _profile, after="raw_table", code=CODE, kinds={"python", "duckdb"}, checks=CHECKS
    )


def _profile(step: Step, batch: Batch) -> Iterator[Event]:
    """One table as tidy, typed facts, read from its own document alone, with its statistics and family."""
    entries, corrections = entries_of(step, batch), corrections_of(step.kb)
    step.activity.expect(len(entries))
    for some in itertools.batched(entries, DOCUMENTS_A_QUERY, strict=False):
        wanted: list[tuple[str, Profile]] = []
        for entry in some:
            if key := ensure_profiled(step.kb, entry, corrections).profile_key:
                wanted += [(key, one) for one in load_profile(step.kb, key).profiles if step.wants(one.table_id, key)]
            step.advance()
        step.add_partitions(profile.table_id for _, profile in wanted)
        for (key, profile), statistics in zip(wanted, _statistics([one for _, one in wanted]), strict=True):
            metadata = _describe(step.scope, profile) | statistics
            yield step.materialized(profile.table_id, key, len(profile.rows), metadata, profile.grain)
            yield from _checks(step, profile)


def _statistics(profiles: list[Profile]) -> Iterator[dict[str, object]]:
    from strata_assets.profiles.statistics import compute_statistics

    header = ("column", "type", "unit", "adds", "values", "distinct", "least", "most", "cast rate")
    for profile, found in zip(profiles, compute_statistics(profiles) if profiles else [], strict=True):
        rows = [
            (
                own.key,
                own.semantic_type,
                own.unit,
                own.additivity,
                one.count,
                one.distinct,
                one.minimum,
                one.maximum,
                one.cast_rate,
            )
            for own, one in zip(profile.columns, found.columns, strict=False)
        ]
        yield {
            "columns": preview(header, rows, len(rows)),
            "candidate keys": "; ".join(map(", ".join, found.candidate_keys)),
            "ready for forecasting": f"{'yes' if found.forecast_ready else 'no'}: {found.forecast_reason}",
        }


def _describe(scope: Scope, profile: Profile) -> dict[str, object]:
    metadata: dict[str, object] = {"raw table": scope.links("raw_table", [profile.table_id])}
    if profile.failure:
        return metadata | {"set aside": profile.failure}
    rows = ([row.period and row.period.label, *map(_shown, row.values)] for row in profile.rows)
    return metadata | {
        "family": profile.family,
        "shape": profile.shape,
        "preview": preview(["period", *(column.key for column in profile.columns)], rows),
    }


def _shown(value: Value | None) -> object:
    return value and (value.number if value.number is not None else value.text or value.qualifier)


def _checks(step: Step, profile: Profile) -> Iterator[Event]:
    if profile.totals_checked:
        rows = [(profile.sources[one.source].page, one.label, one.printed, one.computed) for one in profile.mismatches]
        shown = {"totals": profile.totals_checked, "rows": preview(("page", "total", "printed", "sum"), rows, 50)}
        yield step.checked("totals_reconcile", profile.table_id, not rows, shown)
    ledger = profile.ledger
    counted = ledger.values + ledger.totals + ledger.headers_and_labels + ledger.set_aside
    counts = {"cells": ledger.cells, "accounted for": counted}
    yield step.checked("ledger_adds_up", profile.table_id, counted == ledger.cells, counts, warn=False)
