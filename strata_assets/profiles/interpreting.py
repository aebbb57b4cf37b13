"""Everything that is decided about a table before it is pivoted: its parts, units, numbers and orientation."""

import re
from dataclasses import dataclass
from statistics import median

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Notation
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.correcting import Corrector, same_text
from strata_assets.profiles.corrections import FAMILY_IGNORED, FamilyCorrection, Orientation
from strata_assets.profiles.coverage.dialects import name_crowns, read_in_language
from strata_assets.profiles.coverage.pay import set_pay_intervals
from strata_assets.profiles.coverage.table_unit import TableUnit, carried_unit, find_table_unit, is_of_accounts
from strata_assets.profiles.ladders import blank_fillers, is_ladder
from strata_assets.profiles.records import Shape
from strata_assets.profiles.rivals import Numbers, read_numbers
from strata_assets.profiles.shapes import columns, dating, members, orientation, sections
from strata_assets.profiles.shapes.borrowing import under_header_of
from strata_assets.profiles.shapes.nesting import nest_repeats
from strata_assets.profiles.shapes.sheet import make_sheet
from strata_assets.profiles.shapes.table import Table, read_table
from strata_assets.profiles.totals import accounts, scopes
from strata_assets.profiles.totals.breakdowns import further_breakdowns, overlapping_series, parts_of_equal_totals
from strata_assets.profiles.units import RELATIVE, Stated, read_unit
from strata_assets.tables.records import RawTable

_SUMS = words.Words("steps? lanes? classification")
_OPENS_NOTE = re.compile(r"\(?[\da-z]\)|[*†‡]")


class Unreadable(Exception):
    """Why a table gives no facts."""


@dataclass(slots=True)
class Interpretation:
    raw: RawTable  # with the header that it borrowed, if any
    table: Table
    unit: TableUnit
    numbers: Numbers
    is_statement: bool
    borrowed_cells: int = 0

    @property
    def shape(self) -> Shape:
        if self.table.sheet.is_key_value:
            return "key_value"
        return "statement" if self.is_statement else "listing" if self.table.is_listing else "crosstab"

    @property
    def lacks_header(self) -> bool:
        return any(series.headings[0].is_lost for series in self.table.series)


@dataclass(slots=True)
class Interpreter:
    """Reads one document's tables in order, since each may lean on the one before."""

    reader: PeriodReader
    locale: str | None
    decimal_mark: str | None
    corrector: Corrector
    general_unit: TableUnit
    previous: Interpretation | None = None

    def interpret(self, raw: RawTable, corrections: list[FamilyCorrection]) -> Interpretation:
        read = self._interpret(raw, corrections, None)
        if read.lacks_header and self.previous and (whole := under_header_of(self.previous.raw, raw)):
            read = self._interpret(whole, corrections, self.previous.unit)
            read.borrowed_cells = len(whole.cells) - len(raw.cells)
        return read

    def _interpret(self, raw: RawTable, corrections: list[FamilyCorrection], lent: TableUnit | None) -> Interpretation:
        forced, mark = self._overrides(corrections)
        as_listing = None if forced is None else forced == "listing"
        table = read_table(make_sheet(raw.cells, raw.header_rows), self.reader, self.locale, as_listing)
        if not table.stubs:
            raise Unreadable("it has no rows under its header")
        dating.date_by_notes(table.dated, raw.context.footnotes, self.reader)
        unit = self._correct_units(table, read_in_language(table, self._unit_of(raw, table, lent)), corrections)
        if forced != "measures_across":
            members.take_members(table, self.locale, is_forced=forced in ("members_across", "measures_down"))
        columns.attach_repeated(table)
        columns.spell_out(table, [*raw.context.footnotes, *table.layout.notes])
        rules = Notation(
            self.decimal_mark,
            mark,
            triangle_is_minus=(self.locale or "").startswith("ja"),
            are_sums=_speaks_of_sums(table, raw),
        )
        numbers = read_numbers(table, rules, unit)
        name_crowns(numbers.units, self.locale)
        if not table.series:
            return Interpretation(raw, table, unit, numbers, is_statement=False)
        if not forced:
            members.take_segments(table, numbers.audit)
        _settle_axes(table, numbers)
        if forced:
            is_statement = forced == "measures_down"
        else:
            about = [*raw.context.caption, *table.layout.titles, *filter(None, [raw.context.preceding])]
            title = " ".join(span.text[-200:] for span in about)
            is_statement = orientation.lines_are_measures(table, numbers.units, numbers.audit, title, self.locale)
        if is_statement:
            scopes.nest_under_bold(table.stubs, numbers.audit)
            sections.take_sections(table, numbers.units[0], numbers.audit)
        elif not table.is_listing:
            _settle_members(table, numbers)
        set_pay_intervals(table, numbers.amounts, numbers.units)
        return Interpretation(raw, table, unit, numbers, is_statement)

    def _unit_of(self, raw: RawTable, table: Table, lent: TableUnit | None) -> TableUnit:
        """Its own, else that of a table that it goes on from, else the document's."""
        unit, earlier = find_table_unit(table, raw.context), self.previous
        if lent and not unit.stated:
            unit = lent
        elif earlier and _follows_on(earlier.raw, raw):
            unit = carried_unit(table, unit, earlier.unit)
        elif earlier and not unit.stated and _goes_on_across(earlier, raw, table):
            unit = earlier.unit
        elif earlier and not unit.stated and _is_twin(earlier, raw, table):
            unit = TableUnit(earlier.numbers.units[0][0], (*earlier.unit.spans, *earlier.table.stubs[0].givers))
        return self.general_unit if self.general_unit.stated and not unit.stated and is_of_accounts(table) else unit

    def _overrides(self, corrections: list[FamilyCorrection]) -> tuple[Orientation | None, str | None]:
        forced, mark = None, None
        for one in corrections:
            forced, mark = one.orientation or forced, one.decimal_mark or mark
            if not one.column:
                self.corrector.use(one)
            if one.ignore:
                raise Unreadable(FAMILY_IGNORED)
        return forced, mark

    def _correct_units(self, table: Table, unit: TableUnit, corrections: list[FamilyCorrection]) -> TableUnit:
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
                    self.corrector.use(one)
            for stub in table.stubs:
                if same_text(stub.name, one.column):
                    stub.stated = stated.final()
                    self.corrector.use(one)
        return unit


