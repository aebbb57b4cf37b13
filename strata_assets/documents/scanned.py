"""A page that needs OCR: draws it, recognises it once, finds its tables, and takes their boxes back to the page."""

import hashlib
import math
from functools import partial
from pathlib import Path
from statistics import median
from typing import Literal, TypeGuard

import numpy as np
import pypdfium2 as pdfium

from strata_assets.documents import layout, pictures, scans
from strata_assets.documents.jobs import Job
from strata_assets.documents.opening import POINTS_PER_INCH, image_refusal
from strata_assets.documents.proofreading import proofread
from strata_assets.documents.records import Block, Box, Grid, Page, Span
from strata_assets.documents.scans.ink import Numbers
from strata_assets.documents.scans.letters import ILLEGIBLE
from strata_assets.documents.scans.recognition import read_scan
from strata_assets.documents.scans.records import Kind, Scan
from strata_assets.documents.scans.sheets import move_box
from strata_resources import ocr
from strata_resources.errors import StrataError
from strata_resources.files import code_version, digest, read_json, write_json

DOTS_PER_INCH = 200
MOST_PIXELS = 9_000_000  # A3 at that resolution; a larger page is drawn smaller
BOLD = 1.3  # times the page's usual stroke
DOUBTFUL = 0.8  # a cell's confidence
SCRIBBLE_CELLS = 20
FILLED = 0.6


def read_scanned_page(page: pdfium.PdfPage, number: int, job: Job) -> Page:
    if refusal := image_refusal(page, job.limits):
        raise StrataError(refusal)
    width, height = page.get_size()
    is_cover = number == 1 and not page.get_textpage().count_chars()
    scan = _recognise(page, (0, 0, width, height), "cover" if is_cover else "page", job.cache)
    status: Literal["ocr", "no_table"] = "ocr" if scan.may_hold_table else "no_table"
    return Page(number=number, width=width, height=height, status=status, items=_items(scan, number, 0, 0))


def read_pasted_table(page: pdfium.PdfPage, number: int, box: Box, job: Job) -> list[Block | Grid]:
    """The tables of one picture on a text page, with the picture's other text. Nothing, if it has no table."""
    pictures.hide_text(page)
    items = _items(_recognise(page, box, "picture", job.cache), number, *box[:2])
    items = [item for item in items if isinstance(item, Block) or _is_well_filled(item)]
    return items if any(isinstance(item, Grid) for item in items) else []


def _recognise(page: pdfium.PdfPage, box: Box, kind: Kind, cache: Path | None) -> Scan:
    draw = partial(pictures.draw, page, box=box)
    scale = min(DOTS_PER_INCH / POINTS_PER_INCH, math.sqrt(MOST_PIXELS / ((box[2] - box[0]) * (box[3] - box[1]))))
    grey = draw(scale)
    if cache is None:
        return read_scan(grey, scale, draw, kind)
    code = code_version(Path(scans.__file__).parent, *ocr.SOURCES)
    key = digest(hashlib.sha256(grey.data).hexdigest(), grey.shape, scale, kind, code, ocr.model_file().name)
    stored = cache / f"ocr-{key[:32]}.json"
    if not stored.exists():
        write_json(stored, read_scan(grey, scale, draw, kind))
    return read_json(stored, Scan)


def _items(scan: Scan, number: int, left: float, top: float) -> list[Block | Grid]:
    """`left` and `top` place the scan's picture on the page."""
    if scan.may_hold_table and not scan.is_legible:
        raise StrataError("OCR found no legible text in it: it may be a picture, or in a script that OCR does not know")
    items = layout.find_items(_content(scan, number)) if scan.words else []
    items = [_withheld(item) if _is_garbled(item) else item for item in items if not _is_scribble(item)]
    to_display = np.reshape(scan.to_display, (2, 3)) + np.array([(0, 0, left), (0, 0, top)])
    for item in items:
        if isinstance(item, Grid):
            proofread(item, scan.blots)
        _to_display(item, to_display, scan.turn)
    return items


def _content(scan: Scan, number: int) -> layout.PageContent:
    bold = BOLD * median(word.stroke for word in scan.words)
    words = [layout.OcrWord(word.text, word.box, word.confidence, word.turn, word.stroke > bold) for word in scan.words]
    return layout.content_from_words(number, scan.width, scan.height, words, scan.rulings)


def _to_display(item: Block | Grid, matrix: Numbers, turn: int) -> None:
    boxed: list[Span | Grid] = [item, *item.cells, *item.caption, *item.footnotes] if isinstance(item, Grid) else [item]
    if isinstance(item, Grid) and item.box and not turn and not item.turn:
        middle = (item.box[1] + item.box[3]) / 2
        item.column_edges = tuple(move_box((x, middle, x, middle), matrix)[0] for x in item.column_edges)
    for one in boxed:
        one.box = one.box and move_box(one.box, matrix)
    item.turn = (item.turn + turn) % 360


def _is_scribble(item: Block | Grid) -> bool:
    """What OCR makes of a signature, a crest or dirt."""
    if isinstance(item, Block):
        return sum(letter.isalnum() for letter in item.text) <= item.text.count(ILLEGIBLE)
    return len(item.cells) < SCRIBBLE_CELLS and _doubtful_share(item) > 0.5


def _is_garbled(item: Block | Grid) -> TypeGuard[Grid]:
    """What OCR makes of charts: their labels, with the plots for words."""
    return isinstance(item, Grid) and _doubtful_share(item) > 0.25 and not _is_well_filled(item)


def _withheld(grid: Grid) -> Grid:
    failure = "OCR could make little of it, and it may be a chart"
    return Grid(page=grid.page, box=grid.box, row_count=0, column_count=0, header_rows=0, cells=[], failure=failure)


def _doubtful_share(grid: Grid) -> float:
    return sum((cell.confidence or 0) < DOUBTFUL for cell in grid.cells) / len(grid.cells)


def _is_well_filled(grid: Grid) -> bool:
    """The labels of a chart or a diagram line up too, but leave most slots empty."""
    filled = sum(cell.row_span * cell.column_span for cell in grid.cells)
    return grid.row_count >= pictures.FEWEST_LINES and filled >= FILLED * grid.row_count * grid.column_count
