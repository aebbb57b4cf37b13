"""A read document as a content list in MinerU's format.

Other tools read the standard fields. The `strata` field of each entry holds the exact record, cell boxes included.
Each page opens with an empty text entry, so that blank and unread pages are kept too.
"""

from collections.abc import Iterator
from html import escape

import msgspec

from strata_assets.documents.records import Block, Box, Cell, Document, Grid, Page

BOX_SCALE = 1000  # MinerU's boxes are in thousandths of the page


class _PageStart(msgspec.Struct, tag="Page"):
    page: Page
    parser: str


class _Entry(msgspec.Struct, kw_only=True, omit_defaults=True):
    type: str
    page_idx: int
    bbox: tuple[int, ...] | None = None
    text: str | None = None
    table_body: str | None = None
    table_caption: list[str] | None = None
    table_footnote: list[str] | None = None
    strata: _PageStart | Block | Grid


class _Record(msgspec.Struct):
    strata: _PageStart | Block | Grid


def dump(document: Document) -> bytes:
    return msgspec.json.encode([entry for page in document.pages for entry in _entries(page, document.parser)])


def load(checkpoint: bytes) -> Document:
    document = Document(pages=[], parser="")
    for entry in msgspec.json.decode(checkpoint, type=list[_Record]):
        if isinstance(entry.strata, _PageStart):
            document.pages.append(entry.strata.page)
            document.parser = entry.strata.parser
        else:
            document.pages[-1].items.append(entry.strata)
    return document


def _entries(page: Page, parser: str) -> Iterator[_Entry]:
    index = page.number - 1
    yield _Entry(
        type="text", text="", page_idx=index, strata=_PageStart(msgspec.structs.replace(page, items=[]), parser)
    )
    for item in page.items:
        bbox = _thousandths(item.box, page)
        if isinstance(item, Block):
            yield _Entry(type="text", text=item.text, page_idx=index, bbox=bbox, strata=item)
        else:
            yield _Entry(
                type="table",
                table_body=item.html or _html(item),
                table_caption=[span.text for span in item.caption],
                table_footnote=[span.text for span in item.footnotes],
                page_idx=index,
                bbox=bbox,
                strata=item,
            )


def _thousandths(box: Box | None, page: Page) -> tuple[int, ...] | None:
    if box is None or not page.width or not page.height:
        return None
    sides = (page.width, page.height) * 2
    return tuple(min(max(round(at / side * BOX_SCALE), 0), BOX_SCALE) for at, side in zip(box, sides, strict=True))


def _html(grid: Grid) -> str:
    tags = ["th" if row < grid.header_rows else "td" for row in range(grid.row_count)]
    slots = [[f"<{tag}></{tag}>"] * grid.column_count for tag in tags]
    for cell in grid.cells:
        if cell.row_span > 1 or cell.column_span > 1:
            for row in slots[cell.row : cell.row + cell.row_span]:
                row[cell.column : cell.column + cell.column_span] = [""] * cell.column_span
        slots[cell.row][cell.column] = _element(cell, tags[cell.row])
    return "<table>" + "".join(f"<tr>{''.join(row)}</tr>" for row in slots) + "</table>"


def _element(cell: Cell, tag: str) -> str:
    rows = f' rowspan="{cell.row_span}"' if cell.row_span > 1 else ""
    columns = f' colspan="{cell.column_span}"' if cell.column_span > 1 else ""
    return f"<{tag}{rows}{columns}>{escape(cell.text, quote=False)}</{tag}>"
