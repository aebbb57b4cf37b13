"""What the sums show about the labels: where a section ends, and which lines have no name of their own."""

from itertools import islice, takewhile

from strata_assets.profiles.shapes.stubs import Label, Stub
from strata_assets.profiles.totals.audit import Audit


def settle_scopes(stubs: list[Stub], audit: Audit) -> None:
    for found in audit.line_sums:
        at = found.total.index
        total = stubs[at]
        if total.own is None and total.summary is None:
            total.labels = {}  # it had taken the label of the line above
        if found.parts[0].index > at:
            continue
        first, last = (stubs[part.index] for part in (found.parts[0], found.parts[-1]))
        if len(kept := _shared_sections(total, first, last)) < len(total.sections):
            _reassign(stubs, at, kept)  # a total that reaches back past its section's first line ends that section


def _shared_sections(*stubs: Stub) -> tuple[Label, ...]:
    levels = zip(*(stub.sections for stub in stubs), strict=False)
    return tuple(level[0] for level in takewhile(lambda level: len({one.text for one in level}) == 1, levels))


def _reassign(stubs: list[Stub], start: int, sections: tuple[Label, ...]) -> None:
    """From one line to the end of its section."""
    former = stubs[start].sections
    for stub in takewhile(lambda stub: stub.sections == former, islice(stubs, start, None)):
        stub.sections = sections
