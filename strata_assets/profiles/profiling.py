"""From a document's raw tables to their profiles."""

import os
from collections import Counter
from dataclasses import dataclass

from msgspec.structs import replace

from strata_assets.documents.records import Cell
from strata_assets.profiles import notation, semantics
from strata_assets.profiles.amounts import Notation
from strata_assets.profiles.assembling import assemble
from strata_assets.profiles.citations import Citations
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.context.records import Issue
from strata_assets.profiles.correcting import Corrector, same_text
from strata_assets.profiles.corrections import Corrections, FamilyCorrection, Orientation
from strata_assets.profiles.coverage import TableUnit, carried_unit, find_table_unit
from strata_assets.profiles.family import family_name, find_title, fingerprint, name_in
from strata_assets.profiles.interpreting import Numbers, read_numbers
from strata_assets.profiles.labelling import Labeller
from strata_assets.profiles.numbers import read_figures
from strata_assets.profiles.records import DocumentProfile, Mismatch, Profile, Shape
from strata_assets.profiles.shapes import orientation
from strata_assets.profiles.shapes.sheet import make_sheet
from strata_assets.profiles.shapes.stubs import nest_repeats
from strata_assets.profiles.shapes.table import Table, read_table
from strata_assets.profiles.tidying import Pivot
from strata_assets.profiles.totals.scopes import settle_scopes
from strata_assets.profiles.units import Stated, read_unit
from strata_assets.profiles.words import one_line
from strata_assets.tables.records import DocumentTables, RawTable

MOST_COLUMNS = 1000
MOST_SLOTS = 20_000_000
EVIDENCE_CELLS = 2000  # of each table, that vote on the document's notation


class Unreadable(Exception):
    """Why a table gives no facts."""


@dataclass(slots=True)
class _Document:
    issue: Issue
    reader: PeriodReader
    corrector: Corrector
    decimal_mark: str | None
    running_heads: str
    previous: tuple[RawTable, TableUnit] | None = None


@dataclass(slots=True)
class _Interpretation:
    table: Table
    unit: TableUnit
    numbers: Numbers
    is_statement: bool


def profile_document(document: DocumentTables, corrections: Corrections) -> DocumentProfile:
    corrector = Corrector(corrections, document.document)
    issue = corrector.issue(document)
    tables = corrector.with_cells_corrected(document.tables)
    mark = None if corrector.sets_locale else _evident_mark(tables, document.front.prose)
    heads = "\n".join(one_line(span.text) for span in document.front.running_heads)
    shared = _Document(issue, PeriodReader(issue), corrector, mark or notation.locale_mark(issue.locale), heads)
    profiles = [_profile_or_set_aside(table, shared) for table in tables]
    return DocumentProfile(
        document=document.document, issue=issue, profiles=profiles, corrections_used=tuple(sorted(corrector.used))
    )


def _evident_mark(tables: list[RawTable], prose: str) -> str | None:
    """From the values, and not from the first column, where 6.1 is a clause's number."""
    texts = (cell.text for table in tables for cell in table.cells[:EVIDENCE_CELLS] if cell.column)
    figures = [figure for text in texts for figure in read_figures(text)]
    in_tables = notation.proven_mark(figures) or notation.mark_by_money(figures)
    return in_tables or notation.winner(notation.prose_votes(prose))


def _profile_or_set_aside(raw: RawTable, document: _Document) -> Profile:
    try:
        return _profile(raw, document)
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


def _profile(raw: RawTable, document: _Document) -> Profile:
    if document.corrector.ignores(raw):
        raise Unreadable("a correction ignores it")
    cells, strays = _usable_cells(raw)
    read = _interpret(raw, cells, document, [])
    title, captions = find_title([*read.table.layout.titles], raw.context, document.reader, document.running_heads)
    family = fingerprint(title, read.table, _shape(read), read.unit.stated.unit if read.unit.stated else None)
    if corrections := document.corrector.for_family(family):
        read = _interpret(raw, cells, document, corrections)

    document.previous = raw, read.unit

    table, citations = read.table, Citations()
    labeller = Labeller(table, citations, document.reader, document.issue.locale)
    fields = [] if read.is_statement else labeller.fields()
    if not (read.is_statement or table.is_listing):
        table.is_listing = not labeller.tell_lines_apart(fields)
    spans = (*raw.context.caption, *table.layout.titles, *captions, *read.unit.spans)
    captions = tuple({id(span): span for span in spans}.values())
    context = replace(raw.context, caption=(*raw.context.caption, *table.layout.titles))
    pivot = Pivot(table, read.numbers, fields, citations, document.reader, context, title, captions, read.is_statement)
    pivot.run()
    columns, rows = assemble(pivot, document.issue.locale)

    citations.count_as_naming([*table.layout.framing, *table.sheet.spare])
    for cell in table.layout.notes:
        citations.withhold(cell, "it is a note under the last row")
    printed = [*table.sheet.printed, *strays]
    mismatches = tuple(
        Mismatch(
            source=citations.cite(one.amount.cell, "value"), label=one.label, printed=one.printed, computed=one.computed
        )
        for one in read.numbers.audit.discrepancies
    )
    ledger = citations.close(printed, len(raw.cells), raw.repeated_cells)
    shape = _shape(read) if rows else "none"
    return Profile(
        table_id=raw.table_id,
        document=raw.document,
        family=family,
        title=title,
        section=tuple(filter(None, (name_in(span.text, document.reader) for span in raw.context.section))),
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
        failure=None
        if rows
        else Counter(one.reason for one in citations.set_aside).most_common(1)[0][0]
        if citations.set_aside
        else "it has no values",
    )


