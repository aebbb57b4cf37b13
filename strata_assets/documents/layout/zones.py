"""Cutting a page at the gutters beside its columns of prose."""

from bisect import bisect_left

from strata_assets.documents.layout.content import bounds
from strata_assets.documents.layout.kinds import Kind
from strata_assets.documents.layout.phrases import Phrase
from strata_assets.documents.layout.rulings import Rulings

PROSE_WORDS = 5
PROSE_WIDTH = 13  # font sizes
PROSE_LINES = 3
LINE_PITCH = 1.9  # font sizes, at most


def is_prose(phrase: Phrase) -> bool:
    return phrase.width > PROSE_WIDTH * phrase.size and (len(phrase.words) >= PROSE_WORDS or not phrase.text.isascii())


def split_zones(phrases: list[Phrase], rulings: Rulings) -> list[list[Phrase]]:
    """The phrases in zones, in reading order. No table lies in two zones."""
    phrases = sorted(phrases, key=lambda phrase: phrase.middle)
    middles = [phrase.middle for phrase in phrases]
    for paragraph in sorted(_paragraphs(phrases), key=len, reverse=True):
        x0, top, x1, bottom = bounds(paragraph)
        level = phrases[bisect_left(middles, top) : bisect_left(middles, bottom)]
        right, left = [one for one in level if one.x0 > x1], [one for one in level if one.x1 < x0]
        for beside, x in ((right, min([one.x0 for one in right], default=0) - 2), (left, x0 - 2)):
            if _is_other_column(paragraph, beside) and (parts := _cut(phrases, x, top, bottom, rulings)):
                return [zone for part in parts if part for zone in split_zones(part, rulings)]
    return [phrases]


def _paragraphs(phrases: list[Phrase]) -> list[list[Phrase]]:
    """Stacks of long lines of about one width, which mostly go on from the line before."""
    stacks: list[list[Phrase]] = []
    for phrase in filter(is_prose, phrases):
        for stack in reversed(stacks[-4:]):
            last = stack[-1]
            is_next = 0 < phrase.middle - last.middle < LINE_PITCH * phrase.size
            if is_next and abs(phrase.x0 - last.x0) < 2.5 * phrase.size and abs(phrase.x1 - last.x1) < last.width / 4:
                stack.append(phrase)
                break
        else:
            stacks.append([phrase])
    return [
        stack
        for stack in stacks
        if len(stack) >= PROSE_LINES
        and 2 * sum(not one.words[0].text[0].isupper() and one.words[0].text[0].isalpha() for one in stack[1:])
        >= len(stack) - 1
    ]


def _is_other_column(paragraph: list[Phrase], beside: list[Phrase]) -> bool:
    """A wrapped cell has beside it a label or figures on one of its lines; another column has much more."""
    heights = {round(phrase.middle / phrase.size) for phrase in beside}
    has_words = sum(phrase.kind is Kind.TEXT and len(phrase.text) > 3 for phrase in beside) >= 2
    return has_words and len(heights) >= max(2, 0.6 * len(paragraph))


def _cut(phrases: list[Phrase], x: float, top: float, bottom: float, rulings: Rulings) -> list[list[Phrase]] | None:
    """Above, left of, right of and below the gutter at x, which is followed up and down until something crosses it."""
    crossings = [(one.top, one.bottom) for one in phrases if one.x0 < x < one.x1]
    crossings += [(rule.at, rule.at) for rule in rulings.horizontals if rule.start < x - 20 and x + 20 < rule.end]
    if any(top < end and start < bottom for start, end in crossings):
        return None
    ceiling = max((end for _, end in crossings if end <= top), default=-1e9)
    floor = min((start for start, _ in crossings if start >= bottom), default=1e9)
    level = [one for one in phrases if ceiling < one.middle < floor]
    left, right = [one for one in level if one.centre < x], [one for one in level if one.centre >= x]
    if not all(any(is_prose(one) for one in side) for side in (left, right)) and min(len(left), len(right)) < 8:
        return None
    above, below = [one for one in phrases if one.middle <= ceiling], [one for one in phrases if one.middle >= floor]
    return [above, left, right, below]
