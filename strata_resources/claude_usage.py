"""What the latest run asked of Claude. It is apart from the client, so that reading it imports no SDK."""

import msgspec

from strata_resources.files import read_json, write_json
from strata_resources.store import KnowledgeBase


class Usage(msgspec.Struct, kw_only=True):
    calls: int = 0
    tokens: int = 0
    gaps: list[str] = []  # why some questions were left to local results
    attempt: int = 0  # part of the work keys: it rises after a run with gaps, so that the next one asks again


def read_usage(kb: KnowledgeBase) -> Usage:
    file = kb.store / "claude.json"
    return read_json(file, Usage) if kb.settings.claude.enabled and file.exists() else Usage()


def write_usage(kb: KnowledgeBase, usage: Usage) -> None:
    write_json(kb.store / "claude.json", usage)


def begin_run(kb: KnowledgeBase) -> None:
    if kb.settings.claude.enabled:
        last = read_usage(kb)
        write_usage(kb, Usage(attempt=last.attempt + bool(last.gaps)))
