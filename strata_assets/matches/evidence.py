"""Reasons to think that two columns are one concept. Each rule gives its weight, in log-odds, and its reason."""

import math
from collections.abc import Callable

from strata_assets.matches.clustering import Link
from strata_assets.matches.families import Concept
from strata_assets.matches.meanings import graded
from strata_assets.matches.pairs import Pair
from strata_assets.matches.records import Evidence
from strata_assets.matches.values import level_ratio, shared_labels, tracking
from strata_assets.matches.words import DEPENDENT, DERIVATIONS, HEADS, QUALIFIERS, overlap

type Finding = tuple[float, str] | None
type Rule = Callable[[Pair], Finding]

ALIKE = 0.45  # the kinship from which two tables are versions of each other
PROOF = 2.5  # the weight of one distinctive figure, reprinted
SAME_SLOT = 1.6
FEW = 4
NEAR_LEVEL = 4


def name(pair: Pair) -> Finding:
    a, b, likeness = pair.a, pair.b, pair.likeness
    if a.is_bookkeeping or b.is_bookkeeping:
        return (6, "both name totals, or both number repeated rows") if a.column.key == b.column.key else (-9, "")
    match likeness.relation:
        case "equal" if a.is_unnamed or b.is_unnamed:
            return 3.6, f"the caption makes “{a.printed}” the same name as “{b.printed}”"
        case "equal" if DEPENDENT.issuperset(a.name.words) and not pair.kinship.is_series:
            return 2.4, f"{pair.names} are the same name, which says little"
        case "equal":
            return 3.6 + 0.1 * (a.name.spelling == b.name.spelling), f"{pair.names} are the same name"
        case "abbreviated":
            return 3.0, f"of {pair.names}, one abbreviates the other"
        case "respelled":
            return 2.0, f"{pair.names} differ by a slip of spelling"
        case "narrower" if not pair.says_more:
            return 3.0, f"{pair.names} differ only in words that their tables imply"
        case "narrower" if any(map(str.isalpha, min(a.name.words, b.name.words, key=len))):
            weight = 0.6 + 1.4 * likeness.shared / (likeness.shared + len(pair.says_more))
            return weight, f"{pair.names} differ by “{' '.join(sorted(pair.says_more))}”"
        case "different" if not a.name.words and not b.name.words and a.column.key == b.column.key:
            return 1.0, "both stand in the same place, under no name"
    return None


def meaning(pair: Pair) -> Finding:
    """Embeddings rank shared words, not identity, so they count for little, and only where names differ."""
    if pair.likeness.relation != "different" or not (weight := 1.6 * graded(pair.similarity, 0.35, 0.8)):
        return None
    reason = f"{pair.names} are close in meaning (cosine {pair.similarity})"
    if pair.kinship.is_one_type and (telling := _telling_words(pair)):
        return min(weight + 0.8, 1.8), f"{reason}, and only they say “{min(telling)}”"
    return weight, reason


def context(pair: Pair) -> Finding:
    if pair.kinship.answers_to_another and pair.a.is_measure and not pair.kinship.labels:
        return -0.5, "that publisher has another table that is more like this one"
    weight = 2.2 * pair.context + 0.4 * pair.kinship.is_series
    if not weight:
        return None
    alike = "are alike" if pair.context >= ALIKE else "have a little in common"
    return weight, f"their tables {alike}" + (", and belong to one series" if pair.kinship.is_series else "")


def reprint(pair: Pair) -> Finding:
    """Comparatives repeat last time's figures, whatever the line is called now."""
    found = pair.agreement
    if found.shared and not found.equal and pair.likeness.relation != "equal" and pair.kinship.has_comparatives:
        return -1.5 * min(found.shared, 3), "its neighbours reprint their figures, and it does not"
    if not found.equal or (2 * found.equal < found.shared and found.distinctive < 2):
        return None
    weight = (
        min(PROOF * found.distinctive + 0.4 * (found.equal - found.distinctive), 6)
        * (found.equal / found.shared) ** 0.3
    )
    return weight, "both print the same values for the same rows and periods"


