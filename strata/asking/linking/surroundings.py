"""The words printed around a type's tables: captions, headings, and their documents' titles, subjects and names."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from strata.asking.language.glossary import in_english, language_of
from strata.asking.language.places import countries_using
from strata.asking.language.words import DERIVED, SAME_WORDS, meant, stems
from strata.asking.linking.names import names_of
from strata.asking.release import Release
from strata_assets.ontology.records import ObjectType, Property
from strata_resources.sql_text import literal

SHARE_OF_ALL = 0.8  # a word printed around this share of a type's tables describes the type
LIKE_HEADERS = 0.6  # of a table's header words, for it to be like a type's own
LONGEST_LEAD = 200  # characters before a table


class Stray(NamedTuple):
    """A table of a document that has none in the type."""

    table: str
    document: str
    subject: str
    year: int | None  # of the document
    is_like: bool  # by its title or its headers


class Surroundings:
    def __init__(self, release: Release, view: ObjectType) -> None:
        self._release, self._view = release, view

    @cached_property
    def language(self) -> str | None:
        names = (text for one in self._view.properties for text in one.printed_as)
        return language_of([*self._view.titles, *names])

    def wordings(self, *texts: str) -> list[str]:
        """Each text as printed and, where the tables are not in English, in English."""
        return [one for text in texts for one in (text, *in_english(text, self.language))]

    def words(self, *texts: str | None) -> set[str]:
        return {one for text in self.wordings(*filter(None, texts)) for one in _words(text)}

    def is_whole_title(self, text: str) -> bool:
        return any(text.casefold() == title.casefold() for title in self._view.titles)

    def is_in_title(self, text: str) -> bool:
        return any(text.casefold() in title.casefold() for title in self.wordings(*self._view.titles))

    @cached_property
    def documents(self) -> list[tuple[Any, ...]]:
        columns = "document, d.title, issue_date, period, period_year, period_start, period_end, subject"
        return self._of_tables(f"DISTINCT {columns}")

    @cached_property
    def document_of(self) -> dict[str, str]:
        return dict(self._of_tables("table_id, document"))

    @cached_property
    def document_words(self) -> set[str]:
        texts = {text for name, title, *_, subject in self.documents for text in (name, title, subject)}
        return self.words(*texts)

    @cached_property
    def tables_with(self) -> dict[str, set[str]]:
        """The tables that each word is printed around."""
        found = defaultdict(set)
        columns = "table_id, document, t.title, caption, section, unit_line, d.title, subject"
        for table, document, *texts in self._of_tables(columns):
            for one in self.words(PurePosixPath(document).stem, *texts):
                found[one].add(table)
        return dict(found)

    @cached_property
    def everywhere(self) -> frozenset[str]:
        """The words that describe the whole type."""
        view, most = self._view, SHARE_OF_ALL * len(self.document_of)
        texts = [view.of or view.name, *view.subjects * (len(view.subjects) == 1)]
        texts += [name for unit in {one.unit for one in view.properties} for name in countries_using(unit)]
        common = (one for one, tables in self.tables_with.items() if len(tables) >= most)
        return frozenset({*common, *self.words(*texts)})

    @cached_property
    def derived(self) -> frozenset[str]:
        """Its titles' words that turn a measure into another: a table of growth in sales holds no sales."""
        worded = (" ".join(self.wordings(title)).lower().replace("per share", "") for title in self._view.titles)
        titles = [set(stems(title)) & DERIVED for title in worded]
        return frozenset(set.intersection(*titles)) if titles else frozenset()

    @cached_property
    def strays(self) -> list[Stray]:
        """One for each family, subject and year."""
        names = [text for one in self._view.properties if one.role != "time" for text in one.printed_as]
        own, titles = {one for text in names for one in meant(text)}, set(map(meant, self._view.titles)) - {()}
        found = []
        for table, document, subject, year, title, headers in self._release.fetch(
            "SELECT DISTINCT ON (family, subject, period_year) "
            "table_id, document, subject, period_year, t.title, headers "
            "FROM warehouse.catalog.tables t JOIN warehouse.catalog.documents d USING (document) "
            f"WHERE document NOT IN ({_listed(set(self.document_of.values()))}) ORDER BY ALL"
        ):
            words = {one for text in headers or () for one in meant(text) if one.isalpha()}
            is_like = meant(title or "") in titles or len(words & own) >= max(2, LIKE_HEADERS * len(words))
            found.append(Stray(table, document, subject, year, is_like))
        return found

    def part_of(self, measure: Property) -> frozenset[str]:
        """What a measure is part of, where it stands under "Amounts include stock-based compensation"."""
        found = [_included(heading) for text in measure.printed_as if (heading := text.rpartition(" / ")[0])]
        return frozenset().union(*found) if found and all(found) else self._included_by_all - set(stems(measure.name))

    @cached_property
    def _included_by_all(self) -> frozenset[str]:
        found = [_included(text[-LONGEST_LEAD:]) for (text,) in self._of_tables("concat_ws(' ', preceding, caption)")]
        return frozenset().union(*found) if sum(map(bool, found)) >= len(found) / 2 else frozenset()

    def _of_tables(self, columns: str) -> list[tuple[Any, ...]]:
        tables = _listed(table for backing in self._view.backings for table in backing.tables)
        return self._release.fetch(
            f"SELECT {columns} FROM warehouse.catalog.tables t JOIN warehouse.catalog.documents d USING (document) "
            f"WHERE table_id IN ({tables}) ORDER BY ALL"
        )


def _listed(texts: Iterable[str]) -> str:
    """A query that gives these texts. It is faster than a list of any length."""
    return f"SELECT unnest(json_extract_string({literal(json.dumps(list(texts)))}, '$[*]'))"


def _included(text: str) -> frozenset[str]:
    found = re.search(r"\binclude[sd]?\b([^.]*)$", text.rstrip(". "), re.IGNORECASE)
    return frozenset(meant(found[1])) if found else frozenset()


@lru_cache(1 << 12)
def _words(text: str) -> frozenset[str]:
    """Its words, their synonyms, and the initials of a name such as "National Audit Office"."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text)
    initials = {name.stems[0] for name in names_of(text) if name.is_initials and len(name.stems[0]) > 2}
    own = {*meant(text), *meant(spaced)}
    return frozenset({*own, *initials, *(other for one in own for other in SAME_WORDS.get(one, ()))})
