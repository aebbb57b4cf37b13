"""What the sums show about the labels: where a section ends, and which lines have no name of their own."""

from itertools import islice, takewhile

from strata_assets.profiles.coverage.nouns import PER_SHARE
from strata_assets.profiles.shapes.rows import INDENT
from strata_assets.profiles.shapes.stubs import Label, Stub
from strata_assets.profiles.totals.audit import Audit
from strata_assets.profiles.units import Stated
from strata_assets.profiles.words import CHANGE, fold


def settle_scopes(stubs: list[Stub], audit: Audit) -> None:
    summed = {line.index for found in audit.line_sums for line in (found.total, *found.parts)}
    for found in audit.line_sums:
        at = found.total.index
        total = stubs[at]
        if total.own is None and total.summary is None:
            total.labels = {}  # it had taken the label of the line above
        if found.parts[0].index > at or (found.signs and found.total.claim == "none" and _is_set_under(total)):
            continue
        first, last = (stubs[part.index] for part in (found.parts[0], found.parts[-1]))
        if len(kept := _shared_sections(total, first, last)) < len(total.sections):
            _reassign(stubs, at, kept)  # a total that reaches back past its section's first line ends that section
        elif total.sections and at + 1 < len(stubs) and stubs[at + 1].sections == total.sections:
            section = fold(total.sections[-1].text)
            is_its_rate = CHANGE.within(stubs[at + 1].name) and at + 1 not in summed
            if section in fold(total.name) and len(section.split()) > 1 and not is_its_rate:
                _reassign(stubs, at + 1, total.sections[:-1])  # and so does one that repeats its name


def name_indented_totals(stubs: list[Stub], audit: Audit) -> None:
    """A bare "Total" that is indented with the lines under a country is that country's, and not its section's."""
    for found in audit.line_sums:
        total, first = stubs[found.total.index], stubs[found.parts[0].index]
        is_bare = found.total.claim == "total" and found.parts[0].index < found.total.index and not total.parent
        if is_bare and total.own and first.own and (second := stubs[found.parts[0].index + 1].own):
            is_under = min(total.own.cell.indent, second.cell.indent) > first.own.cell.indent + INDENT
            total.parent = first if is_under and second is not total.own else None


def nest_under_bold(stubs: list[Stub], audit: Audit) -> None:
    """In a statement that sets its totals in bold above their parts, a part belongs to the last of them."""
    bold = [one for one in audit.line_sums if one.holds and (own := stubs[one.total.index].own) and own.cell.bold]
    if 2 * sum(one.total.index < one.parts[0].index for one in bold) <= len(bold):
        return
    head, parts = None, {id(stubs[part.index]) for one in bold for part in one.parts}
    for stub in stubs:
        if stub.own and stub.own.cell.bold:
            head = stub
        elif head and head.own and stub.own and stub.sections == head.sections:
            if stub.own.cell.indent > head.own.cell.indent + INDENT or id(stub) in parts or stub.parent:
                stub.parent = stub.parent or head
            else:
                head = None


def complete_parents(stubs: list[Stub], audit: Audit) -> None:
    """If some members are told apart by the subtotal that they stand under, all have theirs."""
    for found in audit.line_sums if any(stub.parent for stub in stubs) else ():
        if found.total.index < found.parts[0].index and found.total.claim != "total":
            for part in found.parts:
                stubs[part.index].parent = stubs[part.index].parent or stubs[found.total.index]


def end_per_share_sections(stubs: list[Stub], units: list[Stated]) -> None:
    """A heading that says "per share" does not reach the counts and rates that follow its amounts."""
    for at in range(1, len(stubs)):
        stub, was_price, is_price = stubs[at], *((one.unit or "").endswith("/share") for one in units[at - 1 : at + 1])
        levels = [level for level, section in enumerate(stub.sections) if PER_SHARE.within(section.text)]
        stands_alone = len(stub.name.split()) > 3 and not CHANGE.within(stub.name)
        if levels and was_price and not is_price and stands_alone and stubs[at - 1].sections == stub.sections:
            _reassign(stubs, at, stub.sections[: levels[0]])


def _is_set_under(stub: Stub) -> bool:
    return bool(stub.own and stub.sections and stub.own.cell.indent > stub.sections[-1].cell.indent + INDENT)


def _shared_sections(*stubs: Stub) -> tuple[Label, ...]:
    levels = zip(*(stub.sections for stub in stubs), strict=False)
    return tuple(level[0] for level in takewhile(lambda level: len({one.text for one in level}) == 1, levels))


def _reassign(stubs: list[Stub], start: int, sections: tuple[Label, ...]) -> None:
    """From one line to the end of its section."""
    former = stubs[start].sections
    for stub in takewhile(lambda stub: stub.sections == former, islice(stubs, start, None)):
        stub.sections = sections
