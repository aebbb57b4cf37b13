"""The document's title, and the headings in force at each grid."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from strata_assets.documents.records import Block, Grid, Span
from strata_assets.tables.furniture import Furniture
from strata_assets.tables.records import FrontMatter
from strata_assets.tables.regrouping import form_fields
from strata_assets.tables.sheets import Placed, Sheet, Text, span_of
from strata_assets.tables.wording import (
    DIVISION_LABEL,
    FIGURE_LABEL,
    NOTE_LABEL,
    NOTE_MARK,
    NOTE_NUMBER,
    TABLE_LABEL,
    TIME_OF_DAY,
    UNREADABLE,
    has_words,
    is_prose,
    is_scale_remark,
    is_unit_line,
    squash,
)

_LARGER = 1.12  # times the body's size
_LONGEST_HEADING = 16  # words
_COVER_BLOCKS = 40
_COVER_PAGES = 3
_MOST_REMARKS = 20
_PROSE_SAMPLE = 12_000  # characters
_SHORTEST_CAPITALS = 4  # letters; fewer are an abbreviation, as in "FY23"
_NEARBY = 2  # paragraphs
_FEWEST_WORDS = 7  # of a paragraph


class Rank(NamedTuple):
    is_division: bool  # an appendix, a part or a numbered note
    size: int
    bold: bool
    is_upper: bool


class Heading(NamedTuple):
    text: Text
    rank: Rank
    paragraphs: int = 0  # since the heading, or since its last table

    @property
    def is_distant(self) -> bool:
        return self.paragraphs > _NEARBY


def front_matter(sheets: list[Sheet], furniture: Furniture) -> FrontMatter:
    printed = [sheet for sheet in sheets if sheet.items]
    cover = [text for sheet in printed[:_COVER_PAGES] for text in sheet.texts if text not in furniture.page_numbers]
    spans = [replace(span_of(text.item), text=text.item.text) for text in cover[:_COVER_BLOCKS]]
    if printed and printed[0].grids:  # a box of fields reads as the lines that it stands among
        box = printed[0].grids[0]
        at = sum(text.item.page == box.item.page and text.is_above(box) for text in cover)
        spans[at:at] = form_fields(box.item.cells) or ([] if at else _banner(box.item))
    remarks = (span_of(text.item) for sheet in sheets for text in sheet.texts if is_scale_remark(text.item.text))
    return FrontMatter(
        title=_title([text for text in cover if text.item.page == cover[0].item.page]),
        cover=tuple(spans),
        running_heads=tuple(span_of(text.item) for text in furniture.firsts),
        prose=_prose(sheets),
        scale_remarks=tuple(islice(remarks, _MOST_REMARKS)),
    )


def sections(sheets: list[Sheet], furniture: Furniture, title: Span | None) -> dict[Placed[Grid], list[Heading]]:
    """Outermost heading first. A heading lasts until one that is as prominent."""
    body = _body_size(sheets)
    stack: list[Heading] = []
    found: dict[Placed[Grid], list[Heading]] = {}
    for before, sheet in zip([None, *sheets], sheets, strict=False):
        if before and _opens_with_caption(sheet, furniture):
            stack = [one for one in stack if one.rank.is_division or _leads_off_page(one, before)]
        grids = iter(sheet.grids)
        texts = iter(sheet.texts)
        for placed in sheet.items:
            if isinstance(placed.item, Grid):
                grid = next(grids)
                found[grid] = [one for one in stack if not _heads_text_beside(one.text, grid, sheet)]
                stack = [one._replace(paragraphs=0) for one in stack]
            elif (text := next(texts)) in furniture:
                continue
            elif not (rank := _rank(text.item, body)):
                is_text = len(text.item.text.split()) >= _FEWEST_WORDS and not is_unit_line(text.item.text)
                stack = [one._replace(paragraphs=one.paragraphs + is_text) for one in stack]
            elif not (title and title.page == text.item.page and squash(text.item.text) in squash(title.text)):
                heading = Heading(text, rank)
                stack = [*(outer for outer in stack if _outranks(outer, heading)), heading]
    return found


def _opens_with_caption(sheet: Sheet, furniture: Furniture) -> bool:
    """Such a page starts afresh: statements that follow a release's "Outlook" are no part of it."""
    above = [text for text in sheet.texts if sheet.grids and text.is_above(sheet.grids[0])]
    own = [text for text in above if text not in furniture or text in furniture.table_heads]
    return bool(own) and not is_prose(min(own, key=lambda text: text.top).item.text)


