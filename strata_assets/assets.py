"""What every stage's asset shares: its names, how it is declared, and how it records partitions."""

import re
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

import dagster as dg

from strata_resources.activity import Activity, active
from strata_resources.errors import StrataError
from strata_resources.store import KnowledgeBase

warnings.filterwarnings("ignore", category=dg.BetaWarning)
warnings.filterwarnings("ignore", category=dg.PreviewWarning)

BATCH = "/batch-"
"""Dagster wants a partition key before a run starts, but a stage learns its keys by doing its work. Such a run
stands on a passing key that starts like this, and reports the real ones."""

DATA_VERSION = "dagster/data_version"
PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_WIDTH = 6, 12, 300
MOST_LINKS = 200
REPORT_SECONDS = 10

type Event = dg.AssetMaterialization | dg.AssetCheckEvaluation | dg.AssetObservation


@dataclass(frozen=True)
class Scope:
    """One KB's names in Dagster."""

    root: Path
    name: str

    @classmethod
    def of(cls, kb: KnowledgeBase) -> Scope:
        return cls(kb.root, kb.settings.operations.name)

    def open(self) -> KnowledgeBase:
        """Opened afresh for each step, so that edited settings apply without a reload."""
        return KnowledgeBase.create(self.root)

    def key(self, *path: str) -> dg.AssetKey:
        return dg.AssetKey([self.name, *path] if self.name else list(path))

    def named(self, thing: str) -> str:
        return f"{self.name}_{thing}" if self.name else thing

    @property
    def pool(self) -> str:
        return self.named("strata_writer")

    def partitions(self, asset: str) -> dg.DynamicPartitionsDefinition:
        return dg.DynamicPartitionsDefinition(name=self.named(asset))

    def page(self, asset: str) -> str:
        return f"/assets/{self.key(asset).to_user_string()}?view=partitions"

    def links(self, asset: str, keys: Sequence[str] | Mapping[str, str]) -> dg.MarkdownMetadataValue:
        """Dagster cannot map between dynamic partitions, so exact parents are links. A mapping gives their texts."""
        texts = keys.items() if isinstance(keys, Mapping) else zip(keys, keys, strict=True)
        lines = [
            f"- [{escape(text)}]({self.page(asset)}&partition={quote(key, safe='')})"
            for key, text in islice(texts, MOST_LINKS)
        ]
        rest = [f"- and {len(keys) - MOST_LINKS} more"] if len(keys) > MOST_LINKS else []
        return dg.MetadataValue.md("\n".join(lines + rest))

    def recorded(self, instance: dg.DagsterInstance, asset: str) -> dict[str, str]:
        """The data version that Dagster has for each partition."""
        tags = instance.event_log_storage.get_latest_tags_by_partition(
            self.key(asset), dg.DagsterEventType.ASSET_MATERIALIZATION, [DATA_VERSION]
        )
        keys = instance.get_dynamic_partitions(self.named(asset))
        return {key: tags[key][DATA_VERSION] for key in keys if key in tags}

    def latest_version(self, instance: dg.DagsterInstance, *asset: str) -> str | None:
        """The data version that Dagster has for an unpartitioned asset."""
        event = instance.get_latest_materialization_event(self.key(*asset))
        tags = event and event.asset_materialization and event.asset_materialization.tags
        return tags.get(DATA_VERSION) if tags else None


class Batch(dg.Config):
    """The documents of a batch run. A run on chosen partitions needs no configuration."""

    documents: list[str] = []  # noqa: RUF012  (pydantic copies it)


