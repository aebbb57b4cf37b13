"""Which printings are one row of the view, and that row's lasting id."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable

from strata_assets.ontology.synthesis.drafts import PERIOD, Draft, Printing
from strata_assets.profiles.context.records import Period

ID_BYTES = 10  # a billion rows have less than one chance in a million of a clash


def row_id(type_name: str, parts: Iterable[object]) -> str:
    return hashlib.blake2b(ascii((type_name, *parts)).encode(), digest_size=ID_BYTES).hexdigest()


def keyed_rows(draft: Draft) -> list[list[Printing]]:
    """Each row's printings, in printed order."""
    rows: dict[object, list[Printing]] = defaultdict(list)
    for printing in draft.printings():
        rows[draft.place(printing)].append(printing)
    keys = [sorted(key, key=lambda field: field.name) for key in (draft.key, draft.key + draft.totals_key)]
    with_dates = labels_are_ambiguous(draft)
    for printings in rows.values():
        first = printings[0]
        # Absent and first coordinates are left out, so that an id outlasts the arrival of a new key column.
        held = ((field.name, own) for field in keys[first.is_total] if (own := first.coordinates.get(field, 1)) != 1)
        parts = [(name, period_parts(own, with_dates) if isinstance(own, Period) else own) for name, own in held]
        own_id = row_id(draft.name, (*parts, first.is_total))
        for printing in printings:
            printing.row_id = own_id
    return list(rows.values())


def labels_are_ambiguous(draft: Draft) -> bool:
    """Whether a subject has two periods of one label and length, such as a fiscal and a calendar 2024."""
    periods = {(one.sheet.subject, one.coordinates.get(PERIOD)) for one in draft.printings()}
    labels = [(subject, period.label, period.length) for subject, period in periods if isinstance(period, Period)]
    return len(set(labels)) < len(labels)


def period_parts(period: Period, with_dates: bool) -> tuple[object, ...]:
    return (period.label, period.length, *((period.year, str(period.start), str(period.end)) if with_dates else ()))
