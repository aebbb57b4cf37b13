"""sql, export, versions, diff and quarantine, as a user types them."""

import csv
import json

import openpyxl
import pyarrow.parquet as pq
import pytest
import rdflib
from click.testing import CliRunner

from strata import versioning
from strata.cli import main
from strata_resources.store import KnowledgeBase
from tests.release.building import HOSTILE, Nightly, hostile, readings
from tests.release.test_quality import STAFF
from tests.release.test_transitions import NEW, OLD, doubled, reprint, spoil


def strata(night, *arguments, code=0):
    result = CliRunner().invoke(main, [*map(str, arguments), "--kb", str(night.root)], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    night = Nightly(tmp_path_factory.mktemp("commands") / "kb")
    rest = [readings(2022, 0, 0), OLD, *STAFF, hostile(2020), hostile(2021)]
    night.run(*rest)
    more = [readings(year, more="lead | 0.5 | 0.25") for year in (2024, 2025)]
    version = night.run(*rest, *more, reprint("later.pdf", "2026-01-01", 15))
    [night.odd] = (name for name in version.contents if "select" in name)
    return night


@pytest.mark.parametrize(
    ("form", "printed"),
    [
        ("table", "site   lead\n-----  ----\nNorth   0.5\n"),
        ("csv", "site,lead\nNorth,0.5\n"),
        ("json", '[{"site":"North","lead":0.50}]\n'),
    ],
)
def test_sql_prints_each_format(grown, form, printed):
    query = "select site, lead from ontology.readings where period = '2024' and site = 'North'"
    assert strata(grown, "sql", query, "--format", form) == printed


@pytest.mark.parametrize(
    ("query", "error"),
    [
        ("drop view ontology.readings", "read-only"),
        ("copy readings to 'out.csv'", "disabled"),
        ("from reading", "readings"),
        (" ", "empty"),
    ],
)
def test_sql_changes_nothing_and_explains_its_errors(grown, query, error):
    assert error in strata(grown, "sql", query, code=1)


def test_exports_keep_text_as_text(grown, tmp_path):
    for form in ("parquet", "csv", "xlsx"):
        strata(grown, "export", grown.odd, "overflow.facts", "--format", form, "--to", tmp_path)
    assert pq.read_table(tmp_path / f"{grown.odd}.parquet").num_rows == 12
    assert set(pq.read_table(tmp_path / f"{grown.odd}.parquet")[1].to_pylist()) == set(HOSTILE)
    with (tmp_path / f"{grown.odd}.csv").open() as file:
        labels = {row[1] for row in list(csv.reader(file))[1:]}
    assert labels == {f"'{text}" if text[0] in "=-" else text for text in HOSTILE}
    cells = openpyxl.load_workbook(tmp_path / f"{grown.odd}.xlsx").active["B"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(text, "s") for text in HOSTILE}
    assert "Did you mean readings?" in strata(grown, "export", "reading", "--to", tmp_path, code=1)


def test_the_ontology_is_exported(grown, tmp_path):
    for form in ("turtle", "json", "mermaid"):
        strata(grown, "export", "--format", form, "--to", tmp_path)
    names = {one["name"] for one in json.loads((tmp_path / "ontology.json").read_text())["types"]}
    graph = rdflib.Graph().parse(tmp_path / "ontology.ttl")
    assert {str(graph.value(one, rdflib.RDFS.label)) for one in graph.subjects(None, rdflib.OWL.Class)} == names
    assert (None, rdflib.SKOS.altLabel, rdflib.Literal("{{ 6*7 }} <script>")) in graph
    assert '"readings" }o--|| "dim_site" : "site"' in (tmp_path / "ontology.mmd").read_text()


def test_diff_covers_schema_and_data(grown):
    printed = strata(grown, "diff")
    for line in (
        "later.pdf: added",
        "readings.lead: new, DECIMAL",
        "readings.volume: sum 30 → 41",
        "readings: 4 added, 0 removed",
        "North, 2023, year: 10 → 15",
        "readings.volume: 1 of its values, since a later issue revised them",
    ):
        assert line in printed
    assert "readings.lead: gone" in strata(grown, "diff", 2, 1)
    assert "It keeps: 1, 2." in strata(grown, "diff", 7, code=1)
    assert [one["published"] for one in json.loads(strata(grown, "versions", "--json"))["versions"]] == [False, True]


def test_rulings_are_written_beside_a_persons_comments(night, monkeypatch):
    def change(kb, edit):
        edit(kb if isinstance(kb, KnowledgeBase) else KnowledgeBase.open(kb))
        night.run(OLD, NEW)

    monkeypatch.setattr(versioning, "change", change)
    night.kb.governance_file.write_text("# ours\nFrozen = false\n")
    night.run(OLD)
    assert "is the first" in strata(night, "rollback", code=1)
    spoil(monkeypatch, doubled)
    [held] = night.run(OLD, NEW).transition.quarantines
    assert f"--accept {held.key}" in strata(night, "quarantine")
    assert f"It holds: {held.key}" in strata(night, "quarantine", "--drop", "nope", code=1)
    assert "Nothing is in quarantine" in strata(night, "quarantine", "--accept", held.key)
    strata(night, "freeze")
    strata(night, "rollback", 1)
    assert "Rolled back to version 1" in strata(night, "versions")
    assert night("select sum(volume) from readings") == [(30,)]
    assert (
        night.kb.governance_file.read_text()
        == f'# ours\nFrozen = true\naccepted = ["{held.key}"]\nrolled_back_to = 1\n'
    )
