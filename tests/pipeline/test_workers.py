"""The stack: PostgreSQL, Redis and Celery workers on loopback."""

import os
import shutil
import signal
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dagster as dg
import psutil
import pytest

import strata
from strata.stack import DEBIAN_POSTGRES, stack
from tests.pipeline.reports import delivered, on_instance, parcels, write_report

pytestmark = pytest.mark.skipif(
    not os.environ.get("CI") and not (shutil.which("redis-server") and DEBIAN_POSTGRES.exists()),
    reason="needs Debian's redis-server and postgresql",
)
YEARS = range(2010, 2022)


@pytest.fixture
def shared_kb(kb):
    """Where PostgreSQL's own user can reach it, which pytest's folders forbid."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield shutil.copytree(kb, Path(folder, "kb"))


def test_a_killed_worker_loses_nothing_and_a_duplicate_task_repeats_nothing(shared_kb, tmp_path):
    kb = shared_kb
    pdfs = [write_report(tmp_path / "pdfs" / f"{year}.pdf", year) for year in YEARS]
    with stack(kb, workers=2) as workers, ThreadPoolExecutor() as threads:
        run = threads.submit(strata.run, pdfs, kb)
        busy = psutil.Process(writer(kb, run))
        assert busy.ppid() in [worker.pid for worker in workers]
        busy.kill()
        assert run.result().status.version == 1
        assert delivered(kb) == sum(sum(parcels(year)) for year in YEARS)

        strata.remove(["2010.pdf"], kb)
        with on_instance(kb) as launcher:
            instance = launcher.instance
            assert len(instance.get_runs(dg.RunsFilter(tags={"strata/stage": "document"}))) == 4
            first = instance.get_runs(dg.RunsFilter(job_name="refresh"))[-1]
            assert "did nothing" in deliver_again(kb, instance, first, "take_in")
        assert delivered(kb) == sum(sum(parcels(year)) for year in YEARS[1:])


def test_a_lost_machine_loses_nothing_and_overdue_tasks_publish_once(shared_kb, tmp_path):
    kb = shared_kb
    (kb / "strata.toml").write_text("[operations]\nredeliver_seconds = 1\n")
    pdfs = [write_report(tmp_path / "pdfs" / f"{year}.pdf", year) for year in YEARS[:2]]
    with stack(kb, workers=2), ThreadPoolExecutor() as threads:
        assert "redis:" not in (kb / "strata.toml").read_text()  # the URL holds the password
        run = threads.submit(strata.run, pdfs, kb)
        os.killpg(os.getpgid(writer(kb, run)), signal.SIGKILL)  # nothing is left of it to hand the task back
        assert run.result().status.version == 1
    assert delivered(kb) == sum(sum(parcels(year)) for year in YEARS[:2])


def writer(kb, run):
    """Waits for the run to reach matching, and returns the process that does it."""
    while not (busy := [one.pid for one in strata.status(kb).running if one.stage == "match_group"]):
        assert not run.done(), run.result()
        time.sleep(0.02)
    return busy[0]


def deliver_again(kb, instance, run, step):
    """Does what a worker does with a task, and returns the step's error."""
    from dagster._core.execution.api import create_execution_plan, execute_plan

    job = dg.build_reconstructable_job("dagster_project.workers", "worker_job", (str(kb),))
    plan = create_execution_plan(job, run.run_config, step_keys_to_execute=[step])
    events = execute_plan(plan, job, instance, run, run.run_config)
    return "".join(event.step_failure_data.error.to_string() for event in events if event.is_step_failure)
