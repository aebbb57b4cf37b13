"""`strata worker`"""

from pathlib import Path

import click

from strata.cli import kb_option


@click.command()
@kb_option
def command(kb: Path) -> None:
    """Start a Celery worker that takes this KB's tasks from operations.broker."""
    from dagster_project.workers import serve_tasks
    from strata_resources.store import KnowledgeBase

    serve_tasks(KnowledgeBase.open(kb))
