"""A KB that an earlier release stored opens whole. Each archive here is one format's, and is never rewritten.

format-1 holds three of tests.pipeline.reports' reports in two versions, with a correction, less its Dagster instance.
"""

import shutil
from pathlib import Path

import pytest

import strata
from strata_resources.store import FORMAT
from tests.pipeline.reports import delivered, documents, parcels

HERE = Path(__file__).parent
TWO_YEARS, THREE_YEARS = (sum(sum(parcels(year)) for year in range(2021, end)) for end in (2023, 2024))


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_stored_kb_opens_runs_and_rolls_back(tmp_path, number):
    shutil.unpack_archive(HERE / f"format-{number}.tar.xz", tmp_path)
    kb = tmp_path / "kb"
    assert delivered(kb) == THREE_YEARS
    assert [one.number for one in strata.versions(kb).versions] == [1, 2]
    assert strata.verify(kb).is_stale
    run = strata.run([], kb)
    assert (delivered(kb), set(documents(kb).values())) == (THREE_YEARS, {"read"})
    assert not run.status.quarantined
    assert strata.sql("SELECT DISTINCT subject FROM catalog.documents", kb).rows == [("Harbour Post",)]
    strata.rollback(kb, 1)
    assert delivered(kb) == TWO_YEARS
