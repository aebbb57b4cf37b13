"""Times a folder of PDFs on the loopback stack, with one and with two one-core workers. Linux only."""

import argparse
import os
import tempfile
import time
from pathlib import Path

import psutil
import pypdfium2 as pdfium
from scanning import WEARS, ScannedPage, write_scans

import strata
from strata.stack import stack


def wall_seconds(pdfs: Path, count: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)  # for PostgreSQL's own user
        with stack(Path(scratch, "kb"), count) as workers:
            for core, worker in zip(sorted(os.sched_getaffinity(0)), workers, strict=False):
                for process in (psutil.Process(worker.pid), *psutil.Process(worker.pid).children()):
                    process.cpu_affinity([core])
            started = time.monotonic()
            strata.run(pdfs, Path(scratch, "kb"))
            return time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", type=Path)
    parser.add_argument(
        "--scan", action="store_true", help="turn them into scans first, so that extraction weighs most"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scans:
        for pdf in options.pdfs.glob("*.pdf") if options.scan else ():
            pages = [ScannedPage(pdf, number + 1, WEARS["grey"]) for number in range(len(pdfium.PdfDocument(pdf)))]
            write_scans(pages, Path(scans, pdf.name))
        one, two = (wall_seconds(Path(scans) if options.scan else options.pdfs, count) for count in (1, 2))
    print(f"One worker: {one:.0f} s. Two workers: {two:.0f} s. That is {one / two:.2f} times as fast.")


if __name__ == "__main__":
    main()
