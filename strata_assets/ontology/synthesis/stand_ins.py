"""Columns of one document that may be others renamed, though matching could not prove it.

To hold one back for a second document would leave an unexplained gap in its series.
"""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from strata_assets.matches.numbers import ratio
from strata_assets.matches.words import words
from strata_assets.ontology.synthesis.drafts import SUBJECT, Draft, Field, Sheet

NEARBY = 4  # tables on either side
NEAR_LEVEL = 3  # times


def find_stand_ins(draft: Draft) -> set[Field]:
    lone = {one for one in draft.fields if one.holds_facts and len({s.document for s, _ in one.columns}) == 1}
    found: set[Field] = set()
    for at, sheet in enumerate(draft.sheets):
        if lone.isdisjoint(sheet.fields):
            continue
        nearby = [one for one in draft.sheets[max(at - NEARBY, 0) : at + NEARBY + 1] if one.document != sheet.document]
        is_addition = any(set(other.fields) == set(sheet.fields) - lone for other in nearby)
        for other in () if is_addition else nearby:
            pairs = _in_one_place(sheet, other)
            found.update(one for one, old in pairs if one in lone and _are_alike(sheet, one, other, old))
    return found


def _in_one_place(sheet: Sheet, other: Sheet) -> Iterator[tuple[Field, Field]]:
    """Where as many columns come as go."""
    vacated = _unshared(other, sheet)
    for place, own in _unshared(sheet, other).items():
        if len(own) == len(vacated[place]):
            yield from zip(own, vacated[place], strict=True)


def _unshared(sheet: Sheet, other: Sheet) -> dict[tuple[Field, str], list[Field]]:
    """The columns of facts that the other table lacks, by the last column before them that both have, and by role."""
    shared, before = set(other.fields), SUBJECT
    found: dict[tuple[Field, str], list[Field]] = defaultdict(list)
    for field in sheet.fields:
        if field in shared:
            before = field
        elif field.holds_facts:
            found[before, field.role].append(field)
    return found


def _are_alike(sheet: Sheet, field: Field, other: Sheet, old: Field) -> bool:
    """In a word of their headers, or in the size of their figures."""
    (said, level), (old_said, old_level) = _sketch(sheet, field), _sketch(other, old)
    return not said.isdisjoint(old_said) or bool(level and old_level and ratio(level, old_level) < NEAR_LEVEL)


def _sketch(sheet: Sheet, field: Field) -> tuple[set[str], float | None]:
    values = (printing.facts.get(field) for printing in sheet.printings)
    sizes = [abs(float(value.number)) for value in values if value and value.number]
    header = " ".join(sheet.profile.columns[sheet.fields.index(field)].path[-1:])
    return set(words(header)), median(sizes) if sizes else None
