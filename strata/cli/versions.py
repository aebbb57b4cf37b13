"""`strata versions`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@kb_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(kb: Path, as_json: bool) -> None:
    """List the kept versions of the model."""
    from strata.cli._rows import print_json, print_table
    from strata.versioning import versions

    history = versions(kb)
    if as_json:
        print_json(history)
        return
    rows = (
        (
            one.number,
            one.parent or "",
            f"{one.created:%Y-%m-%d %H:%M}",
            one.documents,
            one.types,
            one.rows,
            ", ".join(["published"] * one.published + [f"{one.quarantined} in quarantine"] * bool(one.quarantined)),
        )
        for one in history.versions
    )
    print_table(["version", "parent", "made (UTC)", "documents", "types", "rows", "state"], rows)
    if history.rolled_back_to:
        click.echo(f"Rolled back to version {history.rolled_back_to}, until: strata rollback --resume")
    if history.frozen:
        click.echo("The model is frozen, until: strata freeze --off")
