"""Holds back the types that a faulty change touches, as they were published, and lets the rest go ahead."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from strata_assets.matches.partition import Partition
from strata_assets.ontology.model import SCHEMAS
from strata_assets.ontology.records import ObjectType, Ontology
from strata_assets.ontology.versions.archive import store_relation
from strata_assets.ontology.versions.snapshot import Snapshot
from strata_assets.ontology.versions.views import among, typed_name

BY_TYPE = ("provenance.cells", "catalog.labels", "catalog.conflicts", "catalog.accounts")
"""The relations whose rows belong to a type, and are held back with it."""


def entangled(old: Snapshot, new: Snapshot, names: Iterable[str]) -> list[tuple[str, ...]]:
    """These types, each with all that share rows with it. To hold one and publish another would count a fact twice."""
    partition: Partition[tuple[str, str]] = Partition()
    for view in (*old.ontology.types, *new.ontology.types):
        for backing in view.backings:
            partition.join(("type", view.name), ("typed", backing.name))
            for table in backing.tables if backing.families else ():  # a made dimension only cites its tables
                partition.join(("type", view.name), ("table", table))
    groups = (partition.group(("type", name)) for name in names)
    return sorted({tuple(sorted(name for kind, name in group if kind == "type")) for group in groups})


def hold(old: Snapshot, new: Snapshot, held: set[str], removed: frozenset[str]) -> Snapshot:
    """`new`, but for the `held` types, which are `old`'s less the rows of removed documents."""
    kept = [view for view in old.ontology.types if view.name in held]
    tables = {typed: _without(old.relation(typed), "_source_document", removed) for typed in _typed(kept)}
    for name in BY_TYPE:
        was, now = (side.relation(name).cast(SCHEMAS[name]) for side in (old, new))
        was = _without(was.filter(among(was["object_type"], held)), "document", removed)
        tables[name] = pa.concat_tables([was, _without(now, "object_type", held)])
    dropped = _typed(view for view in new.ontology.types if view.name in held)
    files = {name: file for name, file in new.files.items() if name not in dropped}
    files |= {name: store_relation(new.kb, table) for name, table in tables.items()}
    types = sorted([*kept, *(view for view in new.ontology.types if view.name not in held)], key=lambda one: one.name)
    links = [link for link in old.ontology.links if link.from_type in held]
    links += [link for link in new.ontology.links if link.from_type not in held]
    retired = {name: lineage for name, lineage in new.ontology.retired.items() if name.partition(".")[0] not in held}
    ontology = Ontology(types=tuple(types), links=tuple(links), retired=old.ontology.retired | retired)
    mixed = Snapshot(new.kb, new.db, ontology, files, tables)
    counted = (replace(one, row_count=mixed.rows(one.name).num_rows) if one.name in held else one for one in types)
    return mixed.under(replace(ontology, types=tuple(counted)))


def _typed(types: Iterable[ObjectType]) -> set[str]:
    return {typed_name(backing) for view in types for backing in view.backings}


def _without(rows: pa.Table, column: str, values: Iterable[str]) -> pa.Table:
    return rows.filter(pc.invert(among(rows[column], values))) if column in rows.column_names else rows
