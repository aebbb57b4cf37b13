"""What a new version may change of the answers that were published, and what becomes of the rest."""

from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from msgspec.structs import replace

from strata_assets.ontology.building import build_model
from strata_assets.ontology.model import Model
from strata_assets.ontology.versions import advancing
from strata_assets.ontology.versions.governance import amend_governance
from tests.profiled import document, table
from tests.release.building import readings

OLD, NEW, NEWER = readings(2023, 10, 20), readings(2024, 1, 2), readings(2025, 100, 200)


def causes(version):
    return {(one.object_type, one.property, one.cause): one.values for one in version.transition.shifts}


def spoil(monkeypatch, edit):
    """Stands in for an upgrade that brings a fault: `edit` changes each typed table of `readings`."""

    def faulty(*arguments):
        model = build_model(*arguments)
        [view] = (one for one in model.ontology.types if one.name == "readings")
        typed = {f"typed.{one.name}" for one in view.backings}
        return Model(model.ontology, {name: edit(t) if name in typed else t for name, t in model.relations.items()})

    monkeypatch.setattr(advancing, "build_model", faulty)


def doubled(rows):
    volume = pc.multiply(rows["volume"], 2).cast(rows["volume"].type)
    return rows.set_column(rows.column_names.index("volume"), "volume", volume)


def with_one_id(rows):
    return rows.set_column(rows.column_names.index("_row_id"), "_row_id", pa.array(["same"] * len(rows)))


def test_an_added_document_changes_no_answer(night):
    night.run(OLD)
    version = night.run(OLD, NEW)
    assert (version.parent, causes(version), version.transition.quarantines) == (1, {}, ())
    assert night("select sum(volume) from readings") == [(33,)]
    assert night.run(OLD, NEW) is None


def test_only_the_types_whose_rows_changed_get_a_new_hash(night):
    first, second = night.run(OLD), night.run(readings(2023, 11, 20))
    assert first.contents["members"].hash == second.contents["members"].hash
    assert first.contents["readings"].hash != second.contents["readings"].hash


def reprint(name, date, north):
    return document(name, table(f"@site | year | volume // North | 2023 | {north} // South | 2023 | 20"), date=date)


@pytest.mark.parametrize(
    ("documents", "expected", "total"),
    [
        ([OLD, NEW, reprint("later.pdf", "2025-01-01", 15)], {"revision": 1}, 38),
        ([OLD, NEW, reprint("earlier.pdf", "2023-06-01", 10)], {"reprint": 2}, 33),
        ([OLD, NEW, reprint("0-same-day.pdf", "2023-12-31", 15)], {"conflict": 1, "reprint": 1}, 38),
        ([readings(2023, 12, 20), NEW], {"rereading": 1}, 35),
        ([NEW], {"removal": 2}, 3),
    ],
)
def test_a_changed_answer_is_published_with_its_cause(night, documents, expected, total):
    night.run(OLD, NEW)
    version = night.run(*documents)
    assert {cause: count for (view, _, cause), count in causes(version).items() if view == "readings"} == expected
    assert night("select sum(volume) from readings") == [(total,)]
    assert not night("from catalog.quarantine")


def test_a_new_column_is_null_on_old_rows_with_a_reason(night):
    night.run(OLD)
    night.run(OLD, readings(2024, more="lead | 5 | 6"), readings(2025, more="lead | 7 | 8"))
    assert night("select property, rows, reason from catalog.null_reasons") == [
        ("lead", 2, "the column is new, and the tables of these rows do not print it")
    ]


def renamed(year, header):
    rows = f"North | {year} | {year - 2020} // South | {year} | 9"
    return document(f"{year}.pdf", table(f"@site | year | {header} // {rows}"), date=f"{year}-12-31")


def merge(matches):
    """The matches, after evidence has shown that `flow` is `volume`."""
    flow, volume = (next(one for one in matches.groups if one.name == name) for name in ("flow", "volume"))
    both = replace(
        volume, members=volume.members + flow.members, transformations=volume.transformations + flow.transformations
    )
    return replace(matches, groups=[both, *(one for one in matches.groups if one not in (flow, volume))])


APART = [renamed(2021, "volume"), renamed(2022, "volume"), renamed(2023, "flow"), renamed(2024, "flow")]


def test_values_that_change_column_travel_through_the_map(night):
    night.run(*APART)
    version = night.run(*APART, rematch=merge)
    [(old, new, values)] = night('select old_property, new_property, "values" from catalog.transport_map')
    assert ({old, new}, values) == ({"flow", "volume"}, 4)
    assert set(causes(version)) == {("readings", "flow", "match"), ("readings", "volume", "match")}
    [edition] = version.editions
    assert {one.name: one.now for one in edition.columns}[old] == new


def test_an_unexplained_change_is_quarantined_and_the_rest_is_published(night, monkeypatch):
    night.run(OLD)
    spoil(monkeypatch, doubled)
    [held] = night.run(OLD, NEW).transition.quarantines
    assert (held.types, held.waiting_documents) == (("readings",), ("2024.pdf",))
    assert "“10” in 2023.pdf, page 1: 10 in readings.volume for 2023 → 20 in readings.volume" in held.reasons[0]
    assert night("select sum(volume) from readings") == [(30,)]
    assert night("select distinct document from provenance.cells where object_type = 'readings'") == [("2023.pdf",)]
    assert night("select count(*) from members") == [(4,)]

    [still] = night.run(OLD, NEW, NEWER).transition.quarantines
    assert (still.key, still.waiting_documents) == (held.key, ("2024.pdf", "2025.pdf"))
    assert night.run(OLD, NEW, NEWER) is None

    monkeypatch.undo()
    assert not night.run(OLD, NEW, NEWER).transition.quarantines
    assert night("select sum(volume) from readings") == [(333,)]


