"""What later stages rely on: families, citations and statistics."""

from decimal import Decimal

import pytest

from strata_assets.documents.records import Span
from strata_assets.profiles.corrections import Corrections
from strata_assets.profiles.profiling import profile_document
from strata_assets.profiles.statistics import compute_statistics
from tests.profiles.printing import document_of, facts_of, profile_of, raw_table, rows_of


def test_a_family_ignores_periods_numbering_and_lines():
    first = raw_table(rows_of("Site | 2021 | 2022\nAyr | 1 | 2\nEly | 30 | 45"), caption=["Table 1. Visits 2021–2022"])
    later = raw_table(rows_of("Site | 2022 | 2023 | 2024\nRye | 5 | 6 | 8"), caption=["Table 4. Visits 2022–2024"])
    other = raw_table(rows_of("Site | 2021 | 2022\nAyr | 1 | 2\nEly | 30 | 45"), caption=["Table 2. Sales 2021–2022"])
    assert profile_of(first).family == profile_of(later).family != profile_of(other).family


def test_a_value_cites_its_header_labels_and_caption():
    table = raw_table(rows_of("Site | Depth (m)\nNorth\nAyr | 1.5\nSouth\nEly | 2.5"), caption=["Wells in 2020"])
    profile = profile_of(table)
    cited = {(profile.sources[at].role, profile.sources[at].text) for at in profile.rows[1].values[-1].parents}
    assert cited == {("header", "Depth (m)"), ("label", "South"), ("label", "Ely"), ("caption", "Wells in 2020")}


def test_a_scale_carries_to_a_table_that_repeats_the_header():
    rows = rows_of(" | 2023 | 2022\nRevenue | $ 250 | $ 260\nCosts | 22 | 23")
    tables = [raw_table(rows, caption=["Results (in millions)"]), raw_table(rows, number=2)]
    profiles = profile_document(document_of(*tables), Corrections()).profiles
    assert "2023 costs = 22000000 $" in facts_of(profiles[1])


def test_a_scan_may_confuse_its_separators_and_a_text_layer_may_not():
    rows = rows_of("Step | Salary\n1 | $58.894\n2 | $61,906\n3 | $64,916\n4 | $67,918\n5 | $70,930")
    assert "1 salary = 58894 $" in facts_of(profile_of(raw_table(rows, confidence=0.99)))
    profile = profile_of(raw_table(rows))
    assert [(profile.sources[one.source].text, one.numeric) for one in profile.set_aside] == [("$58.894", True)]


def test_a_failed_grid_does_not_fail_its_document():
    failed, good = raw_table([["a"]]), raw_table(rows_of("Site | Visits\nAyr | 3"), number=2)
    failed.status, failed.reason = "extraction_failed", "its rows overlap"
    profiles = profile_document(document_of(failed, good), Corrections()).profiles
    assert [(one.failure, len(one.rows)) for one in profiles] == [("its rows overlap", 0), (None, 1)]


def test_statistics():
    months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug"]
    levels = ["9.5", "10", "10.0", "ND", "2.5", "3,5,", "7", "8"]
    rows = [["Month", "Site", "Level"], *([month, "Ayr", level] for month, level in zip(months, levels, strict=True))]
    whole, short = (
        profile_of(raw_table(some, caption=["Levels in 2024"])) for some in ([*rows, ["Jun", "Ely", "1"]], rows[:4])
    )
    first, second = compute_statistics([whole, short])
    level = first.columns[1]
    assert (level.count, level.nulls, level.distinct, level.minimum) == (7, 1, 6, "1")
    assert (float(level.maximum), level.cast_rate) == (10, 7 / 9)
    assert (first.candidate_keys, first.forecast_ready) == ([("period",)], True)
    assert (second.forecast_ready, second.forecast_reason) == (
        False,
        "It has 3 of the 8 periods that a forecast needs.",
    )


def test_an_interrupted_table_borrows_its_header():
    first = raw_table(rows_of(" | 2023 | 2022\nCash | $ 25 | $ 26"), caption=["Balance sheet (in millions)"])
    rest = raw_table(rows_of("Debt | $ 11 | $ 12\nEquity | 14 | 13"), header_rows=0, number=2)
    profile = profile_document(document_of(first, rest), Corrections()).profiles[1]
    assert "2022 equity = 13000000 $" in facts_of(profile)
    assert (profile.ledger.cells, profile.ledger.values, profile.ledger.headers_and_labels) == (6, 4, 2)


