"""Any sequence of adds, replacements and removals ends with the facts of a fresh build."""

import random

import pytest

from tests.profiled import document, table
from tests.release.building import Nightly

SUMS = "select _source_document, sum(volume) from readings group by all"
FACTS = "select site, period, volume from readings order by all"


def issue(year, chance):
    """It prints its own year and the one before, which it reprints or, now and then, revises."""
    rows = [
        f"{site} | {printed} | {len(site) * printed + (chance.randrange(1, 9) if chance.random() < 0.3 else 0)}"
        for printed in (year - 1, year)
        for site in chance.sample(["North", "East", "Far South"], 2)
    ]
    return document(f"{year}.pdf", table(" // ".join(["@site | year | volume", *rows])), date=f"{year}-12-31")


@pytest.mark.parametrize("seed", range(2))
def test_history_leaves_no_mark_and_no_sum_moves_without_a_cause(night, tmp_path, seed):
    chance = random.Random(seed)
    held = {2020: issue(2020, chance)}
    night.run(*held.values())
    for _ in range(6):
        before, year = dict(night(SUMS)), chance.randrange(2020, 2024)
        if year in held and len(held) > 1 and chance.random() < 0.5:
            del held[year]
        else:
            held[year] = issue(year, chance)
        version, after = night.run(*held.values()), dict(night(SUMS))
        assert not night("from catalog.quarantine")
        if any(before.get(name) != after.get(name) for name in {*before, *after} - {f"{year}.pdf"}):
            assert version.transition.shifts
    fresh = Nightly(tmp_path / "fresh")
    fresh.run(*(held[year] for year in sorted(held)))
    assert night(FACTS) == fresh(FACTS)
