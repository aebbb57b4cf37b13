"""A scale of pay by degree is printed either way up. Turned to have its steps down, it is like all the others."""

from strata_assets.documents.records import Cell
from strata_assets.profiles.words import Words

MOST_CELLS = 1000
_STEP = Words("steps?_?\\d\\d?")
_DEGREE = Words("[bm]_?[as]?\\d{0,2} bachelor* master* doc* ph_?d ed_?[ds] cags")


def has_lanes_down(cells: list[Cell], header_rows: int) -> bool:
    if header_rows != 1 or len(cells) > MOST_CELLS or any(cell.row_span * cell.column_span > 1 for cell in cells):
        return False
    across = [cell.text for cell in cells if cell.row == 0 and cell.column]
    down = [cell.text for cell in cells if cell.column == 0 and cell.row]
    are_steps = len(across) > 2 and all(map(_STEP.are, across))
    has_both = {"b", "m"} <= {text[0].lower() for text in down}  # B1, B2 and B3 alone are grades
    return are_steps and has_both and len(set(down)) == len(down) > 2 and all(map(_DEGREE.opens, down))
