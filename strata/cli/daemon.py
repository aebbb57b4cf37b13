"""`strata daemon`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@kb_option
def command(kb: Path) -> None:
    """Start Dagster's daemon on this KB, with no web server: it watches the inboxes and runs every night."""
    from strata.services import start_daemon

    start_daemon(kb)
