"""Geometric checks of a finished table. Each names what it found and the share of the table that it touches."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from strata_assets.documents.layout.structure.pieces import Piece
from strata_assets.documents.layout.structure.table import Table
from strata_assets.documents.layout.text.kinds import Kind
from strata_assets.documents.layout.text.phrases import lines_of
from strata_assets.documents.layout.text.sheets import Sheet

SPARSE = 0.4  # the share of slots filled, under which rows or columns have probably been split
SHORT_TABLE = 8  # rows
NEAR = 4  # font sizes
UNSURE_OCR = 0.8
DECIMAL = re.compile(r"[-−$€£]?\d+(?:[.,]\d+)+%?")


def assess(table: Table, sheet: Sheet) -> tuple[float, tuple[str, ...]]:
    """A score from 0 to 1, and the reasons for which it is under 1."""
    quality, doubts = 1.0, []
    for cost, doubt in _doubts(table, sheet):
        quality *= 1 - min(cost, 0.6)
        doubts.append(doubt)
    return round(quality, 2), tuple(doubts)


def _doubts(table: Table, sheet: Sheet) -> Iterator[tuple[float, str]]:
    if table.region.stranded:
        yield 0.2, f"it is a lone {table.region.stranded}, which a page break may have cut off its table"
        return
    body = table.body
    figures = [piece for piece in body if piece.first in table.figures]
    checks = {
        "hold several numbers": [piece for piece in figures if _holds_several_numbers(piece)],
        "hold a number that crosses a column's edge": [piece for piece in figures if _crosses_edge(piece, table)],
        "were recognised with low confidence": [piece for piece in body if _is_unsure(piece)],
    }
    for doubt, pieces in checks.items():
        if pieces:
            yield 0.05 + 2 * len(pieces) / len(body), f"{len(pieces)} of {len(body)} cells {doubt}"
    if inner := _inner_headers(table):
        yield 0.3, f"{inner} rows of the body look like the header of another table"
    if left_out := _rows_left_out(table, sheet):
        yield 0.3, f"{left_out} lines of numbers just above or below it are in no table"
    slots = (table.row_count - table.header_rows) * len(table.columns)
    if (filled := sum(piece.slot_count for piece in body) / slots) < SPARSE:
        yield 0.1 + SPARSE - filled, f"only {filled:.0%} of the slots are filled"
    if table.header_rows:
        heads = [piece for piece in table.pieces if piece.first_row < table.header_rows]
        named = {column for piece in heads for column in range(piece.first, piece.last + 1)}
        if unnamed := table.figures - named - {0}:
            yield 0.05 + len(unnamed) / len(table.columns) / 2, f"{len(unnamed)} columns of numbers have no header"
    counts = Counter(piece.first for piece in body)
    strays = [column for column in range(1, len(table.columns)) if counts[column] == 1]
    if strays and table.row_count > SHORT_TABLE and not table.region.boxed:
        yield 0.1, f"{len(strays)} columns rest on one cell each"


def _rows_left_out(table: Table, sheet: Sheet) -> int:
    """How many free lines near the table have numbers in most of its columns of figures."""
    x0, top, x1, bottom = table.region.box
    reach = NEAR * table.region.lines[0].size
    near = sheet.free(sheet.map.within((x0, top - reach, x1, top)) + sheet.map.within((x0, bottom, x1, bottom + reach)))
    return sum(
        len({table.columns.at(one.centre) for one in line.phrases} & table.figures) > max(1, len(table.figures) / 2)
        for line in lines_of(one for one in near if one.kind is Kind.NUMBER)
    )


def _inner_headers(table: Table) -> int:
    """How many unlabelled rows have different words over most columns of figures."""
    words = defaultdict(set)
    for piece in table.body:
        if piece.first in table.figures and not piece.phrases[0].is_value:
            words[piece.first_row].add(piece.phrases[0].text)
    labelled = {piece.first_row for piece in table.body if piece.first == 0}
    return sum(len(texts) > max(1, len(table.figures) / 2) for row, texts in words.items() if row not in labelled)


def _holds_several_numbers(piece: Piece) -> bool:
    """Whole numbers side by side may be groups of thousands, and one in brackets only glosses another."""
    if len(piece.phrases) > 1:
        return sum(one.kind is Kind.NUMBER and one.text[0] not in "([" for one in piece.phrases) > 1
    words = piece.phrases[0].shown
    return len(words) > 1 and all(DECIMAL.fullmatch(word.text) for word in words)


def _crosses_edge(piece: Piece, table: Table) -> bool:
    phrase, edges = piece.phrases[0], table.columns.edges
    slack = phrase.size / 2
    is_inside = edges[piece.first] - slack < phrase.x0 and phrase.x1 < edges[piece.last + 1] + slack
    return phrase.kind is Kind.NUMBER and (not is_inside or (piece.first < piece.last and not table.region.boxed))


def _is_unsure(piece: Piece) -> bool:
    confidence = piece.phrases[0].words[0].confidence
    return confidence is not None and confidence < UNSURE_OCR
