"""Printed names in English, word by word. A word that is not known stays as it is, so a question still has to say it.

A multilingual embedding cannot do this safely: it puts "self-employed" as near to the German for "employees" as it
puts true translations to each other.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice, product

from strata.asking.language.places import countries_in
from strata.asking.language.words import ENGLISH
from strata_assets.profiles.words import fold

type Wordings = tuple[str, ...]

MOST_WORDINGS = 12  # of one name
ENGLISH_SHARE = 0.3  # of a type's words, for the other languages not to be looked at
KNOWN_SHARE = 0.2  # of a type's words, for them to be in a language
SHORTEST_PART = 3  # letters, of a compound
SHORTEST_COGNATE = 6
_LETTERS = re.compile(r"([^\W\d_]+)")
# An ending, and what the word that is listed has in its place.
_INFLECTIONS = {
    "de": "e: n: en: s: es: er: em: ern: r: in: innen: innen:e",
    "fr": "s: x: e: es: aux:al ve:f ves:f lle:l lles:l nne:n nnes:n ere:er eres:er",
    "es": "s: es: a:o as:o ces:z",
    "pt": "s: es: a:o as:o oes:ao ais:al eis:el eis:il ns:m",
    "it": "i:o i:e i:a i:io e:a e:o a:o che:ca che:co chi:co",
    "nl": "e: n: en: s:",
}
# An ending, and what the English word of the same root has.
_COGNATES = {
    "de": "at:ate it:ite id:ide isch:ic iv:ive itat:ity",
    "fr": "ite:ity ique:ic aire:ary if:ive el:al ure:ide",
    "es": "cion:tion dad:ty ario:ary ico:ic ivo:ive ato:ate ito:ite uro:ide ncia:nce nte:nt nto:nt cto:ct io:ium",
    "pt": "cao:tion dade:ty ario:ary ico:ic ivo:ive ato:ate ito:ite ncia:nce nte:nt nto:nt eto:ect io:ium",
    "it": "zione:tion ita:ity ario:ary ico:ic ivo:ive ato:ate ito:ite nza:nce nte:nt nto:nt ale:al io:ium",
    "nl": "tie:tion iteit:ity aat:ate iet:ite isch:ic ief:ive aal:al",
}
_COMPOUNDING = ("de", "nl")


def language_of(texts: Iterable[str]) -> str | None:
    """The language in which most of these words are known. None for English, and for one that has no glossary."""
    words = {word for word in _LETTERS.findall(fold(" ".join(texts))) if len(word) > 1}
    foreign = [word for word in words if not is_english(word)]
    if len(foreign) <= (1 - ENGLISH_SHARE) * len(words):
        return None
    known = {one: sum(bool(_parts(word, one)) for word in foreign) for one in _INFLECTIONS}
    best = max(known, key=known.__getitem__)
    return best if known[best] >= max(2, KNOWN_SHARE * len(words)) else None


def is_english(word: str) -> bool:
    """Whether it is among the glossary's English words."""
    return not _english_words().isdisjoint([word.lower(), word.lower().removesuffix("s")])


@lru_cache(1 << 14)
def in_english(text: str, language: str | None) -> tuple[str, ...]:
    """The usual wording first. Empty where no word is known."""
    if language is None:
        return ()
    if country := countries_in(language).get(fold(text)):
        return (country,)
    pieces = list(_pieces(text, language))
    picks = islice(product(*(range(len(one)) for one in pieces)), MOST_WORDINGS**2)
    wordings = (_joined(one[at] for one, at in zip(pieces, pick, strict=True)) for pick in sorted(picks, key=sum))
    return tuple(one for one in islice(wordings, MOST_WORDINGS) if one.split() != text.split())


def _joined(pieces: Iterable[str]) -> str:
    """ "Arbeiter und Arbeiterinnen" is one thing in English, and "há 4 semanas" puts its "ago" last."""
    text = re.sub(r"\b(\w[\w -]*) and \1\b", r"\1", "".join(pieces))
    return re.sub(r"\b(ago|earlier) (\d+ \w+)", r"\2 \1", text)


