"""How two tables compare on the rows that both print."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from strata_assets.ontology.synthesis.agreement import agree, is_blank, is_far
from strata_assets.ontology.synthesis.drafts import Draft, Field, Printing, Sheet


@dataclass(slots=True)
class Overlap:
    rows: int = 0
    differing: int = 0
    far: int = 0

    def add(self, a: Printing, b: Printing, fields: Iterable[Field]) -> None:
        # Zeros and blanks are equal in any two tables, so they are evidence of nothing.
        cells = [
            field
            for field in fields
            if not is_blank(a.facts[field]) and not is_blank(b.facts[field])
            if any(one.facts[field].number or one.facts[field].text for one in (a, b))
        ]
        if cells:
            differing = [field for field in cells if not agree(a, b, field)]
            self.rows += 1
            self.differing += 2 * len(differing) >= len(cells)
            self.far += 2 * sum(is_far(a.facts[field], b.facts[field]) for field in differing) >= len(cells)

    def disagree(self, a: Sheet, b: Sheet) -> bool:
        """One shared row is a conflict, unless it is all that the tables print."""
        return 2 * self.differing > self.rows and self.rows >= min(2, max(len(a.printings), len(b.printings)))


def compare(draft: Draft) -> dict[tuple[Sheet, Sheet], Overlap]:
    """Compares each cell with the last one printed at its place, which keeps the work linear."""
    overlaps: dict[tuple[Sheet, Sheet], Overlap] = defaultdict(Overlap)
    holders: dict[object, dict[Field, Printing]] = defaultdict(dict)
    for sheet in draft.sheets:
        for printing in sheet.printings:
            held = holders[draft.place(printing)]
            for other, fields in by_holder(held, printing):
                overlaps[other.sheet, sheet].add(other, printing, fields)
            held.update(dict.fromkeys(printing.facts, printing))
    return overlaps


def by_holder(held: dict[Field, Printing], printing: Printing) -> Iterable[tuple[Printing, list[Field]]]:
    shared = defaultdict(list)
    for field in printing.facts:
        if field in held and held[field].sheet is not printing.sheet:
            shared[held[field]].append(field)
    return shared.items()
