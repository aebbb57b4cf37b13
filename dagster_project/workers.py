"""Runs the refresh job on dagster-celery workers, with Redis as the broker."""

import os
import socket
import warnings
from typing import Any

import dagster as dg

from dagster_project.jobs import refresh_config, refresh_job
from dagster_project.launching import Launcher
from strata_assets.assets import Scope
from strata_resources.errors import StrataError
from strata_resources.store import KnowledgeBase

try:
    import dagster_celery
except ImportError:
    raise StrataError("operations.broker is set, and needs Strata's `workers` extra. Install that.") from None

PING_SECONDS = 3

# dagster-celery declares its one task again for each step that it submits.
warnings.filterwarnings("ignore", "Task name 'execute_plan' is already registered")


def celery_settings(kb: KnowledgeBase) -> dict[str, Any]:
    """A task is acknowledged only when it is done, so the task of a dead worker goes to another."""
    operations = kb.settings.operations
    broker = _broker_url(kb)
    options = {
        "task_acks_late": True,
        "task_reject_on_worker_lost": True,
        "worker_prefetch_multiplier": 1,
        "broker_transport_options": {
            "visibility_timeout": operations.redeliver_seconds,
            "unacked_restore_throttle": 1,  # look for overdue tasks every 10 seconds, and not every 100
            "max_retries": 3,
        },
    }
    return {"broker": broker, "backend": broker, "config_source": options}


def _broker_url(kb: KnowledgeBase) -> str:
    """The setting may name a file that holds it, which keeps its password out of strata.toml and so out of git."""
    broker = os.path.expandvars(kb.settings.operations.broker)
    if "://" in broker:
        return broker
    try:
        return (kb.root / broker).read_text(encoding="utf-8").strip()
    except OSError as error:
        raise StrataError(f"operations.broker is neither a URL nor a file that holds one: {error}") from None


def worker_job(root: str) -> dg.JobDefinition:
    kb = KnowledgeBase.open(root)
    return refresh_job(Scope.of(kb), dagster_celery.celery_executor.configured(celery_settings(kb)))


def execute_on_workers(launcher: Launcher, paths: list[str]) -> list[str]:
    scope = launcher.scope
    require_worker(scope.open())
    job = dg.build_reconstructable_job(__name__, worker_job.__name__, (str(scope.root),))
    with dg.execute_job(job, launcher.instance, run_config=refresh_config(scope, paths)) as result:
        if not result.success:
            errors = [event.step_failure_data.error for event in result.get_step_failure_events()]
            causes = [(error.cause or error).message.strip() for error in errors if error]
            raise StrataError(f"Run {result.run_id} failed on a worker. " + " ".join(causes))
        given: list[str] = result.output_for_node(scope.named("take_in"), "given")
        return given


def count_workers(kb: KnowledgeBase, enough: int) -> int:
    from kombu.exceptions import OperationalError

    try:
        with _app(kb) as app:
            return len(app.control.ping(timeout=PING_SECONDS, limit=enough))
    except OperationalError as error:
        raise StrataError(f"The broker in operations.broker cannot be reached: {error}") from None


def require_worker(kb: KnowledgeBase) -> None:
    if not count_workers(kb, 1):
        raise StrataError("No worker answers at operations.broker. Start one with: strata worker")


def serve_tasks(kb: KnowledgeBase) -> None:
    """One task at a time, since a task already reads on every core that the process may use."""
    from dagster_celery.tasks import create_task

    if not kb.settings.operations.broker:
        raise StrataError(f"{kb.settings_file} names no operations.broker to take tasks from.")
    app = _app(kb)
    create_task(app)
    name = f"strata-{os.getpid()}@{socket.gethostname()}"
    app.worker_main(["worker", "--concurrency=1", f"--hostname={name}", "--without-gossip", "--without-mingle"])


def _app(kb: KnowledgeBase) -> Any:
    from dagster_celery.executor import CeleryExecutor
    from dagster_celery.make_app import make_app

    return make_app(CeleryExecutor.for_cli(**celery_settings(kb)).app_args())
