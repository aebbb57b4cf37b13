"""What stands beside and above a line's values: its labels, its sections, and perhaps a period and a unit."""

from dataclasses import dataclass

from strata_assets.documents.records import Cell
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.shapes.kinds import Kind
from strata_assets.profiles.shapes.layout import Line
from strata_assets.profiles.units import Stated

UNLABELLED = "unlabelled"


@dataclass(slots=True, frozen=True)
class Label:
    text: str
    cell: Cell


@dataclass(slots=True)
class Stub:
    line: Line
    labels: dict[int, Label]  # by column
    sections: tuple[Label, ...] = ()
    parts: Parts | None = None
    basis: str | None = None
    stated: Stated | None = None
    givers: tuple[Cell, ...] = ()  # other cells that gave a period, a unit or a part of a label
    summary: Label | None = None  # "Total" or "Average", where the other lines have periods
    own: Label | None = None  # the innermost label that is printed on this very line
    member: Label | None = None  # in a statement, the section that names a segment
    measure: Label | None = None  # elsewhere, the section that names what is measured
    parent: Stub | None = None  # the line with values that this one is a part of

    @property
    def name(self) -> str:
        label = self.summary or self.own
        return label.text if label else ""

    @property
    def path(self) -> tuple[str, ...]:
        """Its names, outermost first."""
        above = self.parent.path if self.parent else tuple(section.text for section in self.sections)
        names = [label.text for label in self.labels.values() if any(map(str.isalpha, label.text))]
        return (*above, *(names or [label.text for label in self.labels.values()]))


def stub_columns(kinds: list[Kind]) -> list[int]:
    """The columns of labels before the first value or, failing those, the first one after."""
    texts = [at for at, kind in enumerate(kinds) if kind in ("text", "code")]
    first = kinds.index("value") if "value" in kinds else 0
    return [at for at in texts if at < first] or ([] if "period" in kinds else texts[:1])
