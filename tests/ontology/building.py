"""Profiles and matches from a few lines of text, and the model's views in DuckDB."""

import datetime as dt
import re
from collections import defaultdict
from decimal import Decimal

import duckdb

from strata_assets.matches.records import Cluster, Matches, MatchGroup, Member, Transformation
from strata_assets.ontology.records import Ontology
from strata_assets.ontology.sql import staging_select, stagings, type_select
from strata_assets.ontology.synthesis import synthesize
from strata_assets.profiles.context.records import Issue, Period
from strata_assets.profiles.records import Column, DocumentProfile, Ledger, Profile, Reading, Row, Source, Value
from strata_resources.files import digest

UNHEADED = ("section", "summary", "position")
KINDS = {"site": "location", "ref": "identifier"}
ROLES = {"@": "label", "~": "attribute"}


def table(text, title="Readings", shape="crosstab", cluster="main", section=()):
    """`@site` is a label, `~note` an attribute, `loc=site` is matched as site, and `lead [ppb]` has a unit.

    A column called `year` gives periods, one called `basis` the basis, and a row that opens with `*` is a total.
    """
    lines = [[cell.strip() for cell in line.split("|")] for line in re.split(r"\n| // ", text.strip())]
    return {"lines": lines, "title": title, "shape": shape, "cluster": cluster, "section": section}


def document(name, *tables, date=None, subject="Aqua Valley", subject_from="printed", title="Report"):
    issue = Issue(subject=subject, subject_from=subject_from, title=title, date=date and dt.date.fromisoformat(date))
    profiles = [_profile(name, number, **one) for number, one in enumerate(tables, 1)]
    return DocumentProfile(document=name, issue=issue, profiles=profiles)


def _profile(name, page, lines, title, shape, cluster, section):
    sources = []

    def source(text, role):
        sources.append(Source(text=text, page=page, box=(0, len(sources), 9, len(sources) + 1), role=role))
        return len(sources) - 1

    header, *body = lines
    ats = [at for at, text in enumerate(header) if text not in ("year", "basis")]
    columns = [_column(header[at], source(header[at], "header")) for at in ats]
    rows = []
    for line in body:
        cells = dict(zip(header, [line[0].removeprefix("*"), *line[1:]], strict=True))
        values = [_value(cells[header[at]], column, source) for at, column in zip(ats, columns, strict=True)]
        rows.append(Row(values, _year(cells.get("year")), cells.get("basis") or None, line[0].startswith("*")))
    return Profile(
        table_id=f"{name}/p{page}-t1",
        document=name,
        family=f"{cluster}_{digest(title, header)[:6]}",
        title=title,
        section=section,
        shape=shape,
        columns=columns,
        rows=rows,
        sources=sources,
        readings=[Reading()],
        set_aside=[],
        ledger=Ledger(),
    )


def _year(text):
    year = int(text or 0)
    return (
        Period(label=text, year=year, length="year", start=dt.date(year, 1, 1), end=dt.date(year, 12, 31))
        if year
        else None
    )


def _column(text, header):
    mark, name, unit = re.fullmatch(r"([@~]?)(.*?)(?: \[(.*)\])?", text).groups()
    printed = name.partition("=")[0]
    return Column(
        key=name,
        printed="" if name in UNHEADED else printed,
        path=() if name in UNHEADED else (printed,),
        role=ROLES.get(mark, "measure"),
        origin="column",
        data_type="date" if printed == "date" else "text" if mark else "decimal",
        semantic_type=KINDS.get(name.rpartition("=")[2], "category" if mark else "count"),
        unit=unit,
        additivity="none" if mark else "additive",
        headers=(header,),
    )


def _value(text, column, source):
    if not text:
        return None
    at, parents = source(text, "label" if column.role == "label" else "value"), column.headers
    if column.role != "measure":
        return Value(at, text=text, parents=parents)
    if text in ("ND", "n/a", "-") or text.startswith("<"):
        limit = Decimal(text[1:]) if text.startswith("<") else None
        return Value(at, qualifier=text if limit is None else "<", limit=limit, parents=parents)
    number, _, unit = text.partition(" ")
    return Value(at, Decimal(number).normalize(), unit=unit or column.unit, parents=parents)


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
