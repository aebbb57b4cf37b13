"""Headings that read as prose, because a note follows them on their line: "Metals *Limits are yearly averages."."""

import re

from msgspec.structs import asdict, replace

from strata_assets.documents.records import Block, Cell, Grid, Page, Span
from strata_assets.tables.wording import is_prose

_RUN_IN = re.compile(r"(?P<heading>[^\W\d_][^\n.:;*†‡]{2,100}?)\s+(?P<note>[*†‡]+ ?[^\W\d_]\S*\s.{12,})", re.DOTALL)
_LONGEST_HEADING = 10  # words


def with_run_in_headings(page: Page) -> Page:
    """Each such heading stands alone. Between two rows of a grid, it becomes a section row."""
    if not any(isinstance(item, Grid) for item in page.items):
        return page
    items: list[Block | Grid] = []
    for item in page.items:
        items += _parted(item) if isinstance(item, Block) else [item]
    if len(items) == len(page.items):
        return page
    printed = set(map(id, page.items))
    for heading in [item for item in items if isinstance(item, Block) and item.bold and id(item) not in printed]:
        for at, grid in enumerate(items):
            if isinstance(grid, Grid) and (row := _row_under(heading, grid)):
                items[at] = _with_section(grid, heading, row)
                items = [item for item in items if item is not heading]
                break
    return replace(page, items=items)


def _parted(block: Block) -> list[Block]:
    """The note comes first, so that the heading is the nearer of the two to a table under them."""
    match = _RUN_IN.fullmatch(block.text)
    if not match or not is_prose(block.text):
        return [block]
    words = match["heading"].split("(")[0].split()
    if len(words) > _LONGEST_HEADING or any(word.islower() and len(word) > 3 for word in words[::-1][:1] + words[:1]):
        return [block]
    note = replace(block, text=match["note"], bold=False)
    if block.box:
        note.box = (*block.box[:3], block.box[3] - 1)
    return [note, replace(block, text=match["heading"], bold=True)]


def _row_under(heading: Block, grid: Grid) -> int | None:
    if not (heading.box and grid.box) or heading.turn or grid.turn:
        return None
    left, top, right, _ = heading.box
    if not (grid.box[1] < top < grid.box[3] and left < grid.box[2] and grid.box[0] < right):
        return None
    row = min((cell.row for cell in grid.cells if cell.box and cell.box[1] >= top), default=0)
    is_between_rows = not any(cell.row < row < cell.row + cell.row_span for cell in grid.cells)
    return row if row >= grid.header_rows and is_between_rows else None


def _with_section(grid: Grid, heading: Block, row: int) -> Grid:
    printed = {name: value for name, value in asdict(heading).items() if name in Span.__struct_fields__}
    section = Cell(**printed, row=row, column=0, column_span=grid.column_count, bold=True)
    above = [cell for cell in grid.cells if cell.row < row]
    below = [replace(cell, row=cell.row + 1) for cell in grid.cells if cell.row >= row]
    return replace(grid, cells=[*above, section, *below], row_count=grid.row_count + 1)