def _pieces(text: str, language: str) -> Iterator[Wordings]:
    """Each word or phrase as its wordings, and whatever stands between them."""
    every = _LETTERS.split(text)  # words are at the odd places
    words = [fold(word) for word in every[1::2]]
    yield (every[0],)
    at = 0
    while at < len(words):
        printed = every[2 * at + 1]
        size, wordings = _phrase(words[at:], language)
        if size and not (size == 1 and len(printed) == 1 and printed.isupper()):  # not the A of "Grupo A"
            yield wordings
        elif country := countries_in(language).get(words[at]):
            yield (country,)
        elif parts := _parts(words[at], language) if len(printed) > 1 else ():
            yield from (piece for part in parts for piece in (part, (" ",)))
        else:
            yield (printed, *_cognates(words[at], language))
        at += max(size, 1)
        yield (every[2 * at].lstrip(".") or " " if size else every[2 * at],)  # no longer an abbreviation


def _phrase(words: list[str], language: str) -> tuple[int, Wordings]:
    """The longest entry that these words start with, and how many words it has."""
    entries = _entries(language)
    found = [
        (len(phrase), wordings)
        for form in _forms(words[0], language)
        for phrase, wordings in entries.get(form, {}).items()
        if len(phrase) <= len(words)
        and all(one in _forms(word, language) for one, word in zip(phrase, words, strict=False))
    ]
    return max(found, key=lambda pair: pair[0], default=(0, ()))


@lru_cache(1 << 14)
def _parts(word: str, language: str) -> tuple[Wordings, ...]:
    """The word itself or, of "Jahresnettobezug", the fewest known parts that make it up."""
    if wordings := _phrase([word], language)[1]:
        return (wordings,)
    cuts = range(SHORTEST_PART, len(word) - SHORTEST_PART + 1) if language in _COMPOUNDING else ()
    ways = [
        (first, *rest)
        for cut in cuts
        if (first := _phrase([word[:cut]], language)[1]) and (rest := _parts(word[cut:], language))
    ]
    return min(ways, key=len, default=())


def _forms(word: str, language: str) -> list[str]:
    return [word, *(one for one in _changed(word, _INFLECTIONS[language]) if len(one) >= SHORTEST_PART)]


def _cognates(word: str, language: str) -> list[str]:
    """A guess costs nothing, since it counts only if the question has that very word."""
    forms = _forms(word, language) if len(word) >= SHORTEST_COGNATE else []
    return list(dict.fromkeys(one for form in forms for one in _changed(form, _COGNATES[language])))[:2]


def _changed(word: str, endings: str) -> Iterator[str]:
    for old, _, new in (one.partition(":") for one in endings.split()):
        if word.endswith(old):
            yield word.removesuffix(old) + new


@cache
def _lines() -> list[list[str]]:
    text = files(__package__).joinpath("glossary.txt").read_text(encoding="utf-8")
    return [line.split("|") for line in text.splitlines() if line and not line.startswith("#")]


@cache
def _english_words() -> frozenset[str]:
    texts = [*(line[0] for line in _lines()[1:]), *ENGLISH["synonyms"], ENGLISH["values"], ENGLISH["vague"]]
    return frozenset(_LETTERS.findall(" ".join(texts).lower()))


@cache
def _entries(language: str) -> dict[str, dict[tuple[str, ...], Wordings]]:
    """Each phrase with its English, under its first word."""
    header, *lines = _lines()
    column = [one.strip() for one in header].index(language)
    entries: dict[str, dict[tuple[str, ...], Wordings]] = defaultdict(dict)
    for line in lines:
        english = tuple(one.strip() for one in line[0].split(","))
        for one in "".join(line[column : column + 1]).split(","):
            if phrase := tuple(_LETTERS.findall(fold(one))):
                entries[phrase[0]][phrase] = (*entries[phrase[0]].get(phrase, ()), *english)
    return dict(entries)
