"""Reads PDFs and content lists on all cores. An error's text completes "<file> was not read: ..."."""

import os
import threading
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from strata_assets.documents.jobs import Job
from strata_assets.documents.records import Block, Document, Grid, Page
from strata_assets.documents.workers import Worker, WorkerLostError
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits, Parsing

__all__ = ["Job", "read_document", "read_documents"]

PAGES = "strata_assets.documents.pages"
SLOW_WORK = 10  # OCR, MinerU and a whole content list get this many times `page_seconds`
MOST_LOST_PAGES = 3  # then the file is given up, so that one file cannot take all night
HEAD_START = 0.5  # seconds before more workers join: a small job is over before they could repay their start-up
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
                result = msgspec.msgpack.decode(_call(worker, "import_file", reading.job, slow=True), type=Document)
            else:
                numbers = _wanted(reading.job, _call(worker, "count_pages", reading.job))
        except StrataError as error:
            result = error
        with self._changed:
            reading.waiting, reading.wanted, reading.result = deque(numbers), len(numbers), result
            self._changed.notify_all()

    def _read(self, worker: Worker, reading: _Reading, number: int) -> None:
        was_lost = False
        try:
            page = _read_page(worker, reading.job, number)
        except StrataError as error:
            page = Page(number=number, width=0, height=0, status="unread", items=[], reason=str(error))
            was_lost = isinstance(error, WorkerLostError)
        with self._changed:
            reading.add(page, was_lost)
            if reading.result is not None:
                self._changed.notify_all()


def _wanted(job: Job, count: int) -> list[int]:
    numbers = [number for number in range(1, count + 1) if job.pages is None or number in job.pages]
    if not numbers:
        raise StrataError(f"it has none of the pages asked for: its last page is {count}")
    return numbers


def _read_page(worker: Worker, job: Job, number: int) -> Page:
    job = replace(job, pages=None)  # a long list need not travel with every page
    page = msgspec.msgpack.decode(_call(worker, "read_text_layer", job, number), type=Page)
    if page.reason is None:
        if job.parsing.parser == "mineru":
            page.items = msgspec.msgpack.decode(
                _call(worker, "read_with_second_parser", job, number, slow=True), type=list[Block | Grid]
            )
        return page
    if not job.parsing.ocr:
        return msgspec.structs.replace(page, status="unread", reason=f"{page.reason}, and OCR is off (parsing.ocr)")
    scan = msgspec.msgpack.decode(_call(worker, "read_picture", job, number, slow=True), type=Page)
    if page.items and not any(isinstance(item, Grid) for item in scan.items) and _length(page) >= _length(scan) / 2:
        scan.items = page.items  # a cover with a photograph: its own text is better than OCR's
    scan.reason = page.reason
    return scan


def _length(page: Page) -> int:
    return sum(len(item.text) for item in page.items if isinstance(item, Block))


def _call(worker: Worker, function: str, job: Job, *arguments: object, slow: bool = False) -> Any:
    seconds = job.limits.page_seconds * (SLOW_WORK if slow else 1)
    return worker.call(f"{PAGES}:{function}", job, *arguments, seconds=seconds, megabytes=job.limits.memory_megabytes)
