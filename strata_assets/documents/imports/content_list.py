"""Reads a content list: flat with `page_idx` (MinerU's first form), or a list per page (its second, and GLM-OCR)."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from strata_assets.documents.imports.bodies import read_body
from strata_assets.documents.imports.docling import DoclingDocument
from strata_assets.documents.imports.markup import plain
from strata_assets.documents.records import Block, Document, Grid, Page, Span
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits

PARSER = "imported"
# A content list has no font sizes. These keep the order of its heading levels.
BODY_SIZE = 10
HEADING_SIZES = (20, 16, 14, 13, 12, 11)
HEADING_LEVELS = {"doc_title": 1, "title": 1, "paragraph_title": 2, "section_header": 2}
PICTURES = frozenset({"image", "chart", "picture", "equation", "equation_interline", "formula"})
WRITTEN_TABLE = re.compile(r"(<table.*?(?:</table>|$))", re.DOTALL)

type Item = dict[str, Any]


def read_content_list(content: bytes, limits: Limits) -> Document:
    try:
        read = msgspec.json.decode(
            content.removeprefix(b"\xef\xbb\xbf"), type=list[Item | list[Item]] | DoclingDocument
        )
        pages = _pages(read.entries() if isinstance(read, DoclingDocument) else read, limits)
    except msgspec.ValidationError as error:
        raise StrataError(f"it is not a content list ({error}). Give a *_content_list.json file") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise StrataError(f"it is not valid UTF-8 JSON ({error})") from None
    except RecursionError:
        raise StrataError("its JSON is nested too deeply to be a content list") from None
    if not pages:
        raise StrataError("it is a content list with no entries")
    return Document(pages=pages, parser=PARSER)


def _pages(entries: Iterable[Item | list[Item]], limits: Limits) -> list[Page]:
    by_page: defaultdict[int, list[Item]] = defaultdict(list)
    number = 1
    for position, entry in enumerate(entries, 1):
        if isinstance(entry, list):
            by_page[position] += entry
            continue
        if (index := entry.get("page_idx")) is not None:
            number = max(msgspec.convert(index, int, strict=False), 0) + 1
        by_page[number].append(entry)
    if max(by_page, default=0) > limits.pages:
        raise StrataError(f"it has more than {limits.pages:,} pages (limits.pages)")
    if by_page and not any(_kind(item) for items in by_page.values() for item in items):
        raise StrataError("it is not a content list: no entry has a `type`. Give a *_content_list.json file")
    return [
        Page(
            number=number,
            width=0,
            height=0,
            status="imported",
            items=[read for item in by_page[number] for read in read_item(item, number, limits)],
        )
        for number in range(1, max(by_page, default=0) + 1)
    ]


def read_item(item: Item, page: int, limits: Limits) -> Iterator[Block | Grid]:
    """Its box is left out: without the page's size, thousandths cannot become points."""
    content = item.get("content")
    fields = item | content if isinstance(content, dict) else item
    if _kind(item) == "table":
        yield from _grids(fields, page, limits)
    elif isinstance(content, str) and "<table" in content and _kind(item) == "text":  # GLM-OCR with no layout model
        for index, part in enumerate(WRITTEN_TABLE.split(content)):
            if index % 2:
                yield from _grids({"html": part}, page, limits)
            else:
                yield from _blocks({"list_items": part.split("\n\n")}, page)
    elif _kind(item) not in PICTURES:
        yield from _blocks(fields, page)


def _kind(item: Item) -> str:
    return str(item.get("type") or item.get("label") or "")


def _grids(fields: Item, page: int, limits: Limits) -> list[Grid]:
    bodies = (fields.get(key) for key in ("table_body", "html", "table_data", "data", "text"))
    content = fields.get("content")
    grids = read_body(next(filter(None, bodies), content if isinstance(content, str) else None), page, limits)
    grids[0].caption = _spans(fields.get("table_caption"), page) + grids[0].caption
    grids[-1].footnotes = _spans(fields.get("table_footnote"), page)
    for grid in grids:
        grid.parser = PARSER
    return grids


def _spans(written: object, page: int) -> tuple[Span, ...]:
    is_lines = isinstance(written, list) and all(isinstance(line, str) for line in written)
    lines = written if is_lines and isinstance(written, list) else [written]
    return tuple(Span(text=text, page=page, marks=marks) for text, marks in map(plain, map(_text, lines)) if text)


def _blocks(fields: Item, page: int) -> Iterator[Block]:
    if isinstance(listed := fields.get("list_items"), list):
        texts = [_text(entry) for entry in listed]
    else:
        texts = [_text(fields.get("text") or fields.get("content"))]
    stated = fields.get("text_level") or fields.get("level")
    for text, marks in map(plain, texts):
        if not text:
            continue
        hashes = re.match(r"(#{1,6}) +", text)
        named = HEADING_LEVELS.get(str(fields.get("native_label") or _kind(fields)), 0)
        level = stated if isinstance(stated, int) and stated > 0 else len(hashes[1]) if hashes else named
        size = HEADING_SIZES[min(level, len(HEADING_SIZES)) - 1] if level else BODY_SIZE
        yield Block(text=text[hashes.end() :] if hashes else text, page=page, marks=marks, size=size, bold=bool(level))


def _text(written: object) -> str:
    """The second form nests runs of text under keys that end in `content`."""
    match written:
        case str():
            return written
        case list():
            return "".join(map(_text, written))
        case dict():
            text = "".join(_text(value) for key, value in written.items() if key.endswith("content"))
            if "superscript" in str(written.get("style")):
                return f"<sup>{text}</sup>"
            return f"<eq>{text}</eq>" if written.get("type") == "equation_inline" else text
    return ""
