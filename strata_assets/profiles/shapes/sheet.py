"""A table's cells in slots, with the tricks of its typesetting undone."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, pairwise

from msgspec.structs import replace

from strata_assets.documents.records import Cell
from strata_assets.profiles.numbers import read_figures
from strata_assets.profiles.shapes.lanes import has_lanes_down
from strata_assets.profiles.symbols import currency_of
from strata_assets.profiles.units import read_unit
from strata_assets.profiles.words import CHANGE, one_line

type Slots = list[Cell | None]
type Place = tuple[int, int]

_TRAILING_SIGNS = frozenset({"%", ")", ")%", "%)", ") %"})
_GROUPED = re.compile(r"\d{1,3}(?:[,. ]\d{3})+")
_RULES = frozenset({"|", "¦", ":", ".:"})
MOST_HEADER_ROWS = 8
_SAMPLE = 500  # cells that show which way a table is read
_ARROWS = frozenset("▲▼△▽↑↓↔►=")


@dataclass(slots=True)
class Sheet:
    rows: list[Slots]  # each cell in the first slot that it covers
    header_rows: int
    signs: dict[Place, Cell] = field(default_factory=dict)  # a "$" or "%" in a cell of its own, by its number's place
    spare: list[Cell] = field(default_factory=list)  # signs, and headers that were printed again
    made: list[Cell] = field(default_factory=list)  # labels put together from printed cells, which are spare
    is_key_value: bool = False

    @property
    def printed(self) -> list[Cell]:
        made = set(map(id, self.made))
        return [cell for cell in chain(*self.rows, self.spare) if cell and id(cell) not in made]

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0


def make_sheet(cells: list[Cell], header_rows: int) -> Sheet:
    """`cells` must start in distinct slots."""
    cells, spare = _unfold(_labels_first(cells), header_rows)
    if header_rows == 1 and (_opens_glossary(cells) or _opens_with_figure(cells)):
        header_rows = 0
    elif header_rows > 1 and _is_row_of_money(cells, header_rows - 1):
        header_rows -= 1
        cells = [
            replace(one, row=header_rows, row_span=1) if one.row < header_rows < one.row + one.row_span else one
            for one in cells
        ]
    if (is_key_value := _is_key_value(cells, header_rows)) or has_lanes_down(cells, header_rows):
        spare += [] if is_key_value else [one for one in cells if one.row == one.column == 0]
        cells = [one for one in cells if is_key_value or one.row or one.column]
        cells = [replace(one, row=one.column, column=one.row, row_span=1, column_span=1) for one in cells]
        header_rows = 1
    sheet = Sheet(_slots(cells), header_rows, spare=spare, is_key_value=is_key_value)
    _drop_rulings(sheet)
    _attach_arrows(sheet)
    _attach_signs(sheet)
    _reach_values(sheet)
    _part_units(sheet)
    return sheet


def _slots(cells: list[Cell]) -> list[Slots]:
    width = max(cell.column + cell.column_span for cell in cells)
    rows: list[Slots] = [[None] * width for _ in range(max(cell.row for cell in cells) + 1)]
    for cell in cells:
        rows[cell.row][cell.column] = cell
    return rows


def _labels_first(cells: list[Cell]) -> list[Cell]:
    """Mirrors a table in Arabic or Hebrew script whose labels stand on the right."""
    width = max(cell.column + cell.column_span for cell in cells)
    left = [_direction(cell.text) for cell in cells[:_SAMPLE] if cell.column == 0]
    right = [_direction(cell.text) for cell in cells[:_SAMPLE] if cell.column + cell.column_span == width]
    from_right = sum(one in ("R", "AL") for one in right)
    if from_right <= len(right) / 2 or from_right <= sum(map(bool, left)):
        return cells
    mirrored = (replace(cell, column=width - cell.column - cell.column_span) for cell in cells)
    return sorted(mirrored, key=lambda cell: (cell.row, cell.column))


def _direction(text: str) -> str:
    """The bidirectional class of its first letter."""
    return next(map(unicodedata.bidirectional, filter(str.isalpha, text)), "")


def _unfold(cells: list[Cell], header_rows: int) -> tuple[list[Cell], list[Cell]]:
    """A narrow table set in several panels side by side repeats its whole header. Puts them under each other."""
    width = max(cell.column + cell.column_span for cell in cells)
    header = [cell for cell in cells if cell.row < header_rows]
    names = [[one_line(c.text) for c in header if c.column <= at < c.column + c.column_span] for at in range(width)]
    for panel in range(2, width // 2 + 1):
        if width % panel or not names[0] or names[0] == names[1] or not any(names[1:panel]):
            continue
        unlike = [at for at in range(panel, width) if names[at] != names[at - panel]]
        if all(at % panel == 0 and names[at] and _holds_labels(cells, at, header_rows) for at in unlike):
            return _stack(cells, header_rows, panel, are_titled=bool(unlike))
    return cells, []


def _holds_labels(cells: list[Cell], at: int, header_rows: int) -> bool:
    texts = [cell.text for cell in cells[:_SAMPLE] if cell.column == at and cell.row >= header_rows]
    before = [cell.text for cell in cells[:_SAMPLE] if cell.column == at - 1 and cell.row >= header_rows]
    are_names = len(set(texts)) > max(1, 0.7 * len(texts)) and not any(map(read_figures, texts))
    return are_names and 2 * sum(bool(read_figures(text)) for text in before) > len(before)


def _stack(cells: list[Cell], header_rows: int, panel: int, *, are_titled: bool) -> tuple[list[Cell], list[Cell]]:
    """Where the panels' labels have different headers, as "Assets" and "Liabilities", those become section rows."""
    height = max(cell.row for cell in cells) + 1 - header_rows + are_titled
    titles = {cell.column: cell for cell in cells if are_titled and cell.row < header_rows and not cell.column % panel}
    moved, spare = [], []
    for cell in cells:
        number, column = divmod(cell.column, panel)
        if titles.get(cell.column) is cell:
            moved.append(replace(cell, row=header_rows + number * height, row_span=1, column=0, column_span=panel))
        elif cell.row < header_rows and number:
            spare.append(cell)
        else:
            row = cell.row + number * height + (are_titled and cell.row >= header_rows)
            moved.append(replace(cell, row=row, column=column, column_span=min(cell.column_span, panel - column)))
    return moved, spare


