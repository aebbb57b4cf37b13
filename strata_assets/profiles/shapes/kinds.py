"""What each printed column holds."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise, takewhile
from typing import Literal

from strata_assets.profiles import words
from strata_assets.profiles.context.basis import find_basis
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.numbers import Figure, read_figures, read_value
from strata_assets.profiles.shapes.layout import Layout, Line
from strata_assets.profiles.shapes.rows import NUMERIC_SHARE
from strata_assets.profiles.units import read_unit_cell, split_unit
from strata_assets.profiles.words import one_line

type Kind = Literal["empty", "text", "code", "date", "period", "unit", "note", "value"]
"""code: numbers that name a row and measure nothing. date: a day that describes its row. period: when its row is."""

SAMPLE = 300  # cells of a column, evenly spaced, that decide its kind
_ANY_YEAR = re.compile(r"(?:1[6-9]|20)\d\d ?[*prfe]{0,3}")
_YEAR_SPAN = re.compile(r"(?:19|20)\d\d(?: ?[-–,/&] ?(?:19|20)?\d\d)*|(?i:n/?a)|-")
QUARTERS = ("I", "II", "III", "IV")
_SHORT_CODE = re.compile(r"\d\d? ?[^\W\d]?")
_ABBREVIATED = re.compile(r"[A-Z]{1,5}(?: ?[=:] ?[\d.,]+)?")
_NUMERIC_DATE = re.compile(r"(?<![\d/.-])\d{1,4}([/.-])\d\d?\1(?:\d{4}|\d\d?)(?![\d/])")
_IDENTIFIES = words.Words("\\w+_(?:number|no|cent(?:re|er))\\W?$ invoice account voucher")
_LETTERED = re.compile(r"\d\d?[a-c]")
_OUTLINE_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,2})*\.?")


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
        if kind == "value" and has_later_numbers and _counts_off(texts, columns[at + 1 :], header, reader):
            kind = "code"
        if kind == "code" and not is_first and _is_this_periods(at, columns, layout):
            kind = "value"
        kinds.append(kind)
    if (kinds[0] in ("code", "value") and _numbers_the_lines(columns, kinds)) or _is_outline(columns[0], kinds):
        kinds[0] = "note"
    for at in range(kinds.index("value") + 1 if "value" in kinds else len(kinds), len(kinds)):
        is_labels = (
            kinds[at] == "code" and at < len(kinds) - 1 and columns[at] in columns[:at] and not layout.headers[0][at]
        )
        if is_labels or (kinds[0] in ("note", "code") and len(columns[0]) > 3 and columns[at] == columns[0]):
            kinds[at] = "empty"  # the labels again, beside a second group of columns
            layout.framing += (cell for line in layout.lines if (cell := line.cells[at]))
    if kinds.count("value") > 2 and kinds[1] == "value" and _are_bounds(lines):
        kinds[:2] = ["code", "code"]
    _merge_repeated_steps(kinds, layout)
    values = [at for at, kind in enumerate(kinds) if kind == "value"]
    if all(text in "xX" for at in values for text in columns[at]):
        return ["text" if kind == "value" else kind for kind in kinds]  # ticks, with no number to stand in for
    if len(values) > 1 and set(kinds) <= {"value", "empty"} and _are_keys(columns[values[0]]):
        kinds[values[0]] = "code"
    return kinds


def _are_bounds(lines: list[Line]) -> bool:
    """ "From" and "To" in two columns: each band starts where the one before it ends."""
    ends = [[re.sub(r"\D", "", cell.text)[:18] if cell else "" for cell in line.cells[:2]] for line in lines]
    links = sum(bool(to and since) and 0 <= int(since) - int(to) <= 1 for (_, to), (since, _) in pairwise(ends))
    return links >= max(3, len(lines) / 2) and all(int(since) < int(to) for since, to in ends if since and to)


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


def _is_this_periods(at: int, columns: list[list[str]], layout: Layout) -> bool:
    """Under "Week", before "Cumulative", stand the week's cases, unless the numbers only go up."""
    own, following = ([*(cell.text for cell in over[-1:]), ""][0] for over in [*layout.headers[0], []][at : at + 2])
    numbers = [int(text) for text in columns[at] if text.isdecimal() and len(text) < 10]
    return words.POSITION.are(own) and words.STOCK.within(following) and numbers != sorted(numbers)


def _numbers_the_lines(columns: list[list[str]], kinds: list[Kind]) -> bool:
    """1, 2, 3 beside the real labels. A line's number may change from one issue to the next."""
    texts, following = columns[0], next((at for at in range(1, len(kinds)) if kinds[at] != "empty"), 0)
    has_labels = kinds[following] == "text" or (kinds[following] == "code" and _are_chained(columns[following]))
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


