"""A page's content, from its text layer or from OCR."""

from collections.abc import Iterable
from contextlib import closing
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium

from strata_assets.documents.layout.pages import native
from strata_assets.documents.layout.pages.bidirectional import with_clusters_placed
from strata_assets.documents.layout.pages.content import PageContent, Word, overlap
from strata_assets.documents.layout.pages.frames import Transform, turn_words
from strata_assets.documents.layout.pages.glyphs import read_glyphs
from strata_assets.documents.layout.pages.graphics import Graphics
from strata_assets.documents.layout.pages.ligatures import name_ligatures
from strata_assets.documents.layout.pages.marks import flag_marks
from strata_assets.documents.layout.pages.nonsense import garbled_share
from strata_assets.documents.layout.pages.ordering import each_once_in_order, turn_to_undo
from strata_assets.documents.layout.pages.rulings import Shading, find_rulings
from strata_assets.documents.layout.pages.scripts import UNSPACED
from strata_assets.documents.layout.pages.slanted import slanted_names
from strata_assets.documents.layout.pages.typed import take_bars, take_dashes
from strata_assets.documents.layout.pages.unseen import without_unseen
from strata_assets.documents.layout.pages.words import join_glyphs
from strata_assets.documents.records import Box

OCR_SPACE = 0.5  # of a character's width
OCR_SIZE_NOISE = 1.4  # a recognised box's height varies this much with its letters


class OcrWord(NamedTuple):
    """A recognised word or phrase in reading order, with its box in points."""

    text: str
    box: Box
    confidence: float
    turn: int = 0
    bold: bool = False


def read_page(page: pdfium.PdfPage, number: int) -> PageContent:
    """Read a page's words and rulings as displayed."""
    width, height = page.get_size()
    display = Transform.to_display(page.get_bbox(), page.get_rotation())
    graphics = Graphics(page, display)
    covered = sum(
        max(overlap(x0, x1, 0, width), 0) * max(overlap(top, bottom, 0, height), 0)
        for x0, top, x1, bottom in graphics.images
    )
    content = PageContent(number=number, width=width, height=height, words=[], drawings=graphics.drawings)
    content.images = graphics.images
    content.panels = [box for box, _ in graphics.fills]
    content.image_share = min(covered / (width * height or 1), 1)
    shading = Shading(graphics.fills) if graphics.fills else None
    content.horizontals, content.verticals = find_rulings(graphics.lines, shading)
    _read_text(page, display, graphics, shading, content)
    # Chinese and Japanese fonts are often left out of a file, and one character is often a whole cell.
    if UNSPACED.search("".join([word.text for word in content.words])) and graphics.reveal_blank_glyphs():
        _read_text(page, display, graphics, shading, content)
    take_dashes(content)
    return content


def _text_page(page: pdfium.PdfPage, turn: int) -> pdfium.PdfTextPage:
    """The text layer as PDFium orders it once text of this turn is upright. Its positions stay the same."""
    if not turn:
        return page.get_textpage()
    rotation = page.get_rotation()
    page.set_rotation((rotation - turn) % 360)
    try:
        return page.get_textpage()
    finally:
        page.set_rotation(rotation)


def _read_text(
    page: pdfium.PdfPage,
    display: Transform,
    graphics: Graphics,
    shading: Shading | None,
    content: PageContent,
    turn: int = 0,
) -> None:
    with closing(_text_page(page, turn)) as text:
        glyphs, slanted = read_glyphs(text, graphics.texts, display, content.width, content.height)
        if glyphs and not turn and (turn := turn_to_undo(glyphs)):
            _read_text(page, display, graphics, shading, content, turn)
        elif glyphs and (glyphs := without_unseen(glyphs, page, graphics, shading)):
            glyphs = with_clusters_placed(each_once_in_order(glyphs), graphics)
            name_ligatures(glyphs, native.address(text.raw))
            content.words = join_glyphs(take_bars(glyphs, content), content) + slanted_names(slanted)
            content.glyph_count = len(glyphs)
            content.garbled_share = garbled_share(text, glyphs, content.words)
            content.invisible_share = float(glyphs.invisible.mean())


def content_from_words(
    number: int, width: float, height: float, words: Iterable[OcrWord], rulings: Iterable[Box] = ()
) -> PageContent:
    """The content of a scan without skew. Each ruling is a thin box."""
    recognised = [word for word in words if word.text.strip()]
    usual = median([one.box[3] - one.box[1] for one in recognised if not one.turn] or [0])
    parts = [part for word in recognised for part in _split_phrase(word, usual)]
    horizontals, verticals = find_rulings([(box, 0) for box in rulings])
    return PageContent(
        number=number,
        width=width,
        height=height,
        words=flag_marks([one for one in parts if not one.turn]) + [one for one in parts if one.turn],
        horizontals=horizontals,
        verticals=verticals,
        glyph_count=sum(len(part.text) for part in parts),
    )


def _split_phrase(phrase: OcrWord, usual_size: float) -> list[Word]:
    """Share a phrase's box among its words, by their lengths."""
    x0, top, x1, bottom = Transform.to_upright(phrase.turn, 0, 0).box(*phrase.box)
    size = max(bottom - top, 1)
    if usual_size / OCR_SIZE_NOISE < size < usual_size * OCR_SIZE_NOISE:
        size = usual_size
    texts = phrase.text.split()
    step = (x1 - x0) / (sum(map(len, texts)) + OCR_SPACE * (len(texts) - 1))
    words = []
    for text in texts:
        end = x0 + step * len(text)
        words.append(Word(text, x0, top, end, bottom, size, phrase.bold, spaced=True, confidence=phrase.confidence))
        x0 = end + step * OCR_SPACE
    return turn_words(words, -phrase.turn % 360)
