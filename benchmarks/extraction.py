"""The speed and memory of `strata extract`, each in a fresh process with start-up and workers included.

python benchmarks/extraction.py speed PDF... --pymupdf PYTHON   # a Python that has pymupdf and pymupdf-layout
python benchmarks/extraction.py length PDF                      # that file's pages, repeated to 750 and 3,000
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click
import psutil
import pypdfium2 as pdfium
from scans import cpu_seconds

STRATA = [sys.executable, "-m", "strata", "extract"]
PYMUPDF = """
import sys, pymupdf.layout, pymupdf
for path in sys.argv[1:]:
    for page in pymupdf.open(path):
        [table.extract() for table in page.find_tables(union=True, refine=True).tables]
"""
MINERU = """
import os, sys
os.environ.update(MINERU_MODEL_SOURCE="local", ORT_DISABLE_TELEMETRY="1")
from mineru.parser import parse
from mineru.render import render_content_list
for path in sys.argv[1:]:
    render_content_list(parse(path, tier="flash", ocr_mode="txt").middle_json)
"""


def measure(command: list[str | Path]) -> tuple[float, int]:
    """CPU seconds, and the most megabytes that the process and its children held at once."""
    started, own, peak = cpu_seconds(), time.process_time(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"{command[:3]} ended with exit code {process.returncode}.")
    return cpu_seconds() - started - (time.process_time() - own), peak // 1_000_000


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--pymupdf", type=click.Path(exists=True), help="It is AGPL, so it lives in an environment of its own.")
def speed(paths: tuple[Path, ...], pymupdf: str | None) -> None:
    pages = sum(len(pdfium.PdfDocument(path)) for path in paths)
    commands = {"Strata": STRATA, "MinerU flash": [sys.executable, "-c", MINERU]}
    if pymupdf:
        commands["PyMuPDF with its layout model"] = [pymupdf, "-c", PYMUPDF]
    ours = 0.0
    for name, command in commands.items():
        seconds, megabytes = measure([*command, *paths])
        ours = ours or seconds
        print(
            f"{name}: {1000 * seconds / pages:.1f} ms a page over {pages} pages, {seconds / ours:.1f}x, {megabytes} MB"
        )


@main.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
def length(path: Path) -> None:
    source = pdfium.PdfDocument(path)
    for pages in (750, 3000):
        with tempfile.TemporaryDirectory() as folder:
            long = pdfium.PdfDocument.new()
            while len(long) < pages:
                long.import_pages(source, list(range(min(len(source), pages - len(long)))))
            long.save(file := Path(folder, "long.pdf"))
            seconds, megabytes = measure([*STRATA, file])
        print(f"{pages} pages: {1000 * seconds / pages:.1f} ms a page, {megabytes} MB")


if __name__ == "__main__":
    main()
