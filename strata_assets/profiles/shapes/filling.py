"""Labels that a line leaves to the lines above it, in whole or in part."""

import re
from collections import Counter
from itertools import pairwise

from strata_assets.documents.records import Cell
from strata_assets.profiles import words
from strata_assets.profiles.shapes.kinds import Kind
from strata_assets.profiles.shapes.layout import Line
from strata_assets.profiles.shapes.stubs import Label, Stub

_SO_FAR = words.Words("to_date ytd cumul*")
_NAMED_CODE = re.compile(r"([^\W\d]+ ?)(\d+)\.\d+")


def repeat_entries(lines: list[Line], kinds: list[Kind]) -> None:
    """An entry for several sites prints its date and name on the first line only."""
    if "value" not in kinds:
        return
    for above, line in pairwise(lines):
        first = next(at for at, cell in enumerate(line.cells) if cell)
        if not 1 < first < kinds.index("value") or kinds[first] != "text" or not all(above.cells[: first + 1]):
            continue
        is_sum = any(cell and (words.TOTAL.within(cell.text) or _SO_FAR.within(cell.text)) for cell in line.cells)
        if line.cells[kinds.index("value")] and not is_sum:
            line.cells = [*above.cells[:first], *line.cells[first:]]


def move_recurring_spans(stubs: list[Stub], columns: list[int]) -> None:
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


def complete_labels(stubs: list[Stub], at: int) -> None:
    """ "1.2" under "APS 1.1" is "APS 1.2", and "- Taiwan born" under "China - mainland born" is of China."""
    lenders: dict[int, Cell] = {}  # for each completed line, the cell that prints its stem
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
        lenders[id(stub)] = lenders.get(id(above), whole.cell)
        stub.givers += (lenders[id(stub)],)


def join_fragments(stubs: list[Stub], at: int) -> None:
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


def numbers_each_line(stubs: list[Stub], at: int) -> bool:
    """Ranks and codes that end before the last lines do not go on over them."""
    codes = [stub.labels[at].text for stub in stubs if at in stub.labels]
    return len(set(codes)) == len(codes) > 2 and all(at in stub.labels for stub in stubs[: len(codes)])


def fill_down(stubs: list[Stub], columns: list[int]) -> None:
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
