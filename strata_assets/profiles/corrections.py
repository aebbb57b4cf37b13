"""What a user has put right, from the KB's corrections.toml."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from strata_assets.profiles.context.records import Issue
from strata_assets.tables.records import DocumentTables, FrontMatter
from strata_resources.errors import StrataError
from strata_resources.typed_files import read_toml

type Orientation = Literal["measures_across", "measures_down", "members_across", "listing"]
type Name = Annotated[str, msgspec.Meta(min_length=1)]

FAMILY_IGNORED = "a correction ignores its family"
_MONTH_AND_DAY = re.compile(r"(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")


class Correction(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    note: str = ""

    def describe(self) -> str:
        """The entry on one line, as users see it in reports and provenance."""
        fields = msgspec.to_builtins(self)
        kind = type(self).__name__.removesuffix("Correction").lower()
        return f"[[{kind}]] " + ", ".join(f"{k} = {msgspec.json.encode(v).decode()}" for k, v in fields.items())


class DocumentCorrection(Correction, frozen=True, kw_only=True):
    name: Name
    subject: Name | None = None
    period: Name | int | None = None
    locale: Name | None = None
    fiscal_year_end: str | None = None

    def __post_init__(self) -> None:
        if self.fiscal_year_end is not None and not _MONTH_AND_DAY.fullmatch(self.fiscal_year_end):
            raise ValueError('fiscal_year_end must be a month and a day, such as "06-30"')


class FamilyCorrection(Correction, frozen=True, kw_only=True):
    name: Name
    orientation: Orientation | None = None
    unit: Name | None = None
    column: Name | None = None  # the header or line that `unit` is for; without it, the whole table
    decimal_mark: Literal[".", ","] | None = None
    ignore: bool = False

    def __post_init__(self) -> None:
        if self.column and not self.unit:
            raise ValueError("column says where a unit applies, so it needs a unit")

    def names(self, family: str) -> bool:
        return fnmatchcase(family, self.name.strip().lower())


class TableCorrection(Correction, frozen=True, kw_only=True):
    id: Name
    ignore: bool


class CellCorrection(Correction, frozen=True, kw_only=True):
    document: Name
    page: Annotated[int, msgspec.Meta(ge=1)]
    printed: Name
    text: str
    row: Name | None = None  # the text of another cell in its row, where `printed` is not enough
    column: Name | None = None  # its header, likewise


class Corrections(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    document: tuple[DocumentCorrection, ...] = ()
    family: tuple[FamilyCorrection, ...] = ()
    table: tuple[TableCorrection, ...] = ()
    cell: tuple[CellCorrection, ...] = ()

    def for_document(self, name: str) -> Corrections:
        """Those that can apply to a document. Its families are unknown until it is profiled, so theirs all stay."""
        return Corrections(
            document=tuple(one for one in self.document if _names(one.name, name)),
            family=self.family,
            table=tuple(one for one in self.table if _names(one.id.rpartition("/")[0], name)),
            cell=tuple(one for one in self.cell if _names(one.document, name)),
        )

    def unmatched(self, used: Iterable[str]) -> list[str]:
        """The entries that are in no document's `corrections_used`."""
        applied = set(used)
        entries: list[Correction] = [*self.document, *self.family, *self.table, *self.cell]
        return [described for one in entries if (described := one.describe()) not in applied]


def read_corrections(path: Path) -> Corrections:
    corrections = read_toml(path, Corrections)
    for one in corrections.document:
        try:
            corrected_issue(DocumentTables(document=one.name, front=FrontMatter(), tables=[]), [one])
        except StrataError as error:
            raise StrataError(f"{path}: {error}") from None
    return corrections


def corrected_issue(document: DocumentTables, corrections: Iterable[DocumentCorrection]) -> Issue:
    """Of several entries for one document, the later wins."""
    from strata_assets.profiles.context.issue import read_issue

    subject = period = locale = year_end = None
    for one in corrections:
        subject, period, locale = one.subject or subject, one.period or period, one.locale or locale
        if one.fiscal_year_end:
            year_end = int(one.fiscal_year_end[:2]), int(one.fiscal_year_end[3:])
    return read_issue(document, subject, str(period) if period else None, locale and locale.replace("-", "_"), year_end)


def _names(pattern: str, name: str) -> bool:
    pattern, name = pattern.strip().replace("\\", "/").casefold(), name.casefold()
    return pattern == name or fnmatchcase(name, pattern)
