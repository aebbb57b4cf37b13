"""Sentence embeddings, cached by model and text. The model is loaded only when some text is new."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cache, cached_property
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from strata_resources.errors import StrataError
from strata_resources.files import digest, replacing

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

type Vectors = NDArray[np.float32]

LONGEST_TEXT = 500  # characters; the rest of a paragraph that was taken for a header adds only cost
QUERY_SIZE = 500  # well under SQLite's limit on parameters
LOCK_WAIT = 120  # seconds to wait for another process that is writing the cache


class Embedder:
    """`model` is a sentence-transformers model: its name on the Hugging Face hub, or a folder."""

    def __init__(self, model: str, cache: Path) -> None:
        self.model = model
        self.cache = cache

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length for each text, so that `a @ b.T` gives cosines."""
        if not texts:
            return np.empty((0, 0), np.float32)
        texts = [text[:LONGEST_TEXT] for text in texts]
        wanted = sorted(set(texts))
        with closing(self._connect()) as db:
            known = _look_up(db, wanted)
            if new := [text for text in wanted if text not in known]:
                with db:
                    rows = zip(new, map(bytes, self._encode(new).astype(np.float16)), strict=True)
                    db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
                known |= _look_up(db, new)  # so that a cold run and a warm one see the same bytes
        return np.stack([np.frombuffer(known[text], np.float16) for text in texts]).astype(np.float32)

    def _encode(self, texts: list[str]) -> Vectors:
        vectors: Vectors = _load(self.model).encode(texts, normalize_embeddings=True, show_progress_bar=False)
        return vectors

    @cached_property
    def _file(self) -> Path:
        """A folder is told by its files too, since another model may be saved over it."""
        folder = Path(self.model).expanduser()
        files = sorted(file for file in folder.rglob("*") if file.is_file()) if folder.is_dir() else []
        stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        return self.cache / f"{digest(self.model, stamps)[:16]}.sqlite"

    def _connect(self) -> sqlite3.Connection:
        self.cache.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self._file, timeout=LOCK_WAIT)
        try:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB NOT NULL)")
        except sqlite3.DatabaseError as error:
            db.close()
            raise StrataError(f"The embedding cache {self._file} cannot be used: {error}. Delete it.") from None
        return db


def fetch(model: str, folder: Path) -> None:
    """Saves a model in a new folder, which `matching.model` can name on a machine with no network."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise StrataError(f"{folder} is not an empty folder. Name a new one for {model}.")
    loaded = _load(model)
    with replacing(folder) as aside:
        loaded.save(str(aside), create_model_card=False)


def _look_up(db: sqlite3.Connection, texts: list[str]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for batch in batched(texts, QUERY_SIZE, strict=False):
        found.update(db.execute(f"SELECT * FROM vectors WHERE text IN ({','.join('?' * len(batch))})", batch))
    return found


@cache
def _load(model: str) -> SentenceTransformer:
    """From this machine if it is here, which opens no connection; else from the hub."""
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    torch.set_num_threads(1)  # on short texts, more threads mostly spin
    place = str(Path(model).expanduser()) if model.startswith("~") else model
    try:
        return SentenceTransformer(place, local_files_only=True)
    except OSError, ValueError:
        pass
    try:
        return SentenceTransformer(place)
    except Exception as error:  # the hub client, its HTTP library and the model's loaders each raise their own
        cause = str(error).strip().partition("\n")[0]
        raise StrataError(
            f"The embedding model {model} is not on this machine and could not be downloaded ({cause}). "
            f"Where there is a network, run `strata models fetch FOLDER`; then copy FOLDER here, and put its path "
            f"in place of the model's name in strata.toml."
        ) from None
