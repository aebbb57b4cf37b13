"""Reasons why two columns are not one concept. Any one of them settles it."""

import math
from collections.abc import Callable

from strata_assets.matches.names import contrast
from strata_assets.matches.pairs import Pair
from strata_assets.matches.records import Evidence
from strata_assets.matches.standards import is_pay
from strata_assets.matches.values import LARGEST_MOVE, SAME_MOVE, factor, level_ratio, shared_labels, succeeds
from strata_assets.profiles.symbols import is_currency

type Veto = Callable[[Pair], str | None]

DATES = frozenset({"instant", "day"})


def printed_together(pair: Pair) -> str | None:
    """A table never prints one concept twice, however alike two headers look."""
    return f"{pair.names} stand in one table" if pair.a.stands_beside(pair.b) else None


def crossed_names(pair: Pair) -> str | None:
    """Where both tables print both names, each name goes with itself."""
    a, b = pair.a, pair.b
    ours, theirs = a.family.by_name.get(b.name.key), b.family.by_name.get(a.name.key)
    if a.is_measure and ours and theirs and ours.path[:-1] == a.path[:-1] and theirs.path[:-1] == b.path[:-1]:
        is_crossed = ours is not a and theirs is not b and a.stands_beside(ours) and b.stands_beside(theirs)
        return f"both tables print both {pair.names}" if is_crossed else None
    return None


def different_kinds(pair: Pair) -> str | None:
    ours, theirs = pair.a.kind, pair.b.kind
    return f"one holds {ours} and the other {theirs}" if ours != theirs else None


def conflicting_units(pair: Pair) -> str | None:
    a, b = pair.a.column, pair.b.column
    if pair.kinship.units_go_by_row and pair.likeness.relation == "equal":
        return None
    if factor(pair.a, pair.b) is None or _is_per_something_else(pair):
        return f"one is in {a.unit} and the other in {b.unit}"
    kinds = {a.semantic_type, b.semantic_type}
    if "percentage" in kinds and kinds & {"currency", "count"}:
        return f"one is a {a.semantic_type} and the other a {b.semantic_type}"
    return None


def _is_per_something_else(pair: Pair) -> bool:
    """Plain euros may be euros a month, but only at the level of those that say so."""
    units = [one.column.unit.partition("/") for one in (pair.a, pair.b) if one.column.unit]
    per = {under for over, _, under in units if not over or is_currency(over)} - {"share"}
    return len(per) > 1 and (level_ratio(pair.a, pair.b) or math.inf) > LARGEST_MOVE


def contrasting_qualifiers(pair: Pair) -> str | None:
    """Free is not total, a mean is no median, and step 1 is not step 11. A caption's number may be its issue's."""
    left, right = pair.likeness.left, pair.likeness.right
    if pair.likeness.relation != "contrasting":
        return None
    if (pair.a.is_unnamed or pair.b.is_unnamed) and not contrast([word for word in left if word.isalpha()], right):
        return None
    return f"one says “{' '.join(left)}” where the other says “{' '.join(right)}”"


def other_section(pair: Pair) -> str | None:
    """Where a series' tables all have both sections, one hedge's gain is not another's, whatever it is called."""
    a, b = pair.a, pair.b
    ours, theirs = (
        sorted(other.family.parallel.intersection(one.path[:-1]).difference(other.path))
        for one, other in ((a, b), (b, a))
    )
    are_two = ours and theirs and set(ours[0]) ^ set(theirs[0]) != {"total"}  # a heading may gain that word
    if are_two and pair.is_series and pair.likeness.relation != "different":
        return f"one stands under “{' '.join(ours[0])}” and the other under “{' '.join(theirs[0])}”"
    return None


def other_breakdown(pair: Pair) -> str | None:
    """The rows of "by region" are not those of "by product", though neither has a header."""
    a, b = pair.a, pair.b
    ours, theirs = a.family.breakdown, b.family.breakdown
    is_bare = not a.is_measure and a.is_unnamed and b.is_unnamed and a.is_sole and b.is_sole
    if is_bare and ours and theirs and ours.isdisjoint(theirs) and shared_labels(a, b)[0] < 2:
        return f"one table is by {' '.join(sorted(ours))} and the other by {' '.join(sorted(theirs))}"
    return None


def different_bases(pair: Pair) -> str | None:
    """One document that prints a measure on two bases prints two measures."""
    ours, theirs = pair.a.family.bases, pair.b.family.bases
    if pair.a.is_measure and pair.kinship.in_one_document and ours and theirs and ours.isdisjoint(theirs):
        return f"their bases differ: {', '.join(sorted(basis or 'actual' for basis in ours | theirs))}"
    return None


def stock_and_flow(pair: Pair) -> str | None:
    """Receivables on a date are not their change over a quarter, though one filing prints both under one name."""
    ours, theirs = pair.a.family.period_lengths, pair.b.family.period_lengths
    for stock, flow in ((ours, theirs), (theirs, ours)):
        if (
            pair.a.is_measure
            and pair.kinship.in_one_document
            and stock
            and flow
            and stock <= DATES
            and not flow & (DATES | {"open"})
        ):
            return "one is taken on a date, and the other over a period"
    return None


def values_apart(pair: Pair) -> str | None:
    found = pair.agreement
    if 2 * found.apart > found.shared and not (pair.kinship.are_siblings or _is_restated(pair) or _is_raised(pair)):
        return f"they give different values for {found.apart} of the {found.shared} rows that both have"
    return None


def _is_raised(pair: Pair) -> bool:
    """An agreement prints a pay scale for each of its years, and may date none of them."""
    is_same = is_pay(pair.a.name) and pair.a.name.usual == pair.b.name.usual
    return is_same and (level_ratio(pair.a, pair.b) or math.inf) < SAME_MOVE


def _is_restated(pair: Pair) -> bool:
    """Where a later issue revises a table's lines a little, their balance may move a lot, or change its sign."""
    kinship = pair.kinship
    has_namesake = kinship.a is not kinship.b and (pair.a in kinship.anchors or pair.b in kinship.anchors)
    return has_namesake and succeeds(pair.a, pair.b) and kinship.is_revised


OF_NAMES: tuple[Veto, ...] = (
    printed_together,
    crossed_names,
    different_kinds,
    conflicting_units,
    contrasting_qualifiers,
    other_section,
    other_breakdown,
)
OF_VALUES: tuple[Veto, ...] = (different_bases, stock_and_flow, values_apart)


def first_veto(pair: Pair, vetoes: tuple[Veto, ...] = OF_NAMES + OF_VALUES) -> Evidence | None:
    for veto in vetoes:
        if reason := veto(pair):
            return Evidence(rule=veto.__name__, reason=reason, veto=True)
    return None
