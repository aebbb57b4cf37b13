"""What lines up like a table and is none: charts, contents pages, lists and prose."""

import re
from collections import Counter
from itertools import pairwise

from strata_assets.documents.layout.content import PageContent, overlap
from strata_assets.documents.layout.kinds import BULLET, ENUMERATOR, Kind
from strata_assets.documents.layout.phrases import Phrase, phrases_of
from strata_assets.documents.layout.structure import Table
from strata_assets.documents.layout.zones import is_prose

PAGE_NUMBER = re.compile(r"\d{1,4}")


def is_table(table: Table, page: PageContent) -> bool:
    return not (_is_too_small(table) or _is_chart(table, page) or _is_contents(table) or _is_list(table))


def _is_too_small(table: Table) -> bool:
    widths = Counter(row for piece in table.pieces for row in range(piece.first_row, piece.last_row + 1))
    full_rows = sum(width > 1 for width in widths.values())
    if table.region.boxed:
        return full_rows < 2
    numbers = sum(piece.phrases[0].kind is Kind.NUMBER and piece.first > 0 for piece in table.body)
    return full_rows < 2 or (full_rows == 2 and numbers < 2 + 2 * (not table.header_rows))


def _column(table: Table, column: int) -> list[Phrase]:
    return [piece.phrases[0] for piece in table.body if piece.first == column]


def _is_chart(table: Table, page: PageContent) -> bool:
    x0, top, x1, bottom = table.region.box
    size = table.region.lines[0].size
    body = table.body
    filled = sum(len(piece.slots()) for piece in body) / ((table.row_count - table.header_rows) * len(table.columns))
    drawn = [
        box
        for box in page.drawings
        if x0 < (box[0] + box[2]) / 2 < x1 and top < (box[1] + box[3]) / 2 < bottom
        if max(box[2] - box[0], box[3] - box[1]) > 2 * size and box[3] - box[1] > size / 2
        if overlap(box[0], box[2], x0, x1) * overlap(box[1], box[3], top, bottom) < 0.9 * (x1 - x0) * (bottom - top)
    ]
    phrases = phrases_of(table.region.lines)
    axes = sum(_is_axis([one for one in phrases if one.first == column]) for column in range(len(table.columns)))
    density = len(phrases) / len(table.region.lines) / len(table.columns)
    if axes and (density < 0.6 or axes == len(table.columns) or drawn):
        return True
    if not table.region.boxed and not table.figures - {0} and filled < 0.7:
        return True
    return filled < (0.7 if drawn else 0.25) or (bool(drawn) and density < 0.4)


def _is_axis(phrases: list[Phrase]) -> bool:
    """Whether the numbers fall by equal steps."""
    digits = [re.sub(r"[^\d-]", "", one.text.replace("−", "-")) for one in phrases if one.kind is Kind.NUMBER]
    numbers = [int(one) for one in digits if re.fullmatch(r"-?\d+", one)]
    steps = Counter(a - b for a, b in pairwise(numbers))
    return any(step > 0 and count >= max(3, 0.6 * len(numbers)) for step, count in steps.items())


def _is_contents(table: Table) -> bool:
    """Titles, each with a page number no lower than the last."""
    last = len(table.columns) - 1
    if last > 2 or table.figures - {0, last}:
        return False
    entries = _column(table, last)
    pages = [int(one.text) for one in entries if PAGE_NUMBER.fullmatch(one.text) and one.kind is Kind.NUMBER]
    if len(pages) < max(2, 0.6 * len(entries)) or sum(b < a for a, b in pairwise(pages)) > len(pages) // 10:
        return False
    has_leaders = any(word.leader for piece in table.body for one in piece.phrases for word in one.words)
    heads = [piece for piece in table.pieces if piece.first_row < table.header_rows]
    return has_leaders or (len(heads) < 2 and not table.region.boxed and len(pages) > 3)


def _is_list(table: Table) -> bool:
    """Numbered paragraphs, or prose with stray gaps."""
    if table.region.boxed:
        return False
    labels = _column(table, 0)
    markers = sum(
        bool(ENUMERATOR.fullmatch(one.text) or BULLET.fullmatch(one.text) or one.kind is Kind.ABSENT) for one in labels
    )
    if not table.figures - {0} and markers > len(labels) / 2:
        return True
    phrases = [one for piece in table.body for one in piece.phrases]
    numbers = sum(one.is_value and one.first > 0 for one in phrases)
    return not table.region.rulings.horizontals and sum(map(is_prose, phrases)) > 2 * numbers
