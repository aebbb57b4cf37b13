"""`strata doctor`"""

import sys
from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@kb_option
def command(kb: Path) -> None:
    """Check the instance's pools, the models, the disk and the KB's integrity. Exit 1 if any needs mending."""
    from strata.checkup import doctor

    findings = doctor(kb)
    for finding in findings:
        click.echo(f"{'FAULT' if finding.faults else 'ok':<6}{finding.check}")
        for fault in finding.faults:
            click.echo(f"      {fault}")
    sys.exit(any(finding.faults for finding in findings))
