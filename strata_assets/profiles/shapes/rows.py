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
from strata_assets.profiles.units import read_unit, split_unit
from strata_assets.profiles.words import one_line

type RowKind = Literal["header", "units", "numbering", "section", "data", "empty"]
"""numbering: the columns' numbers. empty: a remark, or a label with no values that heads nothing."""

NUMERIC_SHARE = 0.6  # of a column's cells, for it to be one of numbers
INDENT = 2.5  # points; less is the jitter of typesetting
LONGEST_HEADING = 120  # characters; more is a remark
YEAR = re.compile(r"(?:19|20)\d\d")
_STUB_LETTERS = frozenset("ABАБ")  # Latin and Cyrillic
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
    for row in rows:
        if not has_data and len(rows) > 2 and _numbers_the_columns(row.cells):
            row.kind = "numbering"
        elif row.at < sheet.header_rows:
            row.kind = "header"
        elif numeric:
            row.kind = _body_kind(row.cells, numeric, headers, has_data)
        elif len(row.cells) == 1 and row.cells[0].column_span == sheet.width > 1:
            row.kind = "section"
        if row.kind == "header":
            headers.update(one_line(cell.text) for cell in row.cells)
        has_data |= row.kind == "data"
    for row, below in pairwise(rows):
        if row.kind == "data" and below.kind == "header" and not any(read_figures(cell.text) for cell in row.cells):
            row.kind = "section"  # the title of the next block
    _free_first_band(rows)
    _demote_loose_labels(rows, sheet)
    return rows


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
    starts_over_stub = cells[0].column == 0
    cells = list(dropwhile(lambda cell: cell.text in _STUB_LETTERS, cells))
    found = [_COLUMN_NUMBER.fullmatch(one_line(cell.text)) for cell in cells]
    numbers = [int(one[1]) for one in found if one]
    is_run = len(numbers) == len(cells) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return is_run and numbers[0] <= 2 and (starts_over_stub or not cells[0].text.isdecimal())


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
        return "section" if len(cells) == 1 or (len(cells) == len(stub) == 2 and len(numeric) > 2) else "data"
    if len(texts) < len(over) and len(texts) <= 0.7 * len(over):
        if len(cells) == 1 and cells[0].column_span > 1 and YEAR.fullmatch(cells[0].text):
            return "section"
        are_years = len(over) > 1 and all(YEAR.fullmatch(cell.text) for cell in over if cell not in texts)
        are_rises = not has_data and not stub and headers and all(cell.text.endswith("%") for cell in over)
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


def _demote_loose_labels(rows: list[PrintedRow], sheet: Sheet) -> None:
    """A lone label with no mark of a heading is part of a wrapped label, or a member with no values.

    Unless the body opens with just such a label, and totals do not show where sections end: then that is their style.
    """
    lone = [at for at, row in enumerate(rows) if row.kind == "section"]
    heads = {(words.plain(rows[at].cells[0].text), rows[at + 1].cells[0].text) for at in lone if at + 1 < len(rows)}
    times = Counter(name for name, _ in heads)  # over different lines
    banners = sum(rows[at].cells[0].column_span > 1 for at in lone)
    plain = [at for at in lone if 0 < at < len(rows) - 1 and not _is_styled(rows[at], rows[at + 1], times)]
    after_total = [at for at in plain if words.TOTAL.within(rows[at - 1].cells[0].text) and rows[at - 1].kind == "data"]
    inner = [at for at in plain if rows[at - 1].kind == rows[at + 1].kind == "data" and at not in after_total]
    loose = plain if banners > len(plain) == 1 else inner
    opens_plainly = bool(plain) and all(row.kind != "data" for row in rows[: plain[0]])
    if opens_plainly and loose is inner and len(after_total) < 2:
        return
    room = max((len(row.cells[0].text) for row in rows if row.kind == "data"), default=0)
    for at in loose:
        rows[at].kind = "empty"
        cell, above, below = rows[at].cells[0], rows[at - 1], rows[at + 1]
        if len(cell.text) > 1.3 * room:
            continue  # wider than the column of labels
        if (
            above.kind == "data"
            and above.cells[0].column == cell.column
            and (_runs_on(above.cells[0], cell) or len(above.cells[0].text) > 0.6 * room > 3 * len(cell.text))
        ):
            _wrap(sheet, above, [above.cells[0], cell])
        elif below.kind == "data" and (
            _runs_on(cell, below.cells[0]) or len(cell.text) + len(below.cells[0].text) > 0.6 * room > 14
        ):
            _wrap(sheet, below, [cell, below.cells[0]])


def _wrap(sheet: Sheet, row: PrintedRow, lines: list[Cell]) -> None:
    label = row.cells[0]
    sheet.spare.append(label)
    row.cells[0] = sheet.rows[row.at][label.column] = replace(joined(lines), row=label.row, row_span=label.row_span)
    sheet.made.append(row.cells[0])


def _is_styled(row: PrintedRow, below: PrintedRow, times: Counter[str]) -> bool:
    cell, after = row.cells[0], below.cells[0]
    stands_out = cell.bold != after.bold or cell.column_span > 1 or len(row.cells) > 1 or cell.text.endswith(":")
    stands_out |= split_unit(one_line(cell.text))[0] is not None and not cell.text.endswith(")")
    is_outdented = after.column != cell.column or (after.indent > cell.indent + INDENT and not after.text[0].islower())
    is_capitals = cell.text.isupper() and not after.text.isupper() and len(cell.text.split()) > 1
    return (
        stands_out or is_outdented or is_capitals or times[words.plain(cell.text)] > 1 or bool(YEAR.search(cell.text))
    )


def _runs_on(first: Cell, second: Cell) -> bool:
    return second.text[0].islower() or second.text[0] == "(" or (first.text.isupper() and second.text.isupper())
