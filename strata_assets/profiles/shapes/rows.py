"""What each printed row is: a header, a row of units, a section's name, or data."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from typing import Literal

from msgspec.structs import replace

from strata_assets.documents.records import Cell
from strata_assets.profiles import words
from strata_assets.profiles.numbers import read_figures
from strata_assets.profiles.shapes.sheet import Sheet
from strata_assets.profiles.units import read_band, read_unit
from strata_assets.profiles.words import one_line

type RowKind = Literal["header", "units", "numbering", "section", "data", "empty"]
"""numbering: the columns' numbers. empty: a remark, or a label with no values that heads nothing."""

NUMERIC_SHARE = 0.6  # of a column's cells, for it to be one of numbers
INDENT = 2.5  # points; less is the jitter of typesetting
LONGEST_HEADING = 120  # characters; more is a remark
YEAR = re.compile(r"(?:19|20)\d\d")
_STUB_LETTERS = frozenset("ABАБ")  # Latin and Cyrillic
_FORMULA = re.compile(r"(?=.*[+(])(?:[\d\s()+=-]|to)+")  # "(3 to 6)+14"
_COLUMN_LETTER = re.compile(r"\([a-z](?: ?[-+/x*=] ?[a-z])*\)")
_COLUMN_NUMBER = re.compile(
    r"(?:col(?:umn|\.)?|spalte|colonne|columna|coluna)? ?[(\[]?(\d{1,2})[)\].]?(?: ?=.*| ?\(\d+ ?[-+/].*)?",
    re.IGNORECASE,
)


@dataclass(slots=True)
class PrintedRow:
    at: int
    cells: list[Cell]
    kind: RowKind = "data"


