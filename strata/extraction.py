"""Tables as printed, straight from PDFs, with no knowledge base."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from strata_assets.documents.reading import Job, read_documents
from strata_assets.documents.records import Document, Grid
from strata_assets.tables.printed import column_names, text_rows
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits, Parsing

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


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
        return text_rows(self.grid)

    @property
    def quality(self) -> float:
        """From 0 to 1."""
        return self.grid.quality

    @property
    def doubts(self) -> tuple[str, ...]:
        """Why the quality is under 1."""
        return self.grid.doubts

    @property
    def columns(self) -> list[str]:
        """The headers, with stacked ones joined and repeated ones numbered."""
        return column_names(self.rows[: self.grid.header_rows], self.grid.column_count)

    @property
    def body(self) -> list[list[str]]:
        return self.rows[self.grid.header_rows :]

    def to_arrow(self) -> pa.Table:
        """Every column is text, as printed."""
        import pyarrow as pa

        body = self.body
        return pa.table(
            [pa.array([row[at] for row in body], pa.string()) for at in range(self.grid.column_count)], self.columns
        )

    def to_pandas(self) -> pd.DataFrame:
        frame: pd.DataFrame = self.to_arrow().to_pandas()
        return frame


@dataclass(frozen=True)
class Extraction:
    """What one file gave."""

    path: Path
    document: str
    tables: list[ExtractedTable] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # a sentence for each file, page or table that was not read
    failed: bool = False


def extract(
    *paths: Path | str,
    pages: Collection[int] | None = None,
    parsing: Parsing | None = None,
    limits: Limits | None = None,
    cache: Path | None = None,
) -> list[ExtractedTable]:
    """The tables of these files and folders. A file that fails is an error, and a page that fails is a warning."""
    tables = []
    for found in extract_each(paths, pages=pages, parsing=parsing, limits=limits, cache=cache):
        if found.failed:
            raise StrataError(found.problems[0])
        for problem in found.problems:
            warnings.warn(problem, stacklevel=2)
        tables += found.tables
    return tables


def extract_each(
    paths: Iterable[Path | str],
    *,
    pages: Collection[int] | None = None,
    parsing: Parsing | None = None,
    limits: Limits | None = None,
    cache: Path | None = None,
) -> Iterator[Extraction]:
    """Reads the files on all cores, and yields them in order. A file that fails does not stop the rest."""
    names = _name_files(paths)
    jobs = [Job(path, parsing or Parsing(), limits or Limits(), cache, pages) for path in names]
    for job, result in read_documents(jobs):
        name = names[job.path]
        if isinstance(result, StrataError):
            yield Extraction(job.path, name, problems=[f"{name} was not read: {result}."], failed=True)
        else:
            yield _extraction(job.path, name, result)


def _name_files(paths: Iterable[Path | str]) -> dict[Path, str]:
    """A file is named by its path below the folder given. A name that clashes gains its parent folder."""
    names: dict[Path, str] = {}
    for given in map(Path, paths):
        if not given.exists():
            raise StrataError(f"{given} does not exist.")
        if not given.is_dir():
            names[given] = given.name
            continue
        from strata_resources.sources import find_documents  # fsspec is slow to import

        if not (found := find_documents([str(given.absolute())])):
            raise StrataError(f"{given} holds no PDFs.")
        names |= {Path(file.source): file.name for file in found}
    depth = 1
    while clashes := _clashes(names, depth):
        depth += 1
        names |= {file: "/".join(file.resolve().parts[1:][-depth:]) for file in clashes}
    return names


def _clashes(names: dict[Path, str], depth: int) -> list[Path]:
    uses = Counter(names.values())
    return [file for file, name in names.items() if uses[name] > 1 and len(file.resolve().parts) - 1 > depth]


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
