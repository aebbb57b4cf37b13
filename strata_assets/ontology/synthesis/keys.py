"""What tells a type's rows apart."""

from collections import defaultdict

from strata_assets.ontology.synthesis.drafts import CONTEXT, PERIOD, SUBJECT, UNIT, Coordinate, Draft, Field


def choose_key(draft: Draft) -> None:
    """Every label and context that rows have, less the labels that only some tables print beside the true ones."""
    _read_row_units(draft)
    held = {field for printing in draft.printings() for field in printing.coordinates}
    draft.key = [field for field in (*draft.labels, *CONTEXT) if field in held]
    for label in draft.labels:
        if label in held and len(label.columns) < len(draft.sheets) and _follows_from_other_labels(draft, label):
            draft.key.remove(label)
    # A unit that one issue leaves unprinted must not split a reprint from its fact.
    if UNIT in held and _is_determined(draft, UNIT, [field for field in draft.key if field is not UNIT]):
        draft.key.remove(UNIT)


def _read_row_units(draft: Draft) -> None:
    """One `unit` column serves all the measures whose unit varies, if they agree in every row."""
    varying = [field for field in draft.fields if field.unit_varies]
    if not varying:
        return
    units = {
        printing: {unit for field in varying if field in printing.facts and (unit := printing.facts[field].unit)}
        for printing in draft.printings()
    }
    if all(len(own) <= 1 for own in units.values()):
        for printing, own in units.items():
            if own:
                printing.coordinates[UNIT] = own.pop()


def _follows_from_other_labels(draft: Draft, label: Field) -> bool:
    """A region printed above its countries in some issues only describes them."""
    others = [field for field in draft.key if field is not label]
    lacking = (
        printing for printing in draft.printings() if not printing.is_total and label not in printing.coordinates
    )
    other_labels = [field for field in others if field.role == "label"]
    if not all(any(printing.at(other_labels)) for printing in lacking) or not other_labels:
        return False
    return _is_determined(draft, label, others)


def _is_determined(draft: Draft, field: Field, by: list[Field]) -> bool:
    seen: dict[object, Coordinate] = {}
    return all(
        seen.setdefault((printing.at(by), printing.is_total), own) == own
        for printing in draft.printings()
        if (own := printing.coordinates.get(field)) is not None
    )


def describes_members(draft: Draft) -> bool:
    """Whether the type is a printed dimension: a list of sites, say, with facts about them that never change."""
    if draft.is_listing or len(draft.labels) != 1 or any(field.role == "measure" for field in draft.fields):
        return False
    if not set(draft.key) <= {*draft.labels, SUBJECT, PERIOD}:
        return False
    said: dict[object, set[object]] = defaultdict(set)
    for printing in draft.printings():
        if printing.is_total or draft.labels[0] not in printing.coordinates:
            return False
        for field, value in printing.facts.items():
            said[printing.at([SUBJECT, *draft.labels]), field].add((value.text, value.number))
    is_undated = all(len({row.period for row in sheet.profile.rows}) == 1 for sheet in draft.sheets)
    return is_undated and all(len(values) == 1 for values in said.values())


def drop_from_key(draft: Draft, field: Field) -> None:
    draft.key = [one for one in draft.key if one is not field]
    for printing in draft.printings():
        printing.coordinates.pop(field, None)
