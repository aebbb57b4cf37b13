import json
import random
import re

import duckdb
import pytest

from strata.asking import Asker, Limits, Refusal
from strata.asking.guard import Guard
from strata_assets.ontology.records import LinkType, ObjectType, Ontology, Property


def view(name, *columns):
    properties = tuple(
        Property(name=one, data_type="VARCHAR", semantic_type="", role="dimension", description="") for one in columns
    )
    return ObjectType(name=name, kind="facts", description="", grain="", key=(), properties=properties, backings=())


VIEWS = {"readings": ("site", "year", "ph"), "sites": ("site", "district"), "districts": ("district", "mayor")}
GUARD = Guard(
    Ontology(
        types=tuple(view(name, *columns) for name, columns in VIEWS.items()),
        links=tuple(
            LinkType(name=key, from_type=start, to_type=end, on=((key, key),), cardinality="many_to_one")
            for start, end, key in [("readings", "sites", "site"), ("sites", "districts", "district")]
        ),
    )
)
LINKED = "readings r join sites s on r.site = s.site"

ALLOWED = f"""
select * from readings
FROM "ONTOLOGY"."Readings" SELECT site;
select ph from warehouse.ontology.readings -- from catalog.documents
select site, avg(ph) as mean from readings where year > 1 group by all having count(*) > 0 order by mean limit 2
select district, max(ph) from {LINKED} group by 1
select mayor from readings join sites using (site) left join districts using (district)
select ph from {LINKED} and s.district = 'x'
with a as (select site as place, sum(ph) t from readings group by 1) select t from a join sites on sites.site = a.place
with readings as (select * from sites) select district from readings
select ph from readings where ph > (select avg(ph) from readings) and site in (select site from sites)
select district from sites s where exists (select 1 from readings r where r.site = s.site)
select site from readings union select site from sites order by 1
select ph - lag(ph) over (partition by site order by year) from readings qualify row_number() over () < 3
select 'read_csv(''x''); drop table y' as text, cast(ph as decimal(9, 2)) from readings
""".strip().splitlines()

REFUSED = f"""
 -> Exactly one SELECT
select 1 -> must read a view
select * from readings; select * from sites -> Exactly one SELECT
delete from readings -> Exactly one SELECT
pragma version -> Exactly one SELECT
describe readings -> Exactly one SELECT
set threads = 1 -> Exactly one SELECT
select * from catalog.documents -> not a view
select * from memory.ontology.readings -> not a view
select * from duckdb_tables -> not a view
select * from 'notes.csv' -> not a view
select * from "notes.csv" -> not a view
select * from read_csv('notes.csv') -> Not allowed
select * from query('from catalog.documents') -> Not allowed
select * from readings, unnest([1]) -> Not allowed
select * into copied from readings -> Not allowed
select current_setting('threads') from readings -> Not allowed
select 'threads'.current_setting() from readings -> Not allowed
select current_user from readings -> Not allowed
select nothing from readings -> could not be read
select (select max(document) from catalog.documents) from readings -> not a view
select * from readings where site in duckdb_tables -> Not allowed
select * from (describe readings) -> Not allowed
with a as (delete from readings returning *) select * from a -> Not allowed
with a as (copy readings to 'out.csv') select * from readings ->
with recursive a as (select ph from readings union all select ph from a) select * from a -> Not allowed
with a as (select * from duckdb_tables), duckdb_tables as (select * from readings) select * from a -> not a view
with duckdb_tables as (select * from duckdb_tables) select * from duckdb_tables, readings -> not a view
select * from (with duckdb_tables as (select * from sites) select 1) union all from duckdb_tables -> not a view
select * from readings, sites -> link type
select * from readings cross join sites -> link type
select * from readings natural join sites -> Not allowed
select * from readings r join sites s on r.site = s.district -> link type
select * from {LINKED} or true -> link type
select * from {LINKED} join districts d on r.site = s.site -> link type
select * from readings a join readings b on a.site = b.site -> link type
select * from readings r(year, site) join sites s on r.site = s.site -> Not allowed
select * from (select year as site from readings) r join sites s on r.site = s.site -> link type
select (select max(mayor) from districts d where d.mayor > r.site) from readings r -> link type
select 1 from {LINKED} join sites a using (site) join sites b using (site) join sites c using (site) -> At most 3
select {"(" * 500}ph{")" * 500} from readings -> recursion depth
select ph{" + 1" * 500} from readings -> too deeply
select '{"x" * 20_000}' from readings -> longer than
""".strip("\n").splitlines()