def _usable_cells(raw: RawTable) -> tuple[list[Cell], list[Cell]]:
    """The cells that have text and a slot to themselves, and the others."""
    if raw.status != "extracted":
        raise Unreadable(raw.reason or "its grid could not be read")
    slots = {(cell.row, cell.column): cell for cell in reversed(raw.cells) if cell.text.strip()}
    cells = [cell for cell in raw.cells if slots.get((cell.row, cell.column)) is cell]
    if not cells:
        raise Unreadable("it is empty")
    if raw.column_count > MOST_COLUMNS or raw.column_count * raw.row_count > MOST_SLOTS:
        raise Unreadable(f"it is over the limit of {MOST_COLUMNS:,} columns or {MOST_SLOTS:,} cells")
    return cells, [cell for cell in raw.cells if slots.get((cell.row, cell.column)) is not cell]


def _interpret(
    raw: RawTable, cells: list[Cell], document: _Document, corrections: list[FamilyCorrection]
) -> _Interpretation:
    forced: Orientation | None = None
    mark = None
    for one in corrections:
        forced, mark = one.orientation or forced, one.decimal_mark or mark
        if not one.column:
            document.corrector.use(one)
        if one.ignore:
            raise Unreadable("a correction ignores its family")
    table = read_table(
        make_sheet(cells, raw.header_rows),
        document.reader,
        document.issue.locale,
        None if forced is None else forced == "listing",
    )
    if not table.stubs:
        raise Unreadable("it has no rows under its header")
    unit = find_table_unit(table, raw.context)
    if document.previous and _follows_on(document.previous[0], raw):
        unit = carried_unit(table, unit, document.previous[1])
    unit = _correct_units(table, unit, corrections, document.corrector)
    if forced != "measures_across":
        orientation.take_members(table, document.issue.locale, forced == "members_across")
    numbers = read_numbers(table, Notation(document.decimal_mark, mark), unit)
    settle_scopes(table.stubs, numbers.audit)
    orientation.unite_period_columns(table, numbers.amounts)
    orientation.tell_columns_apart(table, numbers.units)
    if not table.is_listing:
        nest_repeats(table.stubs)
    if forced == "measures_down":
        orientation.take_members(table, document.issue.locale, is_forced=True)
    is_statement = forced == "measures_down" or (
        forced is None and orientation.lines_are_measures(table, numbers.units, numbers.audit, document.issue.locale)
    )
    return _Interpretation(table, unit, numbers, is_statement and bool(table.series))


def _follows_on(earlier: RawTable, later: RawTable) -> bool:
    ours, theirs = (
        [cell.text for cell in one.cells[:99] if cell.row < one.header_rows and cell.column] for one in (earlier, later)
    )
    return not later.context.caption and later.pages[0] - earlier.pages[-1] <= 1 and bool(ours) and ours == theirs


def _correct_units(
    table: Table, unit: TableUnit, corrections: list[FamilyCorrection], corrector: Corrector
) -> TableUnit:
    for one in corrections:
        if not one.unit:
            continue
        stated = read_unit(one.unit) or Stated(one.unit, None, one.unit)
        if not one.column:
            unit = TableUnit(stated)
            continue
        for heading in (heading for series in table.series for heading in series.headings):
            if any(same_text(name, one.column) for name in (heading.printed, *heading.path[-1:])):
                heading.stated = stated.final()
                corrector.use(one)
        for stub in table.stubs:
            if same_text(stub.name, one.column):
                stub.stated = stated.final()
                corrector.use(one)
    return unit


def _shape(read: _Interpretation) -> Shape:
    if read.table.sheet.is_key_value:
        return "key_value"
    return "statement" if read.is_statement else "listing" if read.table.is_listing else "crosstab"
