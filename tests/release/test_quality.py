"""The Great Expectations suites, and the dbt tests that come from the same rules."""

import duckdb
import yaml

from strata_assets.release.quality import check_types
from tests.profiled import document, table
from tests.release.test_transitions import NEW, OLD


def staff(year):
    return document(
        f"staff-{year}.pdf",
        table(f"@site | year | staff // North | {year} | 1 // South | {year} | 2", "Staff", cluster="s"),
    )


STAFF = [staff(2023), staff(2024)]


def failing(night, version):
    checks = list(check_types(night.kb, version, ["readings"]))
    assert {check.topic for check in checks} == {"keys", "types", "links", "completeness"}
    return {check.topic: check.findings for check in checks if check.findings}


def test_a_drop_in_completeness_warns_and_shows_the_rows(night):
    assert not failing(night, night.run(OLD, NEW, *STAFF))
    gappy = document(
        "2025.pdf", table("@site | year | volume | ~note // North | 2025 | | shut // South | 2025 | ND | ok")
    )
    also = document(
        "2026.pdf", table("@site | year | volume | ~note // North | 2026 | 1 | ok // South | 2026 | 2 | ok")
    )
    version = night.run(OLD, NEW, gappy, also, *STAFF)
    [(topic, [finding])] = failing(night, version).items()
    assert (topic, finding.count, finding.rows[0][1]) == ("completeness", 1, "2025.pdf")
    assert "readings.volume fills 7 of 8 rows" in (night.kb.reports / "v2.md").read_text()
    [model] = yaml.safe_load((night.kb.dbt_project / "models/marts/readings.yml").read_text())["models"]
    assert model["data_tests"][-1]["complete"]["arguments"] == {"floors": {"volume, volume_qualifier": 1.0}}


def test_a_broken_key_type_or_link_fails_its_check(night):
    version = night.run(OLD, NEW, *STAFF)
    with duckdb.connect(night.kb.warehouse) as db:
        db.execute("create table odd as select * replace ('Z' as site, volume::text as volume) from ontology.readings")
        db.execute("create or replace view ontology.readings as from main.odd")
    found = failing(night, version)
    assert {topic: [one.count for one in findings] for topic, findings in found.items()} == {
        "keys": [4],
        "types": [4],
        "links": [4],
    }
