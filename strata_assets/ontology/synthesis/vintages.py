"""Each fact once: which printing of a value stands, and what becomes of the others."""

import datetime as dt
from collections import defaultdict

from msgspec.structs import replace

from strata_assets.ontology.synthesis.agreement import agree, is_blank, is_equal, is_rounding
from strata_assets.ontology.synthesis.drafts import AS_OF, Draft, Field, Printing


def settle(draft: Draft, printings: list[Printing]) -> None:
    """Leaves one row's printings so that, in order of precedence, the first value of each field is the standing one."""
    if len(printings) == 1:
        return
    replaced = _replaced_forecasts(printings)
    by_field = defaultdict(list)
    for printing in printings:
        for field in printing.facts:
            if printing in replaced:
                printing.mark(field, "superseded")
            else:
                by_field[field].append(printing)
    for field, holders in by_field.items():
        if len(holders) > 1:
            _settle_fact(draft, field, holders)
    latest_first = sorted(printings, key=lambda printing: printing.date or dt.date.min, reverse=True)
    labels = {field: own for one in reversed(latest_first) for field, own in _spelled_labels(one).items()}
    current = [
        one
        for one in printings
        if "superseded" not in (one.statuses or {}).values() and _spelled_labels(one).items() <= labels.items()
        if one not in replaced
    ]
    # A view's source is the earliest issue that prints the row as it stands.
    source = max(current, key=lambda printing: len(printing.facts), default=latest_first[0])
    for precedence, printing in enumerate(latest_first, 1):
        printing.precedence = 0 if printing is source else -precedence if printing in replaced else precedence


def _replaced_forecasts(printings: list[Printing]) -> set[Printing]:
    """A forecast stands as one issue gave it. Once any of its figures changes, the earlier rows are history whole."""
    latest = printings[-1]
    if AS_OF not in latest.coordinates or not latest.date:
        return set()
    columns = set(latest.sheet.fields)
    earlier = [one for one in printings if one.date and one.date < latest.date and columns.issuperset(one.facts)]

    def is_changed(one: Printing) -> bool:
        given = (field for field, value in one.facts.items() if not is_blank(value))
        return not all(field in latest.facts and agree(one, latest, field) for field in given)

    last = max((one.date for one in earlier if one.date and is_changed(one)), default=None)
    return {one for one in earlier if last and one.date and one.date <= last}


def _spelled_labels(printing: Printing) -> dict[Field, str]:
    return {field: "".join(str(printing.coordinates[field]).split()).casefold() for field in printing.labels}


def _settle_fact(draft: Draft, field: Field, holders: list[Printing]) -> None:
    first = holders[0].facts[field]
    if all(is_equal(first, other.facts[field]) for other in holders[1:]):
        for other in holders[1:]:
            other.mark(field, "reprint")
        return
    holders = _without_blanks(draft, field, holders)
    vintages: dict[dt.date | None, Printing] = {}
    kept = []
    for printing in holders:
        # An issue with no date sorts last and cannot be shown to be later, so it must agree with the latest one.
        date = printing.date or next(reversed(vintages), None)
        standing = vintages.setdefault(date, printing)
        if agree(standing, printing, field):
            kept.append(printing)
        else:
            reason = f"conflicts with {standing.sheet.profile.table_id}, which was printed first"
            draft.withhold(printing, field, reason).beaten_by = standing, standing.facts[field]
            standing.conflict = True
    _mark(field, kept, next(reversed(vintages.values())))


def _without_blanks(draft: Draft, field: Field, holders: list[Printing]) -> list[Printing]:
    kept = [printing for printing in holders if not is_blank(printing.facts[field])] or holders[:1]
    for printing in set(holders) - set(kept):
        draft.withhold(printing, field, f"a blank mark, where {kept[-1].sheet.profile.table_id} prints the value")
    return kept


def _mark(field: Field, holders: list[Printing], latest: Printing) -> None:
    """The latest value stands, with all the digits that any printing gives it."""
    finest = latest
    for printing in reversed(holders):
        if is_rounding(finest, printing, field):
            finest = printing
        elif not agree(finest, printing, field):
            break  # digits from before a revision are not this value's
    value, has_source = finest.facts[field], False
    rounded = [one for one in holders if not is_equal(one.facts[field], value) and is_rounding(one, finest, field)]
    for printing in holders:
        if printing in rounded:
            printing.facts[field] = replace(printing.facts[field], number=value.number)
            printing.mark(field, "rounded")
        elif not is_equal(printing.facts[field], value):
            printing.mark(field, "superseded")
        elif has_source:
            printing.mark(field, "reprint")
        else:
            has_source = True
