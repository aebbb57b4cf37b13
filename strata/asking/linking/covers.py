"""Names that say what all the documents are about, though no table prints them, such as a utility's town."""

import math
import re
from contextlib import suppress
from functools import cache

from strata.asking.language.places import countries_speaking
from strata.asking.language.question import Question
from strata.asking.language.words import meant
from strata.asking.linking.intent import Intent
from strata.asking.linking.topics import Topic
from strata_resources.errors import StrataError
from strata_resources.store import KnowledgeBase

SAMPLE = 4  # documents
_NAME = re.compile(r"\b[A-ZÀ-Þ]\w+")


class Covers:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._words = cache(self._shared_words)

    def explain(self, question: Question, intent: Intent) -> bool:
        """Whether each word that it leaves unplaced is such a name."""
        topic, places = intent.topic, intent.unplaced
        are_names = question.has_capitals and all(at and question.is_proper(at) for at in places)
        are_names = are_names and not question.follows_verb(min(places))
        if not are_names or intent.objection or len(topic.view.subjects) > 1 or topic.lists_countries:
            return False
        said = {stem for stem, found in question.places.items() if places.intersection(found)}
        members = topic.release.fetch("SELECT DISTINCT member FROM warehouse.catalog.labels WHERE member NOT NULL")
        if not topic.is_listing and any(said.intersection(meant(member)) for (member,) in members):
            return False
        is_owner = question.text.startswith(("'s", "’s"), question.words[max(places)].end - 2)
        return places <= {
            at for stem in said & self._words(topic, None if is_owner else 1) for at in question.places[stem]
        }

    def _shared_words(self, topic: Topic, pages: int | None) -> set[str]:
        """Those in every document. Where none is a country of the tables' language, any such country will do."""
        names = [name for name, *_ in topic.around.documents]
        sample = names[:: math.ceil(len(names) / SAMPLE) or 1]
        each = [topic.around.words(*set(_NAME.findall(text))) for text in self._prose(sample, pages)]
        words = set.intersection(*each) if each else set()
        countries = {one for name in countries_speaking(topic.around.language) for one in meant(name)[:1]}
        return words if words & countries else words | countries

    def _prose(self, names: list[str], pages: int | None) -> list[str]:
        """None where a checkpoint is gone, as it is between an upgrade and the next run."""
        from strata_assets.documents.records import Block
        from strata_assets.documents.registry import read_registry
        from strata_assets.documents.stored import document_key, load_document

        with suppress(OSError, StrataError):
            entries = [one for one in read_registry(self._kb) if one.name in names]
            documents = (load_document(self._kb, document_key(self._kb, one)) for one in entries)
            blocks = (
                [one for page in own.pages[:pages] for one in page.items if isinstance(one, Block)] for own in documents
            )
            return [" ".join(one.text for one in own) for own in blocks]
        return []
