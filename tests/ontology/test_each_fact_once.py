import datetime as dt
from decimal import Decimal

import pytest

from strata_assets.profiles.context.records import Period
from tests.ontology.building import Built
from tests.profiled import document, table

HEAD = "@site | year | flow // "
WEIRS = {"North": "2020 | 5", "South": "2021 | 6"}


def issue(name, date, rows, **options):
    return document(name, table(HEAD + rows, **options), date=date)


def test_a_reprint_is_one_row_with_both_cells_and_the_earliest_source():
    built = Built(issue("b", "2024-01-01", "N | 2022 | 5 // N | 2023 | 7"), issue("a", "2023-01-01", "N | 2022 | 5"))
    assert built("select period, flow, _source_document from readings order by 1") == [
        ("2022", 5, "a"),
        ("2023", 7, "b"),
    ]
    cited = "select document, status from provenance.cells where role = 'value' and text = '5' order by 1"
    assert built(cited) == [("a", "standing"), ("b", "reprint")]
    assert list(built.types) == ["readings"]


def test_the_latest_revision_stands_and_history_keeps_every_vintage():
    flows = {"2021": 5, "2022": 6, "2023": 6}
    built = Built(*(issue(year, f"{year}-01-01", f"N | 2020 | {flow}") for year, flow in flows.items()))
    assert built("select flow, _source_document, _conflict from readings") == [(6, "2022", False)]
    assert built("select year(issue_date), flow from readings_history order by 1") == [(2021, 5), (2022, 6), (2023, 6)]
    assert built("select distinct text from provenance.cells where object_type = 'readings' and role = 'value'") == [
        ("6",)
    ]
    assert built("select sum(history), sum(published) from catalog.accounts") == [(1, 2)]


@pytest.mark.parametrize(
    ("earlier", "later", "stands", "is_revised"),
    [
        ("1.23", "1.2", (Decimal("1.23"), None), False),
        ("1.2", "1.23", (Decimal("1.23"), None), False),
        ("1.23", "1.3", (Decimal("1.3"), None), True),
        ("1.23", "1.20", (Decimal("1.2"), None), True),
        ("1.23", "ND", (None, "ND"), True),
        ("<0.5", "0.7", (Decimal("0.7"), None), True),
        ("1.23", "n/a", (Decimal("1.23"), None), False),
    ],
)
def test_what_a_later_issue_does_to_a_value(earlier, later, stands, is_revised):
    other = " // S | 2020 | ND"
    built = Built(
        issue("a", "2021-01-01", f"N | 2020 | {earlier}{other}"), issue("b", "2022-01-01", f"N | 2020 | {later}{other}")
    )
    assert built("select flow, flow_qualifier from readings where site = 'N'") == [stands]
    assert ("readings_history" in built.types) == is_revised


@pytest.mark.parametrize("dates", [("2021-01-01", "2021-01-01"), (None, None), ("2021-01-01", None)])
def test_issues_that_cannot_be_ordered_conflict_and_the_first_stands(dates):
    built = Built(
        issue("a", dates[0], "N | 2020 | 5 // S | 2020 | 1"), issue("b", dates[1], "N | 2020 | 6 // S | 2020 | 1")
    )
    assert built("select site, flow, _conflict from readings order by 1") == [("N", 5, True), ("S", 1, False)]
    assert built("select value, document, candidate from overflow.facts") == [(6, "b", None)]
    assert built("select value, rival_value, rival_document from catalog.conflicts") == [("5", "6", "b")]


def test_other_subjects_and_bases_are_other_facts():
    rows = table("@site | year | basis | flow // N | 2020 | | 5 // N | 2020 | forecast | 6")
    built = Built(document("a", rows), document("b", rows, subject="Hill Town"))
    assert built("select count(*), sum(flow) from readings") == [(4, 22)]
    assert built.types["readings"].key == ("subject", "site", "basis", "period", "period_length")


def test_tables_that_share_rows_but_not_measures_fill_one_row():
    built = Built(
        document("a", table("@site | flow // N | 5"), table("@loc=site | lead // N | 2", title="Readings, metals"))
    )
    assert built("select site, flow, lead from readings") == [("N", 5, 2)]


def test_the_words_that_tell_a_documents_tables_apart_become_a_column():
    def both(name, date, wording):
        raw = table(HEAD + "N | 2020 | 511 // S | 2020 | 722 // W | 2020 | 131", title=f"Readings of raw {wording}")
        treated = table(
            HEAD + "N | 2020 | 401 // S | 2020 | 602 // W | 2020 | 101", title=f"Readings of treated {wording}"
        )
        return document(name, raw, treated, date=date)

    alone = issue("c", "2023-01-01", "N | 2020 | 511 // S | 2020 | 722 // W | 2020 | 131", title="Intake readings")
    built = Built(both("a", "2021-01-01", "water"), both("b", "2022-01-01", "water"), alone)
    (name,) = (one.name for one in built.types.values() if one.kind == "facts")
    assert built(f"select caption, sum(flow) from {name} group by 1 order by 1") == [("raw", 1364), ("treated", 1104)]


