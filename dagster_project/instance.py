"""The one Dagster instance that owns a KB, and the pool that keeps one writer on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import dagster as dg
import yaml
from dagster._core.instance.config import PoolGranularity
from dagster._core.instance.ref import InstanceRef

from dagster_project.alerts import alert
from strata_assets.assets import Scope
from strata_resources.activity import activities, forget
from strata_resources.errors import StrataError
from strata_resources.files import replacing
from strata_resources.settings.operations import Operations
from strata_resources.store import KnowledgeBase

STOCK_SETTINGS = files("dagster_project") / "dagster.yaml"
DIED_TAG = "strata/died"


@contextmanager
def open_instance(kb: KnowledgeBase) -> Iterator[dg.DagsterInstance]:
    """The instance that strata.toml names. The KB's own is made on first use."""
    home = kb.instance_home
    if not home.is_dir():
        if kb.settings.operations.instance != Operations().instance:
            raise StrataError(
                f"{kb.settings_file} says that the Dagster instance at {home} owns this knowledge base, and there is "
                "none here. Run this where that instance is, or change operations.instance."
            )
        with replacing(home) as aside:  # two first runs must not both create the databases
            aside.mkdir()
            (aside / "dagster.yaml").write_bytes(STOCK_SETTINGS.read_bytes())
            _load(aside).dispose()
    # Not `with`: that sets a global, which Dagster leaves dangling if anything enters the instance a second time.
    instance = _load(home)
    try:
        yield instance
    finally:
        instance.dispose()


def _load(home: Path) -> dg.DagsterInstance:
    # The stock settings find their folder through DAGSTER_HOME, which in a user's process may name another instance.
    stock = yaml.safe_load(STOCK_SETTINGS.read_bytes())["event_log_storage"]
    settings = home / "dagster.yaml"
    written = (yaml.safe_load(settings.read_bytes()) if settings.exists() else None) or {}
    is_stock = written.get("event_log_storage") == stock
    overrides = {"event_log_storage": stock | {"config": {"base_dir": str(home)}}} if is_stock else None
    return dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(home), overrides=overrides))


def pool_fault(scope: Scope, instance: dg.DagsterInstance) -> str | None:
    """Why this instance would let two runs write at once."""
    storage = instance.event_log_storage
    if not storage.supports_global_concurrency_limits:
        return "its storage has no pools. Run: dagster instance migrate"
    if storage.get_pool_config().pool_granularity == PoolGranularity.RUN:
        return "its pools apply to whole runs. Set concurrency.pools.granularity to op in its dagster.yaml"
    if (limit := storage.get_concurrency_info(scope.pool).slot_count) > 1:
        return f"the pool {scope.pool} has {limit} slots. Run: dagster instance concurrency set {scope.pool} 1"
    return None


def ensure_pool(scope: Scope, instance: dg.DagsterInstance) -> None:
    if fault := pool_fault(scope, instance):
        raise StrataError(f"The Dagster instance cannot keep one writer: {fault}")
    if not instance.event_log_storage.get_concurrency_info(scope.pool).slot_count:
        instance.event_log_storage.set_concurrency_slots(scope.pool, 1)


def bury_dead_runs(kb: KnowledgeBase, instance: dg.DagsterInstance) -> None:
    """A killed process neither fails its run nor frees its slot, so the next run does both."""
    for activity in activities(kb, alive=False):
        run = instance.get_run_by_id(activity.run_id)
        if run and not run.is_finished:
            cause = f"Process {activity.pid} on {activity.host} died."
            instance.add_run_tags(run.run_id, {DIED_TAG: "true"})
            instance.report_run_failed(run, cause)
            if activity.stage == "refresh":
                alert(kb, "run_failed", f"Run {run.run_id} failed: {cause}")
        instance.event_log_storage.free_concurrency_slots_for_run(activity.run_id)
        forget(kb, activity.run_id)
