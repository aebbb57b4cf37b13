"""`strata stack`"""

import signal
from contextlib import suppress
from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@kb_option
@click.option("--workers", type=click.IntRange(1), default=2, show_default=True)
def command(kb: Path, workers: int) -> None:
    """Start PostgreSQL, Redis and Celery workers on loopback, and set the KB to use them."""
    from strata.stack import stack

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), stack(kb, workers):
        click.echo(f"The stack is up, and {kb / 'strata.toml'} now names it: runs go to its workers. Ctrl-C stops it.")
        click.echo("To run without it again, delete `instance` and `broker` from that file.")
        signal.pause()
