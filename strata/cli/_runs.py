"""Shows a run's progress, and the state that it leaves."""

import shlex
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from strata.cli._rows import printable
from strata.reporting import Problem, Status
from strata.running import Progress, Run
from strata_resources.activity import Activity

SOME_FAILED = 3  # the exit code
MOST_TYPES = 8


def describe(activity: Activity) -> str:
    text = activity.title
    if activity.total:
        text += f": {activity.done} of {activity.total}"
    if activity.seconds_left:
        text += f", about {activity.seconds_left:.0f} s left"
    return text


@contextmanager
def progress() -> Iterator[Progress]:
    """Bars on a terminal; in a log, a line for each stage and one more every few seconds."""
    if not sys.stderr.isatty():
        yield _lines()
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, TaskID, TextColumn, TimeRemainingColumn
    from rich.progress import Progress as Bars

    columns = (
        TextColumn("{task.description}"),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
    )
    tasks: dict[str, TaskID] = {}

    def finish() -> None:
        for task in bars.tasks:
            bars.update(task.id, total=task.total or 1, completed=task.total or 1)

    def show(activity: Activity) -> None:
        if activity.run_id not in tasks:
            finish()
            tasks[activity.run_id] = bars.add_task(activity.title, total=None)
        bars.update(tasks[activity.run_id], completed=activity.done, total=activity.total or None)

    with Bars(*columns, console=Console(stderr=True)) as bars:
        yield show
        finish()


def _lines(every: float = 10) -> Progress:
    shown: dict[str, float] = {}

    def show(activity: Activity) -> None:
        if time.monotonic() - shown.get(activity.run_id, -every) >= every:
            shown[activity.run_id] = time.monotonic()
            click.echo(describe(activity), err=True)

    return show


def run_and_report(kb: Path, start: Callable[[Progress], Run]) -> None:
    with progress() as on_progress:
        run = start(on_progress)
    verb = "Published" if run.published else "Up to date at"
    click.echo(f"{verb} version {run.status.version}: {kb / 'warehouse.duckdb'}")
    print_status(run.status, most=3, failed=run.failed)
    where = f"--kb {shlex.quote(str(kb))}"
    click.echo(f"\nTry next:\n  strata model {where}")
    for name in list(run.status.types)[:1]:
        click.echo(f"  strata sql 'from ontology.{name} limit 10' {where}")
    click.echo(f"  strata serve {where}\n  strata status {where}")
    if run.failed:
        sys.exit(SOME_FAILED)


def print_status(status: Status, most: int, failed: Sequence[Problem]) -> None:
    counts = [f"{counted(status.documents, 'document')} ({counted(status.pages, 'page')})"]
    counts += [counted(status.duplicates, "duplicate")] * bool(status.duplicates)
    counts += [f"{len(status.failed_documents)} failed"] * bool(status.failed_documents)
    click.echo(", ".join([*counts, counted(status.tables, "table"), counted(len(status.types), "object type")]))
    for name, rows in list(status.types.items())[:MOST_TYPES]:
        click.echo(f"  {name}: {counted(rows, 'row')}")
    if len(status.types) > MOST_TYPES:
        click.echo(f"  and {len(status.types) - MOST_TYPES} more")
    if values := sum(status.ledger.values()):
        shares = (f"{count / values:.1%} {kind}" for kind, count in status.ledger.items() if count)
        click.echo(f"{counted(values, 'printed value')}: {', '.join(shares)}")
    if status.rolled_back:
        click.echo("A rollback holds this version: additions and removals wait for `strata rollback --resume`.")
    if status.frozen:
        click.echo("The model is frozen: it takes new rows, but no new columns.")
    if usage := status.claude:
        click.echo(f"Claude: {counted(usage.calls, 'call')} and {counted(usage.tokens, 'token')} in the latest run")
        for gap in usage.gaps:
            click.echo(f"  Local results stand in, and the next run asks again: {gap}.")
    if status.to_review:
        click.echo(f"To review: {counted(status.to_review, 'doubt')} (strata review)")
    if status.conflicts:
        click.echo(f"Printed with two values: {counted(status.conflicts, 'fact')} (catalog.conflicts)")
    if status.pending_schemas:
        click.echo(f"Pending Schema Definition: {status.pending_schemas} (strata schema pending)")
    for problem in failed:
        click.echo(printable(f"{problem.where} was not read: {problem.reason.rstrip('.')}."))
    _print_problems("Pages not read, or only in part", status.unread_pages, most)
    _print_problems("Tables that gave no facts", status.failed_tables, most)
    _print_problems("Withheld numbers", status.withheld, most)
    _print_problems("Tables that do not reconcile", status.unreconciled, most)
    _print_problems("Rows that failed their schema", status.invalid_rows, most)
    _print_problems("In quarantine", status.quarantined, most)
    for correction in status.unmatched_corrections:
        click.echo(printable(f"This correction matches nothing: {correction}"))


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def _print_problems(heading: str, problems: Sequence[Problem], most: int) -> None:
    if problems:
        click.echo(f"{heading} ({len(problems)}):")
    for problem in problems[:most]:
        click.echo(printable(f"  {problem.where}: {problem.reason}"))
    if len(problems) > most:
        click.echo(f"  and {len(problems) - most} more (strata status --all)")
