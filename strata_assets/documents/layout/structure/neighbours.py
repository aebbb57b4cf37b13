"""Two tables that stand side by side with nothing but a gap between them."""

from itertools import pairwise

from strata_assets.documents.layout.regions.region import Region, region_around
from strata_assets.documents.layout.structure.table import Table
from strata_assets.documents.layout.text.phrases import Line, Phrase, lines_of, phrases_of

FEWEST_ROWS = 3
WIDE_GUTTER = 1.5  # times the widest gap within either table
NARROWEST_GUTTER = 3  # font sizes


def side_by_side(table: Table) -> list[Region]:
    """The two tables that were read as one, if they were. One table folded into blocks stays as displayed."""
    region = table.region
    if region.boxed or region.turned or not table.header_rows:
        return []
    for column in range(2, len(table.columns) - 1):
        if table.figures & {0, column} or not {column - 1, column + 1} <= table.figures:
            continue
        x, phrases = table.columns.edges[column], phrases_of(region.lines)
        if any(piece.first < column <= piece.last for piece in table.pieces):
            continue
        sides = [lines_of(one for one in phrases if (one.centre > x) == is_right) for is_right in (False, True)]
        if _are_independent(table, column, *sides):
            return [region_around(lines, [], region.rulings) for lines in sides]
    return []


def _are_independent(table: Table, column: int, left: list[Line], right: list[Line]) -> bool:
    heads = [(piece.first, piece.phrases[0].text) for piece in table.pieces if piece.first_row < table.header_rows]
    own, other = ([text for first, text in heads if (first >= column) == is_right] for is_right in (False, True))
    rows, others = ([_last(line) for line in side if line.has_figures] for side in (left, right))
    labels = [piece.phrases[0].text for piece in table.body if piece.first == column]
    if not labels:
        return False
    if other[: len(own)] == own or min(len(rows), len(others)) < FEWEST_ROWS or len(set(labels)) < 0.9 * len(labels):
        return False
    level = sum(any(abs(one.middle - row.middle) < row.size / 5 for row in rows) for one in others)
    if 2 * level < min(len(rows), len(others)):
        return True
    has_same_columns = len(own) > 1 and own[1:] == other[1:]
    is_unnamed = all(first != column for first, _ in heads)  # only a first column goes without a name
    end_alike = left[-1].phrases[0].text == labels[-1]  # each in its total
    gutter, gaps = _gaps(table, column)
    if abs(rows[-1].middle - others[-1].middle) > rows[-1].size or is_unnamed or end_alike:
        return has_same_columns or gutter >= max((gaps[at] for at in table.figures & gaps.keys()), default=0)
    return has_same_columns or gutter > max(WIDE_GUTTER * max(gaps.values()), NARROWEST_GUTTER * rows[-1].size)


def _last(line: Line) -> Phrase:
    return line.phrases[-1]


def _gaps(table: Table, column: int) -> tuple[float, dict[int, float]]:
    """The gap before this column, and that after each of the others."""
    gaps = {at: right[0] - left[1] for at, (left, right) in enumerate(pairwise(table.columns.extents))}
    return gaps.pop(column - 1), gaps
