import datetime as dt

import pytest

from strata_assets.documents.records import Span
from strata_assets.profiles.context.periods import PeriodReader
from tests.ontology.building import Built
from tests.profiled import document, table


@pytest.mark.parametrize(("other", "start"), [("May 1, 2022", None), ("April 30, 2022", dt.date(2023, 2, 1))])
def test_a_quarter_beside_one_that_ends_off_a_month_has_no_assumed_start(other, start):
    filing = document("a", table("@site | sales // North | 5 // North | 4"), subject="Acme")
    filing.issue.subject_source = Span(text="Acme Corporation", page=1)
    reader = PeriodReader(filing.issue)
    for row, day in zip(filing.profiles[0].rows, ("April 30, 2023", other), strict=True):
        row.period = reader.resolve(reader.find(f"Three months ended {day}").parts)
    dates = Built(filing)("select period_start, period_end from readings where sales = 5")
    assert dates == [(start, dt.date(2023, 4, 30))]