@pytest.fixture(scope="module")
def db():
    """Whatever lies outside the ontology holds the word `secret`."""
    with duckdb.connect(config={"enable_external_access": False}) as db:
        db.execute("create schema ontology; create schema catalog")
        db.execute("create table ontology.readings as select 'a' as site, 2024 as year, 7 as ph")
        db.execute("create table ontology.sites as select 'a' as site, 'b' as district")
        db.execute("create table ontology.districts as select 'b' as district, 'c' as mayor")
        for name in ("catalog.documents", "main.a", "main.readings", "main.kept"):
            db.execute(f"create table {name} as select 'secret' as site, 'secret' as ph, 'secret' as document")
        yield db


@pytest.mark.parametrize("sql", ALLOWED)
def test_a_select_over_the_ontology_passes_and_runs(sql, db):
    assert "secret" not in str(db.execute(GUARD.check(sql).sql).fetchall())


@pytest.mark.parametrize("case", REFUSED, ids=lambda case: case[:70])
def test_anything_else_is_refused_with_its_reason(case):
    sql, _, reason = case.rpartition(" ->")
    with pytest.raises(Refusal, match=reason.strip() or None):
        GUARD.check(sql)


def test_a_step_named_with_a_look_alike_letter_hides_no_table(db):
    query = GUARD.check('with "\N{KELVIN SIGN}ept" as (select * from readings) select site from kept')
    assert db.execute(query.sql).fetchall() == [("a",)]


def nodes(tree):
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from nodes(child)


@pytest.mark.parametrize("seed", range(3))
def test_whatever_passes_is_one_select_over_the_ontology_to_duckdb_too(seed, db):
    """Splices the cases above together. DuckDB's own parser is the reference."""
    draw = random.Random(seed)
    cases = [re.findall(r"'[^']*'|[\w.]+|\S", case.partition(" ->")[0]) for case in ALLOWED + REFUSED[1:-3]]
    noise = [*{token for case in cases for token in case}, "/*", "*/", "--", "\n", "$$", "'", '"', "\\", "e'", "\xa0"]
    noise.sort()
    passed = 0
    for _ in range(1200):
        tokens = list(draw.choice(cases[: len(ALLOWED)] if draw.random() < 0.7 else cases))
        at, other = draw.randrange(len(tokens)), draw.choice(cases)
        piece = draw.choice([[draw.choice(noise)], other[draw.randrange(len(other)) :], ["(", *other, ")"], []])
        tokens[at : at + draw.choice([0, 1, 1, 99])] = piece
        try:
            sql = GUARD.check(" ".join(tokens)).sql
        except Refusal:
            continue
        passed += 1
        parsed = json.loads(db.execute("select json_serialize_sql(?)", [sql]).fetchall()[0][0])
        if parsed["error"]:
            assert parsed["error_type"] == "parser", sql
            continue
        assert len(parsed["statements"]) == 1, sql
        steps = {one["key"].lower() for node in nodes(parsed) for one in node.get("cte_map", {}).get("map", [])}
        for table in (
            node for node in nodes(parsed) if node.get("type") in ("BASE_TABLE", "TABLE_FUNCTION", "SHOW_REF")
        ):
            name = table.get("table_name", "").lower()
            assert name in (VIEWS if table.get("schema_name") == "ontology" else steps), sql
        try:
            assert "secret" not in str(db.execute(sql).fetchall()), sql
        except duckdb.Error as error:
            assert "secret" not in str(error), sql
    assert passed > 50


def test_the_connection_reaches_no_file_and_cannot_be_unlocked(demo, tmp_path):
    (tmp_path / "notes.csv").write_text("a\n1\n")
    for sql in (
        f"from '{tmp_path}/notes.csv'",
        f"copy (select 1) to '{tmp_path}/out.csv'",
        "set enable_external_access = true",
        "set memory_limit = '99GB'",
        "create table warehouse.main.added as select 1",
    ):
        with pytest.raises(Refusal):
            demo.release.run(sql)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.csv"]


def test_time_memory_and_rows_are_limited(demo_kb):
    with pytest.raises(Refusal, match=r"stopped after 0\.2 seconds"):
        Asker(demo_kb, limits=Limits(seconds=0.2)).release.run("select sum(hash(i)) from range(10000000000000) t(i)")
    with pytest.raises(Refusal, match="more than 50 MB"):
        Asker(demo_kb, limits=Limits(memory_mb=50)).release.run("select list(i) from range(50000000) t(i)")
    answer = Asker(demo_kb, limits=Limits(rows=2)).ask("list the sites")
    assert (len(answer.rows), answer.truncated, answer.notes) == (2, True, ["Only the first 2 rows are shown."])
