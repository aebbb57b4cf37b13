"""A column's name says what it is, in the words of its own type's tables."""

import pytest

from strata_assets.matches.phrases import opening, topic
from tests.matches.building import group_of, matched
from tests.profiled import document, table


def names(*headers, title="Accounts"):
    figures = " | ".join(str(101 + 7 * at) for at in range(len(headers)))
    one = table(f"year | {' | '.join(headers)} // 2023 | {figures}", title, shape="statement")
    matches = matched(document("a.pdf", one))
    return [group_of(matches, one, header).name for header in headers]


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("Current assets > Inventories", "inventories"),
        ("Changes in operating assets and liabilities > Inventories", "changes_in_inventories"),
        ("Non-GAAP > Net income", "non_gaap_net_income"),
        ("Non-GAAP net income > GAAP net income", "gaap_net_income"),
        ("Water sold > U.S.", "water_sold_us"),
        ("Net income per share > Diluted", "net_income_per_share_diluted"),
        ("Operating expenses > Year-over-year change", "operating_expenses_year_over_year_change"),
        ("Aqua Valley, Inc. > Meters read", "meters_read"),
        ("Receivables, net of allowances of $422 and $650", "receivables_net"),
        ("Value added (see note 4)", "value_added"),
    ],
)
def test_a_heading_joins_a_name_where_it_changes_the_meaning(header, name):
    assert names(header) == [name]


def test_lines_of_parallel_sections_all_say_their_section():
    assert names(
        "Bonds > Net change in unrealized gain",
        "Hedges > Net change in unrealized gain",
        "Hedges > Gain moved into this year's income",
    ) == [
        "bonds_net_change_in_unrealized_gain",
        "hedges_net_change_in_unrealized_gain",
        "hedges_gain_moved_into_this_years_income",
    ]


def test_a_long_section_leaves_room_for_the_line():
    [name] = names(
        "Adjustments to reconcile net income to net cash provided by continuing operating activities > Other"
    )
    assert name.startswith("adjustments_to_reconcile") and name.endswith("_other")


def test_the_lanes_of_a_pay_scale_are_named_one_way():
    assert names("B.A.", "B15", "Master's Degree + 30", "Ed.D./Ph.D.") == [
        "bachelors",
        "bachelors_plus_15",
        "masters_plus_30",
        "doctorate",
    ]
    assert names("A", "B", "C", "M") == ["a", "b", "c", "m"]


def test_a_name_holds_for_either_sign():
    used, either = "Net cash used in financing activities", "Net cash provided by (used in) financing activities"
    tables = [
        table(f"year | {line} | Fees // {year} | -5 | 7", "Cash flows")
        for year, line in enumerate((used, used, either), 2020)
    ]
    matches = matched(*(document(f"{at}.pdf", one) for at, one in enumerate(tables)))
    assert group_of(matches, tables[0], used).name == "net_cash_provided_by_used_in_financing_activities"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("(Gains) losses on investments", "losses_gains_on_investments"),
        ("Net (loss)/income", "net_income_loss"),
        ("Net cash (used in) provided by operations", "net_cash_provided_by_used_in_operations"),
        ("Water (treated) sold", "water_treated_sold"),
    ],
)
def test_a_name_opens_with_what_a_positive_figure_is(line, name):
    printed = table(f"year | {line} | Fees // 2020 | -5 | 7", "Cash flows")
    assert group_of(matched(document("a.pdf", printed)), printed, line).name == name


@pytest.mark.parametrize(
    ("caption", "name"),
    [
        ("The following table summarizes our revenue by each of the markets we serve", "revenue by markets"),
        ("The components of our intangible assets are as follows", "components of intangible assets"),
        ("Stock-based compensation consisted of the following", "stock based compensation"),
        (
            "Actual and projected numbers for enrolment in public secondary schools",
            "enrolment in public secondary schools",
        ),
        ("Number of financial companies that failed within a year", "number of financial companies"),
        ("Output by industry, volume indices", "output volume indices by industry"),
        ("Framleiðsla eftir greinum / Output of fish farms", "output of fish farms"),
        (
            "Subscription and support revenue constant currency growth",
            "subscription and support revenue constant currency growth",
        ),
    ],
)
def test_a_caption_is_cut_to_what_it_is_about(caption, name):
    assert " ".join(opening(topic(caption), 48)) == name
