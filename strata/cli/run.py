"""`strata run`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@click.argument("paths", nargs=-1)
@kb_option
def command(paths: tuple[str, ...], kb: Path) -> None:
    """Add PDFs, folders or content lists, and bring the release up to date.

    With no PATHS it applies edited settings, corrections and decisions. It never removes a document.

    Exit 0: up to date. 3: up to date, but some given documents failed. 1: it could not be brought up to date.
    """
    from strata.cli._runs import run_and_report
    from strata.running import run

    run_and_report(kb, lambda on_progress: run(paths, kb, on_progress))
