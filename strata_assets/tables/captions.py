"""Assembles a table's context from the text around its parts."""

import re

from strata_assets.documents.records import Span
from strata_assets.tables.furniture import PAGE_NUMBER, Furniture
from strata_assets.tables.notes import is_note, marks_of, split_notes
from strata_assets.tables.outline import Heading
from strata_assets.tables.records import Context
from strata_assets.tables.sheets import Sheet, Text, span_of
from strata_assets.tables.surroundings import Surroundings
from strata_assets.tables.wording import (
    TABLE_LABEL,
    introduces,
    is_prose,
    is_unit_line,
    less_continued,
    squash,
)

_SMALLER = 0.9
_FEWEST_TITLE_WORDS = 4  # fewer, as in "Effective July 1, 2023", may only qualify the title above
# A print time, and "(2 of 3)".
_BY_PAGE = re.compile(r"\d\d?:\d\d:\d\d|\((?:\w+ )?\d\d? ?(?:/|of|de|von|sur|di|van) ?\d\d?\)")
_DATED = re.compile(r"[^\W\d_][^\d(]+\((?:[^()]* for |\d\d?[-/.]\d\d?[-/.])(?:19|20)\d\d\)")
_WORD = re.compile(r"[^\W\d_]{2,}")


def table_context(
    parts: list[Surroundings],
    title: Span | None,
    headings: list[Heading],
    sheets: dict[int, Sheet],
    furniture: Furniture,
) -> Context:
    first = parts[0]
    grid = first.grid.item
    caption, unit_line = _split_caption(list(grid.caption) or [text.item for text in first.caption])
    if not caption and (corner := _title_in_corner(first, headings)):
        caption = (corner,)
    heads = [
        text
        for text in sheets[grid.page].texts
        if text in furniture.running and text not in first.caption and text not in first.notes
    ]
    heads.sort(key=lambda text: text in furniture.feet)
    printed = {squash(span.text) for span in grid.caption}
    return Context(
        title=title,
        page_heads=tuple(span_of(text.item) for text in heads),
        section=tuple(
            span_of(text.item)
            for text, *_ in headings
            if text not in first.caption and squash(text.item.text) not in printed
        ),
        caption=caption,
        unit_line=unit_line,
        footnotes=_footnotes(parts, caption, sheets),
        preceding=span_of(first.preceding.item) if first.preceding else None,
    )


def _title_in_corner(around: Surroundings, headings: list[Heading]) -> Span | None:
    """A corner says what its table is where it dates it, or where no heading is near and no sentence introduces it."""
    grid = around.grid.item
    corner = next((cell for cell in grid.cells[:1] if cell.row == cell.column == 0 < grid.header_rows), None)
    if corner is None or is_unit_line(corner.text):
        return None
    if _DATED.fullmatch(corner.text):
        return span_of(corner)
    is_introduced = around.preceding and introduces(around.preceding.item.text)
    is_far = headings and headings[-1].is_distant and not headings[-1].rank.is_division
    return span_of(corner) if is_far and not is_introduced and len(_WORD.findall(corner.text)) > 1 else None


def leave_masthead(around: Surroundings, title: Span | None, sheets: list[Sheet]) -> None:
    """A first table with a bold title of its own does not take the document's title, dateline and headline too."""
    largest = max(around.caption, key=lambda text: text.item.size, default=None)
    if (
        title is None
        or largest is None
        or largest.item.page != title.page
        or not title.text.startswith(" ".join(largest.item.text.split()))
    ):
        return
    own = [
        text
        for text in around.caption
        if text.item.bold and text.item.size < _SMALLER * largest.item.size and largest.is_above(text)
        if len(_WORD.findall(text.item.text)) >= _FEWEST_TITLE_WORDS and not is_unit_line(text.item.text)
    ]
    rivals = (text for sheet in sheets for text in sheet.texts if text is not largest)
    if own and all(text.item.size < _SMALLER * largest.item.size for text in rivals):  # else it is one of several
        first = min(own, key=lambda text: (round(text.item.size), text.top))
        if around.caption.index(first) > 1:  # a title right over a subtitle is one caption
            around.caption = around.caption[around.caption.index(first) :]


