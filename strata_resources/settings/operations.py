"""Settings for running a KB unattended."""

from typing import Annotated

from msgspec import Meta

from strata_resources.settings.section import Section


class Operations(Section, frozen=True):
    name: Annotated[str, Meta(pattern=r"^([a-z][a-z0-9_]*)?$")] = ""  # tells KBs on one instance apart
    instance: str = "dagster"  # the DAGSTER_HOME that owns this KB, relative to it
    inboxes: tuple[str, ...] = ()
    settle_seconds: Annotated[float, Meta(ge=0)] = 30
    schedule: str = "0 2 * * *"
    timezone: str = "UTC"
    webhook: str = ""
    dbt_build: bool = False
    broker: str = ""  # a Redis URL, or a file that holds it: with one, Celery workers read the documents
    workers: Annotated[int, Meta(ge=1)] = 2
    redeliver_seconds: Annotated[int, Meta(ge=1)] = 1800  # a task not done by then goes to another worker too
    keep_versions: Annotated[int, Meta(ge=2)] = 10
