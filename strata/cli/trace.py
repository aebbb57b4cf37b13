"""`strata trace`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command(context_settings={"ignore_unknown_options": True})  # a negative number is no option
@click.argument("value", required=False)
@kb_option
@click.option("--type", "object_type", help="Look only in this object type.")
@click.option("--row", "row_id", help="A row's _row_id.")
@click.option("--column", help="A column's name.")
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True, help="The most values to show.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    value: str | None,
    kb: Path,
    object_type: str | None,
    row_id: str | None,
    column: str | None,
    limit: int,
    as_json: bool,
) -> None:
    """Show where a value came from. Give it as published or as printed, or give --row and --column."""
    from strata.cli._rows import print_json, print_table, printable
    from strata.tracing import trace
    from strata_resources.decimals import shown

    found = trace(kb, value, object_type=object_type, row_id=row_id, column=column, limit=limit)
    if as_json:
        print_json(found)
        return
    for one in found:
        key = ", ".join(f"{name} = {shown(part)}" for name, part in {**one.key, "_row_id": one.row_id}.items())
        click.echo(printable(f"{one.object_type}.{one.property} = {shown(one.value)} {one.unit or ''}".rstrip()))
        click.echo("\n  ".join(map(printable, [f"where {key}", *one.steps])) + "\n")
        cells = (
            (
                cell.role + (f" ({cell.status})" if cell.status not in (None, "standing") else ""),
                cell.document,
                cell.page,
                ", ".join(f"{edge:.1f}" for edge in cell.box() or ()),
                "" if cell.char_start is None else f"{cell.char_start}-{cell.char_end}",
                cell.text,
            )
            for cell in one.cells
        )
        print_table(["role", "document", "page", "box", "characters", "text"], dict.fromkeys(cells))
        click.echo()
    if len(found) == limit:
        click.echo("There may be more. Narrow with --type or --column, or raise --limit.")
