"""Builds raw tables from text, and reads profiles back as plain facts."""

import re

from strata_assets.documents.records import Cell, Span
from strata_assets.profiles.corrections import Corrections
from strata_assets.profiles.numbers import replay
from strata_assets.profiles.profiling import profile_document
from strata_assets.tables.records import Context, DocumentTables, FrontMatter, RawTable


def raw_table(rows, header_rows=1, caption=(), number=1, confidence=None):
    """Each row is a list of texts. "<" continues the cell to its left, "^" the one above, ">" indents, "!" is bold."""
    cells, slots = [], {}
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            if text == "<":
                slots[r, c] = slots[r, c - 1]
                slots[r, c].column_span += 1
            elif text == "^":
                slots[r, c] = slots[r - 1, c]
                slots[r, c].row_span += 1
            elif text:
                indent = re.match(r"(?:> )*", text).end()
                box = (c * 100.0, r * 10.0, c * 100.0 + 90, r * 10.0 + 9)
                slots[r, c] = Cell(
                    text=text[indent:].removeprefix("!"),
                    page=1,
                    box=box,
                    row=r,
                    column=c,
                    indent=indent * 4,
                    bold=text[indent:].startswith("!"),
                    confidence=confidence,
                )
                cells.append(slots[r, c])
    return RawTable(
        table_id=f"report.pdf/p1-t{number}",
        document="report.pdf",
        pages=(1,),
        row_count=len(rows),
        column_count=max(map(len, rows)),
        header_rows=header_rows,
        cells=cells,
        context=Context(caption=tuple(Span(text=line, page=1) for line in caption)),
        parser="geometric",
    )


def rows_of(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip("\n").splitlines()]


def document_of(*tables, prose=""):
    return DocumentTables(document="report.pdf", front=FrontMatter(prose=prose), tables=list(tables))


def profile_of(table, corrections=None, prose=""):
    """Also holds the profile to what every profile promises."""
    profile = profile_document(document_of(table, prose=prose), corrections or Corrections()).profiles[0]
    ledger = profile.ledger
    assert ledger.values + ledger.totals + ledger.headers_and_labels + ledger.set_aside == len(table.cells)
    assert not (profile.failure or "").startswith("Strata failed"), profile.failure
    assert len({column.key for column in profile.columns}) == len(profile.columns)
    keys = set()
    for row in profile.rows:
        pairs = list(zip(profile.columns, row.values, strict=True))
        keys.add((row.period, row.basis, row.is_total, *(v and v.text for c, v in pairs if c.role == "label")))
        for value in row.values:
            if value and value.number is not None:
                assert replay(profile.sources[value.source].text, profile.readings[value.reading]) == value.number
    assert profile.shape == "listing" or len(keys) == len(profile.rows)
    return profile


def profile_of_case(printed):
    """A table after lines that say what stands around it. A footnote opens with its mark."""
    options = {"caption": [], "header_rows": [], "prose": [], "footnote": []}
    while (name := printed.partition(": ")[0]) in options:
        line, _, printed = printed.partition("\n")
        options[name].append(line.partition(": ")[2])
    table = raw_table(rows_of(printed), int(next(iter(options["header_rows"]), 1)), options["caption"])
    notes = (line.partition(" ") for line in options["footnote"])
    table.context.footnotes = tuple(Span(text=text, page=1, marks=(mark,)) for mark, _, text in notes)
    return profile_of(table, prose="".join(options["prose"]))


def facts_of(profile):
    """One line for each value: "T North 2024 sales = 12 EUR", with the T on totals only."""
    lines = []
    for row in profile.rows:
        pairs = [(column, value) for column, value in zip(profile.columns, row.values, strict=True) if value]
        place = ["T"] * row.is_total + [
            value.text or value.qualifier for column, value in pairs if column.role == "label"
        ]
        place += filter(None, [row.period and row.period.label, row.basis])
        for column, value in pairs:
            if column.role != "label":
                shown = value.text or (f"{value.qualifier}{value.limit or ''}" if value.qualifier else value.number)
                lines.append(" ".join([*place, column.key, "=", str(shown), *filter(None, [value.unit])]))
    return lines
