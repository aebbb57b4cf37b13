"""`strata serve`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@kb_option
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address beyond loopback needs a token.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--token", envvar="STRATA_TOKEN", help="What every request must present. STRATA_TOKEN sets it too.")
def command(kb: Path, host: str, port: int, token: str | None) -> None:
    """Open the web explorer: the model, its data, and each number's place on the page."""
    from strata.explorer.app import serve

    click.echo(f"Starting the explorer at http://{host}:{port}/ (Ctrl-C stops it)")
    serve(kb, host, port, token)
