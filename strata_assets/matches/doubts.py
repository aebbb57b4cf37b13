"""Reasons why a link cannot integrate, whatever its weight. Weak signs do not add up to proof, but a reprint is one."""

import math
import re
from collections.abc import Callable, Mapping

from strata_assets.matches.concepts import Concept
from strata_assets.matches.kinship import SAME_CAPTION
from strata_assets.matches.names import contrast, read_name
from strata_assets.matches.pairs import Pair
from strata_assets.matches.signs import are_reversed
from strata_assets.matches.values import level_ratio, succeeds, tops_its_range
from strata_assets.matches.words import DERIVATIONS, QUALIFIERS, overlap

type Weights = Mapping[str, float]  # by the name of the rule that gave each

_CONJUNCTION = re.compile(r",(?! (?:net|total|and)\b)|&|(?<=[a-z]{2})/(?=[a-z]{2})|\b(?:and|und|et)\b")
PROOF = 2.5  # the weight of one distinctive figure, reprinted
SAME_SLOT = 1.6
SAME_LABELS = 0.8  # with so many in common, either header is true of both
ALIKE_LABELS = 1.5  # the weight of a few shared labels, or of most of their words
COSTS = frozenset({"expense", "cost", "tax", "development"})
SHOWN_BY_LEVEL = frozenset({"new", "daily", "cumulative"})
CURRENT = frozenset({("asset", "current"), ("current", "liability")})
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
    if any(derived) and pair.is_series and (level_ratio(pair.a, pair.b) or 1) > NEAR_LEVEL:
        return f"only one stands under “{max(derived)[0]}”, and their values are of different sizes"
    return None


def word_of_its_own(pair: Pair, _: Weights) -> str | None:
    """pH is not short for phosphate."""
    if pair.likeness.relation != "abbreviated" or pair.a.name.clipped or pair.b.name.clipped:
        return None
    if (level_ratio(pair.a, pair.b) or math.inf) > NEAR_LEVEL:
        return "a short name may be a word of its own, and their values do not show otherwise"
    return None


def qualified(pair: Pair, weights: Weights) -> str | None:
    """Figures that go on in step show whether a count is new or cumulative, but not whether a mean is a median."""
    unshared = pair.unshared
    if "succession" in weights:  # nor does a number in brackets then matter: "Annual pay (14 instalments)"
        unshared -= SHOWN_BY_LEVEL | set(filter(str.isdigit, pair.a.name.asides | pair.b.name.asides))
    if telling := [word for word in sorted(unshared) if _narrows(word, pair)]:
        return f"only one of them says “{telling[0]}”, and no reprint shows that it makes no difference"
    return None


def lists_more(pair: Pair, _: Weights) -> str | None:
    """ "Selling, general and administrative" covers more than "general and administrative"."""
    ours, theirs = (len(_CONJUNCTION.findall(one.gist)) for one in (pair.a, pair.b))
    adds_words = pair.likeness.relation == "narrower" and pair.unshared - {"total", "net"}
    repeats_words = abs(len(pair.a.name.words) - len(pair.b.name.words)) > 1 and pair.a.name.key == pair.b.name.key
    if (adds_words or repeats_words) and ours != theirs:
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
    """Zinc may take the place of iron. A telling word will do between publishers, for the one measure that a table
    of the same caption exists to give, and for a table's only change of header, at the same place and level.
    """
    a, b, is_level = pair.a, pair.b, weights.get("level", 0) > 0
    is_the_point = a.is_sole and b.is_sole and pair.kinship.title > SAME_CAPTION and is_level
    is_the_change = pair.kinship.leftovers == 1 and weights.get("slot") == SAME_SLOT and is_level and succeeds(a, b)
    is_total = ("total",) in (pair.likeness.left, pair.likeness.right) and pair.likeness.shared
    is_told = pair.telling_words - QUALIFIERS and (is_the_point or is_the_change or not pair.is_series)
    is_bare = any(one.is_unnamed and len(one.units) > 1 for one in (a, b))  # "Result", in a list of parameters
    is_told = is_told or (is_bare and pair.is_series and weights.get("slot") == SAME_SLOT and is_level)
    if pair.likeness.relation == "different" and not (is_told or (is_total and is_the_change)):
        return "one name has words in place of the other's, and no reprint shows a renaming"
    return None


def only_one_current(pair: Pair, _: Weights) -> str | None:
    """A line of current liabilities is not the line of that name further down."""
    for one, other in ((pair.a, pair.b), (pair.b, pair.a)):
        is_current = CURRENT.intersection(one.path[:-1], other.family.headings).difference(other.path)
        if is_current and {"current", "total"}.isdisjoint((*one.name.words, *other.name.words)):
            return "only one stands among the current lines, which both tables have"
    return None


