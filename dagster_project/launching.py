"""Starts the Dagster runs that a refresh is made of. One run cannot mix partition sets, so each stage has its own."""

import logging
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import dagster as dg

from dagster_project.assets import stage_assets
from dagster_project.instance import bury_dead_runs, ensure_pool
from strata_assets.assets import BATCH, Scope, require_owner
from strata_resources.activity import Activity, active
from strata_resources.store import KnowledgeBase

KB_TAG, STAGE_TAG, REFRESH_TAG = "strata/kb", "strata/stage", "strata/refresh"
POLL_SECONDS = 0.1


@dg.logger
def silent(_: dg.InitLoggerContext) -> logging.Logger:
    """Events go to the instance. The terminal belongs to whoever called."""
    return logging.Logger("strata", logging.CRITICAL + 1)


LOGGERS = {"silent": silent}
SILENTLY: dict[str, Any] = {"loggers": {"silent": {}}}  # a run that names no logger gets Dagster's console


@dataclass(frozen=True)
class Launcher:
    scope: Scope
    instance: dg.DagsterInstance
    refresh_id: str = ""  # the run that these runs are part of

    def materialize(self, stage: str, documents: list[str] | None = None) -> None:
        """Runs one stage on whatever is new to it, within these documents."""
        assets = stage_assets(self.scope)
        asset = assets[stage]
        job = dg.define_asset_job(self.scope.named(f"materialize_{stage}"), selection=[asset])
        definitions = dg.Definitions(assets=list(assets.values()), jobs=[job], loggers=LOGGERS)
        config = {"ops": {asset.op.name: {"config": {"documents": documents}}}} if documents else {}
        with self._run(stage, writer=asset.op.pool is not None) as (activity, options):
            key = BATCH + activity.run_id if asset.partitions_def else None
            with self._passing_partition(stage, key):
                definitions.resolve_job_def(job.name).execute_in_process(
                    config | SILENTLY, partition_key=key, **options
                )

    def write[T](self, stage: str, edit: Callable[[KnowledgeBase, Activity], T]) -> T:
        """Runs `edit` as the KB's one writer."""
        outcome: list[T] = []
        with self._run(stage, writer=True) as (activity, options):

            @dg.op(name=stage, pool=self.scope.pool)
            def apply() -> None:
                outcome.append(edit(self.scope.open(), activity))

            @dg.job(
                name=self.scope.named(f"{stage}_job"),
                logger_defs=LOGGERS,
                resource_defs={"io_manager": dg.mem_io_manager},
            )
            def job() -> None:
                apply()

            job.execute_in_process(SILENTLY, **options)
        return outcome[0]

    @contextmanager
    def _run(self, stage: str, *, writer: bool) -> Iterator[tuple[Activity, dict[str, Any]]]:
        kb, run_id = self.scope.open(), str(uuid.uuid4())
        require_owner(kb, self.instance)
        tags = {KB_TAG: self.scope.named("strata"), STAGE_TAG: stage, REFRESH_TAG: self.refresh_id}
        bury_dead_runs(kb, self.instance)
        if writer:
            ensure_pool(self.scope, self.instance)
            self._await_slot(kb, stage)
        # The holder of the slot may still die while this run waits for it inside Dagster.
        with active(kb, run_id, stage, lambda: bury_dead_runs(kb, self.instance)) as activity:
            activity.announce()
            try:
                yield activity, {"instance": self.instance, "run_id": run_id, "tags": tags}
            finally:
                self.instance.event_log_storage.free_concurrency_slots_for_run(run_id)

    def _await_slot(self, kb: KnowledgeBase, stage: str) -> None:
        """Dagster would wait too, but with a core spinning."""
        if not self._is_taken():
            return
        with active(kb, str(uuid.uuid4()), f"{stage} (waiting for another run)") as activity:
            activity.announce()
            while self._is_taken():
                time.sleep(POLL_SECONDS)
                bury_dead_runs(kb, self.instance)

    def _is_taken(self) -> bool:
        storage = self.instance.event_log_storage
        for run_id in storage.get_concurrency_info(self.scope.pool).active_run_ids:
            run = self.instance.get_run_by_id(run_id)
            if run and not run.is_finished:
                return True
            storage.free_concurrency_slots_for_run(run_id)  # left by a run that was cancelled or deleted
        return False

    @contextmanager
    def _passing_partition(self, stage: str, key: str | None) -> Iterator[None]:
        if key:
            self.instance.add_dynamic_partitions(self.scope.named(stage), [key])
        try:
            yield
        finally:
            if key:
                self.instance.delete_dynamic_partition(self.scope.named(stage), key)
