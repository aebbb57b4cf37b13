"""What is published, what waits in overflow, and what a frozen model takes."""

import pytest

from tests.ontology.building import Built
from tests.profiled import document, table


def report(year, extra="", head="", **options):
    rows = " // ".join(f"site {n} | {year} | {n + year}{extra}" for n in range(20))
    return document(str(year), table(f"@site | year | flow{head} // {rows}"), date=f"{year}-12-31", **options)


def with_lead(year):
    return report(year, " | 3", " | lead")


def test_a_field_with_a_large_gain_waits_for_a_second_document():
    built = Built(report(2020), with_lead(2021))
    assert "lead" not in built.columns("readings")
    waiting = "select candidate, reason, gain > 100 from overflow.candidates where status = 'waiting'"
    assert built(waiting) == [("readings.lead", "it lacks a second document", True)]
    residual = "select candidate, column_path, period, value, document from overflow.facts where row_path = 'site 3'"
    assert built(residual) == [("readings.lead", "lead", "2021", 3, "2021")]
    built = Built(report(2020), with_lead(2021), with_lead(2022), previous=built)
    assert built("select count(lead), count(*) from readings") == [(40, 60)]
    assert not built("from overflow.facts")


def test_the_only_document_of_a_series_needs_no_second():
    built = Built(report(2020), report(2021), report(2022, " | 3", " | lead", subject="Hill Town"))
    assert built("select sum(lead) from readings") == [(60,)]


def test_a_single_value_among_many_rows_does_not_pay_for_a_column():
    rows = " // ".join(f"site {n} | {n} | {'' if n else 9}" for n in range(100))
    built = Built(document("a", table(f"@site | flow | lead // {rows}")))
    assert built("select candidate, gain < 0 from overflow.candidates where status = 'waiting'") == [
        ("readings.lead", True)
    ]


def test_a_first_run_of_one_small_table_is_not_empty():
    assert Built(document("a", table("flow // 5")))("select flow from readings") == [(5,)]


def test_a_person_can_promote_a_column_or_a_whole_type():
    staff = table("@site | staff // N | 4", title="Staff", cluster="staff")
    odd = document("odd", table("@site | year | flow // N | 2022 | 1"), staff, date="2022-12-31")
    documents = report(2020), with_lead(2021), odd
    assert "staff" not in Built(*documents).types
    built = Built(*documents, promotions=["staff", "readings.lead"])
    assert built("select sum(lead) from readings") == [(60,)]
    assert built("select staff from staff") == [(4,)]


def test_nothing_is_demoted_when_a_second_document_lacks_the_column():
    built = Built(with_lead(2020), report(2021), previous=Built(with_lead(2020)))
    assert built("select sum(lead) from readings") == [(60,)]


def test_a_frozen_model_takes_rows_but_no_columns():
    before = Built(report(2020))
    built = Built(report(2020), with_lead(2021), with_lead(2022), previous=before, frozen=True)
    assert built.columns("readings") == before.columns("readings")
    assert built("select count(*) from readings") == [(60,)]
    assert built("select count(*), min(reason) from overflow.facts") == [(40, "the model is frozen")]


def test_a_frozen_model_holds_back_what_needs_a_new_key_or_qualifier():
    before = Built(report(2020))
    later = table("@site | year | basis | flow // A | 2021 | | 1 // A | 2021 | forecast | 2 // B | 2021 | | <0.5")
    built = Built(report(2020), document("later", later, date="2022-01-01"), previous=before, frozen=True)
    assert built.columns("readings") == before.columns("readings")
    assert built("select site, flow from readings where period = '2021'") == [("A", 1)]
    assert built("select text from overflow.facts order by 1") == [("2",), ("<0.5",)]


def test_a_series_whose_tables_mostly_never_recur_is_still_published():
    def issue(name):
        own = table(f"@site | {name} // N | 1 // S | 2 // W | 3", title=name, cluster=name)
        return document(name, table("@site | flow // N | 5"), own)

    assert {"lead", "zinc"} <= Built(issue("lead"), issue("zinc")).types.keys()


def test_a_listing_counts_its_events_while_their_measure_waits():
    def notices(name, header):
        return document(name, table(f"@company | {header} // {name} Inc | 5", title="Notices", shape="listing"))

    built = Built(notices("a", "staff"), notices("b", "staff"), notices("c", "jobs"))
    assert built("select count(*), sum(staff) from notices") == [(3, 10)]


@pytest.mark.parametrize(("year", "is_published"), [(2021, False), (2020, True)])
def test_unnamed_documents_are_one_series_unless_they_cover_one_period(year, is_published):
    first = document("a", table("@site | year | flow // N | 2020 | 5"), subject="a", subject_from="file")
    other = document("b", table(f"@site | year | flow | lead // N | {year} | 6 | 1"), subject="b", subject_from="file")
    assert ("lead" in Built(first, other).columns("readings")) == is_published


def test_a_column_that_takes_anothers_place_needs_no_second_document():
    built = Built(with_lead(2020), with_lead(2021), report(2022, " | 4", " | plomb"))
    assert built("select sum(lead), sum(plomb) from readings") == [(120, 80)]
