"""Accuracy and CPU time on scans made from text PDFs whose tables are known.

python benchmarks/scans.py tables FOLDER    # FOLDER holds pdfs/ and truth.jsonl, as for ICDAR 2013
python benchmarks/scans.py prose PDF...     # long documents; their text layers say where the tables are

SCAN_DPI sets the resolution.
"""

import io
import json
import os
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import click
import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from strata.extraction import extract_each

DPI = int(os.environ.get("SCAN_DPI", "200"))
NUMERIC = re.compile(r"[-+($€£<]*\d[\d., ]*[%)]*")

type Source = tuple[Path, int]


def scan(source: Source) -> Image.Image:
    """The page in grey, skewed by up to 1.5 degrees, with sensor noise."""
    path, number = source
    chance = random.Random(f"{path.name}{number}")
    image = pdfium.PdfDocument(path)[number - 1].render(scale=DPI / 72, grayscale=True).to_pil()
    image = image.rotate(chance.uniform(-1.5, 1.5), Image.Resampling.BICUBIC, fillcolor=255)
    noise = np.random.default_rng(chance.getrandbits(32)).normal(0, 4, (image.height, image.width))
    return Image.fromarray(np.clip(np.asarray(image) * 0.92 + 10 + noise, 0, 255).astype(np.uint8))


def write_scans(sources: list[Source], path: Path) -> None:
    pdf = pdfium.PdfDocument.new()
    for source in sources:
        image, jpeg = scan(source), io.BytesIO()
        image.save(jpeg, "JPEG", quality=70)
        size = image.width * 72 / DPI, image.height * 72 / DPI
        placed, page = pdfium.PdfImage.new(pdf), pdf.new_page(*size)
        placed.load_jpeg(jpeg, inline=True)
        placed.set_matrix(pdfium.PdfMatrix().scale(*size))
        page.insert_obj(placed)
        page.gen_content()
    pdf.save(path)


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def numeric(cells: Iterable[str]) -> Counter[str]:
    plain = (re.sub(r"[–−]", "-", " ".join(cell.split())) for cell in cells)
    return Counter(cell.replace(" ", "") for cell in plain if NUMERIC.fullmatch(cell))


def read_scans(sources: list[Source]) -> tuple[dict[Source, Counter[str]], float]:
    """The numeric cells of each page that has a table, and the CPU time."""
    with tempfile.TemporaryDirectory() as folder:
        write_scans(sources, path := Path(folder, "scans.pdf"))
        started = cpu_seconds()
        [found] = extract_each([path])
        seconds = cpu_seconds() - started
    cells: dict[Source, Counter[str]] = defaultdict(Counter)
    for table in found.tables:
        cells[sources[table.page - 1]] += numeric(cell.text for cell in table.grid.cells)
    return cells, seconds


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--every", default=1, help="Take every nth page.")
@click.option("--start", default=0, help="Begin at this page of the list.")
@click.option("--peer-pages", default=3, help="Pages on which untuned rapidocr is timed beside Strata.")
def tables(folder: Path, every: int, start: int, peer_pages: int) -> None:
    truth: dict[Source, Counter[str]] = defaultdict(Counter)
    for table in map(json.loads, (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines()):
        truth[folder / "pdfs" / table["document"], table["page"]] += numeric(
            cell for row in table["rows"] for cell in row
        )
    sources = list(truth)[start::every]
    cells, seconds = read_scans(sources)
    wanted = exact = wrong = 0
    for path, number in sources:
        known, read = truth[path, number], cells[path, number]
        printed = re.sub(r"\s", "", pdfium.PdfDocument(path)[number - 1].get_textpage().get_text_range())
        invented = [text for text in read - known if text not in re.sub(r"[–−]", "-", printed)]
        wanted, exact, wrong = wanted + known.total(), exact + (known & read).total(), wrong + len(invented)
        if known - read or invented:
            print(
                f"{path.name} p{number}: {(known - read).total()} missed {list(known - read)[:8]}, wrong {invented[:8]}"
            )
    print(
        f"{exact} of {wanted} numeric cells exact ({exact / wanted:.2%}); {wrong} numbers that the page does not print"
    )
    print(f"{seconds / len(sources):.2f} s a page over {len(sources)} pages")
    if peer_pages:
        _time_peer(sources[:: max(len(sources) // peer_pages, 1)][:peer_pages])


def _time_peer(sources: list[Source]) -> None:
    from rapidocr import RapidOCR

    images = [np.asarray(scan(source).convert("RGB")) for source in sources]
    started = cpu_seconds()
    engine = RapidOCR()
    for image in images:
        engine(image)
    theirs = cpu_seconds() - started
    ours = read_scans(sources)[1]
    print(f"On {len(sources)} pages: Strata {ours:.1f} s, untuned rapidocr {theirs:.1f} s, ratio {ours / theirs:.2f}")


@main.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--pages", default=400, help="The scan's length. The documents repeat until it is reached.")
def prose(paths: tuple[Path, ...], pages: int) -> None:
    sources = [(path, number + 1) for path in paths for number in range(len(pdfium.PdfDocument(path)))]
    sources = (sources * pages)[:pages]
    with_tables = {(found.path, table.page) for found in extract_each(paths) for table in found.tables} & set(sources)
    cells, seconds = read_scans(sources)
    missed = sorted(with_tables - set(cells))
    print(f"{pages} pages in {seconds:.0f} s; tables missed on {len(missed)} of {len(with_tables)} distinct pages")
    for path, number in missed:
        print(f"{path.name} p{number}")


if __name__ == "__main__":
    main()
