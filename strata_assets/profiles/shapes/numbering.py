"""Columns of numbers that name their rows and measure nothing: codes, steps, bands and line numbers."""

import re
from itertools import pairwise

from strata_assets.profiles import words
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.numbers import Figure, read_figures
from strata_assets.profiles.shapes.layout import Layout, Line
from strata_assets.profiles.units import split_unit

_SHORT_CODE = re.compile(r"\d\d? ?[^\W\d]?")
_IDENTIFIES = words.Words("\\w+_(?:number|no|cent(?:re|er))\\W?$ invoice account voucher")
_LETTERED = re.compile(r"\d\d?[a-c]")
_OUTLINE_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,2})*\.?")


def are_bounds(lines: list[Line]) -> bool:
    """ "From" and "To" in two columns: each band starts where the one before it ends."""
    ends = [[re.sub(r"\D", "", cell.text)[:18] if cell else "" for cell in line.cells[:2]] for line in lines]
    links = sum(bool(to and since) and 0 <= int(since) - int(to) <= 1 for (_, to), (since, _) in pairwise(ends))
    return links >= max(3, len(lines) / 2) and all(int(since) < int(to) for since, to in ends if since and to)


def is_this_periods(at: int, columns: list[list[str]], layout: Layout) -> bool:
    """Under "Week", before "Cumulative", stand the week's cases, unless the numbers only go up."""
    own, following = ([*(cell.text for cell in over[-1:]), ""][0] for over in [*layout.headers[0], []][at : at + 2])
    numbers = [int(text) for text in columns[at] if text.isdecimal() and len(text) < 10]
    return words.POSITION.are(own) and words.STOCK.within(following) and numbers != sorted(numbers)


def are_keys(texts: list[str]) -> bool:
    """A table with no labels is looked up by its first column, if that is in order or holds short codes."""
    if len(set(texts)) == len(texts) > 2 and all(map(_SHORT_CODE.fullmatch, texts)):
        return True
    numbers = [figures[0].point or figures[0].comma or 0 for text in texts if (figures := read_figures(text))]
    return len(set(numbers)) == len(numbers) > 4 and numbers in (sorted(numbers), sorted(numbers, reverse=True))


def are_codes(texts: list[str], figures: list[Figure], header: str, leads: bool, in_stub: bool) -> bool:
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
    is_numbered = _IDENTIFIES.within(header) or (header.endswith(" #") and not (is_counted or header.endswith("s #")))
    if are_plain and is_numbered and len(set(map(len, texts))) == 1 and len(texts[0]) > 3:
        return True
    if are_plain and words.PLACE.are(header) and not words.ACCOUNT.within(header) and max(map(len, texts)) < 3:
        return True  # numbered regions
    if in_stub and words.POSITION.are(header) and (leads or words.slug(header) != "no") and not split_unit(header)[0]:
        return True
    if in_stub and are_chained(texts):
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


def are_chained(texts: list[str]) -> bool:
    """Bands, each of which starts where the one before it ends."""
    ranges = [[one.point or one.comma or 0 for one in ends] for ends in map(read_figures, texts) if len(ends) == 2]
    links = sum(0 <= after[0] - before[1] <= 1 for before, after in pairwise(ranges))
    return links >= max(3, len(texts) / 2)


def counts_off(texts: list[str], later: list[list[str]], header: str, reader: PeriodReader) -> bool:
    """Small whole numbers that go up or down by one, as steps and ranks do, before the real values."""
    steps = [int(text) for text in texts if text.isdecimal() and len(text) <= 4]
    if len(steps) < max(3, 0.7 * len(texts)) or words.COUNT.within(header) or reader.find(header).parts:
        return False
    by_one = sum(abs(a - b) == 1 for a, b in pairwise(steps))
    following = [text for text in next((texts for texts in later if texts), []) if read_figures(text)]
    is_dwarfed = bool(following) and min(map(len, following)) >= 5 and max(steps) < 100
    return by_one >= (0.5 if is_dwarfed else 0.9) * (len(steps) - 1) and (is_dwarfed or len(steps) > 5)
