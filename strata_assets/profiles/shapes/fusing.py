"""Labels such as "40 to under 50" are often set in aligned pieces. Puts the pieces together again."""

from msgspec.structs import replace

from strata_assets.documents.records import Cell
from strata_assets.profiles.numbers import read_figures
from strata_assets.profiles.shapes.rows import joined
from strata_assets.profiles.shapes.sheet import Sheet

STUB_COLUMNS = 5
LONGEST_LINK = 9  # letters, as in "bis unter"
_CONNECTORS = frozenset("-–—<≤")


def fuse_split_labels(sheet: Sheet) -> None:
    body = sheet.rows[sheet.header_rows :]
    for at in range(min(STUB_COLUMNS, sheet.width - 2)):
        texts = [cell.text for row in body[:200] if (cell := row[at]) and cell.column_span == 1]
        if len(texts) < 3 or not _are_links([text.split()[-1] for text in texts]):
            continue
        opens = at > 0 and _are_links(texts) and _holds_bounds(sheet, at - 1) and not _has_own_header(sheet, at)
        closes = _holds_bounds(sheet, at + 1) and not _has_own_header(sheet, at + 1)
        if closes and (opens or sum(text[0].isdigit() for text in texts) > len(texts) / 2):
            _fuse(sheet, at - opens, at + 2)
            return


def _are_links(texts: list[str]) -> bool:
    """Nearly all the same small word or dash."""
    commonest = max(texts, key=texts.count)
    is_link = (commonest.islower() and len(commonest) <= LONGEST_LINK) or commonest in _CONNECTORS
    return is_link and texts.count(commonest) >= len(texts) / 2


def _holds_bounds(sheet: Sheet, at: int) -> bool:
    texts = [cell.text for row in sheet.rows[sheet.header_rows :][:200] if (cell := row[at])]
    return bool(texts) and sum(bool(read_figures(text)) for text in texts) >= 0.7 * len(texts)


def _has_own_header(sheet: Sheet, at: int) -> bool:
    """One header for all the pieces may have been placed over any of them."""
    named = [any(row[column] for row in sheet.rows[: sheet.header_rows]) for column in (at - 1, at)]
    return all(named)


def _fuse(sheet: Sheet, start: int, end: int) -> None:
    for at, row in enumerate(sheet.rows):
        pieces: list[Cell] = [cell for cell in row[start:end] if cell and cell.column + cell.column_span <= end]
        if not pieces or (len(pieces) == 1 and pieces[0].column == start):
            continue
        said = [cell for cell in pieces if cell is not pieces[-1] or any(map(str.isalnum, cell.text))] or pieces
        whole = replace(joined(said), row=at, column=start, column_span=1)
        for piece in pieces:
            row[piece.column] = None
        row[start] = whole
        sheet.spare += pieces
        sheet.made.append(whole)
