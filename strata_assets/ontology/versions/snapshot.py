"""A model whose views can be queried before any warehouse holds it."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import pyarrow as pa

from strata_assets.ontology.records import Backing, ObjectType, Ontology
from strata_assets.ontology.sql import staging_select, stagings, type_select
from strata_assets.ontology.versions.archive import load_relation
from strata_assets.ontology.versions.views import Database, registered, typed_name
from strata_resources.files import digest
from strata_resources.store import KnowledgeBase


class Snapshot:
    """`files` names each relation's file in the archive. `tables` are those that are in memory already."""

    def __init__(
        self,
        kb: KnowledgeBase,
        db: Database,
        ontology: Ontology,
        files: Mapping[str, str],
        tables: Mapping[str, pa.Table] | None = None,
    ) -> None:
        self.kb, self.db, self.ontology, self.files = kb, db, ontology, dict(sorted(files.items()))
        self.types = {one.name: one for one in ontology.types}
        self._tables = dict(tables or {})
        self._rows: dict[str, pa.Table] = {}

    def under(self, ontology: Ontology) -> Snapshot:
        return Snapshot(self.kb, self.db, ontology, self.files, self._tables)

    def relation(self, name: str) -> pa.Table:
        if name not in self._tables:
            self._tables[name] = load_relation(self.kb, self.files[name])
        return self._tables[name]

    def rows(self, name: str) -> pa.Table:
        """What the type's view gives."""
        if name not in self._rows:
            view = self.types[name]
            sources = {f"typed_{backing.name}": self.relation(typed_name(backing)) for backing in view.backings}
            select = type_select(view, self._staged)
            with registered(self.db, sources):
                self._rows[name] = self.db.sql(select).to_arrow_table()
        return self._rows[name]

    def _staged(self, backing: Backing) -> str:
        return f"({staging_select(self._owners[backing.name], backing, f'typed_{backing.name}')})"

    def documents_of(self, name: str) -> set[str]:
        typed = (self.relation(typed_name(backing)) for backing in self.types[name].backings)
        return {document for table in typed for document in table["_source_document"].unique().to_pylist()}

    @cached_property
    def _owners(self) -> dict[str, ObjectType]:
        """For each backing, the type that stages it. Totals and histories read their type's staging."""
        return {backing.name: owner for owner, backing in stagings(self.ontology)}

    @cached_property
    def inputs(self) -> dict[str, str]:
        """For each type, a hash of all that its view reads."""
        return {
            name: digest(view, [self.files.get(typed_name(backing)) for backing in view.backings])[:32]
            for name, view in self.types.items()
        }

    def differing(self, other: Snapshot) -> Iterator[ObjectType]:
        """The types that `other` lacks or fills differently."""
        return (view for name, view in self.types.items() if other.inputs.get(name) != self.inputs[name])
