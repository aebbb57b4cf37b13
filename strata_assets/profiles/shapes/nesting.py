"""How lines stand to each other: where sections end, which line is under which, and what lies between balances."""

import datetime as dt
from collections import Counter
from itertools import groupby, pairwise, zip_longest

from msgspec.structs import replace

from strata_assets.profiles import words
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.shapes.headings import tidy_name
from strata_assets.profiles.shapes.rows import INDENT
from strata_assets.profiles.shapes.stubs import UNLABELLED, Label, Stub
from strata_assets.profiles.words import one_line, slug, split_numbering

LONG_SECTION = 10  # lines


def close_sections(stubs: list[Stub]) -> None:
    """Where a section's lines are indented, it ends at the first that is not."""
    first_indent: dict[int, float] = {}
    closed: set[int] = set()
    for stub in stubs:
        indent = stub.own.cell.indent if stub.own else None
        for section, inner in zip_longest(stub.sections, stub.sections[1:]):
            key, margin = id(section.cell), section.cell.indent + INDENT
            if inner:
                first_indent.setdefault(key, inner.cell.indent)
            if indent is not None and stub.own and stub.own.cell.column == section.cell.column:
                is_outdented = first_indent.setdefault(key, indent) > margin >= indent
                if is_outdented and not _totals(stub.name, section.text):
                    closed.add(key)
        if closed:
            stub.sections = tuple(section for section in stub.sections if id(section.cell) not in closed)
        for at, section in enumerate(stub.sections):
            if _totals(stub.name, section.text) and not words.TOTAL.are(stub.name) and _closes(stub, at):
                closed.update(id(one.cell) for one in stub.sections[at:])


def _closes(total: Stub, level: int) -> bool:
    """ "Total current assets" ends "Current assets", and not the "Assets" around it."""
    rest = words.TOTAL.removed(total.name).split()
    return level == len(total.sections) - 1 or rest == words.fold(total.sections[level].text).split()


def resume_sections(stubs: list[Stub]) -> None:
    """A long, flush section goes on after a heading with a few indented lines, which was only a part of it."""
    runs = [list(run) for _, run in groupby(stubs, key=lambda stub: stub.sections)]
    for before, inner, after in zip(runs, runs[1:], runs[2:], strict=False):
        outer, last = before[0].sections, before[-1]
        is_open = len(before) >= LONG_SECTION and not words.TOTAL.within(last.name) and _is_flush(before[0])
        if outer and is_open and not after[0].sections and after[0].line.sections == inner[0].line.sections:
            for stub in (*inner, *after):
                stub.sections = outer + stub.sections


def _is_flush(stub: Stub) -> bool:
    return bool(stub.own and stub.sections) and all(
        label.cell.indent <= stub.sections[-1].cell.indent + INDENT for label in stub.labels.values()
    )


def _totals(name: str, section: str) -> bool:
    """ "Total current assets" under "Current assets"."""
    return words.TOTAL.within(name) and (words.TOTAL.are(name) or words.fold(section) in words.fold(name))


def date_like_siblings(stubs: list[Stub]) -> None:
    """A line whose month was left out takes it from another section that has the same months on all its other lines."""
    runs = [list(run) for _, run in groupby(stubs, key=lambda stub: stub.line.sections)]
    for run in runs:
        blank = [at for at, stub in enumerate(run) if stub.summary and stub.summary.text == UNLABELLED]
        for other in runs if len(blank) == 1 and len(run) > 3 else ():
            if (
                len(other) == len(run)
                and [a.parts != b.parts for a, b in zip(run, other, strict=True)].count(True) == 1
            ):
                run[blank[0]].parts, run[blank[0]].summary = other[blank[0]].parts, other[blank[0]].summary
                break


def nest_by_numbering(stubs: list[Stub]) -> None:
    numbered: dict[str, Stub] = {}
    for stub in stubs:
        first = next(iter(stub.labels.values()), None)
        if first and first.cell.text[0].isdigit():
            text = one_line(first.cell.text)
            number = split_numbering(text)[0] or (text.rstrip(".") if len(stub.labels) > 1 else "")
            stub.parent = numbered.get(number.rpartition(".")[0]) if "." in number else None
            numbered[number] = stub


def nest_repeats(stubs: list[Stub], are_shares: list[bool]) -> None:
    """A label that recurs, such as "Male" or "% of revenue", belongs to the nearest line above that it is set under."""
    for (upper, lower), kinds in zip(pairwise(stubs), pairwise(are_shares), strict=True):
        if lower.own and lower.own.text == upper.name and kinds == (False, True):
            lower.own = lower.labels[max(lower.labels)] = Label(f"{lower.name} %", lower.own.cell)
    keys = [(stub.line.block, stub.parts, stub.basis, slug(" ".join(stub.path[-len(stub.labels) :]))) for stub in stubs]
    times = Counter(keys)
    above: list[tuple[float, Stub]] = []  # lines that occur once, each indented more than the last
    has_amounts = not all(are_shares)
    shares = {id(stub) for stub, is_share in zip(stubs, are_shares, strict=True) if is_share}
    for stub, key, is_share in zip(stubs, keys, are_shares, strict=True):
        if not stub.own or stub.parent or stub.summary:
            continue
        if above and len(stub.labels) == 1 and words.OF_WHICH.opens(stub.name) and times[key] == 1:
            stub.parent = above[-1][1]
            continue
        depth = stub.own.cell.indent - 2 * INDENT * stub.own.cell.bold
        outer = [(indent, one) for indent, one in above if indent < depth - INDENT]
        is_under = bool(outer) and outer[-1][1].line.sections == stub.line.sections and len(stub.labels) == 1
        is_indented = is_under and (over := outer[-1][1].own) and over.cell.indent < stub.own.cell.indent - INDENT
        if times[key] == 1 and is_indented and is_share and has_amounts and words.CHANGE.within(stub.name):
            stub.parent = outer[-1][1]  # "Growth" says nothing by itself, even where it is printed once
        elif times[key] == 1:
            above = [*outer, (depth, stub)]
        elif len(stub.labels) == 1 and above and above[-1][1].line.sections == stub.line.sections:
            is_of_amount = (
                is_share and has_amounts and (id(above[-1][1]) not in shares or words.CHANGE.within(stub.name))
            )
            if is_of_amount or words.OF_WHICH.opens(stub.name):
                stub.parent = above[-1][1]
            elif is_under and not words.TOTAL.opens(stub.name):
                stub.parent = outer[-1][1]


def date_movements(stubs: list[Stub], reader: PeriodReader) -> None:
    """The lines between "Balance at 1 July" and "Balance at 30 September" cover the time between them."""
    balances: list[tuple[int, dt.date]] = []
    for at, stub in enumerate(stubs):
        found = reader.find(stub.name) if words.BALANCE.opens(stub.name) else None
        period = reader.resolve(found.parts) if found else None
        if found and stub.own and period and period.end and period.start == period.end:
            balances.append((at, period.end))
            # Its own length, or it would take that of the caption's "three months ended".
            stub.parts = found.parts and replace(found.parts, duration=(1, "day"))
            stub.own = stub.labels[stub.own.cell.column] = Label(tidy_name(found.rest) or "Balance", stub.own.cell)
    for (start, opened), (end, closed) in pairwise(balances):
        first = opened if opened.day == 1 else opened + dt.timedelta(days=1)
        since = Parts.of_day(first)
        for stub in stubs[start + 1 : end] if opened < closed else ():
            stub.parts = Parts(year=closed.year, month=closed.month, day=closed.day, since=since)
