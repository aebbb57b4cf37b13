"""Draws published values at random, to be held against their pages.

It prints each value with all that its row says of it, and writes its page as a PNG with the value's cell boxed in red.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path
from typing import Any

import pypdfium2
from PIL import ImageDraw

import strata
from strata_resources.sql_text import quoted
from strata_resources.store import KnowledgeBase

LONGEST_SIDE = 1500  # pixels
MARGIN = 3

type Record = dict[str, Any]

VALUES = """
    SELECT DISTINCT ON (c.object_type, c.row_id, c.property) c.*, d.file, p.unit, p.additivity, p.description
    FROM provenance.cells c
    JOIN catalog.documents d USING (document)
    JOIN catalog.properties p USING (object_type, property)
    JOIN catalog.types t USING (object_type)
    WHERE c.role = 'value' AND c.status = 'standing' AND p.role = 'measure' AND t.kind IN ('facts', 'listing', 'totals')
    ORDER BY c.object_type, c.row_id, c.property, c.document, c.page, c.cell
"""


def records(db: Any, query: str, *parameters: object) -> list[Record]:
    found: list[Record] = db.sql(query, params=parameters).to_arrow_table().to_pylist()
    return found


def draw(db: Any, count: int, seed: int) -> list[Record]:
    cells = records(db, VALUES)
    random.Random(seed).shuffle(cells)
    drawn = []
    for cell in cells:
        [row] = records(db, f"FROM ontology.{quoted(cell['object_type'])} WHERE _row_id = ?", cell["row_id"])
        if row[cell["property"]] is not None:
            drawn.append(cell | {"row": row})
        if len(drawn) == count:
            break
    return sorted(drawn, key=lambda cell: (cell["document"], cell["page"], cell["top"]))


def describe(db: Any, cell: Record) -> str:
    query = "FROM catalog.properties WHERE object_type = ? AND role != 'measure' AND coalesce(\"of\", ?) = ?"
    name, row = cell["property"], cell["row"]
    beside = [one["property"] for one in records(db, query, cell["object_type"], name, name)]
    said = "; ".join(f"{one}={row[one]}" for one in beside if row.get(one) is not None and one[0] != "_")
    return (
        f"{cell['object_type']}.{name} = {row[name]} (unit {cell['unit']}, printed {cell['text']!r})\n"
        f"    {cell['description'][:200]}\n    {said}"
    )


def mark(pdf: Path, number: int, cells: dict[int, Record], picture: Path) -> None:
    with pypdfium2.PdfDocument(pdf) as opened:
        page = opened[number - 1]
        scale = LONGEST_SIDE / max(page.get_size())
        image = page.render(scale=scale).to_pil().convert("RGB")
    pen = ImageDraw.Draw(image)
    for label, cell in cells.items():
        x0, top, x1, bottom = (cell[edge] * scale for edge in ("x0", "top", "x1", "bottom"))
        pen.rectangle((x0 - MARGIN, top - MARGIN, x1 + MARGIN, bottom + MARGIN), outline="red", width=2)
        pen.text((x1 + 2 * MARGIN, top - 3 * MARGIN), f"#{label}", fill="red", font_size=13)
    image.save(picture)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    parser.add_argument("pictures", type=Path, help="a folder for the marked pages")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=30)
    options = parser.parse_args()
    options.pictures.mkdir(parents=True, exist_ok=True)
    pages: dict[tuple[str, str, int], dict[int, Record]] = defaultdict(dict)
    with strata.connect(options.kb) as db:
        for label, cell in enumerate(draw(db, options.count, options.seed), 1):
            pages[cell["document"], cell["file"], cell["page"]][label] = cell
        for (document, file, number), cells in pages.items():
            picture = options.pictures / f"{options.seed}-{min(cells)}.png"
            mark(KnowledgeBase.open(options.kb).originals / file, number, cells, picture)
            print(f"{document}, page {number}: {picture}")
            for label, cell in cells.items():
                print(f"  #{label} {describe(db, cell)}")


if __name__ == "__main__":
    main()
