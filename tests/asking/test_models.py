"""Questions about each of the small models."""

from pathlib import Path

import pytest

from strata.asking import Asker
from tests.asking.building import publish
from tests.asking.models import MODELS
from tests.profiled import document, table

CASES = Path(__file__).with_name("model_questions.txt").read_text(encoding="utf-8").splitlines()[1:]


@pytest.fixture(scope="module")
def askers(tmp_path_factory):
    return {name: Asker(publish(tmp_path_factory.mktemp(name), *documents)) for name, documents in MODELS.items()}


@pytest.mark.parametrize("case", CASES)
def test_case(case, askers):
    model, _, rest = case.partition(": ")
    question, _, expected = rest.partition(" -> ")
    answer = askers[model].ask(question)
    if expected in ("no_matching_model", "ambiguous"):
        assert answer.status == expected, answer.reading or answer.reason
        return
    assert answer.status == "answered", answer.reason
    assert len(answer.rows) == len(expected.split()), answer.reading
    for row, value in zip(answer.rows, expected.split(), strict=True):
        assert value in [str(cell).removesuffix(".0") for cell in row], answer.reading


def test_a_value_that_is_no_number_is_shown_or_counted(askers):
    assert "ND" in askers["parameters"].ask("lead in 2021").rows[0]
    assert "1 of the values of result are not numbers" in askers["parameters"].ask("average lead").notes[0]


def test_an_ambiguous_question_offers_each_reading_with_its_answer(askers):
    answer = askers["countries"].ask("visas for Congo in 2020")
    assert sorted(one.rows[0][-1] for one in answer.alternatives) == [5, 7]
    assert all(one.sql and one.sources and "Congo" in one.reading for one in answer.alternatives)


def test_a_conflict_and_a_table_that_did_not_reconcile_are_noted_where_they_are_used(tmp_path):
    rows = "@Site | year | Visits // A | 2020 | 1001 // B | 2020 | 2002 // C | 2020 | 3003 // D | 2020 | {}"
    first = document("a.pdf", table(rows.format(4004)), table(rows.format(4114)))
    other = document("b.pdf", table("@Site | year | Visits // A | 2021 | 5005"))
    asker = Asker(publish(tmp_path, first, other, unreconciled=["b.pdf"]))
    assert asker.ask("visits at site A in 2020").notes == []
    [conflict] = asker.ask("total visits in 2020").notes
    assert "stands as 4004, but a.pdf, page 2, prints 4114" in conflict
    [mismatch] = asker.ask("visits in 2021").notes
    assert "b.pdf, page 1, did not reconcile" in mismatch
