"""What lines up like a table and is none: charts, contents pages, lists and prose."""

import re
from collections import Counter
from itertools import pairwise

from strata_assets.documents.layout.checks.charts import is_chart, is_part_of_chart
from strata_assets.documents.layout.regions.zones import is_prose
from strata_assets.documents.layout.structure.table import Table
from strata_assets.documents.layout.text.kinds import BULLET, ENUMERATOR, Kind
from strata_assets.documents.layout.text.phrases import Phrase
from strata_assets.documents.layout.text.sheets import Sheet

PAGE = re.compile(r"(?:page|p[aá]gina|p[aá]g|seite|bls)\.?(?: no\.?)?", re.IGNORECASE)
FORMULA_NUMBER = re.compile(r"\([A-Z]?[\d.]{1,5}[a-z]?\)")
RELATION = re.compile("[=∼≈≡∑∫]")
PAGE_NUMBER = re.compile(r"\d{1,4}")


def is_table(table: Table, sheet: Sheet) -> bool:
    if table.region.stranded:
        return not is_part_of_chart(table.region, sheet)
    is_lookalike = any(check(table) for check in (_is_too_small, _is_scattered, _is_contents, _is_list, _is_formulas))
    return not (is_lookalike or is_chart(table, sheet))


def _is_too_small(table: Table) -> bool:
    widths = Counter(row for piece in table.pieces for row in range(piece.first_row, piece.last_row + 1))
    full_rows = sum(width > 1 for width in widths.values())
    if table.region.boxed:
        return full_rows < 2
    heads = [piece.phrases[0] for piece in table.body if piece.first > 0]
    numbers = sum(one.kind is Kind.NUMBER or (len(one.words) == 2 and one.text[0].isdigit()) for one in heads)
    is_ruled = (
        len(table.region.rulings.horizontals) > 1 and len(table.columns) > 2 and not any(map(is_prose, heads[:-1]))
    )
    return full_rows < 2 or (full_rows == 2 and numbers < (2 - is_ruled if table.header_rows else 4))


def _column(table: Table, column: int) -> list[Phrase]:
    return [piece.phrases[0] for piece in table.body if piece.first == column]


def _is_scattered(table: Table) -> bool:
    filled = sum(piece.slot_count for piece in table.body) / (
        (table.row_count - table.header_rows) * len(table.columns)
    )
    return filled < (0.25 if table.region.boxed or table.figures - {0} else 0.7)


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
    is_named = any(PAGE.fullmatch(piece.phrases[-1].text) for piece in heads if piece.last == last)
    return has_leaders or is_named or (len(heads) < 2 and not table.region.boxed and len(pages) > 3)


def _is_formulas(table: Table) -> bool:
    """Displayed equations, each with its number at the margin."""
    if table.region.boxed:
        return False
    last = _column(table, len(table.columns) - 1)
    is_numbered = bool(last) and all(FORMULA_NUMBER.fullmatch(one.text) for one in last)
    return is_numbered and any(RELATION.search(line.text) for line in table.region.lines)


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
