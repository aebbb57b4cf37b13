"""strata extract"""

import re
from pathlib import Path

import click

SOME_FAILED = 3
PAGE_RANGE = re.compile(r"([1-9]\d{0,5})(?:\s*([-–])\s*(\d{1,6})?)?")
LAST_PAGE = 100_000


def _pages(_context: click.Context, _option: click.Parameter, written: str | None) -> frozenset[int] | None:
    if written is None:
        return None
    pages: set[int] = set()
    for part in re.split("[,;]", written):
        found = PAGE_RANGE.fullmatch(part.strip())
        span = found and range(int(found[1]), int(found[3] or (LAST_PAGE if found[2] else found[1])) + 1)
        if not span:
            raise click.BadParameter(f"{part.strip()!r} is not a page or a range. Pages count from 1, as in 1-3,7,10-")
        pages.update(span)
    return frozenset(pages)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(["jsonl", "csv", "markdown", "parquet", "xlsx", "png"], case_sensitive=False),
    default="jsonl",
    show_default=True,
    help="png draws the tables over their pages.",
)
@click.option("--output", "-o", type=click.Path(file_okay=False, path_type=Path), help="Write files into this folder.")
@click.option("--pages", callback=_pages, help="Such as 1-3,7,10-")
@click.option(
    "--settings",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A strata.toml whose [parsing] and [limits] apply.",
)
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), help="Keep OCR's work in this folder.")
def command(
    paths: tuple[Path, ...],
    form: str,
    output: Path | None,
    pages: frozenset[int] | None,
    settings: Path | None,
    cache: Path | None,
) -> None:
    """Extract the tables of PDFs as they stand on each page. Needs no knowledge base."""
    from strata.extraction import extract_each
    from strata.extraction_files import TEXT_FORMATS, write_tables
    from strata_resources.settings import Settings, read_settings

    if output is None and form not in TEXT_FORMATS:
        raise click.UsageError(f"--format {form} writes files. Name a folder for them with --output.")
    chosen = read_settings(settings) if settings else Settings()
    failed, gap = False, ""
    for found in extract_each(paths, pages=pages, parsing=chosen.parsing, limits=chosen.limits, cache=cache):
        failed |= found.failed
        for problem in found.problems:
            click.echo(problem, err=True)
        if output:
            for path in write_tables(found, form, output):
                click.echo(path)
        else:
            for table in found.tables:
                click.echo((gap + TEXT_FORMATS[form](table)).encode(), nl=False)
                gap = "" if form == "jsonl" else "\n"
    if failed:
        raise SystemExit(SOME_FAILED)
