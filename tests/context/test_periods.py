import datetime as dt
from itertools import accumulate

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from strata_assets.documents.records import Span
from strata_assets.profiles.context.basis import context_basis, find_basis
from strata_assets.profiles.context.combining import combine, run_on
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.context.records import Issue
from strata_assets.profiles.titling import name_in
from strata_assets.tables.records import Context
from tests.context.pages import cases, place

LOCALES = "en_US en_GB de fr es pt it nl is sv da fi pl cs hu ro tr ru uk el he ar hi id vi th lt ja zh ko".split()  # noqa: SIM905
PIECES = [
    *("0", "1", "12", "31", "99", "2024", "2023", "1850", "2100", "-", "/", ".", ",", "'", "#", "3月", "²", "٣"),
    *("Feb", "May", "Q4", "H2", "FY", "week", "months", "years", "ended", "to", "from", "ago", "of"),
    *("2024-02-30", "29/02/2023", "after commencement", "2024M13"),
    *(
        "YTD",
        "Cum",
        "LTM",
        "w/c",
        "onwards",
        "same week",
        "previous year",
        "vs",
        "and",
        "between",
        "fiscal year",
        "XII",
        "end of",
        "first",
        "remaining",
        "next",
        "through",
    ),
]


def reader(locale="en", **fields):
    return PeriodReader(Issue(subject="", subject_from="file", locale=locale, date=dt.date(2024, 3, 15), **fields))


def spans(*texts):
    return tuple(Span(text=text, page=1) for text in texts)


@pytest.mark.parametrize(("locale", "path", "expected"), cases("periods.txt"))
def test_header(locale, path, expected):
    parts, found = reader(locale).find_path(path.split(" > "))
    period = reader(locale).resolve(parts)
    rest = " ".join(one.rest for one in found if one.rest)
    assert (f"{period.label} | {period.length} | {rest}".strip() if period else "") == expected


@pytest.mark.parametrize(("locale", "printed", "expected"), cases("captions.txt"))
def test_caption_completes_a_period(locale, printed, expected):
    own, caption = printed.split(" @ ")
    parts, _ = reader(locale).find_path(own.split(" > "))
    period, _ = place(reader(locale), parts, Context(caption=spans(caption)))
    assert f"{period.label} | {period.length}" == expected


@pytest.mark.parametrize(("locale", "caption", "title"), cases("titles.txt"))
def test_a_title_leaves_out_what_changes_between_issues(locale, caption, title):
    assert name_in(caption, reader(locale)) == title


def test_relative_column_counts_from_its_row():
    parts = combine(reader().find("Previous year").parts, reader().find("March").parts)
    assert place(reader(), parts, Context(caption=spans("Sales in 2023")))[0].label == "2022-03"


def test_the_year_in_an_agreement_s_name_is_no_period():
    assert place(reader(), None, Context(page_heads=spans("Elm Enterprise Agreement 2016"))) == (None, ())


def test_year_runs_on_down_a_column():
    rows = accumulate((reader().find(text).parts for text in ("2022 Q4", "2023 Q1", "Q2")), lambda a, b: run_on(b, a))
    assert [reader().resolve(parts).label for parts in rows] == ["2022-Q4", "2023-Q1", "2023-Q2"]


def test_nearest_text_wins_and_is_cited():
    context = Context(caption=spans("Sales in 2022"), section=spans("Review of 2023"))
    period, cited = place(reader(), None, context)
    assert (period.label, cited) == ("2022", context.caption)


@pytest.mark.parametrize(
    ("paragraph", "label"),
    [
        ("Debt fell in 2021. It stood as follows at 30 June 2023:", "2023-06-30"),
        ("Debt fell sharply in 2021.", None),
        ("The table below compares 2022 and 2023.", None),
    ],
)
def test_only_an_introducing_sentence_dates_a_table(paragraph, label):
    period, _ = place(reader(), None, Context(preceding=Span(text=paragraph, page=1)))
    assert (period and period.label) == label


def test_fiscal_year_has_dates_only_when_its_end_is_known():
    parts = reader().find("Q1 FY2024").parts
    assert reader().resolve(parts).start is None
    period = reader(fiscal_year_end=(9, 30)).resolve(parts)
    assert (period.start, period.end) == (dt.date(2023, 10, 1), dt.date(2023, 12, 31))


def test_column_decides_date_order_before_the_locale():
    assert reader("en_US").dates(["02/04/2012", "25/04/2012", "n/a"]) == [
        dt.date(2012, 4, 2),
        dt.date(2012, 4, 25),
        None,
    ]


def test_axis_tells_a_month_from_a_split_year():
    labels = [
        reader().resolve(reader().find_all(axis)[1].parts).length
        for axis in (["2011-11", "2011-12"], ["2010-11", "2011-12"])
    ]
    assert labels == ["month", "year"]


@pytest.mark.parametrize(
    ("text", "basis", "rest"),
    [
        ("GDP at constant 2000 prices", "constant prices of 2000", "GDP"),
        ("BIP in Preisen des Vorjahres", "constant prices of the previous year", "BIP"),
        ("BNP, faste 2020-priser", "constant prices of 2020", "BNP"),
        ("PDB atas dasar harga konstan 2010", "constant prices of 2010", "PDB"),
        ("業績予想", "forecast", "業績"),
        ("2025F", "forecast", "2025"),
        ("2023 (preliminary)", None, "2023"),
        ("Revenue", None, "Revenue"),
    ],
)
def test_basis(text, basis, rest):
    assert find_basis(text) == (basis, rest)


def test_headline_that_mentions_an_outlook_makes_no_forecast():
    assert context_basis(Context(section=spans("Company Raises Outlook for Fiscal Year 2023")))[0] is None
    assert context_basis(Context(section=spans("Fiscal 2023 Outlook")))[0] == "forecast"


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.dates(dt.date(1970, 1, 1), dt.date(2060, 1, 1)), st.sampled_from(LOCALES), st.sampled_from(["long", "medium"])
)
def test_any_printed_date_reads_back(date, locale, width):
    assert reader(locale).dates([format_date(date, width, locale)]) == [date]


@settings(derandomize=True, deadline=None, max_examples=1000)
@given(
    st.lists(st.sampled_from(PIECES), max_size=8),
    st.sampled_from(["", " "]),
    st.lists(st.sampled_from(PIECES), max_size=5),
)
def test_any_text_gives_an_ordered_period_or_none(pieces, gap, caption):
    one = reader()
    period, _ = place(one, one.find(gap.join(pieces)).parts, Context(caption=spans(" ".join(caption))))
    assert period is None or None in (period.start, period.end) or period.start <= period.end
