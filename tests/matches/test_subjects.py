import pytest

from tests.matches.building import matched
from tests.profiled import document, table


def grid(name, values, year=2023, subject="Salary schedule", subject_from="title"):
    rows = [f"Step {at} | {year} | {value}" for at, value in enumerate(values, 1)]
    pay = table("\n".join(["@Step | year | Salary", *rows]), "Pay")
    return document(name, pay, subject=subject, subject_from=subject_from)


PAY = (50422, 52291, 54311, 56516)
OTHER_PAY = (47796, 50193, 53384, 56575)


def test_one_company_is_spelled_one_way():
    a = grid("a.pdf", PAY, 2022, "Acme, Inc.", "printed")
    matches = matched(a, grid("b.pdf", OTHER_PAY, 2023, "ACME Inc", "printed"))
    assert set(matches.subjects.values()) == {"Acme, Inc."}


def test_equal_figures_do_not_join_two_named_subjects():
    matches = matched(grid("a.pdf", PAY, 2023, "Acme", "printed"), grid("b.pdf", PAY, 2023, "Bolt", "printed"))
    assert matches.subjects == {"a.pdf": "Acme", "b.pdf": "Bolt"}


def test_rival_figures_under_one_title_are_two_subjects_and_a_question():
    matches = matched(grid("east.pdf", PAY), grid("west.pdf", OTHER_PAY))
    assert matches.subjects == {"east.pdf": "Salary schedule (east)", "west.pdf": "Salary schedule (west)"}
    assert [question.kind for question in matches.queue] == ["subjects"]


def test_a_reprint_shows_one_series_whatever_the_titles():
    revised = grid("b.pdf", (*PAY[:3], 56600), subject="b", subject_from="file")
    assert set(matched(grid("a.pdf", PAY), revised).subjects.values()) == {"Salary schedule"}


def test_issues_of_one_title_that_cover_different_periods_are_one_series():
    assert len(set(matched(grid("a.pdf", PAY, 2022), grid("b.pdf", OTHER_PAY, 2023)).subjects.values())) == 1


def test_one_reissue_does_not_break_up_a_long_series():
    issues = [grid(f"{year}.pdf", [value + year for value in PAY], year) for year in range(2015, 2024)]
    matches = matched(*issues, grid("reissue.pdf", OTHER_PAY, 2020))
    assert len(set(matches.subjects.values())) == 2
    assert matches.subjects["2020.pdf"] != matches.subjects["reissue.pdf"]
    assert [question.kind for question in matches.queue] == ["subjects"]


def test_small_counts_that_mostly_repeat_are_a_reprint():
    counts = list(range(3, 13))
    assert len(set(matched(grid("a.pdf", counts), grid("b.pdf", [*counts[:-1], 14])).subjects.values())) == 1


@pytest.mark.parametrize(
    ("years", "spread", "count"), [((2021, 2023), 3, 1), ((2020, 2022), 3, 2), ((2021, 2023), 1.01, 2)]
)
def test_a_later_issue_that_revises_every_figure_is_of_the_same_series(years, spread, count):
    def release(name, first, last, revision):
        rows = (
            f"Line {at} | {year} | {round((1237 + year) * spread**at * revision)}"
            for at in range(8)
            for year in range(first, last + 1)
        )
        accounts = table("\n".join(["@Item | year | Output", *rows]), "Accounts")
        return document(name, accounts, subject="Press release", subject_from="title")

    assert len(set(matched(release("a", 2020, 2022, 1), release("b", *years, 1.01)).subjects.values())) == count
