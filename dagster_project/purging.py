"""Erases documents from everything that a KB keeps. The order is recorded first, so a crash only delays it."""

from pathlib import Path

import dagster as dg

from dagster_project.launching import KB_TAG, STAGE_TAG, Launcher
from dagster_project.retention import collect
from strata_assets.documents.registry import Entry, read_registry
from strata_assets.documents.stored import document_cache
from strata_assets.ontology.stored import unsettle
from strata_assets.ontology.versions.archive import active_version, load_version, version_numbers
from strata_assets.profiles.stored import complete_holdings, forget_unused_renamings
from strata_assets.release.assets import type_key
from strata_assets.release.retention import erase_documents
from strata_resources.activity import Activity
from strata_resources.files import read_json, remove, write_json
from strata_resources.store import KnowledgeBase

WITH_PREVIEWS = ("raw_table", "profile", "match_group", "ontology_version", "warehouse")


def known_entries(kb: KnowledgeBase) -> list[Entry]:
    """The documents that the KB holds, and those that only its kept versions still do."""
    kept = (holding.entry for number in version_numbers(kb) for holding in load_version(kb, number).holdings)
    return list(dict.fromkeys([*read_registry(kb), *kept]))


def mark_for_erasure(kb: KnowledgeBase, entries: list[Entry]) -> None:
    write_json(_orders_file(kb), [*_orders(kb), *entries])


def erase_marked(launcher: Launcher) -> bool:
    """Carries out the orders, once the version without those documents is made. Returns whether there were any."""

    def erase(kb: KnowledgeBase, _: Activity) -> None:
        held = {entry.file for entry in read_registry(kb)}  # given again since the order
        entries = [entry for entry in _orders(kb) if entry.file not in held]
        files = {entry.file for entry in entries if entry.file}
        _forget_events(launcher, kb)
        unsettle(kb)
        erase_documents(kb, files)
        holdings = complete_holdings(kb)
        forget_unused_renamings(kb, holdings)
        collect(kb, holdings, grace=0)
        caches = [path for path in kb.cache.glob("*") if path != document_cache(kb, "any").parent]
        uploads = [Path(entry.source) for entry in entries if Path(entry.source).parent == kb.uploads]
        built = [*kb.dbt_project.glob("*.duckdb*"), kb.dbt_project / "target", kb.dbt_project / "logs"]
        for path in [*caches, *uploads, *built, _orders_file(kb)]:
            remove(path)

    if is_marked := bool(_orders(launcher.scope.open())):
        launcher.write("purge", erase)
    return is_marked


def _forget_events(launcher: Launcher, kb: KnowledgeBase) -> None:
    """Dagster's events hold previews of cells. They go, and what remains in the KB is then recorded afresh."""
    scope, instance = launcher.scope, launcher.instance
    for stage in WITH_PREVIEWS:
        for run in instance.get_runs(dg.RunsFilter(tags={KB_TAG: scope.named("strata"), STAGE_TAG: stage})):
            if run.is_finished:
                instance.delete_run(run.run_id)
    version = active_version(kb)
    types = [type_key(scope, one.name) for one in version.ontology.types] if version else []
    instance.wipe_assets([*map(scope.key, (*WITH_PREVIEWS, "dbt_build")), *types])


def _orders(kb: KnowledgeBase) -> list[Entry]:
    return read_json(_orders_file(kb), list[Entry]) if _orders_file(kb).exists() else []


def _orders_file(kb: KnowledgeBase) -> Path:
    return kb.store / "to_erase.json"
