"""What embeddings say: how alike two texts are, and which are each other's nearest."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Protocol

import numpy as np

from strata_resources.embedder import Vectors

TOP_K = 4
LEAST_SIMILAR = 0.4  # unrelated headers have cosines below this
BLOCK = 512  # rows of the similarity matrix held at a time


class Embeds(Protocol):
    def embed(self, texts: Sequence[str]) -> Vectors: ...


class Meanings:
    def __init__(self, embedder: Embeds, texts: Iterable[str] = ()) -> None:
        self._embedder = embedder
        self._vectors: dict[str, Vectors] = {}
        self.learn(texts)

    def learn(self, texts: Iterable[str]) -> None:
        if new := sorted(set(texts) - self._vectors.keys() - {""}):
            self._vectors.update(zip(new, self._embedder.embed(new), strict=True))

    def similarity(self, a: str, b: str) -> float:
        """A cosine, rounded so that the last bits of a vector decide nothing. 0 for a text that was not learnt."""
        if a not in self._vectors or b not in self._vectors:
            return 0
        return round(float(self._vectors[a] @ self._vectors[b]), 2)

    def mutual_neighbours(self, texts: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Pairs of texts, each among the other's nearest."""
        known = sorted(set(texts) & self._vectors.keys())
        if len(known) < 2:
            return
        vectors = np.stack([self._vectors[text] for text in known])
        count = min(TOP_K + 1, len(known))  # a text is its own nearest
        nearest: list[set[int]] = []
        for rows in batched(range(len(known)), BLOCK, strict=False):
            for cosines in vectors[rows[0] : rows[-1] + 1] @ vectors.T:
                near = np.flatnonzero(cosines >= LEAST_SIMILAR)
                nearest.append(set(near[np.argsort(-cosines[near].round(2), kind="stable")[:count]].tolist()))
        for one, others in enumerate(nearest):
            yield from ((known[one], known[other]) for other in sorted(others) if other > one and one in nearest[other])


def graded(similarity: float, low: float, high: float) -> float:
    """0 at `low` and below, 1 at `high` and above."""
    return min(max((similarity - low) / (high - low), 0), 1)
