"""What each printed column holds."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise, takewhile
from typing import Literal

from strata_assets.profiles import words
from strata_assets.profiles.context.basis import find_basis
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.numbers import Figure, read_figures, read_parted, read_value
from strata_assets.profiles.shapes.layout import Layout
from strata_assets.profiles.shapes.numbering import (
    are_bounds,
    are_chained,
    are_codes,
    are_keys,
    counts_off,
    is_this_periods,
)
from strata_assets.profiles.shapes.rows import NUMERIC_SHARE
from strata_assets.profiles.units import read_unit_cell, split_unit
from strata_assets.profiles.words import one_line

type Kind = Literal["empty", "text", "code", "date", "period", "unit", "note", "value"]
"""code: numbers that name a row and measure nothing. date: a day that describes its row. period: when its row is."""

SAMPLE = 300  # cells of a column, evenly spaced, that decide its kind
_ANY_YEAR = re.compile(r"(?:1[6-9]|20)\d\d ?[*prfe]{0,3}")
_YEAR_SPAN = re.compile(r"(?:19|20)\d\d(?: ?[-–,/&] ?(?:19|20)?\d\d)*|(?i:n/?a)|-")
_SERIAL = words.Words("s sr sl no nr")
QUARTERS = ("I", "II", "III", "IV")
_ABBREVIATED = re.compile(r"[A-Z]{1,5}(?: ?[=:] ?[\d.,]+)?")
_NUMERIC_DATE = re.compile(r"(?<![\d/.-])\d{1,4}([/.-])\d\d?\1(?:\d{4}|\d\d?)(?![\d/])")


def find_kinds(layout: Layout, reader: PeriodReader) -> list[Kind]:
    lines = layout.lines if len(layout.lines) <= SAMPLE else layout.lines[:: len(layout.lines) // SAMPLE]
    kinds: list[Kind] = []
    columns = [[one_line(cell.text) for line in lines if (cell := line.cells[at])] for at in range(layout.width)]
    last_numeric = next((at for at in reversed(range(layout.width)) if _numeric_share(columns[at]) >= NUMERIC_SHARE), 0)
    for at, texts in enumerate(columns):
        texts = texts or [one_line(cell.text) for line in layout.lines if (cell := line.cells[at])][:SAMPLE]
        over = layout.headers[0][at]
        header = one_line(" ".join(cell.text for cell in over if cell.column_span == 1 or cell is over[-1]))
        is_first = all(kind == "empty" for kind in kinds)
        has_later_numbers = at < last_numeric
        in_stub = "value" not in kinds and has_later_numbers
        kind = _kind(texts, header, reader, is_first=is_first, in_stub=in_stub)
        if kind == "text" and in_stub and _are_quarters(texts, kinds, layout):
            kind = "period"
        if kind == "value" and has_later_numbers and counts_off(texts, columns[at + 1 :], header, reader):
            kind = "code"
        if kind == "code" and not is_first and is_this_periods(at, columns, layout):
            kind = "value"
        kinds.append(kind)
    is_unnamed = all(_SERIAL.are(cell.text) for cell in layout.headers[0][0])
    if (kinds[0] in ("code", "value") and _numbers_the_lines(columns, kinds)) or (
        is_unnamed and _is_outline(columns[0], kinds)
    ):
        kinds[0] = "note"
    _drop_repeated_labels(kinds, columns, layout)
    if kinds.count("value") > 2 and kinds[:2] in (["code", "value"], ["value", "value"]) and are_bounds(lines):
        kinds[:2] = ["code", "code"]
    _merge_repeated_steps(kinds, layout)
    values = [at for at, kind in enumerate(kinds) if kind == "value"]
    if all(text in "xX" for at in values for text in columns[at]):
        return ["text" if kind == "value" else kind for kind in kinds]  # ticks, with no number to stand in for
    if len(values) > 1 and set(kinds) <= {"value", "empty"} and are_keys(columns[values[0]]):
        kinds[values[0]] = "code"
    return kinds


def _drop_repeated_labels(kinds: list[Kind], columns: list[list[str]], layout: Layout) -> None:
    """The labels again, beside a second group of columns, or the lines' numbers on the right as well."""
    for at in range(kinds.index("value") + 1 if "value" in kinds else len(kinds), len(kinds)):
        are_labels = kinds[at] == "code" and at < len(kinds) - 1 and not layout.headers[0][at]
        are_numbers = kinds[0] in ("note", "code") and len(columns[0]) > 3 and columns[at] == columns[0]
        if are_numbers or (are_labels and columns[at] in columns[:at]):
            kinds[at] = "empty"
            layout.framing += (cell for line in layout.lines if (cell := line.cells[at]))


