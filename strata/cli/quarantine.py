"""`strata quarantine`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@kb_option
@click.option("--accept", metavar="KEY", help="Publish this change.")
@click.option("--drop", metavar="KEY", help="Reject this change. Its types stay as they are published.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(kb: Path, accept: str | None, drop: str | None, as_json: bool) -> None:
    """Show the changes that were held back, or rule on one."""
    from strata.cli._rows import print_json, printable
    from strata.versioning import accept_quarantined, drop_quarantined, quarantined

    if accept and drop:
        raise click.UsageError("Give --accept or --drop, not both.")
    if accept:
        accept_quarantined(kb, accept)
    if drop:
        drop_quarantined(kb, drop)
    held = quarantined(kb)
    if as_json:
        print_json(held)
        return
    for one in held:
        lines = [line for reason in one.reasons for line in reason.replace("\n", "\n  ").split("\n")]
        if one.waiting_documents:
            lines.append(f"Held back with it: the rows of {', '.join(one.waiting_documents)}")
        if one.status == "waiting":
            verbs = ["accept", "drop"] if one.is_valid else ["drop"]
            lines.append("Rule with: " + ", or ".join(f"strata quarantine --{verb} {one.key}" for verb in verbs))
        click.echo("\n  ".join([f"{one.key} ({one.status}): {', '.join(one.types)}", *map(printable, lines)]))
    if not held:
        click.echo("Nothing is in quarantine.")
