"""Tables that a document prints a second time in another language. They hold no new facts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from heapq import nlargest

from strata_assets.matches.buckets import pairs_sharing
from strata_assets.matches.numbers import is_distinctive
from strata_assets.matches.words import overlap, tokens
from strata_assets.profiles.records import DocumentProfile, Profile

FEWEST_DISTINCTIVE = 3
SAME_FIGURES = 0.85  # of two tables' numbers; a few cells may be read otherwise
OTHER_WORDS = 0.5  # names and symbols are the same in two languages, so some words are
FEWEST_PROVEN = 2  # translations, after which a document's small tables need less proof
CLUES = 3  # numbers by which a table is looked up


@dataclass(eq=False)
class _Table:
    profile: Profile

    @cached_property
    def numbers(self) -> Counter[Decimal]:
        return Counter(value.number for row in self.profile.rows for value in row.values if value and value.number)

    @cached_property
    def words(self) -> frozenset[str]:
        labels = {value.text for row in self.profile.rows for value in row.values if value and value.text}
        headers = {part for column in self.profile.columns for part in column.path} - {self.profile.title}
        return frozenset(word for text in labels | headers for word in tokens(text) if word.isalpha())


def find_translations(documents: Sequence[DocumentProfile]) -> dict[str, str]:
    """Each translation's original, by table id. The original has the layout of more documents, or is first."""
    uses = Counter(family for document in documents for family in {one.family for one in document.profiles})
    found: dict[str, str] = {}
    for document in documents:
        pairs = _twins(document) if len(document.profiles) > 1 else []
        if sum(uses[later.family] - uses[earlier.family] for earlier, later in pairs) > 0:
            pairs = [(later, earlier) for earlier, later in pairs]
        for original, copy in pairs:
            found.setdefault(copy.table_id, original.table_id)
    return found


def _twins(document: DocumentProfile) -> list[tuple[Profile, Profile]]:
    tables = [_Table(profile) for profile in document.profiles]
    met = dict.fromkeys(pairs_sharing(tables, lambda table: nlargest(CLUES, table.numbers), window=4))
    likely = [(a, b) for a, b in met if _shared(a, b) and overlap(a.words, b.words) < OTHER_WORDS]
    proven = [(a, b) for a, b in likely if _is_proven(a, b)]
    return [(a.profile, b.profile) for a, b in (likely if len(proven) >= FEWEST_PROVEN else proven)]


def _shared(a: _Table, b: _Table) -> bool:
    """Whether one table's numbers are nearly all in the other, and are half of it or more."""
    fewer, more = sorted((a.numbers.total(), b.numbers.total()))
    both = a.numbers & b.numbers
    is_telling = len(both) > 1 or any(number % 1 for number in both)
    return bool(a.words and b.words) and is_telling and both.total() >= max(SAME_FIGURES * fewer, more / 2)


def _is_proven(a: _Table, b: _Table) -> bool:
    both = a.numbers & b.numbers
    is_whole = both.total() >= SAME_FIGURES * max(a.numbers.total(), b.numbers.total())
    return is_whole and sum(is_distinctive(float(number)) for number in both) >= FEWEST_DISTINCTIVE
