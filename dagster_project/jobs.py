"""The `refresh` job, which `strata run`, the inbox sensor and the nightly schedule all run."""

import errno
import heapq
import itertools
import math
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import dagster as dg

from dagster_project import pipeline
from dagster_project.aftercare import after_release
from dagster_project.alerts import alert
from dagster_project.launching import KB_TAG, LOGGERS, SILENTLY, Launcher
from dagster_project.purging import erase_marked
from strata_assets.assets import Scope
from strata_assets.documents.registry import read_registry
from strata_assets.profiles.stored import read_renamings
from strata_resources.activity import active
from strata_resources.claude_usage import begin_run
from strata_resources.errors import StrataError
from strata_resources.sources import absolute, find_documents
from strata_resources.store import KnowledgeBase

RETRIES, RETRY_SECONDS = 3, 5
PASSING = {errno.EAGAIN, errno.EBUSY, errno.EIO, errno.EMFILE, errno.ENFILE, errno.ESTALE}
BATCHES_A_WORKER = 2  # more evens out the load, but each batch costs three runs
LARGEST_BATCH = 100  # documents

type Pending = dict[str, list[str]]


class Given(dg.Config):
    """Files and folders to take in: absolute, relative to the KB, or URLs. With none, only what changed is redone."""

    paths: list[str] = []  # noqa: RUF012  (pydantic copies it)
    only: list[str] | None = None  # of the files below those paths, the ones that have finished copying
    confirm: bool = False  # record the release again even if it is unchanged


def refresh_job(scope: Scope, workers: dg.ExecutorDefinition | None = None) -> dg.JobDefinition:
    """With `workers`, batches of documents fan out to them; consolidation is one step either way."""

    @dg.op(name=scope.named("take_in"), out={"given": dg.Out(), "confirm": dg.Out(), "batches": dg.DynamicOut()})
    def take_in(context: dg.OpExecutionContext, config: Given) -> Iterator[Any]:
        with _launcher(scope, context) as launcher:
            kb = scope.open()
            begin_run(kb)
            files = find_documents(absolute(path, kb.root) for path in config.paths)
            whole = {file.source for file in files} if config.only is None else set(config.only)
            given = pipeline.take_in(launcher, [file for file in files if file.source in whole])
            pending = pipeline.pending_documents(launcher)
        yield dg.Output(given, "given", metadata={"documents": len(given)})
        yield dg.Output(config.confirm, "confirm")
        for number, batch in enumerate(_shared_out(kb, pending) if workers else [pending]):
            yield dg.DynamicOutput(batch, str(number), "batches")

    @dg.op(name=scope.named("read_batch"))
    def read_batch(context: dg.OpExecutionContext, batch: dict[str, list[str]]) -> int:
        with _launcher(scope, context) as launcher:
            pipeline.read_documents(launcher, batch)
        return len(batch["document"])

    @dg.op(name=scope.named("consolidate"), required_resource_keys={"alive"})
    def consolidate(context: dg.OpExecutionContext, read: list[int], confirm: bool) -> None:
        with _launcher(scope, context) as launcher:
            renamings = read_renamings(scope.open())
            has_news = pipeline.consolidate(launcher, confirm=confirm)
            # Either redoes stored work, which Dagster has then to be told of.
            if erase_marked(launcher) or read_renamings(scope.open()) != renamings:
                pipeline.read_documents(launcher, pipeline.pending_documents(launcher))
                pipeline.consolidate(launcher, confirm=confirm)
                has_news = True
            after_release(launcher, has_news=has_news or any(read))

    @dg.resource
    def alive(context: dg.InitResourceContext) -> Iterator[None]:
        """Lets the next run tell that this one was killed. A worker's death is its broker's to mend."""
        if workers:
            yield
        else:
            with active(scope.open(), context.run.run_id if context.run else "", "refresh"):
                yield

    @dg.job(
        name=scope.named("refresh"),
        description="Takes in documents, then runs each stage that has work, through to the release.",
        resource_defs={"alive": alive, "io_manager": dg.FilesystemIOManager() if workers else dg.mem_io_manager},
        executor_def=workers or dg.in_process_executor,
        logger_defs=LOGGERS,
        tags={KB_TAG: scope.named("strata")},
    )
    def refresh() -> None:
        _, confirm, batches = take_in()
        consolidate(batches.map(read_batch).collect(), confirm)

    return refresh


def refresh_config(scope: Scope, paths: list[str], **options: object) -> dict[str, Any]:
    return {"ops": {scope.named("take_in"): {"config": {"paths": paths, **options}}}} | SILENTLY


def execute_refresh(launcher: Launcher, paths: list[str]) -> list[str]:
    """Runs the job in this process, and returns the names that the given documents have in the KB."""
    scope = launcher.scope
    job, config = refresh_job(scope), refresh_config(scope, paths)
    with active(scope.open(), str(uuid.uuid4()), "refresh") as activity:  # from before the run exists
        result = job.execute_in_process(config, instance=launcher.instance, run_id=activity.run_id)
    given: list[str] = result.output_for_node(scope.named("take_in"), "given")
    return given


@contextmanager
def _launcher(scope: Scope, context: dg.OpExecutionContext) -> Iterator[Launcher]:
    """Finished work is kept, so a retry goes on from where the fault struck."""
    run = context.instance.get_run_by_id(context.run_id)
    if run is None or run.is_finished:
        raise dg.Failure("This task was delivered again after its run had ended, and did nothing.", allow_retries=False)
    try:
        yield Launcher(scope, context.instance, context.run_id)
    except Exception as error:
        is_passing = isinstance(error, ConnectionError | TimeoutError) or getattr(error, "errno", None) in PASSING
        if is_passing and context.retry_number < RETRIES:
            raise dg.RetryRequested(RETRIES, RETRY_SECONDS * 2**context.retry_number) from error
        with suppress(StrataError):  # the settings may be what is broken
            alert(scope.open(), "run_failed", f"Run {context.run_id} failed: {error}")
        raise


def _shared_out(kb: KnowledgeBase, pending: Pending) -> list[Pending]:
    """Batches of about equal bytes: a few for each worker, and none so long that the broker would give it out again."""
    names = set(itertools.chain(*pending.values()))
    sizes = {
        one.name: (kb.originals / one.file).stat().st_size if one.file else 0
        for one in read_registry(kb)
        if one.name in names
    }
    count = max(kb.settings.operations.workers * BATCHES_A_WORKER, math.ceil(len(sizes) / LARGEST_BATCH))
    loads = [(0, number) for number in range(min(count, len(sizes)))]
    batches: list[Pending] = [{stage: [] for stage in pending} for _ in loads]
    batch_of = {}
    for name in sorted(sizes, key=lambda name: -sizes[name]):
        load, number = loads[0]
        heapq.heapreplace(loads, (load + sizes[name] + 1, number))
        batch_of[name] = batches[number]
    for stage, waiting in pending.items():
        for name in waiting:
            batch_of[name][stage].append(name)
    return batches
