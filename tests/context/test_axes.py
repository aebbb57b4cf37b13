import pytest

from strata_assets.documents.records import Span
from strata_assets.profiles.corrections import Corrections
from strata_assets.profiles.profiling import profile_document
from strata_assets.tables.records import DocumentTables, FrontMatter
from tests.context.pages import cases
from tests.profiles.printing import raw_table, rows_of


def periods(title, rows, header_rows=1):
    front = FrontMatter(title=(span := Span(text=title, page=1)), cover=(span,))
    document = DocumentTables(document="a.pdf", front=front, tables=[raw_table(rows, header_rows, [title])])
    [profile] = profile_document(document, Corrections()).profiles
    return ", ".join(dict.fromkeys(row.period.label for row in profile.rows))


@pytest.mark.parametrize(("title", "header", "expected"), cases("axes.txt"))
def test_columns_are_dated_by_their_neighbours(title, header, expected):
    heads = [["Region" * (not at), *row] for at, row in enumerate(rows_of(header.replace(" // ", "\n")))]
    body = [
        [name, *(str(first + 7 * at) for at in range(len(heads[0]) - 1))]
        for name, first in (("North", 61), ("South", 90))
    ]
    assert periods(title, [*heads, *body], len(heads)) == expected


@pytest.mark.parametrize(("name", "expected"), [("Month", "2023-01, 2023-02, 2023-03"), ("Code", "2023")])
def test_codes_down_a_column_are_periods_unless_named_otherwise(name, expected):
    rows = [[name, "Sales", "Costs"], *([f"20230{at}", str(70 * at), str(9 + at)] for at in (1, 2, 3))]
    assert periods("Trade 2023", rows) == expected


def test_a_line_s_own_weeks_win_over_the_caption_s():
    rows = rows_of("When | Cases\nCurrent week (week 11) | 161\n2022 Cumulative (week 1-11) | 941\n2021 Cum | 470")
    assert periods("Cases in weeks 1-11, 2022", rows) == "2022-W11, 2022-W01 to 2022-W11, 2021-W01 to 2021-W11"


def test_each_line_of_a_survey_has_the_period_that_it_asks_about():
    rows = rows_of("Rate | Median\nAt the next meeting | 8.3\nIn 5 months | 9.2\nIn 11 months | 7.4\nYear 2023 | 7.1")
    expected = "2022-03, 5 months ahead of 2022-03-31, 11 months ahead of 2022-03-31, 2023"
    assert periods("Survey of expectations, March 2022", rows) == expected
