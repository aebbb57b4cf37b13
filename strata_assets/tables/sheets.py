"""A page's blocks and grids, each with its place as read upright."""

from dataclasses import dataclass

from msgspec.structs import replace

from strata_assets.documents.records import Block, Box, Grid, Page, Span

_LINE = 12.0  # points given to each item of a page that has no boxes


@dataclass(frozen=True, eq=False, slots=True)
class Placed[T: Block | Grid]:
    item: T
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: Placed[Block] | Placed[Grid]) -> bool:
        """Whether the two are in one column of the page."""
        return self.item.turn == other.item.turn and min(self.right, other.right) > max(self.left, other.left)

    def is_above(self, other: Placed[Block] | Placed[Grid]) -> bool:
        """Boxes of neighbouring lines often touch, so the middle of the thinner one decides."""
        slack = min(self.bottom - self.top, other.bottom - other.top, 2 * _LINE) / 2
        return self.bottom - slack <= other.top


type Text = Placed[Block]


@dataclass(frozen=True, slots=True)
class Sheet:
    page: Page
    items: list[Text | Placed[Grid]]  # in reading order
    texts: list[Text]
    grids: list[Placed[Grid]]
    has_boxes: bool


def upright(box: Box, turn: int) -> Box:
    """A box in the frame in which text of that turn reads left to right. Only differences mean anything."""
    x0, top, x1, bottom = box
    match turn % 360:
        case 90:
            return top, -x1, bottom, -x0
        case 180:
            return -x1, -bottom, -x0, -top
        case 270:
            return -bottom, x0, -top, x1
    return box


def sheet_of(page: Page) -> Sheet:
    """Items without boxes are stacked in reading order, so that one set of rules serves both kinds."""
    has_boxes = all(item.box for item in page.items)
    sheet = Sheet(page, [], [], [], has_boxes)
    for index, item in enumerate(page.items):
        box = upright(item.box, item.turn) if has_boxes and item.box else (0, index * _LINE, 1, (index + 1) * _LINE)
        if isinstance(item, Grid):
            sheet.grids.append(Placed(_checked(item), *box))
            sheet.items.append(sheet.grids[-1])
        elif item.text.strip():
            sheet.texts.append(Placed(item, *box))
            sheet.items.append(sheet.texts[-1])
    return sheet


def _checked(grid: Grid) -> Grid:
    """A malformed grid fails alone."""
    for cell in grid.cells:
        in_rows = 0 <= cell.row < cell.row + cell.row_span <= grid.row_count
        if not (in_rows and 0 <= cell.column < cell.column + cell.column_span <= grid.column_count):
            reason = f"the cell {cell.text!r} lies outside its grid"
            return replace(grid, cells=[], row_count=0, column_count=0, header_rows=0, failure=reason)
    return grid


def span_of(printed: Span, text: str | None = None, marks: tuple[str, ...] | None = None) -> Span:
    """A plain span on one line. A part of a block cites the whole block."""
    return Span(
        text=" ".join((printed.text if text is None else text).split()),
        page=printed.page,
        box=printed.box,
        char_start=printed.char_start,
        char_end=printed.char_end,
        marks=printed.marks if marks is None else marks,
    )
