import pytest

from strata.asking import Asker
from strata_resources.store import KnowledgeBase
from tests.claude.server import answering, error
from tests.declared.building import Declaring
from tests.profiled import document, table

QUESTION = "How thirsty was everybody?"
YEARLY = "FROM ontology.readings WHERE period_length = 'year'"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    report = document(
        "a.pdf", table("@site | year | volume | ph | stock // N | 2021 | 1 | 7 | 5 // S | 2022 | 2 | 8 | 6")
    )
    report.profiles[0].columns[2].additivity, report.profiles[0].columns[3].additivity = "none", "over_members"
    nightly = Declaring(tmp_path_factory.mktemp("released"))
    nightly.run(report)
    return nightly


@pytest.fixture
def ask(released, server):
    released.configure(server.settings)
    for file in KnowledgeBase(released.root).cache.glob("claude/*"):
        file.unlink()
    return Asker(released.root).ask


def planning(sql):
    return answering(Plan={"sql": sql, "reading": "The volume, which is 77."})


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        (f"SELECT sum(volume) {YEARLY}", [[3]]),
        (f"SELECT round(avg(ph) / 10, 2), count(1) {YEARLY}", [[0.75, 2]]),
        ("SELECT period, sum(stock) FROM ontology.readings GROUP BY ALL ORDER BY 1", [["2021", 5], ["2022", 6]]),
    ],
)
def test_it_plans_a_declined_question_once(ask, server, sql, rows):
    server.script = planning(sql)
    answer = ask(QUESTION)
    assert (answer.status, answer.rows, answer.sources[0].document) == ("answered", rows, "a.pdf")
    assert "Claude (120 tokens)" in answer.notes[-1]
    assert "77" not in answer.reading
    assert (ask(QUESTION).rows, len(server.heard)) == (rows, 1)


def test_it_is_not_asked_what_the_local_planner_answers(ask, server):
    assert (ask("volume in 2021").status, server.heard) == ("answered", [])


@pytest.mark.parametrize(
    ("sql", "said"),
    [
        ("", "no query"),
        (f"SELECT 42 {YEARLY}", "a value of its own"),
        (f"SELECT volume * 1.07 {YEARLY}", "a value of its own"),
        (f"WITH t AS (SELECT coalesce(volume, 9) AS v {YEARLY}) SELECT v FROM t", "a value of its own"),
        (f"SELECT sum(ph) {YEARLY}", "does not add"),
        (f"SELECT sum(x) FROM (SELECT ph AS x {YEARLY})", "does not add"),
        (f"SELECT sum(stock) {YEARLY}", "across periods"),
        ("SELECT sum(volume) FROM ontology.readings", "across period lengths"),
        ("SELECT text FROM provenance.cells", "ontology"),
        ("DROP VIEW ontology.readings", "SELECT"),
        (f"SELECT volume {YEARLY} AND site = 'W'", "found nothing"),
    ],
)
def test_a_plan_that_breaks_a_rule_leaves_the_question_declined(ask, server, sql, said):
    server.script = planning(sql)
    answer = ask(QUESTION)
    assert (answer.status, answer.rows) == ("no_matching_model", [])
    assert said in answer.notes[-1]


def test_an_outage_is_said(ask, server):
    server.script = lambda _: error(529)
    assert "overloaded" in ask(QUESTION).notes[-1]


def test_turning_it_off_needs_no_restart(ask, released, server):
    released.configure("")
    assert (ask(QUESTION).status, server.heard) == ("no_matching_model", [])
