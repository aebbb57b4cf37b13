import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from strata_resources import embedder
from strata_resources.embedder import Embedder, fetch
from strata_resources.errors import StrataError
from tests.matches.building import WordEmbedder


@pytest.fixture
def encoded(monkeypatch):
    """The texts that reached a model."""
    seen = []

    class Model:
        def encode(self, texts, **_):
            seen.extend(texts)
            return WordEmbedder().embed(texts)

    monkeypatch.setattr(embedder, "_load", lambda _: Model())
    return seen


def test_a_text_is_encoded_once_for_each_model(tmp_path, encoded):
    cold = Embedder("one", tmp_path).embed(["net sales", "tax", "net sales"])
    warm = Embedder("one", tmp_path).embed(["tax", "net sales"])
    assert encoded == ["net sales", "tax"]
    assert np.array_equal(warm, cold[[1, 0]])
    Embedder("two", tmp_path).embed(["tax"])
    assert encoded == ["net sales", "tax", "tax"]


def test_writers_share_a_cache(tmp_path, encoded):
    batches = [[f"word{number}" for number in range(start, start + 600)] for start in range(0, 800, 200)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda batch: Embedder("one", tmp_path).embed(batch), batches))
    assert all(np.array_equal(ours, WordEmbedder().embed(batch)) for ours, batch in zip(found, batches, strict=True))


def test_a_damaged_cache_is_named(tmp_path, encoded):
    Embedder("one", tmp_path).embed(["tax"])
    [file] = tmp_path.iterdir()
    file.write_bytes(b"not a database" * 100)
    with pytest.raises(StrataError, match=file.name):
        Embedder("one", tmp_path).embed(["tax"])


@pytest.fixture
def offline(monkeypatch):
    def refuse(*_):
        pytest.fail("a connection was opened")

    monkeypatch.setattr(socket.socket, "connect", refuse)


def test_a_fetched_folder_works_with_no_connection(tmp_path, offline):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import BoW

    SentenceTransformer(modules=[BoW(["net", "sales", "tax"])]).save(str(tmp_path / "hub"), create_model_card=False)
    fetch(str(tmp_path / "hub"), tmp_path / "copy")
    sales, net_sales, tax = Embedder(str(tmp_path / "copy"), tmp_path / "cache").embed(["sales", "net sales", "tax"])
    assert (sales @ net_sales, sales @ tax) == (pytest.approx(0.707, abs=0.01), 0)
    with pytest.raises(StrataError, match="not an empty folder"):
        fetch(str(tmp_path / "hub"), tmp_path / "copy")


def test_a_missing_model_is_named_with_the_way_out(tmp_path, offline):
    with pytest.raises(StrataError, match=r"(?s)absent.*strata models fetch.*strata.toml"):
        Embedder(str(tmp_path / "absent"), tmp_path).embed(["tax"])
