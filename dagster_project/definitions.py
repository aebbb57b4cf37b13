"""A KB's Dagster definitions. workspace.yaml loads those of the KB that STRATA_KB names."""

import os
from pathlib import Path

import dagster as dg

from dagster_project.assets import stage_assets
from dagster_project.dbt_build import dbt_specs
from dagster_project.jobs import refresh_job
from dagster_project.sensors import inbox_sensor, nightly_schedule
from strata_assets.assets import Scope
from strata_assets.ontology.versions.archive import active_version
from strata_assets.release.assets import type_specs
from strata_resources.store import KnowledgeBase


def kb_definitions(kb: Path | str) -> dg.Definitions:
    opened = KnowledgeBase.create(kb)
    scope = Scope.of(opened)
    operations = opened.settings.operations
    if operations.broker:
        from dagster_project.workers import worker_job

        job = worker_job(str(opened.root))
    else:
        job = refresh_job(scope)
    dbt = dbt_specs(scope, opened) if operations.dbt_build else []
    return dg.Definitions(
        assets=[*stage_assets(scope).values(), *type_specs(scope, active_version(opened)), *dbt],
        jobs=[job],
        sensors=[inbox_sensor(scope, job)],
        schedules=[nightly_schedule(scope, job)],
    )


@dg.definitions
def defs() -> dg.Definitions:
    return kb_definitions(os.environ.get("STRATA_KB", "kb"))
