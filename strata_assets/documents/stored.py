"""Read documents in the KB: each is parsed once for its bytes, its settings and this stage's code."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

import strata_resources
from strata_assets.documents.records import Document, Grid
from strata_assets.documents.registry import Entry
from strata_resources.errors import StrataError
from strata_resources.files import code_version, digest, read_json, write_bytes, write_json
from strata_resources.settings.parsing import Parsing
from strata_resources.store import KnowledgeBase

RESOURCES = Path(strata_resources.__file__).parent
CODE = code_version(Path(__file__).parent, *(RESOURCES / f"{name}.py" for name in ("ocr", "quantising", "mineru")))


class PageSummary(msgspec.Struct, array_like=True):
    number: int
    status: str
    grids: int
    reason: str | None


class Summary(msgspec.Struct, kw_only=True):
    """How a reading went. Small, so that a run with nothing to do opens no checkpoint."""

    failure: str | None = None
    content: str = ""  # the checkpoint's hash: a re-reading that changes nothing repeats no later work
    parser: str = ""
    pages: tuple[PageSummary, ...] = ()

    @property
    def unread(self) -> list[PageSummary]:
        return [page for page in self.pages if page.status == "unread"]


def document_key(kb: KnowledgeBase, entry: Entry) -> str:
    return digest(entry.file, _parsing(kb, entry), kb.settings.limits, entry.rereads, CODE)[:32]


def document_version(kb: KnowledgeBase, entry: Entry) -> str:
    return document_key(kb, entry) if entry.is_readable else digest(entry.refusal, entry.duplicate_of)[:32]


def checkpoint_file(kb: KnowledgeBase, key: str) -> Path:
    return kb.documents / f"{key}_content_list.json"


def document_cache(kb: KnowledgeBase, file: str) -> Path:
    """What is cached for one original alone, such as OCR's words. A purge erases it."""
    return kb.cache / "documents" / Path(file).stem


def is_read(kb: KnowledgeBase, key: str) -> bool:
    return _summary_file(kb, key).exists()


def load_summary(kb: KnowledgeBase, key: str) -> Summary:
    return read_json(_summary_file(kb, key), Summary)


def load_document(kb: KnowledgeBase, key: str) -> Document:
    from strata_assets.documents.checkpoint import load

    return load(checkpoint_file(kb, key).read_bytes())


def read_entries(kb: KnowledgeBase, entries: Iterable[Entry]) -> Iterator[Entry]:
    """Parses those that are not stored yet, and yields each entry once its reading is stored."""
    waiting: dict[Path, list[Entry]] = {}
    for entry in entries:
        if entry.file is None or entry.duplicate_of or is_read(kb, document_key(kb, entry)):
            yield entry
        else:
            waiting.setdefault(kb.originals / entry.file, []).append(entry)
    if not waiting:
        return
    from strata_assets.documents.reading import Job, read_documents

    jobs = [
        Job(path=path, parsing=_parsing(kb, first), limits=kb.settings.limits, cache=document_cache(kb, path.name))
        for path, (first, *_) in waiting.items()
    ]
    for job, outcome in read_documents(jobs):
        for entry in waiting[job.path]:
            _store(kb, document_key(kb, entry), outcome)
            yield entry


def ensure_read(kb: KnowledgeBase, entry: Entry) -> Summary:
    list(read_entries(kb, [entry]))
    return load_summary(kb, document_key(kb, entry))


def _store(kb: KnowledgeBase, key: str, outcome: Document | StrataError) -> None:
    from strata_assets.documents.checkpoint import dump

    if isinstance(outcome, StrataError):
        summary = Summary(failure=str(outcome))
    else:
        checkpoint = dump(outcome)
        write_bytes(checkpoint_file(kb, key), checkpoint)
        pages = tuple(
            PageSummary(page.number, page.status, sum(isinstance(item, Grid) for item in page.items), page.reason)
            for page in outcome.pages
        )
        summary = Summary(content=hashlib.sha256(checkpoint).hexdigest(), parser=outcome.parser, pages=pages)
    write_json(_summary_file(kb, key), summary)


def _summary_file(kb: KnowledgeBase, key: str) -> Path:
    return kb.documents / f"{key}.json"


def _parsing(kb: KnowledgeBase, entry: Entry) -> Parsing:
    parsing = kb.settings.parsing
    return msgspec.structs.replace(parsing, parser=entry.parser) if entry.parser else parsing
