"""Collects stored work that neither the KB's documents nor a kept version need."""

import time
from collections.abc import Container
from pathlib import Path

from strata_assets.matches.stored import matches_key
from strata_assets.profiles.stored import Holding
from strata_assets.release.retention import collect_versions
from strata_resources.files import PARTIAL, remove
from strata_resources.store import KnowledgeBase

GRACE_SECONDS = 24 * 3600  # a run that is reading needs no pool, so what it has just written is left alone


def collect(kb: KnowledgeBase, holdings: list[Holding], grace: float = GRACE_SECONDS) -> None:
    """Only the writer may call it."""
    kept = {*holdings, *(one for version in collect_versions(kb) for one in version.holdings)}
    originals = {Path(one.entry.file).stem for one in kept if one.entry.file}
    needed: dict[Path, Container[str | None]] = {
        kb.originals: originals,
        kb.cache / "documents": originals,
        kb.documents: {one.document_key for one in kept},
        kb.tables: {one.tables_key for one in kept},
        kb.profiles: {one.profile_key for one in kept},
        kb.matches: {matches_key(kb, holdings)},
    }
    unneeded = [
        path for folder, keys in needed.items() for path in folder.glob("*") if path.stem.partition("_")[0] not in keys
    ]
    torn = [path for folder in (kb.root, kb.store, kb.versions, kb.running) for path in folder.glob(f"{PARTIAL}*")]
    for path in unneeded + torn:
        if _age(path) >= grace:
            remove(path)


def _age(path: Path) -> float:
    try:
        return time.time() - path.lstat().st_mtime
    except FileNotFoundError:  # it has just been renamed into place
        return -1
