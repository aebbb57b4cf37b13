import json

import pytest

from strata_assets.matches.claude_referee import ClaudeReferee
from strata_assets.ontology.advice.outlines import BATCH, steady_batches
from strata_resources.claude import Claude
from strata_resources.claude_usage import read_usage
from tests.claude.server import answering, error, shape_of, verdict
from tests.declared.building import accounts, model
from tests.matches.building import group_of, matched
from tests.matches.test_decisions import documents, report
from tests.profiled import document, table
from tests.release.building import readings


def refereed(nightly, *tables):
    referee = ClaudeReferee(Claude(nightly.kb))
    referee.name_groups(matches := matched(*documents(*tables), referee=referee))
    return matches


@pytest.mark.parametrize(
    ("changes", "members", "queued"),
    [({}, 2, 0), ({"same": False}, 1, 0), ({"confidence": 0.7}, 1, 1), ({"factor": 1000}, 1, 1)],
)
def test_it_referees_a_doubt_in_one_call(nightly, server, changes, members, queued):
    server.script = answering(Verdict=verdict(**changes))
    matches = refereed(nightly, first := report(2021, "Lead"), report(2022, "Plumbum"))
    group = group_of(matches, first, "Lead")
    assert (len(group.members), len(matches.queue), len(server.heard)) == (members, queued, 1)
    assert (group.name == "lead_metal") == (members == 2)


def test_a_new_issue_does_not_put_a_doubt_again(nightly, server):
    refereed(nightly, report(2021, "Lead"), report(2022, "Plumbum"))
    assert refereed(nightly, report(2021, "Lead"), report(2022, "Plumbum"), report(2023, "Plumbum")).queue
    assert len(server.heard) == 1


def test_its_verdicts_meet_the_vetoes(nightly, server):
    server.script = answering(Verdict=verdict())
    free, other, total = report(2021, "Free chlorine"), report(2022, "Residual"), report(2023, "Total chlorine")
    matches = refereed(nightly, free, other, total)
    assert len(group_of(matches, other, "Residual").members) == 2
    assert group_of(matches, free, "Free chlorine") is not group_of(matches, total, "Total chlorine")


def column(key, description, semantic_type="count", additivity="additive"):
    return {"key": key, "description": description, "semantic_type": semantic_type, "additivity": additivity}


def naming(name):
    def reply(types):
        wanted = (one for one in types if one["titles"] == ["Readings"])
        return {"types": [{"id": one["id"], "name": name, "description": "Water drawn."} for one in wanted]}

    return reply


def described(version):
    return {f"{view.name}.{one.name}": one for view in version.ontology.types for one in view.properties}


def test_it_profiles_and_names_once_for_a_layout(nightly, server):
    columns = [column("volume", "Held at the year's end.", "date", "over_members"), column("members", "About 4,000.")]
    server.script = answering(FamilyAdvice={"columns": columns}, TypesAdvice=naming("Water; DROP"))
    properties = described(nightly.run(readings(2021), readings(2022)))
    volume = properties["water_drop.volume"]
    assert (volume.description[:7], volume.semantic_type, volume.additivity) == ("Held at", "count", "over_members")
    assert "4,000" not in properties["members.members"].description
    assert sorted(map(shape_of, server.heard)) == ["FamilyAdvice", "FamilyAdvice", "TypesAdvice"]
    assert nightly.run(readings(2021), readings(2022)) is None
    nightly.run(*map(readings, (2020, 2021, 2022, 2023)))
    assert (len(server.heard), read_usage(nightly.kb).calls) == (3, 0)
    assert nightly("SELECT sum(volume) FROM ontology.water_drop") == [(12,)]


def test_it_cannot_allow_a_sum(nightly, server):
    server.script = answering(FamilyAdvice={"columns": [column("volume", "Volume.")]})
    report = readings(2021)
    report.profiles[0].columns[1].additivity = "none"
    assert described(nightly.run(report))["readings.volume"].additivity == "none"


