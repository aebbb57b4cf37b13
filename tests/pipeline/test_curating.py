"""Removing, purging and re-reading documents; retention; the doctor."""

import os

import pyarrow.parquet as pq
import pytest

import strata
from tests.pipeline.reports import delivered, documents, on_instance, parcels, stages_of, write_report

SECRET = 987_651


def test_a_removed_document_comes_back_with_the_same_bytes(kb, inbox):
    strata.run(inbox, kb)
    before = strata.sql("FROM provenance.cells ORDER BY ALL", kb).rows
    strata.remove(["2022.pdf"], kb)
    assert (delivered(kb), list(documents(kb))) == (sum(parcels(2021)), ["2021.pdf"])
    with on_instance(kb) as launcher:
        assert launcher.instance.get_dynamic_partitions("raw_table") == ["2021.pdf/p1-t1"]
    strata.run(inbox, kb)
    assert strata.sql("FROM provenance.cells ORDER BY ALL", kb).rows == before


def test_a_duplicate_leaves_with_its_original(kb, inbox):
    write_report(inbox / "copy.pdf", 2022)
    strata.run(inbox, kb)
    strata.remove([str(inbox / ".." / "inbox" / "2022.pdf")], kb)
    assert (delivered(kb), list(documents(kb))) == (sum(parcels(2021)), ["2021.pdf"])


def test_a_document_that_fails_during_a_rollback_is_reported(kb, inbox):
    strata.run(inbox, kb)
    strata.rollback(kb, 1)
    (inbox / "bad.pdf").write_text("no")
    assert [problem.where for problem in strata.run(inbox, kb).failed] == ["bad.pdf"]


def test_an_unknown_document_suggests_the_nearest(kb, inbox):
    strata.run(inbox, kb)
    with pytest.raises(strata.StrataError, match=r"Did you mean 2021\.pdf"):
        strata.remove(["2021.pfd"], kb)


def holders_of_the_secret(kb, pdf):
    def holds(path):
        content = str(pq.read_table(path).to_pydict()).encode() if path.suffix == ".parquet" else path.read_bytes()
        return str(SECRET).encode() in content or content == pdf.read_bytes()

    return [path.relative_to(kb) for path in kb.rglob("*") if path.is_file() and holds(path)]


@pytest.mark.parametrize("is_removed_first", [False, True])
def test_a_purge_leaves_no_trace(kb, inbox, is_removed_first):
    strata.run(inbox, kb)
    pdf = write_report(inbox / "2023.pdf", 2023, delivered=[SECRET, 5, 6, 7])
    strata.run(inbox, kb)
    assert {path.parts[0] for path in holders_of_the_secret(kb, pdf)} >= {"dagster", "store"}
    if is_removed_first:
        strata.remove(["2023.pdf"], kb)
    strata.remove(["2023.pdf"], kb, purge=True)
    assert holders_of_the_secret(kb, pdf) == []
    strata.rollback(kb, 2)
    assert delivered(kb) == sum(parcels(2021) + parcels(2022))


def test_a_rerun_reads_the_chosen_document_alone(kb, inbox):
    strata.run(inbox, kb)
    stages = stages_of(lambda progress: strata.rerun(["*1.pdf"], kb, on_progress=progress))
    assert stages["document"] == 1
    assert len(list((kb / "store" / "documents").glob("*_content_list.json"))) == 3


def test_old_files_go_but_never_those_of_a_kept_version(kb, inbox):
    (kb / "strata.toml").write_text("[operations]\nkeep_versions = 2")
    strata.run(inbox, kb)
    strata.remove(["2021.pdf"], kb)
    for path in (kb / "store").rglob("*"):
        os.utime(path, (0, 0))
    strata.run(write_report(inbox / "2023.pdf", 2023), kb)
    assert len(list((kb / "store" / "originals").iterdir())) == 2
    strata.remove(["2022.pdf"], kb)
    assert [one.number for one in strata.versions(kb).versions] == [3, 4]
    strata.rollback(kb)
    assert delivered(kb) == sum(parcels(2022) + parcels(2023))
    assert not [finding for finding in strata.doctor(kb) if finding.faults]


def test_the_doctor_says_how_to_mend_each_fault(kb, inbox):
    strata.run(inbox, kb)
    (kb / "strata.toml").write_text('[operations]\ninboxes = ["gone"]\n[matching]\nmodel = "no/such/folder"')
    next((kb / "store" / "originals").iterdir()).write_text("rotten")
    (kb / "warehouse.duckdb").unlink()
    with on_instance(kb) as launcher:
        launcher.instance.event_log_storage.set_concurrency_slots("strata_writer", 2)
    faults = {finding.check: " ".join(finding.faults) for finding in strata.doctor(kb)}
    assert "concurrency set strata_writer 1" in faults["instance and pool"]
    assert "strata models fetch" in faults["embedding model"]
    assert "gone does not exist" in faults["inboxes and dbt"]
    assert "damaged" in faults["stored documents"]
    assert "strata run" in faults["versions and release"]
    assert not faults["disk"]
