"""The list of documents that a KB holds."""

import msgspec

from strata_resources.files import read_json, write_json
from strata_resources.store import KnowledgeBase


class Entry(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str  # `document` in the warehouse
    source: str  # where it was given from
    file: str | None = None  # its copy in the KB's originals; None when it was refused unread
    refusal: str | None = None
    duplicate_of: str | None = None
    parser: str | None = None  # set by `strata rerun`; it overrides the KB's
    rereads: int = 0  # how often `strata rerun` asked for it

    @property
    def is_readable(self) -> bool:
        return self.file is not None and self.duplicate_of is None


def read_registry(kb: KnowledgeBase) -> list[Entry]:
    return read_json(kb.registry_file, list[Entry]) if kb.registry_file.exists() else []


def write_registry(kb: KnowledgeBase, entries: list[Entry]) -> None:
    write_json(kb.registry_file, sorted(entries, key=lambda entry: entry.name))
