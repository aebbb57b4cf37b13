"""Readers and dbt see a whole release, whenever a publication stops."""

import os
import shutil
from itertools import count

import duckdb
import pytest
import yaml
from msgspec.structs import replace

from strata.querying import connect
from strata_assets.ontology.versions.archive import load_relation, published_number, store_relation
from strata_assets.release.dbt import project_files
from strata_assets.release.publishing import publish
from strata_assets.release.stamp import is_published
from strata_assets.release.switching import switch
from strata_resources.errors import StrataError
from strata_resources.store import KnowledgeBase
from tests.release.building import readings
from tests.release.test_transitions import NEW, NEWER, OLD, with_one_id


def models_that_dbt_reads(kb):
    [folder] = yaml.safe_load((kb.dbt_project / "dbt_project.yml").read_text())["model-paths"]
    root = kb.dbt_project / folder
    files = (file for file in root.rglob("*.*") if not file.name.startswith("."))
    return {f"models/{file.relative_to(root)}": file.read_bytes() for file in files}


def test_the_project_matches_the_warehouse_at_every_write(night, tmp_path, monkeypatch):
    """The KB is copied before each write, as a kill would leave it. Each copy must be whole, and must recover."""
    old = night.run(OLD)
    new = night.advance(readings(2024, more="lead | 5 | 6"), readings(2025, more="lead | 7 | 8"))
    files = {version.number: project_files(version) for version in (old, new)}
    copies, numbers = [], count()

    def copying(write):
        def call(*arguments, **options):
            with monkeypatch.context() as inner:
                for name, real in writes.items():
                    inner.setattr(os, name, real)
                copies.append(KnowledgeBase(tmp_path / f"killed-{next(numbers)}"))
                shutil.copytree(night.root, copies[-1].root, symlinks=True, ignore=shutil.ignore_patterns("store"))
            return write(*arguments, **options)

        return call

    writes = {name: getattr(os, name) for name in ("replace", "link")}
    for name, write in writes.items():
        monkeypatch.setattr(os, name, copying(write))
    publish(night.kb, new)
    monkeypatch.undo()

    seen = []
    for kb in copies:
        seen.append(published_number(kb))
        assert models_that_dbt_reads(kb) == {k: v for k, v in files[seen[-1]].items() if k.startswith("models/")}
        assert not is_published(kb, new)
        switch(kb, shutil.copy(night.kb.warehouse, kb.root / "built"), files[new.number])
        assert is_published(kb, new)
        assert not [path for path in kb.root.rglob("*") if path.is_symlink()]
        assert models_that_dbt_reads(kb) == models_that_dbt_reads(night.kb)
        assert (kb.dbt_project / "dbt_project.yml").read_text() == (
            night.kb.dbt_project / "dbt_project.yml"
        ).read_text()
    assert seen == sorted(seen)
    assert set(seen) == {1, 2}


def test_an_open_reader_keeps_its_release_and_blocks_nothing(night):
    night.run(OLD)
    with connect(night.root) as reader:
        night.run(OLD, NEW)
        assert reader.sql("select count(*) from readings").fetchall() == [(2,)]
        assert night("select count(*) from readings") == [(4,)]


def test_a_stale_version_is_refused(night):
    night.run(OLD)
    stale = night.advance(OLD, NEW)
    night.run(OLD, NEWER)
    with pytest.raises(StrataError, match="does not follow version 3"):
        publish(night.kb, stale)
    assert published_number(night.kb) == 3


def test_the_audit_blocks_a_broken_key(night):
    night.run(OLD)
    version = night.advance(OLD, NEW)
    name = next(name for name in version.relations if name.startswith("typed.main"))
    broken = store_relation(night.kb, with_one_id(load_relation(night.kb, version.relations[name])))
    with pytest.raises(StrataError, match="readings breaks the rule that no two rows have the same _row_id"):
        publish(night.kb, replace(version, relations=version.relations | {name: broken}))
    assert published_number(night.kb) == 1
    assert not list(night.root.glob(".partial*"))


def test_the_audit_counts_failed_casts(night):
    version = night.advance(OLD)
    name = next(name for name in version.relations if name.startswith("typed.main"))
    rows = load_relation(night.kb, version.relations[name])
    spoiled = store_relation(night.kb, rows.set_column(rows.column_names.index("volume"), "volume", [["ten", "20"]]))
    publish(night.kb, replace(version, relations=version.relations | {name: spoiled}))
    assert night("select kind, place, count from catalog.audit") == [("cast", "readings.volume", 1)]


def test_the_warehouse_stands_alone_under_any_name(night, tmp_path):
    night.run(OLD, NEW)
    copy = shutil.copy(night.kb.warehouse, tmp_path / "other name.db")
    shutil.rmtree(night.root)
    with duckdb.connect(copy, read_only=True) as db:
        assert db.sql("select sum(volume) from ontology.readings").fetchall() == [(33,)]
        [(family,)] = db.sql("select distinct family from catalog.tables where title = 'Readings'").fetchall()
        assert db.sql(f"from raw_extracted.{family} limit 1").fetchall() == [("2023.pdf/p1-t1", "North", "10")]
        members = "select document from catalog.match_members where column_name = 'volume' and status = 'confirmed'"
        assert db.sql(members).fetchall() == [("2023.pdf",), ("2024.pdf",)]


def test_a_damaged_warehouse_is_built_again(night):
    night.run(OLD)
    night.kb.warehouse.write_bytes(b"not a database")
    assert night.run(OLD) is None
    assert night("select count(*) from readings") == [(2,)]


def test_each_release_leaves_a_report(night):
    night.run(OLD)
    night.run(readings(2023, 11, 20), NEW)
    report = (night.kb.reports / "v2.md").read_text()
    assert "- 2024.pdf: added" in report
    assert "- readings.volume: sum 30 → 34" in report
    assert "- readings.volume: 1 of its values, since a document was replaced, corrected or read again" in report
