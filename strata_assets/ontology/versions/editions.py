"""Keeps the shape that a type had before each breaking change, and the map that fills it from today's types."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from strata_assets.ontology.records import ObjectType, Ontology, Property
from strata_assets.ontology.versions.records import Edition, OldColumn
from strata_resources.sql_text import NUMERIC

MOST_EDITIONS = 3
"""Old shapes kept for each type. Each is a table that dbt builds."""


def next_editions(editions: Iterable[Edition], old: Ontology, new: Ontology) -> tuple[Edition, ...]:
    before, now = ({view.name: view for view in ontology.types} for ontology in (old, new))
    successors = _successors(old, new)
    by_name: dict[str, list[Edition]] = defaultdict(list)
    for edition in editions:
        by_name[edition.name].append(edition)
    for name in now.keys() - before:  # a type that comes back in its last shape is that version again
        if by_name[name] and not _is_breaking(by_name[name][-1].columns, now[name]):
            by_name[name].pop()
    for view in old.types:
        if view.name not in now or _is_breaking(view.properties, now[view.name]):
            number = max((edition.number for edition in by_name[view.name]), default=0) + 1
            columns = tuple(OldColumn(one.name, one.data_type, one.name) for one in view.properties)
            by_name[view.name].append(Edition(name=view.name, number=number, columns=columns, successor=view.name))
    return tuple(
        _returned(edition, now[name])
        if name in now and edition.successor != name
        else _carried(edition, before.get(edition.successor or ""), successors.get(edition.successor or ""))
        for name in sorted(by_name)
        for edition in by_name[name][-MOST_EDITIONS:]
    )


def _is_breaking(old: Iterable[Property | OldColumn], new: ObjectType) -> bool:
    """A column that only gains digits breaks nothing, and an old version that kept its type would round it."""
    now = {one.name: _kind(one.data_type) for one in new.properties}
    return any(now.get(one.name) != _kind(one.data_type) for one in old)


def _kind(data_type: str) -> str:
    return "number" if data_type.startswith(NUMERIC) else data_type


def _successors(old: Ontology, new: Ontology) -> dict[str, ObjectType]:
    """For each old type, the one of its name, else the one of its kind that took most of its tables."""
    now = {view.name: view for view in new.types}
    holders: dict[tuple[str, bool, str], list[str]] = defaultdict(list)
    for view in new.types:
        for part in _parts(view):
            holders[part].append(view.name)
    successors = {}
    for view in old.types:
        takers = Counter(name for part in _parts(view) for name in holders.get(part, ()))
        if view.name in now or takers:
            successors[view.name] = now.get(view.name) or now[max(sorted(takers), key=takers.__getitem__)]
    return successors


def _parts(view: ObjectType) -> list[tuple[str, bool, str]]:
    """One table feeds several dimensions, so a dimension is known by its members' columns."""
    if view.kind == "dimension":
        parts = [member for one in view.properties if one.name in view.key for member in one.lineage]
    else:
        parts = [table for backing in view.backings for table in backing.tables]
    return [(view.kind, view.holds_totals, part) for part in parts]


def _carried(edition: Edition, was: ObjectType | None, successor: ObjectType | None) -> Edition:
    if was is None or successor is None:
        return replace(edition, successor=None, columns=tuple(replace(one, now=None) for one in edition.columns))
    heirs = _heirs(was, successor)
    columns = tuple(_reading(one, heirs.get(one.now or ""), successor) for one in edition.columns)
    families = edition.families
    if successor.name != was.name and not families and was.kind != "dimension":
        families = tuple(sorted({family for backing in was.backings for family in backing.families}))
    return replace(edition, successor=successor.name, columns=columns, families=families)


def _returned(edition: Edition, view: ObjectType) -> Edition:
    """A type that had gone is back under its name."""
    columns = tuple(_reading(one, one.name, view) for one in edition.columns)
    return replace(edition, successor=view.name, columns=columns, families=())


def _heirs(was: ObjectType, successor: ObjectType) -> dict[str, str]:
    """Where each column went. A measure that changed its unit has no heir, since its numbers would mislead."""
    by_member = {member: one for one in successor.properties if not one.of for member in one.lineage}
    by_name = {one.name: one for one in successor.properties}
    heirs = {}
    for one in was.properties:
        by_meaning = next((by_member[member] for member in one.lineage if member in by_member and not one.of), None)
        named = by_name.get(one.name)
        heir = (named or by_meaning) if was.name == successor.name else (by_meaning or named)
        if heir and one.unit in (None, heir.unit):
            heirs[one.name] = heir.name
    return heirs


def _reading(column: OldColumn, name: str | None, successor: ObjectType) -> OldColumn:
    data_type = next((one.data_type for one in successor.properties if one.name == name), None)
    if data_type is None:
        return replace(column, now=None)
    return OldColumn(column.name, data_type if _kind(data_type) == _kind(column.data_type) else column.data_type, name)
