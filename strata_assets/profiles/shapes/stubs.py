"""What stands beside and above a line's values: its labels, its sections, and perhaps a period and a unit."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise

from strata_assets.documents.records import Cell
from strata_assets.profiles import words
from strata_assets.profiles.context.basis import find_basis
from strata_assets.profiles.context.combining import run_on
from strata_assets.profiles.context.periods import PeriodReader, combine
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.shapes.headings import tidy_name, without_rise
from strata_assets.profiles.shapes.kinds import QUARTERS, Kind
from strata_assets.profiles.shapes.layout import Layout, Line
from strata_assets.profiles.shapes.rows import YEAR
from strata_assets.profiles.units import RELATIVE, Stated, read_band, read_unit, split_unit
from strata_assets.profiles.words import one_line, plain, split_numbering

_NAMED_CODE = re.compile(r"([^\W\d]+ ?)(\d+)\.\d+")
_BAND = re.compile(r"\d ?(?:[-–+]|to\b|bis\b|or\b|and\b)|(?:[<>≤≥]|under|over|than) ?\W?\d", re.IGNORECASE)
UNLABELLED = "unlabelled"
_DITTO = frozenset({'"', "''", "〃", "„", "”", "ditto", "do.", "idem"})


@dataclass(slots=True, frozen=True)
class Label:
    text: str
    cell: Cell


@dataclass(slots=True)
class Stub:
    line: Line
    labels: dict[int, Label]  # by column
    sections: tuple[Label, ...] = ()
    parts: Parts | None = None
    basis: str | None = None
    stated: Stated | None = None
    givers: tuple[Cell, ...] = ()  # cells that gave only a period or a unit
    summary: Label | None = None  # "Total" or "Average", where the other lines have periods
    own: Label | None = None  # the innermost label that is printed on this very line
    member: Label | None = None  # in a statement, the section that names a segment
    measure: Label | None = None  # elsewhere, the section that names what is measured
    parent: Stub | None = None  # the line with values that this one is a part of

    @property
    def name(self) -> str:
        label = self.summary or self.own
        return label.text if label else ""

    @property
    def path(self) -> tuple[str, ...]:
        """Its names, outermost first."""
        above = self.parent.path if self.parent else tuple(section.text for section in self.sections)
        names = [label.text for label in self.labels.values() if any(map(str.isalpha, label.text))]
        return (*above, *(names or [label.text for label in self.labels.values()]))


def stub_columns(kinds: list[Kind]) -> list[int]:
    """The columns of labels before the first value or, failing those, the first one after."""
    texts = [at for at, kind in enumerate(kinds) if kind in ("text", "code")]
    first = kinds.index("value") if "value" in kinds else 0
    return [at for at in texts if at < first] or ([] if "period" in kinds else texts[:1])


def read_stubs(layout: Layout, kinds: list[Kind], reader: PeriodReader, is_listing: bool) -> list[Stub]:
    if is_listing:
        _repeat_entries(layout.lines, kinds)
    stubs = [Stub(line, {}) for line in layout.lines]
    _read_sections(stubs, reader)
    columns = stub_columns(kinds)
    if len(columns) > 1 and not is_listing:
        _move_recurring_spans(stubs, columns)
    for at in columns:
        _read_labels(stubs, at, is_listing or "value" not in kinds or kinds[at] == "code")
        _complete_labels(stubs, at)
    _leave_units_to_bands(stubs)
    _spread_unit_line(stubs)
    for at, kind in enumerate(kinds):
        if kind == "period":
            _read_periods(stubs, at, reader, is_outer="period" in kinds[at + 1 :])
        elif kind == "unit":
            _read_units(stubs, at)
    if not is_listing and "value" in kinds:
        for at in columns[:-1]:
            _join_fragments(stubs, at)
        _fill_down(stubs, [at for at in columns if kinds[at] != "code" or not _numbers_each_line(stubs, at)])
    return stubs


def _read_sections(stubs: list[Stub], reader: PeriodReader) -> None:
    cells = list({id(cell): cell for stub in stubs for cell in stub.line.sections}.values())
    texts = list(dict.fromkeys(plain(cell.text) for cell in cells))
    found = dict(zip(texts, reader.find_all(texts), strict=True))
    are_dated = sum(one.parts is not None for one in found.values()) >= len(found) / 2
    has_forecast = any(find_basis(text)[0] == "forecast" for text in texts)
    previous = None
    for stub in stubs:
        if previous and previous.line.sections == stub.line.sections:
            stub.sections, stub.parts, stub.basis = previous.sections, previous.parts, previous.basis
            stub.stated, stub.givers = previous.stated, previous.givers
            continue
        previous = stub
        for cell in stub.line.sections:
            text = plain(cell.text)
            if (one := found[text]).parts and (one.is_whole or are_dated):
                stub.parts, text = combine(one.parts, stub.parts), one.rest
            basis, text = find_basis(text)
            band = read_band(text) if cell.column else None
            stated, text = (band, "") if band else split_unit(without_rise(text) if stub.parts else text)
            stub.basis = basis or stub.basis
            stub.stated = stated.over(stub.stated) if stated else stub.stated
            if (name := tidy_name(split_numbering(text)[1])) and not (has_forecast and words.ACTUAL.are(name)):
                stub.sections += (Label(name, cell),)
            else:
                stub.givers += (cell,)


def _read_labels(stubs: list[Stub], at: int, is_verbatim: bool) -> None:
    @cache
    def read(text: str) -> tuple[Stated | None, str]:
        name = plain(text)
        if is_verbatim:
            return None, name
        stated, rest = split_unit(split_numbering(name)[1])
        is_band = any(map(str.isdigit, rest)) and "(" not in name  # "Under 5 ha" is a member's name
        return (
            (None, name) if stated and (is_band or (not rest and stated.unit != "%")) else (stated, plain(rest) or name)
        )

    above = None
    for stub in stubs:
        if cell := stub.line.cells[at]:
            stated, name = read(cell.unbroken or cell.text)
            stub.labels[at] = above = Label(above.text if above and name in _DITTO else name, cell)
            if stated:
                stub.stated = stated.over(stub.stated)
            if stub.own is None or any(map(str.isalpha, name)) or not words.TOTAL.within(stub.own.text):
                stub.own = stub.labels[at]


def _repeat_entries(lines: list[Line], kinds: list[Kind]) -> None:
    """An entry for several sites prints its date and name on the first line only."""
    if "value" not in kinds:
        return
    for above, line in pairwise(lines):
        first = next(at for at, cell in enumerate(line.cells) if cell)
        if not 1 < first < kinds.index("value") or kinds[first] != "text" or not all(above.cells[: first + 1]):
            continue
        if line.cells[kinds.index("value")] and not any(cell and words.TOTAL.within(cell.text) for cell in line.cells):
            line.cells = [*above.cells[:first], *line.cells[first:]]


def _move_recurring_spans(stubs: list[Stub], columns: list[int]) -> None:
    """A label set across several columns in group after group is a line of each, and no group of its own."""
    spanning = [
        (stub.line, cell, inner[-1])
        for stub in stubs
        for at in columns
        if (cell := stub.line.cells[at]) and not words.TOTAL.within(cell.text)
        if (inner := [one for one in columns if at < one < at + cell.column_span and not stub.line.cells[one]])
    ]
    times = Counter({id(cell): cell.text for _, cell, _ in spanning}.values())
    for line, cell, last in spanning:
        if times[cell.text] > 1 and times.total() < len(stubs) / 3:
            line.cells = [cell if at == last else None if one is cell else one for at, one in enumerate(line.cells)]


def _complete_labels(stubs: list[Stub], at: int) -> None:
    """ "1.2" under "APS 1.1" is "APS 1.2", and "- Taiwan born" under "China - mainland born" is of China."""
    for above, stub in pairwise(stubs):
        whole, short = above.labels.get(at), stub.labels.get(at)
        if not whole or not short:
            continue
        dash, is_alike = short.cell.text[0], whole.text.split()[-1] == short.text.split()[-1]
        if dash in "-–−" and (found := re.match(rf"[^\W\d][^{dash}]*{dash} ?", whole.text)) and is_alike:
            stem = found[0]
        elif (found := _NAMED_CODE.fullmatch(whole.text)) and re.fullmatch(rf"{found[2]}\.\d+", short.text):
            stem = found[1]
        else:
            continue
        stub.labels[at] = Label(stem + short.text.lstrip("-–− "), short.cell)
        stub.own = stub.labels[at] if stub.own is short else stub.own


def _leave_units_to_bands(stubs: list[Stub]) -> None:
    """Over "Under 35" and "35-64", the unit of "Age (years)" is the labels' and not the values'."""
    for sections, run in groupby(stubs, key=lambda stub: stub.sections):
        lines = list(run)
        bands = sum(bool(_BAND.search(stub.name)) and not YEAR.search(stub.name) for stub in lines)
        if sections and bands > max(1, len(lines) / 2) and (stated := split_unit(plain(sections[-1].cell.text))[0]):
            for stub in lines if stated.unit not in RELATIVE else ():
                stub.stated = None
                stub.sections = (*sections[:-1], Label(plain(sections[-1].cell.text), sections[-1].cell))


def _spread_unit_line(stubs: list[Stub]) -> None:
    """A phrase such as "Million euro" that opens the first label, and no other, speaks for every line."""
    first = stubs[0] if stubs else None
    if not first or not first.own or not first.stated or not first.stated.scale or any(one.stated for one in stubs[1:]):
        return
    if "(" not in first.name and split_unit(first.name)[0]:
        for stub in stubs[1:]:
            stub.stated = first.stated
            stub.givers += (first.own.cell,)


def _read_periods(stubs: list[Stub], at: int, reader: PeriodReader, *, is_outer: bool) -> None:
    """A period printed once covers the lines under it, but not the total of them all."""
    texts = list(dict.fromkeys(plain(cell.text) for stub in stubs if (cell := stub.line.cells[at])))
    found = dict(zip(texts, reader.find_all(texts), strict=True))
    totals = [number for number, stub in enumerate(stubs) if words.TOTAL.within(stub.name)]
    is_grand = totals[-1:] == [len(stubs) - 1] and (len(totals) == 1 or totals[-2] == len(stubs) - 2)
    above, running = None, None
    for stub in stubs:
        cell = stub.line.cells[at] or (None if is_grand and stub is stubs[-1] else above)
        if cell is None:
            if not (is_outer or stub.name or stub.parts):
                stub.summary = Label(UNLABELLED, next(filter(None, stub.line.cells)))
            continue
        text = plain(cell.text)
        parts = reader.find(f"Q{QUARTERS.index(text) + 1}").parts if text in QUARTERS else found[text].parts
        stub.parts = combine(parts, stub.parts) if stub.parts else run_on(parts, running)
        if parts and not (words.TOTAL.within(text) or words.STATISTIC.within(text)):
            stub.basis = find_basis(text)[0] or stub.basis
            stub.givers += (cell,)
            running = stub.parts
            above = cell if is_outer or stub.name else None
        else:
            stub.summary = Label(tidy_name(found[text].rest) or text, cell)
            above = None


def _read_units(stubs: list[Stub], at: int) -> None:
    text = ""
    for stub in stubs:
        if cell := stub.line.cells[at]:
            text = text if cell.text in _DITTO else one_line(cell.text)
            stub.stated = read_unit(text) or (Stated(text, None, text) if any(map(str.isalpha, text)) else None)
            stub.givers += (cell,)


def _join_fragments(stubs: list[Stub], at: int) -> None:
    """A group's label may wrap down its rows: "Cadet", "(Research", "Scientist)"."""
    runs: list[list[Stub]] = []
    previous = ""
    for stub in stubs:
        text = stub.labels[at].text if at in stub.labels else ""
        if text and previous and text != previous and (text[0] == "(" or previous.count("(") > previous.count(")")):
            runs[-1].append(stub)
        elif text:
            runs.append([stub])
        previous = text
    for run in runs:
        whole = " ".join(stub.labels[at].text for stub in run)
        for stub in run:
            stub.labels[at] = Label(whole, stub.labels[at].cell)
            stub.givers += tuple(one.labels[at].cell for one in run if one is not stub)


