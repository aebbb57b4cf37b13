import datetime as dt

import pytest

from strata_assets.documents.records import Span
from strata_assets.profiles.context.issue import read_issue, same_issue
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.tables.cutting import cut_tables
from strata_assets.tables.records import Context
from strata_resources.errors import StrataError
from tests.context.pages import cases, document, heading, place

TABLE = ["!Item|2022|2023", "Sales|1|2"]


def issue(title, *lines, **corrections):
    return read_issue(cut_tables("in/report.pdf", document([heading(title, 20), *lines, TABLE])), **corrections)


@pytest.mark.parametrize(
    ("lines", "subject", "origin"),
    [
        (["Acme Tools, Inc. Reports First Quarter 2023 Results"], "Acme Tools", "printed"),
        (
            ["News", "RENO, May 3, 2023 -- Acme Tools (NYSE: ACM) today said that its sales rose."],
            "Acme Tools",
            "printed",
        ),
        (["FORM 10-Q", "ACME TOOLS CORPORATION", "(Exact name of registrant as specified)"], "Acme Tools", "printed"),
        (["2023 Water Quality Report", "CITY OF\nFAIRVIEW"], "City of Fairview", "printed"),
        (["Agreement", "Elm Teachers Association", "Elm School Committee"], "Elm School Committee", "printed"),
        (["Agreement between the Elm School Committee and the Elm Teachers Union"], "Elm School Committee", "printed"),
        (["Compliance Filing", "Elm Valley Water Utility"], "Elm Valley Water Utility", "printed"),
        (["Geschäftsbericht 2023", "Nordlicht Energie GmbH"], "Nordlicht Energie", "printed"),
        (
            ["Cholera Report – 37", "The Ministry of Transport has closed all the roads to the north."],
            "Cholera Report",
            "title",
        ),
        (["Membership Statistics 2023"], "Membership Statistics", "title"),
        (["Consumer prices, March 2024"], "Consumer prices", "title"),
        (["Your 2007 Water Quality Report *"], "Water Quality Report", "title"),
        (["Bilan 2023", "Agence de Santé du Nord", "Unité de distribution : VAL CENTRE"], "Val Centre", "printed"),
        (
            [
                "Interim figures",
                "The sales of Acme Ltd rose, and so the board of Acme Ltd thanks the staff of Acme Ltd.",
            ],
            "Acme",
            "printed",
        ),
        (["APPENDIX A", "Salary Schedule"], "report", "file"),
    ],
)
def test_subject(lines, subject, origin):
    read = issue(*lines)
    assert (read.subject, read.subject_from) == (subject, origin)


@pytest.mark.parametrize(
    ("lines", "period", "date"),
    [
        (["Output 2003", "19 March 2004"], "2003", "2004-03-19"),
        (["Output in the second quarter of 2023"], "2023-Q2", "2023-06-30"),
        (["Market report", "12 June 2026"], "2026-06-12", "2026-06-12"),
        (["Market report", "Printed on 12 June 2026"], None, "2026-06-12"),
        (["Water analysis", "Annual means 2020", "12 March 2021"], "2020", "2021-03-12"),
        (["Influenza season 2023/24", "Week 3, 2024", "25 January 2024"], "2024-W03", "2024-01-25"),
        (["Cholera 2023", "Data as of 5 March 2023"], "2023-03-05", "2023-03-05"),
        (["Market report"], None, "2023-12-31"),
    ],
)
def test_period_and_date(lines, period, date):
    read = issue(*lines)
    assert (read.period and read.period.label, read.date) == (period, dt.date.fromisoformat(date))


@pytest.mark.parametrize(("locale", "printed", "expected"), cases("covers.txt"))
def test_cover(locale, printed, expected):
    lines = [heading(line[1:], 20) if line[0] == "!" else line.replace("\\n", "\n") for line in printed.split(" // ")]
    body = ["The figures are set out in the table that follows this sentence.", ["!Item|Low|High", "Sales|1|2"]]
    read = read_issue(cut_tables("a.pdf", document([*lines, *body])), locale=locale)
    subject = read.subject if read.subject_from == "printed" else f"({read.subject})"
    assert f"{subject} | {read.period.label if read.period else ''} | {read.date}" == expected


def test_first_of_several_schedules_does_not_date_the_document():
    assert issue("Salaries", "Effective July 1, 2022", TABLE, "Effective July 1, 2023").period is None


def test_a_later_caption_shows_the_date_order():
    assert issue("Salaries", "Effective 9/1/2023", TABLE, "Effective August 31, 2026").day_first is False


def test_subject_from_the_full_title_after_a_bare_cover():
    built = document([heading("Enterprise Agreement", 20)], ["ELM AUDIT OFFICE ENTERPRISE AGREEMENT", TABLE])
    assert read_issue(cut_tables("a.pdf", built)).subject == "Elm Audit Office"


def test_language_gives_month_names():
    read = issue("Relatório de mercado", "12 de junho de 2026", "Os preços não subiram em relação ao mês anterior.")
    assert (read.locale, read.date) == ("pt", dt.date(2026, 6, 12))


def test_a_few_signs_give_the_language():
    assert [issue(title).locale for title in ("2023年3月期 連結経営成績と財政状態", "2023年半年度报告 合并利润表")] == [
        "ja",
        "zh",
    ]


def test_dated_running_head_is_the_title_under_a_slogan():
    built = document([heading("Think Blue", 20)], [TABLE], [TABLE], foot="{} • 2011 Water Quality Report")
    assert read_issue(cut_tables("a.pdf", built)).subject == "Water Quality Report"


