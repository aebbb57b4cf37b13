"""Reasons why a link cannot integrate, whatever its weight. Weak signs do not add up to proof, but a reprint is one."""

import math
import re
from collections.abc import Callable, Mapping

from strata_assets.matches.names import contrast
from strata_assets.matches.pairs import Pair
from strata_assets.matches.values import level_ratio
from strata_assets.matches.words import DERIVATIONS, QUALIFIERS

type Weights = Mapping[str, float]  # by the name of the rule that gave each

_CONJUNCTION = re.compile(r",(?! (?:net|total|and)\b)|&|(?<=[a-z]{2})/(?=[a-z]{2})|\b(?:and|und|et)\b")
PROOF = 2.5  # the weight of one distinctive figure, reprinted
SAME_SLOT = 1.6
COSTS = frozenset({"expense", "cost", "tax", "development"})
ADJUSTING = frozenset({"non", "adjusted"})
NEAR_LEVEL = 4  # times; an abbreviation's values stay within this of the full name's


def said_otherwise(pair: Pair, _: Weights) -> str | None:
    """A mean becomes a median in the caption, or in the heading above, and the column's own name stays."""
    ours, theirs = (
        sorted(one.surroundings - other.surroundings - set(other.name.words))
        for one, other in ((pair.a, pair.b), (pair.b, pair.a))
    )
    derived = [[word for word in side if word in DERIVATIONS] for side in (ours, theirs)]
    if contrast(*derived):
        return f"one stands under “{derived[0][0]}” and the other under “{derived[1][0]}”"
    if any(derived) and pair.kinship.is_series and (level_ratio(pair.a, pair.b) or 1) > NEAR_LEVEL:
        return f"only one stands under “{max(derived)[0]}”, and their values are of different sizes"
    return None


def word_of_its_own(pair: Pair, _: Weights) -> str | None:
    """pH is not short for phosphate."""
    if pair.likeness.relation != "abbreviated" or pair.a.name.clipped or pair.b.name.clipped:
        return None
    if (level_ratio(pair.a, pair.b) or math.inf) > NEAR_LEVEL:
        return "a short name may be a word of its own, and their values do not show otherwise"
    return None


def qualified(pair: Pair, _: Weights) -> str | None:
    if telling := [word for word in sorted(pair.unshared) if _narrows(word, pair)]:
        return f"only one of them says “{telling[0]}”, and no reprint shows that it makes no difference"
    return None


def lists_more(pair: Pair, _: Weights) -> str | None:
    """ "Selling, general and administrative" covers more than "general and administrative"."""
    ours, theirs = (len(_CONJUNCTION.findall(one.gist)) for one in (pair.a, pair.b))
    if pair.likeness.relation == "narrower" and pair.unshared - {"total", "net"} and ours != theirs:
        return "one name lists more things than the other, and no reprint shows a renaming"
    return None


def out_of_place(pair: Pair, weights: Weights) -> str | None:
    if (pair.unshared or pair.likeness.relation == "respelled") and "slot" not in weights:
        return "their names differ, and neither a reprint nor a slot shows a renaming"
    return None


def says_much_more(pair: Pair, weights: Weights) -> str | None:
    """Income before provision for taxes is not the provision for taxes, though it stands next to it."""
    allowed = pair.likeness.shared * (1 if weights.get("level", 0) > 0 else 0.5)
    if pair.likeness.relation == "narrower" and weights.get("slot") != SAME_SLOT and len(pair.unshared) > allowed:
        return "one name says much more than the other, and no reprint shows a renaming"
    return None


def words_swapped(pair: Pair, weights: Weights) -> str | None:
    """Zinc may take the place of iron. A telling word will do where no reprint can come: between publishers, and for
    the one measure that a table of the same caption exists to give.
    """
    is_the_point = pair.a.is_sole and pair.b.is_sole and pair.kinship.title > 0.8 and weights.get("level", 0) > 0
    if pair.likeness.relation == "different" and not (
        pair.telling_words and (is_the_point or not pair.kinship.is_series)
    ):
        return "one name has words in place of the other's, and no reprint shows a renaming"
    return None


def under_another_heading(pair: Pair, _: Weights) -> str | None:
    """A line of current liabilities is not the line of that name further down, nor one hedge's gain another's."""
    for one, other in ((pair.a, pair.b), (pair.b, pair.a)):
        for heading in set(one.path[:-1]).intersection(other.family.headings).difference(other.path):
            is_elsewhere = pair.kinship.is_series and not one.family.headings.isdisjoint(other.path[-2:-1])
            is_current = "current" in heading and "current" not in (*one.name.words, *other.name.words)
            if is_current or (is_elsewhere and other.path[-2] not in one.path):
                return f"only one stands under “{' '.join(heading)}”, a heading that both tables have"
    return None


def anothers_line(pair: Pair, _: Weights) -> str | None:
    """Each publisher words its accounts its own way. Strategic investments stand where another's investments do."""
    a, b = pair.a, pair.b
    is_money = a.column.semantic_type == b.column.semantic_type == "currency"
    if pair.kinship.is_series or not is_money or a.is_sole or b.is_sole:
        return None
    if pair.unshared - {"total", "net", "expense"}:
        return "two publishers' names differ in more than the words that accounts use alike"
    if a.name.spelling != b.name.spelling and a.sign * b.sign < 0 and not COSTS.isdisjoint(a.name.words):
        return "one publisher prints it with a minus, and the other without"
    return None


type Doubt = Callable[[Pair, Weights], str | None]

OF_MEANING: tuple[Doubt, ...] = (said_otherwise, qualified, lists_more, under_another_heading, anothers_line)
OF_WORDING: tuple[Doubt, ...] = (
    word_of_its_own,
    words_swapped,
    out_of_place,
    says_much_more,
)  # a succession lifts these


def first_doubt(pair: Pair, weights: Weights) -> str | None:
    if not pair.a.is_measure:
        return _labels_doubt(pair, weights)
    if adjusting := ADJUSTING.intersection(pair.a.shifts ^ pair.b.shifts):  # equal for now only by chance
        return f"only one of them says “{min(adjusting)}”"
    if max(weights.get("reprint", 0), weights.get("precedent", 0)) >= PROOF:
        return None
    doubts = OF_MEANING if "succession" in weights else OF_MEANING + OF_WORDING
    return next(filter(None, (doubt(pair, weights) for doubt in doubts)), None)


def _labels_doubt(pair: Pair, weights: Weights) -> str | None:
    """Where several columns label a table's rows, to hold things of one kind does not say which answers to which."""
    a, b = pair.a, pair.b
    are_keys = all(one.family.measures and not one.family.is_listing for one in (a, b))
    if not are_keys or a.is_bookkeeping or pair.likeness.relation != "different" or pair.likeness.shared:
        return None
    if max(len(a.family.dimensions), len(b.family.dimensions)) > 1 and weights.get("labels", 0) < 1:
        return "neither their headers nor their labels are alike, and other columns label these rows too"
    return None


def _narrows(word: str, pair: Pair) -> bool:
    """A name that lacks "total" or "net" usually means it, and a rate of pay is pay."""
    is_money = pair.a.column.semantic_type == pair.b.column.semantic_type == "currency"
    if word in ("total", "net") or (word == "rate" and is_money):
        return False
    if word[0].isdigit():  # a number in a caption that names two publishers' only measures is a band or a clause
        return pair.kinship.is_series or not (pair.a.is_sole and pair.b.is_sole)
    return word in DERIVATIONS or word in QUALIFIERS
