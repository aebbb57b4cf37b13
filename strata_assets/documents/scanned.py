"""A page that needs OCR: draws it, recognises it once, finds its tables, and takes their boxes back to the page."""

import hashlib
import math
from pathlib import Path
from statistics import median

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from strata_assets.documents import layout, scans
from strata_assets.documents.jobs import Job
from strata_assets.documents.opening import POINTS_PER_INCH, check_images
from strata_assets.documents.records import Block, Grid, Page, Span
from strata_assets.documents.scans.ink import Image, Numbers
from strata_assets.documents.scans.letters import ILLEGIBLE
from strata_assets.documents.scans.recognition import read_scan
from strata_assets.documents.scans.records import Scan
from strata_assets.documents.scans.sheets import move_box
from strata_resources import ocr
from strata_resources.errors import StrataError
from strata_resources.files import code_version, digest, read_json, write_json

DOTS_PER_INCH = 200
MOST_PIXELS = 9_000_000  # A3 at that resolution; a larger page is drawn smaller
BOLD = 1.3  # times the page's usual stroke
DOUBTFUL = 0.8  # a cell's confidence
SCRIBBLE_CELLS = 20


def read_scanned_page(page: pdfium.PdfPage, number: int, job: Job) -> Page:
    check_images(page, job.limits)
    scan = _recognise(page, number, job.cache)
    if scan.may_hold_table and not scan.is_legible:
        raise StrataError("OCR found no legible text in it: it may be a picture, or in a script that OCR does not know")
    items = layout.find_items(_content(scan, number)) if scan.words else []
    items = [item for item in items if not _is_scribble(item)]
    for item in items:
        _to_display(item, np.reshape(scan.to_display, (2, 3)), scan.turn)
        if isinstance(item, Grid) and (count := sum(ILLEGIBLE in cell.text for cell in item.cells)):
            item.quality = round(item.quality * (1 - count / len(item.cells)), 2)
            item.doubts += (f"{count} of {len(item.cells)} cells have a character that OCR could not read",)
    width, height = page.get_size()
    return Page(
        number=number, width=width, height=height, status="ocr" if scan.may_hold_table else "no_table", items=items
    )


def _recognise(page: pdfium.PdfPage, number: int, cache: Path | None) -> Scan:
    def draw(scale: float) -> Image:
        # Comments are no part of the print, and their ink would spoil it.
        bitmap = page.render(
            scale=scale, force_bitmap_format=pdfium_c.FPDFBitmap_Gray, grayscale=True, draw_annots=False
        )
        return np.array(bitmap.to_numpy())

    scale = min(DOTS_PER_INCH / POINTS_PER_INCH, math.sqrt(MOST_PIXELS / math.prod(page.get_size())))
    grey, is_cover = draw(scale), number == 1 and not page.get_textpage().count_chars()
    if cache is None:
        return read_scan(grey, scale, draw, is_cover)
    code = code_version(Path(scans.__file__).parent, Path(ocr.__file__))
    key = digest(hashlib.sha256(grey.data).hexdigest(), grey.shape, scale, is_cover, code, ocr.model_file().name)
    stored = cache / f"ocr-{key[:32]}.json"
    if not stored.exists():
        write_json(stored, read_scan(grey, scale, draw, is_cover))
    return read_json(stored, Scan)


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
    doubtful = sum((cell.confidence or 0) < DOUBTFUL for cell in item.cells)
    return len(item.cells) < SCRIBBLE_CELLS and doubtful > len(item.cells) / 2
