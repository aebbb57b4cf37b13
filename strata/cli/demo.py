"""`strata demo`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@kb_option
def command(kb: Path) -> None:
    """Write the reports of a made-up water utility, and run them."""
    from strata.cli._runs import run_and_report
    from strata.running import demo

    run_and_report(kb, lambda on_progress: demo(kb, on_progress))
