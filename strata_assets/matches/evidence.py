"""Reasons to think that two columns are one concept. Each rule gives its weight, in log-odds, and its reason."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from statistics import median

from strata_assets.matches.clustering import WORTH_ASKING, Link
from strata_assets.matches.concepts import Concept
from strata_assets.matches.doubts import PROOF, SAME_SLOT, first_doubt
from strata_assets.matches.kinship import ALIKE, FEW_LEFT, SAME_CAPTION
from strata_assets.matches.meanings import graded
from strata_assets.matches.pairs import Pair
from strata_assets.matches.records import Evidence
from strata_assets.matches.values import (
    SAME_LEVEL,
    carries_on,
    keeps_its_pattern,
    level_ratio,
    quoted_alike,
    shared_labels,
    spread_alike,
    succeeds,
    tracking,
)
from strata_assets.matches.words import DEPENDENT, QUALIFIERS, overlap
from strata_assets.profiles.symbols import is_currency

type Finding = tuple[float, str] | None
type Rule = Callable[[Pair], Finding]

OTHER_LEVEL = 30
STEM = 7  # letters that two forms of one word share


def name(pair: Pair) -> Finding:
    a, b, likeness = pair.a, pair.b, pair.likeness
    if a.is_bookkeeping or b.is_bookkeeping:
        return (6, "both name totals, or both number repeated rows") if a.column.key == b.column.key else (-9, "")
    match likeness.relation:
        case "equal" if a.is_unnamed or b.is_unnamed:
            return 3.6, f"the caption makes “{a.printed}” the same name as “{b.printed}”"
        case "equal" if DEPENDENT.issuperset(a.name.words) and not pair.is_series:
            return 2.4, f"{pair.names} are the same name, which says little"
        case "equal" if pair.are_among_keys and a.name.spelling == b.name.spelling:
            return 12, f"both are headed “{a.printed}”"  # which comes before any likeness of their labels
        case "equal":
            return 3.6 + 0.1 * (a.name.spelling == b.name.spelling), f"{pair.names} are the same name"
        case "abbreviated":
            return 3.0, f"of {pair.names}, one abbreviates the other"
        case "respelled":
            return 2.0, f"{pair.names} differ by a slip of spelling"
        case "narrower" if not pair.unshared:
            return 3.0, f"{pair.names} differ only in words that their tables imply"
        case "narrower" if likeness.shares_letters:
            weight = 0.6 + 1.4 * likeness.shared / (likeness.shared + len(pair.unshared))
            return weight, f"{pair.names} differ by “{' '.join(sorted(pair.unshared))}”"
        case "different" if not a.name.words and not b.name.words and a.column.key == b.column.key:
            return 1.0, "both stand in the same place, under no name"
    return None


def meaning(pair: Pair) -> Finding:
    """Embeddings rank shared words, not identity, so they count for little, and only where names differ."""
    if pair.likeness.relation != "different" or not (weight := 1.6 * graded(pair.similarity, 0.35, 0.8)):
        return None
    reason = f"{pair.names} are close in meaning (cosine {pair.similarity})"
    if pair.kinship.is_one_type and (telling := pair.telling_words):
        return min(weight + 1, 2), f"{reason}, and only they say “{min(telling)}”"
    return weight, reason


def context(pair: Pair) -> Finding:
    if pair.kinship.answers_to_another and pair.a.is_measure and not pair.kinship.labels:
        return -0.5, "that publisher has another table that is more like this one"
    weight = 2.2 * pair.context + 0.4 * pair.is_series
    if not weight:
        return None
    alike = "are alike" if pair.context >= ALIKE else "have a little in common"
    return weight, f"their tables {alike}" + (", and belong to one series" if pair.is_series else "")


def reprint(pair: Pair) -> Finding:
    """Comparatives repeat last time's figures, whatever the line is called now."""
    found = pair.agreement
    if not found.shared and not pair.kinship.in_one_document and (share := quoted_alike(pair.a, pair.b)):
        return PROOF * (1 + share), "both give the same labels the same values, whatever the period or publisher"
    is_other = found.shared and not found.equal and not found.is_revision
    if is_other and pair.likeness.relation != "equal" and pair.kinship.has_comparatives:
        return -1.5 * min(found.shared, 3), "its neighbours reprint their figures, and it does not"
    if not found.equal or (2 * found.equal < found.shared and found.distinctive < 2):
        return None
    weight = (
        min(PROOF * found.distinctive + 0.4 * (found.equal - found.distinctive), 6)
        * (found.equal / found.shared) ** 0.3
    )
    return weight, "both print the same values for the same rows and periods"