def test_order_tells_apart_tables_with_one_caption():
    first, second = table(HEAD + "N | 2020 | 5 // S | 2020 | 7"), table(HEAD + "N | 2020 | 6 // S | 2020 | 8")
    built = Built(document("a", first, second, first))
    assert built("select occurrence, sum(flow) from readings group by 1 order by 1") == [(1, 12), (2, 14)]


def test_one_misprint_between_a_documents_tables_is_a_conflict():
    rows = HEAD + "N | 2020 | 5 // S | 2020 | 7 // W | 2020 | "
    built = Built(document("a", table(rows + "1"), table(rows + "2")))
    assert built("select sum(flow), count_if(_conflict) from readings") == [(13, 1)]


def test_a_table_that_repeats_a_label_keeps_both_rows():
    built = Built(document("a", table("@site | flow // Other | 5 // N | 1 // Other | 5")))
    assert built("select sum(flow) from readings") == [(11,)]


def test_a_label_that_only_some_issues_print_does_not_split_a_reprint():
    later = table("@region | @site | year | flow // Hills | N | 2020 | 5")
    built = Built(issue("a", "2021-01-01", "N | 2020 | 5"), document("b", later, date="2022-01-01"))
    assert built("select region, site, flow from readings") == [("Hills", "N", 5)]


def test_spellings_and_units_are_joined_before_rows_are():
    a = document("a", table("@site | lead [ppb] // Nth | 5000"))
    b = document("b", table("@site | Pb=lead [ppm] // North | 5"))
    built = Built(a, b, spellings={"Nth": "North"}, factors={"ppb": "0.001"})
    assert built("select site, lead_ppm from readings") == [("North", 5)]
    assert built("select match_factor from provenance.cells where text = '5000'") == [("0.001",)]
    assert built("select distinct printed from catalog.labels where member = 'North' order by 1") == [
        ("North",),
        ("Nth",),
    ]


def test_one_label_in_two_units_is_two_facts():
    built = Built(document("a", table("@item | amount // GDP | 500 ISK // GDP | 3 %")))
    assert built("select unit, amount from readings order by 1") == [("%", 3), ("ISK", 500)]
    assert "unit" in built.types["readings"].key


def listing(name, date, rows, head="~date | ~company | staff"):
    return document(name, table(f"{head} // {rows}", title="Notices", shape="listing"), date=date)


def test_equal_entries_are_separate_in_one_listing_and_one_across_issues():
    twice = "2020-01-05 | Acme | 5 // 2020-01-05 | Acme | 5"
    first = listing("a", "2020-02-01", twice)
    wider = "2020-01-05 | Acme | 5 | Kern // " * 3 + "2020-02-09 | Bolt | 7 | Inyo"
    later = listing("b", "2020-03-01", wider, "~date | ~company | staff | ~county")
    built = Built(first, later, promotions=["notices.county"])
    assert built("select count(*), sum(staff), count(county) from notices") == [(4, 22, 4)]
    assert built.types["notices"].key == ("_row_id",)
    assert set(Built(first)("select _row_id from notices")) < set(built("select _row_id from notices"))


def test_an_undated_entry_is_a_new_one_in_each_period():
    payrolls = (listing(year, f"{year}-12-31", f"{year} | Ann | 5", "year | ~name | pay") for year in ("2020", "2021"))
    assert Built(*payrolls)("select sum(pay) from notices") == [(10,)]


def test_printed_totals_are_kept_apart():
    built = Built(issue("a", None, "N | 2020 | 5 // S | 2020 | 7 // *All | 2020 | 12"))
    assert built("select sum(flow) from readings") == built("select flow from readings_totals") == [(12,)]


@pytest.mark.parametrize(
    ("tables", "members"),
    [
        (
            [
                "N | 2020 | 50 // S | 2020 | 70 // Valley | 2020 | 120",
                "N | 2021 | 51 // S | 2021 | 72 // Valley | 2021 | 123",
            ],
            243,
        ),
        (["N | 2020 | 50 // S | 2020 | 70 // W | 2020 | 120", "N | 2021 | 51 // S | 2021 | 72 // W | 2021 | 100"], 463),
        (
            [
                "Valley | 2020 | 120 // N | 2020 | 50 // S | 2020 | 70",
                "Valley | 2021 | 123 // N | 2021 | 51 // S | 2021 | 72",
            ],
            243,
        ),
        (["N | 2020 | 5 // *All | 2020 | 5", "N | 2021 | 6 // *All | 2021 | 6", "N | 2022 | 7 // All | 2022 | 8"], 18),
    ],
)
def test_other_tables_reveal_a_total(tables, members):
    built = Built(*(issue(str(number), None, rows) for number, rows in enumerate(tables)))
    assert built("select sum(flow) from readings") == [(members,)]


