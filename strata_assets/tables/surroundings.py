"""The text around one grid: its caption and lead-in above, its notes below."""

from dataclasses import dataclass, field

from strata_assets.documents.records import Grid
from strata_assets.tables.furniture import Furniture
from strata_assets.tables.notes import is_note
from strata_assets.tables.sheets import Placed, Sheet, Text
from strata_assets.tables.wording import (
    CONTINUED,
    DIVISION_LABEL,
    FIGURE_LABEL,
    NOTE_MARK,
    TABLE_LABEL,
    has_words,
    is_bare_label,
    is_legend,
    is_prose,
    is_unit_line,
    less_continued,
)

_MOST_CAPTION_BLOCKS = 8
_FIRST_GAP = 6.0  # lines between a table and its caption
_NEXT_GAP = 3.0  # lines between two parts of a caption, or two notes
_USUAL_SIZE = 10.0


@dataclass
class Surroundings:
    grid: Placed[Grid]
    caption: list[Text] = field(default_factory=list)  # in reading order
    preceding: Text | None = None
    notes: list[Text] = field(default_factory=list)
    above: list[Text] = field(default_factory=list)  # all up to the last grid or the page's top, nearest first
    below: list[Text] = field(default_factory=list)  # all down to the next grid, less notes and furniture
    opens_page: bool = True
    closes_page: bool = True
    says_continued: bool = False  # in its own caption; a running head that says so speaks of the chapter


def surround(sheet: Sheet, furniture: Furniture) -> list[Surroundings]:
    """Notes are claimed first, so that one table's note is never the next one's caption."""
    found = [_neighbours(grid, sheet) for grid in sheet.grids]
    for around in found:
        below = [text for text in around.below if text not in furniture.page_numbers]
        around.notes = _notes(around.grid, below)
        around.below = [text for text in below if text not in around.notes and text not in furniture]
    notes = {text for around in found for text in around.notes}
    for around in found:
        lead_in = [text for text in around.above[:1] if _is_note_with_table(text, notes)]
        around.above = [text for text in around.above if text not in furniture.page_numbers and text not in notes]
        own = [text for text in around.above if text not in furniture or text in furniture.table_heads]
        around.caption, around.preceding = caption_among(own, around.grid.top)
        around.caption = lead_in or around.caption
        around.says_continued = any(CONTINUED.search(text.item.text) for text in around.caption)
    captions = {text for around in found for text in around.caption}
    for around in found:
        _take_caption_below(around, captions)
    return found


def _is_note_with_table(text: Text, notes: set[Text]) -> bool:
    """A footnote that ends "as follows:" is also the caption of the figures under it."""
    is_marked = text in notes or bool(text.item.marks or NOTE_MARK.match(text.item.text))
    return is_marked and text.item.text.rstrip().endswith(":") and is_prose(text.item.text)


def caption_among(nearest_first: list[Text], edge: float) -> tuple[list[Text], Text | None]:
    """The short lines that stand together over `edge`, and the paragraph before them."""
    caption: list[Text] = []
    for text in nearest_first:
        wording = text.item.text
        if is_prose(wording) or FIGURE_LABEL.match(wording) or len(caption) == _MOST_CAPTION_BLOCKS:
            break
        if edge - text.bottom > (_NEXT_GAP if caption else _FIRST_GAP) * _size(text) or _is_past_label(text, caption):
            break
        edge = min(edge, text.top)
        if (any(map(str.isalnum, wording)) and not is_legend(wording)) or is_unit_line(wording):
            caption.append(text)
    rest = [text for text in nearest_first if text not in caption]
    if not any(TABLE_LABEL.match(text.item.text) for text in caption):
        caption += _caption_over_lead_in(rest, edge)
    preceding = next((text for text in rest if is_prose(text.item.text)), None)
    return _in_reading_order(caption), preceding


