"""The whole pipeline, and the real multilingual model."""

from pathlib import Path

import dagster as dg
import pytest
from click.testing import CliRunner

import strata
from benchmarks.routing import read_captions, score
from strata.cli.schema import command
from strata_assets.ontology.declared.wording import Wording, parts
from strata_resources.embedder import Embedder
from strata_resources.settings.ontology import Governance
from tests.claude.server import serving
from tests.declared.building import Declaring
from tests.declared.yearbook import SCHEMA, SECTORS, YEARS, gdp, write_yearbook
from tests.pipeline.reports import on_instance, write_report

BILLION = 10**9


@pytest.fixture(scope="module")
def yearbook(tmp_path_factory):
    """The KB after a first run, and a second that adds nothing pending; and what the webhook heard."""
    folder = tmp_path_factory.mktemp("yearbook")
    with serving() as hook:
        hook.script = lambda _: (200, {})
        kb = Declaring(folder / "kb").declare(SCHEMA + PARCELS, settings=f'[operations]\nwebhook = "{hook.url}"')
        strata.run(write_yearbook(folder / "nien-giam.pdf"), kb.root)
        strata.run(write_report(folder / "post.pdf", 2021), kb.root)
    return kb, hook.heard


PARCELS = """
class Deliveries(BaseModel):
    topics: ClassVar = ["Deliveries by depot"]
    depot: str
    vans: int
"""


def test_a_vietnamese_yearbook_fills_a_model_that_was_declared_in_english(yearbook):
    kb, _ = yearbook
    rows = kb("SELECT year, sector_code, sector_name_vi, value, unit FROM ontology.gdp_by_sector ORDER BY ALL")
    assert rows == [
        (year, code, name, gdp(code, year) * BILLION, "VND")
        for year in YEARS
        for code, name in SECTORS.items()
        if code != "K9"
    ]
    assert kb("SELECT sum(value) FROM ontology.gdp_by_sector_totals") == [
        (sum(gdp(code, year) for code in SECTORS for year in YEARS) * BILLION,)
    ]


def test_every_field_leads_back_to_the_page(yearbook):
    kb, _ = yearbook
    cited = kb(
        """SELECT property, text, page FROM provenance.cells JOIN ontology.gdp_by_sector ON row_id = _row_id
           WHERE year = 2022 AND sector_code = 'B' AND (role = 'value' OR property <> 'value') AND x1 > x0"""
    )
    printed = {"year": "2022", "sector_code": "B", "sector_name_vi": "Khai khoáng", "value": "226.312,2"}
    assert set(cited) >= {(name, text, 1) for name, text in printed.items()}
    outcome = strata.verify(kb.root)
    assert (outcome.failures, outcome.recorded) == ([], 0)


def test_the_misprinted_rows_are_kept_with_their_error(yearbook):
    kb, _ = yearbook
    assert kb("SELECT error[:11], page, count(*) FROM overflow.invalid_records GROUP BY ALL") == [("sector_code", 1, 3)]
    assert kb("SELECT sum(value) FROM overflow.facts WHERE candidate = 'gdp_by_sector'") == [
        (sum(gdp("K9", year) for year in YEARS) * BILLION,)
    ]


def test_its_other_tables_are_pending_and_still_induced(yearbook):
    kb, _ = yearbook
    pending = "SELECT table_id, published > 0 FROM catalog.pending_schemas JOIN catalog.accounts USING (table_id)"
    assert sorted(kb(pending)) == [(f"nien-giam.pdf/p{page}-t1", True) for page in (2, 3, 4)]
    assert "phân theo tỉnh" in CliRunner().invoke(command, ["suggest", "--kb", str(kb.root)]).output
    assert CliRunner().invoke(command, ["pending", "--kb", str(kb.root)]).exit_code == 0


def test_the_administrator_is_told_once(yearbook):
    kb, heard = yearbook
    assert [one["text"].count("nien-giam.pdf") for one in heard if one["event"] == "pending_schema"] == [3]
    with on_instance(kb.root) as launcher:
        key = dg.AssetCheckKey(dg.AssetKey("ontology_version"), "schemas_defined")
        history = launcher.instance.event_log_storage.get_asset_check_execution_history(key, limit=10)
    evaluations = [one.evaluation for one in history if isinstance(one.evaluation, dg.AssetCheckEvaluation)]
    assert sorted((one.partition, one.passed) for one in evaluations) == [("v1", False), ("v2", True)]


@pytest.mark.parametrize(("half", "fewest"), [("tuned", 23), ("unseen", 8)])
def test_no_look_alike_is_routed(tmp_path, half, fewest):
    wording = Wording(Embedder(Governance().router_model, tmp_path))
    topics = read_captions(Path(__file__).with_name("captions.txt"))[half]
    wording.learn(part for own in topics.values() for _, caption in own for part in parts(caption))
    routed, _, misrouted = score(topics, wording)
    assert misrouted == []
    assert len(routed) >= fewest
