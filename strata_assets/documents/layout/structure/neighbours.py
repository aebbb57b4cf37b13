"""Two tables that stand side by side with nothing but a gap between them."""

from strata_assets.documents.layout.regions.region import Region, region_around
from strata_assets.documents.layout.structure.table import Table
from strata_assets.documents.layout.text.phrases import Line, Phrase, lines_of, phrases_of

FEWEST_ROWS = 3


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
    if other[: len(own)] == own or min(len(rows), len(others)) < FEWEST_ROWS or len(set(labels)) < 0.9 * len(labels):
        return False
    level = sum(any(abs(one.middle - row.middle) < row.size / 5 for row in rows) for one in others)
    if 2 * level < min(len(rows), len(others)):
        return True
    has_same_columns = len(own) > 1 and own[1:] == other[1:]
    return has_same_columns or (
        abs(rows[-1].middle - others[-1].middle) > rows[-1].size and _is_widest_gap(table, column)
    )


def _last(line: Line) -> Phrase:
    return line.phrases[-1]


def _is_widest_gap(table: Table, column: int) -> bool:
    """Of the gaps that follow a column of figures."""
    extents = table.columns.extents
    gaps = {one: extents[one + 1][0] - extents[one][1] for one in table.figures if one + 1 < len(extents)}
    return gaps[column - 1] == max(gaps.values())
