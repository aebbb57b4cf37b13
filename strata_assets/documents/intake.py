"""Admits files to the KB: copies them, names them, and tells new from changed from duplicate."""

import itertools
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import Protocol

from msgspec.structs import replace

from strata_assets.documents.registry import Entry, read_registry, write_registry
from strata_resources.files import file_digest, read_json, replacing, write_json
from strata_resources.sources import Found, exists
from strata_resources.store import KnowledgeBase


class Judge(Protocol):
    """What intake needs to know from the later stages, when a file has changed."""

    def is_read(self, entry: Entry) -> bool: ...
    def is_same_issue(self, old: Entry, new: Entry) -> bool: ...


def admit(kb: KnowledgeBase, files: list[Found], judge: Judge, on_file: Callable[[], None]) -> list[str]:
    """Adds and updates, and returns the name that each file has in the KB."""
    before = read_registry(kb)
    shelf = Shelf(before)
    stamps_file = kb.cache / "stamps.json"
    copies = read_json(stamps_file, dict[str, tuple[str, str]]) if stamps_file.exists() else {}
    names = []
    for found in files:
        source = found.source.encode(errors="replace").decode()
        stamp, file = copies.get(source, ("", ""))
        if stamp == found.stamp and (kb.originals / file).exists():
            entry = Entry(name=found.name, source=source, file=file)
        else:
            entry = _copy_in(kb, found, source)
        if entry.file:
            copies[source] = found.stamp, entry.file
        names.append(shelf.place(entry, judge))
        on_file()
    if (after := with_duplicates_marked(shelf.entries.values(), before)) != before:
        write_registry(kb, after)
    write_json(stamps_file, copies)
    return names


def with_duplicates_marked(entries: Iterable[Entry], before: list[Entry]) -> list[Entry]:
    """Of identical files, the one that was already in the KB is kept, else the first by path.

    A copy stays a duplicate when its original is corrected, or the old figures would come back beside the new.
    """
    entries = list(entries)
    standing = {entry.name for entry in entries if entry.is_readable}
    kept_before = {(entry.name, entry.file) for entry in before if entry.is_readable}
    keepers = {one.file: one.duplicate_of for one in entries if one.duplicate_of in standing}
    marked = []
    for entry in sorted(entries, key=lambda entry: ((entry.name, entry.file) not in kept_before, entry.source)):
        keeper = keepers.setdefault(entry.file, entry.name) if entry.file else entry.name
        marked.append(replace(entry, duplicate_of=None if keeper == entry.name else keeper))
    return sorted(marked, key=lambda entry: entry.name)


class Shelf:
    """The registry while it changes."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries: dict[str, Entry] = {}
        self._from_source: dict[str, set[str]] = defaultdict(set)
        for entry in entries:
            self._put(entry)

    def place(self, new: Entry, judge: Judge) -> str:
        earlier = [self.entries[name] for name in sorted(self._from_source[new.source])]
        same = next((old for old in earlier if (old.file, old.refusal) == (new.file, new.refusal)), None)
        if same and len(earlier) == 1:
            return same.name
        # A failure or a duplicate gave no facts, so nothing is lost when its file moves on.
        for old in earlier:
            if old is not same and (old.duplicate_of or not judge.is_read(old)):
                self._drop(old)
                for copy in [one for one in self.entries.values() if one.duplicate_of == old.name]:
                    self._put(replace(copy, duplicate_of=None))
        if same:
            return same.name
        standing = [old for old in earlier if old.name in self.entries]
        if standing and judge.is_read(new):
            for old in standing:
                if judge.is_same_issue(old, new):
                    return self._put(replace(old, file=new.file))
        namesake = self.entries.get(new.name)
        if namesake and namesake.file == new.file and not exists(namesake.source):  # its folder was moved
            self._drop(namesake)
            return self._put(replace(namesake, source=new.source))
        names = _numbered(standing[0].name) if standing else _with_parents(new)
        return self._put(replace(new, name=next(name for name in names if name not in self.entries)))

    def _put(self, entry: Entry) -> str:
        self.entries[entry.name] = entry
        self._from_source[entry.source].add(entry.name)
        return entry.name

    def _drop(self, entry: Entry) -> None:
        del self.entries[entry.name]
        self._from_source[entry.source].remove(entry.name)


def _with_parents(entry: Entry) -> Iterator[str]:
    parts = PurePosixPath(entry.source).parts[1:]
    for depth in range(len(PurePosixPath(entry.name).parts), len(parts) + 1):
        yield "/".join(parts[-depth:])
    yield from _numbered(entry.name)


def _numbered(name: str) -> Iterator[str]:
    path = PurePosixPath(name)
    stem = path.stem.rpartition(" (issue ")[0] or path.stem
    return (str(path.with_stem(f"{stem} (issue {number})")) for number in itertools.count(2))


def _copy_in(kb: KnowledgeBase, found: Found, source: str) -> Entry:
    entry = Entry(name=found.name, source=source)
    limit = kb.settings.limits.file_megabytes
    if found.size > limit * 1_000_000:
        return replace(entry, refusal=f"it is over the limit of {limit} MB. Split it, or raise limits.file_megabytes.")
    try:
        original = found.open()
    except (PermissionError, FileNotFoundError, IsADirectoryError) as error:
        return replace(entry, refusal=f"it could not be opened: {error.strerror or error}.")
    # The copy is what gets hashed, since the original may still be changing.
    arriving = kb.originals / "arriving"
    with original, replacing(arriving) as aside, aside.open("wb") as copy:
        shutil.copyfileobj(original, copy)
    if not arriving.stat().st_size:
        arriving.unlink()
        return replace(entry, refusal="it is empty. Copy or download it again.")
    file = file_digest(arriving) + (".json" if found.name.casefold().endswith(".json") else ".pdf")
    arriving.replace(kb.originals / file)
    return replace(entry, file=file)
