"""A document that Docling saved as JSON, as the entries of a content list."""

from collections.abc import Iterator
from typing import Any

import msgspec


class _Link(msgspec.Struct):
    target: str = msgspec.field(name="$ref")


class _Place(msgspec.Struct):
    page_no: int


class _Node(msgspec.Struct):
    self_ref: str
    label: str = ""
    text: str = ""
    level: int = 0
    prov: list[_Place] = []
    children: list[_Link] = []
    captions: list[_Link] = []
    footnotes: list[_Link] = []
    data: Any = None


class DoclingDocument(msgspec.Struct):
    body: _Node
    groups: list[_Node] = []
    texts: list[_Node] = []
    tables: list[_Node] = []

    def entries(self) -> Iterator[dict[str, Any]]:
        """In reading order. A table's caption and notes are its own, and the text inside pictures is left out."""
        nodes = {node.self_ref: node for node in (*self.groups, *self.texts, *self.tables)}
        attached = {
            link.target: nodes.pop(link.target).text
            for table in self.tables
            for link in table.captions + table.footnotes
            if link.target in nodes
        }
        waiting = self.body.children[::-1]
        while waiting:
            if not (node := nodes.pop(waiting.pop().target, None)):
                continue
            entry = {"type": node.label, "page_idx": node.prov[0].page_no - 1 if node.prov else None}
            if node.label == "table":
                notes = {"table_caption": node.captions, "table_footnote": node.footnotes}
                texts = {key: [attached.get(link.target, "") for link in links] for key, links in notes.items()}
                yield entry | texts | {"table_body": node.data}
            else:
                yield entry | {"text": node.text, "text_level": node.level and node.level + 1}
                waiting += node.children[::-1]