class Step:
    """One run of one stage."""

    def __init__(
        self, scope: Scope, context: dg.AssetExecutionContext, asset: str, kb: KnowledgeBase, activity: Activity
    ) -> None:
        self.scope, self.context, self.asset, self.kb, self.activity = scope, context, asset, kb, activity
        self._reported = time.monotonic()

    @cached_property
    def chosen(self) -> set[str]:
        """The partitions that somebody asked for by key."""
        return {key for key in self.context.partition_keys if not key.startswith(BATCH)}

    @cached_property
    def _recorded(self) -> dict[str, str]:
        return self.scope.recorded(self.context.instance, self.asset)

    def wants(self, key: str, data_version: str) -> bool:
        return key in self.chosen if self.chosen else self._recorded.get(key) != data_version

    def add_partitions(self, keys: Iterable[str]) -> None:
        if new := list(keys):
            self.context.instance.add_dynamic_partitions(self.scope.named(self.asset), new)

    def materialized(
        self, key: str, data_version: str, rows: int, metadata: Mapping[str, Any], description: str | None = None
    ) -> dg.AssetMaterialization:
        asset_key = self.scope.key(self.asset)
        return dg.AssetMaterialization(
            asset_key,
            description=description and escape(description),
            partition=key,
            metadata={"dagster/partition_row_count": rows, **metadata},
            # The data version covers the code's. A tag for that too would make Dagster call every partition unsynced.
            tags={DATA_VERSION: data_version},
        )

    def checked(
        self, check: str, key: str | None, passed: bool, metadata: Mapping[str, Any], *, warn: bool = True
    ) -> Event:
        return dg.AssetCheckEvaluation(
            asset_key=self.scope.key(self.asset),
            check_name=check,
            passed=passed,
            partition=key,
            metadata=metadata,
            severity=dg.AssetCheckSeverity.WARN if warn else dg.AssetCheckSeverity.ERROR,
        )

    def advance(self) -> None:
        self.activity.advance()
        if time.monotonic() - self._reported > REPORT_SECONDS:
            self._reported = time.monotonic()
            progress = f"{self.activity.done} of {self.activity.total}, {self.activity.seconds_left or 0:.0f} s left"
            self.context.log.info(progress)
            self.context.instance.add_run_tags(self.context.run.run_id, {"strata/progress": progress})


def require_owner(kb: KnowledgeBase, instance: dg.DagsterInstance) -> None:
    """Pools hold within one instance, so a second instance would be a second writer."""
    if Path(instance.root_directory).resolve() != kb.instance_home:
        raise StrataError(
            f"The Dagster instance at {kb.instance_home} owns {kb.root}, and this run is on another, at "
            f"{instance.root_directory}. Set DAGSTER_HOME to the owner, or change operations.instance in strata.toml."
        )


@contextmanager
def running(scope: Scope, context: dg.AssetExecutionContext, asset: str) -> Iterator[Step]:
    kb = scope.open()
    require_owner(kb, context.instance)
    with active(kb, context.run.run_id, asset) as activity:
        yield Step(scope, context, asset, kb, activity)


def partitioned_asset(
    scope: Scope,
    name: str,
    work: Callable[[Step, Batch], Iterator[Event]],
    *,
    after: str | None,
    code: str,
    kinds: set[str],
    checks: Mapping[str, str] = {},
    writer: bool = False,
) -> dg.AssetsDefinition:
    """A stage as an asset, described by `work`'s docstring. Stages that only add immutable files need no pool."""
    key, partitions = scope.key(name), scope.partitions(name)

    def compute(context: dg.AssetExecutionContext, config: Batch) -> Iterator[Any]:
        with running(scope, context, name) as step:
            yield from work(step, config)

    specs = [
        dg.AssetCheckSpec(check, asset=key, description=description, partitions_def=partitions)
        for check, description in checks.items()
    ]
    # A subsettable asset has optional outputs, and so may report each partition with its own data version.
    return dg.multi_asset(
        name=scope.named(name),
        specs=[
            dg.AssetSpec(
                key,
                description=work.__doc__,
                group_name=scope.named("strata"),
                partitions_def=partitions,
                deps=[dg.AssetDep(scope.key(after), partition_mapping=dg.AllPartitionMapping())] if after else [],
                code_version=code,
                kinds=kinds,
                skippable=True,
            )
        ],
        check_specs=specs,
        can_subset=True,
        backfill_policy=dg.BackfillPolicy.single_run(),
        pool=scope.pool if writer else None,
    )(compute)


def escape(text: object) -> str:
    """Printed text as Markdown that shows it, and neither links nor loads anything."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))


def preview(
    header: Sequence[str], rows: Iterable[Sequence[object]], most: int = PREVIEW_ROWS
) -> dg.MarkdownMetadataValue:
    def line(cells: Sequence[object]) -> str:
        shown = ("" if cell is None else str(cell)[:PREVIEW_WIDTH] for cell in cells[:PREVIEW_COLUMNS])
        return "| " + " | ".join(map(escape, shown)) + " |"

    rule = "|---" * min(len(header), PREVIEW_COLUMNS) + "|"
    body = [line(row) for row in islice(rows, most)]
    return dg.MetadataValue.md("\n".join([line(header), rule, *body]) if header else "")
