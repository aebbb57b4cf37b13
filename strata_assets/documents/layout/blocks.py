"""The text outside tables, in paragraphs."""

from strata_assets.documents.layout.pages.content import Word, bounds
from strata_assets.documents.layout.text.kinds import BULLET, CAPTION, NOTE
from strata_assets.documents.layout.text.lines import marks_of, offsets
from strata_assets.documents.layout.text.phrases import Line, Phrase
from strata_assets.documents.layout.text.sheets import Sheet
from strata_assets.documents.records import Block

# In font sizes.
WIDEST_LEADING = 1.55
WIDEST_TAB = 4  # text further apart on one line is in separate blocks

FOOTNOTE_SIGNS = "*†‡§#"


def find_paragraphs(lines: list[Line]) -> list[list[Phrase]]:
    """Each paragraph has one phrase for each of its lines."""
    paragraphs: list[list[Phrase]] = []
    for line in lines:
        recent = paragraphs[-6:]
        for part in _parts(line):
            paragraph = next((one for one in reversed(recent) if _goes_on(one[-1], part)), None)
            if paragraph:
                paragraph.append(part)
            else:
                paragraphs.append([part])
    return paragraphs


def _parts(line: Line) -> list[Phrase]:
    parts = [line.phrases[0]]
    for phrase in line.phrases[1:]:
        if phrase.x0 - parts[-1].x1 < WIDEST_TAB * phrase.size:
            parts[-1] = Phrase(parts[-1].words + phrase.words)
        else:
            parts.append(phrase)
    return parts


def _goes_on(upper: Phrase, lower: Phrase) -> bool:
    if not (0.5 < (lower.middle - upper.middle) / lower.size < WIDEST_LEADING and upper.overlaps(lower)):
        return False
    opener = lower.words[0]
    if opener.mark or opener.text[0] in FOOTNOTE_SIGNS or BULLET.fullmatch(opener.text):
        return False
    is_alike = upper.bold == lower.bold and abs(upper.size - lower.size) < lower.size / 12
    return is_alike and not (opener.text[0].isupper() and (CAPTION.match(lower.text) or NOTE.match(lower.text)))


def to_block(paragraph: list[Phrase], sheet: Sheet) -> Block:
    """A mark that opens a line stays in the text, since it numbers a footnote."""
    texts, marked = [], list[Word]()
    for line in paragraph:
        opener = line.words[0]
        is_numbered = opener.mark and opener is not line.shown[0]
        texts.append(f"{opener.text} {line.text}" if is_numbered else line.text)
        if len(line.shown) < len(line.words):
            marked += line.words[is_numbered:]
    start, end = offsets([word for line in paragraph for word in (line.words[0], line.words[-1])])
    x0, top, x1, bottom = bounds(paragraph)
    return Block(
        text="\n".join(texts),
        page=sheet.page.number,
        box=sheet.displayed((min(x0, paragraph[0].words[0].x0), top, x1, bottom)),
        char_start=start,
        char_end=end,
        marks=marks_of(marked),
        size=round(paragraph[0].size, 1),
        bold=paragraph[0].bold,
        turn=sheet.turn,
    )
