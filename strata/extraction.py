"""Tables as printed, straight from PDFs, with no knowledge base."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from strata_assets.documents.reading import Job, read_documents
from strata_assets.documents.records import Document, Grid
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits, Parsing


@dataclass(frozen=True)
class ExtractedTable:
    """A table, or its part on one page. `grid` has every cell's box."""

    document: str
    number: int  # among the tables of its page, from 1
    grid: Grid

    @property
    def page(self) -> int:
        return self.grid.page

    @property
    def rows(self) -> list[list[str]]:
        """Header rows included. A spanning cell's text is in every slot that it covers."""
        rows = [[""] * self.grid.column_count for _ in range(self.grid.row_count)]
        for cell in self.grid.cells:
            for row in rows[cell.row : cell.row + cell.row_span]:
                row[cell.column : cell.column + cell.column_span] = [cell.text] * cell.column_span
        return rows


@dataclass(frozen=True)
class Extraction:
    """What one file gave."""

    path: Path
    document: str
    tables: list[ExtractedTable] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # a sentence for each file, page or table that was not read
    failed: bool = False


def extract_each(
    paths: Iterable[Path | str],
    *,
    pages: Collection[int] | None = None,
    parsing: Parsing | None = None,
    limits: Limits | None = None,
    cache: Path | None = None,
) -> Iterator[Extraction]:
    """Reads the files on all cores, and yields them in order. A file that fails does not stop the rest."""
    jobs = [Job(Path(path), parsing or Parsing(), limits or Limits(), cache, pages) for path in paths]
    for job, result in read_documents(jobs):
        name = job.path.name
        if isinstance(result, StrataError):
            yield Extraction(job.path, name, problems=[f"{name} was not read: {result}."], failed=True)
        else:
            yield _extraction(job.path, name, result)


def _extraction(path: Path, name: str, document: Document) -> Extraction:
    found = Extraction(path, name)
    for page in document.pages:
        if page.status == "unread":
            found.problems.append(f"Page {page.number} of {name} was not read: {page.reason}.")
        for number, grid in enumerate((item for item in page.items if isinstance(item, Grid)), 1):
            if grid.failure:
                found.problems.append(f"Table {number} on page {page.number} of {name} was not read: {grid.failure}.")
            else:
                found.tables.append(ExtractedTable(name, number, grid))
    return found
