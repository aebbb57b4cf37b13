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


def marked(name, date, figure, status=None, note=None):
    flows = table(f"@site | year | flow // North | 2020 | {figure} // South | 2020 | 7")
    flows.rows[0].status, flows.rows[0].values[1].note = status, note
    return document(name, flows, date=date)


def test_the_latest_issue_says_whether_a_figure_is_preliminary():
    first = marked("a", "2021-01-01", 5, "preliminary")
    north = "select figure_status from readings where site = 'North'"
    assert Built(first)(north) == Built(marked("a", None, 5, "preliminary"))(north) == [("preliminary",)]
    assert Built(first, marked("b", "2022-01-01", 5))(north) == [(None,)]
    revised = Built(first, marked("b", "2022-01-01", 6, "revised"))
    assert revised(north) == [("revised",)]
    vintages = "select flow, figure_status from readings_history where site = 'North' order by issue_date"
    assert revised(vintages) == [(5, "preliminary"), (6, "revised")]
    assert revised.types["readings"].key == Built(marked("a", None, 5)).types["readings"].key


def test_a_note_stays_with_the_value_that_it_was_printed_for():
    first = marked("a", "2021-01-01", 5, note="Gauge under repair")
    notes = "select flow, flow_note from readings order by site"
    assert Built(first)(notes) == [(5, "Gauge under repair"), (7, None)]
    assert Built(first, marked("b", "2022-01-01", 6))(notes) == [(6, None), (7, None)]
    frozen = Built(first, previous=Built(marked("a", "2021-01-01", 5)), frozen=True)
    assert "flow_note" not in frozen.columns("readings")
    assert frozen("select sum(flow) from readings") == [(12,)]
