"""Accuracy and CPU time on scans made from text PDFs, whose text layers say what is right.

python benchmarks/scans.py tables FOLDER...   # table pages drawn at random from each folder of PDFs
python benchmarks/scans.py prose PDF...       # long documents
"""

import os
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import pypdfium2 as pdfium
from scanning import WEARS, ScannedPage, write_scans

from strata.extraction import extract_each
from strata_assets.documents.reading import read_document
from strata_assets.documents.records import Cell, Grid, Page
from strata_assets.profiles.amounts import LEAST_CONFIDENCE
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits, Parsing

NUMERIC = re.compile(r"[-+($€£<]*\d[\d.,]*[%)]*")
FEWEST_NUMBERS = 20  # on a table page
VERDICTS = ("exact", "missing", "spoilt", "wrong")


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def plain(cell: Cell) -> str:
    return re.sub(r"[–−]", "-", "".join(cell.text.split()))


def numeric(grids: list[Grid]) -> list[Cell]:
    return [cell for grid in grids for cell in grid.cells if NUMERIC.fullmatch(plain(cell))]


def grids_of(page: Page) -> list[Grid]:
    return [item for item in page.items if isinstance(item, Grid)]


def table_pages(folder: Path, seed: int) -> Iterator[tuple[Path, Page]]:
    """The folder's text pages that have a table of numbers, in a random order."""
    pages = [(path, at + 1) for path in sorted(folder.glob("*.pdf")) for at in range(len(pdfium.PdfDocument(path)))]
    random.Random(seed).shuffle(pages)
    for path, number in pages:
        try:
            [page] = read_document(path, Parsing(ocr=False), Limits(), pages=[number]).pages
        except StrataError:
            continue
        if len(numeric(grids_of(page))) >= FEWEST_NUMBERS:
            yield path, page


def judge(scan: ScannedPage, printed: Page, grids: list[Grid]) -> Iterator[tuple[str, Cell, Cell | None]]:
    """Each printed number, with the cell read at its place. `spoilt` is no number, or is marked as doubtful."""
    cells = [cell for grid in grids for cell in grid.cells]
    left, top, right, bottom = np.array([cell.box for cell in cells]).reshape(-1, 4).T
    for cell in numeric(grids_of(printed)):
        x, y = scan.move(*np.reshape(cell.box, (2, 2)).mean(axis=0), printed.width, printed.height)
        reach = max(cell.box[2] - cell.box[0], 8) / 2
        away = np.hypot(np.clip(x, left, right) - x, np.clip(y, top, bottom) - y)
        near = [cells[at] for at in np.argsort(away)[:3] if away[at] < min(reach, 4)]
        read = next((one for one in near if plain(one) == plain(cell)), near[0] if near else None)
        if read is None:
            yield "missing", cell, None
        elif not _passes_for_number(read):
            yield "spoilt", cell, read
        elif plain(read) == plain(cell):
            yield "exact", cell, read
        else:
            yield "spoilt" if _value(read) == _value(cell) else "wrong", cell, read


def _passes_for_number(cell: Cell) -> bool:
    is_split = re.search(r"\d\s+\d", re.sub(r"(?<![\d.,])\d{1,3}( \d{3})+\b", "0", cell.text))
    return bool(NUMERIC.fullmatch(plain(cell))) and not is_split and (cell.confidence or 0) >= LEAST_CONFIDENCE


def _value(cell: Cell) -> str:
    return re.sub(r"[$€£+]|[.,]$", "", plain(cell))


def read_scans(scans: list[ScannedPage]) -> tuple[dict[int, list[Grid]], float]:
    """The grids of each scan by its index, and the CPU time."""
    with tempfile.TemporaryDirectory() as folder:
        write_scans(scans, path := Path(folder, "scans.pdf"))
        started = cpu_seconds()
        [found] = extract_each([path])
        seconds = cpu_seconds() - started
    grids = defaultdict(list)
    for table in found.tables:
        grids[table.page - 1].append(table.grid)
    return grids, seconds


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--seed", default=1)
@click.option("--wear", "wears", multiple=True, default=["grey"], type=click.Choice(list(WEARS)))
@click.option("--peer", is_flag=True, help="Time untuned rapidocr on the same pictures.")
def tables(folders: tuple[Path, ...], seed: int, wears: tuple[str, ...], peer: bool) -> None:
    """One page from each folder."""
    sample = [found for folder in folders if (found := next(table_pages(folder, seed), None))]
    for wear in wears:
        scans = [ScannedPage(path, page.number, WEARS[wear]) for path, page in sample]
        grids, seconds = read_scans(scans)
        tally: Counter[str] = Counter()
        for index, (scan, (path, page)) in enumerate(zip(scans, sample, strict=True)):
            judged = list(judge(scan, page, grids[index]))
            tally.update(counts := Counter(verdict for verdict, _, _ in judged))
            wrong = [f"{cell.text} as {read.text}" for verdict, cell, read in judged if read and verdict == "wrong"]
            print(f"  {path.name} p{page.number}: {dict(counts)}", *wrong[:8], sep="; ")
        shares = ", ".join(f"{tally[verdict]} {verdict} ({tally[verdict] / tally.total():.2%})" for verdict in VERDICTS)
        print(f"{wear}: of {tally.total()} numeric cells, {shares}; {seconds:.1f} s for {len(scans)} pages")
        if peer:
            theirs = _time_peer(scans)
            print(f"Untuned rapidocr: {theirs:.1f} s, ratio {seconds / theirs:.3f}")


def _time_peer(scans: list[ScannedPage]) -> float:
    from rapidocr import RapidOCR

    images = [np.asarray(scan.picture().convert("RGB")) for scan in scans]
    started = cpu_seconds()
    engine = RapidOCR()
    for image in images:
        engine(image)
    return cpu_seconds() - started


@main.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--pages", default=400, help="The scan's length. The documents repeat until it is reached.")
def prose(paths: tuple[Path, ...], pages: int) -> None:
    """A table is found when a table of the scan covers its middle."""
    printed = [(path, page) for path in paths for page in read_document(path, Parsing(ocr=False), Limits()).pages]
    printed = (printed * pages)[:pages]
    scans = [ScannedPage(path, page.number, WEARS["grey"]) for path, page in printed]
    grids, seconds = read_scans(scans)
    tally: Counter[str] = Counter()
    for index, (scan, (path, page)) in enumerate(zip(scans, printed, strict=True)):
        tally.update(verdict for verdict, _, _ in judge(scan, page, grids[index]))
        for grid in grids_of(page):
            x, y = scan.move(*np.reshape(grid.box, (2, 2)).mean(axis=0), page.width, page.height)
            is_found = any(one.box[0] < x < one.box[2] and one.box[1] < y < one.box[3] for one in grids[index])
            tally["tables found" if is_found else "tables missed"] += 1
            if not is_found:
                print(f"  {path.name} p{page.number}: {grid.row_count} rows, {len(numeric([grid]))} numbers")
        tally["tables on pages without one"] += 0 if grids_of(page) else len(grids[index])
    print(f"{pages} pages in {seconds:.0f} s: {dict(tally)}")


if __name__ == "__main__":
    main()
