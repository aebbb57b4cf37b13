"""Whole tables, and the text that gives them meaning."""

from typing import Literal

import msgspec

from strata_assets.documents.records import Cell, Span


class Context(msgspec.Struct, kw_only=True, omit_defaults=True):
    title: Span | None = None  # the document's
    page_heads: tuple[Span, ...] = ()  # the title and running heads of the table's first page
    section: tuple[Span, ...] = ()  # outermost heading first
    caption: tuple[Span, ...] = ()  # in reading order
    unit_line: Span | None = None
    footnotes: tuple[Span, ...] = ()  # a footnote's own mark is in its `marks`
    preceding: Span | None = None  # the paragraph before the table


class RawTable(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A table as printed, joined over pages. Each cell keeps its own page."""

    table_id: str  # readable and unique in a KB: "report.pdf/p3-t1"
    document: str
    pages: tuple[int, ...]
    row_count: int
    column_count: int
    header_rows: int
    cells: list[Cell]  # by row, then column
    context: Context
    parser: str
    repeated_cells: int = 0  # cells of headers reprinted on later pages, left out of `cells`
    quality: float = 1
    doubts: tuple[str, ...] = ()
    status: Literal["extracted", "extraction_failed"] = "extracted"
    reason: str | None = None
    html: str | None = None  # kept with a failure


class FrontMatter(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What a document says about itself."""

    title: Span | None = None
    cover: tuple[Span, ...] = ()  # the opening text, in reading order, with its line breaks
    running_heads: tuple[Span, ...] = ()  # heads and feet that recur, each once
    prose: str = ""  # a sample of running text, as evidence of language and notation
    scale_remarks: tuple[Span, ...] = ()  # "(in millions, unless otherwise noted)", from any page

    @property
    def first_page(self) -> list[Span]:
        return [span for span in self.cover if span.page == self.cover[0].page]


class DocumentTables(msgspec.Struct, kw_only=True):
    document: str
    front: FrontMatter
    tables: list[RawTable]