def numeric_columns(sheet: Sheet) -> set[int]:
    """The columns that print numbers, less a leading one, which only numbers the rows."""
    numbers: Counter[int] = Counter()
    filled: Counter[int] = Counter()
    body = sheet.rows[sheet.header_rows :]
    for row in body[:: len(body) // 500 + 1]:
        if figures := [cell.column for cell in row if cell and read_figures(cell.text)]:
            numbers.update(figures)
            filled.update(cell.column for cell in row if cell)
    numeric = {at for at in numbers if numbers[at] >= NUMERIC_SHARE * filled[at]}
    return numeric - {0} or numeric


def sort_rows(sheet: Sheet, numeric: set[int]) -> list[PrintedRow]:
    rows = [PrintedRow(at, cells) for at, slots in enumerate(sheet.rows) if (cells := list(filter(None, slots)))]
    headers: set[str] = set()
    has_data = sheet.is_key_value
    lines, has_units = 0, False  # since the last header
    for before, row in zip([None, *rows], rows, strict=False):
        goes_on = before and before.kind == "numbering" and all(_FORMULA.fullmatch(cell.text) for cell in row.cells)
        if goes_on or (not has_data and len(rows) > 2 and _numbers_the_columns(row.cells)):
            row.kind = "numbering"
        elif row.at < sheet.header_rows:
            row.kind = "header"
        elif numeric and (lines > 2 or (lines and has_units)) and _changes_unit(row.cells, numeric):
            row.kind = "section"
        elif numeric:
            row.kind = _body_kind(row.cells, numeric, headers, has_data)
        elif len(row.cells) == 1 and row.cells[0].column_span == sheet.width > 1:
            row.kind = "section"
        if row.kind == "header":
            headers.update(one_line(cell.text) for cell in row.cells)
            lines, has_units = 0, _changes_unit(row.cells, numeric)
        lines += row.kind == "data"
        has_data |= row.kind == "data"
    for row, below in pairwise(rows):
        if row.kind == "data" and below.kind == "header" and not any(read_figures(cell.text) for cell in row.cells):
            row.kind = "section"  # the title of the next block
    _free_first_band(rows)
    _free_first_unit(rows)
    return rows


def _changes_unit(cells: list[Cell], numeric: set[int]) -> bool:
    """ "Cents" or "Number" in each column, with or without a heading beside it, covers the lines under it."""
    if cells[-1].text[-1].isdigit() and not cells[-1].text.endswith("000"):
        return False
    texts = [one_line(cell.text) for cell in cells if cell.column in numeric]
    if len(texts) < 2 or len(set(texts)) > 1 or read_figures(texts[0]):
        return False
    return bool(read_unit(texts[0])) or words.COUNT.are(texts[0])


def joined(cells: list[Cell]) -> Cell:
    """One text that was cut into several cells. A text that is only repeated is taken once."""
    distinct = list({one_line(cell.text): cell for cell in reversed(cells)}.values())[::-1]
    if len(distinct) == 1:
        return distinct[0]
    boxes = [cell.box for cell in distinct if cell.box and cell.page == distinct[0].page]
    box = (
        (min(b[0] for b in boxes), min(b[1] for b in boxes), max(b[2] for b in boxes), max(b[3] for b in boxes))
        if boxes
        else None
    )
    text = " ".join(cell.text for cell in distinct)
    return replace(distinct[0], text=text, unbroken=None, box=box, char_start=None, char_end=None)


def _numbers_the_columns(cells: list[Cell]) -> bool:
    """ "(1) (2) (3)" or "Column 1, Column 2". Bare numbers must start over the stub, or they are headers.

    Some print a formula, as "3=1+2", and some letter the stub: "A B 1 2 3".
    """
    if len(cells) > 2 and all(_COLUMN_LETTER.fullmatch(cell.text) for cell in cells):
        return True
    starts_over_stub = cells[0].column == 0
    cells = list(dropwhile(lambda cell: cell.text in _STUB_LETTERS, cells))
    found = [_COLUMN_NUMBER.fullmatch(one_line(cell.text)) for cell in cells]
    numbers = [int(one[1]) for one in found if one]
    is_run = len(numbers) == len(cells) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    goes_on = not starts_over_stub and all(cell.text[0] == "(" for cell in cells)  # from the page before
    return is_run and (numbers[0] <= 2 or goes_on) and (starts_over_stub or not cells[0].text.isdecimal())


def _body_kind(cells: list[Cell], numeric: set[int], headers: set[str], has_data: bool) -> RowKind:
    first = min(numeric)
    over = [c for c in cells if c.column in numeric or (c.column_span > 1 and c.column + c.column_span > first)]
    stub = [one_line(cell.text) for cell in cells if cell.column + cell.column_span <= first]
    texts = [cell for cell in over if not read_figures(cell.text)]
    is_unlabelled = all(text in headers or words.UNIT.are(text) for text in stub)
    may_head = is_unlabelled or not (has_data or headers)
    if len(cells) == 1 and (len(cells[0].text) > LONGEST_HEADING or (not over and cells[0].column > first)):
        return "empty"
    if not over:
        is_heading = len(cells) == len(stub) == 2 and (len(numeric) > 2 or len(stub[0]) < 4 or YEAR.fullmatch(stub[1]))
        return "section" if len(cells) == 1 or is_heading else "data"
    is_bold_text = len(cells) > 2 and len(texts) == len(over) and all(cell.bold for cell in cells)
    if is_bold_text and any(one_line(cell.text) in headers for cell in cells[1:]):
        return "header"
    if len(texts) < len(over) and len(texts) <= 0.7 * len(over):
        if len(cells) == 1 and cells[0].column_span > 1 and YEAR.fullmatch(cells[0].text):
            return "section"
        are_years = len(over) > 1 and all(YEAR.fullmatch(cell.text) for cell in over if cell not in texts)
        goes_on = any(cell.text[0].islower() for cell in texts)  # as the last line of "Pay point" does
        figures = [cell for cell in over if cell not in texts] if goes_on else over
        are_rises = not has_data and (goes_on or not stub) and headers and all(one.text[-1] == "%" for one in figures)
        return "header" if first > 0 and ((are_years and may_head) or are_rises) else "data"
    return _worded_kind(texts, numeric, headers, may_head=may_head, is_labelled=bool(stub), has_data=has_data)


def _worded_kind(
    cells: list[Cell], numeric: set[int], headers: set[str], *, may_head: bool, is_labelled: bool, has_data: bool
) -> RowKind:
    """A row with words where the numbers should be."""
    texts = [one_line(cell.text) for cell in cells]
    distinct = set(texts)
    if may_head and sum(read_unit(text) is not None for text in texts) >= 0.7 * len(texts):
        return "units" if len(texts) > 1 or (not has_data and cells[0].column_span == 1) else "section"
    covers = sum(cell.column_span for cell in cells) >= len(numeric) / 2
    is_bold = len(distinct) == len(cells) > 2 and all(cell.bold for cell in cells)
    if covers and (len(distinct) > 1 or len(numeric) == 1) and (may_head or distinct <= headers or is_bold):
        return "header"
    if len(distinct) == 1 and len(cells) < len(numeric) and texts[0].startswith("(") and texts[0].endswith(")"):
        return "section"  # "(unaudited)" beside a heading
    if not is_labelled:
        return "section" if len(distinct) <= 3 else "data"
    return "section" if len(cells) == 1 and len(numeric) > 3 and not has_data else "data"


def _free_first_band(rows: list[PrintedRow]) -> None:
    """ "Band 5" over every column looks like a last header row, until "Band 4" turns up among the data."""
    bands = {len(row.cells) for row in rows if row.kind == "section" and len({cell.text for cell in row.cells}) == 1}
    header = [row for row in rows[:12] if row.kind == "header"]
    if len(header) > 1 and len(header[-1].cells) in bands - {1} and len({cell.text for cell in header[-1].cells}) == 1:
        header[-1].kind = "section"


def _free_first_unit(rows: list[PrintedRow]) -> None:
    """Where units are set as bands among the lines, the first of them is no part of the header."""
    lone = [row for row in rows if len(row.cells) == 1 and row.cells[0].column and read_band(row.cells[0].text)]
    first_data = next((row.at for row in rows if row.kind == "data"), 0)
    if lone and first_data - 2 <= lone[0].at < first_data < lone[-1].at:
        for row in lone:
            row.kind = "section"
