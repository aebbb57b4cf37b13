"""Knowledge bases that many tests read."""

import shutil

import pytest

import strata


def pytest_addoption(parser):
    parser.addoption("--all-faults", action="store_true", help="kill a run at every write and at 100 random moments")
    parser.addoption("--update-dbt-project", action="store_true", help="write the demo's project to dbt_ontology/")


@pytest.fixture(scope="session")
def demo_kb(tmp_path_factory):
    """The demo, built once. Tests that change it take `demo_copy`."""
    folder = tmp_path_factory.mktemp("demo") / "kb"
    strata.demo(folder)
    return folder


@pytest.fixture
def demo_copy(demo_kb, tmp_path):
    return shutil.copytree(demo_kb, tmp_path / "copy", symlinks=True)
