"""Which rows of a listing's issues are one event. A listing has no key, so its rows are compared whole."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, islice, pairwise

from strata_assets.ontology.synthesis.drafts import BASIS, PERIOD, SUBJECT, Draft, Field, Printing, Sheet
from strata_assets.ontology.synthesis.rows import period_parts, row_id
from strata_assets.profiles.context.records import Period

type Layout = frozenset[Field]
type Event = list[Printing]

MOST_LAYOUTS = 16  # that a table is compared with; overlapping issues are close in time
FEWEST_UNCHANGED = 3  # cells that a corrected row shares with its first printing
FEWEST_REPRINTED = 2  # rows that show two issues to overlap


class _Register:
    """The events listed so far. Two layouts are compared on the columns that both have."""

    def __init__(self) -> None:
        self.events: dict[Layout, list[Event]] = defaultdict(list)
        self.indexes: dict[tuple[Layout, Layout], dict[object, list[Event]]] = {}
        self.indexed: Counter[tuple[Layout, Layout]] = Counter()

    def lookups(self, layout: Layout) -> list[tuple[list[Field], dict[object, list[Event]]]]:
        found = []
        self.events[layout] = self.events.pop(layout, [])  # the most recently used come last
        for other, events in islice(reversed(self.events.items()), MOST_LAYOUTS):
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


def listed_events(draft: Draft) -> list[Event]:
    """Equal rows within one listing are separate events. Across overlapping issues they count once."""
    register = _Register()
    events: dict[str, Event] = {}
    ids: Counter[str] = Counter()
    reference, order = _lasting_reference(draft), _Order()
    for _, sheets in groupby(draft.sheets, lambda sheet: sheet.document):
        claims = _Claims()
        for sheet in sheets:
            layout = frozenset((*sheet.fields, SUBJECT, BASIS, *([PERIOD] if _period_identifies(sheet) else [])))
            known_by = layout if reference is None else layout & {reference, SUBJECT, BASIS, PERIOD}
            lookups = register.lookups(known_by)
            equals = [
                [found for fields, index in lookups if (found := index.get(_content(printing, fields)))]
                for printing in sheet.printings
            ]
            if 2 * sum(own[0][0][0].row_id in claims.taken for own in equals if own) > len(equals):
                claims = _Claims()  # the document prints its listing again, perhaps in another order
            fields = sorted(layout, key=lambda field: field.name)
            for printing, own in zip(sheet.printings, equals, strict=True):
                if event := claims.first_free(own):
                    printing.row_id = event[0].row_id
                    claims.taken.add(printing.row_id)
            unseen = [printing for printing in sheet.printings if not printing.row_id]
            if reference is None and len(sheet.printings) - len(unseen) >= FEWEST_REPRINTED:
                order.claim_corrected(sheet, fields, claims)
            for printing in unseen:
                if not printing.row_id:
                    content = row_id(draft.name, _content(printing, fields))
                    ids[content] += 1
                    printing.row_id = content if ids[content] == 1 else row_id(content, [ids[content]])
                    claims.taken.add(printing.row_id)
                register.events[known_by].append([printing])
            for printing in sheet.printings:
                events.setdefault(printing.row_id, []).append(printing)
            order.add(sheet)
    return list(events.values())


class _Order:
    """The rows that stood after and before each event when it was last printed."""

    def __init__(self) -> None:
        self._after: dict[str, Printing] = {}
        self._before: dict[str, Printing] = {}

    def add(self, sheet: Sheet) -> None:
        for upper, lower in pairwise(_entries(sheet)):
            self._after[upper.row_id], self._before[lower.row_id] = lower, upper

    def claim_corrected(self, sheet: Sheet, fields: list[Field], claims: _Claims) -> None:
        """A new row is a correction if it takes the place of one that is gone, and differs from it in one cell."""
        entries = _entries(sheet)
        for rows, beside in ((entries, self._after), (entries[::-1], self._before)):
            for neighbour, printing in pairwise(rows):
                gone = None if printing.row_id else beside.get(neighbour.row_id)
                if gone and gone.row_id not in claims.taken and _corrects(printing, gone, fields):
                    printing.row_id = gone.row_id
                    claims.taken.add(gone.row_id)


def _entries(sheet: Sheet) -> list[Printing]:
    return [printing for printing in sheet.printings if not printing.is_total]


def _corrects(later: Printing, earlier: Printing, fields: list[Field]) -> bool:
    if later.sheet.document == earlier.sheet.document:
        return False
    changed = [field for field in fields if _cell(later, field) != _cell(earlier, field)]
    filled = [field for field in fields if field.role != "context" and _cell(later, field) is not None]
    is_one_cell = len(changed) == 1 and changed[0].role != "context"
    return is_one_cell and len(set(filled) - set(changed)) >= FEWEST_UNCHANGED


class _Claims:
    """The events that one printing of a listing has accounted for. Each can be claimed once."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self._cursors: dict[int, Iterator[Event]] = {}

    def first_free(self, equals: list[list[Event]]) -> Event | None:
        cursors = (self._cursors.setdefault(id(events), iter(events)) for events in equals)
        return next((event for cursor in cursors for event in cursor if event[0].row_id not in self.taken), None)


def _lasting_reference(draft: Draft) -> Field | None:
    """A reference number under which issues mostly reprint the same entry. Where they differ, the entry was revised."""
    common = [field for field in draft.fields if len(field.columns) == len(draft.sheets)]
    for field in common:
        if all(column.semantic_type == "identifier" for _, column in field.columns) and _lasts(draft, field, common):
            return field
    return None


def _lasts(draft: Draft, reference: Field, common: list[Field]) -> bool:
    last: dict[object, Printing] = {}
    repeats = reprints = 0
    for printing in (printing for printing in draft.printings() if not printing.is_total):
        if (own := _cell(printing, reference)) is None:
            return False
        if earlier := last.get((printing.sheet.subject, own)):
            if earlier.sheet.document == printing.sheet.document:
                return False
            repeats += 1
            reprints += _content(earlier, common) == _content(printing, common)
        last[printing.sheet.subject, own] = printing
    return 2 * reprints > repeats


def _content(printing: Printing, fields: list[Field]) -> tuple[object, ...]:
    return (printing.is_total, *(_cell(printing, field) for field in fields))


def _cell(printing: Printing, field: Field) -> object:
    own: object = printing.coordinates.get(field)
    if value := printing.facts.get(field):
        if value.number is not None:
            return str(value.number.normalize())
        own = value.text or (value.qualifier, str(value.limit))
    if isinstance(own, Period):
        return period_parts(own, with_dates=False)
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
