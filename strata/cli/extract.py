"""strata extract"""

import json
from pathlib import Path

import click


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--format", "form", type=click.Choice(["jsonl"]), default="jsonl")
@click.option("--cache", type=click.Path(path_type=Path))
def command(paths: tuple[Path, ...], form: str, cache: Path | None) -> None:
    """Print the tables of PDFs as they stand on each page. Needs no knowledge base."""
    from strata.extraction import extract_each

    failed = False
    for found in extract_each(paths, cache=cache):
        failed |= found.failed
        for problem in found.problems:
            click.echo(problem, err=True)
        for table in found.tables:
            click.echo(json.dumps({"document": table.document, "page": table.page, "rows": table.rows}))
    raise SystemExit(3 if failed else 0)