def _leads_off_page(heading: Heading, sheet: Sheet) -> bool:
    """Whether a heading stands near the foot of a page other than the cover, with no table of its own."""
    is_last = heading.text.item.page == sheet.page.number > 1 and not heading.is_distant
    return is_last and not any(heading.text.is_above(grid) for grid in sheet.grids)


def _heads_text_beside(heading: Text, grid: Placed[Grid], sheet: Sheet) -> bool:
    """Level with the grid, in another column, and over paragraphs of its own."""
    if heading.item.page != grid.item.page or heading.overlaps(grid) or heading.is_above(grid):
        return False
    return any(text.overlaps(heading) and heading.is_above(text) and is_prose(text.item.text) for text in sheet.texts)


def _outranks(outer: Heading, inner: Heading) -> bool:
    """An appendix ends every heading before it but larger ones. It lasts until the next, or a larger heading."""
    if inner.rank.is_division:
        return outer.rank[1:] > inner.rank[1:]
    if outer.rank.is_division:
        return outer.rank.size >= inner.rank.size or outer.text.item.page == inner.text.item.page or _is_annex(outer)
    return outer.rank > inner.rank


def _is_annex(heading: Heading) -> bool:
    return not NOTE_NUMBER.match(heading.text.item.text)


def _rank(block: Block, body: float) -> Rank | None:
    text = block.text
    if len(text.split()) > _LONGEST_HEADING or not has_words(text) or is_prose(text) or is_unit_line(text):
        return None
    if NOTE_LABEL.fullmatch(text) or NOTE_MARK.match(text) or "=" in text or UNREADABLE in text:
        return None
    if TABLE_LABEL.match(text) or FIGURE_LABEL.match(text) or block.size < body / _LARGER:
        return None
    is_upper = text.isupper() and sum(map(str.isalpha, text)) > _SHORTEST_CAPITALS
    if block.bold or block.size >= body * _LARGER or is_upper:
        is_division = bool(DIVISION_LABEL.match(text) or NOTE_NUMBER.match(text))
        return Rank(is_division, round(block.size), block.bold, is_upper)
    return None


def _banner(grid: Grid) -> list[Span]:
    """A page with no words over its table may have its dateline in a cell across the top."""
    wide = (cell for cell in grid.cells[:2] if cell.row == 0 and cell.column_span >= max(grid.column_count - 1, 3))
    return list(map(span_of, wide))


def _body_size(sheets: list[Sheet]) -> float:
    sizes: Counter[float] = Counter()
    for sheet in sheets:
        for text in sheet.texts:
            sizes[round(text.item.size, 1)] += len(text.item.text)
    return sizes.most_common(1)[0][0] if sizes else 0


def _title(first_page: list[Text]) -> Span | None:
    """The largest words on the first page, with the lines of that size that follow them."""
    worded = [text for text in first_page if has_words(text.item.text) and not is_prose(text.item.text)]
    worded = [text for text in worded if UNREADABLE not in text.item.text[:1] and not NOTE_LABEL.match(text.item.text)]
    worded = [text for text in worded if not TIME_OF_DAY.search(text.item.text)] or worded
    if not worded:
        return None
    largest = max(text.item.size for text in worded)
    rivals = [text for text in worded if text.item.size >= 0.95 * largest]
    lines = [min(rivals, key=lambda text: (not DIVISION_LABEL.match(text.item.text), text.top))]
    for text in sorted(first_page, key=lambda text: text.top):
        last = lines[-1]
        follows = last.is_above(text) and text.overlaps(last) and text.top - last.bottom < 1.5 * largest
        alike = abs(text.item.size - largest) <= 0.05 * largest and text.item.bold == last.item.bold
        if follows and alike and text.item.box and len(lines) < 4 and not is_prose(text.item.text):
            lines.append(text)
    boxes = [text.item.box for text in lines if text.item.box]
    title = span_of(lines[0].item, " ".join(text.item.text for text in lines))
    if len(boxes) > 1:
        x0, top, x1, bottom = zip(*boxes, strict=True)
        title.box, title.char_start, title.char_end = (min(x0), min(top), max(x1), max(bottom)), None, None
    return title


def _prose(sheets: list[Sheet]) -> str:
    sample: list[str] = []
    size = 0
    for text in (text.item.text for sheet in sheets for text in sheet.texts):
        if size < _PROSE_SAMPLE and is_prose(text):
            sample.append(" ".join(text.split()))
            size += len(text)
    return "\n".join(sample)[:_PROSE_SAMPLE]
