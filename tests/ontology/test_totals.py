"""What stands in a type's totals, and what only looks as if it should."""

import pytest

from tests.ontology.building import Built
from tests.profiled import document, table


@pytest.mark.parametrize(("cost", "names"), [(345, ["Total"]), (399, ["Consolidated", "Total"])])
def test_one_total_under_two_names_is_one_row(cost, names):
    first = table("@site | sales | cost // N | 1000 | 300 // S | 234 | 45 // *Total | 1234 | 345")
    again = table(f"@site | sales | cost // N | 1000 | 300 // S | 234 | 45 // *Consolidated | 1234 | {cost}")
    built = Built(document("a", first, again))
    assert built("select site from readings_totals order by 1") == [(name,) for name in names]


def test_a_legal_limit_is_neither_a_reading_nor_a_total():
    rows = "*| EPA MCL | 15 | 2 // N | | 3 | 1 // S | | 5 | 1 // *| Avg | 4 | 1"
    built = Built(document("a", table(f"@site | @summary | lead [ppb] | barium [ppm] // {rows}")))
    limits = "select standard, measure, value, unit from readings_limits order by measure"
    assert built(limits) == [("EPA MCL", "barium", 2, "ppm"), ("EPA MCL", "lead", 15, "ppb")]
    assert built("select summary, lead_ppb from readings_totals") == [("Avg", 4)]
    assert built("select sum(lead_ppb) from readings") == [(8,)]


def test_the_total_of_a_member_called_target_is_no_limit():
    built = Built(
        document("a", table("@chain | @town | sales // Target | N | 3 // Target | S | 5 // *Target | All | 8"))
    )
    assert built("select sales from readings_totals") == [(8,)]
