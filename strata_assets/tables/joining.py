"""Fits a grid under the table that it continues, column by column."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from msgspec.structs import asdict, replace
from rapidfuzz.distance import Indel

from strata_assets.documents.records import Cell, Grid, Span
from strata_assets.tables.sheets import span_of, upright
from strata_assets.tables.wording import is_unit_line, less_continued, squash

type Extent = tuple[float, float]

_DEEPEST_HEADER = 8  # rows
_FEWEST_COLUMNS = 3  # any two lists of names and values line up
_OCR_LIKENESS = 0.85
_NUMBER = re.compile(r"[^\w]*\d[\d\s.,'’/:-]*\W*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_WORDY = re.compile(r"[^\W\d_]{4}")


@dataclass(eq=False)
class _Column:
    extent: Extent | None = None  # of its text on the last page that had any
    cells: int = 0
    numbers: int = 0

    @property
    def is_numeric(self) -> bool:
        return self.numbers > 0.8 * self.cells


@dataclass
class Joined:
    """A table that grows page by page. Cells point at columns, since a later page may add one between two."""

    grids: list[Grid]
    columns: list[_Column]
    header_rows: int
    row_count: int = 0
    repeated_cells: int = 0
    _cells: list[tuple[Cell, int, _Column, _Column]] = field(default_factory=list)

    @classmethod
    def starting(cls, grid: Grid) -> Joined:
        table = cls([], [_Column() for _ in range(grid.column_count)], grid.header_rows)
        table._add(grid, 0, table.columns)
        return table

    def extend(self, grid: Grid, *, is_beside: bool = False) -> bool:
        """Add the grid if it has this table's header or none, and its columns line up.

        Within a page, only a band with the same columns and no header goes on a table, or a grid beside it that
        reprints its header.
        """
        first = self.grids[0]
        if first.failure or grid.failure or not grid.cells:
            return False
        if self.row_count == self.header_rows and grid.page != first.page and self._fill(grid):
            return True
        repeated = _repeated_rows(first, grid)
        targets = self._targets(grid, repeated)
        if grid.page == self.grids[-1].page:
            goes_on = bool(repeated) if is_beside else not repeated and _opens_with_band(grid)
            if not goes_on or targets != self.columns:
                return False
        if targets is None or not (repeated or _opens_with_band(grid) or _opens_with_data(grid, targets)):
            return False
        self._add(grid, repeated, targets)
        return True

    def extend_under(self, heading: Span, grid: Grid) -> bool:
        """Add a grid that has no header and stands in just these columns. Its heading becomes a section row."""
        first, columns = self.grids[0], self.columns
        if first.failure or not first.header_rows or grid.column_count < _FEWEST_COLUMNS or _repeated_rows(first, grid):
            return False
        extents = _extents(grid)
        if _opens_with_band(grid):
            fits = self._targets(grid, 0) == columns
        else:
            lines_up = any(self._by_position(extents, shift) == columns for shift in (0, self._margin_shift(extents)))
            fits = lines_up and not grid.header_rows and _opens_with_data(grid, columns)
        if not fits:
            return False
        printed = asdict(span_of(heading))
        self._cells.append((Cell(**printed, row=0, column=0, bold=True), self.row_count, columns[0], columns[-1]))
        self.row_count += 1
        self._add(grid, 0, columns)
        return True

    def cells(self) -> list[Cell]:
        if len(self.grids) == 1:
            return self.grids[0].cells
        at = {column: index for index, column in enumerate(self.columns)}
        return [
            replace(cell, row=row, column=at[first], column_span=at[last] - at[first] + 1)
            for cell, row, first, last in self._cells
        ]

    def _fill(self, grid: Grid) -> bool:
        """Give a header that a page break left alone its body, which may open with the header's last lines."""
        header = [squash(cell.text) for cell in self.grids[0].cells]
        top = [cell for cell in grid.cells if cell.row < grid.header_rows]
        new = [cell for cell in top if not any(text.endswith(squash(cell.text)) for text in header)]
        targets = self._by_position(_extents(grid), 0)
        if not targets or any(column not in self.columns for column in targets[1:]):
            return False
        if any(_WORDY.search(cell.text) and not is_unit_line(cell.text) for cell in new):
            return False
        repeated = min((cell.row for cell in new), default=grid.header_rows)
        self.header_rows += grid.header_rows - repeated
        self._add(grid, repeated, targets)
        return True

    def _add(self, grid: Grid, skipped: int, targets: list[_Column]) -> None:
        for at, column in enumerate(targets):
            if column not in self.columns:
                self.columns.insert(self.columns.index(targets[at - 1]) + 1 if at else 0, column)
        for cell in grid.cells:
            if cell.row < skipped:
                self.repeated_cells += 1
                continue
            first, last = targets[cell.column], targets[cell.column + cell.column_span - 1]
            self._cells.append((cell, cell.row - skipped + self.row_count, first, last))
            if first is last and cell.row >= grid.header_rows and any(map(str.isalnum, cell.text)):
                first.cells += 1
                first.numbers += bool(_NUMBER.fullmatch(cell.text))
        for column, extent in zip(targets, _extents(grid), strict=True):
            column.extent = extent or column.extent
        self.grids.append(grid)
        self.row_count += grid.row_count - skipped

    def _targets(self, grid: Grid, repeated: int) -> list[_Column] | None:
        """The column that each of the grid's goes under."""
        same_count = grid.column_count == len(self.columns)
        if same_count and repeated:
            return list(self.columns)
        extents = _extents(grid)
        for shift in (0, self._margin_shift(extents)):
            if targets := self._by_position(extents, shift):
                added = sum(column not in self.columns for column in targets)
                if not added or (not same_count and 3 * added < len(targets)):
                    return targets
        return list(self.columns) if same_count else None

    def _margin_shift(self, extents: list[Extent | None]) -> float:
        """Left and right pages have different margins."""
        known, new = self.columns[0].extent, extents[0]
        return known[0] - new[0] if known and new else 0

    def _by_position(self, extents: list[Extent | None], shift: float) -> list[_Column] | None:
        if not all(extents):
            return None
        targets: list[_Column] = []
        for left, right in filter(None, extents):
            overlaps = [
                (min(right + shift, column.extent[1]) - max(left + shift, column.extent[0]), -at)
                for at, column in enumerate(self.columns)
                if column.extent
            ]
            overlap, at = max(overlaps, default=(0, 0))
            targets.append(self.columns[-at] if overlap > 0 else _Column())
        order = [self.columns.index(column) for column in targets if column in self.columns]
        return targets if order and all(a < b for a, b in pairwise(order)) else None