def _is_row_of_money(cells: list[Cell], row: int) -> bool:
    """Sums of money are data, though the header was thought to reach down to them."""
    figures = [read_figures(cell.text) for cell in cells if cell.row == row and cell.column]
    return len(figures) > 1 and all(
        len(one) == 1 and currency_of(one[0].affix) and not one[0].qualifier for one in figures
    )


def _opens_glossary(cells: list[Cell]) -> bool:
    """A sentence in the first row of two columns is a definition, and not a header."""
    first = [cell for cell in cells if cell.row == 0]
    is_prose = len(first) == 2 and len(first[1].text.split()) > 4 and first[1].text[-1] in ".;"
    return is_prose and all(cell.column < 2 for cell in cells)


def _opens_with_figure(cells: list[Cell]) -> bool:
    """A number with separators, at the top of the only column of numbers, is no header."""
    first = [cell for cell in cells if cell.row == 0]
    is_grouped = len(first) == 2 and _GROUPED.fullmatch(first[1].text) is not None
    return is_grouped and all(cell.column < 2 for cell in cells)


def _is_key_value(cells: list[Cell], header_rows: int) -> bool:
    """Two columns with no header, whose keys end in colons or whose values are of mixed kinds."""
    if len(cells) > 200 or max(cell.column for cell in cells) != 1:
        return False
    keys = [cell.text for cell in cells if cell.column == 0]
    values = [cell.text for cell in cells if cell.column == 1]
    if len(keys) < 2 or len(set(keys)) < len(keys) or len(values) > len(keys) or any(map(read_figures, keys)):
        return False
    if all(key.endswith(":") for key in keys):
        return True
    numbers = sum(bool(read_figures(text)) for text in values)
    is_mixed = numbers and len(values) - numbers >= max(2, len(values) / 4)
    return header_rows == 0 and bool(is_mixed)


def _drop_rulings(sheet: Sheet) -> None:
    """Typewritten tables rule their columns with bars or colons, and recognition reads a rule as one."""
    for at in range(sheet.width):
        cells = (cell for row in sheet.rows[sheet.header_rows :] if (cell := row[at]))
        if all(cell.text in _RULES for cell in cells) and not any(
            (cell := row[at]) and cell.column_span == 1 and cell.text not in _RULES
            for row in sheet.rows[: sheet.header_rows]
        ):
            for row in sheet.rows:
                if (cell := row[at]) and cell.text in _RULES:
                    sheet.spare.append(cell)
                    row[at] = None