def test_a_coarser_table_prints_totals():
    fine = table("@site | @sex | staff // N | F | 5 // N | M | 7")
    built = Built(document("a", fine, table("@site | staff // N | 12")))
    assert built("select sum(staff) from readings") == built("select staff from readings_totals") == [(12,)]


def test_a_caption_names_the_member_even_where_no_rows_clash():
    north, south = (table(f"year | flow // {row}", title=f"Flow at {site} weir") for site, row in WEIRS.items())
    assert Built(document("a", north, south))("select caption, flow from flow_at_weir order by 1") == [
        ("North", 5),
        ("South", 6),
    ]


def test_a_later_report_on_another_site_is_no_revision():
    def report(site, date, flows):
        return document(
            site,
            table(f"year | flow // 2020 | {flows[0]} // 2021 | {flows[1]}", title=f"Flow at {site} weir"),
            date=date,
        )

    built = Built(report("North", "2022-01-01", (50, 51)), report("South", "2022-02-01", (52, 53)))
    assert built("select sum(flow) from flow_at_weir") == [(206,)]


def test_a_reworded_caption_is_no_column():
    a, b = (
        issue(y, f"{y}-12-31", f"N | {y} | 5", title=f"Site flow {word}")
        for y, word in (("2020", "log"), ("2021", "list"))
    )
    assert "caption" not in Built(a, b).columns("site_flow")


def test_issues_that_group_members_differently_print_the_same_facts():
    def grouped(name, north, south):
        rows = f"{north} | N | 5 // *{north} | Region total | 5 // {south} | S | 7 // *{south} | Region total | 7"
        return document(name, table(f"@section | @site | flow // {rows}"), date=f"{name}-01-01")

    built = Built(grouped("2020", "Hills", "Plain"), grouped("2021", "Uplands", "Plain"))
    assert built("select sum(flow), count(distinct region) from readings") == [(12, 2)]
    assert built("select flow from readings_totals where region = 'Plain'") == [(7,)]


def test_the_names_of_totals_are_no_column_of_the_members():
    built = Built(document("a", table("@summary | year | flow //  | 2020 | 5 //  | 2021 | 7 // *Mean |  | 6")))
    assert "summary" not in built.columns("readings")
    assert built("select summary, flow from readings_totals") == [("Mean", 6)]


def test_one_chance_sum_makes_no_total_of_a_table_with_fewer_labels():
    fine = table("@site | year | flow // N | 2020 | 4 // S | 2020 | 4 // N | 2021 | 5 // S | 2021 | 6")
    built = Built(document("a", fine, table("year | flow // 2020 | 8 // 2021 | 9")))
    assert "readings_totals" not in built.types


@pytest.mark.parametrize(
    ("start", "length", "rows"),
    [(None, "quarter", 1), (dt.date(2023, 1, 30), "quarter", 1), (None, "9 months", 2), (None, "instant", 2)],
)
def test_a_period_is_one_however_its_issues_spell_it(start, length, rows):
    a, b, end = issue("a", None, "N | 2023 | 5"), issue("b", None, "N | 2023 | 5"), dt.date(2023, 4, 30)
    a.profiles[0].rows[0].period = Period(label="Feb to Apr", length="quarter", start=dt.date(2023, 2, 1), end=end)
    b.profiles[0].rows[0].period = Period(label="ended 30 April", length=length, start=start, end=end)
    assert Built(a, b)("select count(*) from readings") == [(rows,)]


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("1 | open | 5 // 2 | open | 6 // 3 | shut | 9", (3, 20, 1)),
        ("1 | shut | 1 // 2 | open | 2 // 3 | shut | 3", (6, 24, 2)),  # each issue numbers its own rows
    ],
)
def test_an_entry_that_changes_under_its_reference_number_is_revised(later, expected):
    head = "@ref | @status | staff"
    first = listing("a", "2020-02-01", "1 | open | 5 // 2 | open | 6 // 3 | open | 7", head)
    built = Built(first, listing("b", "2020-03-01", later, head))
    assert built("select count(*), sum(staff), count_if(status = 'shut') from notices") == [expected]


def test_equal_figures_under_two_headings_of_one_document_are_two_rows():
    general = table("@section | @grade | year | pay // Band 1 | A | 2020 | 510 // Band 2 | B | 2020 | 620")
    trainee = table("@parent | @grade | year | pay // Trainees | A | 2020 | 510 // Trainees | B | 2020 | 620")
    general.columns[0].printed = trainee.columns[0].printed = ""
    assert Built(document("a", general, trainee))("select count(*), count(section), count(parent) from readings") == [
        (4, 2, 2)
    ]
