import datetime as dt

from strata_assets.profiles.context.records import Period
from tests.ontology.building import Built
from tests.profiled import document, table


def reports(days, length="day"):
    for day in range(1, days + 1):
        lines = (f"Region {at} | {10 * at + day} | {5 + (at + day) % 3}" for at in range(8))
        printed = table(" // ".join(["@region | deaths | admissions", *lines]))
        date = dt.date(2024, 3, day)
        for row in printed.rows:
            row.period = Period(label=str(date), year=2024, length=length, start=date, end=date)
        yield document(f"{day}.pdf", printed, date=str(date))


def additivity(documents):
    return {one.name: one.additivity for one in Built(*documents).types["readings"].properties if one.role == "measure"}


def test_a_count_that_never_falls_does_not_add_over_time():
    assert additivity(reports(4)) == {"deaths": "over_members", "admissions": "additive"}


def test_a_few_rises_or_growth_by_the_month_prove_nothing():
    assert additivity(reports(2))["deaths"] == additivity(reports(4, "month"))["deaths"] == "additive"
