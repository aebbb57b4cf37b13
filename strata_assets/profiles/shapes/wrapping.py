"""Labels that stand alone on their row and head nothing: the lines of a wrapped label, or members with no values."""

from collections import Counter

from msgspec.structs import replace

from strata_assets.documents.records import Cell
from strata_assets.profiles import words
from strata_assets.profiles.shapes.rows import INDENT, YEAR, PrintedRow, joined
from strata_assets.profiles.shapes.sheet import Sheet
from strata_assets.profiles.units import split_unit
from strata_assets.profiles.words import one_line, split_numbering

_FIRST_OF_SEVERAL = words.Words("basic unverwassert de_base basic[oa]")
_LINE_WITHOUT_SUM = words.Words(
    "commitments_and_contingen* contingencies_and_commitments (?:\\w+_){0,2}barrier$"  # or between rungs of pay
)


def join_wrapped_labels(rows: list[PrintedRow], sheet: Sheet) -> None:
    """A lone label with no mark of a heading is no section.

    Unless the body opens with just such a label, and totals do not show where sections end: then that is their style.
    """
    _join_numbered(rows, sheet)
    room = max((len(row.cells[0].text) for row in rows if row.kind == "data"), default=0)
    for above, row, below in zip(rows, rows[1:], rows[2:], strict=False):
        if row.kind != "section":
            continue
        is_indented = above.kind == "data" and below.cells[0].indent > above.cells[0].indent + INDENT
        if _LINE_WITHOUT_SUM.opens(row.cells[0].text) or (is_indented and words.OF_WHICH.are(row.cells[0].text)):
            row.kind = "empty"
        elif above.kind == "data" and _is_last_word(above.cells[0], row.cells[0], below.cells[0], room):
            row.kind = "empty"
            _wrap(sheet, above, [above.cells[0], row.cells[0]])
    lone = [at for at, row in enumerate(rows) if row.kind == "section"]
    heads = {(words.plain(rows[at].cells[0].text), rows[at + 1].cells[0].text) for at in lone if at + 1 < len(rows)}
    times = Counter(name for name, _ in heads)  # over different lines
    banners = sum(rows[at].cells[0].column_span > 1 for at in lone)
    plain = [at for at in lone if 0 < at < len(rows) - 1 and not _is_styled(rows[at], rows[at + 1], times)]
    last_words = {rows[at].cells[0].text.split()[-1] for at in set(lone) - set(plain)}
    plain = [at for at in plain if rows[at].cells[0].text.split()[-1] not in last_words]  # worded like the headings
    after_total = [at for at in plain if words.TOTAL.within(rows[at - 1].cells[0].text) and rows[at - 1].kind == "data"]
    inner = [at for at in plain if rows[at - 1].kind == rows[at + 1].kind == "data" and at not in after_total]
    loose = plain if banners > len(plain) == 1 else inner
    opens_plainly = bool(plain) and all(row.kind != "data" for row in rows[: plain[0]])
    if opens_plainly and loose is inner and len(after_total) < 2:
        return
    # A table sets its values on the first line of every wrapped label, or on the last.
    wraps_down = 2 * sum(_leads_into(rows[at], rows[at + 1], room) for at in loose) >= len(loose) > 1
    if wraps_down:
        loose += [at for at in after_total if _heads_one_line(rows, at)]
    for at in loose:
        rows[at].kind = "empty"
        cell, above, below = rows[at].cells[0], rows[at - 1], rows[at + 1]
        if len(cell.text) > 1.3 * room:
            continue  # wider than the column of labels
        is_remnant = len(above.cells[0].text) > 0.6 * room > 3 * len(cell.text) and not wraps_down
        if (
            above.kind == "data"
            and above.cells[0].column == cell.column
            and (_runs_on(above.cells[0], cell) or is_remnant)
        ):
            _wrap(sheet, above, [above.cells[0], cell])
        elif _leads_into(rows[at], below, room) or (wraps_down and below.kind == "data"):
            _wrap(sheet, below, [cell, below.cells[0]])


def _join_numbered(rows: list[PrintedRow], sheet: Sheet) -> None:
    """Where the lines are numbered, one without a number ends the label before it."""
    numbers = [split_numbering(one_line(row.cells[0].text))[0] for row in rows[:500]]
    if sum(bool(number) and row.kind == "data" for number, row in zip(numbers, rows, strict=False)) < 3:
        return
    for at, (number, below, after) in enumerate(zip(numbers, numbers[1:], [*numbers[2:], "end"], strict=False)):
        if rows[at].kind == "section" and rows[at + 1].kind == "data" and number and not below and after:
            rows[at].kind = "empty"
            _wrap(sheet, rows[at + 1], [rows[at].cells[0], rows[at + 1].cells[0]])


def _heads_one_line(rows: list[PrintedRow], at: int) -> bool:
    """A total follows that line, or the line states the label's unit again."""
    stated, own = (split_unit(one_line(row.cells[0].text))[0] for row in rows[at : at + 2])
    return bool(stated and stated == own) or any(words.TOTAL.within(row.cells[0].text) for row in rows[at + 2 : at + 3])


def _is_last_word(above: Cell, cell: Cell, below: Cell, room: int) -> bool:
    """One word that wrapped to the margin from a long, indented label, amid lines that are indented alike."""
    is_amid = cell.indent + INDENT < above.indent and abs(above.indent - below.indent) < INDENT
    is_plain = cell.bold == above.bold and cell.column_span == 1 and cell.text.isalpha()
    return is_amid and is_plain and len(above.text) > 0.7 * room > 3 * len(cell.text)


def _leads_into(row: PrintedRow, below: PrintedRow, room: int) -> bool:
    cell, after = row.cells[0], below.cells[0]
    return below.kind == "data" and (_runs_on(cell, after) or len(cell.text) + len(after.text) > 0.6 * room > 14)


def _wrap(sheet: Sheet, row: PrintedRow, lines: list[Cell]) -> None:
    label = row.cells[0]
    sheet.spare.append(label)
    whole = replace(joined(lines), row=label.row, row_span=label.row_span, column=label.column)
    row.cells[0] = sheet.rows[row.at][label.column] = whole
    sheet.made.append(whole)


def _is_styled(row: PrintedRow, below: PrintedRow, times: Counter[str]) -> bool:
    cell, after = row.cells[0], below.cells[0]
    stands_out = cell.bold != after.bold or cell.column_span > 1 or len(row.cells) > 1 or cell.text.endswith(":")
    stated, own = (split_unit(one_line(one.text))[0] for one in (cell, after))
    stands_out |= stated is not None and stated != own and not cell.text.endswith(")")
    is_outdented = after.column != cell.column or (after.indent > cell.indent + INDENT and not after.text[0].islower())
    is_capitals = cell.text.isupper() and not after.text.isupper() and len(cell.text.split()) > 1
    opens_list = _FIRST_OF_SEVERAL.opens(after.text) or split_numbering(after.text)[0] in ("a", "(a")
    recurs = times[words.plain(cell.text)] > 1
    return stands_out or is_outdented or is_capitals or opens_list or recurs or bool(YEAR.search(cell.text))


def _runs_on(first: Cell, second: Cell) -> bool:
    return second.text[0].islower() or second.text[0] == "(" or (first.text.isupper() and second.text.isupper())
