"""Reads PDFs and content lists on all cores. An error's text completes "<file> was not read: ..."."""

import os
import threading
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from strata_assets.documents import steps
from strata_assets.documents.jobs import Job
from strata_assets.documents.records import Document, Page
from strata_assets.documents.workers import Worker, WorkerLostError
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits, Parsing

__all__ = ["Job", "read_document", "read_documents"]

MOST_LOST_PAGES = 3  # then the file is given up, so that one file cannot take all night
HEAD_START = 2  # seconds before more workers join: a small job is over before they could repay their start-up
READ_AHEAD = 2  # documents for each worker that may wait in memory for the caller


def read_document(
    path: Path, parsing: Parsing, limits: Limits, cache: Path | None = None, pages: Collection[int] | None = None
) -> Document:
    [(_, result)] = read_documents([Job(path, parsing, limits, cache, pages)])
    if isinstance(result, StrataError):
        raise result
    return result


def read_documents(jobs: Sequence[Job]) -> Iterator[tuple[Job, Document | StrataError]]:
    """Yields in the order given. A file that fails yields its error, and a page that fails is `unread`."""
    workers = [Worker() for _ in range(os.process_cpu_count() or 1)]
    board = _Board(jobs, READ_AHEAD * len(workers))
    threads = [
        threading.Thread(target=board.work, args=(worker, HEAD_START if index else 0), daemon=True)
        for index, worker in enumerate(workers)
    ]
    for thread in threads:
        thread.start()
    try:
        for job in jobs:
            yield job, board.next_result()
    finally:
        board.close()
        for worker, thread in zip(workers, threads, strict=True):
            worker.stop()
            thread.join()


@dataclass
class _Reading:
    """One file in progress."""

    job: Job
    waiting: deque[int] = field(default_factory=deque)
    wanted: int = 0
    pages: list[Page] = field(default_factory=list)
    lost: int = 0
    result: Document | StrataError | None = None

    def add(self, page: Page, was_lost: bool) -> None:
        self.pages.append(page)
        self.lost += was_lost
        if self.result is not None:
            return
        if self.lost > MOST_LOST_PAGES:
            self.waiting.clear()
            self.result = StrataError(
                f"{self.lost} of its pages stopped the reader. On page {page.number}, {page.reason}"
            )
        elif len(self.pages) == self.wanted:
            self.pages.sort(key=lambda page: page.number)
            if all(page.status == "unread" for page in self.pages):
                self.result = StrataError(
                    f"no page could be read. On page {self.pages[0].number}, {self.pages[0].reason}"
                )
            else:
                self.result = Document(pages=self.pages, parser=self.job.parsing.parser)


class _Board:
    """Shares out the work. A worker keeps to its own file, then opens the next, then helps with another's pages."""

    def __init__(self, jobs: Sequence[Job], read_ahead: int) -> None:
        self._unopened = deque(jobs)
        self._open: deque[_Reading] = deque()
        self._read_ahead = read_ahead
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._fault: Exception | None = None

    def next_result(self) -> Document | StrataError:
        with self._changed:
            while not self._open or (result := self._open[0].result) is None:
                if self._fault:
                    raise self._fault
                self._changed.wait()
            self._open.popleft()
            self._changed.notify_all()
            return result

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._changed.notify_all()

    def work(self, worker: Worker, delay: float) -> None:
        self._closed.wait(delay)
        reading = None
        try:
            while task := self._take(reading):
                reading, number = task
                if number is None:
                    self._begin(worker, reading)
                else:
                    self._read(worker, reading, number)
        except Exception as fault:  # no file's fault, such as a process that cannot start: the caller must see it
            with self._changed:
                self._fault = fault
                self._changed.notify_all()
        finally:
            worker.close()

    def _take(self, own: _Reading | None) -> tuple[_Reading, int | None] | None:
        with self._changed:
            while not self._closed.is_set():
                if own and own.waiting:
                    return own, own.waiting.popleft()
                if self._unopened and len(self._open) < self._read_ahead:
                    self._open.append(_Reading(self._unopened.popleft()))
                    return self._open[-1], None
                if not (own := next((reading for reading in self._open if reading.waiting), None)):
                    self._changed.wait()
            return None

    def _begin(self, worker: Worker, reading: _Reading) -> None:
        numbers: list[int] = []
        result: Document | StrataError | None = None
        try:
            if reading.job.path.suffix.lower() == ".json":
                result = steps.import_file(worker, reading.job)
            else:
                numbers = steps.list_pages(worker, reading.job)
        except StrataError as error:
            result = error
        with self._changed:
            reading.waiting, reading.wanted, reading.result = deque(numbers), len(numbers), result
            self._changed.notify_all()

    def _read(self, worker: Worker, reading: _Reading, number: int) -> None:
        was_lost = False
        try:
            page = steps.read_page(worker, reading.job, number)
        except StrataError as error:
            page = Page(number=number, width=0, height=0, status="unread", items=[], reason=str(error))
            was_lost = isinstance(error, WorkerLostError)
        with self._changed:
            reading.add(page, was_lost)
            if reading.result is not None:
                self._changed.notify_all()
