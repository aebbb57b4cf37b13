"""Printed text as comparable words."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

from strata_assets.profiles.words import fold, plain

CACHED_TEXTS = 200_000
LOST_LETTERS = "\ufffd"  # what a text layer gives for a ligature that it cannot name
_WORD = re.compile(r"(?:[^\W\d_]|\ufffd)+|\d+(?:[.,]\d+)*|[<>≤≥%]|\+(?!\s*\d)|(?<=\w)[-−](?=\s*$)")
_SILENT = re.compile(r"\(s\)|(?<=\w)['’][sS]\b")
_NUMBER_SIGN = re.compile(r"\bno\b(?=\.|\s+of\b|\s*$)")  # any other "no" denies
_CLIPPED_AND = re.compile(r"(?<=\w )u\. ?(?=\w\w)")  # German, between two words
_LAST_DAY = re.compile(r"\b(?:in )?(?:the )?(?:last|past) 24 ?(?:h|hrs?|hours)\b", re.IGNORECASE)
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b", re.IGNORECASE)
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")


def stem(word: str) -> str:
    """The singular, near enough: it need only be the same for both spellings."""
    if len(word) <= 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("xes", "sses", "ches", "shes")) else word[:-1]


@lru_cache(CACHED_TEXTS)
def tokens(text: str) -> tuple[str, ...]:
    """Its words, numbers and signs, in order, less footnote references."""
    spelled = _CLIPPED_AND.sub("und ", _SILENT.sub("", plain(text)))
    return tuple(_WORD.findall(_NUMBER_SIGN.sub("number", fold(_CAMEL.sub(" ", spelled)))))


@lru_cache(CACHED_TEXTS)
def spelling(text: str) -> str:
    """Equal for two labels that differ only in case, accents, spacing and punctuation."""
    kept = re.findall(
        r"(?<=\d)[^\w+<>]+(?=\d)|^[-−](?=\d)|(?<=\w)[-−]$|[+<>≤≥%#$€£]|[^\W_]|[\u0900-\u0e7f]", fold(text)
    )
    return "".join(part.strip().replace("–", "-") or " " for part in kept) or text


def _read(entry: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in entry.split())


_LEXICON = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text(encoding="utf-8"))
GRAMMAR = frozenset(_LEXICON["grammar"].split())
FILLERS = frozenset(_read(_LEXICON["fillers"]))
TALLIES = tuple(frozenset(_read(line)) for line in _LEXICON["tallies"])
WHOLES = frozenset(_read(_LEXICON["wholes"]))
CAPTION_WORDS = frozenset(_read(_LEXICON["caption_words"]))
DEPENDENT = frozenset(_read(_LEXICON["dependent"]))
HEADS = frozenset(_read(_LEXICON["heads"])) | frozenset(_read(_LEXICON["dependent"]))
DERIVATIONS = frozenset(_read(_LEXICON["derivations"]))
RELATIVES = frozenset(_read(_LEXICON["relatives"]))
LINES = tuple(line.split(", ") for line in _LEXICON["lines"])
ANALYTES = tuple(line.split(", ") for line in _LEXICON["analytes"])
RUNGS = frozenset(_read(_LEXICON["rungs"]))
DEGREES = {word: line[0] for line in map(_read, _LEXICON["degrees"]) for word in line}
OPPOSITES = frozenset(map(_read, _LEXICON["signs"]))
UPWARD = frozenset(up for up, _ in OPPOSITES)
DOWNWARD = frozenset(down for _, down in OPPOSITES)
SIGNS = UPWARD | DOWNWARD
SHIFTS = frozenset(_read(_LEXICON["shifts"]))
GROUPINGS = frozenset(_read(_LEXICON["groupings"]))
LEGAL_FORMS = frozenset(_LEXICON["legal_forms"].split())
_CONTRASTS = tuple(frozenset(_read(line)) for line in _LEXICON["contrasts"])
QUALIFIERS = frozenset[str]().union(*_CONTRASTS)
RIVALS = {word: {one for line in _CONTRASTS if word in line for one in line} - {word} for word in QUALIFIERS}
SYNONYMS = {word: line[0] for line in map(_read, _LEXICON["synonyms"]) for word in line} | {"%": "percent"}


@lru_cache(CACHED_TEXTS)
def words(text: str) -> tuple[str, ...]:
    """The words that carry its meaning, each in one form. `DO` alone, or `EL` before a number, is no grammar."""
    every = tokens(_ORDINAL_ENDING.sub("", _LAST_DAY.sub("daily", text)))
    is_code = len(every) == 2 and every[1][0].isdigit()
    meant = [stem(word) for word in every if is_code or word not in GRAMMAR] or every
    return tuple(SYNONYMS.get(word, word) for word in meant)


def caption_words(title: str) -> tuple[str, ...]:
    """What a caption says that its table is about."""
    kept = (word for word in tokens(title) if stem(word) not in CAPTION_WORDS and stem(word) not in FILLERS)
    return tuple(word for word in kept if word not in GRAMMAR)


def proper_nouns(title: str) -> tuple[str, ...]:
    """The capitalised words inside a caption that is otherwise in lower case."""
    parts = re.findall(r"([.:–—] +|^\W*)?([^\W\d_]+(?:-\w+)*)", title)
    inner = [word for at, (stop, word) in enumerate(parts) if at and not stop]
    nouns = [word for word in inner if word[0].isupper() and not word.isupper()]
    common = caption_words(" ".join(word for word in inner if word.islower()))
    return tokens(" ".join(nouns)) if len(nouns) <= len(common) + 1 and common else ()


def overlap[T](a: frozenset[T] | set[T], b: frozenset[T] | set[T]) -> float:
    """Dice's coefficient: 1 for equal sets, 0 when they share nothing or are empty."""
    return 2 * len(a & b) / (len(a) + len(b)) if a and b else 0