def _are_keys(texts: list[str]) -> bool:
    """A table with no labels is looked up by its first column, if that is in order or holds short codes."""
    if len(set(texts)) == len(texts) > 2 and all(map(_SHORT_CODE.fullmatch, texts)):
        return True
    numbers = [figures[0].point or figures[0].comma or 0 for text in texts if (figures := read_figures(text))]
    return len(set(numbers)) == len(numbers) > 4 and numbers in (sorted(numbers), sorted(numbers, reverse=True))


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
        return "code" if _are_codes(texts, figures, header, is_first and in_stub, in_stub) else "value"
    if _are_dates(texts, reader):
        return "date"
    if in_stub and (_are_periods(texts, reader) or _open_with_years(texts)):
        return "period"
    is_measured = words.LIMIT.within(header) or words.COUNT.within(header)
    may_hold_values = not is_first and (not in_stub or is_measured)
    if may_hold_values and _numeric_share(texts, read_value) >= (0.3 if is_measured else NUMERIC_SHARE):
        return "value"
    return "unit" if not is_first and _are_units(texts, header) else "text"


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
    units = sum(read_unit_cell(text) is not None for text in sample)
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


def _are_codes(texts: list[str], figures: list[Figure], header: str, leads: bool, in_stub: bool) -> bool:
    numbers = [figure for figure in figures if figure.is_number]
    if not numbers:
        return False
    # Some bulletins print their counts to two digits: 00, 04, 12.
    are_padded = not leads and not words.CODE.within(header) and not any(text[:1] == "0" and text[2:] for text in texts)
    are_padded = are_padded and ("00" in texts or (len(set(texts)) < len(texts) and texts != sorted(texts)))
    if not are_padded and sum(figure.zero_led for figure in numbers) >= max(1, len(numbers) / 20):
        return True
    if sum(bool(_LETTERED.fullmatch(text)) for text in texts) > max(2, len(texts) / 2):
        return True  # so many are no note marks
    are_plain = all(text.isdecimal() for text in texts if read_figures(text))
    is_counted = words.COUNT.within(header) and not words.CODE.within(header)
    if words.CODE.within(header) and (are_plain or words.CODE.are(header)):
        return True
    is_numbered = _IDENTIFIES.within(header) or (header.endswith(" #") and not is_counted)
    if are_plain and is_numbered and len(set(map(len, texts))) == 1 and len(texts[0]) > 3:
        return True
    if are_plain and words.PLACE.are(header) and not words.ACCOUNT.within(header) and max(map(len, texts)) < 3:
        return True  # numbered regions
    if in_stub and words.POSITION.are(header) and (leads or words.slug(header) != "no") and not split_unit(header)[0]:
        return True
    if in_stub and _are_chained(texts):
        return True
    are_bands = sum(figure.role == "low" or bool(figure.qualifier) for figure in numbers) >= len(texts) / 2
    if not leads or len(texts) < 2:
        are_spans = any(figure.affix.endswith(("years", "months", "weeks", "days")) for figure in numbers)
        return in_stub and are_bands and (are_spans or len(set(texts)) <= len(texts) / 2)
    are_outline = all(_OUTLINE_NUMBER.fullmatch(text) for text in texts) and any(text.endswith(".") for text in texts)
    steps = {b.point - a.point for a, b in pairwise(numbers) if a.point is not None and b.point is not None}
    are_even = len(numbers) > 4 and len(steps) == 1 and 0 not in steps
    return (
        are_bands
        or are_outline
        or are_even
        or (are_plain and not is_counted and (not header or words.POSITION.within(header)))
    )


def _are_chained(texts: list[str]) -> bool:
    """Bands, each of which starts where the one before it ends."""
    ranges = [[one.point or one.comma or 0 for one in ends] for ends in map(read_figures, texts) if len(ends) == 2]
    links = sum(0 <= after[0] - before[1] <= 1 for before, after in pairwise(ranges))
    return links >= max(3, len(texts) / 2)


def _counts_off(texts: list[str], later: list[list[str]], header: str, reader: PeriodReader) -> bool:
    """Small whole numbers that go up or down by one, as steps and ranks do, before the real values."""
    steps = [int(text) for text in texts if text.isdecimal() and len(text) <= 4]
    if len(steps) < max(3, 0.7 * len(texts)) or words.COUNT.within(header) or reader.find(header).parts:
        return False
    by_one = sum(abs(a - b) == 1 for a, b in pairwise(steps))
    following = [text for text in next((texts for texts in later if texts), []) if read_figures(text)]
    is_dwarfed = bool(following) and min(map(len, following)) >= 5 and max(steps) < 100
    return by_one >= (0.5 if is_dwarfed else 0.9) * (len(steps) - 1) and (is_dwarfed or len(steps) > 5)
