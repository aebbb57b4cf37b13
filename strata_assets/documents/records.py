"""What reading a document yields."""

from typing import Literal

import msgspec

type Box = tuple[float, float, float, float]
"""x0, top, x1, bottom: points from the top left of the page as displayed."""


class Span(msgspec.Struct, kw_only=True, omit_defaults=True, gc=False):
    """Printed text and its place. Every value cites spans."""

    text: str
    page: int  # from 1
    box: Box | None = None  # None when another tool's content list gave none
    char_start: int | None = None  # offsets into the page's text layer, the end excluded; None on scans
    char_end: int | None = None
    marks: tuple[str, ...] = ()  # raised footnote marks, kept out of the text and the box


class Block(Span, kw_only=True, omit_defaults=True, gc=False, tag=True):
    """A paragraph, heading or lone line outside every grid. Its lines are joined by newlines."""

    size: float = 0  # font size in points
    bold: bool = False
    turn: int = 0  # clockwise degrees by which the text is turned as displayed


class Cell(Span, kw_only=True, omit_defaults=True, gc=False):
    """A non-empty cell, listed once however many slots it covers. Its box is tight around its text."""

    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    bold: bool = False
    indent: float = 0  # points from the leftmost text of its column
    ruled_above: bool = False
    confidence: float | None = None  # from OCR
    unbroken: str | None = None  # the text less the hyphens that break its words at line ends, if it has any


class Grid(msgspec.Struct, kw_only=True, omit_defaults=True, tag=True):
    """A table, or its part on one page, upright."""

    page: int
    box: Box | None
    row_count: int
    column_count: int
    header_rows: int  # 0 when the grid opens with data, as a continuation does
    cells: list[Cell]  # by row, then column
    column_edges: tuple[float, ...] = ()  # column_count + 1 positions along the reading direction
    turn: int = 0
    right_to_left: bool = False  # its labels are in its last columns
    parser: str = "geometric"
    quality: float = 1
    doubts: tuple[str, ...] = ()  # why the quality is under 1
    caption: tuple[Span, ...] = ()  # only where the parser itself attached them
    footnotes: tuple[Span, ...] = ()
    failure: str | None = None  # why no cells could be read
    html: str | None = None  # kept with a failure


class Page(msgspec.Struct, kw_only=True, omit_defaults=True):
    number: int
    width: float
    height: float
    status: Literal["text", "ocr", "imported", "no_table", "unread"]  # no_table: a scan that needed no recognition
    items: list[Block | Grid]  # in reading order
    reason: str | None = None  # why the page is unread, or went to OCR


class Document(msgspec.Struct, kw_only=True):
    pages: list[Page]
    parser: str
