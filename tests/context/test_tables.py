"""Titles, periods and bases as a whole document gives them to its last table."""

import pytest

from strata_assets.documents.records import Block
from strata_assets.profiles.corrections import Corrections
from strata_assets.profiles.profiling import profile_document
from strata_assets.tables.cutting import cut_tables
from tests.context.pages import document, heading

PROSE = "The samples were taken in the morning and tested on the same day."
METALS = ["!Site|Lead|Zinc", "North|11|25", "South|37|42"]


def last_profile(built):
    return profile_document(cut_tables("a.pdf", built), Corrections()).profiles[-1]


def across(*headers, corner="Item"):
    rows = [
        [name, *(str(first + 17 * at) for at in range(len(headers)))]
        for name, first in (("North", 310), ("South", 521))
    ]
    return ["!" + "|".join([corner, *headers]), *map("|".join, rows)]


def down(corner, *labels):
    return [f"!{corner}|Lead|Zinc", *(f"{label}|{310 + 47 * at}|{521 + 13 * at}" for at, label in enumerate(labels))]


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (["PART I. FINANCIAL INFORMATION", "ITEM 1. STATEMENTS", "ACME INC. AND SUBSIDIARIES", "Income"], "Income"),
        ([heading("Note 7 - Leases"), PROSE], "Leases"),
        ([heading("Business Outlook"), PROSE], "Business Outlook"),
        ([heading("Net Income of $3 Million"), PROSE], ""),
        (["Tafla 3. Einkaneysla 2003", "Table 3. Consumption 2003"], "Einkaneysla / Consumption"),
        (["Lead (Monitoring period: 2011-2013; Sampled August 5-16, 2013)"], "Lead"),
        (["Table 1. Cases and deaths. Data as of 6 March 2020"], "Cases and deaths"),
        (["Wheat Supply 1/", "[These 15 States planted most of the wheat]", "▲Rise ▼Fall"], "Wheat Supply"),
        (["Salaries (Increase all wages by 2.5%)"], "Salaries"),
        (["Metals *The limit is based on a running average of several samples."], "Metals"),
        (
            ["Sales for the three- and nine-month periods ended July 1, 2023 and June 25, 2022 were as follows:"],
            "Sales were as follows",
        ),
        (
            [heading("Results"), "The following table gives the costs as a percentage of revenue."],
            "Results as a percentage of revenue",
        ),
        (
            [heading("Bonds"), "The fair value of the bonds is shown below by contractual maturity."],
            "Bonds by contractual maturity",
        ),
        (["Metals in 2023", ["!Site|Iron|Tin", "North|1|2"]], "Metals"),
    ],
)
def test_title(lines, title):
    assert last_profile(document([heading("Acme Inc.", 20), PROSE], [PROSE, *lines, METALS])).title == title


def test_corner_is_the_title_where_the_last_heading_is_far():
    table = down("Mineral analysis", "North", "South")
    built = document([heading("Report", 20), heading("Home filters"), PROSE, PROSE, PROSE, table])
    assert last_profile(built).title == "Mineral analysis"


def test_a_note_on_a_year_narrows_it_or_makes_it_a_forecast():
    notes = ["a) January to June.", "b) Forecast."]
    rows = last_profile(document([heading("Output", 20), across("2022", "2023^a", "2024^b"), *notes])).rows
    assert {(row.period.label, row.basis) for row in rows} == {("2022", None), ("2023-H1", None), ("2024", "forecast")}


def test_a_line_with_no_month_takes_the_one_that_other_sections_print_there():
    table = ["!Month|Lead|Zinc", "North||", "Nov|11|25", "Dec|37|42", "South||", "Nov|53|61", "|79|83"]
    rows = last_profile(document([heading("Water 2016", 20), table])).rows
    assert [row.period.label for row in rows] == ["2016-11", "2016-12"] * 2


def test_run_in_heading_between_rows_is_a_section():
    built = document([heading("Report", 20), "Metals", [*METALS, "||", "East|53|64"]])
    text = "Radioactive Contaminants **The limit is based on all of the samples of one year."
    top = built.pages[0].items[-1].box[1] + 36
    built.pages[0].items.append(Block(text=text, page=1, box=(50, top, 200, top + 10), size=10))
    assert "Radioactive Contaminants" in [value and value.text for value in last_profile(built).rows[-1].values]


@pytest.mark.parametrize(
    ("lines", "table", "periods"),
    [
        (["Output"], across("2022", "2021", corner="Three Months Ended September 30,"), "2022-Q3; 2021-Q3"),
        (
            ["Acme Inc.", ["!Item|October 30, 2022|July 31, 2022", "Cash|1|2"], "Sales, three months ended"],
            across("October 30, 2022", "October 31, 2021"),
            "2022-08-01 to 2022-10-30; quarter ended 2021-10-31",
        ),
        (
            ["Output"],
            ["!Year|Quarter|GDP|Exports", "2023|4|510|120", "2024|1|523|134", "|2|547|127"],
            "2023-Q4; 2024-Q1; 2024-Q2",
        ),
        (["Teachers", "July 1, 2022"], down("Step", "1", "2"), "from 2022-07-01"),
        (["Acme SA", "Half-year report 2023", PROSE, "Income"], across("2023", "2022"), "2023-H1; 2022-H1"),
        (["Arrivals, FY 2013"], across("November", "December", "January"), "2012-11; 2012-12; 2013-01"),
        (["Output, June 2021"], down("2019/20", "North", "South"), "2019-20"),
        (["Output"], down("Fiscal year", "2021", "2022"), "FY2021; FY2022"),
        (["Output"], down("Week ending", "7 January 2024"), "2024-01-01 to 2024-01-07"),
        (["Cases"], down("Week 2020", "11", "12"), "2020-W11; 2020-W12"),
        (["Water 2015"], down("Item", "Tin (sampled 2013)", "Iron", "Model (2009)"), "2013; 2015"),
        (["Staff"], across("From 1 July 2024", "1 July 2025"), "from 2024-07-01; from 2025-07-01"),
        (["Salary scales"], across("On commencement", "+12 months"), "on commencement; 12 months after commencement"),
        (["Analysis, March 2018"], across("Feb", "Mar", "Apr"), "2017-02; 2017-03; 2017-04"),
        (["Arrivals, January-June 2023"], across("2022", "2023"), "2022-H1; 2023-H1"),
        (["Cases in week 12, 2024"], across("This week", "Cum 2024"), "2024-W12; 2024-W01 to 2024-W12"),
        (["Costs"], across("2022 Actual", "2023 Estimated", "2024 Adopted"), "2022; 2023 estimate; 2024 budget"),
        (["Economic outlook", "5 June 2024"], across("2023", "2024"), "2023; 2024 forecast"),
        (
            ["Outlook at constant prices"],
            across("2030", "2031"),
            "2030 forecast, constant prices; 2031 forecast, constant prices",
        ),
        (
            ["Survey of Forecasters, May 2023"],
            ["!Item|April|May", "2023|4.3|4.1", "2024|3.8|3.9"],
            "2023 forecast; 2024 forecast",
        ),
        (
            ["Plant report", ["Facility name: Elm Creek|Month: October Year: 2021"]],
            down("Day of Month", *"123456"),
            "; ".join(f"2021-10-0{day}" for day in "123456"),
        ),
    ],
)
def test_periods_and_bases(lines, table, periods):
    rows = last_profile(document([heading(lines[0], 20), *lines[1:], table])).rows
    assert "; ".join(dict.fromkeys(f"{row.period.label} {row.basis or ''}".strip() for row in rows)) == periods
