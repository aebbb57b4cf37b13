"""What a row says of its context, beside its key."""

from datetime import date

from tests.ontology.building import Built
from tests.profiled import document, table


def survey(name, issued, rows):
    return document(name, table(f"@item | year | basis | today | ~trend // {rows}"), date=issued)


def test_a_forecast_stands_as_its_latest_issue_gave_it():
    june = survey("a", "2026-06-12", "Rate | 2027 | forecast | 12 | up // Prices | 2027 | forecast | 4 | up")
    july = survey("b", "2026-07-10", "Rate | 2027 | forecast | - | // Prices | 2027 | forecast | 5 | ")
    built = Built(june, july)
    assert built("select item, today, trend, as_of from readings order by 1") == [
        ("Prices", 5, None, date(2026, 7, 10)),
        ("Rate", None, None, date(2026, 7, 10)),
    ]
    assert built("select today, trend from readings_history where item = 'Rate' order by issue_date") == [
        (12, "up"),
        (None, None),
    ]


def test_actuals_can_be_selected_by_equality():
    built = Built(document("a", table("@item | year | basis | cost // Fire | 2023 | | 5 // Fire | 2023 | budget | 7")))
    assert built("select cost from readings where has_basis = false") == [(5,)]


def test_a_row_keeps_the_caption_that_groups_its_member():
    tables = table("@item | level // Lead | 2", "Regulated substances"), table("@item | level // Iron | 9", "Minerals")
    built = Built(document("a", *tables))
    [name] = built.types
    assert built(f"select item, printed_under from {name} order by 1") == [
        ("Iron", "Minerals"),
        ("Lead", "Regulated substances"),
    ]


def test_a_count_does_not_take_its_rows_unit():
    built = Built(document("a", table("@item | median | respondents // Rate | 12 % | 150 // Trade | 70 USD | 40")))
    assert built.columns("readings") == ["subject", "item", "median", "median_unit", "respondents"]


def test_a_special_scale_lends_no_label_to_the_general_one():
    general = table("@grade | pay // One | 3026 // Two | 4117")
    trainees = table("@scheme | @grade | pay // Cadet | One | 3026")
    for one in (general, trainees):
        one.columns[-1].additivity = "none"
    assert Built(document("a", general, trainees))("select scheme, grade from readings order by all") == [
        ("Cadet", "One"),
        (None, "One"),
        (None, "Two"),
    ]
