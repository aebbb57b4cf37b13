"""Replaces the warehouse and the dbt models in one step, so that no crash leaves one ahead of the other.

No system call renames two files. So for the moment of the change, warehouse.duckdb and dbt_project.yml are links
that both lead through `.switch/current`:

    current -> old    the published warehouse, and a project file that reads a copy of the published models
    current -> new    the new warehouse, and the user's project file, which reads models/

models/ is rewritten while nothing reads it. One rename then turns `current`, and real files replace the links.
"""

import errno
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

import yaml

from strata_assets.release.dbt.folder import PROJECT_FILE, is_current, write_generated, write_scaffold
from strata_assets.release.stamp import switch_folder
from strata_resources.errors import StrataError
from strata_resources.files import remove, write_bytes
from strata_resources.store import KnowledgeBase

NO_LINKS = (errno.EPERM, errno.EXDEV, errno.ENOTSUP, errno.ENOSYS, errno.EINVAL)
"""How a file system says that it has no links, or that the project is on another."""


def switch(kb: KnowledgeBase, built: Path, files: Mapping[str, bytes]) -> None:
    """Puts the warehouse `built` and the project's `files` in place, from any state that a crash left."""
    folder = switch_folder(kb)
    if _leads_to(folder) != "old":
        _settle(kb)
    is_live = kb.warehouse.exists() and (kb.dbt_project / PROJECT_FILE).exists()
    if _leads_to(folder) == "old" or (is_live and not is_current(kb.dbt_project, files) and _keep_old(kb)):
        for path in _switched(kb):
            _link(path, folder / "current" / path.name, folder)
        write_generated(kb.dbt_project, files)
        built.replace(folder / "new" / kb.warehouse.name)
        _link(folder / "current", folder / "new", folder)
        _settle(kb)
    else:
        write_generated(kb.dbt_project, files)
        built.replace(kb.warehouse)
    write_scaffold(kb.dbt_project)


def _switched(kb: KnowledgeBase) -> tuple[Path, Path]:
    return kb.dbt_project / PROJECT_FILE, kb.warehouse


def _leads_to(folder: Path) -> str | None:
    current = folder / "current"
    return current.readlink().name if current.is_symlink() else None


def _keep_old(kb: KnowledgeBase) -> bool:
    """Prepares both sides of the switch. False on a file system without links."""
    folder, project = switch_folder(kb), kb.dbt_project / PROJECT_FILE
    old = folder / "old"
    write_bytes(old / PROJECT_FILE, _reading_from(project, (old / "models").relative_to(kb.dbt_project)))
    write_bytes(folder / "new" / PROJECT_FILE, project.read_bytes())
    try:
        os.link(kb.warehouse, old / kb.warehouse.name)
        if (kb.dbt_project / "models").is_dir():
            shutil.copytree(kb.dbt_project / "models", old / "models", ignore_dangling_symlinks=True)
        _link(folder / "current", old, folder)
    except OSError as error:
        remove(folder)
        if error.errno in NO_LINKS:
            return False
        raise
    return True


def _reading_from(project: Path, models: Path) -> bytes:
    try:
        settings = dict(yaml.safe_load(project.read_bytes()))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise StrataError(f"{project} is not valid YAML. Mend it, or delete it to get a new one.\n{error}") from None
    paths = settings.get("model-paths", ["models"])
    settings["model-paths"] = [models.as_posix() if Path(path) == Path("models") else path for path in paths]
    return yaml.safe_dump(settings, sort_keys=False).encode()


def _link(path: Path, target: Path, folder: Path) -> None:
    """Relative, so that the KB can still be moved."""
    aside = folder / "link"
    aside.unlink(missing_ok=True)
    aside.symlink_to(os.path.relpath(target, path.parent))
    aside.replace(path)


def _settle(kb: KnowledgeBase) -> None:
    """Puts the new side's real files in the links' place, even where a copy of the KB has resolved the links."""
    folder = switch_folder(kb)
    if (folder / "current").exists():
        for path in _switched(kb):
            if (real := folder / "new" / path.name).exists():
                real.replace(path)
        remove(folder / "current")
    remove(folder)
