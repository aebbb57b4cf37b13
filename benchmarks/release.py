"""Prints the CPU time of synthesis and release for 200 and 2,000 generated tables of 20 rows by 6 measures.

The tables go through the real earlier stages, which are not timed. `--repeats` is how many documents print each layout.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path

from strata_assets.documents.registry import Entry, write_registry
from strata_assets.matches.stored import ensure_matched
from strata_assets.ontology.versions.advancing import advance
from strata_assets.profiles.stored import complete_holdings, load_profiles
from strata_assets.release.publishing import publish
from strata_assets.release.quality import check_types
from strata_resources.files import write_json
from strata_resources.store import KnowledgeBase

TABLES_A_DOCUMENT, ROWS, MEASURES = 10, 20, 6
WORDS = ["".join(parts).title() for parts in product(["ba", "ke", "lo", "mi", "nu", "ra", "so", "tu", "vi"], repeat=4)]


def content_list(series: int, year: int) -> list[dict[str, object]]:
    title = f"{WORDS[-1 - series]} Water Authority Annual Report {year}"
    items: list[dict[str, object]] = [{"type": "text", "text": title, "text_level": 1, "page_idx": 0}]
    for page in range(TABLES_A_DOCUMENT):
        layout = series * TABLES_A_DOCUMENT + page
        caption, *headers = WORDS[layout * (MEASURES + 1) :][: MEASURES + 1]
        lines = [["Site", *(f"{header} (kg)" for header in headers)]]
        for row in range(ROWS):
            numbers = (hash((layout, year, row, column)) % 99_991 / 10 for column in range(MEASURES))
            lines.append([f"{WORDS[-100 - 7 * row]} Creek", *map(str, numbers)])
        body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in line)}</tr>" for line in lines)
        table = {"table_body": f"<table>{body}</table>", "table_caption": [f"{caption} by site, {year}"]}
        items.append({"type": "table", "page_idx": page} | table)
    return items


def timed[T](work: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def measure(folder: Path, tables: int, repeats: int) -> str:
    kb, entries = KnowledgeBase.create(folder), []
    for number in range(tables // TABLES_A_DOCUMENT):
        series, issue = divmod(number, repeats)
        name = f"{number}_content_list.json"
        write_json(kb.originals / name, content_list(series, 2025 - issue))
        entries.append(Entry(name=name, source=name, file=name))
    write_registry(kb, entries)
    holdings = complete_holdings(kb)
    documents = load_profiles(kb, holdings)
    matches = ensure_matched(kb, holdings, documents)
    version, synthesis = timed(lambda: advance(kb, holdings, documents, matches))
    _, release = timed(lambda: publish(kb, version))
    _, checks = timed(lambda: list(check_types(kb, version, version.contents)))
    values = sum(sum(contents.filled.values()) for contents in version.contents.values())
    return (
        f"{tables} tables, {len(version.contents)} types, {values:,} values: {synthesis + release:.1f} s "
        f"(synthesis and verification {synthesis:.1f}, release {release:.1f}), then {checks:.1f} s of quality checks; "
        f"warehouse {kb.warehouse.stat().st_size / 1e6:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, nargs="+", default=[200, 2000])
    parser.add_argument("--repeats", type=int, default=10)
    arguments = parser.parse_args()
    for tables in (2 * TABLES_A_DOCUMENT, *arguments.tables):  # the first pays for the imports, and is not shown
        with tempfile.TemporaryDirectory() as folder:
            line = measure(Path(folder), tables, arguments.repeats)
        if tables in arguments.tables:
            print(line, flush=True)


if __name__ == "__main__":
    main()
