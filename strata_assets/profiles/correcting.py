"""Applies a user's corrections to one document, and remembers which of them found their mark."""

from collections import defaultdict
from fnmatch import fnmatchcase

from msgspec.structs import asdict, replace

from strata_assets.documents.records import Cell
from strata_assets.profiles.context.records import Issue
from strata_assets.profiles.corrections import (
    CellCorrection,
    Correction,
    Corrections,
    FamilyCorrection,
    corrected_issue,
)
from strata_assets.profiles.words import fold, one_line
from strata_assets.tables.records import DocumentTables, RawTable


class CorrectedCell(Cell, kw_only=True, gc=False):
    printed: str


class Corrector:
    def __init__(self, corrections: Corrections, document: str) -> None:
        self._corrections = corrections.for_document(document)
        self.used: set[str] = set()

    def use(self, correction: Correction) -> None:
        self.used.add(correction.describe())

    def issue(self, document: DocumentTables) -> Issue:
        for one in self._corrections.document:
            self.use(one)
        return corrected_issue(document, self._corrections.document)

    @property
    def sets_locale(self) -> bool:
        return any(one.locale for one in self._corrections.document)

    def ignores(self, table: RawTable) -> bool:
        place = table.table_id.rpartition("/")[2]
        named = [
            one for one in self._corrections.table if fnmatchcase(place, one.id.rpartition("/")[2].strip().lower())
        ]
        for one in named:
            self.use(one)
        return bool(named) and named[-1].ignore

    def for_family(self, family: str) -> list[FamilyCorrection]:
        return [one for one in self._corrections.family if one.names(family)]

    def with_cells_corrected(self, tables: list[RawTable]) -> list[RawTable]:
        """A correction must single out one cell. One that fits several changes none."""
        changes: dict[int, dict[int, CorrectedCell]] = defaultdict(dict)
        for one in self._corrections.cell:
            found = [(at, cell) for at, table in enumerate(tables) for cell in _cells_named(table, one)]
            if len(found) == 1:
                at, cell = found[0]
                text = one.text.strip() or "-"
                changes[at][id(cell)] = CorrectedCell(
                    **asdict(replace(cell, text=text, unbroken=None, confidence=None)), printed=cell.text
                )
                self.use(one)
        return [
            replace(table, cells=[changes[at].get(id(cell), cell) for cell in table.cells]) if at in changes else table
            for at, table in enumerate(tables)
        ]


def _cells_named(table: RawTable, correction: CellCorrection) -> list[Cell]:
    if correction.page not in table.pages:
        return []
    cells = [cell for cell in table.cells if cell.page == correction.page and same_text(cell.text, correction.printed)]
    if correction.row and cells:
        rows = {cell.row for cell in table.cells if same_text(cell.text, correction.row)}
        cells = [cell for cell in cells if cell.row in rows]
    if correction.column and cells:
        headers = [
            cell for cell in table.cells if cell.row < table.header_rows and same_text(cell.text, correction.column)
        ]
        cells = [cell for cell in cells if any(0 <= cell.column - one.column < one.column_span for one in headers)]
    return cells


def same_text(printed: str, typed: str) -> bool:
    return fold(one_line(printed)) == fold(one_line(typed))