def test_only_three_rows_of_a_table_are_sent(nightly, server):
    nightly.run(document("secret.pdf", table("@site | volume // a | 9001 // b | 9002 // c | 9003 // d | 9004")))
    sent = json.dumps(server.heard)
    assert ("9003" in sent, "9004" in sent, "secret.pdf" in sent) == (True, False, False)


def test_after_an_outage_the_next_run_asks_again_and_keeps_published_names(nightly, server):
    server.script = lambda _: error(529)
    nightly.run(readings(2021))
    assert read_usage(nightly.kb).gaps == ["the service could not be used: it is overloaded"]
    server.script = answering(FamilyAdvice={"columns": [column("volume", "Drawn.")]}, TypesAdvice=naming("water"))
    version = nightly.run(readings(2021))
    assert described(version)["readings.volume"].description.startswith("Drawn.")
    assert (version.transition.quarantines, read_usage(nightly.kb).gaps) == ((), [])


def test_a_merge_that_an_outage_delayed_is_published_as_a_decision(nightly, server):
    def quality(year, header):
        rows = " // ".join(f"{site} | {year} | 7.1 | {size}.{year} | 0.2" for size, site in enumerate("ABC", 1))
        return document(f"{year}.pdf", table(f"@site | year | ph | {header} | iron // {rows}"), date=f"{year}-12-31")

    reports = [quality(year, "lead" if year < 2022 else "plumbum") for year in range(2020, 2024)]

    def run():
        return nightly.run(*reports, rematch=lambda _: matched(*reports, referee=ClaudeReferee(Claude(nightly.kb))))

    server.script = lambda _: error(500)
    assert "readings.plumbum" in described(run())
    server.script = answering(Verdict=verdict())
    transition = run().transition
    assert (transition.quarantines, {shift.cause for shift in transition.shifts}) == ((), {"decision"})
    assert nightly("SELECT count(lead) FROM ontology.readings") == [(12,)]


def network(more=""):
    return document(
        "network.pdf",
        table("@plant | ~owner // North | Ann // South | Bo", "Plants", cluster="p"),
        table(
            f"@pipe | ~fed from | ~ends at | metres // p | North | Sea | 5 // q | North | South | 7{more}",
            "Pipes",
            cluster="q",
        ),
    )


def test_a_link_is_kept_only_while_it_holds_and_outlasts_an_outage(nightly, server):
    proposed = [("pipes", name, "plants") for name in ("ends_at", "metres", "nothing", "fed_from", "fed_from")]
    proposed += [("pipes", "fed_from", "nowhere"), ("plants", "plant", "plants")]
    links = [dict(zip(("from_type", "from_property", "to_type"), one, strict=True)) for one in proposed]
    server.script = answering(LinksAdvice={"links": links})
    [link] = nightly.run(network()).ontology.links
    assert (link.on, link.cardinality) == ((("fed_from", "plant"),), "many_to_one")
    server.script = lambda _: error(529)
    assert link in nightly.run(network(), readings(2021)).ontology.links
    version = nightly.run(network(" // r | West | Sea | 1"), readings(2021))
    assert (link in version.ontology.links, version.transition.quarantines) == (False, ())


@pytest.mark.parametrize(("choice", "pending"), [("gdp_by_sector", 1), ("", 2), ("unheard_of", 2)])
def test_it_routes_only_what_is_left_open(nightly, server, choice, pending):
    server.script = answering(RouteAdvice={"schema_name": choice})
    nightly.declare(model("sector: str", "value: Decimal"), settings=server.settings)
    unrelated = document("rain.pdf", table("@site | mm // a | 1", "Rainfall", cluster="r"))
    nightly.run(accounts(title="Domestic product, gross, for each economic sector"), unrelated)
    assert (len(nightly.pending()), [*map(shape_of, server.heard)].count("RouteAdvice")) == (pending, 1)


def test_batches_are_bounded_and_a_newcomer_changes_few():
    names = {f"type_{number}": number for number in range(2000)}
    before, after = (set(map(tuple, steady_batches(own))) for own in (names, names | {"type_10a": -1}))
    assert sorted(number for batch in before for number in batch) == list(range(2000))
    assert (max(map(len, before)), len(after - before) < 5) == (BATCH, True)
