"""Reasons to think that two row labels name one member."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import product
from statistics import median

from strata_assets.matches.buckets import pairs_sharing
from strata_assets.matches.clustering import Link
from strata_assets.matches.labels import Label
from strata_assets.matches.names import Likeness, compare
from strata_assets.matches.numbers import FEWEST_REVISED, SLIGHT_REVISION, ratio
from strata_assets.matches.records import Evidence
from strata_assets.matches.words import DERIVATIONS, QUALIFIERS, spelling, words

HEADED = 3  # members by which a heading is looked up
ROOT = 4  # letters that Europe and European share
FEWEST_ECHOES = 3

_ASIDE = re.compile(r"\s*[(\[].*?[)\]]|,.*")


def link_labels(labels: dict[str, Label]) -> list[Link[Label]]:
    members = [label for label in labels.values() if label.tables]
    nominees = {
        *pairs_sharing(labels.values(), lambda label: [spelling(label.text)]),
        *pairs_sharing(members, _keys),
    }
    ordered = sorted(nominees, key=lambda pair: (pair[0].text, pair[1].text))
    links = [link for a, b in ordered if a.tables.isdisjoint(b.tables) and (link := _weigh(a, b))]
    return _with_habits(links) + _echoes(labels)


def _keys(label: Label) -> Iterator[Hashable]:
    name = label.name
    yield name.key
    yield name.spelling[:1], tuple(word for word in name.words if not word.isalpha())
    yield from (("starts", name.spelling[:3]), ("ends", name.spelling[-3:]))
    yield from set(name.words)
    yield from label.prints
    yield from (("heads", member) for member in sorted(label.heads)[:HEADED])
    yield from label.slots


def _weigh(a: Label, b: Label) -> Link[Label] | None:
    names = f"“{a.text}” and “{b.text}”"
    if spelling(a.text) == spelling(b.text):
        return Link(a, b, (Evidence(rule="name", reason=f"{names} differ only in case or punctuation", weight=9),))
    likeness = compare(a.name, b.name)
    if likeness.relation == "contrasting":
        return None
    name, slot, level = _by_name(a, b, likeness, names), _by_slot(a, b), _by_level(a, b)
    proof = _by_reprint(a, b) or _by_members(a, b)
    if not proof and a.documents.keys().isdisjoint(b.documents):
        proof = _by_revision(a, b, likeness) or (_by_parameter(a, b) if slot and level else None)
    if not (name or proof):
        return None
    is_plain = likeness.relation in ("equal", "abbreviated", "respelled") or proof or _differ_in_an_aside(a, b)
    evidence = tuple(filter(None, (name, proof, slot, level)))
    return Link(a, b, evidence, None if is_plain else "one label may cover more than the other")


def _differ_in_an_aside(a: Label, b: Label) -> bool:
    """Iran, and Iran (Islamic Republic of); but not Korea, and Korea, North."""
    short, long = sorted((a, b), key=lambda label: len(label.text))
    extra = set(long.name.words) - set(short.name.words)
    is_qualified = extra & (QUALIFIERS | DERIVATIONS) or not all(map(str.isalpha, extra))
    return not is_qualified and spelling(_ASIDE.sub("", long.text)) == spelling(short.text)


def _by_parameter(a: Label, b: Label) -> Evidence | None:
    """Conductivity, and then conductivity at 25 °C. Places and kinds of thing, which add up, get no such benefit."""
    short, long = sorted((a.name.words, b.name.words), key=len)
    extra = set(long[len(short) :])
    if not short or any(_root(x) != _root(y) for x, y in zip(short, long, strict=False)):
        return None
    is_more = extra & (QUALIFIERS | DERIVATIONS) or (extra and not any(map(str.isalpha, extra)))
    families = {concept.family for concept in (*a.concepts, *b.concepts)}
    are_parameters = all(not one.is_additive and any(len(c.units) > 1 for c in one.measures) for one in families)
    if are_parameters and not is_more and a.subjects & b.subjects:
        return Evidence(rule="parameter", reason="one words the other's parameter more exactly", weight=2.6)
    return None


def _root(word: str) -> str:
    """Less the vowel that tells Italian nitrato from nitrati."""
    return word[:-1] if len(word) > ROOT and word[-1] in "aeio" else word


def _by_members(a: Label, b: Label) -> Evidence | None:
    """The European Region of one issue is the Europe of the next, if it heads the same countries."""
    ours, theirs = ({word[:ROOT] for word in label.name.words} for label in (a, b))
    is_alike = ours <= theirs or theirs <= ours
    shared = len(a.heads & b.heads)
    if is_alike and a.documents.keys().isdisjoint(b.documents) and shared > 0.7 * min(len(a.heads), len(b.heads)) > 1:
        return Evidence(rule="members", reason="they head the same rows, under like names", weight=5)
    return None


def _by_name(a: Label, b: Label, likeness: Likeness, names: str) -> Evidence | None:
    match likeness.relation:
        case "equal" if len(a.name.words) == len(b.name.words) or a.name.key != b.name.key:
            return Evidence(rule="name", reason=f"{names} are the same words", weight=6)
        case "abbreviated":
            weight = 4.5 if likeness.shared > 1 and (a.name.clipped or b.name.clipped) else 3
            return Evidence(rule="abbreviation", reason=f"of {names}, one abbreviates the other", weight=weight)
        case "respelled":
            return Evidence(rule="name", reason=f"{names} differ by a slip of spelling", weight=3.5)
        case "narrower" if likeness.shares_letters:
            weight = 2.6 if _differ_in_an_aside(a, b) else 1.6
            return Evidence(rule="name", reason=f"of {names}, one adds words to the other", weight=weight)
    return None


def _by_reprint(a: Label, b: Label) -> Evidence | None:
    same = a.prints & b.prints
    periods = {period for period, _ in a.prints} & {period for period, _ in b.prints}
    comparable = min(sum(period in periods for period, _ in label.prints) for label in (a, b))
    if same and 2 * len(same) > comparable and a.documents.keys().isdisjoint(b.documents) and a.subjects & b.subjects:
        reason = "both print the same values for the same periods"
        return Evidence(rule="reprint", reason=reason, weight=min(1.6 * len(same), 6))
    return None


def _by_revision(a: Label, b: Label, likeness: Likeness) -> Evidence | None:
    """A word is changed in a long label, in an issue that also revises its figures a little."""
    if likeness.relation != "different" or likeness.shared <= max(2, len(likeness.left + likeness.right)):
        return None
    ours, theirs = _by_period(a), _by_period(b)
    close = [_are_close(ours[at], theirs[at]) or _are_close(theirs[at], ours[at]) for at in ours.keys() & theirs.keys()]
    if len(close) >= FEWEST_REVISED and all(close) and a.subjects & b.subjects:
        weight = min(3 + 0.3 * (len(close) - FEWEST_REVISED), 4)  # five periods need no slot
        return Evidence(rule="revision", reason="they give nearly the same values for the same periods", weight=weight)
    return None


def _by_period(label: Label) -> dict[str, list[float]]:
    """A label may have several values for a period: a level, a share, and each vintage of those."""
    values = defaultdict(list)
    for period, number in label.prints:
        values[period].append(number)
    return values


def _are_close(ours: list[float], theirs: list[float]) -> bool:
    return all(any(math.isclose(one, other, rel_tol=SLIGHT_REVISION) for other in theirs) for one in ours)


def _by_slot(a: Label, b: Label) -> Evidence | None:
    if not a.documents.keys().isdisjoint(b.documents):
        return None
    if (a.slots & b.slots) - {("", "")}:
        return Evidence(rule="slot", reason="one stands where the other stood, between the same labels", weight=1.6)
    if any(x and x == y for ours, theirs in product(a.slots, b.slots) for x, y in zip(ours, theirs, strict=True)):
        return Evidence(rule="slot", reason="one stands where the other stood, beside the same label", weight=1)
    return None


def _by_level(a: Label, b: Label) -> Evidence | None:
    if a.sizes and b.sizes and ratio(median(a.sizes), median(b.sizes)) < 2:
        return Evidence(rule="level", reason="their values are of the same size", weight=0.9)
    return None


def _echoes(labels: dict[str, Label]) -> list[Link[Label]]:
    """Under "County", some issues print "Orange County" for Orange, and likewise for the others."""
    plain = {spelling(text): label for text, label in labels.items()}
    pairs = []
    for text, label in labels.items():
        rest, _, last = text.rpartition(" ")
        is_echo = rest and any(words(last) == concept.name.words for concept in label.concepts)
        if is_echo and (bare := plain.get(spelling(rest))):
            pairs.append((bare, label))
    is_habit = len(pairs) >= max(FEWEST_ECHOES, len(labels) / 10)
    echo = Evidence(rule="habit", reason="one repeats the column's header, as many of its labels do", weight=6)
    return [Link(a, b, (echo,)) for a, b in pairs if is_habit]


def _with_habits(links: list[Link[Label]]) -> list[Link[Label]]:
    """A short form that recurs is the table's habit: B, B+15 and B+30 for BA, BA+15 and BA+30."""

    def change(link: Link[Label]) -> frozenset[str]:
        return frozenset(link.a.name.words) ^ frozenset(link.b.name.words)

    habits = Counter(change(link) for link in links if link.evidence[0].rule == "abbreviation")
    habit = Evidence(rule="habit", reason="other labels are shortened in the same way", weight=1.5)
    return [Link(x.a, x.b, (*x.evidence, habit), x.doubt) if habits[change(x)] > 1 else x for x in links]
