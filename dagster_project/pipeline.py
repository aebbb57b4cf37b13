"""Brings a KB up to date: decides which stages have work, and runs those."""

import gc
from collections.abc import Iterable
from dataclasses import dataclass

from dagster_project.launching import Launcher
from strata_assets.assets import BATCH
from strata_assets.documents.intake import admit
from strata_assets.documents.registry import Entry, read_registry
from strata_assets.documents.stored import document_version, ensure_read, is_read
from strata_assets.matches.stored import group_versions, is_matched, load_matches, matches_key
from strata_assets.ontology.assets import partition_of
from strata_assets.ontology.stored import is_settled
from strata_assets.ontology.versions.archive import active_version, version_numbers
from strata_assets.profiles.stored import (
    Holding,
    complete_holdings,
    corrections_of,
    ensure_profiled,
    holding_of,
    is_profiled,
    load_profile,
)
from strata_assets.release.stamp import is_published
from strata_assets.tables.stored import is_cut, table_ids
from strata_resources.activity import Activity, activities
from strata_resources.sources import Found
from strata_resources.store import KnowledgeBase

DOCUMENT_STAGES = ("document", "raw_table", "profile")


@dataclass(frozen=True)
class IssueJudge:
    kb: KnowledgeBase

    def is_read(self, entry: Entry) -> bool:
        return entry.is_readable and not ensure_read(self.kb, entry).failure

    def is_same_issue(self, old: Entry, new: Entry) -> bool:
        from strata_assets.profiles.context.issue import same_issue

        corrections = corrections_of(self.kb)
        keys = [ensure_profiled(self.kb, entry, corrections).profile_key for entry in (old, new)]
        return same_issue(*(load_profile(self.kb, key).issue for key in keys if key))


def take_in(launcher: Launcher, files: list[Found]) -> list[str]:
    """Admits the files, and returns their names in the KB."""

    def edit(kb: KnowledgeBase, activity: Activity) -> list[str]:
        activity.expect(len(files))
        return admit(kb, files, IssueJudge(kb), activity.advance)

    return launcher.write("intake", edit) if files else []


def pending_documents(launcher: Launcher, among: Iterable[str] | None = None) -> dict[str, list[str]]:
    """For each of a document's own stages, the documents whose work is not stored or not recorded in Dagster."""
    kb, names = launcher.scope.open(), None if among is None else set(among)
    corrections = corrections_of(kb)
    documents, tables, profiles = (launcher.scope.recorded(launcher.instance, stage) for stage in DOCUMENT_STAGES)

    def stages_for(holding: Holding) -> Iterable[str]:
        if holding.document_key and not is_read(kb, holding.document_key):
            yield from DOCUMENT_STAGES
            return
        if documents.get(holding.entry.name) != document_version(kb, holding.entry):
            yield "document"
        if holding.tables_key and holding.profile_key:
            ids = table_ids(kb, holding.tables_key) if is_cut(kb, holding.tables_key) else None
            if ids is None or any(tables.get(one) != holding.tables_key for one in ids):
                yield "raw_table"
            if (
                ids is None
                or not is_profiled(kb, holding.profile_key)
                or any(profiles.get(one) != holding.profile_key for one in ids)
            ):
                yield "profile"

    pending: dict[str, list[str]] = {stage: [] for stage in DOCUMENT_STAGES}
    for entry in read_registry(kb):
        if names is None or entry.name in names:
            for stage in stages_for(holding_of(kb, entry, corrections)):
                pending[stage].append(entry.name)
    return pending


def read_documents(launcher: Launcher, pending: dict[str, list[str]]) -> None:
    for stage in DOCUMENT_STAGES:
        if documents := pending[stage]:
            launcher.materialize(stage, documents)


def consolidate(launcher: Launcher, *, confirm: bool) -> bool:
    """Matches, versions and publishes, as far as there is news. Returns whether there was any.

    With `confirm`, an unchanged release is recorded again, which is what keeps it fresh in Dagster's eyes.
    """
    scope, instance = launcher.scope, launcher.instance
    kb = scope.open()
    holdings = complete_holdings(kb)
    key = matches_key(kb, holdings)
    stages = []
    if (
        not is_matched(kb, key)
        or group_versions(load_matches(kb, key)).items() - scope.recorded(instance, "match_group").items()
    ):
        stages.append("match_group")
    unrecorded = set(map(partition_of, version_numbers(kb))) - scope.recorded(instance, "ontology_version").keys()
    if unrecorded or not is_settled(kb, holdings):
        stages.append("ontology_version")
    for stage in stages:
        launcher.materialize(stage)
        _free_memory()
    version = active_version(kb)
    is_current = version and is_published(kb, version) and scope.latest_version(instance, "warehouse") == version.digest
    if confirm or not is_current:
        launcher.materialize("warehouse")
    return bool(stages) or not is_current


def _free_memory() -> None:
    """These stages each hold every fact, in cycles and in Arrow's pool, and the next would take as much again."""
    import pyarrow as pa

    gc.collect()
    pa.default_memory_pool().release_unused()


def prune_partitions(launcher: Launcher, kb: KnowledgeBase, holdings: list[Holding]) -> None:
    """Drops the partitions of what the KB no longer holds. Only the writer may call it."""
    tables = {one for holding in holdings if holding.tables_key for one in table_ids(kb, holding.tables_key)}
    held = {
        "document": {holding.entry.name for holding in holdings},
        "raw_table": tables,
        "profile": tables,
        "ontology_version": set(map(partition_of, version_numbers(kb))),
    }
    if is_matched(kb, key := matches_key(kb, holdings)):
        held["match_group"] = {group.key for group in load_matches(kb, key).groups}
    for stage, keys in held.items():
        name = launcher.scope.named(stage)
        existing = set(launcher.instance.get_dynamic_partitions(name))
        for gone in existing - keys - {BATCH + activity.run_id for activity in activities(kb)}:
            launcher.instance.delete_dynamic_partition(name, gone)
