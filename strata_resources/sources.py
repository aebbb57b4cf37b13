"""Finds documents in files, folders and any other fsspec location."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

import fsspec

from strata_resources.errors import StrataError
from strata_resources.files import digest

ENDINGS = (".pdf", "_content_list.json")


@dataclass(frozen=True)
class Found:
    source: str  # an absolute path or a URL
    name: str  # its path below the folder given
    size: int
    stamp: str  # changes whenever the file does

    def open(self) -> IO[bytes]:
        system, path = _locate(self.source)
        opened: IO[bytes] = system.open(path, "rb")
        return opened


def absolute(location: str | Path, base: Path) -> str:
    return str(location) if "://" in str(location) else os.path.normpath(base / Path(location).expanduser())


def exists(source: str) -> bool:
    system, path = _locate(source)
    return bool(system.exists(path))


def find_documents(locations: Iterable[str]) -> list[Found]:
    """Every document at these absolute locations, once each, by path."""
    found: dict[str, Found] = {}
    for location in locations:
        for one in _find(location):
            found.setdefault(one.source, one)
    return [found[source] for source in sorted(found)]


def _locate(location: str) -> tuple[Any, str]:
    # A local name may hold "::" or "*", which fsspec's URL reader would take for syntax.
    if "://" not in location:
        return fsspec.filesystem("file"), location
    system, path = fsspec.url_to_fs(location, use_listings_cache=False)
    return system, path


def _find(location: str) -> Iterator[Found]:
    system, root = _locate(location)
    if not system.exists(root):
        raise StrataError(f"{location} does not exist.")
    if not system.isdir(root):
        yield _found(location, PurePosixPath(root).name, system.info(root))
        return
    listing = system.find(root, detail=True) if "://" in location else dict(_walk(system, root, set()))
    # A KB kept among the documents holds copies of them.
    stores = tuple(path.removesuffix("FORMAT") for path in listing if path.endswith("/store/FORMAT"))
    for path, info in listing.items():
        name = PurePosixPath(path).relative_to(root)
        is_hidden = any(part.startswith(".") for part in name.parts)
        if path.casefold().endswith(ENDINGS) and not is_hidden and not path.startswith(stores):
            yield _found(f"{location.rstrip('/')}/{name}", str(name), info)


def _walk(system: Any, folder: str, seen: set[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """A local folder's files, through links too, which fsspec's own walk passes over. A loop is followed once."""
    seen.add(os.path.realpath(folder))
    for entry in sorted(os.scandir(folder), key=lambda entry: (entry.is_symlink(), entry.name)):
        if not entry.is_dir():
            yield entry.path, system.info(os.path.realpath(entry)) if entry.is_file() else {}
        elif not entry.name.startswith(".") and entry.name != "lost+found" and os.path.realpath(entry) not in seen:
            yield from _walk(system, entry.path, seen)


def _found(source: str, name: str, info: dict[str, Any]) -> Found:
    signs = [str(info.get(sign)) for sign in ("size", "mtime", "created", "ino", "ETag", "LastModified", "updated")]
    printable = name.encode(errors="replace").decode()
    return Found(source, printable, info.get("size") or 0, digest(signs)[:16])
