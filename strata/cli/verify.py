"""`strata verify`"""

from pathlib import Path

import click

from strata.cli import kb_option
from strata_resources.errors import run_command

MOST_SHOWN = 20


@click.command()
@kb_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every failure.")
def command(kb: Path, as_json: bool) -> None:
    """Read every published value again from the stored PDFs. Exits with 1 if any differs."""
    from strata.cli._rows import print_json, printable
    from strata.verifying import verify

    outcome = verify(kb)
    if as_json:
        print_json(outcome)
    else:
        for failure in outcome.failures[:MOST_SHOWN]:
            click.echo(printable(failure))
        click.echo(f"{outcome.values:,} values replayed, and {outcome.boxes:,} cells read again from their PDFs.")
        if outcome.recorded:
            click.echo(f"{outcome.recorded:,} cells of scans or content lists were replayed from their recorded text.")
        click.echo("All agree with the warehouse." if outcome.passed else f"Failures: {len(outcome.failures):,}.")
        if outcome.is_stale and not outcome.passed:
            click.echo(f"Another version of Strata, or other settings, read this release. First: {run_command(kb)}")
    raise SystemExit(0 if outcome.passed else 1)
