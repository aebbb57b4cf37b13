"""Checks a KB and its machine, and says how to mend each fault."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from strata_resources.errors import StrataError, run_command
from strata_resources.files import is_intact
from strata_resources.sources import absolute, exists
from strata_resources.store import KnowledgeBase

SPARE_BYTES = 500_000_000  # beside room for a second warehouse


@dataclass(frozen=True)
class Finding:
    check: str
    faults: tuple[str, ...]  # each says how to mend it; none when the check passed


def doctor(kb: Path | str) -> list[Finding]:
    """Changes nothing in the KB's data."""
    opened = KnowledgeBase.open(kb)
    checks = {
        "files that people edit": _typed_files,
        "instance and pool": _instance,
        "embedding model": _model,
        "disk": _disk,
        "inboxes and dbt": _automation,
        "stored documents": _originals,
        "versions and release": _release,
    }
    findings = []
    for name, check in checks.items():
        faults: list[str] = []
        try:
            faults.extend(check(opened))
        except (StrataError, OSError) as error:
            faults.append(str(error))
        except msgspec.DecodeError as error:
            faults.append(f"A file in {opened.store} is damaged ({error}). Restore the KB from a backup.")
        findings.append(Finding(name, tuple(faults)))
    return findings


def fetch_models(folder: Path | str, model: str | None = None) -> Path:
    """Saves the embedding model to a folder that `matching.model` can name. OCR needs no download."""
    from strata_resources.embedder import fetch
    from strata_resources.settings.matching import Matching

    fetch(model or Matching().model, Path(folder))
    return Path(folder).resolve()


def _typed_files(kb: KnowledgeBase) -> Iterator[str]:
    from strata_assets.matches.decisions import read_decisions
    from strata_assets.ontology.versions.governance import read_governance
    from strata_assets.profiles.stored import unmatched_corrections

    _ = kb.settings, read_decisions(kb.decisions_file), read_governance(kb)
    for correction in unmatched_corrections(kb):
        yield f"This correction matches nothing: {correction}. Mend it or delete it."


def _instance(kb: KnowledgeBase) -> Iterator[str]:
    from dagster_project.instance import open_instance, pool_fault
    from strata_assets.assets import Scope

    with open_instance(kb) as instance:
        if fault := pool_fault(Scope.of(kb), instance):
            yield f"The instance cannot keep one writer: {fault}"
    if kb.settings.operations.broker:
        from dagster_project.workers import require_worker

        require_worker(kb)


def _model(kb: KnowledgeBase) -> Iterator[str]:
    from huggingface_hub import try_to_load_from_cache

    needed = {"matching.model": kb.settings.matching.model}
    if kb.settings.ontology.schemas:
        needed["ontology.router_model"] = kb.settings.ontology.router_model
    for setting, model in needed.items():
        if (kb.root / kb.model_place(model)).is_dir():
            continue
        if model.count("/") > 1 or not isinstance(try_to_load_from_cache(model, "config.json"), str):
            yield (
                f"{model} is not on this machine, so a run will try to download it. On a closed network, run `strata "
                f"models fetch FOLDER --model {model}` elsewhere, copy the folder here, and set {setting} to it."
            )


def _disk(kb: KnowledgeBase) -> Iterator[str]:
    needed = SPARE_BYTES + (2 * kb.warehouse.stat().st_size if kb.warehouse.exists() else 0)
    if (free := shutil.disk_usage(kb.root).free) < needed:
        yield f"{free // 10**6} MB are free, and a release may need {needed // 10**6} MB. Make room, or move the KB."
    if not os.access(kb.root, os.W_OK):
        yield f"This user cannot write to {kb.root}. Run as its owner."


def _automation(kb: KnowledgeBase) -> Iterator[str]:
    from dagster_project.dbt_build import dbt_program

    for inbox in kb.settings.operations.inboxes:
        if not exists(absolute(inbox, kb.root)):
            yield f"The inbox {inbox} does not exist. Make it, or take it out of operations.inboxes."
    if kb.settings.operations.dbt_build and not dbt_program():
        yield "operations.dbt_build is on, but dbt is not installed. Install dbt-core and dbt-duckdb."


def _originals(kb: KnowledgeBase) -> Iterator[str]:
    from strata_assets.documents.registry import read_registry

    for entry in read_registry(kb):
        if entry.file and not entry.duplicate_of and not is_intact(kb.originals / entry.file):
            yield (
                f"The stored copy of {entry.name} is missing or damaged. "
                f"Delete {kb.originals / entry.file}, then: {run_command(kb.root, entry.source)}"
            )


def _release(kb: KnowledgeBase) -> Iterator[str]:
    from strata_assets.ontology.versions import archive
    from strata_assets.release.stamp import is_published

    for number in archive.version_numbers(kb):
        stored = archive.load_version(kb, number).relations.values()
        if not all(is_intact(archive.relations_folder(kb) / file) for file in stored):
            yield f"The data of version {number} is missing or damaged. Restore {kb.versions} from a backup."
    version = archive.active_version(kb)
    if version and not is_published(kb, version):
        yield f"The release on disk is not version {version.number}. Run: {run_command(kb.root)}"
