"""Overlapping issues of a listing that prints no reference number."""

import pytest

from tests.ontology.building import Built
from tests.profiled import document, table

ROWS = {
    "a": "Acme | Fresno | Closure | 1",
    "b": "Bolt | Davis | Layoff | 10",
    "B": "Bolt | Davis | Layoff | 20",
    "c": "Cord | Chico | Layoff | 100",
    "d": "Dune | Napa | Closure | 1000",
    "e": "Echo | Davis | Layoff | 30",
}


@pytest.mark.parametrize(
    ("issues", "count", "total"),
    [
        ("abc aBcd", 4, 1121),
        ("bca Bcad", 4, 1121),
        ("acb acBd", 4, 1121),
        ("abc aBc Bd", 4, 1121),  # the correction is reprinted
        ("abc abBc", 4, 131),  # both are listed
        ("abc aec", 4, 141),  # another entry takes its place
        ("bac acB", 4, 131),  # one leaves the window, and its like comes in
        ("ab Bd", 4, 1031),  # no overlap
    ],
)
def test_a_row_corrected_in_its_place_counts_once(issues, count, total):
    documents = [
        document(
            f"{month}.pdf",
            table("\n".join(["~firm | ~city | ~kind | staff", *map(ROWS.get, rows)]), "Notices", "listing"),
            date=f"2024-0{month}-01",
        )
        for month, rows in enumerate(issues.split(), 1)
    ]
    assert Built(*documents)("select count(*), sum(staff) from notices") == [(count, total)]
