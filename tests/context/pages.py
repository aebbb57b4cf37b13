"""Builds documents from lines of text and rows of cells, laid out down the page."""

from pathlib import Path

from strata_assets.documents.records import Block, Cell, Document, Grid, Page


def cases(name):
    """The lines "locale: printed -> expected" of a file beside this one."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    pairs = (line.split(" ->") for line in lines if line and not line.startswith("#"))
    return [(*printed.split(": ", 1), expected.strip()) for printed, expected in pairs]


def place(reader, parts, context):
    return reader.placer(context).place(parts)


def heading(text, size=14):
    return {"text": text, "size": size, "bold": True}


def grid(number, top, rows, left=50):
    """Rows are "a|b|c". A first row that starts with "!" is a header. A column blank in all rows is not seen."""
    texts = [row.removeprefix("!").split("|") for row in rows]
    used = [at for at in range(len(texts[0])) if any(row[at] for row in texts)]
    cells = [
        Cell(
            text=row[at].split("^")[0],
            marks=tuple(row[at].split("^")[1:]),
            page=number,
            row=line,
            column=column,
            box=(left + 60 * at, top + 12 * line, left + 60 * at + 40, top + 12 * line + 10),
        )
        for line, row in enumerate(texts)
        for column, at in enumerate(used)
        if row[at]
    ]
    box = (left, top, left + 60 * len(texts[0]), top + 12 * len(rows))
    return Grid(
        page=number,
        box=box,
        row_count=len(rows),
        column_count=len(used),
        header_rows=int(rows[0][0] == "!"),
        cells=cells,
    )


def page(number, contents, foot=None):
    items, top = [], 40
    for content in contents:
        if isinstance(content, list):
            items.append(grid(number, top, content))
        else:
            fields = content if isinstance(content, dict) else {"text": content, "size": 10}
            items.append(Block(page=number, box=(50, top, 400, top + 12), **fields))
        top = items[-1].box[3] + 10
    if foot:
        items.append(Block(text=foot.format(number), page=number, box=(50, 770, 400, 780), size=8))
    return Page(number=number, width=600, height=800, status="text", items=items)


def document(*pages, foot=None):
    return Document(pages=[page(number, one, foot) for number, one in enumerate(pages, 1)], parser="geometric")
