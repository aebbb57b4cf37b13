"""A line of accounts is reworded as its figures change sign: "Net gain", "Net loss", "Net gain (loss)"."""

import re
from itertools import pairwise, product
from typing import NamedTuple

from strata_assets.matches.names import read_name
from strata_assets.matches.words import DOWNWARD, OPPOSITES, UPWARD, words

_NEGATIVE_FIRST = re.compile(r"\((\w+(?: in| for| from)?)\)[ /]*(\w+(?: by)?)")


class Signed(NamedTuple):
    rest: frozenset[str]  # the words that do not depend on its sign
    signs: frozenset[str]
    direction: int  # 1 where a positive figure is a gain, -1 where it is a loss, and 0 where it may be either
    is_two_sided: bool


def read_signed(text: str, sign: int) -> Signed | None:
    """`sign` is that of the line's figures, or 0 where they have both."""
    name = read_name(text)
    said = [word for word, after in pairwise([*name.words, ""]) if (word, after) != ("income", "tax")]
    signs = [word for word in said if word in UPWARD or word in DOWNWARD]
    if not (main := next((word for word in signs if word not in name.asides), None)):
        return None
    is_two_sided = not name.asides.isdisjoint(DOWNWARD if main in UPWARD else UPWARD)
    direction = 1 if main in UPWARD else -1
    if sign < 0 and not is_two_sided:  # an "Income" with a minus may be a loss, or stand among costs
        direction = 0 if main in UPWARD else 1
    return Signed(frozenset(said).difference(signs), frozenset(signs), direction, is_two_sided)


def are_one_line(a: Signed | None, b: Signed | None) -> bool:
    """Interest income and interest expense are two lines, unless each is net of the other."""
    if not a or not b or a.rest != b.rest or are_reversed(a, b):
        return False
    if a.is_two_sided or b.is_two_sided:
        return not a.signs.isdisjoint(b.signs)
    are_opposite = not OPPOSITES.isdisjoint((*product(a.signs, b.signs), *product(b.signs, a.signs)))
    return are_opposite and a.direction == b.direction and "net" in a.rest


def are_reversed(a: Signed | None, b: Signed | None) -> bool:
    return bool(a and b and a.direction * b.direction < 0 and (a.is_two_sided or b.is_two_sided))


def positive_first(text: str) -> str:
    """A name has no brackets, so it must open with what a positive figure is: "(Gains) losses" are losses."""

    def turned(found: re.Match[str]) -> str:
        said = {*words(found[1]), *words(found[2])}
        return found[0] if said.isdisjoint(UPWARD) or said.isdisjoint(DOWNWARD) else f"{found[2]} ({found[1]})"

    return _NEGATIVE_FIRST.sub(turned, text)