def is_same_caption(first: Surroundings, later: Surroundings, furniture: Furniture) -> bool:
    """Whether all that stands over a later grid also stood over the first: no other year, site or number."""
    known = squash(" ".join(_wordings(first, first.above[::-1] + first.caption)))
    known_numbers = set(re.findall(r"\d+", " ".join(_wordings(first, first.above + first.caption))))
    known_words = set(re.findall(r"\w+", " ".join(_wordings(first, first.above + first.caption)).casefold()))
    own = [text for text in later.above if text not in furniture or text in furniture.table_heads]
    for wording in _wordings(later, own):
        words = re.findall(r"\w+", wording.casefold())
        is_reprint = squash(wording) in known and known_numbers.issuperset(re.findall(r"\d+", wording))
        if not known_words.issuperset(words) and not (is_reprint and len(words[-1]) > 3):
            return False
    return True


def _wordings(around: Surroundings, texts: list[Text]) -> list[str]:
    spans = (*around.grid.item.caption, *(text.item for text in texts))
    return [PAGE_NUMBER.sub("", _BY_PAGE.sub("", less_continued(span.text))) for span in spans]


def _split_caption(printed: list[Span]) -> tuple[tuple[Span, ...], Span | None]:
    caption: list[Span] = []
    unit_line = None
    for block in printed:
        lines = less_continued(block.text).splitlines()
        at = next((at for at, line in enumerate(lines) if is_unit_line(line)), None)
        if at is not None and unit_line is None:
            is_open = lines[at].count("(") > lines[at].count(")")
            unit_line = span_of(block, " ".join(lines[at : at + 1 + is_open]))
            del lines[at : at + 1 + is_open]
        caption += [span_of(block, text) for text in _sentences(lines)]
    return tuple(caption), unit_line


def _sentences(lines: list[str]) -> list[str]:
    """A caption's lines, with those that only wrap put together again."""
    longest = max(map(len, lines), default=0)
    whole: list[str] = []
    for at, line in enumerate(lines):
        wraps = at and (line[:1].islower() or len(lines[at - 1]) > max(60, 0.8 * longest))
        if wraps and whole and not TABLE_LABEL.match(line):
            whole[-1] += f" {line}"
        elif line.strip():
            whole.append(line)
    return whole


def _footnotes(parts: list[Surroundings], caption: tuple[Span, ...], sheets: dict[int, Sheet]) -> tuple[Span, ...]:
    marks = marks_of(caption).union(*(marks_of(part.grid.item.cells) for part in parts))
    printed = [span for part in parts for span in (*part.grid.item.footnotes, *(text.item for text in part.notes))]
    notes = [note for span in printed for note in split_notes(span, marks)]
    if missing := marks.difference(mark for note in notes for mark in note.marks):
        notes += _notes_further_on(parts[-1], missing, sheets)
    return tuple({(note.text, note.marks): note for note in notes}.values())


def _notes_further_on(last: Surroundings, marks: set[str], sheets: dict[int, Sheet]) -> list[Span]:
    """Notes may follow a later table on the page, or spill on to the next."""
    page = last.grid.item.page
    texts = [text for text in sheets[page].texts if last.grid.is_above(text) and text not in last.notes]
    if following := sheets.get(page + 1):
        texts += [text for text in following.texts if all(text.is_above(grid) for grid in following.grids)]
    found: dict[str, Span] = {}
    for text in texts:
        if is_prose(text.item.text) and is_note(text.item, marks, is_close=False):
            for note in split_notes(text.item, marks):
                for mark in marks.intersection(note.marks):
                    found.setdefault(mark, note)
    return [found[mark] for mark in sorted(found)]
