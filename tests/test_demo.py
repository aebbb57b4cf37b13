"""The demo, and the dbt project in the repository, which is the demo's."""

import shutil
from pathlib import Path

import strata
from strata.aqua_valley import column_sums

PROJECT = Path(__file__).parents[1] / "dbt_ontology"


def test_each_column_sums_to_what_the_generator_wrote(demo_kb):
    measures = [
        (view, one)
        for view in strata.model(demo_kb).types
        if not view.of
        for one in view.properties
        if one.role == "measure"
    ]
    expected = column_sums()
    once = expected.pop("fluoride")
    for name, total in expected.items():
        [(view, column)] = [(view, one) for view, one in measures if one.name.startswith(name)]
        assert strata.sql(f"SELECT sum({column.name}) FROM {view.name}", demo_kb).rows == [(total,)]
    assert len(measures) == len(expected)
    assert strata.sql("SELECT sum(value) FROM overflow.facts", demo_kb).rows == [(once,)]


def test_turbidity_from_every_kind_of_report_is_one_column(demo_kb):
    [turbidity] = [
        one for view in strata.model(demo_kb).types for one in view.properties if one.name.startswith("turb")
    ]
    assert {"Turbidity (NTU)", "Turb. NTU", "Result"} <= set(turbidity.printed_as)


def test_the_repositorys_dbt_project_is_current(demo_kb, request):
    def files(folder):
        built = {"target", "logs", ".user.yml"}
        paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".duckdb")
        return {
            str(p.relative_to(folder)): p.read_text() for p in paths if built.isdisjoint(p.relative_to(folder).parts)
        }

    if request.config.getoption("--update-dbt-project"):
        shutil.rmtree(PROJECT, ignore_errors=True)
        shutil.copytree(demo_kb / "dbt_ontology", PROJECT)
    assert files(PROJECT) == files(demo_kb / "dbt_ontology")
