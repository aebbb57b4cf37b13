"""The generated dbt project. dbt is slow to start, so one project is built, with every hard case in it."""

import json
from decimal import Decimal
from types import SimpleNamespace

import duckdb
import pytest
import yaml
from msgspec.structs import replace

from strata_assets.release.dbt import project_files
from tests.profiled import document, table
from tests.release.building import HOSTILE, Nightly, dbt, hostile, readings
from tests.release.test_transitions import APART, merge


def stock(year, north):
    """Balances in two units, with a forecast: nothing here may be added up blindly."""
    rows = f"North | {year} | | {north} kg // South | {year} | | 1 kg // West | {year} | | 9 l"
    text = f"@site | year | basis | held // {rows} // North | {year} | forecast | 500 kg"
    profiled = document(f"stock-{year}.pdf", table(text, "Stock", cluster="stock"))
    columns = profiled.profiles[0].columns
    columns[-1] = replace(columns[-1], additivity="over_members")
    return profiled


DOCUMENTS = [*APART, hostile(2020), hostile(2021), stock(2020, 30), stock(2021, 40)]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """After a breaking change, so that `readings` has two versions."""
    night = Nightly(tmp_path_factory.mktemp("dbt") / "it's a kb")
    night.run(*DOCUMENTS)
    night.version = night.run(*DOCUMENTS, rematch=merge)
    night.log = dbt(night.kb.dbt_project, "build")
    with duckdb.connect(night.kb.dbt_project / "marts.duckdb", read_only=True) as night.marts:
        yield night


def test_every_mart_has_its_views_rows_without_the_warehouse(built):
    assert "WARN=0 ERROR=0 SKIP=0" in built.log
    assert "deprecat" not in built.log.lower()
    for name in built.version.contents:
        query = f'from "{name}" order by _row_id'
        assert built.marts.sql(query).fetchall() == built(query) != []
    assert built.marts.sql("select count(*) from strata_provenance").fetchall() == built(
        "select count(*) from provenance.cells"
    )


def test_a_breaking_change_keeps_the_old_version(built):
    assert built.marts.sql("select sum(volume), sum(flow) from readings_v1").fetchall() == [(46, 46)]


def test_printed_text_stays_text(built):
    manifest = json.loads((built.kb.dbt_project / "target/manifest.json").read_text())
    described = json.dumps([node.get("columns") for node in manifest["nodes"].values()])
    assert "&#123;&#123; 6*7 &#125;&#125;" in described
    assert "<script>" not in described
    [name] = (name for name in built.version.contents if "select" in name)
    assert {row[1] for row in built.marts.sql(f'select * from "{name}"').fetchall()} == set(HOSTILE)


def test_metrics_obey_how_each_measure_adds(built):
    from metricflow.engine.metricflow_engine import MetricFlowEngine, MetricFlowQueryRequest
    from metricflow.protocols.sql_client import SqlEngine
    from metricflow.sql.render.duckdb_renderer import DuckDbSqlPlanRenderer
    from metricflow_semantics.model.dbt_manifest_parser import parse_manifest_from_dbt_generated_manifest
    from metricflow_semantics.model.semantic_manifest_lookup import SemanticManifestLookup

    text = (built.kb.dbt_project / "target/semantic_manifest.json").read_text()
    client = SimpleNamespace(sql_engine_type=SqlEngine.DUCKDB, sql_plan_renderer=DuckDbSqlPlanRenderer())
    engine = MetricFlowEngine(SemanticManifestLookup(parse_manifest_from_dbt_generated_manifest(text)), client)

    def metric(name):
        explained = engine.explain(MetricFlowQueryRequest.create(metric_names=[name]))
        return built.marts.sql(explained.sql_statement.sql).fetchall()[0][0]

    [measure] = built.version.contents["readings"].sums
    assert [(metric(f"readings_{measure}_per_year"),)] == built(f"select sum({measure}) from readings")
    assert metric("stock_held_in_kg_per_year") == Decimal(41)
    assert metric("stock_held_in_kg_per_year_forecast") == Decimal(500)
    assert all(metric(one["name"]) for one in json.loads(text)["metrics"])


def test_another_project_installs_it_and_still_builds_after_a_breaking_change(night, tmp_path):
    night.run(*APART)
    team = tmp_path / "team"
    (team / "models").mkdir(parents=True)
    (team / "models/mine.sql").write_text(
        "select sum(volume) as v, sum(flow) as f from {{ ref('strata', 'readings', v=1) }}"
    )
    attach = [{"path": str(night.kb.warehouse), "alias": "warehouse", "read_only": True}]
    output = {"type": "duckdb", "path": "team.duckdb", "attach": attach}
    for name, content in {
        "dbt_project.yml": {"name": "team", "profile": "team", "flags": {"send_anonymous_usage_stats": False}},
        "profiles.yml": {"team": {"target": "dev", "outputs": {"dev": output}}},
        "packages.yml": {"packages": [{"local": str(night.kb.dbt_project)}]},
    }.items():
        (team / name).write_text(yaml.safe_dump(content))
    dbt(team, "deps")
    night.run(*APART, rematch=merge)
    dbt(team, "build", "--select", "+mine", "--indirect-selection", "cautious")
    with duckdb.connect(team / "team.duckdb") as db:
        assert db.sql("from mine").fetchall() == [(46, 46)]


def test_one_more_report_changes_no_file_and_a_users_files_are_left_alone(night):
    years = [readings(year) for year in (2021, 2022, 2023)]
    first = night.run(*years[:2])
    project = night.kb.dbt_project
    theirs = {"models/marts/mine.sql": "select 1", "profiles.yml": "# mine", "models/marts/wells.sql": "select 2"}
    theirs["dbt_project.yml"] = (project / "dbt_project.yml").read_text() + "# and my settings\n"
    for path, text in theirs.items():
        (project / path).write_text(text)
    assert project_files(night.run(*years)) == project_files(first)

    wells = document("wells.pdf", table("@well | depth // A | 1 // B | 2", "Wells", cluster="w"), subject="Other")
    night.run(*years, wells)
    assert (project / "models/marts/wells.yml").exists()
    night.run(wells)
    assert not list(project.glob("models/staging/stg_main_*"))
    assert {path: (project / path).read_text() for path in theirs} == theirs
    assert not [file for file in project.rglob("*.*") if str(night.root) in file.read_text()]