def test_a_table_in_a_footnote_takes_the_scale_of_the_table_that_it_explains():
    main = raw_table(rows_of("x | 2023 | 2022\nSales | $900 | $800\nFees | 471 | 402"), caption=["(in millions)"])
    rows = rows_of("x | 2023 | 2022\nNorth | $248 | $275\nSouth | 223 | 127")
    for caption, expected in (("(1) Fees were as follows:", 248_000_000), ("Fees of directors", 248)):
        document = document_of(main, raw_table(rows, caption=[caption], number=2))
        note = profile_document(document, Corrections()).profiles[1]
        assert expected in {value.number for row in note.rows for value in row.values if value}


def test_a_bold_line_that_names_a_total_is_one_though_nothing_adds_up():
    table = raw_table(rows_of("x | Index\nFishing | 127.1\nMining | 96.6\nTrade | 151.0\nTotal industries | 140.8"))
    table.cells[-2].bold = True
    assert [row.is_total for row in profile_of(table).rows] == [False, False, False, True]


def test_a_black_triangle_is_a_minus_in_japanese():
    table = raw_table(rows_of("地域 | 損益\n東京 | 1,250\n大阪 | ▲340"))
    profile = profile_of(table, prose="当期の業績は次のとおりです。これは前期に比べて減少しました。" * 9)
    assert [row.values[1].number for row in profile.rows] == [1250, -340]


def test_a_general_note_scales_accounts_that_state_no_unit():
    accounts = raw_table(rows_of(" | 2023 | 2022\nRevenue | 841.2 | 795.0\nCosts | 613.0 | 557.7\nTax | 41.5 | 38.8"))
    staff = raw_table(rows_of("Site | Staff\nAyr | 120\nEly | 340\nRye | 18"), number=2)
    document = document_of(accounts, staff, prose="All amounts are in SEK million unless otherwise stated.")
    first, second = map(facts_of, profile_document(document, Corrections()).profiles)
    assert "2023 revenue = 841200000 SEK" in first
    assert "Ayr staff = 120" in second


def test_a_header_quotes_its_footnote():
    table = raw_table(rows_of("Item | Replies ** | Replies ***\nPrices | 157 | 104\nOutput | 121 | 70"))
    note = Span(text="weekly ** in 30 days *** in 5 days", page=1, marks=("*",))
    table.context.footnotes = (note,)
    assert [column.description.rpartition("“")[2] for column in profile_of(table).columns[1:]] == [
        "in 30 days”.",
        "in 5 days”.",
    ]


@pytest.mark.parametrize(("figure", "expected"), [("{}7,300", 17_300_000_000), ("{}.8", Decimal("1.8"))])
def test_the_same_lines_again_take_the_scale_before_only_for_like_figures(figure, expected):
    lines = [
        "Revenue",
        "Taxes",
        "Interest",
        "Grants",
        "Wages",
        "Subsidies",
        "Depreciation",
        "Rent",
        "Fees",
        "Dividends",
    ]

    def statement(form, number, caption):
        rows = [[name, form.format(at * at + 1), form.format(at * at + 3)] for at, name in enumerate(lines)]
        return raw_table([["", "2011", "2012"], *rows], caption=[caption], number=number)

    tables = statement("{}1,700", 1, "Table 1. State accounts, EUR million"), statement(figure, 2, "Table 2. Towns")
    _, second = profile_document(document_of(*tables), Corrections()).profiles
    assert next(value.number for value in second.rows[0].values if value and value.number) == expected


def test_a_family_ignores_a_result_in_its_title_but_not_a_threshold():
    def family(amount):
        return profile_of(
            raw_table(rows_of("Site | Fines\nAyr | 1\nEly | 30"), caption=[f"Fines reach {amount} in all"])
        ).family

    assert family("$1,443,000") == family("$812,300") != family("$25,000") != family("$125,000")


def test_a_completed_label_cites_the_cell_that_prints_its_stem():
    profile = profile_of(raw_table(rows_of("Grade | Pay\nAPS 1.1 | 410\n1.2 | 520\n1.3 | 645")))
    label, pay = profile.rows[2].values
    assert label.text == "APS 1.3"
    assert "APS 1.1" in [profile.sources[at].text for at in pay.parents]
