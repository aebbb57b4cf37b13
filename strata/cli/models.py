"""`strata models`"""

from pathlib import Path

import click


@click.group()
def command() -> None:
    """Prepare the pretrained models for a closed network."""


@command.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--model", help="Any sentence-transformers model, in place of the default.")
def fetch(folder: Path, model: str | None) -> None:
    """Download the embedding model into FOLDER."""
    from strata.checkup import fetch_models

    saved = fetch_models(folder, model)
    click.echo(f'Copy {saved} to the closed machine, and name it in strata.toml:\n\n[matching]\nmodel = "{saved}"')
