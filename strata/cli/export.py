"""`strata export`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from strata.cli import kb_option

if TYPE_CHECKING:
    from strata.exporting import DataFormat, ModelFormat


@click.command()
@click.argument("names", nargs=-1)
@kb_option
@click.option("--to", type=click.Path(file_okay=False, path_type=Path), default="export", show_default=True)
@click.option(
    "--format",
    "form",
    type=click.Choice(["parquet", "csv", "xlsx", "turtle", "json", "mermaid"], case_sensitive=False),
    default="parquet",
    show_default=True,
    help="The first three write rows. The others write the ontology itself.",
)
def command(names: tuple[str, ...], kb: Path, to: Path, form: DataFormat | ModelFormat) -> None:
    """Write each object type to a file, or only NAMES, such as readings or overflow.facts."""
    from strata.exporting import export, export_ontology

    if form in ("turtle", "json", "mermaid"):
        if names:
            raise click.UsageError(f"--format {form} writes the whole ontology. For rows, use parquet, csv or xlsx.")
        written = [export_ontology(kb, to, form)]
    else:
        written = export(kb, to, names, form)
    for path in written:
        click.echo(path)