def _merge_repeated_steps(kinds: list[Kind], layout: Layout) -> None:
    """Each lane of a pay scale may print the steps again, and a later lane may have more of them."""
    names = [[cell.text for cell in over[-1:]] for over in layout.headers[0]]
    for at in range(2, len(kinds)) if kinds[0] == "code" and names[0] else ():
        pairs = ((line.cells[0], line.cells[at]) for line in layout.lines)
        if kinds[at] == "code" and names[at] == names[0] and all(a.text == b.text for a, b in pairs if a and b):
            kinds[at] = "empty"
            for line in layout.lines:
                layout.framing += filter(None, [line.cells[at]])
                line.cells = [line.cells[0] or line.cells[at], *line.cells[1:]]


def _numbers_the_lines(columns: list[list[str]], kinds: list[Kind]) -> bool:
    """1, 2, 3 beside the real labels. A line's number may change from one issue to the next."""
    texts, following = columns[0], next((at for at in range(1, len(kinds)) if kinds[at] != "empty"), 0)
    has_labels = kinds[following] == "text" or (kinds[following] == "code" and are_chained(columns[following]))
    if not has_labels or "value" not in kinds[1:] or len(texts) < 4 or not all(map(str.isdecimal, texts)):
        return False
    return all(len(a) < 6 and len(b) < 6 and int(b) - int(a) == 1 for a, b in pairwise(texts))


def _is_outline(texts: list[str], kinds: list[Kind]) -> bool:
    """I, II, III beside the real labels."""
    return (
        kinds[:2] == ["text", "text"]
        and [text.rstrip(".") for text in texts[:4]] == list(QUARTERS)
        and (len(set(texts)) == len(texts) > 4 and "value" in kinds)
    )


def _kind(texts: list[str], header: str, reader: PeriodReader, *, is_first: bool, in_stub: bool) -> Kind:
    if not texts:
        return "empty"
    if words.NOTE.are(header) and all(len(text) <= 8 for text in texts):
        return "note"
    if _are_years(texts) and (words.YEAR.within(header) or (is_first and in_stub)):
        return "period" if in_stub else "code"
    if _are_years(texts) and (words.WHEN.within(header) or _has_no_other_reading(texts, header, reader)):
        return "code"
    if words.WHEN.within(header) and not is_first and all(map(_YEAR_SPAN.fullmatch, texts)):
        return "code"
    if _numeric_share(texts) >= NUMERIC_SHARE or (not is_first and _are_numbers_and_remarks(texts)):
        if in_stub and is_first and not all(text.isdecimal() for text in texts) and _are_periods(texts, reader):
            return "period"
        figures = [figure for text in texts for figure in read_figures(text)]
        return "code" if are_codes(texts, figures, header, is_first and in_stub, in_stub) else "value"
    if _are_dates(texts, reader):
        return "date"
    if in_stub and (_are_periods(texts, reader) or _open_with_years(texts)):
        return "period"
    is_measured = words.LIMIT.within(header) or words.COUNT.within(header)
    may_hold_values = not is_first and (not in_stub or is_measured)
    if not is_first and parted_names(header) and _numeric_share(texts, read_parted) >= NUMERIC_SHARE:
        return "value"
    if may_hold_values and _numeric_share(texts, read_value) >= (0.3 if is_measured else NUMERIC_SHARE):
        return "value"
    return "unit" if not is_first and _are_units(texts, header) else "text"


def parted_names(header: str) -> tuple[str, ...]:
    """The two names in "Cases/Deaths". A week and its year, or a date, are no pair of values."""
    names = tuple(name.strip() for name in header.split("/"))
    are_named = len(names) == 2 and all(sum(map(str.isalpha, name)) > 2 for name in names)
    return (
        names if are_named and not any(one.within(header) for one in (words.POSITION, words.WHEN, words.CODE)) else ()
    )


