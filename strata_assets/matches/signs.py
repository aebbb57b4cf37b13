"""A line of accounts is reworded as its figures change sign: "Net gain", "Net loss", "Net gain (loss)"."""

from itertools import pairwise
from typing import NamedTuple

from strata_assets.matches.names import read_name
from strata_assets.matches.words import DOWNWARD, UPWARD


class Signed(NamedTuple):
    rest: frozenset[str]  # the words that do not depend on its sign
    direction: int  # 1 where a positive figure is a gain, and -1 where it is a loss
    is_two_sided: bool


def read_signed(text: str, sign: int) -> Signed | None:
    """`sign` is that of the line's figures, or 0 where they have both."""
    name = read_name(text)
    said = [word for word, after in pairwise([*name.words, ""]) if (word, after) != ("income", "tax")]
    signs = [word for word in said if word in UPWARD or word in DOWNWARD]
    if not (main := next((word for word in signs if word not in name.asides), None)):
        return None
    is_two_sided = not name.asides.isdisjoint(DOWNWARD if main in UPWARD else UPWARD)
    direction = (1 if main in UPWARD else -1) * (1 if is_two_sided else sign or 1)
    return Signed(frozenset(said).difference(signs), direction, is_two_sided)


def are_one_line(a: Signed | None, b: Signed | None) -> bool:
    """Interest income and interest expense are two lines, unless each is net of the other."""
    if not a or not b or (a.rest, a.direction) != (b.rest, b.direction):
        return False
    return a.is_two_sided or b.is_two_sided or "net" in a.rest


def are_reversed(a: Signed | None, b: Signed | None) -> bool:
    return bool(a and b and a.direction != b.direction and (a.is_two_sided or b.is_two_sided))
