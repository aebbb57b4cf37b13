"""Cutting lines of words into phrases."""

from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import pairwise

from strata_assets.documents.layout.pages.content import Word
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.pages.scripts import UNSPACED
from strata_assets.documents.layout.text.kinds import (
    ARROW,
    BULLET,
    CURRENCY,
    CURRENCY_SIGNS,
    Kind,
    kind_of,
    may_be_one_number,
)
from strata_assets.documents.layout.text.lines import SPACE, group_lines
from strata_assets.documents.layout.text.phrases import Phrase

# In font sizes.
NARROWEST_GUTTER = 0.15
PLAIN_SPACE = 0.35
WIDEST_SPACE = 0.75
DEEPEST_OVERLAP = 0.5
WIDEST_UNPRINTED_SPACE = 0.5
WIDEST_THOUSANDS_SPACE = 0.62  # a space of a typewriter font
WIDEST_JUSTIFIED_SPACE = 2.5
FURTHEST_SIGN = 30
WIDEST_SPREAD = 3.2  # between the ideographs of a label that is spread over its cell

UNPRINTED = 0.25  # the largest share of a page's spaces, where its writer prints them
FEWEST_ALIGNED = 3  # different texts that start at one place
NUMBER_ENDS = frozenset("0123456789٠١٢٣٤٥٦٧٨٩%)")


def find_phrases(words: list[Word], rulings: Rulings) -> list[Phrase]:
    """Cut lines of upright words at wide gaps, leaders and rulings, and between numbers."""
    found = []
    # Where the writer prints its spaces, a gap that has none is most likely between cells.
    widest_gap = WIDEST_UNPRINTED_SPACE if 4 * sum([word.spaced for word in words]) > len(words) else WIDEST_SPACE
    for line in group_lines(words):
        walls = rulings.walls_at((line[0].top + line[0].bottom) / 2)
        runs = _runs(_untangled(line), walls, widest_gap)
        runs = [line] if len(runs) > 4 and not walls and _is_justified(line) else _attach_signs(runs, walls)
        found += [run for run in runs if not run[0].leader or not all(word.leader for word in run)]
    return list(map(Phrase, _cut_at_narrow_gutters(_cut_at_unprinted_spaces(found))))


def _cut_at_unprinted_spaces(runs: list[list[Word]]) -> list[list[Word]]:
    """Where all spaces are printed, a gap that has none parts two cells if others start at the same place."""
    gaps = [
        (run, at)
        for run in runs
        for at in range(1, len(run))
        if not run[at - 1].spaced and run[at].x0 - run[at - 1].x1 > NARROWEST_GUTTER * run[at].size
        if run[at].text[0].isalnum() and not (run[at].mark or run[at - 1].mark or run[at - 1].leader)
        if run[at - 1].text[-1].isalnum() and not UNSPACED.search(run[at - 1].text[-1] + run[at].text[0])
        if not may_be_one_number(run[at - 1].text, run[at].text) and run[at].start is not None
    ]
    if not gaps or len(gaps) > UNPRINTED * (sum(map(len, runs)) - len(runs)):
        return runs
    starts = Counter([round(run[0].x0) for run in runs] + [round(run[at].x0) for run, at in gaps])
    cuts = defaultdict(list)
    for run, at in gaps:
        if starts[round(run[at].x0)] >= FEWEST_ALIGNED:
            cuts[id(run)].append(at)
    return [run[start:end] for run in runs for start, end in pairwise([0, *cuts[id(run)], len(run)])]


def _cut_at_narrow_gutters(runs: list[list[Word]]) -> list[list[Word]]:
    """A spreadsheet sets numbers and dates flush right and the next cell's text flush left, almost touching."""
    aligned = defaultdict(list)
    for run in runs:
        if (
            len(run) > 1
            and run[0].text[-1] in NUMBER_ENDS
            and not run[1].mark
            and kind_of(run[0].text) is not Kind.TEXT
        ):
            gap = (run[1].x0 - run[0].x1) / run[0].size
            if gap > (PLAIN_SPACE if run[0].spaced else SPACE) and run[1].text[0].isalnum():
                aligned[round(run[1].x0)].append(run)
    cut: set[int] = set()
    for held in aligned.values():
        names = {run[1].text for run in held if run[1].text[0].isupper()}
        are_dates = all(len(run[0].text) >= len("1/1/2020") and kind_of(run[0].text) is Kind.PERIOD for run in held)
        if len(names) >= FEWEST_ALIGNED and (are_dates or len({len(run[0].text) for run in held}) > 1):
            cut.update(map(id, held))
    return [part for run in runs for part in ((run[:1], run[1:]) if id(run) in cut else (run,))] if cut else runs


def _is_justified(line: list[Word]) -> bool:
    """Whether the line is a sentence whose spaces were all stretched alike."""
    if 2 * sum(word.text.islower() for word in line) <= len(line):
        return False
    gaps = sorted((right.x0 - left.x1) / right.size for left, right in pairwise(line))
    return gaps[-1] < WIDEST_JUSTIFIED_SPACE and gaps[-1] - gaps[1] < 0.12