def _caption_over_lead_in(rest: list[Text], edge: float) -> list[Text]:
    """A table's number, or the title at the top of its page, may be parted from it by a remark."""
    if len(rest) < 2 or not is_prose(rest[0].item.text) or edge - rest[0].bottom > _FIRST_GAP * _size(rest[0]):
        return []
    caption, _ = caption_among(rest[1 : _MOST_CAPTION_BLOCKS + 1], rest[0].top)
    return caption if any(TABLE_LABEL.match(text.item.text) for text in caption) else []


def _is_past_label(text: Text, caption: list[Text]) -> bool:
    """A caption starts at its number, unless that is printed in two languages or stands last, under the title."""
    if caption and all(is_bare_label(one.item.text) or is_unit_line(one.item.text) for one in caption):
        return False
    for label in (TABLE_LABEL, DIVISION_LABEL):
        labelled = [one for one in caption if label.match(one.item.text)]
        if labelled and not TABLE_LABEL.match(text.item.text):
            return text.is_above(labelled[-1]) and not (label is DIVISION_LABEL and label.match(text.item.text))
    return False


def _in_reading_order(texts: list[Text]) -> list[Text]:
    lines: list[list[Text]] = []
    for text in sorted(texts, key=lambda one: one.top):
        if lines and not lines[-1][0].is_above(text):
            lines[-1].append(text)
        else:
            lines.append([text])
    return [text for line in lines for text in sorted(line, key=lambda one: one.left)]


def _size(text: Text) -> float:
    return max(text.item.size, _USUAL_SIZE)


def _neighbours(grid: Placed[Grid], sheet: Sheet) -> Surroundings:
    others = [other for other in sheet.grids if other is not grid and other.overlaps(grid)]
    higher = [other for other in others if other.is_above(grid)]
    lower = [other for other in others if grid.is_above(other)]
    texts = [text for text in sheet.texts if _belongs_with(text, grid, sheet)]
    above = [text for text in texts if text.is_above(grid) and all(other.is_above(text) for other in higher)]
    below = [text for text in texts if grid.is_above(text) and all(text.is_above(other) for other in lower)]
    return Surroundings(
        grid,
        above=sorted(above, key=lambda text: -text.bottom),
        below=sorted(below, key=lambda text: text.top),
        opens_page=not higher,
        closes_page=not lower,
    )


def _belongs_with(text: Text, grid: Placed[Grid], sheet: Sheet) -> bool:
    """Text in the grid's column of the page; or a heading off to one side, if nothing else stands beside the grid."""
    if text.overlaps(grid):
        return True
    if text.item.turn != grid.item.turn or is_prose(text.item.text):
        return False
    return not any(
        text.overlaps(other) and not other.is_above(grid) and not grid.is_above(other)
        for other in sheet.items
        if other is not text
    )


def _notes(grid: Placed[Grid], below: list[Text]) -> list[Text]:
    marks = {mark for cell in grid.item.cells for mark in cell.marks}
    notes: list[Text] = []
    edge = grid.bottom
    for text in below:
        is_close = text.top - edge <= _NEXT_GAP * _size(text)
        runs_on = bool(notes) and text.top - edge < _size(text) / 2 and text.item.size <= notes[-1].item.size
        if TABLE_LABEL.match(text.item.text):
            break
        if is_note(text.item, marks, is_close) or (runs_on and text.item.box and not text.item.bold):
            notes.append(text)
            edge = max(edge, text.bottom)
    return notes


def _take_caption_below(around: Surroundings, captions: set[Text]) -> None:
    """Papers print a table's caption under it."""
    if not around.below or any(TABLE_LABEL.match(text.item.text) for text in around.caption):
        return
    text = around.below[0]
    wording = text.item.text
    is_label = TABLE_LABEL.match(wording) and not is_prose(wording) and has_words(less_continued(wording))
    if is_label and text not in captions and text.top - around.grid.bottom <= 2 * _size(text):
        around.caption.append(text)
