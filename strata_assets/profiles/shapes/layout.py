"""Arranges a sheet's rows as titles, headers, and lines of data under their sections."""

import re
from collections import Counter
from dataclasses import dataclass, field

from strata_assets.documents.records import Cell
from strata_assets.profiles import words
from strata_assets.profiles.shapes.rows import INDENT, PrintedRow, joined, numeric_columns, sort_rows
from strata_assets.profiles.shapes.sheet import Sheet, Slots
from strata_assets.profiles.shapes.wrapping import join_wrapped_labels
from strata_assets.profiles.units import read_unit
from strata_assets.profiles.words import one_line

type Header = list[list[Cell]]
"""For each column, the cells over it from the top down."""

DEEPEST_SECTION = 4
_REFERENCE = re.compile(r"\([^\W\d]+\.? \d{1,3}(?:\.\d+)*\)")  # "(Clause 4)"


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
    numeric = numeric_columns(sheet)
    rows = sort_rows(sheet, numeric)
    join_wrapped_labels(rows, sheet)
    builder = _Builder(sheet, numeric, rows)
    pending: list[PrintedRow] = []
    for row in rows:
        if row.kind != "data":
            pending.append(row)
            continue
        if pending or not builder.layout.headers:
            builder.frame(pending)
            pending = []
        builder.add_line(row.at)
    builder.layout.notes = [cell for row in pending for cell in row.cells]
    return builder.finish()


