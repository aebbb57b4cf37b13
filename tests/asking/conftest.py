import pytest

from strata.asking import Asker
from strata.asking.nearest import Likeness


@pytest.fixture(scope="session")
def demo(demo_kb):
    return Asker(demo_kb)


@pytest.fixture(autouse=True)
def no_embeddings(monkeypatch):
    """The model takes seconds to load. Here it calls everything alike, which must not be enough for an answer."""
    monkeypatch.setattr(Likeness, "cosines", lambda self, text, others: [1.0] * len(others))
