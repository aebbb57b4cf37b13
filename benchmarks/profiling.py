"""Profiling on the text layers of folders of PDFs: its CPU time against extraction, and how much it reads.

With no folder, its CPU time on made-up tables of growing length.

python benchmarks/profiling.py [FOLDER...]
"""

import random
import sys
import time
from pathlib import Path

import msgspec

from strata_assets.documents.jobs import Job
from strata_assets.documents.pages import count_pages, read_text_layer
from strata_assets.documents.records import Box, Cell, Document, Page
from strata_assets.profiles.corrections import Corrections
from strata_assets.profiles.profiling import profile_document
from strata_assets.profiles.records import Profile
from strata_assets.tables.cutting import cut_tables
from strata_assets.tables.records import Context, DocumentTables, FrontMatter, RawTable
from strata_resources.settings.parsing import Limits, Parsing


def long_table(rows: int) -> DocumentTables:
    chance = random.Random(0)
    lines = [["Account", "Region", "Orders", "Sales ($)", "Share (%)"]]
    for number in range(rows):
        values = f"{chance.randint(1, 9999):,}", f"{chance.uniform(-9e3, 9e5):,.2f}", f"{chance.uniform(0, 99):.1f}"
        lines.append([f"Customer {number}", chance.choice(["North", "South"]), *values])
    cells = [Cell(text=text, page=1, row=r, column=c) for r, line in enumerate(lines) for c, text in enumerate(line)]
    table = RawTable(
        table_id="long/p1-t1",
        document="long",
        pages=(1,),
        row_count=len(lines),
        column_count=5,
        header_rows=1,
        cells=cells,
        context=Context(),
        parser="geometric",
    )
    return DocumentTables(document="long", front=FrontMatter(), tables=[table])


def time_profiling(tables: DocumentTables) -> tuple[float, list[Profile]]:
    start = time.process_time()
    profiles = profile_document(tables, Corrections()).profiles
    return time.process_time() - start, profiles


def compare(pdfs: list[Path]) -> None:
    pages, extraction, profiling = 0, 0.0, 0.0
    profiles: list[Profile] = []
    for pdf in pdfs:
        start = time.process_time()
        job = Job(pdf, Parsing(), Limits())  # in this process, so that its CPU time is counted
        read = (read_text_layer(job, number + 1) for number in range(count_pages(job)))
        decoded = [msgspec.msgpack.decode(page, type=tuple[Page, list[Box]])[0] for page in read]
        document = Document(pages=decoded, parser="geometric")
        tables = cut_tables(pdf.name, document)
        extraction += time.process_time() - start
        seconds, read_here = time_profiling(tables)
        profiling += seconds
        profiles += read_here
        pages += len(document.pages)
    print(f"{pages} pages, ms each: extraction {1e3 * extraction / pages:.1f}, profiling {1e3 * profiling / pages:.1f}")
    cells, withheld = (
        sum(getattr(one.ledger, name) for one in profiles) for name in ("numeric_cells", "numeric_set_aside")
    )
    totals, failed = sum(one.totals_checked for one in profiles), sum(len(one.mismatches) for one in profiles)
    print(f"{cells - withheld:,} of {cells:,} numeric cells read; {totals - failed:,} of {totals:,} totals reconcile")


if __name__ == "__main__":
    time_profiling(long_table(10))  # loads the locale data
    if pdfs := sorted(pdf for folder in sys.argv[1:] for pdf in Path(folder).rglob("*.pdf")):
        compare(pdfs)
    else:
        for rows in (1_000, 10_000, 100_000):
            print(f"{rows:>7,} rows: {1e6 * time_profiling(long_table(rows))[0] / rows:.0f} µs a row")
