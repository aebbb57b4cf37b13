"""Decides from geometry alone which phrases are worth recognising. Lengths are in letter heights."""

from itertools import pairwise

from strata_assets.documents.scans.phrases import Phrase
from strata_assets.documents.scans.records import Box, Kind
from strata_assets.documents.scans.sheets import Sheet

GUTTER = 1.3  # wider than a word space
SHORT = 12  # the widest figure or code
LIST_MARKER = 4.5
PROSE = 25  # a line of running text is longer
LINE_PITCH = 2.2  # within a paragraph
NEIGHBOURING = 8  # rows of one table lie within this of each other
CONTEXT_ABOVE = 11  # a caption, and the paragraph that introduces it
CONTEXT_BELOW = 8  # notes
WORD = 4  # marks
FEWEST_ROWS = 3
COVER_LINES = 12
MOST_HEADINGS = 3

type Line = list[Phrase]
type Stretch = tuple[float, float]  # top, bottom


def choose_phrases(sheet: Sheet, kind: Kind) -> tuple[list[Phrase], bool]:
    """The phrases to recognise, and whether the page may hold a table."""
    usual = sheet.marks.letter_height
    lines = _into_lines(sheet.phrases, usual)
    stretches = _table_stretches(lines, sheet.rulings, usual)
    if kind == "picture" and not (stretches and _is_mostly_rows(lines, sheet)):
        return [], False
    return _worth_reading(lines, stretches, usual, kind == "cover"), bool(stretches)


def _is_mostly_rows(lines: list[Line], sheet: Sheet) -> bool:
    """Most pictures are charts, maps and logos. One of a table has several rows, and little ink but level print."""
    usual = sheet.marks.letter_height
    rows = [kept for line in lines if (kept := _in_step(line)) and _could_be_row(_cells(kept, usual), usual)]
    printed = [phrase for line in lines for phrase in _in_step(line)]
    ink = sum(int(sheet.ink[one.top : one.bottom, one.left : one.right].sum()) for one in printed)
    return len(rows) >= max(FEWEST_ROWS, 0.3 * len(lines)) and ink > 0.7 * int(sheet.ink.sum())


def _into_lines(phrases: list[Phrase], usual: float) -> list[Line]:
    lines: list[Line] = []
    for phrase in phrases:
        if lines and phrase.baseline - lines[-1][0].baseline < 0.6 * usual:
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda phrase: phrase.left) for line in lines]


def _table_stretches(lines: list[Line], rulings: list[Box], usual: float) -> list[Stretch]:
    """The heights at which a table may stand: rows that share a column, or lines that divide columns."""
    printed = [kept for line in lines if (kept := _in_step(line))]
    rows = [(line[0].baseline, cells) for line in printed if _could_be_row(cells := _cells(line, usual), usual)]
    stretches = [(at, at) for at, cells in rows if len(cells) >= 5]
    for index, (at, cells) in enumerate(rows):
        for below, others in rows[index + 1 : index + 4]:
            if below - at < NEIGHBOURING * usual and _share_column(cells, others, usual):
                stretches.append((at, below))
    return stretches + [
        (top, bottom) for x0, top, x1, bottom in rulings if _divides((x0, top, x1, bottom), printed, usual)
    ]


def _in_step(line: Line) -> Line:
    """The phrases that look printed: words, and short ones that match others in size and baseline."""

    def is_printed(phrase: Phrase) -> bool:
        slack = 0.22 * phrase.height
        alike = [
            other
            for other in line
            if other.is_level
            and abs(other.baseline - phrase.baseline) <= slack
            and abs(other.height - phrase.height) <= slack
            and not other.is_dash
        ]
        return not phrase.is_dash and phrase.is_level and sum(other.marks for other in alike) >= WORD

    return [phrase for phrase in line if is_printed(phrase)]


def _cells(line: Line, usual: float) -> list[Stretch]:
    cells: list[Stretch] = [(line[0].left, line[0].right)]
    for before, phrase in pairwise(line):
        if phrase.left - before.right < GUTTER * max(min(phrase.height, before.height), usual):
            cells[-1] = (cells[-1][0], phrase.right)
        else:
            cells.append((phrase.left, phrase.right))
    return cells


def _could_be_row(cells: list[Stretch], usual: float) -> bool:
    """Neither a numbered clause nor prose in columns."""
    widths = [(right - left) / usual for left, right in cells]
    if len(cells) == 2 and widths[0] < LIST_MARKER:
        return widths[1] < SHORT * 0.7
    return len(cells) > 1 and (min(widths[1:]) < SHORT or widths[0] < PROSE * 0.7)


def _share_column(cells: list[Stretch], others: list[Stretch], usual: float) -> bool:
    return any(
        min(abs(left - x0), abs(right - x1), abs(left + right - x0 - x1) / 2) < 0.7 * usual
        for left, right in cells[1:]
        for x0, x1 in others[1:]
    )


def _divides(ruling: Box, lines: list[Line], usual: float) -> bool:
    left, top, right, bottom = ruling
    if bottom - top < 2.5 * usual:
        return False
    return (
        sum(top < line[0].baseline < bottom and line[0].right <= left and line[-1].left >= right for line in lines) > 1
    )


def _worth_reading(lines: list[Line], stretches: list[Stretch], usual: float, is_cover: bool) -> list[Phrase]:
    """Around a table, all but distant running text. Elsewhere, the cover and the headings."""
    if stretches:
        chosen = [
            line
            for paragraph in _paragraphs(lines, usual)
            for line in paragraph
            if not _is_prose(paragraph[0], usual) or _is_near(line, stretches, usual)
        ]
    else:
        chosen = [line for line in lines if _is_heading(line, usual)][:MOST_HEADINGS]
    opening = [kept for line in lines if (kept := _in_step(line))][: COVER_LINES if is_cover else 2 if stretches else 0]
    chosen = [line if _is_near(line, stretches, usual) else _in_step(line) for line in chosen]
    return list(dict.fromkeys(phrase for line in opening + chosen for phrase in line))


def _paragraphs(lines: list[Line], usual: float) -> list[list[Line]]:
    paragraphs = [[line] for line in lines[:1]]
    for above, line in pairwise(lines):
        if _is_prose(above, usual) and line[0].baseline - above[0].baseline < LINE_PITCH * usual:
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _is_prose(line: Line, usual: float) -> bool:
    return max(right - left for left, right in _cells(line, usual)) > 1.6 * PROSE * usual and not _is_heading(
        line, usual
    )


def _is_near(line: Line, stretches: list[Stretch], usual: float) -> bool:
    at = line[0].baseline
    return any(top - CONTEXT_ABOVE * usual < at < bottom + CONTEXT_BELOW * usual for top, bottom in stretches)


def _is_heading(line: Line, usual: float) -> bool:
    longest = max(line, key=lambda phrase: phrase.marks)
    return longest.marks >= WORD and longest.is_level and longest.height > 1.3 * usual
