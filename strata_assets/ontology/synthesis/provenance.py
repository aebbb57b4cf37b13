"""`provenance.cells`: the text behind every value. It is the largest relation, so it is built from indexes."""

from array import array
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from strata_assets.documents.records import Span
from strata_assets.matches.phrases import words_of
from strata_assets.ontology.model import PLACE, READING, SCHEMAS, TEXT
from strata_assets.ontology.records import ObjectType
from strata_assets.ontology.synthesis.drafts import BASIS, CAPTION, PERIOD, SUBJECT, Field, Printing, Sheet
from strata_assets.ontology.synthesis.views import vintage_id
from strata_assets.profiles.records import Value

ROLES = ("value", "header", "label", "caption")
VALUE, LABEL, CAPTION_ROLE = (ROLES.index(role) for role in ("value", "label", "caption"))
STATUSES = ("standing", "reprint", "rounded", "superseded")
NONE = -1
BATCH = 200_000  # citations; bounds the Python objects alive at once
ENCODED = pa.dictionary(pa.int32(), TEXT)
SCHEMA = pa.schema({one.name: ENCODED if one.type == TEXT else one.type for one in SCHEMAS["provenance.cells"]})


def place(sheet: Sheet, cell: int | None, span: Span) -> tuple[object, ...]:
    """The columns of model.PLACE."""
    where = span.page, *(span.box or (None,) * 4), span.char_start, span.char_end
    return sheet.document, sheet.profile.table_id, cell, *where, span.text


class Citations:
    def __init__(self) -> None:
        self._batches: list[pa.Table] = []
        self._reset()

    def _reset(self) -> None:
        self._cited = array("i")  # six numbers for each: row, property, role, place, status, reading
        self._rows: list[tuple[str, str]] = []
        self._properties: dict[str, int] = {}
        self._places: list[tuple[object, ...]] = []
        self._readings: dict[tuple[object, ...], int] = {}
        self._sheets: dict[Sheet, tuple[int, list[int]]] = {}

    def table(self) -> pa.Table:
        self._flush()
        return pa.concat_tables([SCHEMA.empty_table(), *self._batches])

    def cite(self, view: ObjectType, printings: Iterable[Printing]) -> None:
        is_history = view.kind == "history"
        names = {one.name for one in view.properties}
        for printing in printings:
            if len(self._cited) > 6 * BATCH:
                self._flush()
            facts = [field for field in printing.facts if is_history or printing.status(field) != "superseded"]
            if facts or not printing.facts:
                self._rows.append((view.name, vintage_id(printing) if is_history else printing.row_id))
                self._cite_row(printing, facts, names)

    def cite_member(self, view: str, row_id: str, name: str, printing: Printing, field: Field) -> None:
        """One printed spelling of a dimension's member."""
        self._rows.append((view, row_id))
        first, _ = self._enter(printing.sheet)
        if field is SUBJECT:
            self._cite_subject(printing.sheet, name)
        elif field in printing.labels:
            for cell in _spelling_cells(printing, printing.labels[field]):
                self._add(name, LABEL, first + cell)

    def _cite_row(self, printing: Printing, facts: list[Field], names: set[str]) -> None:
        sheet, row = printing.sheet, len(self._rows) - 1
        first, roles = self._enter(sheet)
        for field in facts:
            value, name = printing.facts[field], self._property(field.name)
            status = STATUSES.index(printing.status(field))
            self._cited.extend((row, name, VALUE, first + value.source, status, self._reading(sheet, field, value)))
            for parent in value.parents:
                self._cited.extend((row, name, roles[parent], first + parent, NONE, NONE))
        for field, value in printing.labels.items():
            self._add(field.name, LABEL, first + value.source)
        if context := next((field.name for field in (PERIOD, BASIS) if field in printing.coordinates), None):
            for parent in printing.row.parents:
                self._add(context, roles[parent], first + parent)
        if CAPTION in printing.coordinates:
            for cell in _captions(printing):
                self._add(CAPTION.name, CAPTION_ROLE, first + cell)
        if SUBJECT.name in names:
            self._cite_subject(sheet, SUBJECT.name)

    def _cite_subject(self, sheet: Sheet, name: str) -> None:
        if sheet.issue.subject_source:
            self._add(name, CAPTION_ROLE, self._sheets[sheet][0] + len(sheet.profile.sources))

    def _add(self, name: str, role: int, at: int) -> None:
        self._cited.extend((len(self._rows) - 1, self._property(name), role, at, NONE, NONE))

    def _property(self, name: str) -> int:
        return self._properties.setdefault(name, len(self._properties))

    def _enter(self, sheet: Sheet) -> tuple[int, list[int]]:
        """Where the table's places start, and the role that each has as a parent."""
        if sheet not in self._sheets:
            sources = sheet.profile.sources
            self._sheets[sheet] = len(self._places), [ROLES.index(source.role) or LABEL for source in sources]
            self._places += (place(sheet, cell, source) for cell, source in enumerate(sources))
            if sheet.issue.subject_source:
                self._places.append(place(sheet, None, sheet.issue.subject_source))
        return self._sheets[sheet]

    def _reading(self, sheet: Sheet, field: Field, value: Value) -> int:
        if value.number is None and value.limit is None:
            return NONE
        key = sheet.profile.readings[value.reading], sheet.factors.get(field, 1)
        return self._readings.setdefault(key, len(self._readings))

    def _flush(self) -> None:
        if self._cited:
            row, name, role, at, status, reading = np.frombuffer(self._cited, np.intc).reshape(-1, 6).T.copy()
            readings = [(*_spelled(own), str(factor)) for own, factor in self._readings]
            columns = (
                *_taken(self._rows, [TEXT, TEXT], row),
                *_taken([(one,) for one in self._properties], [TEXT], name),
                *_taken([(one,) for one in ROLES], [TEXT], role),
                *_taken(self._places, list(PLACE.values()), at),
                *_taken([(one,) for one in STATUSES], [TEXT], status),
                *_taken(readings, [*READING.values(), TEXT], reading),
            )
            self._batches.append(pa.table(list(columns), schema=SCHEMA))
        self._reset()


def _captions(printing: Printing) -> Iterator[int]:
    value = next(iter(printing.facts.values()), None)
    sources = printing.sheet.profile.sources
    return (parent for parent in (value.parents if value else ()) if sources[parent].role == "caption")


def _spelling_cells(printing: Printing, label: Value) -> list[int]:
    """A label's own cell, and those that lend it words, as "APS 1.1" does to the "1.2" under it."""
    sources = printing.sheet.profile.sources
    lent = {*words_of(label.text or "")} - {*words_of(sources[label.source].text)}
    parents = sorted({at for value in printing.row.values if value for at in value.parents}) if lent else ()
    lenders = (at for at in parents if sources[at].role == "label" and lent & {*words_of(sources[at].text)})
    return [label.source, *lenders]


def _spelled(reading: object) -> list[object]:
    return [str(own) if name == "factor" else own for name in READING for own in [getattr(reading, name)]]


def _taken(rows: Sequence[tuple[object, ...]], types: list[pa.DataType], indexes: np.ndarray) -> Iterator[pa.Array]:
    chosen = pa.array(indexes, mask=indexes == NONE)
    for at, arrow_type in enumerate(types):
        values = pa.array([row[at] for row in rows], arrow_type)
        yield (values.dictionary_encode() if arrow_type == TEXT else values).take(chosen)
