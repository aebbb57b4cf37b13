"""`strata schema`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.group()
def command() -> None:
    """Work with declared row schemas."""


@command.command()
@kb_option
def pending(kb: Path) -> None:
    """List the families that are Pending Schema Definition."""
    from strata.cli._rows import print_table
    from strata.declaring import pending_schemas

    rows = ((one.family, one.title, len(one.tables), one.reason) for one in pending_schemas(kb))
    print_table(("family", "title", "tables", "why"), rows)


@command.command()
@click.argument("table", required=False)
@kb_option
def suggest(table: str | None, kb: Path) -> None:
    """Print a Pydantic row model for a TABLE or family; by default, for each that is pending."""
    from strata.declaring import suggest_schemas

    click.echo(suggest_schemas(kb, table), nl=False)