@pytest.mark.parametrize(
    ("cover", "caption", "header", "end"),
    [
        (["Acme Ltd", "Year ended 30 June 2023"], "Staff costs", "2022", "2022-06-30"),
        (["Acme Ltd", "Year ended 30 June 2023"], "Balance sheet as at 30 June 2023", "2022", "2022-06-30"),
        (["Acme Ltd", "Six months ended 30 September 2023"], "Sales", "H1 2024", "2023-09-30"),
        (["Acme Ltd", "Six months ended 30 June 2023"], "Sales", "FY 2022", "2022-12-31"),
        (["Acme Announces Results", "Q1 Fiscal 2024", "31 May 2023"], "Sales", "Quarter ended April 30", "2023-04-30"),
        (["Migration", "Year ended 30 June 2023"], "Arrivals", "Q1 2023", "2023-03-31"),
    ],
)
def test_a_company_s_own_year_dates_its_columns(cover, caption, header, end):
    reader = PeriodReader(issue(*cover))
    period, _ = place(reader, reader.find(header).parts, Context(caption=(Span(text=caption, page=1),)))
    assert period.end == dt.date.fromisoformat(end)


def test_a_bare_year_is_a_company_s_own_where_its_year_is_not_the_calendar_s():
    reader = PeriodReader(issue("Acme Inc.", "For the fiscal year ended September 24, 2022"))
    period, _ = place(reader, reader.find("2021").parts, Context())
    assert (period.label, period.end) == ("FY2021", None)


@pytest.mark.parametrize(("title", "length"), [("Acme Inc.", "quarter"), ("Influenza report", "12 weeks")])
def test_twelve_weeks_are_a_quarter_only_for_a_company(title, length):
    reader = PeriodReader(issue(title))
    assert reader.resolve(reader.find("12 Weeks Ended 9/9/2023").parts).length == length


def test_three_months_over_a_year_end_on_the_caption_s_day():
    reader = PeriodReader(issue("Acme Inc."))
    caption = Span(text="For the Three and Six Months Ended June 30, 2023 and 2022", page=1)
    period, _ = place(reader, reader.find_path(["Three Months", "2022"])[0], Context(caption=(caption,)))
    assert period.label == "2022-Q2"


def test_a_gazette_s_day_opens_no_pay_scale():
    head, section = (Span(text=text, page=1) for text in ("Official Gazette No. 129, 28 May 2019", "Rates of pay"))
    context = Context(page_heads=(head,), section=(section,))
    assert place(PeriodReader(issue("Official Gazette")), None, context) == (None, ())


def test_a_company_s_samples_follow_the_calendar():
    assert issue("Elm Water Ltd", "First half 2019", ["!Site|Lead mg/l", "North|1"]).period.end == dt.date(2019, 6, 30)


def test_corrections_win():
    read = issue("Output 2003", subject="Elm", period="Q1 FY2024", locale="en-AU", fiscal_year_end=(6, 30))
    assert (read.subject, read.locale, read.period.start) == ("Elm", "en_AU", dt.date(2023, 7, 1))


@pytest.mark.parametrize("correction", [{"period": "soon"}, {"locale": "Klingon"}])
def test_unreadable_correction_is_named(correction):
    with pytest.raises(StrataError, match=next(iter(correction.values()))):
        issue("Output", **correction)


def test_same_issue():
    first = issue("Output 2003", "19 March 2004")
    assert same_issue(first, issue("Output 2003", "19 March 2004"))
    assert not same_issue(first, issue("Output 2003", "20 September 2004"))
    assert not same_issue(first, issue("Output 2004", "19 March 2004"))
    assert same_issue(issue("APPENDIX A"), issue("APPENDIX A"))
    assert not same_issue(issue("APPENDIX A", "July 2022"), issue("APPENDIX A", "July 2023"))


@pytest.mark.parametrize(
    ("title", "header", "end"),
    [
        ("Acme Tools, Inc. Reports First Quarter 2024 Results", "Q1 2024", None),
        ("Acme Tools, Inc. Reports First Quarter 2024 Results", "Three months ended September 30, 2023", None),
        ("Acme Tools, Inc. Reports First Quarter 2024 Results", "Three months ended March 31, 2024", "2024-03-31"),
        ("National accounts, first quarter 2024", "Q1 2024", "2024-03-31"),
    ],
)
def test_a_company_quarter_has_dates_only_where_they_are_printed(title, header, end):
    read = read_issue(cut_tables("a.pdf", document([heading(title, 20), [f"!Item|{header}", "Sales|1", "Costs|2"]])))
    assert (read.period.label, read.period.end) == ("2024-Q1", end and dt.date.fromisoformat(end))


@pytest.mark.parametrize(("before", "year_end"), [("31.12.2022", (12, 31)), ("31.03.2023", None)])
def test_an_interim_balance_sheet_shows_a_calendar_year(before, year_end):
    sheet = [f"!Posten|30.09.2023|{before}", "Kasse|1|2", "Vorräte|3|4"]
    read = read_issue(cut_tables("a.pdf", document([heading("Nordlicht Energie GmbH", 20), sheet])))
    assert read.fiscal_year_end == year_end


def test_the_top_of_a_header_cell_is_no_subject():
    built = document([heading("YEARS", 12), ["!SERVICE|B|M", "1|10|20", "2|11|21"]])
    built.pages[0].items[0].box = (52, 51, 85, 60)
    assert read_issue(cut_tables("elm.pdf", built)).subject == "elm"


def test_a_fiscal_quarter_s_issue_is_dated_by_its_tables():
    sheet = ["!Item|September 30, 2022|June 30, 2022", "Cash|1|2"]
    read = read_issue(cut_tables("a.pdf", document([heading("Acme Inc. Reports Q1 FY2023 Results", 20), sheet])))
    assert read.date == dt.date(2022, 9, 30)
