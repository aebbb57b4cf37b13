"""Writes extracted tables as text or as files. Every cell stays the text that was printed."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from strata.extraction import ExtractedTable, Extraction
from strata.spreadsheets import write_csv, write_excel
from strata_resources.errors import StrataError
from strata_resources.files import replacing

MARKUP = re.compile(r"[\\|`*_\[\]<>&~]")
OVERLAY_SCALE = 2  # pixels to the point
LONGEST_OVERLAY = 4000  # pixels
TABLE_COLOUR, HEADER_COLOUR, CELL_COLOUR = "#d55e00", "#009e73", "#0072b2"


def as_json(table: ExtractedTable) -> str:
    place = {"document": table.document, "page": table.page, "rows": table.rows, "header_rows": table.grid.header_rows}
    return json.dumps(place | {"box": table.grid.box, "quality": table.quality, "doubts": table.doubts}) + "\n"


def as_csv(table: ExtractedTable) -> str:
    """Text that a spreadsheet would run as a formula gains a leading apostrophe."""
    text = io.StringIO()
    first, *rest = table.rows
    write_csv(text, first, rest)
    return text.getvalue()


def as_markdown(table: ExtractedTable) -> str:
    def plain(text: str) -> str:
        return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))

    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(plain, cells))} |\n"

    title = f"## {plain(table.document)}, page {table.page}, table {table.number}\n\n"
    return title + "".join(map(line, [table.columns, ["---"] * table.grid.column_count, *table.body]))


TEXT_FORMATS = {"jsonl": as_json, "csv": as_csv, "markdown": as_markdown}


def write_tables(found: Extraction, form: str, folder: Path) -> list[Path]:
    """A picture for each page, or a file for each table."""
    stem = folder / found.document.removesuffix(".pdf")
    if not found.tables:
        return []
    if form == "png":
        return list(_write_overlays(found, stem))
    paths = []
    for table in found.tables:
        paths.append(path := Path(f"{stem}-p{table.page}-t{table.number}.{'md' if form == 'markdown' else form}"))
        with replacing(path) as aside:
            _write_table(table, form, aside)
    return paths


def _write_table(table: ExtractedTable, form: str, path: Path) -> None:
    if form == "parquet":
        import pyarrow.parquet as pq

        pq.write_table(table.to_arrow(), path)
    elif form == "xlsx":
        first, *rest = table.rows
        write_excel(path, f"Page {table.page}", first, rest)
    else:
        path.write_bytes(TEXT_FORMATS[form](table).encode())


def _write_overlays(found: Extraction, stem: Path) -> Iterator[Path]:
    import pypdfium2 as pdfium
    from PIL import ImageDraw

    if found.path.suffix.lower() == ".json":
        raise StrataError(f"{found.document} is a content list, so it has no page to draw on.")
    with pdfium.PdfDocument(found.path) as pdf:
        for number, tables in groupby(found.tables, key=lambda table: table.page):
            page = pdf[number - 1]
            scale = min(OVERLAY_SCALE, LONGEST_OVERLAY / max(page.get_size()))
            picture = page.render(scale=scale).to_pil().convert("RGB")
            pen = ImageDraw.Draw(picture)
            for grid in (table.grid for table in tables):
                boxes = [
                    (cell.box, HEADER_COLOUR if cell.row < grid.header_rows else CELL_COLOUR) for cell in grid.cells
                ]
                for box, colour in [*boxes, (grid.box, TABLE_COLOUR)]:
                    if box:
                        pen.rectangle([at * scale for at in box], outline=colour, width=1 + (colour == TABLE_COLOUR))
            with replacing(path := Path(f"{stem}-p{number}.png")) as aside:
                picture.save(aside)
            yield path