def under_other_spanners(pair: Pair, _: Weights) -> str | None:
    """One document's "Exchange rate / Forecast" is not its "Interest rate / Forecast"."""
    a, b = pair.a, pair.b
    spanners = [one.path[-2] for one in (a, b) if len(one.path) > 1 and one.column.origin == "column"]
    if len(spanners) == 2 and spanners[0] != spanners[1] and a.path[-1] == b.path[-1] and pair.in_one_issue:
        return "one document prints them under different headings"
    return None


def anothers_line(pair: Pair, _: Weights) -> str | None:
    """Each publisher words its accounts its own way. Strategic investments stand where another's investments do."""
    a, b = pair.a, pair.b
    is_money = a.column.semantic_type == b.column.semantic_type == "currency"
    if pair.is_series or not is_money or a.is_sole or b.is_sole:
        return None
    if pair.unshared - {"total", "net", "expense"}:
        return "two publishers' names differ in more than the words that accounts use alike"
    if _sign(a) != _sign(b) and not COSTS.isdisjoint(a.name.words):
        return "one publisher prints it with a minus, and the other without"
    return None


def signs_reversed(pair: Pair, _: Weights) -> str | None:
    return (
        "one prints with a minus what the other prints without" if are_reversed(pair.a.signed, pair.b.signed) else None
    )


def under_which_heading(pair: Pair, _: Weights) -> str | None:
    """A bare "New" may be any of the columns that the other table heads "New": cases, deaths or recoveries."""
    for bare, other in ((pair.a, pair.b), (pair.b, pair.a)) if pair.likeness.relation == "narrower" else ():
        if bare.name.key == other.path[-1] and len(other.family.by_header[other.path[-1]]) > 1:
            return "the other table prints that header under several headings"
    return None


type Doubt = Callable[[Pair, Weights], str | None]

OF_MEANING: tuple[Doubt, ...] = (
    said_otherwise,
    qualified,
    lists_more,
    only_one_current,
    under_other_spanners,
    anothers_line,
    signs_reversed,
)
OF_WORDING: tuple[Doubt, ...] = (
    word_of_its_own,
    words_swapped,
    out_of_place,
    says_much_more,
    under_which_heading,
)  # a succession lifts these


def first_doubt(pair: Pair, weights: Weights) -> str | None:
    if not pair.a.is_measure:
        return _labels_doubt(pair, weights)
    if adjusting := ADJUSTING.intersection(pair.a.shifts ^ pair.b.shifts):  # equal for now only by chance
        return f"only one of them says “{min(adjusting)}”"
    if max(weights.get(rule, 0) for rule in ("reprint", "precedent", "identity")) >= PROOF:
        return None
    doubts = OF_MEANING if "succession" in weights else OF_MEANING + OF_WORDING
    return next(filter(None, (doubt(pair, weights) for doubt in doubts)), None)


def _labels_doubt(pair: Pair, weights: Weights) -> str | None:
    """Where several columns label a table's rows, to hold things of one kind does not say which answers to which."""
    is_named_alike = pair.likeness.relation != "different" and (pair.is_series or not pair.unshared)
    if is_named_alike or not pair.are_among_keys or overlap(pair.a.spellings, pair.b.spellings) >= SAME_LABELS:
        return None
    is_renamed = pair.is_series and not pair.kinship.in_one_document
    if not (pair.a.is_unnamed or pair.b.is_unnamed or pair.likeness.shared or is_renamed):
        return "their headers share no word, so either would misname the other's labels"
    if weights.get("labels", 0) < ALIKE_LABELS:
        return "neither their headers nor their labels are alike, and other columns label these rows too"
    return None


def _sign(cost: Concept) -> int:
    """Where its figures go both ways, "Benefit (provision)" says that a cost has a minus."""
    printed = read_name(cost.name.text)
    return cost.sign or (-1 if "benefit" in set(printed.words) - printed.asides else 1)


def _narrows(word: str, pair: Pair) -> bool:
    """A name that lacks "total" or "net" usually means it, and a rate of pay is pay."""
    is_money = pair.a.column.semantic_type == pair.b.column.semantic_type == "currency"
    if word in ("total", "net") or (word == "rate" and is_money):
        return False
    if word == "maximum" and tops_its_range(pair.a) and tops_its_range(pair.b):
        return False
    if word[0].isdigit():  # a number in a caption that names two publishers' only measures is a band or a clause
        return pair.is_series or not (pair.a.is_sole and pair.b.is_sole)
    return word in DERIVATIONS or word in QUALIFIERS
