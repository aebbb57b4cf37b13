"""`strata ui`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@kb_option
@click.option("--port", type=click.IntRange(1, 65535), default=3000, show_default=True)
def command(kb: Path, port: int) -> None:
    """Start Dagster's web server and daemon on this KB, on loopback. The daemon runs its sensor and schedule."""
    from strata.services import start_ui

    start_ui(kb, port)
