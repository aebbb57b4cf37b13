"""Text whose blocks are not its units of meaning: headings that are a table's sections, and a form's fields."""

import re
from collections import Counter
from itertools import pairwise, zip_longest

from msgspec.structs import asdict, replace

from strata_assets.documents.records import Block, Cell, Grid, Page, Span
from strata_assets.tables.records import RawTable
from strata_assets.tables.sheets import span_of
from strata_assets.tables.wording import is_prose

_RUN_IN = re.compile(r"(?P<heading>[^\W\d_][^\n.:;*†‡]{2,100}?)\s+(?P<note>[*†‡]+ ?[^\W\d_]\S*\s.{12,})", re.DOTALL)
_STARRED_SENTENCE = re.compile(r"\*+\w+(?: [a-z]+){4}")
_FIELD = re.compile(r"[^\W\d_][^:\d]{1,40}:\s+\S")
_LONGEST_HEADING = 10  # words
_LONGEST_SIBLING = 5  # words
_SHORTEST_NOUN = 6  # letters
_LARGEST_FORM = 40  # cells


def regrouped(page: Page) -> Page:
    has_grids = any(isinstance(item, Grid) for item in page.items)
    return _with_run_in_headings(_with_fields_paired(page)) if has_grids else page


def with_caption_as_section(table: RawTable) -> RawTable:
    """ "Inorganic Contaminants", over rows that go on to other kinds of contaminants, heads only the first of them."""
    caption = table.context.caption
    words = caption[0].text.split() if len(caption) == 1 else []
    if not 1 < len(words) <= _LONGEST_SIBLING or not all(map(str.isalpha, words)) or not table.header_rows:
        return table
    widths = Counter(cell.row for cell in table.cells)
    sections = [cell for cell in table.cells if widths[cell.row] == 1 and cell.row >= table.header_rows]
    if not sections or sections[0].row == table.header_rows:
        return table
    names = [name for cell in sections if len(name := cell.text.partition("(")[0].split()) > 1]
    for end in (-1, 0):
        if len(words[end]) >= _SHORTEST_NOUN and sum(name[end] == words[end] for name in names) > 1:
            context = replace(table.context, caption=(span_of(caption[0], words[end]),))
            return replace(_with_section(table, caption[0], table.header_rows), context=context)
    return table


def form_fields(cells: list[Cell]) -> list[Span]:
    """The "Name: value" fields of a box that holds little else, or none."""
    if len(cells) > _LARGEST_FORM:
        return []
    fields: list[Span] = []
    used = 0
    for cell, following in zip_longest(cells, cells[1:]):
        if cell.text.endswith(":") and following and following.row == cell.row:
            fields.append(span_of(following, f"{cell.text} {following.text}"))
            used += 2
        elif _FIELD.match(cell.text):
            fields.append(span_of(cell))
            used += 1
    return fields if 4 * used >= 3 * len(cells) else []


def _with_fields_paired(page: Page) -> Page:
    """A block of names that end in colons, and the block of as many values beside it, are read line by line."""
    items = list(page.items)
    for at, (names, values) in enumerate(pairwise(page.items)):
        if not (isinstance(names, Block) and isinstance(values, Block) and names.box and values.box):
            continue
        left, right = names.text.splitlines(), values.text.splitlines()
        is_beside = abs(names.box[1] - values.box[1]) < 2 and names.box[2] < values.box[0]
        if is_beside and len(left) == len(right) and sum(line.endswith(":") for line in left) > len(left) / 2:
            text = "\n".join(map(" ".join, zip(left, right, strict=True)))
            box = (*names.box[:2], *values.box[2:])
            items[at : at + 2] = (
                replace(names, text=text, box=box, char_start=None, char_end=None),
                replace(values, text=""),
            )
    return replace(page, items=items)


def _with_run_in_headings(page: Page) -> Page:
    """ "Metals *Limits are yearly averages." is a heading and a note. Between rows, it is a section row."""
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
    if not match or not (is_prose(block.text) or _STARRED_SENTENCE.match(match["note"])):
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


def _with_section[T: (Grid, RawTable)](grid: T, heading: Span, row: int) -> T:
    section = Cell(**asdict(span_of(heading)), row=row, column=0, column_span=grid.column_count, bold=True)
    return replace(grid, cells=_inserted(section, grid.cells), row_count=grid.row_count + 1)


def _inserted(section: Cell, cells: list[Cell]) -> list[Cell]:
    above = [cell for cell in cells if cell.row < section.row]
    below = [replace(cell, row=cell.row + 1) for cell in cells if cell.row >= section.row]
    return [*above, section, *below]
