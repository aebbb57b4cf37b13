"""What tells a type's rows apart."""

from collections import defaultdict
from collections.abc import Iterable

from strata_assets.ontology.synthesis.drafts import CONTEXT, PERIOD, SUBJECT, UNIT, Coordinate, Draft, Field, Printing
from strata_assets.ontology.synthesis.gathering import is_unheaded

HEADINGS = ("section", "subsection", "parent")  # the keys that profiling gives to rows printed above other rows


def choose_key(draft: Draft, *, has_unit: bool) -> None:
    """Every label and context that rows have, less the labels that only some tables print beside the true ones."""
    _read_row_units(draft)
    held = {field for printing in draft.printings() for field in printing.coordinates}
    draft.key = [field for field in (*draft.labels, *CONTEXT) if field in held]
    for label in draft.labels:
        if label in held and _only_describes(draft, label):
            draft.key.remove(label)
            draft.describing.append(label)
    # A unit that one issue leaves unprinted must not split a reprint from its fact.
    if UNIT in held and _is_determined(draft.printings(), UNIT, [field for field in draft.key if field is not UNIT]):
        draft.key.remove(UNIT)
        if not has_unit and _has_bare_counts(draft):  # each measure then states its own unit
            drop_from_key(draft, UNIT)


def _has_bare_counts(draft: Draft) -> bool:
    """Whether most tables print a measure with no unit, to which a row's `unit` would seem to apply."""
    bare = (field for field in draft.fields if field.role == "measure" and not (field.unit or field.unit_varies))
    return any(2 * len(field.columns) > len(draft.sheets) for field in bare)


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


def _only_describes(draft: Draft, label: Field) -> bool:
    """A region printed above its countries groups them, and tells none apart."""
    is_heading = all(_as_headings(label))
    is_prose = any(column.semantic_type == "free_text" for _, column in label.columns)
    if not is_heading and not is_prose and len(label.columns) == len(draft.sheets):
        return False
    others = [field for field in draft.key if field is not label]
    other_labels = [field for field in others if field.role == "label"]
    members = [printing for printing in draft.printings() if not printing.is_total]
    if not all(any(printing.at(other_labels)) for printing in members) or not members:
        return False
    if any(_as_headings(label)) and _has_rival_heading(draft, label, members):
        return False
    if _is_determined(members, label, others):
        # A trainee's scale may repeat the general one's figures, and must not lend its label to those rows.
        labelled = {(one.sheet.document, one.at(others)) for one in members if label in one.coordinates}
        bare = ((one.sheet.document, one.at(others)) for one in members if label not in one.sheet.fields)
        return is_heading or is_prose or labelled.isdisjoint(bare)
    # Issues may group the same members differently. A heading over a whole document is no grouping.
    documents = defaultdict(list)
    for printing in members:
        if label in printing.coordinates:
            documents[printing.sheet.document].append(printing)
    return is_heading and all(
        _is_determined(own, label, other_labels) and not _is_determined(own, label, []) for own in documents.values()
    )


def _as_headings(label: Field) -> list[bool]:
    """Whether each of its tables prints it above the rows."""
    return [is_unheaded(column) and column.key in HEADINGS for _, column in label.columns]


def _has_rival_heading(draft: Draft, label: Field, members: list[Printing]) -> bool:
    """Whether one document prints a row under this heading, and again under only others, as two pay bands may."""
    headings = [field for field in draft.labels if any(_as_headings(field))]
    if len(headings) < 2:
        return False
    rest = [field for field in draft.key if field not in headings]
    labelled = {
        (one.sheet.document, one.at(rest)): set(one.at(headings)) - {None}
        for one in members
        if label in one.coordinates
    }
    others = (one for one in members if label not in one.coordinates and any(one.at(headings)))
    return any(
        (own := labelled.get((one.sheet.document, one.at(rest)))) and own.isdisjoint(one.at(headings)) for one in others
    )


def fill_from_captions(draft: Draft) -> None:
    """Where tables name their site in a section row, a sibling with no such row names it in its caption."""
    for label in draft.labels:
        if label in draft.key and all(is_unheaded(column) and column.key == "section" for _, column in label.columns):
            sectioned = {sheet.profile.title for sheet, _ in label.columns}
            documents = {sheet.document for sheet, _ in label.columns}
            siblings = [s for s in draft.sheets if s.profile.title and s.profile.title not in sectioned]
            # In another issue, a table with no sections may be the same table, reworded.
            titles = {sheet.profile.title for sheet in siblings if sheet.document in documents}
            for sheet in siblings:
                for printing in sheet.printings if sheet.profile.title in titles else ():
                    printing.coordinates[label] = sheet.profile.title


def choose_totals_key(draft: Draft) -> None:
    """Each region has a row called "Total", so a label that only describes members may tell totals apart."""
    totals = [printing for printing in draft.printings() if printing.is_total]
    for label in draft.describing:
        if not _is_determined(totals, label, [*draft.key, *draft.totals_key], counts_absence=True):
            draft.totals_key.append(label)


def _is_determined(
    printings: Iterable[Printing], field: Field, by: list[Field], *, counts_absence: bool = False
) -> bool:
    seen: dict[object, Coordinate | None] = {}
    return all(
        seen.setdefault((printing.at(by), printing.is_total), own) == own
        for printing in printings
        if (own := printing.coordinates.get(field)) is not None or counts_absence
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