def _extents(grid: Grid) -> list[Extent | None]:
    """Where each column's text stands, or failing any text its edges."""
    boxes = defaultdict(list)
    widths = Counter(cell.row for cell in grid.cells)
    for cell in grid.cells:
        if cell.box and cell.column_span == 1 and (widths[cell.row] > 1 or grid.row_count == 1):
            boxes[cell.column].append(upright(cell.box, grid.turn))
    return [
        (min(box[0] for box in boxes[at]), max(box[2] for box in boxes[at])) if at in boxes else None
        for at in range(grid.column_count)
    ]


def _repeated_rows(first: Grid, grid: Grid) -> int:
    """How many of the grid's rows reprint the table's header, or its lower rows."""
    tops = [_by_column(grid, 0, rows) for rows in range(1, min(grid.row_count, _DEEPEST_HEADER) + 1)]
    is_scan = any(cell.confidence is not None for cell in (first.cells[:1] + grid.cells[:1]))
    for start in range(max(first.header_rows, 1)):
        header = _by_column(first, start, max(first.header_rows, 1))
        for rows, top in enumerate(tops, 1):
            if header and _same_header(header, top, is_scan) and (not start or rows >= grid.header_rows):
                return rows
    return 0


def _by_column(grid: Grid, start: int, stop: int) -> list[str]:
    cells = [cell for cell in grid.cells[: stop * grid.column_count] if start <= cell.row < stop]
    cells.sort(key=lambda cell: (cell.column, cell.row))
    return [squash(cell.text if cell.column else less_continued(cell.text)) for cell in cells]


def _same_header(one: list[str], other: list[str], is_scan: bool) -> bool:
    """Another year in the header makes another table, so digits must agree even on a scan."""
    a, b = "".join(one), "".join(other)
    if a == b or not is_scan:
        return a == b
    return re.findall(r"\d", a) == re.findall(r"\d", b) and Indel.normalized_similarity(a, b) >= _OCR_LIKENESS


def _opens_with_band(grid: Grid) -> bool:
    """One label printed over every column names a group of rows: it cannot be a header, as it tells no two apart."""
    labels = [squash(cell.text) for cell in grid.cells[: grid.column_count] if cell.row == 0]
    return grid.header_rows <= 1 and len(labels) > 2 and len(set(labels)) == 1 and bool(_WORDY.search(labels[0]))


def _opens_with_data(grid: Grid, targets: list[_Column]) -> bool:
    """Words over the table's numbers are another table's header, and so is a row of years."""
    rows: defaultdict[int, list[Cell]] = defaultdict(list)
    for cell in grid.cells[: _DEEPEST_HEADER * grid.column_count]:
        rows[cell.row].append(cell)
    opening = next((row for row in rows.values() if len(row) > 1), None)
    if opening is None:
        return True
    in_numeric = [cell.text for cell in opening if targets[cell.column].is_numeric]
    if 2 * sum(bool(_WORDY.search(text)) for text in in_numeric) > len(in_numeric):
        return False
    if opening[0].row >= grid.header_rows:
        return True
    numbers = [text for text in in_numeric if _NUMBER.fullmatch(text) and not _YEAR.match(text)]
    return 2 * len(numbers) > len(in_numeric) and not all(cell.bold for cell in opening)
