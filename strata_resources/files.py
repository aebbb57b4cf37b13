"""Writes that a crash cannot tear, and the hashes that name stored work."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import msgspec

PARTIAL = ".partial-"
NOT_LOGIC = ("assets.py", "intake.py", "stored.py")  # they move a stage's results about, and shape none


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path beside `path`. The file, or new folder, written there takes its place whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    aside = path.with_name(f"{PARTIAL}{secrets.token_hex(6)}{path.suffix}")
    try:
        yield aside
        for written in aside.rglob("*") if aside.is_dir() else [aside]:
            if written.is_file():
                with written.open("rb+") as file:
                    os.fsync(file.fileno())
        try:
            aside.replace(path)
        except OSError:
            if not (aside.is_dir() and path.is_dir()):  # a folder is immutable: another run stored it first
                raise
    finally:
        remove(aside)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as aside:
        aside.write_bytes(content)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_json(path: Path, record: object) -> None:
    write_bytes(path, msgspec.json.encode(record))


def read_json[T](path: Path, shape: type[T]) -> T:
    return msgspec.json.decode(path.read_bytes(), type=shape)


def digest(*parts: object) -> str:
    """The SHA-256 of plain values and records, the same in every process."""
    return hashlib.sha256(msgspec.json.encode(parts, order="deterministic")).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def is_intact(path: Path) -> bool:
    """Whether a file that is named by its content, as originals and relations are, still has it."""
    return path.is_file() and file_digest(path).startswith(path.stem)


@cache
def code_version(*folders: Path) -> str:
    """A hash of the source in these folders or files, so that no change of logic can leave stale work behind."""
    files = [file for folder in folders for file in (sorted(folder.rglob("*.*")) if folder.is_dir() else [folder])]
    logic = [file for file in files if file.suffix != ".pyc" and file.name not in NOT_LOGIC]
    return hashlib.sha256(b"".join(file.read_bytes() for file in logic)).hexdigest()[:12]
