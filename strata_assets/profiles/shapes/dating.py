"""What a table's corner, column names, brackets and notes add to the periods and bases of its headers and lines."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from strata_assets.documents.records import Cell, Span
from strata_assets.profiles import words
from strata_assets.profiles.context.axes import read_axis
from strata_assets.profiles.context.basis import find_basis, is_survey
from strata_assets.profiles.context.finding import as_horizon
from strata_assets.profiles.context.periods import PeriodReader, combine
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.shapes.headings import Heading
from strata_assets.profiles.shapes.kinds import Kind
from strata_assets.profiles.shapes.layout import Layout
from strata_assets.profiles.shapes.stubs import UNLABELLED, Label, Stub
from strata_assets.profiles.units import split_unit
from strata_assets.profiles.words import plain
from strata_assets.tables.notes import bare

_ASIDE = re.compile(r"(\W*+\w.*?) ?\(([^()\d]*+\d[^()]*+)\)")
_MARK = re.compile(r"(?<=\d{4}) ?\(?([*†‡]+)\)?$")
_IN_MONTHS = re.compile(r"(?:in|en|em|dentro de|dans|tra|om|over|za) \w+ \w+$", re.IGNORECASE)
_SHORT_NOTE = 8  # words
_MOST = {"day": 31, "week": 53, "month": 12, "quarter": 4}


def with_numbered_periods(kinds: list[Kind], layout: Layout, reader: PeriodReader) -> list[Kind]:
    """The first numbers in a row are no values if they stand under "Week", "Month" or "Quarter"."""
    if kinds.count("value") < 2:
        return kinds
    at = kinds.index("value")
    name = reader.find(plain(" ".join(cell.text for cell in layout.headers[0][at][-1:]))).rest
    most = _MOST.get(reader.counted_in(name), 0)
    following = (cell.text for cells in layout.headers[0][at + 1 : at + 2] for cell in cells)
    if not most or name.endswith("s") or (at and any(map(reader.is_running, following))):  # the week's own count
        return kinds
    texts = [cell.text for line in layout.lines if (cell := line.cells[at])]
    is_numbered = all(text.isdecimal() and 0 < int(text) <= most for text in texts)
    is_numbered = is_numbered or bool(read_axis(list(dict.fromkeys(texts)), reader.issue))
    return [*kinds[:at], "code", *kinds[at + 1 :]] if is_numbered else kinds


def date_by_place(stubs: list[Stub]) -> None:
    """A line with no period takes the one that follows its predecessor's in every other section."""
    if not any(stub.summary and stub.summary.text == UNLABELLED for stub in stubs):
        return
    following = defaultdict(set)
    for before, stub in pairwise(stubs):
        if before.parts and not before.summary and (not stub.summary or stub.summary.text != UNLABELLED):
            following[before.parts].add(None if stub.summary else stub.parts)
    printed = {(stub.path, stub.parts) for stub in stubs}
    for before, stub in pairwise(stubs):
        if stub.summary and stub.summary.text == UNLABELLED and before.parts and len(following[before.parts]) == 1:
            [parts] = following[before.parts]
            if parts and before.path == stub.path and (stub.path, parts) not in printed:
                stub.parts, stub.summary = parts, None


def date_by_asides(stubs: list[Stub], reader: PeriodReader) -> None:
    """ "Barium (sampled 2013-2014)" is Barium in those years. A bare year may be part of a name, and stays."""
    asides = [
        (stub, stub.own, match)
        for stub in stubs
        if stub.own and stub.own.text.endswith(")") and (match := _ASIDE.fullmatch(stub.own.text))
    ]
    for (stub, own, match), found in zip(asides, reader.find_all([match[2] for *_, match in asides]), strict=True):
        parts = found.parts
        is_dated = parts and parts.year and (parts.month or parts.event or match[2][0].isalpha())
        if found.is_whole and is_dated and not (parts and parts.opens) and own.cell.column in stub.labels:
            stub.parts = combine(parts, stub.parts)
            stub.own = stub.labels[own.cell.column] = Label(match[1], own.cell)
    if is_survey(reader.issue.title):
        _date_questions(stubs, reader)


def _date_questions(stubs: list[Stub], reader: PeriodReader) -> None:
    """A survey's lines may mix "December 2022", "In 11 months" and "At the next meeting". Each keeps its label."""
    for stub in stubs:
        if not stub.parts and (label := stub.own):
            text = label.text.partition(" (")[0]
            found = reader.find(text)
            if found.is_whole and found.parts and (found.parts.year or found.parts.ahead):
                stub.parts = found.parts
            elif _IN_MONTHS.match(text):
                stub.parts = as_horizon(text, reader.issue.locale)


def date_by_column_name(stubs: list[Stub], names: dict[int, Heading], kinds: list[Kind], reader: PeriodReader) -> None:
    """ "Fiscal year", "Week ending" or "Effective" over a column of periods says so of each."""
    for at, heading in names.items():
        if (
            kinds[at] == "code"
            and (_number_the_year(stubs, at, heading, "period" in kinds, reader) or _decode(stubs, at, heading, reader))
        ) or (kinds[at] == "text" and _date_by_labels(stubs, at, reader)):
            kinds[at] = "period"
        elif kinds[at] == "period" and heading.printed:
            for stub in stubs:
                stub.parts = _under(plain(heading.printed), stub.parts, reader) if stub.line.cells[at] else stub.parts