def precedent(pair: Pair) -> Finding:
    """A line that a reprint shows to be renamed is renamed in the series' other tables too."""
    return (5, "another table of the series shows this renaming") if pair.has_precedent else None


def succession(pair: Pair) -> Finding:
    """A header is reworded from one issue on. Its figures go on as they were."""
    a, b, kinship = pair.a, pair.b, pair.kinship
    if pair.likeness.relation == "equal" or not pair.is_series or not a.is_measure or not succeeds(a, b):
        return None
    stems = ({"total" if word == "cumulative" else word[:STEM] for word in one.name.words} for one in (a, b))
    short, long = sorted(stems, key=len)
    # Any two measures may be in step, since large members are large in all. So it takes a likeness of names too.
    is_heir = kinship.heirs.get(a) is b and pair.context >= ALIKE
    is_told = (short and short <= long) or (is_heir and pair.telling_words - QUALIFIERS)
    is_akin = is_told or (len(pair.telling_words) > 1 and pair.context >= ALIKE)
    if is_akin and pair.agreement.is_revision:
        return 3.5, "one takes up where the other left off, with nearly the same figures for the same periods"
    if is_told and carries_on(a, b):
        return 3.5, "one takes up where the other left off, in step for every member"
    is_free = a not in kinship.anchors and b not in kinship.anchors and not (a.is_unnamed and b.is_unnamed)
    if not is_free or pair.context < ALIKE:
        return None
    if keeps_its_pattern(a, b, kinship.anchors):
        return 3.5, "one takes up where the other left off, and the same members are high and low in both"
    are_counts = all(one.column.data_type == "integer" and not one.column.unit for one in (a, b))
    is_the_change = is_heir and kinship.leftovers == 1 and a.family.is_listing and b.family.is_listing
    if are_counts and is_the_change and spread_alike(a, b):
        return 3.5, "they are the only counts that differ between two listings, and their entries are of the same sizes"
    return None


def identity(pair: Pair) -> Finding:
    """What is the sum of the same two columns is the same. A mere part of a total may be another."""
    a, b, kinship = pair.a, pair.b, pair.kinship
    is_heir = pair.is_series and a.column.parts and kinship.heirs.get(a) is b and succeeds(a, b)
    if is_heir and {kinship.anchors.get(part) for part in _parts(a)} == set(_parts(b)):
        return 3.5, "one stands where the other stood, as the sum of the same columns"
    said = {word for one in (a, b) if not one.is_unnamed for word in one.name.words}
    is_only = a.is_measure and a.is_sole and b.is_sole and a.is_unnamed != b.is_unnamed and said <= {"net", "total"}
    if is_only and pair.is_series and kinship.title > SAME_CAPTION and succeeds(a, b):
        return 3.5, "under one caption, each is its table's only measure, and neither header says more"
    return None


def slot(pair: Pair) -> Finding:
    """One name vanishes as the other appears, between the same neighbours or in the same sum."""
    kinship = pair.kinship
    ours, theirs = kinship.slots.get(pair.a), kinship.slots.get(pair.b)
    enough = ALIKE / 2 if pair.a.is_sole and pair.b.is_sole else ALIKE
    if not ours or not theirs or pair.context < enough or (kinship.in_one_document and pair.a.is_measure):
        return None
    if ours == theirs and all(kinship.crowds[c.family, c.kind, ours] == 1 for c in (pair.a, pair.b)):
        return SAME_SLOT, "one stands where the other stood, between the same neighbours"
    if any(one and one is other for one, other in zip(ours, theirs, strict=True)):
        return 0.9, "one stands where the other stood, beside the same neighbour"
    if any(kinship.anchors.get(total) in _sums(pair.b) for total in _sums(pair.a)):
        return 0.9, "one takes the other's part in the same sum"
    if pair.unshared == {"total"} and pair.is_series and (level_ratio(pair.a, pair.b) or math.inf) < SAME_LEVEL:
        return 0.5, "each table has one of the two and lacks the other, at the same level"
    return None