def _attach_arrows(sheet: Sheet) -> None:
    """An arrow in a cell of its own joins the number that shares its header, or else the one before it."""
    header = [cell for row in sheet.rows[: sheet.header_rows] for cell in row if cell]
    for row in sheet.rows[sheet.header_rows :]:
        for at, arrow in enumerate(row):
            if not at or arrow is None or arrow.text not in _ARROWS:
                continue
            own = next((one for one in reversed(header) if one.column <= at < one.column + one.column_span), None)
            if own and own.column_span == 1 and not _is_headless(header, at + 1, sheet.width):
                continue  # a column of trends
            leads = at + 1 < len(row) and (own.column == at if own else _is_change(header, at + 1))
            if (number := row[at + 1 if leads else at - 1]) and read_figures(number.text):
                text = f"{arrow.text} {number.text}" if leads else f"{number.text} {arrow.text}"
                if read_figures(text):
                    row[number.column] = replace(number, text=text)
                sheet.spare.append(arrow)
                row[at] = None
                if leads and own and own.column_span == 1:
                    sheet.rows[own.row][at] = replace(own, column_span=2)


def _is_headless(header: list[Cell], at: int, width: int) -> bool:
    return at < width and not any(one.column == at for one in header)


def _is_change(header: list[Cell], at: int) -> bool:
    return any(one.column == at and CHANGE.within(one.text) for one in header)


def _attach_signs(sheet: Sheet) -> None:
    vacated: dict[int, int] = {}  # a column that held signs -> the step towards their numbers

    @cache
    def holds_units(at: int) -> bool:
        cells = (row[at] for row in sheet.rows[sheet.header_rows : sheet.header_rows + 100])
        texts = [cell.text for cell in cells if cell and cell.column_span == 1]
        has_unit = any(len(text) > 1 and read_unit(text) and not currency_of(text) for text in texts)
        return at > 0 and has_unit and not any(map(read_figures, texts))

    for row in sheet.rows[sheet.header_rows :]:
        for at, cell in enumerate(row):
            if cell is None or len(cell.text) > 3 or cell.text[-1].isalnum() or holds_units(at):
                continue
            step = -1 if cell.text in _TRAILING_SIGNS else 1 if currency_of(cell.text) else 0
            number = next(filter(None, row[at + 1 :] if step > 0 else reversed(row[:at])), None) if step else None
            if number and read_figures(number.text):
                if cell.text != ")":
                    sheet.signs[number.row, number.column] = cell
                sheet.spare.append(cell)
                row[at] = None
                vacated[at] = step
    for at, step in vacated.items():
        if not any(row[at] for row in sheet.rows[sheet.header_rows :]):
            _extend_headers(sheet, at, step)


def _extend_headers(sheet: Sheet, at: int, step: int) -> None:
    """A header that stands over the signs alone belongs to their numbers."""
    for row in sheet.rows[: sheet.header_rows]:
        for cell in filter(None, list(row)):
            end = cell.column + cell.column_span
            if step > 0 and end == at + 1 < len(row) and row[end] is None:
                row[cell.column] = replace(cell, column_span=cell.column_span + 1)


def _reach_values(sheet: Sheet) -> None:
    """A header over an empty column belongs to the values beside it, if they have none on that row."""
    body = sheet.rows[sheet.header_rows :]
    for at in range(1, sheet.width - 1):
        if any(row[at] for row in body) or not any(row[at + 1] for row in body):
            continue
        for row in sheet.rows[: sheet.header_rows]:
            is_taken = any(
                (one := above[at + 1]) and (cell := row[at]) and one.row <= cell.row < one.row + one.row_span
                for above in sheet.rows[: sheet.header_rows]
            )
            if (cell := row[at]) and cell.column_span == 1 and not is_taken:
                row[at] = replace(cell, column_span=2)


def _part_units(sheet: Sheet) -> None:
    """The units of two narrow columns may touch, as in "Org/mLCFU/mL"."""
    for row in sheet.rows[:MOST_HEADER_ROWS]:
        for at, (cell, beside) in enumerate(pairwise(row)):
            if not cell or beside or cell.text.count("/") != 2 or len(cell.text) > 20 or " " in cell.text:
                continue
            halves = ((cell.text[:cut], cell.text[cut:]) for cut in range(1, len(cell.text)))
            if texts := next((two for two in halves if all("/" in one and read_unit(one) for one in two)), None):
                parts = [replace(cell, text=text, column=at + i, column_span=1) for i, text in enumerate(texts)]
                row[at : at + 2] = parts
                sheet.made += parts
                sheet.spare.append(cell)
