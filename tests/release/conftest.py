import pytest

from tests.release.building import Nightly


@pytest.fixture
def night(tmp_path):
    return Nightly(tmp_path / "kb")
