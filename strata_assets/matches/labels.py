"""Groups the row labels of one concept into members: a country or a site, however it is spelled."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from strata_assets.matches.clustering import Grouping, Link, cluster
from strata_assets.matches.concepts import Concept
from strata_assets.matches.decisions import Decision
from strata_assets.matches.names import Name, compare, read_name
from strata_assets.matches.numbers import is_distinctive
from strata_assets.matches.records import Evidence, Side
from strata_assets.matches.words import spelling, words
from strata_assets.profiles.records import Profile


@dataclass(eq=False)
class Label:
    text: str
    name: Name  # less the words of its column's header, so that "Step 1" is "1"
    concepts: dict[Concept, None] = field(default_factory=dict)
    tables: set[str] = field(default_factory=set)  # those in which a label names one member; not listings
    documents: dict[str, int] = field(default_factory=dict)  # with their order of issue
    slots: set[tuple[str, str]] = field(default_factory=set)  # the labels above and below it
    prints: set[tuple[str, float]] = field(default_factory=set)  # distinctive values, with their periods
    sizes: list[float] = field(default_factory=list)  # the largest value of each of its rows
    heads: set[str] = field(default_factory=set)  # the labels under it, where it is a section's heading
    facts: int = 0

    @cached_property
    def subjects(self) -> set[str]:
        return {subject for concept in self.concepts for subject in concept.subjects}

    def side(self) -> Side:
        samples = tuple(f"{size:.12g}" for size in self.sizes[:5])
        captions = tuple(dict.fromkeys(concept.family.title for concept in self.concepts))
        documents = tuple(self.documents)
        return Side(items=(self.text,), names=(self.text,), samples=samples, captions=captions[:3], documents=documents)


def read_labels(group: Sequence[Concept]) -> dict[str, Label]:
    header = frozenset(word for concept in group for word in concept.name.words)
    labels: dict[str, Label] = {}
    for concept in group:
        for text in concept.labels.keys() - labels.keys():
            labels[text] = Label(text, _name(text, header))
        for table in concept.family.tables:
            _add_table(labels, concept, table)
    return dict(sorted(labels.items()))


def group_labels(labels: dict[str, Label], links: list[Link[Label]], decisions: Sequence[Decision]) -> Grouping[Label]:
    return cluster(labels, links, _objection, decisions)


def spell_labels(grouping: Grouping[Label]) -> dict[str, str]:
    """Each label's spelling, where it differs. It is the group's first in print, which no later issue changes."""
    spelled: dict[str, str] = {}
    for group in grouping.partition.groups():
        best = min(group, key=_precedence)
        spelled |= {label.text: best.text for label in group if label is not best}
    return spelled


def _precedence(label: Label) -> tuple[bool, bool, int, str]:
    return not label.text[0].isalnum(), label.text.isupper(), min(label.documents.values(), default=0), label.text


def _name(text: str, header: frozenset[str]) -> Name:
    first, _, rest = text.partition(" ")
    return read_name(rest if rest.isdigit() and header.issuperset(words(first)) else text, frozenset())


def _add_table(labels: dict[str, Label], concept: Concept, table: Profile) -> None:
    at = next((at for at, column in enumerate(table.columns) if column.key == concept.column.key), None)
    rows = [(v.text, row) for row in table.rows if at is not None and (v := row.values[at]) and v.text in labels]
    for text, row in rows:
        label = labels[text or ""]
        label.concepts[concept] = None
        label.documents[table.document] = concept.family.documents[table.document]
        if concept.family.is_listing or concept.column.role != "label":
            continue
        numbers = [float(value.number) for value in row.values if value and value.number is not None]
        label.tables.add(table.table_id)
        label.facts += len(numbers)
        if concept.column.origin == "section":
            label.heads.update(spelling(v.text) for v in row.values if v and v.text and v.text != text)
        label.sizes += [max(map(abs, numbers))] if any(numbers) else []
        if row.period:
            label.prints.update((row.period.label, number) for number in numbers if is_distinctive(number))
    order = ["", *dict.fromkeys(text or "" for text, _ in rows), ""]
    for above, text, below in zip(order, order[1:], order[2:], strict=False):
        labels[text].slots.add((spelling(above), spelling(below)))


def _objection(_: Link[Label], small: Sequence[Label], large: Sequence[Label]) -> Evidence | None:
    for a, b in product(small, large):
        if not a.tables.isdisjoint(b.tables):
            return Evidence(rule="printed_together", reason=f"“{a.text}” and “{b.text}” stand in one table", veto=True)
        if compare(a.name, b.name).relation == "contrasting":
            return Evidence(rule="contrasting_qualifiers", reason=f"“{a.text}” is not “{b.text}”", veto=True)
    return None
