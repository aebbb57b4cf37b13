"""Drifting series, generated from a seed, against the generator's own sums."""

import random

import pytest

from tests.ontology.building import Built
from tests.profiled import document, table

MEASURES = ("flow", "load")


def drifting_series(rng):
    """Overlapping windows with revisions, renamed headers, a label that comes and goes, and printed totals."""
    sites, truth, documents = [f"site {n}" for n in range(rng.randint(2, 5))], {}, []
    for issue in range(2020, 2020 + rng.randint(2, 5)):
        has_region, has_total = rng.random() < 0.3, rng.random() < 0.5
        names = [rng.choice((name, f"{name} {issue}={name}")) for name in MEASURES]
        lines = [["@site", *["@region"] * has_region, "year", *names]]
        for year in range(issue - rng.randint(0, 2), issue + 1):
            for site in sites:
                for name in MEASURES:
                    known = truth.setdefault((site, year, name), rng.randint(1000, 9000))
                    truth[site, year, name] = known + rng.choice((0, 0, 0, 7))
                lines.append([site, *["Hills"] * has_region, year, *(truth[site, year, name] for name in MEASURES)])
            if has_total:
                sums = (sum(truth[site, year, name] for site in sites) for name in MEASURES)
                lines.append(["*All", *[""] * has_region, year, *sums])
        printed = table("\n".join(" | ".join(map(str, line)) for line in lines))
        documents.append(document(f"{rng.random()}.pdf", *[printed] * rng.choice((1, 1, 2)), date=f"{issue}-12-31"))
    return documents, tuple(sum(value for key, value in truth.items() if key[2] == name) for name in MEASURES)


@pytest.mark.parametrize("seed", range(15))
def test_every_sum_is_the_generators_in_any_order_of_arrival(seed):
    rng = random.Random(seed)
    documents, sums = drifting_series(rng)
    fresh = Built(*documents)
    assert fresh("select sum(flow), sum(load) from readings") == [sums]
    rng.shuffle(documents)
    shuffled = Built(*documents)
    assert (shuffled.ontology, shuffled.model.relations) == (fresh.ontology, fresh.model.relations)
    grown = Built(*documents, previous=Built(*documents[:1]))
    facts = "select site, period, flow, load, _source_document from readings order by all"
    assert grown(facts) == fresh(facts)


def test_many_layouts_share_a_bounded_number_of_typed_tables():
    built = Built(*(document(f"{n}", table(f"@site | header {n}=flow // site {n} | {n}")) for n in range(50)))
    assert len(built.types["readings"].backings) == 16
    assert built("select sum(flow) from readings") == [(sum(range(50)),)]
