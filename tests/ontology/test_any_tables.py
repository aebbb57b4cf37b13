"""Seeded jumbles of tables. `Built` checks what must hold of any model: keys, links, provenance and accounts."""

import random

import pytest

from tests.ontology.building import Built
from tests.profiled import document, table

CELLS = {
    "@site": ("N", "S", "W", ""),
    "@section": ("Hills", "Plain", ""),
    "@summary": ("", "", "Mean"),
    "@position": ("1", "2"),
    "@kind": ("x", "y"),
    "~site": ("N", "Q"),
    "~note": ("ok", "late", ""),
    "~date": ("2020-01-05", "2020-02-01", "soon"),
    "year": ("2020", "2021", ""),
    "basis": ("", "", "forecast"),
    "flow": ("5", "5.4", "1234", "1239", "ND", "<0.5", "n/a", "-", ""),
    "flow [ppb]": ("5", "77"),
    "lead": ("0", "30", "60", "90", "1e30", "0.00000000000000000001", ""),
    "amount": ("5 kg", "5 %", "7", ""),
}


def jumble(rng):
    def any_table():
        header = rng.sample(sorted(CELLS), rng.randint(1, 5))
        rows = [
            "*" * (rng.random() < 0.15) + " | ".join(rng.choice(CELLS[name]) for name in header) + " "
            for _ in range(rng.randint(1, 5))
        ]
        return table(
            "\n".join([" | ".join(header), *(row if row.strip() else "*" for row in rows)]),
            title=rng.choice(("Flow at North weir", "Flow at South weir", "Readings", "")),
            shape=rng.choice(("crosstab", "crosstab", "listing")),
            cluster=rng.choice(("main", "main", "other")),
        )

    pool = [any_table() for _ in range(4)]
    return [
        document(
            f"{number}.pdf",
            *rng.choices(pool, k=rng.randint(0, 2)),
            any_table(),
            date=rng.choice((None, "2021-01-01", "2022-01-01")),
            subject=rng.choice(("Aqua Valley", "Aqua Valley", "Hill Town")),
            subject_from=rng.choice(("printed", "title")),
        )
        for number in range(rng.randint(1, 4))
    ]


@pytest.mark.parametrize("seed", range(25))
def test_any_tables_make_a_sound_model_that_only_grows(seed):
    rng = random.Random(seed)
    documents, frozen = jumble(rng), seed % 3 == 0
    before = Built(*documents[:-1])
    after = Built(*documents, previous=before, frozen=frozen)
    for name, one in before.types.items():
        if one.kind in ("facts", "listing"):
            measures = {own.name for own in one.properties if own.role == "measure" and not own.unit}
            assert measures <= set(after.columns(name))
    if frozen:
        for name in after.types.keys() & before.types.keys():
            assert len(after.columns(name)) <= len(before.columns(name)), name
