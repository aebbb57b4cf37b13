"""Cells while they are being put together."""

from dataclasses import dataclass

from strata_assets.documents.layout.text.phrases import Phrase


@dataclass(eq=False)
class Piece:
    """Phrases from the top down, and the slots that they cover, both ends included."""

    phrases: list[Phrase]
    first: int
    last: int
    first_row: int = 0
    last_row: int = 0

    @property
    def top(self) -> float:
        return self.phrases[0].top

    @property
    def bottom(self) -> float:
        return self.phrases[-1].bottom

    @property
    def centre(self) -> float:
        return (min(one.x0 for one in self.phrases) + max(one.x1 for one in self.phrases)) / 2

    def shares_columns(self, other: Piece) -> bool:
        return self.first <= other.last and other.first <= self.last

    def slots(self) -> list[tuple[int, int]]:
        columns = range(self.first, self.last + 1)
        return [(row, column) for row in range(self.first_row, self.last_row + 1) for column in columns]

    @property
    def slot_count(self) -> int:
        return (self.last_row - self.first_row + 1) * (self.last - self.first + 1)
