"""A table with its parts told apart, before any number is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from strata_assets.documents.records import Cell
from strata_assets.profiles import words
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.shapes import dating, nesting
from strata_assets.profiles.shapes.dating_across import date_across
from strata_assets.profiles.shapes.fusing import fuse_split_labels
from strata_assets.profiles.shapes.headings import Heading, read_headings, read_label_heading
from strata_assets.profiles.shapes.kinds import Kind, find_kinds
from strata_assets.profiles.shapes.layout import Layout, find_layout
from strata_assets.profiles.shapes.series import Series, series_of
from strata_assets.profiles.shapes.sheet import Sheet
from strata_assets.profiles.shapes.stub_reading import read_stubs
from strata_assets.profiles.shapes.stubs import Stub
from strata_assets.profiles.words import one_line

_NAMES_TIME = words.Words("date$ ^years?$ ^jahr$ ^annees?$ ^anos?$")


@dataclass(slots=True)
class Table:
    sheet: Sheet
    layout: Layout
    kinds: list[Kind]
    names: dict[int, Heading]  # the headings of the columns that hold no values
    series: list[Series]
    stubs: list[Stub]
    is_listing: bool
    locale: str | None

    @property
    def is_dated_across(self) -> bool:
        return any(heading.parts for series in self.series for heading in series.headings)

    @property
    def periods(self) -> list[Parts]:
        """What its headers and lines say of periods, each once."""
        return list(dict.fromkeys(holder.parts for holder, _ in self.dated if holder.parts))

    @property
    def dated(self) -> list[tuple[Heading | Stub, Sequence[Cell]]]:
        """Each header and line that names a period, with the cells that may print it."""
        across = [(one, one.cells) for series in self.series for one in series.headings if one.parts]
        return [*across, *((stub, stub.givers) for stub in self.stubs if stub.parts)]

    @property
    def has_named_columns(self) -> bool:
        """Whether any header says more than a period, a member or a unit."""
        return any(series.headings[0].path for series in self.series)

    def value_cell(self, stub: Stub, column: int) -> Cell | None:
        """A value that spans rows is counted in the first."""
        cell = stub.line.cells[column]
        return cell if cell and cell.row == stub.line.row else None


def read_table(sheet: Sheet, reader: PeriodReader, locale: str | None, as_listing: bool | None) -> Table:
    fuse_split_labels(sheet)
    layout = find_layout(sheet)
    kinds = dating.with_numbered_periods(find_kinds(layout, reader), layout, reader) if layout.lines else []
    is_listing = _lists_events(kinds, layout) if as_listing is None else as_listing
    kinds = [_settled(kind, at, kinds, is_listing) for at, kind in enumerate(kinds)]
    names = {
        at: read_label_heading(layout.headers[0][at], locale)
        for at, kind in enumerate(kinds)
        if kind not in ("value", "empty")
    }
    values = [at for at, kind in enumerate(kinds) if kind == "value"]
    _head_percentages(sheet, layout, values)
    blocks = [read_headings([header[at] for at in values], reader, locale) for header in layout.headers]
    for headings in blocks:
        date_across(headings, reader)
    series = [one for at, *headings in zip(values, *blocks, strict=True) for one in series_of(layout, at, headings)]
    table = Table(
        sheet, layout, kinds, names, series, read_stubs(layout, kinds, reader, is_listing), is_listing, locale
    )
    if series and not is_listing:
        dating.date_by_place(table.stubs)
        dating.date_by_column_name(table.stubs, names, kinds, reader)
        dating.date_by_corner(table.stubs, names, kinds, reader)
        _keep_one_time_axis(table, reader)
        _unname_corner(table)
        nesting.close_sections(table.stubs)
        nesting.resume_sections(table.stubs)
        nesting.date_like_siblings(table.stubs)
        nesting.nest_by_numbering(table.stubs)
        if not table.is_dated_across:
            nesting.date_movements(table.stubs, reader)
            dating.date_by_asides(table.stubs, reader)
    return table


def _head_percentages(sheet: Sheet, layout: Layout, values: list[int]) -> None:
    """A header set over an amount also covers the percentage beside it, which has only the spanner above them."""
    for header, (left, at) in product(layout.headers, pairwise(values)):
        is_short = 0 < len(header[at]) < len(header[left]) and header[left][: len(header[at])] == header[at]
        first = next((cell for line in layout.lines if (cell := line.cells[at])), None) if is_short else None
        if first and "%" in first.text + getattr(sheet.signs.get((first.row, at)), "text", ""):
            header[at] = header[left]


def _keep_one_time_axis(table: Table, reader: PeriodReader) -> None:
    """Where both axes print years, the later ones date the figures, and the earlier ones become labels."""
    headings = [heading for series in table.series for heading in series.headings]
    across = [heading.parts.year for heading in headings if heading.parts and heading.parts.year]
    down = [stub.parts.year for stub in table.stubs if stub.parts and stub.parts.year]
    if "period" not in table.kinds or not across or 2 * len(down) < len(table.stubs) or len({*across, *down}) < 2:
        return
    if len(across) < len(headings) / 2 or any(stub.line.block for stub in table.stubs):
        return
    if max(down) > max(across):
        for heading in (one for one in headings if one.parts):
            dated = (cell.text for cell in heading.cells if reader.find(cell.text).parts)
            heading.member, heading.parts = one_line(" ".join(dated)), None
    else:
        table.kinds = ["text" if kind == "period" else kind for kind in table.kinds]
        table.stubs = read_stubs(table.layout, table.kinds, reader, is_listing=False)


def _unname_corner(table: Table) -> None:
    """The corner may name the header's rows ("Sample date"), or the first section ("Assets"), and not the labels."""
    at = next(iter(table.names), None)
    if at is None or table.kinds[at] != "text":
        return
    corner = table.names[at]
    sections = {section.text for stub in table.stubs for section in stub.sections} - {corner.printed}
    is_section = words.ACCOUNT.are(corner.printed) and any(map(words.ACCOUNT.are, sections))
    are_worded = not any(map(str.isdigit, table.stubs[0].name))
    if is_section or (table.is_dated_across and are_worded and _NAMES_TIME.within(corner.printed)):
        corner.path = ()


def _lists_events(kinds: list[Kind], layout: Layout) -> bool:
    """Dates that describe each row, and are not one axis of a grid."""
    if "date" not in kinds:
        return False
    if kinds.count("date") > 1 or "value" not in kinds:
        return True
    if "unit" in kinds:
        return False
    if kinds.index("date") > kinds.index("value"):
        return any(words.ORGANISATION.within(cell.text) for cells in layout.headers[0] for cell in cells)
    texts = [at for at, kind in enumerate(kinds) if kind == "text"]
    distinct = [len({cell.text for line in layout.lines if (cell := line.cells[at])}) for at in texts]
    dates = {cell.text for line in layout.lines if (cell := line.cells[kinds.index("date")])}
    return len(texts) > 1 or (len(dates) > 2 and max(distinct, default=0) > len(layout.lines) / 2)


def _settled(kind: Kind, at: int, kinds: list[Kind], is_listing: bool) -> Kind:
    if "value" not in kinds and kind in ("unit", "note", "period"):
        return "text"
    if kind == "period" and is_listing and "date" in kinds[:at]:
        return "text"  # a span of days that describes the event
    if kind == "date" and not is_listing and "value" in kinds and at < kinds.index("value"):
        return "period"
    return kind
