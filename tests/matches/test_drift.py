"""Drifting series, through matching and synthesis to SUM."""

import pytest

from strata_assets.ontology.records import Ontology
from strata_assets.ontology.synthesis import synthesize
from tests.matches.building import matched
from tests.matches.drifting import drifting_series
from tests.ontology.building import load

SEEDS = range(40)


def silent_faults(series):
    """The measures whose SUM is not the generator's, though no question in the queue is about them."""
    matches = matched(*series.documents)
    measure_of = {}
    for group in matches.groups:
        measures = {series.concepts.get(str(member)) for member in group.members}
        if group.status == "confirmed":
            assert len(measures) == 1, f"merged {measures}"
            measure_of[group.key] = measures.pop()
        for printed, spelled in (pair for one in group.transformations for pair in one.labels.items()):
            assert series.members[printed] == series.members[spelled]
    model = synthesize(series.documents, matches, Ontology(), frozenset(), False)
    db = load(model)
    sums = {}
    for kind in (one for one in model.ontology.types if one.kind == "facts"):
        for column in (one for one in kind.properties if one.role == "measure"):
            total = db.execute(f'select sum("{column.name}") from {kind.name}').fetchone()[0]
            sums.setdefault(measure_of[column.match_id], []).append(total)
    if any(question.kind != "columns" for question in matches.queue):
        return []
    doubted = {series.concepts.get(str(member)) for question in matches.queue for member in question.members}
    # A measure that one document prints is not promoted: it is in overflow, in no view, and so in no wrong SUM.
    return [measure for measure in sums.keys() - doubted if sums[measure] != [series.total(measure)]]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_sum_is_right_or_its_doubt_is_queued(seed):
    assert not silent_faults(drifting_series(seed))


def test_the_queue_does_not_excuse_every_series():
    assert sum(not matched(*drifting_series(seed).documents).queue for seed in SEEDS) > len(SEEDS) / 3


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_arrival_order_changes_nothing(seed):
    documents = drifting_series(seed).documents
    assert matched(*documents) == matched(*reversed(documents))