def date_by_corner(stubs: list[Stub], names: dict[int, Heading], kinds: list[Kind], reader: PeriodReader) -> None:
    """A corner that is only a period, as "Year ended 31 March" is, speaks of every line, and names no labels."""
    corner = names.get(0)
    if corner is None or not corner.path:
        return
    found = reader.find(" ".join(corner.path))
    basis, rest = find_basis(found.rest)
    is_a_column_name = kinds[0] in ("period", "date", "code") and not (found.parts and found.parts.year)
    if not found.parts or found.parts.offset or is_a_column_name or (rest and split_unit(rest)[1]):
        return
    corner.path = (rest,) if rest else ()
    for stub in stubs:
        stub.parts, stub.basis = combine(stub.parts, found.parts), stub.basis or basis
        stub.givers += corner.cells


def date_by_notes(
    dated: list[tuple[Heading | Stub, Sequence[Cell]]], notes: Sequence[Span], reader: PeriodReader
) -> None:
    """A short note on a year may say that it is only a part of one, or a forecast."""
    short = {bare(mark): note.text for note in notes if len(note.text.split()) <= _SHORT_NOTE for mark in note.marks}
    for holder, cells in dated if short else ():
        marks = (mark for cell in cells for mark in (*cell.marks, *_MARK.findall(cell.text)))
        for text in filter(None, map(short.get, map(bare, marks))):
            found = reader.find(text)
            holder.basis = holder.basis or find_basis(text)[0]
            if found.is_whole and (part := found.parts) and part.divides_year and holder.parts and holder.parts.is_year:
                is_same_year = part.year in (None, holder.parts.year)
                holder.parts = combine(holder.parts, replace(part, year=None)) if is_same_year else holder.parts


def _under(name: str, own: Parts | None, reader: PeriodReader) -> Parts | None:
    if not own or not own.year or not (own.is_year or own.is_day):
        return own
    found = reader.find(f"{name} {own.year}-{own.month}-{own.day}" if own.day else f"{name} {own.year}")
    is_same = found.parts and found.parts.year == own.year and own.day in (None, found.parts.day)
    return found.parts if found.is_whole and is_same else own


def _number_the_year(stubs: list[Stub], at: int, heading: Heading, has_years: bool, reader: PeriodReader) -> bool:
    """Bare numbers under "Week", "Month" or "Quarter" are periods, if they are those of a year and not of a plan."""
    name = reader.find(plain(heading.printed))
    field = reader.counted_in(name.rest)
    numbered = [(stub, label) for stub in stubs if (label := stub.labels.get(at)) and label.text.isdecimal()]
    month = (
        cover if (cover := reader.issue.period_parts) and cover == Parts(year=cover.year, month=cover.month) else None
    )
    is_of_year = name.parts or has_years or (field == "week" and reader.issue.is_weekly)
    if field not in _MOST or not (month and month.month if field == "day" else is_of_year):
        return False
    if not numbered or not all(0 < int(label.text) <= _MOST[field] for _, label in numbered):
        return False
    base = month if month and field == "day" else Parts()
    periods = {label.text: replace(base, **{field: int(label.text)}) for _, label in numbered}
    _turn_into_periods(stubs, at, periods, name.parts)
    return True


def _decode(stubs: list[Stub], at: int, heading: Heading, reader: PeriodReader) -> bool:
    """202301, 202302 and 202303 are months, unless their header calls them codes."""
    labels = (label.text for stub in stubs if (label := stub.labels.get(at)))
    codes = list(dict.fromkeys(text for text in labels if not words.TOTAL.within(text)))
    is_named = not heading.printed or reader.counted_in(heading.printed) or words.WHEN.within(heading.printed)
    if read := read_axis(codes, reader.issue) if is_named else None:
        _turn_into_periods(stubs, at, dict(zip(codes, read, strict=True)), None)
    return bool(read)


def _date_by_labels(stubs: list[Stub], at: int, reader: PeriodReader) -> bool:
    """ "Current week", "2022 cumulative" and "2021 cumulative" say only when."""
    periods: dict[str, Parts] = {}
    for label in (label for stub in stubs if (label := stub.labels.get(at))):
        found = reader.find(label.text)
        if not found.parts or not (found.is_whole or (len(found.rest.split()) == 1 and reader.is_running(found.rest))):
            return False
        periods[label.text] = found.parts
    if is_axis := len(set(periods.values())) == len(periods) > 1:
        _turn_into_periods(stubs, at, periods, None)
    return is_axis


def _turn_into_periods(stubs: list[Stub], at: int, periods: dict[str, Parts], farther: Parts | None) -> None:
    for stub in stubs:
        if label := stub.labels.pop(at, None):
            if label.text in periods:
                stub.parts = combine(periods[label.text], stub.parts, farther)
                stub.givers += (label.cell,)
            else:
                stub.summary = label
            stub.own = next(reversed(stub.labels.values()), None) if stub.own is label else stub.own
