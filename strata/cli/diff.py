"""`strata diff`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@kb_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(old: int | None, new: int | None, kb: Path, as_json: bool) -> None:
    """Compare two versions in schema and data. NEW is the published one unless given, and OLD its parent."""
    from strata.cli._rows import print_json, printable
    from strata.versioning import diff

    found = diff(kb, old, new)
    if as_json:
        print_json(found)
        return
    sections = {
        "Warnings": found.warnings,
        "Documents": found.documents,
        "Schema": found.schema,
        "Data": found.data,
        "Rows": found.rows,
        "Answers that changed": found.causes,
    }
    click.echo(f"From version {found.old} to {found.new}" if found.old else f"Version {found.new}, the first")
    for title, lines in sections.items():
        if lines:
            click.echo("\n  ".join([f"\n{title}", *map(printable, lines)]))
    if not any(sections.values()):
        click.echo("The documents, the schema and the rows are the same.")