def _untangled(line: list[Word]) -> list[Word]:
    """Text that overflows into the next cell is told from that cell's by the order in which it was drawn."""
    for before, word in pairwise(line):
        if word.x0 < before.x1 - word.size / 2 and not (word.leader or before.leader):
            return sorted(line, key=lambda one: one.start or 0)
    return line


def _runs(line: list[Word], walls: list[float], widest_gap: float) -> list[list[Word]]:
    run = [line[0]]
    runs = [run]
    for before, word in pairwise(line):
        gap = (word.x0 - before.x1) / (max(before.size, word.size))
        if word.leader:
            apart = False
        elif not -DEEPEST_OVERLAP < gap < (WIDEST_SPACE if before.spaced else widest_gap) or before.leader:
            apart = True
        else:
            apart = (
                (before.text[-1] in NUMBER_ENDS and _are_two_numbers(before, word, gap, widest_gap))
                or (gap > WIDEST_UNPRINTED_SPACE and _is_number_apart(run, word))
                or (bool(walls) and _is_walled(before, word, walls))
            )
        if apart:
            runs.append(run := [])
        run.append(word)
    return runs


def _is_walled(left: Word, right: Word, walls: list[float]) -> bool:
    is_spaced = left.spaced and right.x0 - left.x1 < PLAIN_SPACE * left.size
    if (
        is_spaced
        and (right.start or 0) - (left.end or 0) in (0, 1, 2)
        and not (left.text[-1].isdigit() or right.text[0].isdigit())
    ):
        return False  # text that runs over a ruling
    overflow = left.size / 4 if left.spaced else (left.x1 - left.x0) / 2
    return bisect_left(walls, left.x1 - overflow) < bisect_left(walls, right.x0 + right.size / 4)


def _are_two_numbers(left: Word, right: Word, gap: float, widest_gap: float) -> bool:
    if left.mark or right.mark:
        return False
    if ARROW.fullmatch(right.text):
        return gap > SPACE
    if gap < PLAIN_SPACE:
        return False
    if kind_of(left.text) is Kind.TEXT or kind_of(right.text) not in (Kind.NUMBER, Kind.PERIOD):
        return bool(CURRENCY.fullmatch(right.text)) and kind_of(left.text) is Kind.NUMBER
    if gap > (WIDEST_THOUSANDS_SPACE if left.spaced else min(widest_gap, WIDEST_THOUSANDS_SPACE - SPACE)):
        return True
    return not (right.text[0] in "([" or may_be_one_number(left.text, right.text))


def _is_number_apart(run: list[Word], word: Word) -> bool:
    """Whether a gap between a number and text is clearly wider than a space."""
    left, gap = run[-1], word.x0 - run[-1].x1
    if may_be_one_number(left.text, word.text):
        return False
    if len(run) > 1:
        return kind_of(word.text) is Kind.NUMBER and gap > 1.6 * (left.x0 - run[-2].x1) > 0
    is_typewritten = (
        abs(gap - (word.x1 - word.x0) / len(word.text)) + abs(gap - (left.x1 - left.x0) / len(left.text)) < 0.05
    )
    return kind_of(left.text) is Kind.NUMBER and left.text[-1] != "." and not is_typewritten


def _attach_signs(runs: list[list[Word]], walls: list[float]) -> list[list[Word]]:
    """Give a currency sign or a bullet to what follows it, and a closing sign to what it closes."""
    joined = [runs[0]]
    for run in runs[1:]:
        left, right = joined[-1][-1], run[0]
        has_sign = not (left.text[-1].isascii() and left.text[-1].isalnum() and right.text[0].isalnum())
        if (has_sign or left.mark or right.mark) and _belong_together(joined[-1], run, is_ruled=len(walls) > 2):
            is_sign = left.text[-1] in CURRENCY_SIGNS
            if is_sign or not any(left.x1 < wall < right.x0 for wall in walls):
                joined[-1] += run
                continue
        joined.append(run)
    return joined


def _belong_together(left: list[Word], right: list[Word], *, is_ruled: bool) -> bool:
    gap = (right[0].x0 - left[-1].x1) / left[-1].size
    if all(len(word.text) == 1 and UNSPACED.match(word.text) and word.text.isalpha() for word in (*left, *right)):
        return gap >= 0 and (is_ruled or gap < WIDEST_SPREAD)
    if len(left) == 1 and left[0].spaced and UNSPACED.fullmatch(left[0].text.lstrip("(（")):  # "(自" and its date
        return 0 <= gap < 1.1 and kind_of(right[0].text) is Kind.TEXT
    if len(left) == 1 and CURRENCY.fullmatch(left[0].text):
        reach = FURTHEST_SIGN if left[0].text[-1] in CURRENCY_SIGNS else 3
        is_amount = kind_of(right[0].text) is not Kind.TEXT and right[0].text[0] not in f"{CURRENCY_SIGNS}%"
        return 0 <= gap < reach and is_amount
    if len(left) == 1 and (BULLET.fullmatch(left[0].text) or left[0].mark):
        return 0 <= gap < 4 and kind_of(right[0].text) is Kind.TEXT
    if len(right) == 1 and (right[0].text in ("%", ")", ")%", "%)") or right[0].mark):
        return 0 <= gap < 1.5 and kind_of(left[-1].text) is Kind.NUMBER
    return False
