"""The unit and scale that a table's surroundings state for all of it."""

import re
from dataclasses import dataclass

from strata_assets.documents.records import Span
from strata_assets.profiles import words
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.units import RELATIVE, Stated, read_unit, split_unit
from strata_assets.profiles.words import fold, one_line
from strata_assets.tables.records import Context


@dataclass(slots=True, frozen=True)
class TableUnit:
    stated: Stated | None = None
    spans: tuple[Span, ...] = ()


def find_table_unit(table: Table, context: Context) -> TableUnit:
    """From the corner, the unit line and the caption; from further off, only a line that says nothing else."""
    corner = [
        cell for at, name in table.names.items() if table.kinds[at] in ("text", "code", "period") for cell in name.cells
    ]
    close: list[Span] = [*table.layout.titles, *filter(None, [context.unit_line]), *reversed(context.caption)]
    found: list[tuple[Span, Stated | None]] = [(span, _corner_unit(one_line(span.text), table)) for span in corner]
    found += [(span, _announced(span.text) or split_unit(one_line(span.text))[0]) for span in close]
    introduction = [context.preceding] if context.preceding and context.preceding.text[-1:] in ":)" else []
    for span in (*introduction, *context.section[-1:], *context.footnotes, *table.layout.notes, *context.page_heads):
        if not span.marks and (stated := _announced(span.text)):
            found.append((span, stated))
    result, spans = None, []
    for span, stated in found:
        if stated and (merged := result.over(stated) if result else stated) != result:
            result = merged
            spans.append(span)
    return TableUnit(result, tuple(spans))


def carried_unit(table: Table, unit: TableUnit, earlier: TableUnit) -> TableUnit:
    """For a table that repeats the header of the one before: its unit too, if its own signs are of that kind."""
    if (unit.stated and unit.stated.scale) or not earlier.stated:
        return unit
    cells = (cell for stub in table.stubs[:3] for series in table.series if (cell := stub.line.cells[series.column]))
    signs = "".join(
        f"{cell.text}{getattr(table.sheet.signs.get((cell.row, cell.column)), 'text', '')}" for cell in cells
    )
    wanted = "%" if earlier.stated.unit == "%" else "$€£¥₹" if earlier.stated.scale else ""
    return earlier if any(sign in signs for sign in wanted) else unit


def _corner_unit(text: str, table: Table) -> Stated | None:
    """A unit in the stub's header is the labels' own, unless it stands alone or no other header names anything."""
    stated, rest = split_unit(text)
    names = [stub.name for stub in table.stubs[:50]]
    are_bands = sum(any(map(str.isdigit, name)) for name in names) > len(names) / 2 and "period" not in table.kinds
    if not stated or (are_bands and not stated.exceptions):
        return None
    names_measure = not table.has_named_columns
    return (
        stated
        if not rest or stated.exceptions or (names_measure and (stated.scale or stated.unit in RELATIVE))
        else None
    )


def _announced(text: str) -> Stated | None:
    """A line or a bracket that is only a unit: "Note: all amounts in thousands of euros."."""
    text = one_line(text).replace("：", ":").strip("（）")
    phrases = [text, text.partition(":")[2], *reversed(re.findall(r"\(([^()]*)\)", text))]
    if words.UNIT.are(text.partition(":")[0]):
        return read_unit(phrases[1].strip())
    stated = next((one for phrase in phrases if len(phrase) > 3 and (one := read_unit(phrase))), None)
    return stated if stated and (stated.scale or " in " in f" {fold(text)}") else None
