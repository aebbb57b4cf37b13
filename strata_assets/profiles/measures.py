"""The measures of a table: its printed columns or, in a statement, its lines."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby

from strata_assets.documents.records import Span
from strata_assets.profiles.citations import Citations
from strata_assets.profiles.records import Column, Origin, Role
from strata_assets.profiles.shapes.columns import is_companion
from strata_assets.profiles.shapes.headings import Heading
from strata_assets.profiles.shapes.stubs import Label
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.words import one_line, slug

_QUOTED_SUM = re.compile(r"[$€£¥₹] ?\d|\b\d{1,3}(?:,\d{3})+")
_IS_BOUND = re.compile(r"\b(?:over|under|above|below|than|exceeding)$")
_LEADS_TO_SUM = re.compile(r"(?: ?[,;:(—–] ?(?:\w+ ){0,2}| (?:of|at) | )$")


@dataclass(slots=True)
class Measure:
    column: Column
    order: float  # where it was printed
    series: set[int] = field(default_factory=set)
    lines: set[int] = field(default_factory=set)  # of a statement


class Measures:
    def __init__(self, table: Table, citations: Citations) -> None:
        self.by_key: dict[str, Measure] = {}
        self._table = table
        self._citations = citations

    def of_column(self, at: int, heading: Heading) -> Measure:
        series = self._table.series[at]
        is_derived = (series.role and not series.is_range) or heading.member or heading.parts
        printed = heading.path[-1] if is_derived else heading.printed
        return self._measure(heading.path, printed, "column", heading.cells, "header", series.column + at / 1000)

    def of_caption(self, at: int, title: str, captions: tuple[Span, ...]) -> Measure:
        """For columns that are only periods or members."""
        measure = self._measure((), title, "caption", captions, "caption", self._table.series[at].column)
        measure.column.path = (title,) if title else ()
        return measure

    def of_section(self, at: int, section: Label, heading: Heading) -> Measure:
        path, order = (section.text, *heading.path), section.cell.row + at / 1000
        return self._measure(
            path, " ".join(path), "section", (section.cell,), "label", self._table.layout.width + order
        )

    def of_line(self, line: int, path: tuple[str, ...], heading: Heading) -> Measure:
        own = self._table.stubs[line].own
        printed = one_line(own.cell.text) if own else path[-1]
        if beside := is_companion(heading):
            path = (*path, *(heading.path or ("%",)))
            printed = f"{printed} {path[-1]}"
        measure = self._measure(path, printed, "row", (own.cell,) if own else (), "label", line + beside / 2)
        measure.lines.add(line)
        return measure

    def _measure(
        self, path: tuple[str, ...], printed: str, origin: Origin, spans: tuple[Span, ...], role: Role, order: float
    ) -> Measure:
        key = slug(" ".join(path)) or "value"
        if key not in self.by_key:
            column = Column(
                key=key,
                printed=printed,
                path=path,
                role="measure",
                origin=origin,
                data_type="decimal",
                semantic_type="number",
                headers=self._citations.cite_all(spans, role),
            )
            self.by_key[key] = Measure(column, order)
        return self.by_key[key]


def line_paths(table: Table, totals: set[int]) -> list[tuple[str, ...]]:
    """The names of a statement's lines, no two alike."""
    stubs = table.stubs
    places = [(stub.line.block, stub.parts, stub.basis, stub.member and stub.member.text) for stub in stubs]
    printed = [(*stub.path, "Total") if at in totals and not stub.own else stub.path for at, stub in enumerate(stubs)]
    short = [tuple(name for name, _ in groupby(map(_without_sums, path))) for path in printed]
    times = Counter(zip(short, places, strict=True))
    seen: Counter[object] = Counter()
    paths = []
    for at, (whole, brief, place) in enumerate(zip(printed, short, places, strict=True)):
        path = brief if times[brief, place] == 1 else whole
        seen[key := (slug(" ".join(path)), place)] += 1
        is_last = not any(stub.sections == stubs[at].sections for stub in stubs[at + 1 : at + 2])
        closes = is_last and at > 1 and stubs[at].sections == stubs[at - 2].sections != () and not stubs[at].stated
        unit = stated.unit if (stated := stubs[at].stated) and stated != stubs[at - 1].stated else None
        suffix = str(seen[key]) if seen[key] != 2 else "Total" if closes else unit or "2"
        paths.append((*path, suffix) if seen[key] > 1 or not path else path)
    return paths


def _without_sums(name: str) -> str:
    """ "Receivables, net of allowances of $512 and $650" quotes other sums in every issue."""
    found = _QUOTED_SUM.search(name)
    head = _LEADS_TO_SUM.sub("", name[: found.start()]) if found else name
    if _IS_BOUND.search(head):
        return name  # "Customers over $100,000"
    return head if sum(map(str.isalpha, head)) > 8 else name
