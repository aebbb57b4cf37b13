"""The nearest things to offer for a question that cannot be placed. Embeddings may offer, but never answer."""

import sqlite3
from collections.abc import Mapping
from contextlib import suppress

from strata.asking.language.question import Question
from strata.asking.language.words import meant
from strata.asking.linking.readings import Vocabulary
from strata_resources.errors import StrataError
from strata_resources.store import KnowledgeBase

MISSPELT = 80  # of 100
OFFERED = 4
MOST_EMBEDDED = 300  # names, so that a first refusal takes seconds at any size


class Likeness:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def cosines(self, text: str, others: list[str]) -> list[float]:
        """All zero where the model cannot be loaded: the offers are then in the model's own order."""
        from strata_resources.embedder import Embedder

        with suppress(StrataError, OSError, sqlite3.Error):
            vectors = Embedder(
                self._kb.model_place(self._kb.settings.matching.model), self._kb.cache / "embeddings"
            ).embed([text, *others])
            return [float(one) for one in vectors[1:] @ vectors[0]]
        return [0.0] * len(others)


def nearest(question: Question, unplaced: list[str], vocabulary: Vocabulary, likeness: Likeness) -> list[str]:
    """What it may have misspelt, then measures that share a word with it; failing both, those most alike in meaning."""
    measures = vocabulary.measure_offers
    found = [
        one for words in unplaced for offers in (measures, vocabulary.member_offers) for one in _alike(words, offers)
    ]
    said = {question.words[at].stem for at in question.meaningful}
    shares = {offer: len(said & own) / len(own) for offer, name in measures.items() if said & (own := set(meant(name)))}
    found += sorted(shares, key=lambda offer: -shares[offer])
    if not found and (offers := list(measures)[:MOST_EMBEDDED]):
        cosines = likeness.cosines(" ".join(unplaced) or question.text, [measures[offer] for offer in offers])
        found = [offer for _, offer in sorted(zip(cosines, offers, strict=True), key=lambda pair: -pair[0])]
    return list(dict.fromkeys(found))[:OFFERED]


def _alike(words: str, offers: Mapping[str, str]) -> list[str]:
    from rapidfuzz import fuzz, process

    found = process.extract(words, offers, scorer=fuzz.ratio, processor=str.lower, score_cutoff=MISSPELT, limit=2)
    return [offer for _, _, offer in found]
