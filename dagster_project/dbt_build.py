"""Runs `dbt build` after a release, and shows its models and tests in Dagster."""

import json
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dagster as dg

from dagster_project.launching import Launcher
from strata_assets.assets import DATA_VERSION, Scope, preview
from strata_assets.ontology.versions.archive import published_stamp
from strata_resources.activity import Activity
from strata_resources.errors import StrataError
from strata_resources.files import digest
from strata_resources.store import KnowledgeBase

type Node = dict[str, Any]


def dbt_program() -> str | None:
    return shutil.which("dbt", path=Path(sys.executable).parent) or shutil.which("dbt")


def build_if_stale(launcher: Launcher) -> None:
    scope, instance = launcher.scope, launcher.instance

    def build(kb: KnowledgeBase, _: Activity) -> None:
        release = digest(published_stamp(kb))[:32]
        if scope.latest_version(instance, "dbt_build") == release:
            return
        if not (program := dbt_program()):
            raise StrataError("operations.dbt_build is on, but dbt is not installed. Install dbt-core and dbt-duckdb.")
        _artifact(kb, "run_results").unlink(missing_ok=True)
        # A process of its own: in ours, dbt would keep its database locked.
        ended = subprocess.run(
            [program, "build", "--no-use-colors"], cwd=kb.dbt_project, capture_output=True, text=True
        )
        for event in _events(scope, kb):
            instance.report_runless_asset_event(event)
        if ended.returncode:
            raise StrataError(
                f"The release is published, but dbt build failed:\n{(ended.stdout + ended.stderr)[-2000:]}"
            )
        instance.report_runless_asset_event(
            dg.AssetMaterialization(scope.key("dbt_build"), tags={DATA_VERSION: release})
        )

    launcher.write("dbt_build", build)


def dbt_specs(scope: Scope, kb: KnowledgeBase) -> list[dg.AssetSpec]:
    """The models of the last build, with their lineage."""
    shared: dict[str, Any] = {"group_name": scope.named("dbt"), "kinds": {"dbt"}}
    keys = {name: _key(scope, node) for name, node in _nodes(kb).items() if node["resource_type"] == "model"}
    models = [
        dg.AssetSpec(
            keys[name],
            deps=[keys[one] for one in _parents(node) if one in keys] or [scope.key("dbt_project")],
            **shared,
        )
        for name, node in _nodes(kb).items()
        if name in keys
    ]
    whole = dg.AssetSpec(
        scope.key("dbt_build"), deps=[scope.key("dbt_project")], description="A dbt build that passed.", **shared
    )
    return [whole, *models]


def _events(scope: Scope, kb: KnowledgeBase) -> Iterator[dg.AssetMaterialization | dg.AssetCheckEvaluation]:
    nodes = _nodes(kb)
    results = {
        one["unique_id"]: one for one in _read(kb, "run_results").get("results", []) if one["unique_id"] in nodes
    }
    tests = defaultdict(list)
    for name, result in results.items():
        if model := nodes[name].get("attached_node"):
            tests[model].append((nodes[name]["name"], result["status"], result["failures"]))
    for name, result in results.items():
        if nodes[name]["resource_type"] == "model" and result["status"] == "success":
            key, own = _key(scope, nodes[name]), tests[name]
            shown = {
                "seconds": result["execution_time"],
                "tests": preview(("test", "status", "failures"), own, len(own)),
            }
            yield dg.AssetMaterialization(key, metadata=shown)
            for test, status, failures in own:
                yield dg.AssetCheckEvaluation(key, test, status == "pass", {"failures": failures or 0})


def _key(scope: Scope, node: Node) -> dg.AssetKey:
    return scope.key("dbt", node["alias"])


def _parents(node: Node) -> list[str]:
    return list(node["depends_on"].get("nodes", []))


def _nodes(kb: KnowledgeBase) -> dict[str, Node]:
    return dict(_read(kb, "manifest").get("nodes", {}))


def _read(kb: KnowledgeBase, name: str) -> Node:
    try:
        return dict(json.loads(_artifact(kb, name).read_bytes()))
    except FileNotFoundError, json.JSONDecodeError:  # dbt has not run, or was killed as it wrote
        return {}


def _artifact(kb: KnowledgeBase, name: str) -> Path:
    return kb.dbt_project / "target" / f"{name}.json"