def slot(pair: Pair) -> Finding:
    """One name vanishes as the other appears, between the same neighbours or in the same sum."""
    kinship = pair.kinship
    ours, theirs = kinship.slots.get(pair.a), kinship.slots.get(pair.b)
    is_crowded = pair.likeness.relation == "different" and not pair.likeness.shared and kinship.leftovers > FEW
    crowded = (-1, "many other columns come and go between their tables") if is_crowded and kinship.is_series else None
    if ours is None or theirs is None or (kinship.in_one_document and pair.a.is_measure):
        return crowded
    if pair.context < ALIKE and not (pair.context >= ALIKE / 2 and _is_sole(pair.a) and _is_sole(pair.b)):
        return crowded
    crowds = [kinship.crowds[c.family, c.kind, at] for c, at in ((pair.a, ours), (pair.b, theirs))]
    if ours == theirs and crowds == [1, 1]:
        return SAME_SLOT, "one stands where the other stood, between the same neighbours"
    if is_crowded:
        return crowded
    if any(one and one is other for one, other in zip(ours, theirs, strict=True)):
        return 0.9, "one stands where the other stood, beside the same neighbour"
    if any(kinship.anchors.get(total) in _sums(pair.b) for total in _sums(pair.a)):
        return 0.9, "one takes the other's part in the same sum"
    return None


def labels(pair: Pair) -> Finding:
    if pair.a.kind != "labels":
        return None
    if (
        all(2 * len(c.ordinals) > len(c.labels) for c in (pair.a, pair.b))
        and overlap(pair.a.ordinals, pair.b.ordinals) > 0.6
    ):
        return 1.8, "both number their rows alike"
    count, share = shared_labels(pair.a, pair.b)
    if count >= 2 and share >= 0.1:
        return (4 * graded(share, -0.3, 0.6) + share) * graded(count, 0, 4), "they print many of the same labels"
    if (alike := overlap(pair.a.label_words, pair.b.label_words)) >= 0.3:
        return 2.5 * alike, "their labels use the same words"
    if not alike and pair.kinship.is_series and min(len(pair.a.spellings), len(pair.b.spellings)) >= 3:
        return -1.5 if pair.likeness.relation == "different" else -0.1, "their labels have no word in common"
    return None


def contents(pair: Pair) -> Finding:
    """Two lists of mountains may share no mountain."""
    similarity = pair.kinship.meanings.similarity(pair.a.portrait, pair.b.portrait)
    if weight := 3.2 * graded(similarity, 0.25, 0.7):
        return weight, f"their labels name things of one kind (cosine {similarity})"
    return None


def role(pair: Pair) -> Finding:
    """Like tables list like things, and measure them in like units."""
    a, b = pair.a, pair.b
    if a.family.lists is a and b.family.lists is b and not pair.kinship.is_series:
        return 1.2 * graded(pair.context, 0, ALIKE), "each names the things that its table lists"
    if a.is_measure and a.column.unit and a.column.unit == b.column.unit and _alone_in_unit(a) and _alone_in_unit(b):
        return 1.0, f"each is its table's only measure in {a.column.unit}"
    return None


def _alone_in_unit(concept: Concept) -> bool:
    return sum(other.column.unit == concept.column.unit for other in concept.family.measures) == 1


def level(pair: Pair) -> Finding:
    """A series continues at its level, label by label."""
    if (found := tracking(pair.a, pair.b)) and found[0] < 2 and found[0] ** 2 < found[1]:
        return 1.8, "their values rise and fall together from label to label"
    ratio = found[0] if found else level_ratio(pair.a, pair.b)
    if ratio is not None and ratio < 1.5:
        return 0.5, "their values are of the same size"
    if ratio is not None and ratio > 30 and pair.kinship.is_series:
        return -1.2, f"one's values are about {ratio:.0f} times the other's"
    return None


