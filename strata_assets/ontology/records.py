"""The data model: what users see of the ontology."""

from typing import Literal

import msgspec

from strata_assets.profiles.records import Additivity


class Property(msgspec.Struct, kw_only=True, omit_defaults=True):
    name: str
    data_type: str  # DuckDB's: VARCHAR, BIGINT, DECIMAL(38, 4), DATE, BOOLEAN
    semantic_type: str
    role: Literal["dimension", "time", "measure", "attribute", "unit", "qualifier", "system"]
    description: str
    unit: str | None = None
    additivity: Additivity = "none"
    printed_as: tuple[str, ...] = ()  # every name that it was printed under
    match_id: str | None = None
    of: str | None = None  # the measure that a qualifier, limit or unit column belongs to
    lineage: tuple[str, ...] = ()  # what it means: the "family/column" of each member. The name follows these.
    named_by_person: bool = False


class Backing(msgspec.Struct, kw_only=True):
    """A typed table, `typed.<name>` in the warehouse. It feeds one object type, with its totals and history."""

    name: str
    families: tuple[str, ...]  # families of one layout share a table, since a tiny table costs DuckDB a whole block
    columns: dict[str, str]  # its column -> the property. It has model.BOOKKEEPING's columns too.
    tables: tuple[str, ...]  # ids of the raw tables in it


class ObjectType(msgspec.Struct, kw_only=True, omit_defaults=True):
    name: str
    kind: Literal["facts", "listing", "dimension", "totals", "history"]
    description: str
    grain: str  # "One row per site and month."
    key: tuple[str, ...]
    properties: tuple[Property, ...]  # every column of the view, in order
    backings: tuple[Backing, ...]
    of: str | None = None  # the type whose totals or history this is
    holds_totals: bool = False  # true for a type's totals, and for their history
    titles: tuple[str, ...] = ()  # the captions that it was printed under
    subjects: tuple[str, ...] = ()
    row_count: int = 0


class LinkType(msgspec.Struct, kw_only=True):
    name: str
    from_type: str
    to_type: str
    on: tuple[tuple[str, str], ...]  # a property of from_type, and of to_type
    cardinality: Literal["many_to_one", "one_to_one"]  # measured on the data


class Ontology(msgspec.Struct, kw_only=True):
    types: tuple[ObjectType, ...] = ()
    links: tuple[LinkType, ...] = ()
    retired: dict[str, tuple[str, ...]] = {}
    """The lineage of each "type" or "type.property" that was once published, so that its name gains no new meaning."""

    def staged_types(self) -> list[ObjectType]:
        """The types that own backings. Each comes with the columns that only its totals have, after its own."""
        totals = {one.of: one.properties for one in self.types if one.kind == "totals"}
        staged = []
        for one in self.types:
            if one.of is None:
                own = {column.name for column in one.properties}
                others = (column for column in totals.get(one.name, ()) if column.name not in own)
                staged.append(msgspec.structs.replace(one, properties=(*one.properties, *others)))
        return staged