def _numeric_share(texts: list[str], reader: Callable[[str], tuple[Figure, ...]] = read_figures) -> float:
    """Marks such as "-" stand in text columns too, so they count only where there is nothing else."""
    read = list(map(reader, texts))
    numbers = sum(any(figure.is_number for figure in figures) for figures in read)
    others = sum(not figures for figures in read)
    marks = len(read) - numbers - others
    return (numbers + marks / 4) / (numbers + marks / 4 + others) if read else 0


def _are_numbers_and_remarks(texts: list[str]) -> bool:
    """Numbers among "no change", "TT" or "AL=15"."""
    others = Counter(text for text in texts if not read_figures(text))
    numbers = sum(any(figure.is_number for figure in read_figures(text)) for text in texts)
    remarks = (_ABBREVIATED.fullmatch(text) or (times > 1 and len(others) < 3) for text, times in others.items())
    return numbers >= 0.3 * len(texts) and all(remarks)


def _are_quarters(texts: list[str], before: list[Kind], layout: Layout) -> bool:
    """I to IV are quarters only under a year."""
    sections = layout.lines[-1].sections
    is_under_year = "period" in before or any(_ANY_YEAR.fullmatch(cell.text) for cell in sections)
    is_under_year |= any(_ANY_YEAR.match(text) for text in texts)
    return is_under_year and sum(text.split()[-1] in QUARTERS for text in texts) >= 0.7 * len(texts)


def first_date(text: str) -> str:
    """Of "6/2/2018, revised 6/11/2018" or "Begins 3/13/2015"."""
    found = _NUMERIC_DATE.search(text)
    return found[0] if found else text


def _are_dates(texts: list[str], reader: PeriodReader) -> bool:
    numbered = [text for text in texts if any(map(str.isdigit, text))]
    if sum(bool(_NUMERIC_DATE.fullmatch(text)) for text in numbered) >= len(texts) / 4:
        numbered = list(map(first_date, numbered))
    needed = NUMERIC_SHARE * len(texts)
    return len(numbered) >= needed and sum(date is not None for date in reader.dates(numbered)) >= needed


def _are_units(texts: list[str], header: str) -> bool:
    sample = texts[:: len(texts) // 30 + 1]
    units = sum(text.count(" ") < 5 and read_unit_cell(text) is not None for text in sample)
    are_codes = words.CODE.within(header) or "iso" in words.fold(header)  # currencies may be the data
    is_headed = words.UNIT.within(header) and (units > 0 or 2 * sum("/" in text for text in sample) > len(sample))
    return not are_codes and (units >= (0.8 if header else 0.6) * len(sample) or is_headed)


def _open_with_years(texts: list[str]) -> bool:
    """A schedule of payments goes on with its total and what is taken off it."""
    years = [int(text[:4]) for text in takewhile(_ANY_YEAR.match, texts)]
    return len(years) >= max(4, len(texts) / 3) and all(b - a == 1 for a, b in pairwise(years))


def _are_years(texts: list[str]) -> bool:
    numbers = [text for text in texts if read_figures(text)]
    return len(numbers) >= len(texts) / 2 and sum(bool(_ANY_YEAR.fullmatch(text)) for text in numbers) >= 0.95 * len(
        numbers
    )


def _has_no_other_reading(years: list[str], header: str, reader: PeriodReader) -> bool:
    """Many different numbers that all could be years are years, unless the header measures something."""
    is_measured = (
        words.COUNT.within(header) or words.MONEY.within(header) or split_unit(header)[0] or reader.find(header).parts
    )
    return len(set(years)) >= 8 and max(years)[:4] <= "2040" and not is_measured


def _are_periods(texts: list[str], reader: PeriodReader) -> bool:
    distinct = [
        words.unlettered(text) if ")" in text[:2] else text
        for text in dict.fromkeys(texts)
        if not words.TOTAL.within(text) and not words.STATISTIC.within(text)
    ]
    found = reader.find_all([find_basis(text)[1] or text for text in distinct[:24]])
    rests = {one.rest for one in found}
    share_a_word = len(found) > 1 and all(one.parts for one in found) and len(rests) == 1 and " " not in min(rests)
    return share_a_word or (bool(found) and sum(one.is_whole for one in found) >= NUMERIC_SHARE * len(found))
