"""Which printings are one row of the view, and that row's lasting id."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby

from strata_assets.ontology.synthesis.drafts import BASIS, PERIOD, SUBJECT, Draft, Field, Printing, Sheet
from strata_assets.profiles.context.records import Period

type Layout = frozenset[Field]

ID_BYTES = 10  # a billion rows have less than one chance in a million of a clash


def row_id(type_name: str, parts: Iterable[object]) -> str:
    return hashlib.blake2b(ascii((type_name, *parts)).encode(), digest_size=ID_BYTES).hexdigest()


def identify_rows(draft: Draft) -> list[list[Printing]]:
    """Each row's printings, in printed order."""
    if draft.is_listing:
        return _events(draft)
    rows: dict[object, list[Printing]] = defaultdict(list)
    for printing in draft.printings():
        rows[draft.place(printing)].append(printing)
    keys = [sorted(key, key=lambda field: field.name) for key in (draft.key, draft.key + draft.totals_key)]
    with_dates = labels_are_ambiguous(draft)
    for printings in rows.values():
        first = printings[0]
        # Absent and first coordinates are left out, so that an id outlasts the arrival of a new key column.
        held = ((field.name, own) for field in keys[first.is_total] if (own := first.coordinates.get(field, 1)) != 1)
        parts = [(name, _period_parts(own, with_dates) if isinstance(own, Period) else own) for name, own in held]
        own_id = row_id(draft.name, (*parts, first.is_total))
        for printing in printings:
            printing.row_id = own_id
    return list(rows.values())


def labels_are_ambiguous(draft: Draft) -> bool:
    """Whether a subject has two periods of one label and length, such as a fiscal and a calendar 2024."""
    periods = {(one.sheet.subject, one.coordinates.get(PERIOD)) for one in draft.printings()}
    labels = [(subject, period.label, period.length) for subject, period in periods if isinstance(period, Period)]
    return len(set(labels)) < len(labels)


def _period_parts(period: Period, with_dates: bool) -> tuple[object, ...]:
    return (period.label, period.length, *((period.year, str(period.start), str(period.end)) if with_dates else ()))


class _Register:
    """The events listed so far. Two layouts are compared on the columns that both have."""

    def __init__(self) -> None:
        self.events: dict[Layout, list[list[Printing]]] = defaultdict(list)
        self.indexes: dict[tuple[Layout, Layout], dict[object, list[list[Printing]]]] = {}
        self.indexed: Counter[tuple[Layout, Layout]] = Counter()

    def lookups(self, layout: Layout) -> list[tuple[list[Field], dict[object, list[list[Printing]]]]]:
        found = []
        for other, events in self.events.items():
            shared = layout & other
            if 2 * _printed(shared) <= min(_printed(layout), _printed(other)) or PERIOD in layout ^ other:
                continue
            fields = sorted(shared, key=lambda field: field.name)
            index = self.indexes.setdefault((other, shared), defaultdict(list))
            for event in events[self.indexed[other, shared] :]:
                index[_content(event[0], fields)].append(event)
            self.indexed[other, shared] = len(events)
            found.append((fields, index))
        return found


def _printed(layout: Layout) -> int:
    return sum(field.role != "context" for field in layout)


def _events(draft: Draft) -> list[list[Printing]]:
    """Equal rows within one listing are separate events. Across overlapping issues they count once."""
    register, events = _Register(), []
    ids: Counter[str] = Counter()
    for _, sheets in groupby(draft.sheets, lambda sheet: sheet.document):
        taken: set[str] = set()
        for sheet in sheets:
            layout = frozenset((*sheet.fields, SUBJECT, BASIS, *([PERIOD] if _period_identifies(sheet) else [])))
            lookups = register.lookups(layout)
            equals = [
                [e for fields, index in lookups for e in index.get(_content(p, fields), ())] for p in sheet.printings
            ]
            if 2 * sum(any(event[0].row_id in taken for event in own[:1]) for own in equals) > len(equals):
                taken = set()  # the document prints its listing again, perhaps in another order
            fields = sorted(layout, key=lambda field: field.name)
            for printing, own in zip(sheet.printings, equals, strict=True):
                if event := next((event for event in own if event[0].row_id not in taken), None):
                    printing.row_id = event[0].row_id
                    event.append(printing)
                else:
                    content = row_id(draft.name, _content(printing, fields))
                    ids[content] += 1
                    printing.row_id = content if ids[content] == 1 else row_id(content, [ids[content]])
                    events.append([printing])
                    register.events[layout].append(events[-1])
                taken.add(printing.row_id)
    return events


def _content(printing: Printing, fields: list[Field]) -> tuple[object, ...]:
    return (printing.is_total, *(_cell(printing, field) for field in fields))


def _cell(printing: Printing, field: Field) -> object:
    own: object = printing.coordinates.get(field)
    if value := printing.facts.get(field):
        if value.number is not None:
            return str(value.number.normalize())
        own = value.text or (value.qualifier, str(value.limit))
    if isinstance(own, Period):
        return _period_parts(own, with_dates=False)
    return "".join(own.split()).casefold() if isinstance(own, str) else own  # a cell may wrap elsewhere next time


def _period_identifies(sheet: Sheet) -> bool:
    """A payroll for 2024 repeats none of 2023's rows. A list of dated events is the same whichever issue covers it."""
    periods = {row.period for row in sheet.profile.rows if not row.is_total}
    if len(periods) != 1:
        return True
    if (period := periods.pop()) is None:
        return False
    for at, column in enumerate(sheet.profile.columns):
        if column.data_type == "date":
            if not period.start or not period.end or period.start == period.end:
                return False
            dates = [value.text for row in sheet.profile.rows if (value := row.values[at]) and value.text]
            if 2 * sum(str(period.start) <= date <= str(period.end) for date in dates) > len(dates):
                return False
    return True
