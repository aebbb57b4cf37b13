"""`strata promote`"""

from pathlib import Path

import click

from strata import modelling
from strata.cli import kb_option


@click.command()
@click.argument("candidates", nargs=-1, required=True, metavar="CANDIDATE...")
@kb_option
def command(candidates: tuple[str, ...], kb: Path) -> None:
    """Publish a type or a column that waits in overflow. A CANDIDATE is TYPE or TYPE.COLUMN."""
    names = modelling.promote(candidates, kb)
    published = {one.name for one in modelling.overflow(kb, promoted=True) if one.status == "promoted"}
    for name in names:
        held = f"Recorded the promotion of {name}, but the release does not have it yet. See: strata versions"
        click.echo(f"Published {name}." if name in published else held)
