"""Decides by evidence what a point, a comma and brackets mean: from the column, the table, then the document."""

import re
from collections import Counter
from collections.abc import Iterable

from strata_assets.profiles.numbers import FALLING, Figure, read_figures

CLEAR_MAJORITY = 4  # to one: a misprint or a misread mark does not unsettle a column
_NUMBER_IN_PROSE = re.compile(r"(?<![\w.,])\d{1,3}(?:[.,]\d+)+(?= ?(?:%|[a-zà-ÿ]{3}))")

type Votes = Counter[str]


def count_votes(figures: Iterable[Figure]) -> Votes:
    """Only a figure that is well formed under one decimal mark alone is evidence: 3.5 or 1.234.567, not 1.234."""
    return Counter("." if one.comma is None else "," for one in figures if (one.point is None) != (one.comma is None))


def prose_votes(prose: str) -> Votes:
    return count_votes(figure for text in _NUMBER_IN_PROSE.findall(prose) for figure in read_figures(text))


def winner(votes: Votes) -> str | None:
    for mark, rival in (".,", ",."):
        if votes[mark] and votes[mark] >= CLEAR_MAJORITY * votes[rival]:
            return mark
    return None


def proven_mark(figures: list[Figure]) -> str | None:
    """One misprinted $86,5555 does not turn a page of $47,796 into fractions."""
    votes = count_votes(figures)
    mark = winner(votes)
    fractions = sum(is_ambiguous(one) and ((one.point or 0) < (one.comma or 0)) == (mark == ".") for one in figures)
    return mark if mark and fractions <= CLEAR_MAJORITY * votes[mark] else None


def column_mark(figures: list[Figure], table_mark: str | None) -> str | None:
    """None where the column itself mixes both marks."""
    votes = count_votes(figures)
    is_mixed = min(votes["."], votes[","]) > 1 and not winner(votes)
    bare = sum(one.point is not None and one.point == one.comma and one.point >= 10 for one in figures)
    by_shape = mark_by_shape(figures) if bare > 1 and not votes else None
    own = proven_mark(figures)
    if own and table_mark not in (None, own) and votes[own] == 1 and sum(map(is_ambiguous, figures)) > 2:
        own = None  # one misread figure does not set a column against its table
    return None if is_mixed else own or by_shape or table_mark


def is_ambiguous(figure: Figure) -> bool:
    return figure.point is not None and figure.comma is not None and figure.point != figure.comma


def mark_by_money(figures: Iterable[Figure]) -> str | None:
    """Prices such as $3.459 have three decimals. Sums such as $47,796 do not."""
    return mark_of_sums([one for one in figures if one.affix in ("$", "€", "£")])


def mark_of_sums(figures: list[Figure]) -> str | None:
    """For salaries and counts, which have no three decimals either."""
    sums = list(filter(is_ambiguous, figures))
    are_large = sum(min(one.point or 0, one.comma or 0) >= 10 for one in sums) > max(2, len(sums) / 2)
    return _grouping_mark(sums) if are_large else None


def mark_by_shape(figures: list[Figure]) -> str | None:
    """A table that prints 812 beside 1.234 groups its thousands: decimals would be printed on both."""
    has_bare = any(one.point is not None and one.point == one.comma for one in figures)
    return _grouping_mark([one for one in figures if is_ambiguous(one)]) if has_bare else None


def _grouping_mark(ambiguous: list[Figure]) -> str | None:
    """The decimal mark under which these are all whole numbers."""
    if any(min(one.point or 0, one.comma or 0) >= 1000 for one in ambiguous):
        return None  # 1,234.567 has decimals everywhere but in Austria
    return winner(Counter("." if (one.point or 0) > (one.comma or 0) else "," for one in ambiguous))


def locale_mark(locale: str | None) -> str | None:
    from babel.numbers import get_decimal_symbol

    return None if locale is None else "," if get_decimal_symbol(locale) == "," else "."


def brackets_are_negative(column: list[Figure], table_prints_minus: bool, table_mixes_brackets: bool) -> bool:
    """Brackets are a sign where they come and go. On a whole column, or beside a minus, they mark an aside."""
    numbers = [one for one in column if one.is_number]
    if any(one.role == "second" for one in numbers):
        return False
    if any(one.minus for one in numbers):
        return any(one.bracketed and one.affix for one in numbers)
    if all(one.bracketed for one in numbers):
        return not table_prints_minus and (table_mixes_brackets or len(numbers) <= 2 or any(n.affix for n in numbers))
    return True


def brackets_follow_arrows(column: list[Figure], table: list[Figure], *, is_change: bool) -> bool:
    """In "▲ (2)" the arrow gives the direction, and the brackets an aside. Only "▼ (2.5)" may be a fall."""
    if not (pointed := [one for one in column if one.arrow and one.bracketed]):
        return False
    are_counts = not is_change and all(not one.affix and one.point == one.comma for one in pointed)
    return are_counts or any(one.bracketed and one.arrow and one.arrow not in FALLING for one in table)
