"""`strata run`, from PDFs to the release."""

import shutil
import subprocess
import sys

import dagster as dg
import duckdb
import pytest

import strata
from strata_resources.errors import StrataError
from tests.pipeline.reports import command, delivered, documents, on_instance, parcels, stages_of, write_report

BOTH = sum(parcels(2021) + parcels(2022))


def test_nothing_unchanged_is_done_twice(kb, inbox):
    assert strata.run(inbox, kb).published
    assert delivered(kb) == BOTH
    written = (kb / "warehouse.duckdb").stat().st_mtime_ns
    assert stages_of(lambda progress: strata.run(inbox, kb, progress)) == {"intake": 2}
    assert (kb / "warehouse.duckdb").stat().st_mtime_ns == written

    write_report(inbox / "2023.pdf", 2023)
    stages = stages_of(lambda progress: strata.run(inbox, kb, progress))
    assert (stages["document"], stages["raw_table"], stages["profile"]) == (1, 1, 1)
    assert delivered(kb) == BOTH + sum(parcels(2023))


def test_bad_files_fail_alone_and_a_copy_adds_no_row(kb, inbox):
    good = (inbox / "2021.pdf").read_bytes()
    for name, content in {"empty": b"", "short": good[:300], "letter": b"Dear all,", "copy": good}.items():
        (inbox / f"{name}.pdf").write_bytes(content)
    write_report(inbox / "locked.pdf", 2019, encrypt="secret")
    ended = command("run", inbox, "--kb", kb)
    assert ended.returncode == 3
    assert "locked.pdf was not read: it needs a password" in ended.stdout
    failed = dict.fromkeys(["empty.pdf", "short.pdf", "letter.pdf", "locked.pdf"], "failed")
    assert documents(kb) == {"2021.pdf": "read", "2022.pdf": "read", "copy.pdf": "duplicate", **failed}
    assert delivered(kb) == BOTH
    assert not strata.run(inbox / "2021.pdf", kb).failed  # only the given documents count


def test_a_run_of_only_bad_files_still_publishes_their_reasons(kb, tmp_path):
    (tmp_path / "bad.pdf").write_text("no")
    assert [problem.where for problem in strata.run(tmp_path / "bad.pdf", kb).failed] == ["bad.pdf"]
    assert documents(kb) == {"bad.pdf": "failed"}


@pytest.mark.parametrize(("path", "cause"), [("nowhere", "does not exist"), (".", "holds no PDFs")])
def test_nothing_to_read_is_a_one_line_error(tmp_path, path, cause):
    ended = command("run", path, cwd=tmp_path)
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1)
    assert cause in ended.stderr
    assert not list(tmp_path.iterdir())


def test_a_corrected_file_replaces_and_a_new_issue_joins(kb, inbox):
    strata.run(inbox, kb)
    write_report(inbox / "2022.pdf", 2022, delivered=[*parcels(2022)[:3], parcels(2022)[3] + 5])
    strata.run(inbox, kb)
    assert (delivered(kb), len(documents(kb))) == (BOTH + 5, 2)
    write_report(inbox / "2022.pdf", 2023)
    strata.run(inbox, kb)
    assert (delivered(kb), len(documents(kb))) == (BOTH + 5 + sum(parcels(2023)), 3)


def test_a_moved_kb_goes_on_where_it_was(kb, inbox, tmp_path):
    strata.run(inbox, kb)
    moved = shutil.move(kb, tmp_path / "it's moved")
    assert stages_of(lambda progress: strata.run(inbox, moved, progress)) == {"intake": 2}
    strata.run(write_report(inbox / "2023.pdf", 2023), moved)
    assert delivered(moved) == BOTH + sum(parcels(2023))
    assert not kb.exists()


def test_a_lost_warehouse_or_instance_is_made_again_without_parsing(kb, inbox):
    strata.run(inbox, kb)
    checkpoints = {path: path.stat().st_mtime_ns for path in (kb / "store" / "documents").iterdir()}
    (kb / "warehouse.duckdb").write_text("damaged")
    shutil.rmtree(kb / "dagster")
    assert strata.run([], kb).status.version == 1
    assert delivered(kb) == BOTH
    assert checkpoints == {path: path.stat().st_mtime_ns for path in checkpoints}
    with on_instance(kb) as launcher:
        assert len(launcher.scope.recorded(launcher.instance, "profile")) == 2


def test_an_open_reader_neither_blocks_nor_sees_a_new_release(kb, inbox):
    strata.run(inbox, kb)
    with duckdb.connect(kb / "warehouse.duckdb", read_only=True) as reader:
        assert command("run", write_report(inbox / "2023.pdf", 2023), "--kb", kb).returncode == 0
        assert reader.execute("SELECT count(*) FROM catalog.documents").fetchone() == (2,)
        assert len(documents(kb)) == 3


def test_two_first_runs_at_once_both_succeed(kb, inbox):
    runs = [subprocess.Popen([sys.executable, "-m", "strata", "run", pdf, "--kb", kb]) for pdf in inbox.iterdir()]
    assert [run.wait() for run in runs] == [0, 0]
    assert delivered(kb) == BOTH


def test_every_partition_is_recorded_and_can_be_materialized_again(kb, inbox):
    strata.run(inbox, kb)
    assets = [asset for asset in strata.definitions(kb).assets if isinstance(asset, dg.AssetsDefinition)]
    parents = {
        "raw_table": "document",
        "profile": "raw table",
        "match_group": "profiles",
        "ontology_version": "documents",
    }
    with on_instance(kb) as launcher:
        instance = launcher.instance
        assert instance.get_dynamic_partitions("document") == ["2021.pdf", "2022.pdf"]
        for stage in ("document", *parents):
            recorded = launcher.scope.recorded(instance, stage)
            assert list(recorded) == instance.get_dynamic_partitions(stage)
            key = next(iter(recorded))
            result = dg.materialize(assets, selection=[stage], partition_key=key, instance=instance)
            [again] = [event.materialization for event in result.get_asset_materialization_events()]
            assert (again.partition, again.tags["dagster/data_version"]) == (key, recorded[key])
            assert again.metadata["dagster/partition_row_count"].value > 0
            assert again.metadata["preview"].value.count("\n") >= 2
            assert stage == "document" or "partition=2021.pdf" in again.metadata[parents[stage]].value


def test_another_instance_is_refused(kb, inbox):
    strata.run(inbox, kb)
    with pytest.raises(StrataError, match="owns"):
        strata.definitions(kb).resolve_job_def("refresh").execute_in_process()


def test_a_newer_format_is_refused_untouched(kb, inbox):
    strata.run(inbox, kb)
    (kb / "store" / "FORMAT").write_text("2\n")
    before = {path: path.stat().st_mtime_ns for path in kb.rglob("*")}
    with pytest.raises(StrataError, match="format 2"):
        strata.run(inbox, kb)
    assert before == {path: path.stat().st_mtime_ns for path in kb.rglob("*")}
