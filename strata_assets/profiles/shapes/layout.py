"""Sorts a sheet's rows into titles, headers, section rows and lines of data."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from strata_assets.documents.records import Cell
from strata_assets.profiles.numbers import read_figures
from strata_assets.profiles.shapes.sheet import Sheet, Slots
from strata_assets.profiles.units import read_unit
from strata_assets.profiles.words import one_line

type Header = list[list[Cell]]
"""For each column, the cells over it from the top down."""
type RowKind = Literal["header", "section", "data", "numbering"]

NUMERIC_SHARE = 0.6  # of a column's cells, for it to be one of numbers
INDENT = 2.5  # points; less is the jitter of typesetting
YEAR = re.compile(r"(?:19|20)\d\d")
_COLUMN_NUMBER = re.compile(r"(?:col(?:umn|\.)?|spalte|colonne|columna|coluna)? ?[(\[]?(\d{1,2})[)\].]?", re.IGNORECASE)


@dataclass(slots=True)
class Line:
    cells: Slots  # a label that spans rows is in each of them
    row: int
    sections: tuple[Cell, ...]  # outermost first
    block: int  # which header it stands under


@dataclass(slots=True)
class Layout:
    width: int
    headers: list[Header] = field(default_factory=list)  # stacked blocks each have one
    lines: list[Line] = field(default_factory=list)
    titles: list[Cell] = field(default_factory=list)  # cells that speak of the whole table
    framing: list[Cell] = field(default_factory=list)  # every title, header and section cell
    notes: list[Cell] = field(default_factory=list)  # text under the last line


def find_layout(sheet: Sheet) -> Layout:
    rows = [(at, cells) for at, row in enumerate(sheet.rows) if (cells := [cell for cell in row if cell])]
    numeric = _numeric_columns(sheet)
    kinds = _row_kinds(rows, sheet, numeric)
    builder = _Builder(
        sheet, numeric, [cells for (_, cells), kind in zip(rows, kinds, strict=True) if kind == "section"]
    )
    pending: list[tuple[RowKind, list[Cell]]] = []
    for (at, cells), kind in zip(rows, kinds, strict=True):
        if kind != "data":
            pending.append((kind, cells))
            continue
        if pending or not builder.layout.headers:
            builder.frame(pending)
            pending = []
        builder.add_line(at)
    builder.layout.notes = [cell for _, cells in pending for cell in cells]
    return builder.finish()


def _numeric_columns(sheet: Sheet) -> set[int]:
    """The columns that print numbers, less a leading one that only numbers the rows."""
    numbers: Counter[int] = Counter()
    filled: Counter[int] = Counter()
    body = sheet.rows[sheet.header_rows :]
    for row in body[:: len(body) // 500 + 1]:
        figures = [cell.column for cell in row if cell and read_figures(cell.text)]
        if figures:
            numbers.update(figures)
            filled.update(cell.column for cell in row if cell)
    numeric = {at for at in numbers if numbers[at] >= NUMERIC_SHARE * filled[at]}
    return numeric - {0} or numeric


def _row_kinds(rows: list[tuple[int, list[Cell]]], sheet: Sheet, numeric: set[int]) -> list[RowKind]:
    kinds: list[RowKind] = []
    printed_above = {one_line(cell.text) for at, cells in rows if at < sheet.header_rows for cell in cells}
    has_data = False
    for at, cells in rows:
        if not has_data and _numbers_the_columns(cells) and len(rows) > 2:
            kind: RowKind = "numbering"
        elif at < sheet.header_rows:
            kind = "header"
        elif not numeric:
            kind = "section" if len(cells) == 1 and cells[0].column_span == sheet.width > 1 else "data"
        else:
            kind = _body_row_kind(cells, numeric, printed_above, has_data or sheet.is_key_value, sheet.width)
        if kind == "header":
            printed_above.update(one_line(cell.text) for cell in cells)
        has_data |= kind == "data"
        kinds.append(kind)
    return kinds


def _numbers_the_columns(cells: list[Cell]) -> bool:
    """ "(1) (2) (3)" or "Column 1, Column 2". Bare numbers must start over the stub, or they are headers."""
    found = [_COLUMN_NUMBER.fullmatch(one_line(cell.text)) for cell in cells]
    numbers = [int(one[1]) for one in found if one]
    is_run = len(numbers) == len(cells) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return is_run and numbers[0] <= 2 and (cells[0].column == 0 or not cells[0].text.isdecimal())


def _body_row_kind(cells: list[Cell], numeric: set[int], headers: set[str], has_data: bool, width: int) -> RowKind:
    first = min(numeric)
    over = [c for c in cells if c.column in numeric or (c.column_span > 1 and c.column + c.column_span > first)]
    stub = [cell for cell in cells if cell.column < first and cell not in over]
    words = [cell for cell in over if not read_figures(cell.text)]
    is_unlabelled = not stub or all(one_line(cell.text) in headers for cell in stub)
    if len(words) < len(over):
        is_years = len(over) > 1 and all(YEAR.fullmatch(cell.text) for cell in over if cell not in words)
        is_reprint = len(words) > len(over) / 2 and all(one_line(cell.text) in headers for cell in over)
        if is_reprint or (is_years and (is_unlabelled or not (has_data or headers)) and first > 0):
            return "header"
        if len(cells) == 1 and cells[0].column_span > 1 and YEAR.fullmatch(cells[0].text):
            return "section"
        is_rise = not has_data and not stub and first > 0 and all(cell.text.endswith("%") for cell in over)
        return "header" if is_rise and headers else "data"
    texts = {one_line(cell.text) for cell in words}
    if not words:
        return "section" if len(cells) == 1 or (len(cells) == len(stub) == 2 and width > 4 > first) else "data"
    covers = sum(cell.column_span for cell in words) >= len(numeric) / 2
    if all(map(read_unit, texts)) and (is_unlabelled or not has_data):
        return "header" if len(words) > 1 or not has_data else "section"
    if (
        covers
        and (len(texts) > 1 or len(numeric) == 1)
        and (is_unlabelled or not (has_data or headers) or texts <= headers)
    ):
        return "header"
    if len(texts) > 1 and covers and len(texts) == len(words) > 2 and all(cell.bold for cell in words):
        return "header"
    is_banner = len(texts) == 1 and (not stub or (len(cells) == 2 and len(numeric) > 3 and words[0].column_span == 1))
    return "section" if is_banner else "data"


class _Builder:
    def __init__(self, sheet: Sheet, numeric: set[int], section_rows: list[list[Cell]]) -> None:
        self.layout = Layout(sheet.width)
        self._sheet = sheet
        self._numeric = numeric
        self._times_printed = Counter(one_line(cells[0].text) for cells in section_rows)
        self._sections: tuple[Cell, ...] = ()
        self._block = 0
        self._blocks: dict[tuple[tuple[str, ...], ...], int] = {}
        self._block_titles: list[list[Cell]] = []
        self._spanning: list[Cell] = []

    def frame(self, rows: list[tuple[RowKind, list[Cell]]]) -> None:
        """Takes the rows that stand between two lines of data."""
        self.layout.framing += (cell for _, cells in rows for cell in cells)
        rows = [(kind, cells) for kind, cells in rows if kind != "numbering"]
        header_at = [at for at, (kind, cells) in enumerate(rows) if kind == "header" and self._heads_columns(cells)]
        if header_at or not self.layout.headers:
            start, end = (header_at[0], header_at[-1] + 1) if header_at else (0, 0)
            while start < end - 1 and self._is_title(rows[start][1]):
                start += 1
            while end < len(rows) and rows[end][0] == "header" and not self._has_stub_header(rows[start:end]):
                end += 1
            self._open_block([cells for _, cells in rows[start:end]])
            titles = [cell for _, cells in rows[:start] for cell in _distinct(cells)]
            self._block_titles.append(titles)
            if titles:
                self._sections = ()
            rows = rows[:start] + rows[end:]
        self._enter([cell for _, cells in rows for cell in _distinct(cells)])

    def add_line(self, at: int) -> None:
        cells = self._sheet.rows[at]
        starting = [cell for cell in cells if cell and cell.row_span > 1]
        if self._spanning:
            self._spanning = [cell for cell in self._spanning if cell.row + cell.row_span > at]
            cells = list(cells)
            for cell in self._spanning:
                cells[cell.column] = cells[cell.column] or cell
        self._spanning += starting
        self.layout.lines.append(Line(cells, at, self._sections, self._block))

    def finish(self) -> Layout:
        """A title over the first header is the table's own, unless later blocks have theirs too."""
        if self._block_titles and (titles := self._block_titles[0]) and not any(self._block_titles[1:]):
            self.layout.titles += titles
            for line in self.layout.lines:
                line.sections = tuple(cell for cell in line.sections if not any(cell is one for one in titles))
        return self.layout

    def _heads_columns(self, cells: list[Cell]) -> bool:
        return any(cell.column >= min(self._numeric, default=0) for cell in cells)

    def _has_stub_header(self, rows: list[tuple[RowKind, list[Cell]]]) -> bool:
        return any(cells[0].column == 0 for _, cells in rows)

    def _is_title(self, cells: list[Cell]) -> bool:
        """A line that starts over the stub and is too sparse to name the columns."""
        is_sparse = len(cells) == 1 or (len(cells) == 2 and cells[1].column_span == 1 and len(self._numeric) > 3)
        return cells[0].column == 0 and cells[0].row_span == 1 and is_sparse

    def _open_block(self, rows: list[list[Cell]]) -> None:
        header: Header = [[] for _ in range(self.layout.width)]
        for cells in rows:
            stated = read_unit(one_line(cells[0].text)) if len(cells) == 1 else None
            if stated and (stated.exceptions or (stated.scale and " " in cells[0].text and cells[0].column_span > 1)):
                self.layout.titles.append(cells[0])  # centred under the headers, it covers them all
                continue
            for cell in cells:
                for at in range(cell.column, cell.column + cell.column_span):
                    header[at].append(cell)
        for at, above in enumerate(self.layout.headers[self._block] if self.layout.headers else ()):
            if not header[at] and at not in self._numeric:
                header[at] = above
        signature = tuple(tuple(one_line(cell.text) for cell in cells) for cells in header)
        self._block = self._blocks.setdefault(signature, len(self._blocks))
        if self._block == len(self.layout.headers):
            self.layout.headers.append(header)

    def _enter(self, run: list[Cell]) -> None:
        """Section rows in a run are a path, which replaces as many levels unless it nests under them."""
        if not run:
            return
        path = list(self._sections)
        if path and self._nests(run[0], path[0]):
            while not self._nests(run[0], path[-1]):
                path.pop()
        elif path and run[0].indent > path[0].indent - INDENT and not self._outranks(run[0], path[-1]):
            del path[-len(run) :]
        else:
            path = []
        self._sections = (*path, *run)[-4:]

    def _nests(self, inner: Cell, outer: Cell) -> bool:
        is_indented = inner.column == outer.column and INDENT < inner.indent - outer.indent < 40
        return (is_indented and inner.column_span == outer.column_span == 1) or self._outranks(outer, inner)

    def _outranks(self, outer: Cell, inner: Cell) -> bool:
        """A heading that recurs, such as "Territories", stands under those that do not."""
        return self._times_printed[one_line(inner.text)] > 1 >= self._times_printed[one_line(outer.text)]


def _distinct(cells: list[Cell]) -> list[Cell]:
    return list({one_line(cell.text): cell for cell in reversed(cells)}.values())[::-1]
