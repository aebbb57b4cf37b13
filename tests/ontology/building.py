"""Matches by column name, and the model's views in DuckDB."""

from collections import defaultdict
from decimal import Decimal

import duckdb

from strata_assets.matches.records import Cluster, Matches, MatchGroup, Member, Transformation
from strata_assets.ontology.records import Ontology
from strata_assets.ontology.sql import staging_select, stagings, type_select
from strata_assets.ontology.synthesis import synthesize
from strata_resources.files import digest


def matched(documents, spellings=None, factors=None):
    """Joins columns by name, and families by the cluster that their table named. `factors` is keyed by unit."""
    concepts, clusters = defaultdict(dict), defaultdict(set)
    for profile in (profile for one in documents for profile in one.profiles):
        clusters[profile.family.rpartition("_")[0]].add(profile.family)
        for column in profile.columns:
            concepts[column.key.rpartition("=")[2]][Member(profile.family, column.key)] = column.unit
    factors = factors or {}
    groups = [
        MatchGroup(
            key=digest(sorted(units)),
            name=name,
            members=tuple(sorted(units)),
            status="confirmed",
            confidence=1,
            evidence=(),
            transformations=tuple(
                Transformation(member=member, labels=spellings or {}, factor=Decimal(factors.get(units[member], 1)))
                for member in sorted(units)
            ),
            unit=min((unit for unit in units.values() if unit and unit not in factors), default=None),
        )
        for name, units in sorted(concepts.items())
    ]
    return Matches(
        groups=groups,
        clusters=[Cluster(families=tuple(sorted(families))) for _, families in sorted(clusters.items())],
        subjects={one.document: one.issue.subject for one in documents},
        queue=[],
    )


class Built:
    """A model, loaded as the release loads it. Loading checks what must hold of every model."""

    def __init__(self, *documents, previous=None, promotions=(), frozen=False, **matching):
        before = previous.ontology if previous else Ontology()
        self.model = synthesize(documents, matched(documents, **matching), before, frozenset(promotions), frozen)
        self.ontology = self.model.ontology
        self.types = {one.name: one for one in self.ontology.types}
        self.db = load(self.model)
        check(self.model, self.db)

    def __call__(self, sql):
        return self.db.execute(sql).fetchall()

    def columns(self, name):
        return [one.name for one in self.types[name].properties if one.role != "system"]


def load(model):
    db = duckdb.connect(config={"threads": 1})
    for schema in ("typed", "staging", "provenance", "overflow", "catalog"):
        db.execute(f"create schema {schema}")
    for name, relation in model.relations.items():
        db.register("relation", relation)
        db.execute(f"create table memory.{name} as from relation")
    for owner, backing in stagings(model.ontology):
        db.execute(f"create view staging.{backing.name} as {staging_select(owner, backing, f'typed.{backing.name}')}")
    for one in model.ontology.types:
        db.execute(f"create view {one.name} as {type_select(one, lambda backing: f'staging.{backing.name}')}")
    return db


def check(model, db):
    for one in model.ontology.types:
        rows = db.sql(f"from {one.name}").to_arrow_table()
        assert rows.column_names == [column.name for column in one.properties], one.name
        keys = set(zip(*(rows[name].to_pylist() for name in one.key), strict=True))
        assert len(rows) == one.row_count == len(keys) == len(set(rows["_row_id"].to_pylist())), one.name
        uncited = f"from provenance.cells c anti join {one.name} on c.row_id = _row_id where object_type = '{one.name}'"
        assert not db.execute(uncited).fetchall(), one.name
    for link in model.ontology.links:
        ((left, right),) = link.on
        joined = f"select count(*) from {link.from_type} a join {link.to_type} b on a.{left} = b.{right}"
        assert db.execute(joined).fetchall() == db.execute(f"select count(*) from {link.from_type}").fetchall()
    assert not db.execute("from catalog.accounts where facts <> published + totals + history + overflow").fetchall()