class _Builder:
    def __init__(self, sheet: Sheet, numeric: set[int], rows: list[PrintedRow]) -> None:
        self.layout = Layout(sheet.width)
        self._sheet = sheet
        self._numeric = numeric
        self._times_printed = Counter(one_line(row.cells[0].text) for row in rows if row.kind == "section")
        self._sections: tuple[Cell, ...] = ()
        self._block = 0
        self._blocks: dict[object, int] = {}
        self._block_titles: list[list[Cell]] = []
        self._names: list[list[Cell]] = []  # the rows of the current header, less its units
        self._has_units = False
        self._spanning: list[Cell] = []

    def frame(self, rows: list[PrintedRow]) -> None:
        """Takes the rows that stand between two lines of data."""
        self.layout.framing += (cell for row in rows for cell in row.cells)
        units = [row.cells for row in rows if row.kind == "units"]
        rows = [row for row in rows if row.kind in ("header", "section")]
        start, end = self._header_among(rows)
        if end or not self.layout.headers:
            self._names = [row.cells for row in rows[start:end]]
            if len(self._names) > 1 and not units and _are_units(self._names[-1]):
                units = [self._names.pop()]  # so that a later row of units replaces them, for the lines under it
            self._open_block(self._names + units, is_new=True)
            self._block_titles.append([cell for row in rows[:start] for cell in row.cells])
            if start:
                self._sections = ()
        elif units:
            self._open_block(self._names + units, is_new=self._has_units)
        self._has_units = bool(units) or (self._has_units and not end)
        run = [joined(row.cells) for row in rows[end:]]
        if len(self._times_printed) == len(run) == 1 and not self.layout.lines and self._names_the_stub(run[0]):
            self.layout.headers[0][run[0].column].append(run.pop())
        self._enter([cell for row in rows[:start] for cell in row.cells] + run)

    def _header_among(self, rows: list[PrintedRow]) -> tuple[int, int]:
        first_number = min(self._numeric, default=0)
        heading = [at for at, row in enumerate(rows) if row.kind == "header" and row.cells[-1].column >= first_number]
        if not heading:
            return 0, 0
        start, end = heading[0], heading[-1] + 1
        while start < end - 1 and self._is_title(rows[start].cells, rows[start + 1].cells):
            start += 1
        bottom = max(cell.row + cell.row_span for row in rows[start:end] for cell in row.cells)
        while end < len(rows) and rows[end].kind == "header":
            if rows[end].at >= bottom and not all(row.cells[0].column for row in rows[start:end]):
                break
            end += 1  # the stub's header, set lower than the others
        return start, end

    def _names_the_stub(self, cell: Cell) -> bool:
        if _REFERENCE.fullmatch(cell.text) and self.layout.headers[0][cell.column] and not read_unit(cell.text):
            return cell.column_span == 1  # the header's last line
        is_axis = any(one.are(cell.text) for one in (words.TARIFF, words.POSITION, words.PLACE, words.UNIT))
        return is_axis and cell.column_span == 1 and not self.layout.headers[0][cell.column]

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

    def _is_title(self, cells: list[Cell], below: list[Cell]) -> bool:
        """A line too sparse to name the columns, which starts over the stub or is narrower than a header under it."""
        first = cells[0]
        if len(cells) == 1 and first.row_span == 1 and any(one.column_span > first.column_span > 1 for one in below):
            return True
        is_sparse = len(cells) == 1 or (len(cells) == 2 and cells[1].column_span == 1 and len(self._numeric) > 3)
        return first.column == 0 and first.row_span == 1 and is_sparse

    def _open_block(self, rows: list[list[Cell]], *, is_new: bool) -> None:
        """A row of units that comes after the first lines completes their header, and starts no other."""
        header: Header = [[] for _ in range(self.layout.width)]
        for cells in rows:
            stated = read_unit(one_line(cells[0].text)) if len(cells) == 1 else None
            if stated and (stated.exceptions or (stated.scale and self._covers_all(cells[0], rows))):
                self.layout.titles.append(cells[0])  # centred under the headers, it covers them all
                continue
            for cell in cells:
                own = range(cell.column, cell.column + cell.column_span)
                for at in (self._open_to(cell, rows) if stated else ()) or own:
                    header[at].append(cell)
        for at, above in enumerate(self.layout.headers[self._block] if self.layout.headers else ()):
            if not header[at] and at not in self._numeric:
                header[at] = above
        signature = tuple(tuple(one_line(cell.text) for cell in cells) for cells in header)
        if not is_new:
            self.layout.headers[self._block] = header
        self._block = self._blocks.setdefault(signature, len(self.layout.headers) if is_new else self._block)
        if self._block == len(self.layout.headers):
            self.layout.headers.append(header)

    def _covers_all(self, cell: Cell, rows: list[list[Cell]]) -> bool:
        """A lone unit is its own columns' if it fits a header that no other column has."""
        columns, last = sorted(self._numeric) or [0], cell.column + cell.column_span - 1
        texts = Counter(one.text for cells in rows for one in cells)
        over = [one for cells in rows for one in cells if one.column == cell.column and one.row < cell.row]
        is_own = any(
            one.column_span == cell.column_span and texts[one.text] == 1 and not any(map(str.isdigit, one.text))
            for one in over[-1:]
        )
        if self._reaching_down(cell, rows):
            return False
        is_centred = abs(cell.column + last - columns[0] - columns[-1]) <= 1
        if cell.column_span == 1:
            return len(columns) > 2 and is_centred and not is_own and cell.text.startswith("(")
        return " " in cell.text and (is_centred or not is_own)

    def _reaching_down(self, cell: Cell, rows: list[list[Cell]]) -> set[int]:
        """The columns of numbers whose headers reach down into a cell's row."""
        tall = (one for cells in rows for one in cells if one.row < cell.row < one.row + one.row_span)
        return {at for one in tall for at in range(one.column, one.column + one.column_span)} & self._numeric

    def _open_to(self, unit: Cell, rows: list[list[Cell]]) -> list[int]:
        """The columns that a lone unit is centred in, between headers that reach down beside it."""
        taken = self._reaching_down(unit, rows)
        free = sorted(self._numeric - taken) if taken else []
        is_centred = free and abs(2 * unit.column + unit.column_span - 1 - free[0] - free[-1]) <= 1
        return free if is_centred and len(free) == free[-1] - free[0] + 1 else []

    def _enter(self, run: list[Cell]) -> None:
        """Section rows in a run are a path, which replaces as many levels unless it nests under them."""
        path = list(self._sections)
        run = [cell for cell in run if not any(words.continues(cell.text, outer.text) for outer in path)]
        if not run:
            return
        if path and self._nests(run[0], path[0]):
            while not self._nests(run[0], path[-1]):
                path.pop()
        elif path and _look_alike(run[0], path[-1]) and not self._outranks(run[0], path[-1]):
            del path[-len(run) :]
        else:
            path = []
        self._sections = (*path, *run)[-DEEPEST_SECTION:]

    def _nests(self, inner: Cell, outer: Cell) -> bool:
        is_indented = inner.column == outer.column and INDENT < inner.indent - outer.indent < 40
        return (is_indented and inner.column_span == outer.column_span == 1) or self._outranks(outer, inner)

    def _outranks(self, outer: Cell, inner: Cell) -> bool:
        """A heading that recurs, such as "Territories", stands under those that do not."""
        return self._times_printed[one_line(inner.text)] > 1 >= self._times_printed[one_line(outer.text)]


def _are_units(cells: list[Cell]) -> bool:
    return len(cells) > 1 and all(read_unit(one_line(cell.text)) for cell in cells if cell.column)


def _look_alike(one: Cell, other: Cell) -> bool:
    is_aligned = one.column_span > 1 or abs(one.indent - other.indent) < INDENT
    return is_aligned and one.bold == other.bold and one.text.isupper() == other.text.isupper()