def _speaks_of_sums(table: Table, raw: RawTable) -> bool:
    names = (*table.names.values(), *(series.headings[0] for series in table.series))
    said = " ".join([*(span.text[:200] for span in raw.context.caption), *(one.printed for one in names[:20])])
    return _SUMS.within(said) or words.PAY.within(said) or words.COUNT.within(said)


def _settle_axes(table: Table, numbers: Numbers) -> None:
    """What the numbers show about the names of the lines and columns."""
    scopes.settle_scopes(table.stubs, numbers.audit)
    if not numbers.audit.line_sums and is_ladder(table, numbers.amounts):
        blank_fillers(numbers.amounts)
        numbers.audit.not_adding.update(range(len(table.series)))
    columns.unite_period_columns(table, numbers.amounts)
    columns.qualify_periods(table)
    columns.date_changes(table)
    columns.mark_asides(table)
    columns.tell_columns_apart(table, numbers.units)
    if not table.is_listing:
        scopes.end_per_share_sections(table.stubs, numbers.units[0])
        nest_repeats(table.stubs, [stated.unit in RELATIVE for stated in numbers.units[0]])


def _settle_members(table: Table, numbers: Numbers) -> None:
    again = further_breakdowns(table, numbers.amounts, numbers.units, numbers.audit)
    numbers.audit.total_lines |= again or parts_of_equal_totals(table, numbers.audit)
    accounts.set_balances_apart(table.stubs, numbers.audit)
    numbers.audit.not_adding |= overlapping_series(table, numbers.amounts, numbers.audit)
    if accounts.never_add(table.stubs, numbers.audit):
        numbers.audit.not_adding.update(range(len(table.series)))
    sections.set_second_lines_apart(table, numbers.amounts, numbers.units)
    scopes.complete_parents(table.stubs, numbers.audit)
    scopes.name_indented_totals(table.stubs, numbers.audit)
    sections.take_measures_from_sections(table)
    sections.name_lone_measure(table)
    sections.set_odd_lines_apart(table, numbers.units[0], numbers.audit)
    sections.set_share_counts_apart(table, numbers.units[0])


def _follows_on(earlier: RawTable, later: RawTable) -> bool:
    """The same header again, with no caption or inside a footnote."""
    caption = later.context.caption
    is_dependent = not caption or _OPENS_NOTE.match(caption[0].text) is not None
    ours, theirs = (
        [cell.text for cell in one.cells[:99] if cell.row < one.header_rows and cell.column] for one in (earlier, later)
    )
    return is_dependent and later.pages[0] - earlier.pages[-1] <= 1 and bool(ours) and ours == theirs


def _goes_on_across(earlier: Interpretation, raw: RawTable, table: Table) -> bool:
    """The same lines again with no caption, under the columns for which there was no room."""
    ours, theirs = ([stub.name for stub in one.stubs] for one in (earlier.table, table))
    is_next = not raw.context.caption and not raw.context.preceding and raw.pages[0] - earlier.raw.pages[-1] <= 1
    return is_next and len(ours) > 2 and ours == theirs and table.has_named_columns and earlier.table.has_named_columns


def _is_twin(earlier: Interpretation, raw: RawTable, table: Table) -> bool:
    """The next of a run of like statements, whose line of units was left out."""
    if not earlier.is_statement or not earlier.numbers.units[0][0].scale or raw.pages[0] - earlier.raw.pages[-1] > 1:
        return False
    ours, theirs = ([(one.headings[0].parts, one.headings[0].path) for one in t.series] for t in (earlier.table, table))
    known = {stub.name for stub in earlier.table.stubs}
    if ours != theirs or table.series[0].headings[0].stated or table.stubs[0].stated or table.stubs[0].sections:
        return False
    has_percentages = any("%" in cell.text for cell in raw.cells if cell.column)
    # Growth rates and shares have the same lines too, but far smaller figures, or finer ones.
    (digits, decimals), (their_digits, their_decimals) = _usual_figure(earlier.raw), _usual_figure(raw)
    if has_percentages or abs(digits - their_digits) > 2 or decimals != their_decimals:
        return False
    return sum(stub.name in known for stub in table.stubs) >= max(10, 0.8 * len(table.stubs))


def _usual_figure(raw: RawTable) -> tuple[float, bool]:
    """The median count of digits in the body's figures, and whether most have one or two decimals."""
    texts = [one.text for one in raw.cells if one.column and one.row >= raw.header_rows and re.search(r"\d", one.text)]
    with_decimals = sum(bool(re.search(r"\d[.,]\d\d?(?!\d)", text)) for text in texts)
    return median([sum(map(str.isdigit, text)) for text in texts] or [0]), 2 * with_decimals > len(texts)
