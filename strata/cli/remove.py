"""`strata remove`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@click.argument("documents", nargs=-1, required=True)
@kb_option
@click.option("--purge", is_flag=True, help="Also erase the stored file, and its cells from every version and cache.")
def command(documents: tuple[str, ...], kb: Path, purge: bool) -> None:
    """Retire documents, and everything that came only from them. Running one again brings it back."""
    from strata.cli._runs import run_and_report
    from strata.curating import remove

    run_and_report(kb, lambda on_progress: remove(documents, kb, purge=purge, on_progress=on_progress))
