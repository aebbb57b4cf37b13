"""Running heads, feet and page numbers, found by their recurrence."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from strata_assets.documents.records import Block
from strata_assets.tables.sheets import Sheet, Text, upright
from strata_assets.tables.wording import TABLE_LABEL, has_words, is_prose, is_unit_line, less_continued, squash

_MARGIN = 0.14  # of the page's height
_HEAD_MARGIN = 0.075  # where the body of a page seldom starts
_OUTERMOST = 2  # items at each end of a page that has no boxes
_NEAR = 2  # pages: heads may alternate between left and right
_DRIFT = 12  # points by which one head may move between pages, as on scans
PAGE_NUMBER = re.compile(
    r"^[\s–—-]*(?:\d{1,3}|[ivx]{1,5})(?:\s*/\s*\d{1,4})?[\s–—-]*$"
    r"|\b(?:page|p[aá]g(?:ina)?|seite|sida|side|bls|стр)\.?\s*\d+(?:\s*(?:/|of|de|von|sur|di|van|av)\s*\d+)?"
    r"|\d+\s*\|\s*p ?a ?g ?e",
    re.IGNORECASE,
)


@dataclass
class Furniture:
    page_numbers: set[Text] = field(default_factory=set)
    running: set[Text] = field(default_factory=set)
    table_heads: set[Text] = field(default_factory=set)  # running, but only ever over a table: a reprinted caption
    feet: set[Text] = field(default_factory=set)
    firsts: list[Text] = field(default_factory=list)  # one of each running text

    def __contains__(self, text: object) -> bool:
        return text in self.running or text in self.page_numbers


@dataclass(frozen=True)
class _Sighting:
    text: Text
    is_foot: bool
    over_table: bool


def find_furniture(sheets: list[Sheet]) -> Furniture:
    furniture = Furniture()
    sightings: defaultdict[tuple[str, int | None, bool], list[_Sighting]] = defaultdict(list)
    for sheet in sheets:
        for seen in _in_margins(sheet):
            if not PAGE_NUMBER.sub("", seen.text.item.text).strip():
                furniture.page_numbers.add(seen.text)
                continue
            for key, offset in _keys(seen.text):
                sightings[key, offset, seen.is_foot].append(seen)
    for (_, offset, is_foot), group in sightings.items():
        recurring = _recurring(group)
        only_over_tables = all(seen.over_table for seen in recurring)
        if not recurring or (offset is not None and only_over_tables):  # "Well 1", "Well 2": captions
            continue
        texts = [seen.text for seen in recurring]
        if texts[0] not in furniture.running:
            furniture.firsts.append(texts[0])
        furniture.running.update(texts)
        if is_foot:
            furniture.feet.update(texts)
        elif only_over_tables or TABLE_LABEL.match(texts[0].item.text) or is_unit_line(texts[0].item.text):
            furniture.table_heads.update(texts)
    for sheet in sheets:
        furniture.page_numbers.update(filter(_is_stray_number, sheet.texts))
        for text in _lone_heads(sheet):
            if text not in furniture:
                furniture.running.add(text)
                furniture.firsts.append(text)
    return furniture


def _is_stray_number(text: Text) -> bool:
    """A web page printed to PDF has its own page numbers anywhere on the sheet."""
    wording = text.item.text.strip()
    return len(wording) in (2, 3) and wording.isdecimal() and 0 <= text.item.page - int(wording) <= _NEAR


def _lone_heads(sheet: Sheet) -> list[Text]:
    """A page cut from a book has a head that nothing repeats: a small line at the very top, well clear of a title."""
    if not sheet.has_boxes or not sheet.grids or any(one.item.turn for one in sheet.items):
        return []
    heads = [text for text in sheet.texts if text.bottom < _HEAD_MARGIN * sheet.page.height]
    first = min((one for one in sheet.items if one not in heads), key=lambda one: one.top)
    if not isinstance(first.item, Block) or is_prose(first.item.text):
        return []
    size = first.item.size
    return [
        text
        for text in heads
        if text.item.size < size and first.top - text.bottom > text.item.size and not text.item.bold
        if not TABLE_LABEL.match(text.item.text) and not is_unit_line(text.item.text)
    ]


def _in_margins(sheet: Sheet) -> Iterator[_Sighting]:
    for text in sheet.texts:
        if sheet.has_boxes and sheet.page.height:
            _, top, _, bottom = upright((0, 0, sheet.page.width, sheet.page.height), text.item.turn)
            margin = _MARGIN * (bottom - top)
            is_head, is_foot = text.top < top + margin, text.bottom > bottom - margin
        else:
            is_head, is_foot = text in sheet.items[:_OUTERMOST], text in sheet.items[-_OUTERMOST:]
        grids = [grid for grid in sheet.grids if grid.item.turn == text.item.turn]
        if is_head and not any(grid.is_above(text) for grid in grids):
            yield _Sighting(text, False, bool(grids))
        elif is_foot and not any(text.is_above(grid) for grid in grids):
            yield _Sighting(text, True, False)


def _keys(text: Text) -> Iterator[tuple[str, int | None]]:
    """Its wording; and its wording less a number at either end, with that number's distance from the page's."""
    wording = less_continued(PAGE_NUMBER.sub("", text.item.text))
    if key := squash(wording):
        yield key, None
    for pattern in (r"^\d{1,3}(?=[\s|])", r"(?<=[\s|])\d{1,3}$"):
        if (number := re.search(pattern, wording)) and has_words(rest := re.sub(pattern, "", wording)):
            yield squash(rest), int(number[0]) - text.item.page


def _recurring(group: list[_Sighting]) -> list[_Sighting]:
    """Those that stand in the same place on a page nearby."""
    kept = []
    for at, seen in enumerate(group):
        nearby = group[max(at - _NEAR, 0) : at + _NEAR + 1]
        if any(_is_repeat(seen.text, other.text) for other in nearby):
            kept.append(seen)
    if 2 * len(kept) > len(group):  # a head keeps its role on a page of another shape
        return group
    return kept


def _is_repeat(one: Text, other: Text) -> bool:
    in_place = one.item.box is None or abs(one.top - other.top) <= _DRIFT
    return in_place and 0 < abs(one.item.page - other.item.page) <= _NEAR
