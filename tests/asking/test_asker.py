import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from click.testing import CliRunner

from strata.aqua_valley import demo_facts
from strata.asking import Asker, Proposal
from strata.asking.nearest import Likeness
from strata.cli import main
from tests.asking.building import publish
from tests.profiled import document, table

TURBIDITY_2024 = [one for one in demo_facts() if one.measure == "turbidity" and one.period.startswith("2024")]
BY_SITE = "average turbidity by monitoring site in 2024"


@pytest.fixture(scope="module")
def visits(tmp_path_factory):
    """Each document prints one row, so the sources say which rows were used."""
    rows = {"a": "North | 2020 | 1", "b": "North | 2021 | 2", "c": "South | 2020 | 30", "d": "South | 2021 | 40"}
    documents = [document(name, table(f"@Site | year | Visits // {row}", "Calls")) for name, row in rows.items()]
    return Asker(publish(tmp_path_factory.mktemp("visits"), *documents))


@pytest.mark.parametrize(
    "case",
    """
    select visits from calls where site = 'North' -> ab
    select count(*) from calls where period_year = 2021 -> bd
    select * from calls order by visits desc limit 1 -> d
    select site, sum(visits) from calls group by all having sum(visits) > 9 -> cd
    select site, sum(visits) as total from calls group by 1 order by total limit 1 -> ab
    with t as (select site, max(visits) m from calls group by 1) select avg(m) from t where site = 'South' -> cd
    select visits from calls qualify row_number() over (partition by site order by visits) = 1 -> ac
    select visits - lag(visits) over (order by visits) from calls where site = 'North' order by 1 limit 1 -> ab
    select visits / (select sum(visits) from calls where site = 'South') from calls where visits = 1 -> acd
    select visits from calls where visits > (select avg(visits) from calls) -> cd
    select visits from calls where visits = 1 union all select visits from calls where visits = 40 -> ad
    select distinct site from calls where visits < 9 -> ab
    select visits from calls where false ->
    """.strip().splitlines(),
    ids=str.strip,
)
def test_sources_are_the_rows_that_contributed(case, visits):
    sql, _, expected = case.partition("->")
    answer = visits.ask_sql(sql)
    assert answer.status == "answered", answer.reason
    assert "".join(source.document for source in answer.sources) == expected.strip()


def test_the_demo_question_gives_three_sites_and_cites_each_pdf(demo):
    answer = demo.ask(BY_SITE)
    assert [row[0] for row in answer.rows] == ["Eastern Intake", "Northern Reservoir", "Southern Springs"]
    assert {one.document for one in answer.sources} == {name for one in TURBIDITY_2024 for name in one.documents}


def test_the_values_behind_one_row_of_an_aggregate_are_listed_with_their_boxes(demo):
    sql = demo.ask(BY_SITE).sql
    cells = demo.values(sql, row=1)
    printed = [
        (name, one.value) for one in TURBIDITY_2024 if one.member == "Northern Reservoir" for name in one.documents
    ]
    assert sorted((cell.document, Decimal(cell.text)) for cell in cells) == sorted(printed)
    assert all(cell.x0 < cell.x1 and cell.top < cell.bottom for cell in cells)
    assert demo.values(sql, row=1, limit=2, offset=3) == cells[3:5]


def test_a_refusal_says_what_it_could_not_place_and_offers_the_nearest(demo):
    answer = demo.ask("What is our employee churn rate?")
    assert (answer.status, answer.unplaced) == ("no_matching_model", ["employee churn rate"])
    assert answer.nearest
    assert "turbidity_ntu" in demo.ask("average turbidty in 2024").nearest[0]
    assert "Eastern Intake" in demo.ask("average turbidity at Estern Intake").nearest[0]


def test_a_shortened_name_or_a_like_one_is_offered_and_not_answered(demo, monkeypatch):
    monkeypatch.setattr(Likeness, "cosines", lambda self, text, others: [float("hardness" in one) for one in others])
    for question, offer in [("average chlorine in 2025", "chlorine_residual"), ("average limescale", "hardness")]:
        answer = demo.ask(question)
        assert answer.status == "no_matching_model"
        assert offer in answer.nearest[0]


def test_embeddings_are_not_loaded_while_words_suffice(demo, monkeypatch):
    monkeypatch.delattr(Likeness, "cosines")
    assert demo.ask(BY_SITE).status == "answered"


def test_threads_share_one_asker_from_its_first_question(demo_kb, demo):
    questions = [BY_SITE, "total new connections", "highest pH by source type", "members in 1999"] * 4
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(Asker(demo_kb).ask, questions)) == list(map(demo.ask, questions))


def test_a_new_release_is_noticed(tmp_path):
    def issue(value):
        return document("a.pdf", table(f"@Site | year | Visits // North | 2020 | {value}"))

    asker = Asker(publish(tmp_path, issue(1)))
    before = asker.ask("visits in 2020")
    publish(tmp_path, issue(2), version=2)
    after = asker.ask("visits in 2020")
    assert [(one.version, one.rows[0][-1]) for one in (before, after)] == [(1, 1), (2, 2)]


def test_a_second_planner_gets_only_what_was_declined_and_passes_the_guard(tmp_path):
    proposals = {"footfall": "select sum(visits) from calls", "secrets": "select * from catalog.documents"}
    publish(tmp_path, document("a.pdf", table("@Site | year | Visits // North | 2020 | 7", "Calls")))
    asker = Asker(tmp_path, second=lambda question, *_: Proposal(proposals[question], "As it says.", "Other"))
    assert asker.ask("visits in 2020").notes == []
    assert (asker.ask("footfall").rows, asker.ask("footfall").reading) == ([[7]], "As it says.")
    refused = asker.ask("secrets")
    assert refused.status == "no_matching_model"
    assert "not a view of the ontology" in refused.notes[0]


def test_the_command_prints_the_contracts_json(demo_kb):
    def reply(*arguments):
        result = CliRunner().invoke(main, ["ask", *arguments, "--kb", str(demo_kb), "--json"])
        assert result.exit_code == 0
        return json.loads(result.output)

    answered, refused = reply("members in Highfield in 2024"), reply("--sql", "drop table x")
    assert answered["rows"] == [[*answered["rows"][0][:-1], 6608]]
    assert answered["sources"] == [{"document": "membership-2024.pdf", "page": 1}]
    assert (answered["status"], refused["status"], reply("x" * 501)["status"]) == ("answered", "refused", "refused")
    assert {"status", "reason", "sql", "columns", "rows", "sources"} <= answered.keys() & refused.keys()


def test_the_command_shows_people_the_reading_rows_sources_and_sql(demo_kb):
    def shown(*arguments):
        return CliRunner().invoke(main, ["ask", *arguments, "--kb", str(demo_kb)]).output

    for part in ("Read as", "Southern Springs", "lab-report-2024-q1.pdf, page 1", "GROUP BY"):
        assert part in shown(BY_SITE)
    assert "Reading 2" in shown("turbidity in March 2024")
    assert "Give either a QUESTION" in shown()
