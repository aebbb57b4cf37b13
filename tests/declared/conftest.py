import pytest

from strata_resources.embedder import Embedder
from tests.matches.building import WordEmbedder


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(Embedder, "embed", lambda self, texts: WordEmbedder().embed(texts))
