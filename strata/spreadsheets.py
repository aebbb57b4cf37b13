"""CSV and Excel files whose text a spreadsheet cannot mistake for a formula."""

import csv
import datetime as dt
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import TextIO

from strata_resources.decimals import plain, shown
from strata_resources.errors import StrataError

FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[+-](?![\d.,\s%-]*$)")
"""A spreadsheet runs a cell that starts like this. A signed number or a lone dash is left as printed."""

EXCEL_ROWS, LONGEST_CELL, LONGEST_SHEET_NAME = 1_048_576, 32_767, 31
EXCEL_DIGITS = 15  # it would round a longer number, so that is written as text


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows(map(_inert, row) for row in rows)


def _inert(value: object) -> object:
    if isinstance(value, Decimal):
        return plain(value)
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def write_excel(path: Path, name: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet(name[:LONGEST_SHEET_NAME])
    sheet.freeze_panes = "A2"

    def cell(value: object) -> Cell | float | Decimal | dt.date | None:
        if value is None or isinstance(value, float | dt.date):
            return value
        if isinstance(value, int | Decimal) and len(Decimal(value).normalize().as_tuple().digits) <= EXCEL_DIGITS:
            return value
        if len(text := ILLEGAL_CHARACTERS_RE.sub(" ", shown(value))) > LONGEST_CELL:
            raise StrataError(f"{name} has a text longer than a cell of Excel can be. Export it as csv or parquet.")
        written = WriteOnlyCell(sheet, text)
        written.data_type = "s"  # else a leading = makes it a formula
        return written

    try:
        for count, row in enumerate(chain([columns], rows), 1):
            if count > EXCEL_ROWS:
                raise StrataError(f"{name} has more rows than a sheet of Excel can. Export it as csv or parquet.")
            sheet.append([cell(value) for value in row])
    finally:
        book.save(path)  # which also deletes its temporary file