def _numbers_each_line(stubs: list[Stub], at: int) -> bool:
    """Ranks and codes that end before the last lines do not go on over them."""
    codes = [stub.labels[at].text for stub in stubs if at in stub.labels]
    return len(set(codes)) == len(codes) > 2 and all(at in stub.labels for stub in stubs[: len(codes)])


def _fill_down(stubs: list[Stub], columns: list[int]) -> None:
    """A label printed once stands for the lines under it, until a label further left changes."""
    members = [stub for stub in stubs if not words.TOTAL.within(stub.name)]
    are_groups = any(at not in stub.labels or stub.labels[at].cell.row_span > 1 for stub in members for at in columns)
    are_groups |= len({stub.labels[at].text for stub in members for at in columns[:1] if at in stub.labels}) < len(
        members
    )
    for previous, stub in pairwise(stubs if are_groups else ()):
        opens_group = len(previous.labels) > 1 and all(
            one.cell.row == previous.line.row for one in previous.labels.values()
        )
        is_closed = words.TOTAL.within(previous.name) and not opens_group
        if stub.summary or previous.line.sections != stub.line.sections or is_closed:
            continue
        for at in columns:
            if at in stub.labels and stub.labels[at].text != getattr(previous.labels.get(at), "text", None):
                break
            if at not in stub.labels and at in previous.labels:
                stub.labels[at] = previous.labels[at]
        stub.labels = dict(sorted(stub.labels.items()))
