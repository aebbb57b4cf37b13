"""The steps by which a file or page is read. Each runs in a worker, under its own limit of time."""

from dataclasses import replace
from typing import Any

import msgspec

from strata_assets.documents.jobs import Job
from strata_assets.documents.records import Block, Box, Document, Grid, Page
from strata_assets.documents.workers import Worker
from strata_resources.errors import StrataError

IN_WORKER = "strata_assets.documents.pages"
SLOW_WORK = 10  # OCR, MinerU and a whole content list get this many times `page_seconds`
CONVINCING = 0.97  # the quality of a second opinion that accounts for the table's words


def import_file(worker: Worker, job: Job) -> Document:
    return msgspec.msgpack.decode(_call(worker, "import_file", job, slow=True), type=Document)


def list_pages(worker: Worker, job: Job) -> list[int]:
    count = _call(worker, "count_pages", job)
    numbers = [number for number in range(1, count + 1) if job.pages is None or number in job.pages]
    if not numbers:
        raise StrataError(f"it has none of the pages asked for: its last page is {count}")
    return numbers


def read_page(worker: Worker, job: Job, number: int) -> Page:
    job = replace(job, pages=None)  # a long list need not travel with every page
    answer = _call(worker, "read_text_layer", job, number)
    page, pictures = msgspec.msgpack.decode(answer, type=tuple[Page, list[Box]])
    if page.status == "unread":
        return _with_ocr(worker, job, page)
    if job.parsing.parser == "mineru":
        page.items = _ask_mineru(worker, job, number)
    elif doubted := [grid for grid in _grids(page.items) if grid.quality < job.parsing.second_opinion_below]:
        _consult(worker, job, page, doubted)
    try:
        for box in pictures:
            _add_picture(worker, job, page, box)
    except StrataError as error:
        page.reason = f"a picture on it may be a table, and was not read: {error}"
    return page


def _add_picture(worker: Worker, job: Job, page: Page, box: Box) -> None:
    if any(grid.box and _agreement(grid.box, box) > 0.5 for grid in _grids(page.items)):
        return
    if not job.parsing.ocr:
        raise StrataError("OCR is off (parsing.ocr)")
    answer = _call(worker, "read_picture", job, page.number, box, slow=True)
    items = msgspec.msgpack.decode(answer, type=list[Block | Grid])
    known = [grid.box for grid in _grids(page.items) if grid.box]
    items = [item for item in items if not any(item.box and _agreement(item.box, other) > 0.1 for other in known)]
    # It is read after the last item that starts above it in its own column.
    above = [at for at, one in enumerate(page.items) if one.box and one.box[1] < box[1] and _shared(one.box, box, 0)]
    position = max(above, default=-1) + 1
    page.items[position:position] = items


def _with_ocr(worker: Worker, job: Job, page: Page) -> Page:
    if not job.parsing.ocr:
        return msgspec.structs.replace(page, reason=f"{page.reason}, and OCR is off (parsing.ocr)")
    scan = msgspec.msgpack.decode(_call(worker, "read_scan", job, page.number, slow=True), type=Page)
    if not _grids(scan.items) and _length(page) >= _length(scan) / 2:
        scan.items = page.items  # a cover with a photograph: its own text is better than OCR's
    scan.reason = page.reason
    return scan


def _consult(worker: Worker, job: Job, page: Page, doubted: list[Grid]) -> None:
    try:
        rivals = _grids(_ask_mineru(worker, job, page.number))
    except StrataError as error:
        for grid in doubted:
            grid.doubts += (f"no second opinion: {error}",)
        return
    for grid in doubted:
        if better := next((rival for rival in rivals if is_better(rival, grid)), None):
            page.items[page.items.index(grid)] = better


def is_better(rival: Grid, grid: Grid) -> bool:
    """The rival is the same table, accounts for its words, and parts cells that ours left together."""
    if not rival.box or not grid.box or rival.quality < CONVINCING:
        return False
    return _agreement(rival.box, grid.box) > 0.7 and len(rival.cells) > len(grid.cells)


def _agreement(one: Box, other: Box) -> float:
    """The area that two boxes share, over that of the larger."""
    larger = max(1, *((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in (one, other)))
    return _shared(one, other, 0) * _shared(one, other, 1) / larger


def _shared(one: Box, other: Box, axis: int) -> float:
    return max(min(one[axis + 2], other[axis + 2]) - max(one[axis], other[axis]), 0)


def _ask_mineru(worker: Worker, job: Job, number: int) -> list[Block | Grid]:
    answer = _call(worker, "read_with_second_parser", job, number, slow=True)
    return msgspec.msgpack.decode(answer, type=list[Block | Grid])


def _grids(items: list[Block | Grid]) -> list[Grid]:
    return [item for item in items if isinstance(item, Grid)]


def _length(page: Page) -> int:
    return sum(len(item.text) for item in page.items if isinstance(item, Block))


def _call(worker: Worker, function: str, job: Job, *arguments: object, slow: bool = False) -> Any:
    seconds = job.limits.page_seconds * (SLOW_WORK if slow else 1)
    return worker.call(
        f"{IN_WORKER}:{function}", job, *arguments, seconds=seconds, megabytes=job.limits.memory_megabytes
    )
