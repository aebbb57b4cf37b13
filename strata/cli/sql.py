"""`strata sql`"""

import sys
from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@click.argument("query")
@kb_option
@click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True)
def command(query: str, kb: Path, form: str) -> None:
    """Run a read-only query over the warehouse. A QUERY of - is read from standard input."""
    from strata.cli._rows import print_json, print_table
    from strata.querying import sql
    from strata.spreadsheets import write_csv

    result = sql(sys.stdin.read() if query == "-" else query, kb)
    if form == "csv":
        write_csv(sys.stdout, result.columns, result.rows)
    elif form == "json":
        names = distinct_names(result.columns)
        print_json([dict(zip(names, row, strict=True)) for row in result.rows])
    else:
        print_table(result.columns, result.rows)


def distinct_names(columns: tuple[str, ...]) -> list[str]:
    """A join may give two columns one name, and a JSON object would keep only one of them."""
    return [f"{name}:{position}" if name in columns[:position] else name for position, name in enumerate(columns)]
