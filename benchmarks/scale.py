"""Builds KBs of generated daily reports, and prints the cost of a document, of one more, and of no change."""

import argparse
import tempfile
from pathlib import Path

from measuring import measure_run

import strata
from strata.aqua_valley import SeriesReport, write_series


def sums_are_right(kb: Path, reports: list[SeriesReport]) -> bool:
    """Each measure's sum in the model is the sum that the generator printed."""
    [view] = [one for one in strata.model(kb).types if one.kind == "facts"]
    sums = ", ".join(f"sum({one.name})" for one in view.properties if one.role == "measure")
    printed = [sum(report.sums[measure] for report in reports) for measure in reports[0].sums]
    return sorted(strata.sql(f"SELECT {sums} FROM ontology.{view.name}", kb).rows[0]) == sorted(printed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[1000, 10000], help="documents")
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as scratch:
            pdfs, kb = Path(scratch, "pdfs"), Path(scratch, "kb")
            reports = write_series(pdfs, size + 1, seed=1)
            last = reports[-1].path.rename(Path(scratch, "later"))
            full = measure_run([pdfs], kb)
            print(f"{size} documents, {1000 * full.cpu / size:.1f} ms each: {full}", flush=True)
            same = measure_run([pdfs], kb)
            print(f"  no change, {same.cpu / full.cpu:.1%} of that: {same}", flush=True)
            last.rename(reports[-1].path)
            more = measure_run([pdfs], kb)
            print(f"  one more, {more.cpu / full.cpu:.1%} of that: {more}")
            print(f"  sums: {'right' if sums_are_right(kb, reports) else 'WRONG'}", flush=True)


if __name__ == "__main__":
    main()
