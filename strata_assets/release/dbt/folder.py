"""Writes a dbt project's folder, and leaves alone every file that Strata did not generate."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from strata_resources.files import write_bytes

PROJECT_FILE = "dbt_project.yml"
MANIFEST = ".generated"
SCAFFOLD = {"gitignore": ".gitignore", "profiles.yml": "profiles.yml", PROJECT_FILE: PROJECT_FILE}
"""Written once, and the user's from then on. The project file comes last, since it makes the folder a project."""


def is_current(folder: Path, files: Mapping[str, bytes]) -> bool:
    listed = _listed(folder)
    ours = _ours(folder, files, listed)
    return listed == set(ours) and all(_holds(folder / path, content) for path, content in ours.items())


def write_generated(folder: Path, files: Mapping[str, bytes]) -> None:
    """Touches only the files that differ. A file is listed before it is written, so no crash disowns one."""
    listed = _listed(folder)
    ours = _ours(folder, files, listed)
    _list(folder, listed | set(ours))
    for path, content in ours.items():
        _update(folder / path, content)
    for path in listed - set(ours):
        (folder / path).unlink(missing_ok=True)
    _list(folder, ours)


def write_scaffold(folder: Path) -> None:
    for source, name in SCAFFOLD.items():
        if not (folder / name).exists():
            write_bytes(folder / name, (Path(__file__).with_name("scaffold") / source).read_bytes())


def _ours(folder: Path, files: Mapping[str, bytes], listed: set[str]) -> dict[str, bytes]:
    """A user's file keeps its place, even one that a generated file would take."""
    return {
        path: content
        for path, content in files.items()
        if path in listed or not (folder / path).exists() or _has_notice(folder / path, content)
    }


def _has_notice(file: Path, content: bytes) -> bool:
    """A copy of the project may have lost its manifest, which is a hidden file."""
    return file.read_bytes().startswith(content.partition(b"\n")[0])


def _listed(folder: Path) -> set[str]:
    manifest = folder / MANIFEST
    paths = manifest.read_text(encoding="utf-8").splitlines() if manifest.exists() else []
    return {path for path in paths if path.startswith(("models/", "tests/")) and ".." not in path}


def _list(folder: Path, paths: Iterable[str]) -> None:
    _update(folder / MANIFEST, "".join(f"{path}\n" for path in sorted(paths)).encode())


def _update(file: Path, content: bytes) -> None:
    if not _holds(file, content):
        write_bytes(file, content)


def _holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content
