"""From a document's raw tables to their profiles."""

import os
from collections import Counter

from msgspec.structs import replace

from strata_assets.documents.records import Cell, Span
from strata_assets.profiles import notation, semantics
from strata_assets.profiles.assembling import assemble
from strata_assets.profiles.citations import Citations
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.correcting import Corrector
from strata_assets.profiles.corrections import Corrections
from strata_assets.profiles.coverage.table_unit import general_unit
from strata_assets.profiles.family import family_name, fingerprint
from strata_assets.profiles.interpreting import Interpretation, Interpreter, Unreadable
from strata_assets.profiles.labelling import Labeller
from strata_assets.profiles.numbers import read_figures
from strata_assets.profiles.records import Column, DocumentProfile, Mismatch, Profile, Row
from strata_assets.profiles.tidying import Pivot
from strata_assets.profiles.titling import find_title, section_names
from strata_assets.profiles.words import one_line
from strata_assets.tables.records import DocumentTables, RawTable

MOST_COLUMNS = 1000
MOST_SLOTS = 20_000_000
EVIDENCE_CELLS = 1000  # of each table, that vote on the document's notation


def profile_document(document: DocumentTables, corrections: Corrections) -> DocumentProfile:
    corrector = Corrector(corrections, document.document)
    issue = corrector.issue(document)
    tables = corrector.with_cells_corrected(document.tables)
    mark = None if corrector.sets_locale else _evident_mark(tables, document.front.prose)
    interpreter = Interpreter(
        PeriodReader(issue),
        issue.locale,
        mark or notation.locale_mark(issue.locale),
        corrector,
        general_unit(document.front),
    )
    running_heads = "\n".join(one_line(span.text) for span in document.front.running_heads)
    profiles = [_profile_or_set_aside(table, interpreter, running_heads) for table in tables]
    return DocumentProfile(
        document=document.document, issue=issue, profiles=profiles, corrections_used=tuple(sorted(corrector.used))
    )


def _evident_mark(tables: list[RawTable], prose: str) -> str | None:
    """From the values, and not from the first column, where 6.1 is a clause's number."""
    texts = (cell.text for table in tables for cell in table.cells[:EVIDENCE_CELLS] if cell.column)
    figures = [figure for text in texts for figure in read_figures(text)]
    in_tables = notation.proven_mark(figures) or notation.mark_by_money(figures)
    return in_tables or notation.winner(notation.prose_votes(prose))


def _profile_or_set_aside(raw: RawTable, interpreter: Interpreter, running_heads: str) -> Profile:
    try:
        return _profile(raw, interpreter, running_heads)
    except Unreadable as fault:
        return _set_aside(raw, str(fault))
    except Exception as error:  # one table must not fail its document
        if os.environ.get("STRATA_DEBUG"):
            raise
        return _set_aside(raw, f"Strata failed on it ({type(error).__name__}: {error})")


def _set_aside(raw: RawTable, reason: str) -> Profile:
    citations = Citations()
    for cell in raw.cells:
        citations.withhold(cell, reason, False if cell.row < raw.header_rows else None)
    return Profile(
        table_id=raw.table_id,
        document=raw.document,
        family=family_name("set_aside"),
        title="",
        shape="none",
        columns=[],
        rows=[],
        sources=citations.sources,
        readings=list(citations.readings),
        set_aside=citations.set_aside,
        ledger=citations.close(raw.cells, len(raw.cells), raw.repeated_cells),
        failure=reason,
    )


def _profile(raw: RawTable, interpreter: Interpreter, running_heads: str) -> Profile:
    if interpreter.corrector.ignores(raw):
        raise Unreadable("a correction ignores it")
    usable, strays = _usable(raw)
    read = interpreter.interpret(usable, [])
    title, title_spans = find_title([*read.table.layout.titles], raw.context, interpreter.reader, running_heads)
    family = fingerprint(title, read.table, read.shape, read.unit.stated.unit if read.unit.stated else None)
    if corrections := interpreter.corrector.for_family(family):
        read = interpreter.interpret(usable, corrections)
    interpreter.previous = read

    citations = Citations()
    columns, rows = _tidy(read, title, title_spans, citations, interpreter)
    mismatches = tuple(
        Mismatch(
            source=citations.cite(one.amount.cell, "value"), label=one.label, printed=one.printed, computed=one.computed
        )
        for one in read.numbers.audit.discrepancies
    )
    ledger = citations.close([*read.table.sheet.printed, *strays], len(raw.cells), raw.repeated_cells)
    ledger.headers_and_labels -= read.borrowed_cells  # they are counted in their own table
    reasons = Counter(one.reason for one in citations.set_aside)
    shape = read.shape if rows else "none"
    return Profile(
        table_id=raw.table_id,
        document=raw.document,
        family=family,
        title=title,
        section=section_names(raw.context, interpreter.reader),
        shape=shape,
        grain=semantics.grain(shape, columns, any(row.period for row in rows), any(row.basis for row in rows)),
        columns=columns if rows else [],
        rows=rows,
        sources=citations.sources,
        readings=list(citations.readings),
        set_aside=citations.set_aside,
        totals_checked=read.numbers.audit.checked,
        mismatches=mismatches,
        ledger=ledger,
        failure=None if rows else max(reasons, key=reasons.__getitem__, default="it has no values"),
    )


def _usable(raw: RawTable) -> tuple[RawTable, list[Cell]]:
    """The table with only the cells that have text and a slot to themselves, and the other cells."""
    if raw.status != "extracted":
        raise Unreadable(raw.reason or "its grid could not be read")
    if raw.column_count > MOST_COLUMNS or raw.column_count * raw.row_count > MOST_SLOTS:
        raise Unreadable(f"it is over the limit of {MOST_COLUMNS:,} columns or {MOST_SLOTS:,} cells")
    slots = {(cell.row, cell.column): cell for cell in reversed(raw.cells) if cell.text.strip()}
    if not slots:
        raise Unreadable("it is empty")
    if len(slots) == len(raw.cells):
        return raw, []
    kept = set(map(id, slots.values()))
    usable = replace(raw, cells=[cell for cell in raw.cells if id(cell) in kept])
    return usable, [cell for cell in raw.cells if id(cell) not in kept]


def _tidy(
    read: Interpretation, title: str, title_spans: tuple[Span, ...], citations: Citations, interpreter: Interpreter
) -> tuple[list[Column], list[Row]]:
    table, reader = read.table, interpreter.reader
    labeller = Labeller(table, citations, reader, interpreter.locale)
    fields = [] if read.is_statement else labeller.fields()
    if not (read.is_statement or table.is_listing):
        table.is_listing = not labeller.tell_lines_apart(fields)
    context = replace(read.raw.context, caption=(*read.raw.context.caption, *table.layout.titles))
    captions = tuple({id(span): span for span in (*context.caption, *title_spans, *read.unit.spans)}.values())
    pivot = Pivot(read, fields, citations, reader, context, title, captions)
    pivot.run()
    citations.count_as_naming([*table.layout.framing, *table.sheet.spare])
    for cell in table.layout.notes:
        citations.withhold(cell, "it is a note under the last row")
    return assemble(pivot, interpreter.locale)
