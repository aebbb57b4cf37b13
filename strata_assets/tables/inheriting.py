"""What a table takes from the one before it: the lines of a caption that it does not reprint, and a scale."""

import re
from typing import NamedTuple
from unicodedata import category

from msgspec.structs import replace

from strata_assets.documents.records import Grid, Span
from strata_assets.tables.records import Context, RawTable
from strata_assets.tables.sheets import span_of
from strata_assets.tables.surroundings import Surroundings
from strata_assets.tables.wording import TABLE_LABEL, has_words, is_prose, squash

type Caption = tuple[Span, ...]

_SAMPLE = 200  # cells
_PART_GAP = 32  # points
_DATE_PART = re.compile(r"[^\W\d_]+\.? \d\d?, |\d\d?\.? [^\W\d_]+ (?=\d{4})|\d")


class Earlier(NamedTuple):
    table: RawTable
    first: Surroundings
    last: Surroundings


def inherit(context: Context, earlier: Earlier, around: Surroundings) -> Context:
    before = earlier.table.context
    unit_line = context.unit_line or before.unit_line
    if not any(is_prose(text.item.text) for text in around.above):
        if _is_for_another_period(earlier.table, context, around.grid.item):
            caption = context.caption or before.caption
            section = tuple(span for span in before.section if span not in caption)
            return replace(context, caption=caption, section=section, unit_line=unit_line, preceding=before.preceding)
        if before.caption and (caption := _shared_caption(context.caption, earlier, around)):
            section = tuple(span for span in context.section if span not in before.caption)
            return replace(context, caption=caption, section=section, unit_line=unit_line)
    under_same_heading = context.section and before.unit_line and before.unit_line.text in context.section[-1].text
    has_no_title = not context.caption or context.caption[-1].text.endswith(":")
    if (under_same_heading and has_no_title) or _is_note_on(before, context, around):
        return replace(context, unit_line=unit_line)
    return context


def _shared_caption(own: Caption, earlier: Earlier, around: Surroundings) -> Caption:
    before = earlier.table.context.caption
    if not own and not _is_other_part(earlier, around):
        return ()
    if not own:
        has_corner_title = before[0].text == earlier.table.cells[0].text
        return tuple(map(span_of, around.grid.item.cells[:1])) if has_corner_title else before
    if around.says_continued and _text(own[:1]) in _text(before):
        new = tuple(span for span in own if _text([span]) not in _text(before))
        return before[: max(len(before) - len(new), 1)] + new
    if len(own) >= len(before) or any(TABLE_LABEL.match(span.text) for span in own):
        return ()
    replaces_lines = _pattern(own) == _pattern(before[-len(own) :]) or _is_next_panel(own, earlier, around)
    return before[: -len(own)] + own if replaces_lines else ()


def _is_for_another_period(earlier: RawTable, context: Context, grid: Grid) -> bool:
    """The same header again, with nothing new but the numbers in it or in its caption."""
    ours, theirs = _header(earlier), _header(grid)
    if not (ours and theirs):
        return False
    if not context.caption:
        return ours != theirs and _less_dates(ours) == _less_dates(theirs)
    captions = [[span.text for span in one.caption] for one in (earlier.context, context)]
    return ours == theirs and len(set(map(_less_dates, captions))) == 1 and not TABLE_LABEL.match(captions[1][0])


def _is_other_part(earlier: Earlier, around: Surroundings) -> bool:
    """With no words between, a grid stands right under the table, or gives more columns for its rows overleaf."""
    last, grid = earlier.last, around.grid
    if last.grid.item.page == grid.item.page:
        return not around.above and last.grid.overlaps(grid) and 0 <= grid.top - last.grid.bottom <= _PART_GAP
    labels = _labels(grid.item)
    return (
        around.opens_page and last.closes_page and not last.below and bool(labels) and labels == _labels(earlier.table)
    )


def _is_next_panel(own: Caption, earlier: Earlier, around: Surroundings) -> bool:
    """ "Women" over the header that "Men" had, in its type, where a title in other type stood over both."""
    size, lines = len(around.caption), earlier.first.caption
    if size != len(own) or size > len(lines) or _header(earlier.table) != _header(around.grid.item):
        return False
    ours, theirs = (
        [(round(text.item.size), text.item.bold, _has_year(text.item.text)) for text in texts]
        for texts in (lines, around.caption)
    )
    is_under_title = len(lines) == size or ours[-size - 1][:2] != theirs[0][:2] or TABLE_LABEL.match(lines[0].item.text)
    is_own_block = all("\n" not in text.item.text and not TABLE_LABEL.match(text.item.text) for text in lines[-size:])
    return ours[-size:] == theirs and is_own_block and bool(is_under_title)


def _is_note_on(before: Context, context: Context, around: Surroundings) -> bool:
    """Whether the table is a footnote that breaks down amounts of the one before, and so has their scale."""
    has_money = any(category(sign) == "Sc" for cell in around.grid.item.cells[:_SAMPLE] for sign in cell.text)
    notes = (squash(note.text) for note in before.footnotes if note.marks and has_words(note.text))
    return has_money and any(map(_text(context.caption).endswith, notes))


def _header(table: RawTable | Grid) -> list[str]:
    return [cell.text for cell in table.cells[:_SAMPLE] if cell.row < table.header_rows]


def _labels(table: RawTable | Grid) -> list[str]:
    return [cell.text for cell in table.cells[:_SAMPLE] if cell.row >= table.header_rows and cell.column == 0][:3]


def _text(spans: Caption | list[Span]) -> str:
    return squash(" ".join(span.text for span in spans))


def _has_year(text: str) -> bool:
    return bool(re.search(r"(?:19|20)\d\d", text))


def _less_dates(texts: list[str]) -> str:
    return squash(_DATE_PART.sub("", " ".join(texts)))


def _pattern(caption: Caption) -> list[str]:
    """The first word of each line, and whether it has digits: "From 1 July 2023" is like "From 2 May 2024"."""
    return [
        re.sub(r"\d+", "0", squash(span.text.split()[0])) + str(any(map(str.isdigit, span.text))) for span in caption
    ]
