"""What starts a refresh unattended: the inbox sensor and the nightly schedule."""

import time

import dagster as dg
import msgspec

from dagster_project.instance import DIED_TAG, bury_dead_runs
from dagster_project.jobs import refresh_config
from strata_assets.assets import Scope
from strata_resources.activity import activities
from strata_resources.errors import StrataError
from strata_resources.files import digest
from strata_resources.sources import Found, absolute, find_documents
from strata_resources.store import KnowledgeBase

LONGEST_BURST = 10  # times settle_seconds: a steady trickle of files must not hold back those that are whole
RESUMES_TAG = "strata/resumes"
UNATTENDED = {"dagster/sensor_name", "dagster/schedule_name"}
STARTING = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTING]


class Sighting(msgspec.Struct, array_like=True):
    stamp: str
    since: float  # when it was first seen with this stamp
    is_taken: bool = False


class Watch:
    """The inboxes as last seen. A file that is removed is forgotten, so it is news when it is put back."""

    def __init__(self, cursor: str | None, files: list[Found], now: float) -> None:
        earlier = msgspec.json.decode(cursor or "{}", type=dict[str, Sighting])
        self.now = now
        self.files: dict[str, Sighting] = {}
        for file in files:
            seen = earlier.get(_short(file.source))
            self.files[file.source] = seen if seen and seen.stamp == file.stamp else Sighting(file.stamp, now)

    def take(self, settle: float) -> list[str]:
        """The files that have stopped changing, once their burst has ended."""
        ages = {source: self.now - seen.since for source, seen in self.files.items() if not seen.is_taken}
        if not ages or (min(ages.values()) < settle and max(ages.values()) < settle * LONGEST_BURST):
            return []
        whole = [source for source, age in ages.items() if age >= settle]
        for source in whole:
            self.files[source].is_taken = True
        return whole

    @property
    def cursor(self) -> str:
        return msgspec.json.encode({_short(source): seen for source, seen in self.files.items()}).decode()


def inboxes(kb: KnowledgeBase) -> list[str]:
    return [absolute(inbox, kb.root) for inbox in kb.settings.operations.inboxes]


def inbox_sensor(scope: Scope, job: dg.JobDefinition) -> dg.SensorDefinition:
    settle = scope.open().settings.operations.settle_seconds

    @dg.sensor(
        name=scope.named("inbox"),
        job=job,
        minimum_interval_seconds=max(1, min(30, int(settle / 2))),
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Starts one refresh for each burst of new or changed files in operations.inboxes.",
    )
    def inbox(context: dg.SensorEvaluationContext) -> dg.SensorResult | dg.SkipReason:
        kb = scope.open()
        bury_dead_runs(kb, context.instance)
        if not inboxes(kb):
            return dg.SkipReason("strata.toml names no operations.inboxes.")
        try:
            watch = Watch(context.cursor, find_documents(inboxes(kb)), time.time())
        except StrataError as error:
            raise dg.Failure(str(error)) from None
        starting = context.instance.get_runs_count(dg.RunsFilter(job_name=job.name, statuses=STARTING))
        if starting or activities(kb):
            return dg.SensorResult(skip_reason="A run is in progress.", cursor=watch.cursor)
        if again := _resumption(context.instance, job):
            return dg.SensorResult([again], cursor=watch.cursor)
        if not (whole := watch.take(kb.settings.operations.settle_seconds)):
            return dg.SensorResult(skip_reason="No new file has finished copying.", cursor=watch.cursor)
        request = dg.RunRequest(run_config=refresh_config(scope, inboxes(kb), only=whole))
        return dg.SensorResult([request], cursor=watch.cursor)

    return inbox


def _resumption(instance: dg.DagsterInstance, job: dg.JobDefinition) -> dg.RunRequest | None:
    """The latest unattended run again, if its process died: its files are no news, and would wait for the night.

    Only once, since the work itself may be what kills it.
    """
    for run in instance.get_runs(dg.RunsFilter(job_name=job.name), limit=1):
        if DIED_TAG in run.tags and RESUMES_TAG not in run.tags and UNATTENDED & run.tags.keys():
            return dg.RunRequest(run_key=run.run_id, run_config=dict(run.run_config), tags={RESUMES_TAG: run.run_id})
    return None


def nightly_schedule(scope: Scope, job: dg.JobDefinition) -> dg.ScheduleDefinition:
    operations = scope.open().settings.operations

    def nightly(_: dg.ScheduleEvaluationContext) -> dg.RunRequest:
        return dg.RunRequest(run_config=refresh_config(scope, inboxes(scope.open()), confirm=True))

    try:
        return dg.ScheduleDefinition(
            name=scope.named("nightly"),
            job=job,
            execution_fn=nightly,
            cron_schedule=operations.schedule,
            execution_timezone=operations.timezone,
            default_status=dg.DefaultScheduleStatus.RUNNING,
            description="Takes in the inboxes, applies edited settings and decisions, and confirms the release.",
        )
    except dg.DagsterInvalidDefinitionError as error:
        raise StrataError(f"Check operations.schedule and operations.timezone in strata.toml: {error}") from None


def _short(source: str) -> str:
    """Dagster stores the cursor with every tick."""
    return digest(source)[:12]