def unrelated(pair: Pair) -> Finding:
    """A place says little for unrelated names where many columns come and go, or where publishers differ."""
    a, b, kinship = pair.a, pair.b, pair.kinship
    if pair.likeness.relation != "different" or not (a.name.words and b.name.words) or succession(pair):
        return None
    if a.is_measure and kinship.leftovers > FEW_LEFT and (pair.is_series or not pair.likeness.shared):
        return -1 if pair.likeness.shared else -2, "their names differ, and many other columns come and go"
    if pair.likeness.shared:
        return None
    if not pair.is_series and pair.similarity < 0.35 and not (a.family.lists is a or a.is_sole):
        return -1, "their names have nothing in common"
    return None


def labels(pair: Pair) -> Finding:
    a, b = pair.a, pair.b
    if a.kind != "labels":
        return None
    count, share = shared_labels(a, b)
    if count >= 2 and share >= 0.1:
        return (4 * graded(share, -0.3, 0.6) + share) * graded(count, 0, 4), "they print many of the same labels"
    if all(2 * len(one.ordinals) > len(one.labels) for one in (a, b)) and overlap(a.ordinals, b.ordinals) > 0.6:
        return 2.4, "both number their rows alike"
    if (alike := overlap(a.label_words, b.label_words)) >= 0.3:
        return 2.5 * alike, "their labels use the same words"
    are_long = min(len(a.spellings), len(b.spellings)) >= 3 and not pair.kinship.units_go_by_row
    if not alike and are_long and pair.is_series and pair.likeness.relation == "different":
        return -1.5, "their labels have no word in common"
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
    is_free = pair.kinship.anchors.get(a, b) is b and pair.kinship.anchors.get(b, a) is a
    if a.family.lists is a and b.family.lists is b and is_free and not pair.is_series:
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
    if ratio is not None and ratio < SAME_LEVEL:
        return 0.5, "their values are of the same size"
    if ratio is not None and ratio > OTHER_LEVEL and pair.is_series and ratio > OTHER_LEVEL * _drift(pair):
        return -1.2, f"one's values are about {ratio:.0f} times the other's"
    return None


def _drift(pair: Pair) -> float:
    """How many times the other measures of their tables have grown, as all of an epidemic's counts do."""
    anchors = pair.kinship.anchors
    kept = (one for one in pair.a.family.measures if one in anchors and one is not pair.a)
    return median(list(filter(None, (level_ratio(one, anchors[one]) for one in islice(kept, FEW_LEFT)))) or [1])


def told_apart(pair: Pair) -> Finding:
    """A publisher who prints two names in one table means two things by them, in its other tables too."""
    if pair.likeness.relation == "equal" or not pair.a.is_measure or pair.agreement.distinctive:
        return None
    for one, other in ((pair.a, pair.b), (pair.b, pair.a)):
        rivals = ((twin, twin.family.by_name.get(other.name.key)) for twin in one.namesakes)
        if any(rival and rival is not twin and twin.stands_beside(rival) for twin, rival in rivals):
            return -3, f"{pair.names} stand side by side in a table"
    for bare, other in ((pair.a, pair.b), (pair.b, pair.a)):
        lacks_unit = bare.family.prints_units and not (bare.column.unit or bare.units)
        if lacks_unit and other.column.unit and not is_currency(other.column.unit) and not pair.kinship.units_go_by_row:
            return -1.5, f"“{bare.printed}” has no unit, in a table that prints units"
    return None


RULES: tuple[Rule, ...] = (
    name, meaning, context, reprint, precedent, succession, identity, slot,
    labels, contents, role, level, unrelated, told_apart,
)  # fmt: skip


def weigh(pair: Pair, rules: tuple[Rule, ...] = RULES) -> Link[Concept]:
    findings = ((rule.__name__, rule(pair)) for rule in rules)
    evidence = tuple(
        Evidence(rule=rule, reason=found[1], weight=round(found[0], 2)) for rule, found in findings if found
    )
    link = Link(pair.a, pair.b, evidence)
    if link.confidence < WORTH_ASKING:  # most pairs, which need no doubt to keep them apart
        return link
    return replace(link, doubt=first_doubt(pair, {found.rule: found.weight for found in evidence}))


def _sums(concept: Concept) -> list[Concept]:
    return [total for total in concept.family.measures if concept.column.key in total.column.parts]


def _parts(total: Concept) -> list[Concept]:
    return [one for one in total.family.measures if one.column.key in total.column.parts]