def told_apart(pair: Pair) -> Finding:
    """A publisher who prints two names in one table means two things by them, in its other tables too."""
    if pair.likeness.relation == "equal" or not pair.a.is_measure or pair.agreement.distinctive:
        return None
    if any(
        pair.a.name.key in family.by_name
        and pair.b.name.key in family.by_name
        and family.by_name[pair.a.name.key] is not family.by_name[pair.b.name.key]
        for concept in (pair.a, pair.b)
        for family in (concept.family, *concept.family.companions)
    ):
        return -3, f"{pair.names} stand side by side in a table"
    for bare, other in ((pair.a, pair.b), (pair.b, pair.a)):
        if other.column.unit and not (bare.column.unit or bare.units) and bare.family.prints_units:
            return -1.5, f"“{bare.printed}” has no unit, in a table that prints units"
    return None


RULES: tuple[Rule, ...] = (name, meaning, context, reprint, slot, labels, contents, role, level, told_apart)


def weigh(pair: Pair, rules: tuple[Rule, ...] = RULES) -> Link[Concept]:
    findings = ((rule.__name__, rule(pair)) for rule in rules)
    evidence = tuple(
        Evidence(rule=rule, reason=found[1], weight=round(found[0], 2)) for rule, found in findings if found
    )
    return Link(pair.a, pair.b, evidence, _doubt(pair, {found.rule: found.weight for found in evidence}))


def _doubt(pair: Pair, weights: dict[str, float]) -> str | None:
    """Weak signs do not add up to proof that two differently named measures are one."""
    likeness = pair.likeness
    if not pair.a.is_measure or likeness.relation == "equal" or weights.get("reprint", 0) >= PROOF:
        return None
    if likeness.relation == "abbreviated":
        is_sure = pair.a.name.clipped or pair.b.name.clipped or (level_ratio(pair.a, pair.b) or math.inf) < NEAR_LEVEL
        return None if is_sure else "a short name may be a word of its own, and their values do not show otherwise"
    extra = pair.says_more if likeness.relation == "narrower" else frozenset(likeness.left + likeness.right)
    if likeness.relation == "narrower" and not extra:
        return None
    if telling := [word for word in sorted(extra) if _narrows(word, pair)]:
        return f"only one of them says “{telling[0]}”, and no reprint shows that it makes no difference"
    if weights.get("slot", 0) <= 0:
        return "their names differ, and neither a reprint nor a slot shows a renaming"
    if likeness.relation == "narrower" and weights["slot"] < SAME_SLOT and len(extra) > likeness.shared / 2:
        return "one name says much more than the other, and no reprint shows a renaming"
    if likeness.relation == "different" and (pair.kinship.is_series or not _telling_words(pair)):
        return "one name has words in place of the other's, and no reprint shows a renaming"
    return None


def _narrows(word: str, pair: Pair) -> bool:
    """A name that lacks "total" or "net" usually means it, and a rate of pay is pay."""
    if word in ("total", "net") or (
        word == "rate" and pair.a.column.semantic_type == pair.b.column.semantic_type == "currency"
    ):
        return False
    if word[0].isdigit():
        return not (_is_sole(pair.a) and _is_sole(pair.b) and not pair.kinship.is_series)
    return word in DERIVATIONS or word in QUALIFIERS


def _telling_words(pair: Pair) -> set[str]:
    """Those that both names have and no other line of either table, as "costs" is not for two kinds of cost."""
    others = (
        c
        for family in (pair.a.family, pair.b.family)
        for c in family.measures
        if c.gist not in (pair.a.gist, pair.b.gist)
    )
    return set(pair.a.name.words).intersection(pair.b.name.words).difference(HEADS, *(c.name.words for c in others))


def _is_sole(concept: Concept) -> bool:
    return [concept] in (concept.family.measures, concept.family.dimensions)


def _sums(concept: Concept) -> list[Concept]:
    return [total for total in concept.family.measures if concept.column.key in total.column.parts]
