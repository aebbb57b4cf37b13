"""A fault in one cluster costs that cluster alone."""

import pytest

from strata_assets.ontology.synthesis import assembly, dimensions, gathering
from tests.ontology.building import Built
from tests.profiled import document, table


def issue(year):
    good = table(f"@site | year | lead // North | {year} | 1 // South | {year} | 2")
    bad = table(f"@crop | year | tonnes // Rye | {year} | 30 // *Total | {year} | 30", "Harvest", cluster="bad")
    return document(f"{year}.pdf", good, bad, date=f"{year}-12-31")


@pytest.mark.parametrize(
    ("module", "step"), [(gathering, "_draft"), (assembly, "narrow"), (assembly, "settle"), (dimensions, "uses_of")]
)
def test_a_cluster_that_fails_goes_to_overflow(monkeypatch, module, step):
    real = getattr(module, step)

    def failing(first, *rest):
        if getattr(first, "sheets", first)[0].profile.title == "Harvest":
            raise ValueError("no luck")
        return real(first, *rest)

    monkeypatch.setattr(module, step, failing)
    built = Built(issue(2022), issue(2023))
    assert built("select sum(lead) from readings") == [(6,)]
    assert "harvest" not in built.types
    assert built("select count(*), sum(value) from overflow.facts where reason like '%ValueError: no luck%'") == [
        (4, 120)
    ]
    assert built("select sum(facts), sum(overflow) from catalog.accounts") == [(8, 4)]
    assert not built("from provenance.cells where text = '30'")
