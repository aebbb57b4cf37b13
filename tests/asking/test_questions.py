import math
import random
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from strata.aqua_valley import demo_facts
from strata.aqua_valley.figures import SITES

LINES = Path(__file__).with_name("demo_questions.txt").read_text(encoding="utf-8").splitlines()
CASES = dict(line.split(" -> ") for line in LINES if " -> " in line and not line.startswith("#"))


@pytest.fixture(scope="module")
def printed():
    with duckdb.connect() as db:
        facts = ", ".join(str((one.measure, one.member, one.period, float(one.value))) for one in demo_facts())
        sites = ", ".join(str((site, *about)) for site, about in SITES.items())
        db.execute(f"""
            create table f as from (values {facts}) t(measure, member, period, value);
            create table w as select *, period[:4]::int as y, period[6:]::int as m, (m + 2) // 3 as q
                from (pivot (from f where '-' in period) on measure using max(value::double))
                join (values {sites}) s(site, source, district) on site = member;
            create table b as select *, member as district, period::int as y
                from (pivot (from f where '-' not in period) on measure using max(value::double))
        """)
        yield db


def is_same(cell, value):
    if isinstance(value, str):
        return cell == value
    return math.isclose(cell, value, abs_tol=1e-9) if isinstance(cell, int | float | Decimal) else cell == str(value)


@pytest.mark.parametrize("question", CASES)
def test_a_question_gets_the_printed_answer_or_none(question, demo, printed):
    answer, expected = demo.ask(question), CASES[question]
    if not expected.startswith("select"):
        assert (answer.status, answer.rows) == (expected, []), answer.reading
        assert answer.reason
        return
    assert answer.status == "answered", answer.reason
    wanted = printed.execute(expected).fetchall()
    assert len(answer.rows) == len(wanted), answer.reading
    for values in wanted:
        assert any(all(any(is_same(cell, one) for cell in row) for one in values) for row in answer.rows), (
            answer.reading
        )
    assert answer.sources


@pytest.mark.parametrize("seed", range(2))
def test_a_jumble_of_the_same_words_never_fails_or_writes_bad_sql(seed, demo):
    draw, questions = random.Random(seed), [question.split() for question in CASES]
    for _ in range(100):
        one, other = draw.choice(questions), draw.choice(questions)
        question = " ".join(one[: draw.randrange(len(one) + 1)] + other[draw.randrange(len(other)) :])
        assert demo.ask(question).status != "refused", question


def test_a_word_that_the_model_lacks_is_never_passed_over(demo):
    draw = random.Random(0)
    for question in draw.sample(sorted(CASES), 60):
        words = question.split()
        words.insert(draw.randrange(len(words) + 1), draw.choice(["overnight", "Zurich", "disputed", "7.7"]))
        assert demo.ask(" ".join(words)).status != "answered", words
