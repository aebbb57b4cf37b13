"""Raised footnote marks, which must never become digits of the number that they touch."""

import re
import unicodedata
from collections import defaultdict
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from strata_assets.documents.layout.pages.content import ASCENT, Word

LONGEST_MARK = 8  # characters, as in "(1),(2)"
# In sizes of the text that carries the mark.
LARGEST_MARK = 0.9
LEAST_RAISE = 0.15
MOST_RAISE = 0.75
REACH = 0.7

SUPERSCRIPTS = str.maketrans("0123456789-−–+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺")
# Raised text that belongs to its word: ordinals, degrees, trade marks.
SUFFIX = re.compile(r"st|nd|rd|th|er|re|ème|[ºª°®™]|TM|SM")
POWER = re.compile(r"[-−–+]?\d{1,2}")
POWER_BASE = re.compile(r"(?<![^\W\d])(?:[kcdmµμN]?m|ft|yd|mi|[Rrχ])$")
TIMES_TEN = re.compile(r"[x×·*]10$")
SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹]")
_RAISED = "[⁰¹²³⁴-⁹⁽⁾]+"
MARK_AFTER = re.compile(rf"(.*(?:[0-9][%)]?|[a-zß-ÿ]{{2}}(?<=[^\W\d]{{3}})))({_RAISED}(?:[,˒]{_RAISED})*\)?)")
MARK_BEFORE = re.compile(rf"({_RAISED})([-−]?[0-9][0-9.,]*%?)")


def flag_marks(words: list[Word]) -> list[Word]:
    """Flag the upright words that are marks. A power stays in its text, in superscript digits."""
    if SUPERSCRIPT.search("".join([word.text for word in words])):
        words = [part for word in words for part in _split_superscript(word)]
    levels: dict[tuple[int, float], list[Word]] = defaultdict(list)
    for (top, bottom, size), run in groupby(words, attrgetter("top", "bottom", "size")):
        levels[round(top + ASCENT * (bottom - top)), round(size, 1)] += run
    sizes: dict[int, list[float]] = defaultdict(list)
    for baseline, size in levels:
        sizes[baseline].append(size)
    for (baseline, size), small in levels.items():
        hosts = [
            host
            for below in range(baseline + 1, baseline + 2 + int(size))
            for other in sizes.get(below, ())
            if size <= other and below - baseline <= MOST_RAISE * other + 1
            for host in levels[below, other]
        ]
        if hosts:
            _flag_level(small, hosts)
    return words


def _baseline(word: Word) -> float:
    return word.top + ASCENT * (word.bottom - word.top)


def _flag_level(small: list[Word], hosts: list[Word]) -> None:
    """Flag the marks among words of one size and height, and lower each to the line that carries it."""
    carried: tuple[Word, Word] | None = None
    for word in small:
        if len(word.text) > LONGEST_MARK or word.text in "$€£%":
            continue
        reach = 4 * hosts[0].size
        near = [one for one in hosts if one.x0 - reach < word.x1 and word.x0 < one.x1 + reach]
        lower = [one for one in near if LEAST_RAISE < (_baseline(one) - _baseline(word)) / one.size < MOST_RAISE]
        before = next((one for one in lower if _carries(one, word, word.x0 - one.x1)), None)
        host = before or next((one for one in lower if _carries(one, word, one.x0 - word.x1)), None)
        if not host and carried and 0 <= word.x0 - carried[0].x1 < word.size / 2:
            host = carried[1]
        if not host:
            continue
        if before and _is_power(word, before, lower):
            word.text, word.x0, before.spaced = word.text.translate(SUPERSCRIPTS), before.x1, False
        else:
            word.mark = not SUFFIX.fullmatch(word.text)
        word.top, word.bottom, carried = host.top, host.bottom, (word, host)


def _carries(host: Word, word: Word, gap: float) -> bool:
    """A mark as large as its text has to touch the end of it."""
    if word.size <= LARGEST_MARK * host.size:
        return -0.3 < gap / host.size < REACH
    is_well_raised = _baseline(host) - _baseline(word) > 2 * LEAST_RAISE * host.size
    return is_well_raised and word.x0 > host.x0 and abs(gap) < 0.12 * host.size and len(word.text) <= 3


def _is_power(word: Word, host: Word, line: list[Word]) -> bool:
    if not POWER.fullmatch(word.text):
        return False
    if word.text in ("2", "3") and POWER_BASE.search(host.text):
        return True
    lead = "".join(one.text for one in line if 0 <= host.x1 - one.x1 < 3 * host.size)
    return bool(TIMES_TEN.search(lead)) or (not word.text[0].isdigit())


def _split_superscript(word: Word) -> tuple[Word, ...]:
    """Part a number or a word from a mark that is printed in superscript characters."""
    after = MARK_AFTER.fullmatch(word.text)
    found = after or MARK_BEFORE.fullmatch(word.text)
    if not found or TIMES_TEN.search(found[1]):
        return (word,)
    left, right = found.groups()
    weight = len(left) * (1.5 if after else 1 / 1.5)  # a superscript is narrower
    edge = word.x0 + (word.x1 - word.x0) * weight / (weight + len(right))
    cut = word.end and word.end - len(right)
    parts = replace(word, text=left, x1=edge, end=cut), replace(word, text=right, x0=edge, start=cut)
    mark = parts[bool(after)]
    mark.text, mark.mark = unicodedata.normalize("NFKC", mark.text), True
    return parts
