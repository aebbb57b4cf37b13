"""`strata rollback`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@click.argument("version", type=int, required=False)
@kb_option
@click.option("--resume", "resuming", is_flag=True, help="End the rollback, and publish all that has arrived.")
def command(version: int | None, kb: Path, resuming: bool) -> None:
    """Publish an earlier version, by default the one before. It stays published until --resume."""
    from strata.reporting import status
    from strata.versioning import resume, rollback

    if resuming and version is not None:
        raise click.UsageError("Give a version or --resume, not both.")
    if resuming:
        resume(kb)
        click.echo(f"Resumed. Version {status(kb).version} is published.")
    else:
        click.echo(f"Version {rollback(kb, version)} is published.")
        click.echo("Runs will read new documents, but publish nothing until: strata rollback --resume")