@pytest.mark.parametrize(("ruling", "total", "states"), [("accepted", 66, []), ("dropped", 30, [("dropped",)])])
def test_a_person_rules_on_a_quarantined_change(night, monkeypatch, ruling, total, states):
    night.run(OLD)
    spoil(monkeypatch, doubled)
    [held] = night.run(OLD, NEW).transition.quarantines
    amend_governance(night.kb, **{ruling: (held.key,)})
    version = night.run(OLD, NEW)
    assert night("select sum(volume) from readings") == [(total,)]
    assert night("select status from catalog.quarantine") == states
    assert causes(version) == ({} if states else {("readings", "volume", "acceptance"): 2})


def test_a_removed_document_leaves_a_quarantined_type_too(night, monkeypatch):
    night.run(OLD, NEW)
    spoil(monkeypatch, doubled)
    assert night.run(OLD).transition.quarantines
    assert night("select sum(volume) from readings") == [(30,)]


def test_a_lost_row_is_quarantined(night, monkeypatch):
    night.run(OLD)
    spoil(monkeypatch, lambda rows: rows.slice(1))
    assert night.run(OLD, NEW).transition.quarantines
    assert night("select sum(volume) from readings") == [(30,)]


@pytest.mark.parametrize("is_first", [False, True])
def test_a_broken_key_is_never_published_and_cannot_be_accepted(night, monkeypatch, is_first):
    if not is_first:
        night.run(OLD)
    spoil(monkeypatch, with_one_id)
    [held] = night.run(OLD, NEW).transition.quarantines
    assert (held.is_valid, "no two rows have the same _row_id" in held.reasons[0]) == (False, True)
    amend_governance(night.kb, accepted=(held.key,))
    assert night.run(OLD, NEW) is None
    rows = dict(night("select object_type, row_count from catalog.types"))
    assert rows == {"members": 4} | ({} if is_first else {"readings": 2})


def gold(night, query):
    night.kb.gold_file.write_text(f'[[query]]\nname = "mine"\nsql = "{query}"\n')


def test_a_gold_query_is_asked_over_the_documents_that_it_was_first_answered_on(night):
    gold(night, "select sum(volume), count(*) from ontology.readings")
    night.run(OLD)
    [answer] = night.run(OLD, NEW).transition.answers
    assert (answer.rows, answer.changed_by) == ((("30", "2"),), ())
    [answer] = night.run(OLD, NEW, reprint("later.pdf", "2025-01-01", Decimal("15.5"))).transition.answers
    assert (answer.rows, answer.changed_by) == ((("35.5", "2"),), ("revision",))


def test_the_matcher_alone_may_not_change_a_gold_answer(night):
    gold(night, "select sum(volume), sum(flow) from readings")
    night.run(*APART)
    [held] = night.run(*APART, rematch=merge).transition.quarantines
    assert "the gold query “mine” would fail" in held.reasons[0]
    assert night("select sum(volume), sum(flow) from readings") == [(21, 25)]


@pytest.mark.parametrize(
    ("query", "error"),
    [("selec 1", "syntax error"), ("drop table readings", "one SELECT"), ("from read_text('strata.toml')", "disabled")],
)
def test_a_bad_gold_query_is_reported_and_blocks_nothing(night, query, error):
    gold(night, query)
    night.run(OLD)
    night.run(OLD, NEW)
    assert error in night("select error from catalog.gold_answers")[0][0]
    assert night("select count(*) from readings") == [(4,)]


def test_a_rollback_holds_until_it_is_ended(night):
    night.run(OLD)
    night.run(OLD, NEW)
    amend_governance(night.kb, rolled_back_to=1)
    assert night.run(OLD, NEW, NEWER) is None
    assert night("select version, (select sum(volume) from readings) from catalog.ontology") == [(1, 30)]
    amend_governance(night.kb, rolled_back_to=None)
    version = night.run(OLD, NEW, NEWER)
    assert (version.number, version.parent, night("select sum(volume) from readings")) == (3, 1, [(333,)])


def test_a_frozen_model_takes_rows_but_no_columns(night):
    night.run(OLD)
    amend_governance(night.kb, frozen=True)
    night.run(OLD, readings(2024, more="lead | 5 | 6"), readings(2025, more="lead | 7 | 8"))
    assert night("select count(*) from readings") == [(6,)]
    assert not night("from catalog.properties where property = 'lead'")
    assert night("select sum(value) from overflow.facts") == [(26,)]


def test_a_version_that_was_never_published_is_used_again_or_passed_over(night):
    night.run(OLD)
    night.advance(OLD, NEW)
    assert night.advance(OLD, NEW) is None
    version = night.run(OLD, NEWER)
    assert (version.number, version.parent) == (3, 1)


def test_a_type_that_goes_keeps_its_shape_for_dbt_until_it_comes_back(night):
    night.run(OLD, NEW)
    editions = night.run().editions
    assert {(one.name, one.number, one.successor) for one in editions} >= {("readings", 1, None), ("members", 1, None)}
    assert night.run(OLD, NEW).editions == ()
