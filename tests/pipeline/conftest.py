import shutil

import pytest

import strata
from tests.pipeline.reports import write_report


@pytest.fixture(scope="session")
def embeddings(tmp_path_factory):
    """A cache that holds every text of these tests' reports, so that their subprocesses load no model."""
    folder = tmp_path_factory.mktemp("seed")
    for year in (2021, 2022, 2023):
        strata.run(write_report(folder / f"{year}.pdf", year, returns=year == 2023), folder / "kb")
    return folder / "kb" / "store" / "cache" / "embeddings"


@pytest.fixture
def kb(tmp_path, embeddings):
    """The folder of a KB that no run has made yet."""
    if embeddings.exists():
        shutil.copytree(embeddings, tmp_path / "kb" / "store" / "cache" / "embeddings")
    return tmp_path / "kb"


@pytest.fixture
def inbox(tmp_path):
    for year in (2021, 2022):
        write_report(tmp_path / "inbox" / f"{year}.pdf", year)
    return tmp_path / "inbox"
