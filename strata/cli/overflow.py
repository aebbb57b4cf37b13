"""`strata overflow`"""

from pathlib import Path

import click

from strata import modelling
from strata.cli import kb_option
from strata.cli._rows import print_json, print_table
from strata.querying import Rows


@click.command()
@click.argument("candidate", required=False)
@kb_option
@click.option("--all", "promoted", is_flag=True, help="Also list what has been promoted, and why.")
@click.option("--conflicts", is_flag=True, help="List the values that lost to one printed before them.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(candidate: str | None, kb: Path, promoted: bool, conflicts: bool, as_json: bool) -> None:
    """List the types and columns that wait outside the model, with their gain in bits and what they lack.

    Name a CANDIDATE to see its values.
    """
    if sum((candidate is not None, promoted, conflicts)) > 1:
        raise click.UsageError("Give a CANDIDATE, --all or --conflicts, but only one of them.")
    if candidate is not None:
        _print_rows(modelling.residuals(candidate, kb), as_json)
    elif conflicts:
        _print_rows(modelling.conflicts(kb), as_json)
    elif as_json:
        print_json(modelling.overflow(kb, promoted=promoted))
    else:
        _print_candidates(modelling.overflow(kb, promoted=promoted))
        if lost := len(modelling.conflicts(kb).rows):
            click.echo(f"Values that lost a conflict: {lost:,}. See them with: strata overflow --conflicts")


def _print_rows(rows: Rows, as_json: bool) -> None:
    if as_json:
        print_json([dict(zip(rows.columns, row, strict=True)) for row in rows.rows])
    else:
        print_table(rows.columns, rows.rows)


def _print_candidates(candidates: list[modelling.Candidate]) -> None:
    if candidates:
        rows = ((one.name, one.status, one.documents, one.facts, one.gain, one.reason) for one in candidates)
        print_table(("candidate", "status", "documents", "values", "gain (bits)", "why"), rows)
    if any(one.status == "waiting" for one in candidates):
        click.echo("\nTheir values are in overflow.facts. Publish one with: strata promote CANDIDATE")
    else:
        click.echo("No type or column waits to be promoted.")
