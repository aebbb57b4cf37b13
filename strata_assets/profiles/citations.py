"""The spans that a profile cites, and the ledger of where each cell went."""

from collections.abc import Iterable

from strata_assets.documents.records import Cell, Span
from strata_assets.profiles.correcting import CorrectedCell
from strata_assets.profiles.numbers import read_parted, read_value
from strata_assets.profiles.records import Ledger, Reading, Role, SetAside, Source


class Citations:
    """Spans are told apart by identity, so each must stay alive for as long as this does."""

    def __init__(self) -> None:
        self.sources: list[Source] = []
        self.readings: dict[Reading, int] = {Reading(): 0}
        self.set_aside: list[SetAside] = []
        self._indexes: dict[tuple[int, Role], int] = {}
        self._published: dict[int, bool] = {}  # whether as a total
        self._withheld: dict[int, bool] = {}  # whether it prints a number
        self._naming: set[int] = set()

    def cite(self, span: Span, role: Role) -> int:
        if (index := self._indexes.get((id(span), role))) is None:
            index = self._indexes[id(span), role] = len(self.sources)
            text = span.printed if isinstance(span, CorrectedCell) else span.text
            self.sources.append(
                Source(
                    text=text,
                    page=span.page,
                    box=span.box,
                    char_start=span.char_start,
                    char_end=span.char_end,
                    marks=span.marks,
                    role=role,
                )
            )
            if role != "value":
                self._naming.add(id(span))
        return index

    def cite_all(self, spans: Iterable[Span], role: Role) -> tuple[int, ...]:
        return tuple(self.cite(span, role) for span in spans)

    def reading(self, reading: Reading) -> int:
        return self.readings.setdefault(reading, len(self.readings))

    def publish(self, cell: Cell, is_total: bool) -> int:
        self._published[id(cell)] = is_total
        return self.cite(cell, "value")

    def count_as_naming(self, cells: Iterable[Cell]) -> None:
        self._naming.update(map(id, cells))

    def withhold(self, cell: Cell, reason: str, is_numeric: bool | None = None) -> None:
        if id(cell) not in self._withheld:
            self._withheld[id(cell)] = is_numeric = _prints_number(cell) if is_numeric is None else is_numeric
            self.set_aside.append(SetAside(source=self.cite(cell, "value"), reason=reason, numeric=is_numeric))

    def close(self, cells: Iterable[Cell], printed: int, repeated: int) -> Ledger:
        """Sets aside whatever found no place. `printed` is the raw table's own count, which the kinds must reach."""
        ledger = Ledger(cells=printed + repeated, headers_and_labels=repeated)
        for cell in cells:
            key = id(cell)
            if key not in self._published and key not in self._naming:
                self.withhold(cell, "it belongs to no row or column")
            if key in self._withheld:
                ledger.set_aside += 1
                ledger.numeric_cells += self._withheld[key]
                ledger.numeric_set_aside += self._withheld[key]
            elif key in self._published:
                ledger.totals += self._published[key]
                ledger.values += not self._published[key]
                ledger.numeric_cells += _prints_number(cell)
            else:
                ledger.headers_and_labels += 1
        return ledger


def _prints_number(cell: Cell) -> bool:
    return any(figure.is_number for figure in read_value(cell.text) or read_parted(cell.text))
