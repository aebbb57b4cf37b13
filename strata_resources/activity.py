"""What is running on a KB now. Each run keeps one small file fresh, so that anybody can look without Dagster."""

import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import msgspec
import psutil

from strata_resources.files import read_json, write_json
from strata_resources.store import KnowledgeBase

BEAT_SECONDS = 1.0
SILENCE_SECONDS = 120  # a run on another machine is dead once it has been silent this long
TITLES = {
    "refresh": "Refreshing",
    "intake": "Taking in files",
    "document": "Reading documents",
    "raw_table": "Cutting tables",
    "profile": "Profiling tables",
    "match_group": "Matching concepts",
    "ontology_version": "Building the model",
    "warehouse": "Publishing",
    "dbt_build": "Running dbt build",
    "change": "Applying the change",
    "purge": "Erasing",
    "tidy": "Tidying",
}


class Activity(msgspec.Struct, kw_only=True):
    run_id: str
    stage: str
    done: int = 0
    total: int = 0
    started: float
    host: str
    pid: int

    @property
    def title(self) -> str:
        return TITLES.get(self.stage, self.stage)

    @property
    def seconds_left(self) -> float | None:
        return (time.time() - self.started) * (self.total - self.done) / self.done if self.done else None

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        self.announce()

    def expect(self, total: int) -> None:
        self.total = total
        self.announce()

    def announce(self) -> None:
        if listener := LISTENER.get():
            listener(self)


LISTENER: ContextVar[Callable[[Activity], None] | None] = ContextVar("listener", default=None)
"""Hears each step of progress made in this thread."""

_own: dict[str, Activity] = {}


@contextmanager
def active(kb: KnowledgeBase, run_id: str, stage: str, each_beat: Callable[[], object] = object) -> Iterator[Activity]:
    """Shows the run as alive until the block ends. A run that is already shown keeps its record."""
    if run_id in _own:
        yield _own[run_id]
        return
    activity = Activity(run_id=run_id, stage=stage, started=time.time(), host=socket.gethostname(), pid=os.getpid())
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(BEAT_SECONDS):
            with suppress(OSError):  # a full disk is for the run itself to report
                write_json(_file(kb, run_id), activity)
                each_beat()

    write_json(_file(kb, run_id), activity)
    _own[run_id] = activity
    heart = threading.Thread(target=beat, daemon=True)
    heart.start()
    try:
        yield activity
    finally:
        ended.set()
        heart.join()
        del _own[run_id]
        forget(kb, run_id)


def activities(kb: KnowledgeBase, *, alive: bool = True) -> list[Activity]:
    """The runs in progress, oldest first; or those whose process died."""
    found = []
    for file in kb.running.glob("[!.]*.json"):
        with suppress(FileNotFoundError):  # it has just ended
            activity = read_json(file, Activity)
            if _is_alive(activity, file.stat().st_mtime) == alive:
                found.append(activity)
    return sorted(found, key=lambda activity: activity.started)


def forget(kb: KnowledgeBase, run_id: str) -> None:
    _file(kb, run_id).unlink(missing_ok=True)


def _is_alive(activity: Activity, last_beat: float) -> bool:
    if activity.host != socket.gethostname():
        return time.time() - last_beat < SILENCE_SECONDS
    try:
        process = psutil.Process(activity.pid)
        # A process younger than the run has only inherited its number.
        return process.status() != psutil.STATUS_ZOMBIE and process.create_time() <= activity.started + 2
    except psutil.NoSuchProcess:
        return False


def _file(kb: KnowledgeBase, run_id: str) -> Path:
    return kb.running / f"{run_id}.json"
