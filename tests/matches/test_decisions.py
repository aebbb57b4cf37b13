import pytest

from strata_assets.matches.decisions import Decision, amend_decisions, read_decisions
from strata_assets.matches.referee import Opinion
from strata_resources.errors import StrataError
from tests.matches.building import column_id, group_of, matched
from tests.profiled import document, table


def report(year, header, extra="Iron"):
    rows = [f"@{site} | {year} | 7.1 | {size}.{year} | 0.2" for site, size in (("Hill", 1), ("Mill", 4), ("Well", 9))]
    return table("\n".join([f"@Site | year | pH | {header} | {extra}", *rows]), "Quality")


def documents(*tables):
    return [document(f"{at}.pdf", one) for at, one in enumerate(tables)]


def test_a_merge_outranks_a_veto_and_a_newcomer_still_joins():
    free, total, later = (
        report(2021, "Free chlorine"),
        report(2022, "Total chlorine"),
        report(2023, "Total chlorine", "Zinc"),
    )
    same = Decision(same=(column_id(free, "Free chlorine"), column_id(total, "Total chlorine")))
    matches = matched(*documents(free, total, later), decisions=[same])
    assert len(group_of(matches, free, "Free chlorine").members) == 3


def test_a_newcomer_cannot_bridge_a_split():
    a, b, later = report(2021, "Lead"), report(2022, "Lead", "Zinc"), report(2023, "Lead", "Copper")
    apart = Decision(apart=(column_id(a, "Lead"), column_id(b, "Lead")))
    matches = matched(*documents(a, b, later), decisions=[apart])
    assert group_of(matches, a, "Lead") is not group_of(matches, b, "Lead")
    assert len(group_of(matches, later, "Lead").members) == 2
    assert [len(group.members) for group in matches.groups if group.status == "rejected"] == [2]


def test_a_merge_holds_through_a_column_that_has_left():
    a, b = report(2021, "Lead"), report(2022, "Plumbum")
    decided = [Decision(same=(column_id(a, "Lead"), "gone.x")), Decision(same=("gone.x", column_id(b, "Plumbum")))]
    assert len(group_of(matched(*documents(a, b), decisions=decided), a, "Lead").members) == 2


@pytest.mark.parametrize(("same", "members"), [(True, 2), (False, 1)])
def test_a_referee_empties_the_queue(same, members):
    a, b = report(2021, "Lead"), report(2022, "Plumbum")
    assert len(matched(*documents(a, b)).queue) == 1
    matches = matched(
        *documents(a, b), referee=lambda qs: [Opinion(question=q.key, same=same, reason="Pb") for q in qs]
    )
    assert (len(group_of(matches, a, "Lead").members), matches.queue) == (members, [])


def test_a_referee_that_agrees_to_everything_still_meets_the_vetoes():
    free, other, total = report(2021, "Free chlorine"), report(2022, "Residual"), report(2023, "Total chlorine")
    matches = matched(
        *documents(free, other, total),
        referee=lambda qs: [Opinion(question=q.key, same=True, reason="yes") for q in qs],
    )
    assert len(group_of(matches, other, "Residual").members) == 2
    assert group_of(matches, free, "Free chlorine") is not group_of(matches, total, "Total chlorine")


def test_contradictions_are_refused_naming_each_decision(tmp_path):
    file = tmp_path / "decisions.toml"
    chain = [Decision(same=("a.x", "b.x")), Decision(same=("b.x", "c.x"))]
    amend_decisions(file, chain, [])
    before, apart = file.read_bytes(), Decision(apart=("a.x", "c.x"))
    with pytest.raises(StrataError) as refusal:
        amend_decisions(file, [apart], [])
    assert all(decision.id in str(refusal.value) for decision in (*chain, apart))
    assert file.read_bytes() == before


def test_the_file_keeps_comments_and_awkward_text(tmp_path):
    file = tmp_path / "decisions.toml"
    file.write_text('# Agreed with finance.\n[[decision]]\nsame = ["a.x", "b.x"]\n')
    label = Decision(about="labels", column="a.site", apart=(('Say "hi"\n',), ("Réunion", "\\")), note="[[decision]]")
    named = Decision(column="a.x", name="lead")
    amend_decisions(file, [label, named], [])
    amend_decisions(file, [], [named])
    assert read_decisions(file).decision == (Decision(same=("a.x", "b.x")), label)
    assert file.read_text(encoding="utf-8").startswith("# Agreed with finance.")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('same = ["a.x"]', "at least two"),
        ('same = ["x", "y"]', "family.column"),
        ('apart = ["a.x", "a.x"]', "apart from itself"),
        ('column = "a.x"\nname = "Lead; drop"', "lower-case letters"),
        ('about = "labels"\nsame = ["a", "b"]', "must have `column`"),
        ('smae = ["a.x", "b.x"]', "Did you mean `decision.same`"),
        ('note = "?"', "exactly one of"),
    ],
)
def test_a_malformed_decision_is_explained(tmp_path, entry, message):
    file = tmp_path / "decisions.toml"
    file.write_text(f"[[decision]]\n{entry}\n")
    with pytest.raises(StrataError, match=message):
        read_decisions(file)
