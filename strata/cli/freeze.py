"""`strata freeze`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@kb_option
@click.option("--off", is_flag=True, help="Let the model grow again.")
def command(kb: Path, off: bool) -> None:
    """Stop the model from gaining columns and types. It still takes new rows."""
    from strata.versioning import freeze

    freeze(kb, frozen=not off)
    click.echo("The model can grow again." if off else "The model is frozen. New columns wait in overflow.")
