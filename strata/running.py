"""Runs the pipeline on a KB."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from strata.reporting import Problem, Status, status
from strata_resources.activity import LISTENER, Activity
from strata_resources.errors import StrataError as StrataError
from strata_resources.sources import absolute, find_documents
from strata_resources.store import KnowledgeBase

if TYPE_CHECKING:
    from dagster_project.launching import Launcher

type Progress = Callable[[Activity], None]


@dataclass(frozen=True)
class Run:
    """How a run ended. The release is up to date; a run that could not manage that raises StrataError."""

    given: tuple[str, ...]  # the given documents, by their names in the KB
    failed: tuple[Problem, ...]  # those of them that were not read
    published: bool  # whether this run changed the release
    status: Status


def run(paths: Iterable[Path | str] | Path | str, kb: Path | str, on_progress: Progress | None = None) -> Run:
    """Adds and updates PDFs, folders and content lists, and brings the release up to date. It removes nothing."""
    given = [absolute(path, Path.cwd()) for path in ([paths] if isinstance(paths, Path | str) else paths)]
    for path in given:
        if not find_documents([path]):
            raise StrataError(f"{path} holds no PDFs and no *_content_list.json files.")
    with launched(KnowledgeBase.create(kb) if given else KnowledgeBase.open(kb), on_progress) as launcher:
        return refresh(launcher, given)


def change[T](
    kb: Path | str | KnowledgeBase, edit: Callable[[KnowledgeBase], T], on_progress: Progress | None = None
) -> T:
    """Runs `edit` as the KB's one writer, brings the release up to date, and returns what `edit` did."""
    with launched(kb if isinstance(kb, KnowledgeBase) else KnowledgeBase.open(kb), on_progress) as launcher:
        outcome = launcher.write("change", lambda opened, _: edit(opened))
        refresh(launcher, [])
    return outcome


def demo(kb: Path | str, on_progress: Progress | None = None) -> Run:
    """Writes the reports of Aqua Valley, a made-up water utility, into the KB's `demo_pdfs` folder, and runs them."""
    from strata.aqua_valley import write_demo

    folder = KnowledgeBase.create(kb).root / "demo_pdfs"
    write_demo(folder)
    return run(folder, kb, on_progress)


@contextmanager
def launched(kb: KnowledgeBase, on_progress: Progress | None = None) -> Iterator[Launcher]:
    """A launcher of runs on the instance that owns the KB."""
    from dagster._core.errors import DagsterExecutionInterruptedError

    from dagster_project.instance import open_instance
    from dagster_project.launching import Launcher
    from strata_assets.assets import Scope

    with LISTENER.set(on_progress), open_instance(kb) as instance:
        try:
            yield Launcher(Scope.of(kb), instance)
        except DagsterExecutionInterruptedError:  # what Dagster makes of Ctrl-C
            raise KeyboardInterrupt from None


def refresh(launcher: Launcher, paths: list[str], about: Iterable[str] = ()) -> Run:
    """`about` names documents already in the KB that count as given."""
    from strata_assets.ontology.versions.archive import published_number

    kb = launcher.scope.open()
    if kb.settings.operations.broker:
        from dagster_project.workers import execute_on_workers as execute
    else:
        from dagster_project.jobs import execute_refresh as execute

    before = published_number(kb)
    given = [*execute(launcher, paths), *about]
    after = status(launcher.scope.root)
    return Run(tuple(given), _failures(kb, set(given)), after.version != before, after)


def _failures(kb: KnowledgeBase, names: set[str]) -> tuple[Problem, ...]:
    """From the stored readings, since the warehouse lacks what arrives during a rollback."""
    from strata_assets.documents.registry import read_registry
    from strata_assets.documents.stored import ensure_read

    entries = (entry for entry in read_registry(kb) if entry.name in names)
    reasons = {one.name: ensure_read(kb, one).failure if one.is_readable else one.refusal for one in entries}
    return tuple(Problem(name, reason) for name, reason in reasons.items() if reason)
