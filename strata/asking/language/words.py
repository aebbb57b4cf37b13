"""Questions and printed names as comparable words."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from strata_assets.matches import words as matching
from strata_assets.profiles.words import fold

ENGLISH = tomllib.loads(files(__package__).joinpath("english.toml").read_text(encoding="utf-8"))
_NUMBERS = {word: str(number) for number, word in enumerate(ENGLISH["numbers"]["words"].split())}
_ORDINALS = {word: str(number) for number, word in enumerate(ENGLISH["numbers"]["ordinals"].split(), 1)}
_WORD = re.compile(
    r"(?P<number>\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+(?:\.\d+)*)(?:(?:st|nd|rd|th)\b)?"
    r"|(?P<initials>(?:[A-Z]\.){2,}|\b[A-Z]{1,2}&[A-Z]\b)"
    r"|(?P<letters>(?:[^\W\d_]['’](?=[^\W\d_]{3}))?[^\W\d_]+)(?:['’][sS]\b)?"
    r"|(?P<sign>[<>]=?|[%+$€£¥≤≥])"
)
_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ed|e)$")
_DOUBLED = re.compile(r"([b-df-hj-km-rtv-z])\1$")


class Word(NamedTuple):
    text: str
    stem: str
    start: int
    end: int

    @property
    def is_ordinal(self) -> bool:
        return self.text in _ORDINALS or (self.stem.isdecimal() and self.end - self.start > len(self.text))


@lru_cache(1 << 16)
def stem(word: str) -> str:
    """One form for a word's plural, its participles and its usual abbreviations."""
    folded = fold(word)
    if folded in _NUMBERS:
        return _NUMBERS[folded]
    singular = matching.stem(folded)
    singular = matching.SYNONYMS.get(singular, singular)
    return _DOUBLED.sub(r"\1", _SUFFIX.sub("", singular)) if len(singular) > 3 else singular


def relatives(word: str) -> set[str]:
    """The stems of a verb's nouns ("arrival" for "arrived"), an adverb's adjective or an ordinal's number."""
    if word in _ORDINALS:
        return {_ORDINALS[word]}
    if word.endswith("ally"):
        return {stem(word[:-2])} - {"annual", "total"}
    if word in ("spend", "spent", "pay", "paid"):
        return {"payment"}
    root = word[:-2] if word.endswith("ed") and word.islower() and len(word) > 5 else None
    endings = ("al", "ment", "ement", "ion", "tion", "ption", "ation", "ance", "y")
    return {stem(root + ending) for ending in endings} if root else set()


def split(text: str) -> list[Word]:
    found = []
    for match in _WORD.finditer(text):
        word = match[match.lastgroup or 0]
        plain = word.replace(",", "") if match["number"] else stem(re.sub("[.'’]", "", word))
        found.append(Word(word, plain, *match.span()))
    return found


def stems(text: str) -> tuple[str, ...]:
    return tuple(word.stem for word in split(text))


@lru_cache(1 << 14)
def meant(text: str) -> tuple[str, ...]:
    """Its stems, less the words that only join others."""
    return tuple(word.stem for word in split(text) if not is_grammar(word))


def is_grammar(word: Word) -> bool:
    """`US`, `IT` and the `A` of `Grade A` are names."""
    return word.text.lower() in GRAMMAR and not (word.text.isupper() and len(word.text) <= 2 and word.start > 0)


def _listed(name: str) -> frozenset[str]:
    return frozenset(stems(ENGLISH[name]))


GRAMMAR = frozenset(ENGLISH["grammar"].split())
LIGHT, VALUES, OMISSIBLE, RUNNING, OUTFLOWS = map(_listed, ("light", "values", "omissible", "running", "outflows"))
VAGUE = VALUES | _listed("vague")
BINDING, DERIVED, SUBJECT_NOUNS, ROW_NOUNS, EVENT_NOUNS = map(
    _listed, ("binding", "derived", "subjects", "rows", "events")
)
PICKING = _listed("picking") | frozenset(map(stem, _ORDINALS))
LEGAL_FORMS = frozenset(map(stem, matching.LEGAL_FORMS)) | {"the"}
QUALIFIERS = (
    frozenset(map(stem, matching.QUALIFIERS | matching.DERIVATIONS | {"other", "cost", "operating"})) - OMISSIBLE
)
"""A name that has one of these is never the name that lacks it."""
RIVALS = {stem(word): frozenset(map(stem, rivals)) - OMISSIBLE for word, rivals in matching.RIVALS.items()}
SYNONYMS = [[meant(phrase) or stems(phrase) for phrase in line.split("|")] for line in ENGLISH["synonyms"]]
_SINGLE_WORDS = [{phrase[0] for phrase in line if len(phrase) == 1 and len(phrase[0]) > 2} for line in SYNONYMS]
SAME_WORDS = {word: line for line in _SINGLE_WORDS for word in line}
"""The synonyms that are one word each."""
FITS = {kind: frozenset(stems(line)) for kind, line in ENGLISH["fits"].items()}
CHANGES, RATIOS, EARLIER, CURRENT, ADJUSTED = map(_listed, ("changes", "ratios", "earlier", "current", "adjusted"))
