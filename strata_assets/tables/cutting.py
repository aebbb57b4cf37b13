"""Cuts a document into whole tables, each with the text that gives it meaning."""

from dataclasses import dataclass

from strata_assets.documents.records import Document
from strata_assets.tables.captions import is_same_caption, leave_masthead, table_context
from strata_assets.tables.furniture import Furniture, find_furniture
from strata_assets.tables.inheriting import Earlier, inherit
from strata_assets.tables.joining import Joined
from strata_assets.tables.notes import is_note
from strata_assets.tables.outline import front_matter, sections
from strata_assets.tables.records import Context, DocumentTables, RawTable
from strata_assets.tables.regrouping import regrouped, with_caption_as_section
from strata_assets.tables.sheets import Sheet, sheet_of
from strata_assets.tables.surroundings import Surroundings, caption_among, surround
from strata_assets.tables.wording import CONTINUED, TABLE_LABEL, has_words, is_prose


@dataclass
class _Table:
    table_id: str
    joined: Joined
    parts: list[Surroundings]


def cut_tables(name: str, document: Document) -> DocumentTables:
    sheets = [sheet_of(regrouped(page)) for page in document.pages]
    furniture = find_furniture(sheets)
    front = front_matter(sheets, furniture)
    headings = sections(sheets, furniture, front.title)
    by_page = {sheet.page.number: sheet for sheet in sheets}
    tables: list[RawTable] = []
    earlier = None
    for table in _join(name, sheets, furniture):
        if earlier is None:
            leave_masthead(table.parts[0], front.title, sheets)
        context = table_context(table.parts, front.title, headings[table.parts[0].grid], by_page, furniture)
        if earlier and earlier.table.cells and table.parts[0].grid.item.page - earlier.table.pages[-1] <= 1:
            context = inherit(context, earlier, table.parts[0])
        tables.append(with_caption_as_section(_raw_table(name, table, context)))
        earlier = Earlier(tables[-1], table.parts[0], table.parts[-1])
    return DocumentTables(document=name, front=front, tables=tables)


def _join(name: str, sheets: list[Sheet], furniture: Furniture) -> list[_Table]:
    tables: list[_Table] = []
    open_tables: list[_Table] = []  # those that reach the foot of the page before
    for before, sheet in zip([None, *sheets], sheets, strict=False):
        if before and before.page.number + 1 != sheet.page.number:
            before, open_tables = None, []
        on_page: list[_Table] = []
        for number, around in enumerate(surround(sheet, furniture), 1):
            if on_page and (
                _is_next_band(on_page[-1], around, furniture) or _is_next_column(on_page[-1], around, furniture)
            ):
                on_page[-1].parts.append(around)
                continue
            if table := _continued(open_tables, around, furniture):
                open_tables.remove(table)
                table.parts.append(around)
            else:
                if before and around.opens_page and not around.caption and around.preceding is None:
                    _take_stranded_caption(around, before, furniture)
                table = _Table(f"{name}/p{sheet.page.number}-t{number}", Joined.starting(around.grid.item), [around])
                tables.append(table)
            on_page.append(table)
        open_tables = [table for table in on_page if table.parts[-1].closes_page]
    return tables


def _is_next_band(table: _Table, around: Surroundings, furniture: Furniture) -> bool:
    last = table.parts[-1]
    if last.notes or not (last.grid.overlaps(around.grid) and last.grid.is_above(around.grid)):
        return False
    return _joins_under_heading(table, around, furniture) if around.above else table.joined.extend(around.grid.item)


def _joins_under_heading(table: _Table, around: Surroundings, furniture: Furniture) -> bool:
    """Rows with no header, under one line that numbers no new table, are a section of the table before."""
    own = [text for text in around.above if text not in furniture]
    if len(own) != 1 or own[0] not in around.caption or TABLE_LABEL.match(own[0].item.text):
        return False
    return table.joined.extend_under(own[0].item, around.grid.item)


def _is_next_column(table: _Table, around: Surroundings, furniture: Furniture) -> bool:
    """A table runs from the foot of one text column to the top of the next, under its header again."""
    last = table.parts[-1]
    is_beside = last.grid.item.turn == around.grid.item.turn and last.grid.right <= around.grid.left
    if not (is_beside and last.closes_page and around.opens_page and not last.notes):
        return False
    return _nothing_between(table.parts, around, furniture) and table.joined.extend(around.grid.item, is_beside=True)


def _continued(open_tables: list[_Table], around: Surroundings, furniture: Furniture) -> _Table | None:
    if not around.opens_page:
        return None
    for table in open_tables:
        is_under = len(open_tables) == 1 or table.parts[-1].grid.overlaps(around.grid)
        if is_under and _nothing_between(table.parts, around, furniture) and table.joined.extend(around.grid.item):
            return table
        if is_under and not table.parts[-1].below and _joins_under_heading(table, around, furniture):
            return table
    return None


def _nothing_between(parts: list[Surroundings], around: Surroundings, furniture: Furniture) -> bool:
    """Only furniture, notes and the table's own caption may stand between two of its parts."""
    if not is_same_caption(parts[0], around, furniture):
        return False
    if around.says_continued:
        return True
    # Under a reprinted caption, only a new heading ends the table; plain text is its unmarked notes.
    after = [text.item.text for text in parts[-1].below if text.item.bold or not around.caption]
    recurring = {text.item.text for text in around.below}  # a remark under each page's rows
    return not any(has_words(text) and not CONTINUED.search(text) and text not in recurring for text in after)


def _take_stranded_caption(around: Surroundings, before: Sheet, furniture: Furniture) -> None:
    """A page may break between a caption and its table."""
    last = [
        text
        for text in before.texts
        if text not in furniture and text.item.turn == around.grid.item.turn
        if all(grid.is_above(text) for grid in before.grids)
    ]
    is_cover = before.page.number == 1 and not before.grids and not any(is_prose(one.item.text) for one in last)
    if last and not (is_cover and not any(TABLE_LABEL.match(text.item.text) for text in last)):
        last.sort(key=lambda text: -text.bottom)
        caption, around.preceding = caption_among(last, last[0].bottom)
        around.caption = [text for text in caption if not is_note(text.item, set(), is_close=True)]


def _raw_table(name: str, table: _Table, context: Context) -> RawTable:
    grids = table.joined.grids
    first = grids[0]
    return RawTable(
        table_id=table.table_id,
        document=name,
        pages=tuple(dict.fromkeys(grid.page for grid in grids)),
        row_count=table.joined.row_count,
        column_count=len(table.joined.columns),
        header_rows=table.joined.header_rows,
        cells=table.joined.cells(),
        context=context,
        parser=first.parser,
        repeated_cells=table.joined.repeated_cells,
        quality=min(grid.quality for grid in grids),
        doubts=tuple(dict.fromkeys(doubt for grid in grids for doubt in grid.doubts)),
        status="extraction_failed" if first.failure else "extracted",
        reason=first.failure,
        html=first.html,
    )
