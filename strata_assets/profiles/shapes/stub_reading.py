"""Reads each line's labels, sections, period and unit from its cells."""

import re
from functools import cache
from itertools import groupby

from strata_assets.profiles import words
from strata_assets.profiles.context.basis import find_basis
from strata_assets.profiles.context.combining import run_on
from strata_assets.profiles.context.periods import PeriodReader, combine
from strata_assets.profiles.shapes.filling import (
    complete_labels,
    fill_down,
    join_fragments,
    move_recurring_spans,
    numbers_each_line,
    repeat_entries,
)
from strata_assets.profiles.shapes.headings import tidy_name, without_rise
from strata_assets.profiles.shapes.kinds import QUARTERS, Kind
from strata_assets.profiles.shapes.layout import Layout
from strata_assets.profiles.shapes.rows import YEAR
from strata_assets.profiles.shapes.stubs import UNLABELLED, Label, Stub, stub_columns
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.units import RELATIVE, Stated, read_band, read_unit_cell, split_unit
from strata_assets.profiles.words import one_line, plain, split_numbering, unlettered

_BAND = re.compile(r"\d ?(?:[-–+]|to\b|bis\b|or\b|and\b)|(?:[<>≤≥]|under|over|than) ?\W?\d", re.IGNORECASE)
_DITTO = frozenset({'"', "''", "〃", "„", "”", "ditto", "do.", "idem"})


def read_stubs(layout: Layout, kinds: list[Kind], reader: PeriodReader, is_listing: bool) -> list[Stub]:
    if is_listing:
        repeat_entries(layout.lines, kinds)
    stubs = [Stub(line, {}) for line in layout.lines]
    _read_sections(stubs, reader)
    columns = stub_columns(kinds)
    if len(columns) > 1 and not is_listing:
        move_recurring_spans(stubs, columns)
    for at in columns:
        _read_labels(stubs, at, is_listing or "value" not in kinds or kinds[at] == "code")
        complete_labels(stubs, at)
    _leave_units_to_bands(stubs)
    _spread_unit_line(stubs)
    for at, kind in enumerate(kinds):
        if kind == "period":
            _read_periods(stubs, at, reader, is_outer="period" in kinds[at + 1 :])
        elif kind == "unit":
            _read_units(stubs, at)
    if not is_listing and "value" in kinds:
        for at in columns[:-1]:
            join_fragments(stubs, at)
        fill_down(stubs, [at for at in columns if kinds[at] != "code" or not numbers_each_line(stubs, at)])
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
            band = (read_unit_cell(text) if words.COUNT.are(text) else read_band(text)) if cell.column else None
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
        is_band = (
            any(map(str.isdigit, rest)) and "(" not in name and " % " not in name
        )  # "Under 5 ha" is a member's name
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
    texts = list(dict.fromkeys(unlettered(cell.text) for stub in stubs if (cell := stub.line.cells[at])))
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
        text = unlettered(cell.text)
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
    text, above = "", None
    for stub in stubs:
        goes_on = not any(stub.line.cells[: at + 1])  # a second line of the same member
        if cell := (above := above if goes_on else stub.line.cells[at]):
            text = text if cell.text in _DITTO else one_line(cell.text)
            stub.stated = read_unit_cell(text) or (Stated(text, None, text) if any(map(str.isalpha, text)) else None)
            stub.givers += (cell,)
    if any(not stub.line.cells[at] or (stub.stated and stub.stated.scale) for stub in stubs):
        for stub in stubs:  # the lines that state a unit are the exceptions to the table's
            if stub.line.cells[at] and stub.stated and is_currency(stub.stated.unit):
                stub.stated = stub.stated.final()
