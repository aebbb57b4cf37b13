"""Tables and rows that share their labels and still hold different facts. What tells them apart becomes a column."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from strata_assets.ontology.synthesis.agreement import agree, is_distinctive
from strata_assets.ontology.synthesis.captions import name_by_caption
from strata_assets.ontology.synthesis.drafts import OCCURRENCE, Draft, Field, Printing, Sheet
from strata_assets.ontology.synthesis.overlaps import Overlap, by_holder

MOST_LAYERS_TRIED = 8  # keeps a document of a thousand like grids linear


def tell_siblings_apart(draft: Draft) -> None:
    if draft.is_listing:  # its rows need no key
        name_by_caption(draft)
        return
    for sheet in draft.sheets:
        _count_repeats(draft, sheet)
    draft.key.append(OCCURRENCE)
    name_by_caption(draft)
    for _, sheets in groupby(draft.sheets, lambda sheet: sheet.document):
        _number_like_tables(draft, list(sheets))
    if all(printing.coordinates[OCCURRENCE] == 1 for printing in draft.printings()):
        draft.key.remove(OCCURRENCE)
        for printing in draft.printings():
            del printing.coordinates[OCCURRENCE]


def _count_repeats(draft: Draft, sheet: Sheet) -> None:
    """A table that prints the same labels over other figures prints another row, and its totals count both."""
    earlier: dict[object, list[Printing]] = defaultdict(list)
    for printing in sheet.printings:
        same = earlier[draft.place(printing)]
        repeated = (n for n, other in enumerate(same[:MOST_LAYERS_TRIED], 1) if _is_one_row(other, printing))
        if not (number := next(repeated, 0)):
            same.append(printing)
        printing.coordinates[OCCURRENCE] = number or len(same)


def _is_one_row(a: Printing, b: Printing) -> bool:
    shared = a.facts.keys() & b.facts.keys()
    return all(agree(a, b, field) for field in shared) and (not shared or any(map(is_distinctive, a.facts.values())))


def _number_like_tables(draft: Draft, sheets: list[Sheet]) -> None:
    """Where nothing printed tells a document's tables apart, their order does."""
    if len(sheets) == 1:
        return
    holders: dict[object, dict[Field, Printing]] = defaultdict(dict)
    deepest: dict[object, int] = defaultdict(int)
    key = [field for field in draft.key if field is not OCCURRENCE]
    for sheet in sheets:
        places = [(one, draft.place(one, key), int(str(one.coordinates[OCCURRENCE]))) for one in sheet.printings]
        unused = max(deepest[place] for _, place, _ in places)
        tried = range(min(unused, MOST_LAYERS_TRIED))
        shift = next((shift for shift in tried if _fits(places, shift, holders)), unused)
        for printing, place, number in places:
            printing.coordinates[OCCURRENCE] = number + shift
            holders[place, number + shift].update(dict.fromkeys(printing.facts, printing))
            deepest[place] = max(deepest[place], number + shift)


def _fits(
    places: Sequence[tuple[Printing, object, int]], shift: int, holders: dict[object, dict[Field, Printing]]
) -> bool:
    overlaps: dict[Sheet, Overlap] = defaultdict(Overlap)
    for printing, place, number in places:
        for other, fields in by_holder(holders.get((place, number + shift), {}), printing):
            overlaps[other.sheet].add(other, printing, fields)
    return not any(overlap.disagree(other, places[0][0].sheet) for other, overlap in overlaps.items())
