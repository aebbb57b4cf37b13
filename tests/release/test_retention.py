"""Collecting old versions, and erasing a purged document from those that are kept."""

import pyarrow.parquet as pq

from strata_assets.matches import stored
from strata_assets.ontology.versions.archive import version_numbers
from strata_assets.ontology.versions.governance import amend_governance
from strata_assets.release.retention import collect_versions, erase_documents
from tests.ontology.building import matched
from tests.profiled import document, table
from tests.release.building import readings
from tests.release.test_transitions import NEW, OLD


def test_the_newest_versions_and_the_published_one_are_kept_whole(night):
    night.kb.settings_file.write_text("[operations]\nkeep_versions = 2\n")
    for north in range(1, 5):
        night.run(readings(2023, north))
    amend_governance(night.kb, rolled_back_to=1)
    kept = collect_versions(night.kb)
    assert version_numbers(night.kb) == [1, 3, 4]
    stored_files = {file.name for file in night.kb.versions.glob("relations/*")}
    assert stored_files == {file for version in kept for file in version.relations.values()}
    night.run()
    assert night("select sum(volume) from readings") == [(3,)]


def test_a_purge_leaves_no_cell_in_any_version(night, monkeypatch):
    monkeypatch.setattr(stored, "ensure_matched", lambda kb, holdings, documents: matched(documents))
    rows = "@site | year | volume // North | 2023 | 987654 // Hidden Lake | 2023 | 876543"
    secret = document("secret.pdf", table(rows), date="2024-06-01")
    night.kb.gold_file.write_text('[[query]]\nname = "all"\nsql = "from readings"\n')
    _, purged = night.run(OLD, secret).holdings
    night.run(OLD, NEW, secret)
    night.run(OLD, NEW)

    erase_documents(night.kb, {purged.entry.file})
    night.run(OLD, NEW)
    texts = [str(pq.read_table(file).to_pylist()) for file in night.kb.versions.glob("relations/*")]
    texts += [file.read_text() for file in (*night.kb.versions.glob("*.json"), *night.kb.reports.glob("*"))]
    texts += [str(night("from catalog.changes")), str(night("from catalog.gold_answers"))]
    assert not [text for text in texts if any(word in text for word in ("987654", "876543", "Hidden", "secret.pdf"))]
    amend_governance(night.kb, rolled_back_to=1)
    night.run()
    assert night("select site, volume from readings order by all") == [("North", 10), ("South", 20)]
