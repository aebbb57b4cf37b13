"""How two versions differ in schema and data, and the short report that each release leaves."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from strata_assets.ontology.records import ObjectType, Ontology
from strata_assets.ontology.versions import archive
from strata_assets.ontology.versions.records import CAUSES, Contents, Transition, Version
from strata_assets.release.dbt.text import prose
from strata_resources.files import write_bytes
from strata_resources.store import KnowledgeBase

MOST_LINES = 50  # in each section of a report


@dataclass(frozen=True)
class Changes:
    """Each entry is one line of plain text."""

    documents: list[str]
    schema: list[str]
    data: list[str]


def changes_between(old: Version | None, new: Version) -> Changes:
    added, removed, reread = archive.document_changes(old.holdings if old else (), new.holdings)
    verbs = {"added": added, "removed": removed, "replaced, corrected or read again": reread}
    return Changes(
        documents=[f"{name}: {verb}" for verb, names in verbs.items() for name in sorted(names)],
        schema=list(_schema(old.ontology if old else Ontology(), new.ontology)),
        data=[
            line
            for view in new.ontology.types
            for line in _data(view, old.contents.get(view.name) if old else None, new.contents[view.name])
        ],
    )


def explanations(transition: Transition, *, examples: bool) -> Iterator[str]:
    """Why published answers changed."""
    for shift in transition.shifts:
        yield f"{shift.object_type}.{shift.property}: {shift.values:,} of its values, since {CAUSES[shift.cause]}"
        yield from (f"    {example}" for example in shift.examples if examples)
    for move in transition.moves:
        route = f"{move.old_type}.{move.old_property} to {move.new_type}.{move.new_property}"
        yield f"{move.values:,} moved from {route}"
    for answer in transition.answers:
        if answer.changed_by:
            yield f"the gold query “{answer.name}”, since {' and '.join(CAUSES[one] for one in answer.changed_by)}"


def warnings_of(version: Version) -> Iterator[str]:
    for held in version.transition.quarantines:
        yield f"quarantine {held.key} ({held.status}) holds back {', '.join(held.types)}"
    for answer in version.transition.answers:
        if answer.error:
            yield f"the gold query “{answer.name}” has no answer: {answer.error}"
    for name, contents in version.contents.items():
        emptier = [one for one, floor in contents.floors.items() if contents.filled[one] / (contents.rows or 1) < floor]
        if emptier:
            first, others = emptier[0], f"; so are {len(emptier) - 1} more of its measures" * (len(emptier) > 1)
            share = f"{contents.filled[first]:,} of {contents.rows:,} rows"
            yield f"{name}.{first} fills {share}, and is emptier than before{others}"


def report_file(kb: KnowledgeBase, number: int) -> Path:
    return kb.reports / f"v{number}.md"


def write_report(kb: KnowledgeBase, version: Version) -> None:
    """Written when a version is first published. Without its parent there is nothing to compare it with."""
    if report_file(kb, version.number).exists() or version.parent not in [None, *archive.version_numbers(kb)]:
        return
    changes = changes_between(archive.load_version(kb, version.parent) if version.parent else None, version)
    sections = {
        "Warnings": list(warnings_of(version)),
        "Documents": changes.documents,
        "Schema": changes.schema,
        "Data": changes.data,
        "Answers that changed": list(explanations(version.transition, examples=False)),
    }
    lines = [f"# Version {version.number}", "", f"Made {version.created:%Y-%m-%d %H:%M} UTC."]
    for title, entries in sections.items():
        if entries:
            lines += ["", f"## {title}", "", *(f"- {prose(entry)}" for entry in entries[:MOST_LINES])]
        if len(entries) > MOST_LINES:
            lines.append(f"- and {len(entries) - MOST_LINES:,} more, which `strata diff` lists")
    write_bytes(report_file(kb, version.number), "\n".join([*lines, ""]).encode())


def _schema(old: Ontology, new: Ontology) -> Iterator[str]:
    was, now = ({view.name: view for view in side.types} for side in (old, new))
    yield from (f"{name}: new. {view.grain}" for name, view in now.items() if name not in was)
    yield from (f"{name}: gone" for name in was if name not in now)
    for name in sorted(was.keys() & now):
        yield from _columns(was[name], now[name])
    before, after = ({(one.from_type, one.to_type, one.on) for one in side.links} for side in (old, new))
    for verb, links in (("now links", after - before), ("no longer links", before - after)):
        yield from (
            f"{source}: {verb} to {target}" for source, target, _ in sorted(links) if source in was.keys() & now
        )


def _columns(old: ObjectType, new: ObjectType) -> Iterator[str]:
    was, now = ({one.name: one for one in view.properties} for view in (old, new))
    yield from (f"{new.name}.{name}: new, {one.data_type}" for name, one in now.items() if name not in was)
    yield from (f"{old.name}.{name}: gone" for name in was if name not in now)
    for name in (name for name in now if name in was):
        for trait in ("data_type", "unit", "additivity"):
            if (before := getattr(was[name], trait)) != (after := getattr(now[name], trait)):
                yield f"{new.name}.{name}: {trait.replace('_', ' ')} {before or 'none'} → {after or 'none'}"
    if old.key != new.key:
        yield f"{new.name}: key ({', '.join(old.key)}) → ({', '.join(new.key)})"


def _data(view: ObjectType, old: Contents | None, new: Contents) -> Iterator[str]:
    if old is None:
        yield f"{view.name}: {new.rows:,} rows"
    elif old.hash != new.hash:
        yield f"{view.name}: " + (f"{old.rows:,} → {new.rows:,} rows" if old.rows != new.rows else "its rows changed")
        for one in view.properties:
            adds_up = view.of is None and one.additivity == "additive" and len(new.slices.get(one.name, ())) == 1
            if adds_up and old.sums.get(one.name) not in (None, new.sums[one.name]):
                yield f"{view.name}.{one.name}: sum {old.sums[one.name]} → {new.sums[one.name]}"
