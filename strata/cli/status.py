"""`strata status`"""

import sys
from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@kb_option
@click.option("--all", "everything", is_flag=True, help="List every problem, not only the first ten of a kind.")
@click.option("--json", "as_json", is_flag=True, help="Print it all as JSON.")
def command(kb: Path, everything: bool, as_json: bool) -> None:
    """Show the active version, what is missing from it and why, and any run in progress."""
    from strata.cli._rows import print_json
    from strata.cli._runs import describe, print_status
    from strata.reporting import status

    state = status(kb)
    if as_json:
        print_json(state)
        return
    for activity in state.running:
        click.echo(f"Running, as process {activity.pid} on {activity.host}: {describe(activity)}")
    if state.version is None:
        click.echo("No version is published yet.")
        return
    click.echo(f"Version {state.version} is active.")
    print_status(state, sys.maxsize if everything else 10, state.failed_documents)
