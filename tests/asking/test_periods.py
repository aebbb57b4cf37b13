"""Which of a type's periods the words of a question pick."""

import datetime as dt

import pytest

from strata.asking.language.times import find_times
from strata.asking.planning.periods import at_end, gaps, in_only_year, matching
from strata.asking.planning.selection import Decline, Slice


def held(length, start, end):
    first, last = dt.date.fromisoformat(start), dt.date.fromisoformat(end)
    return Slice(f"{start} to {end}", last.year, length, first, last, None, None, None, 1)


QUARTERS = [
    held("quarter", f"2023-{start}", f"2023-{end}")
    for start, end in [("01-01", "03-31"), ("04-01", "06-30"), ("07-01", "09-30"), ("10-01", "12-31")]
]


def when(text):
    [(found, _, _)] = find_times(text)
    return found


@pytest.mark.parametrize(
    ("text", "quarters"),
    [("the last two quarters of 2023", [3, 4]), ("the first three months of 2023", [1])],
)
def test_the_first_or_last_part_of_a_year(text, quarters):
    assert matching(when(text), QUARTERS) == [QUARTERS[one - 1] for one in quarters]


def test_a_fiscal_quarter_is_counted_from_the_start_of_the_years_printed():
    asked = when("the third quarter of fiscal 2024")
    assert matching(asked, [*QUARTERS, held("year", "2022-04-01", "2023-03-31")]) == [QUARTERS[3]]
    assert matching(asked, QUARTERS) == []


def test_a_year_from_february_could_be_named_after_either_end():
    slices = [held("quarter", "2023-07-30", "2023-10-28"), held("9 months", "2023-01-29", "2023-10-28")]
    assert matching(when("the third quarter of fiscal 2024"), slices) == []


def test_two_numbered_weeks_are_not_their_year():
    weeks = [Slice(f"2023-W{week}", 2023, "week", None, None, None, None, None, 1) for week in (51, 52)]
    assert gaps(when("2023"), weeks) == "part of “2023”"


def test_the_end_of_a_year_is_the_period_that_closes_it():
    assert at_end([when("2023")], QUARTERS, "deposits") == QUARTERS[3:]
    with pytest.raises(Decline):
        at_end([when("2023")], QUARTERS[:3], "deposits")


def test_a_week_needs_no_year_where_there_is_only_one():
    weeks = [Slice(f"{year}-W30", year, "week", None, None, None, None, None, 1) for year in (2022, 2023)]
    assert matching(in_only_year(when("week 30"), weeks[:1]), weeks) == weeks[:1]
    assert matching(in_only_year(when("week 30"), weeks), weeks) == []
