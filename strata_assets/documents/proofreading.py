"""Checks a grid that OCR gave, now that its columns are known, and records what is in doubt."""

import re
from collections import defaultdict

from strata_assets.documents.records import Box, Cell, Grid
from strata_assets.documents.scans.letters import ILLEGIBLE

BLOTTED = 0.9  # of a grid's quality
MENDED = 0.95
BLOT_REACH = 12  # points: a row that a stamp hides is no longer inside the grid
LEAST_COMMAS = 0.3  # of a column's separators
GROUPED = re.compile(r"(\D*[1-9]\d{0,2}(?:[.,]\d{3})+)\.?(\)?)")
FRACTION = re.compile(r"[.,](?!\d{3}(?!\d))\d|(?<![\d.,])(?:0|\d{4,})[.,]\d")


def proofread(grid: Grid, blots: list[Box]) -> None:
    if count := sum(ILLEGIBLE in cell.text for cell in grid.cells):
        doubt = f"{count} of {len(grid.cells)} cells have a character that OCR could not read"
        _doubt(grid, 1 - count / len(grid.cells), doubt)
    columns = defaultdict(list)
    for cell in grid.cells:
        if cell.row >= grid.header_rows:
            columns[cell.column].append(cell)
    if count := sum(map(_restore_commas, columns.values())):
        _doubt(grid, MENDED, f"{count} points were taken for worn commas, like the rest of their columns")
    left, top, right, bottom = grid.box or (0, 0, 0, 0)
    if grid.cells and any(max(x0 - right, left - x1, y0 - bottom, top - y1) < BLOT_REACH for x0, y0, x1, y1 in blots):
        _doubt(grid, BLOTTED, "a stamp or drawing lies over it or at its edge, and may hide cells")


def _doubt(grid: Grid, share: float, reason: str) -> None:
    grid.quality = round(grid.quality * share, 2)
    grid.doubts += (reason,)


def _restore_commas(column: list[Cell]) -> int:
    """A column of whole numbers parts its thousands one way, and a comma often loses its tail. Returns how many."""
    grouped = [cell for cell in column if GROUPED.fullmatch(cell.text)]
    worn = [cell for cell in grouped if re.search(r"\d\.\d", cell.text)]
    has_commas = len(grouped) - len(worn) >= max(2, LEAST_COMMAS * len(grouped))
    is_mixed = any(re.search(r",\d{3}\.\d{3}", cell.text) for cell in worn)  # thousands, then three decimals
    if not has_commas or is_mixed or any(FRACTION.search(cell.text) for cell in column):
        return 0
    for cell in worn:
        cell.text = GROUPED.sub(lambda found: re.sub(r"(?<=\d)\.", ",", found[1]) + found[2], cell.text)
    return len(worn)
