"""`strata rerun`"""

from pathlib import Path
from typing import Literal

import click

from strata.cli import kb_option


@click.command()
@click.argument("documents", nargs=-1, required=True)
@kb_option
@click.option("--parser", type=click.Choice(["geometric", "mineru"]), help="For these documents, in place of the KB's.")
def command(documents: tuple[str, ...], kb: Path, parser: Literal["geometric", "mineru"] | None) -> None:
    """Repeat extraction for chosen documents. Names may hold wildcards."""
    from strata.cli._runs import run_and_report
    from strata.curating import rerun

    run_and_report(kb, lambda on_progress: rerun(documents, kb, parser=parser, on_progress=on_progress))
