"""What embeddings add: a second opinion on a shortened name, and the nearest things to offer."""

import sqlite3
from contextlib import suppress

from rapidfuzz import fuzz, process

from strata.asking.language.question import Question
from strata.asking.language.words import meant
from strata.asking.linking.readings import Vocabulary
from strata_resources.errors import StrataError
from strata_resources.store import KnowledgeBase

SAME_THING = 0.8  # cosine; it only ever confirms words that already match
WORTH_OFFERING = 0.3  # cosine
MISSPELT = 80  # of 100
OFFERED = 4
MOST_EMBEDDED = 300  # names, so that a first refusal takes seconds at any size


class Likeness:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def cosines(self, text: str, others: list[str]) -> list[float]:
        """All zero where the model cannot be loaded: a question is then declined, as it would be without it."""
        from strata_resources.embedder import Embedder

        with suppress(StrataError, OSError, sqlite3.Error):
            vectors = Embedder(
                self._kb.model_place(self._kb.settings.matching.model), self._kb.cache / "embeddings"
            ).embed([text, *others])
            return [float(one) for one in vectors[1:] @ vectors[0]]
        return [0.0] * len(others)

    def proves(self, pairs: list[tuple[str, str]]) -> bool:
        return all(self.cosines(said.lower(), [name.lower()])[0] >= SAME_THING for said, name in pairs)


def nearest(question: Question, unplaced: list[str], vocabulary: Vocabulary, likeness: Likeness) -> list[str]:
    """Measures that share a word with the question, and members that it may have misspelt; else the most alike."""
    measures = {
        f"{topic.name}.{one.name}": (one.about.printed_as or [one.name.replace("_", " ")])[0]
        for topic in vocabulary.topics
        if not topic.view.holds_totals
        for one in topic.measures
    }
    said = {question.words[at].stem for at in question.meaningful}
    shares = {key: len(said & (own := set(meant(name)))) / (len(own) or 1) for key, name in measures.items()}
    found = [key for key in sorted(shares, key=lambda key: -shares[key]) if shares[key] > 0]
    for words in unplaced:
        alike = process.extract(words, measures, scorer=fuzz.ratio, processor=str.lower, score_cutoff=MISSPELT, limit=2)
        found[:0] = [key for _, _, key in alike]
    members = [offer for words in unplaced for offer in _misspelt_members(words, vocabulary)]
    if not found and not members and measures:
        keys = list(measures)[:MOST_EMBEDDED]
        cosines = dict(
            zip(
                keys,
                likeness.cosines(" ".join(unplaced) or question.text, [measures[key] for key in keys]),
                strict=True,
            )
        )
        found = sorted(keys, key=lambda key: -cosines[key])
    return list(dict.fromkeys([*members, *(f"{measures[key]} ({key})" for key in found)]))[:OFFERED]


def _misspelt_members(words: str, vocabulary: Vocabulary) -> list[str]:
    members = vocabulary.members
    alike = process.extract(words, members, scorer=fuzz.ratio, processor=str.lower, score_cutoff=MISSPELT, limit=2)
    return [f"{member} (a member of {place[0]}.{place[1]})" for member, _, place in alike]
