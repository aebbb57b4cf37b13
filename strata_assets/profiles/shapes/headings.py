"""What the cells over a column say: a name, and perhaps a period, a basis and a unit."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from strata_assets.documents.records import Cell
from strata_assets.profiles import words
from strata_assets.profiles.context.basis import find_basis
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.units import Stated, read_unit, split_unit
from strata_assets.profiles.words import one_line, plain

# Where this many columns each have a name and a unit of their own, the spanners only sort them into topics.
SELF_NAMING = 12
# "2.5% increase" beside an effective date says how the column was worked out, and is no part of its name.
_RISE = re.compile(
    r"(?:\b\d(?:st|nd|rd|th) increase )?\(?\+?\d+(?:[.,]\d+)? ?%(?! ?(?:CI|IC|KI|UI|conf))"
    r"(?: ?(?:pay |salary )?(?:increase|rise|raise|cola))?\)?(?: on\b)?",
    re.IGNORECASE,
)
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
_NUMBERED = re.compile(r"(?:([IVX]{1,4})\.?|\((\d\d?)\)|(?i:col(?:umn|\.)?) ?(\d\d?)) (.*[^\W\d].*)")


@dataclass(slots=True)
class Heading:
    cells: tuple[Cell, ...] = ()
    printed: str = ""  # its lowest level that names something
    path: tuple[str, ...] = ()
    parts: Parts | None = None
    basis: str | None = None
    stated: Stated | None = None
    is_lost: bool = False  # nothing tells its column from another
    is_aside: bool = False  # a named column among bare periods
    member: str | None = None  # the level that names a member, taken out of the path


def read_headings(columns: list[list[Cell]], reader: PeriodReader, locale: str | None) -> list[Heading]:
    """The headings of one block's columns of values."""
    in_unit_row = _unit_rows(columns)
    headings = [_read_heading(cells, reader, in_unit_row) for cells in _spread_spanners(columns, reader)]
    for heading in headings:
        heading.path = tuple(words.unbroken(name, locale) for name in heading.path)
    _drop_column_numbers(headings)
    if any(heading.basis == "forecast" for heading in headings):
        for heading in headings:
            heading.path = tuple(name for name in heading.path if not words.ACTUAL.are(name))
    leaves = Counter(heading.path[-1] for heading in headings if heading.path)
    for heading in headings:
        last = plain(heading.cells[-1].text) if heading.cells else ""
        if heading.parts and heading.parts.offset and last in leaves and last not in heading.path:
            heading.parts, heading.path = None, (*heading.path, last)  # "a week ago" names the other columns too
            heading.printed = last
        elif in_unit_row and len(headings) >= SELF_NAMING and heading.path and leaves[heading.path[-1]] == 1:
            heading.path = heading.path[-1:]
    return headings


def _drop_column_numbers(headings: list[Heading]) -> None:
    """ "I B.A.", "II B.A. + 15", "III M.A."."""
    found = [_NUMBERED.fullmatch(heading.path[-1]) if heading.path else None for heading in headings]
    numbers = [one[1] or one[2] or one[3] for one in found if one]
    counted = [_ROMAN.index(one) + 1 if one in _ROMAN else int(one) if one.isdecimal() else 0 for one in numbers]
    if len(counted) == len(headings) > 2 and counted == list(range(counted[0], counted[0] + len(counted))):
        for heading, one in zip(headings, filter(None, found), strict=True):
            heading.path = (*heading.path[:-1], one[4])
            heading.printed = one[4] if heading.printed == one[0] else heading.printed


def _spread_spanners(columns: list[list[Cell]], reader: PeriodReader) -> list[list[Cell]]:
    """A short spanner, centred, reaches only some of its columns. It covers the rest of its equal share of them,
    if it is a period or if each share has the same headers under it."""
    rows = sorted({cell.row for cells in columns for cell in cells})
    for row in rows[:-1]:
        over = [next((one for one in cells if one.row <= row < one.row + one.row_span), None) for cells in columns]
        spanners = list({id(cell): cell for cell in over if cell}.values())
        size, left_over = divmod(len(columns), len(spanners))
        if left_over or all(over) or any(cell and cell is not spanners[at // size] for at, cell in enumerate(over)):
            continue
        leaves = [cells[-1].text if cells else "" for cells in columns]
        repeats = len(spanners) > 1 and leaves[size:] == leaves[:-size]
        if repeats or all(reader.find(plain(cell.text)).is_whole for cell in spanners):
            columns = [
                cells if own else sorted([*cells, spanners[at // size]], key=lambda cell: cell.row)
                for at, (cells, own) in enumerate(zip(columns, over, strict=True))
            ]
    return columns


def _read_heading(cells: list[Cell], reader: PeriodReader, in_unit_row: frozenset[int]) -> Heading:
    """The heading of a column of values. In a row of units, even a lone "F" is one."""
    heading = Heading(tuple(cells))
    named: list[Cell] = []
    for cell in cells:
        text = one_line(cell.text)
        if (cell.row in in_unit_row and not words.COUNT.within(text)) or (
            named and cell is cells[-1] and len(text) > 1 and split_unit(text)[1] == ""
        ):
            stated = read_unit(text.rstrip("+*")) or (
                None if not any(map(str.isalpha, text)) else Stated(text, None, text)
            )
            heading.stated = stated.over(heading.stated) if stated else heading.stated
            heading.basis = find_basis(text)[0] or heading.basis
        else:
            named.append(cell)
    levels = join_levels(named)
    heading.parts, found = reader.find_path([plain(level) for level in levels])
    path = []
    for level, one in zip(levels, found, strict=True):
        heading.basis = find_basis(level)[0] or heading.basis
        stated, name = split_unit(find_basis(one.rest)[1])
        heading.stated = stated.over(heading.stated) if stated else heading.stated
        if name := tidy_name(without_rise(name) if heading.parts else name):
            path.append(name)
            heading.printed = level
    heading.path = tuple(dict.fromkeys(path))
    heading.printed = heading.printed or (levels[-1] if levels else "")
    return heading


def read_label_heading(cells: list[Cell], locale: str | None) -> Heading:
    """The heading of a column of labels, whose dates and units are part of its name."""
    levels = join_levels(cells)
    return Heading(
        tuple(cells), levels[-1] if levels else "", tuple(words.unbroken(plain(level), locale) for level in levels)
    )


def join_levels(cells: list[Cell]) -> list[str]:
    """Cells of equal extent, one under the other, are the lines of one header."""
    runs = groupby(cells, key=lambda cell: (cell.column, cell.column_span))
    return [one_line(" ".join(dict.fromkeys(cell.unbroken or cell.text for cell in run))) for _, run in runs]


def _unit_rows(columns: list[list[Cell]]) -> frozenset[int]:
    """The rows of a header, below its first, that print mostly units."""
    rows: dict[int, dict[int, str]] = {}
    for cells in columns:
        for cell in cells[1:]:
            rows.setdefault(cell.row, {})[cell.column] = one_line(cell.text)
    return frozenset(
        row
        for row, texts in rows.items()
        if sum(len(text) > 1 and read_unit(text) is not None for text in texts.values()) >= max(2, 0.7 * len(texts))
    )


def without_rise(text: str) -> str:
    return _RISE.sub(" ", text)


def tidy_name(text: str) -> str:
    name = plain(one_line(text).replace("()", "")).strip(" ,;:–—-/")
    return name if any(map(str.isalnum, name)) else ""
