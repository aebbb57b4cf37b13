"""Gives each word or phrase of a text its meaning in time, if it has one."""

import re
from typing import NamedTuple

from strata_assets.profiles.context.lexicon import COUNT, Kind, Lexicon, Meaning
from strata_assets.profiles.context.records import TimeUnit
from strata_assets.profiles.context.words import NUMERIC_DATE, Word, split

YEARS = range(1850, 2101)
_SIGNS = {"-": Kind.DASH, "/": Kind.SLASH, "'": Kind.APOSTROPHE}
_LARGEST_COUNT = 99
_LEADING = (Kind.AT, Kind.OPENS, Kind.ENDED, Kind.FISCAL)  # a colon may part them from their date
_ORDINAL = re.compile(r"\d\d?(?:\.|st|nd|rd|th|e\b|ème|[ºª°])")

# Four digits are an amount, a code or a base year, and no period, between these.
_BEFORE_NO_YEAR = re.compile(r"(?:[$€£¥₹#<>≤≥=+§]\s?|\d{5}-|[A-Z]{2}\d\d-|\d{3}/(?<!(?:19|20)\d\d/))$")
_AFTER_NO_YEAR = re.compile(
    r"[%+]|\s?=\s?100|[/-](?!19|20)\d{3}(?![\d/.-]*[/.-])"
    r"|\s(?:[A-Z]\w*\.?\s){1,2}(?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Drive)\b"
    r"|\s(?:(?:Senior|Convertible)\s)*Notes\b(?!\s[a-z])|\s(?:Equity|Stock|Omnibus|Incentive)\s(?:\w+\s){0,2}Plan\b"
    r"|\s(?:Restructuring P(?:lan|rogram)|(?:\w+ )?Repurchase Program|Term Loan|Credit Facility|Tax Act)\b"
)
# "2023 $" heads a column, while "2000 mg" is an amount: only a round number is doubted for its unit.
_UNIT_AFTER = re.compile(
    r"\s?(?:[$€£](?!\s?['’]?\d|[mk]\b)|(?:mg|kg|km|ml|[mg](?!\.)|ft|hours|hrs|kw|kwh|ppm|ppb|cc|Euro)\b)"
)
_BAND_BEFORE = re.compile(
    r"\b(?:under|unter|below|moins de|menos de|(?!18|19|20)\d{3,4}\s?(?:[-–]|to|bis))\s?$", re.IGNORECASE
)
_BAND_AFTER = re.compile(r"\s(?:or more|and over|und mehr|et plus|y más|bis unter)|\s?(?:[-–]|to|bis)\s?(?!19|20)\d{4}")
_ROUND = 50
_ERAS = {"zh": 1911, "th": -543}
_ERA_YEARS = range(1970, 2045)


class Token(NamedTuple):
    kind: Kind
    value: int
    unit: TimeUnit
    key: str
    start: int
    end: int


def tokenise(text: str, lexicon: Lexicon) -> list[Token]:
    words = split(text)
    tokens: list[Token] = []
    at = 0
    while at < len(words):
        word = words[at]
        numbered = bool(tokens) and tokens[-1].kind is Kind.NUMBERING and _is_count(word.key)
        is_in_name = word.key.isdecimal() and len(word.key) <= 2 and _is_in_name(word, tokens)
        meaning, size = (Meaning(Kind.OTHER), 1) if numbered or is_in_name else _phrase(words, at, lexicon)
        if meaning and meaning.kind is Kind.DURATION and _follows_year(word, tokens):
            meaning, size = None, 1
        meaning = meaning or _era_year(word, text, lexicon) or _plain(word, text)
        if meaning.kind is Kind.DURATION and meaning.unit == "week" and _ORDINAL.match(text, word.start):
            meaning = meaning._replace(kind=Kind.WEEK)  # "12th week"
        elif word.key == ":" and tokens and tokens[-1].kind in _LEADING:
            meaning = Meaning(Kind.FILLER)
        at += size
        tokens.append(Token(*meaning, word.key, word.start, words[at - 1].end))
    return tokens


def _is_in_name(number: Word, before: list[Token]) -> bool:
    """The 19 of "COVID-19" is no day, nor the 10 of "PM10"."""
    if before and before[-1].kind is Kind.WORD and before[-1].end == number.start:
        return before[-1].key.isascii()
    return [one.kind for one in before[-2:]] == [Kind.WORD, Kind.DASH] and before[-2].end + 1 == number.start


def _follows_year(number: Word, before: list[Token]) -> bool:
    """ "2023/12 week ending" counts no twelve weeks."""
    return [one.kind for one in before[-2:]] == [Kind.YEAR, Kind.SLASH] and before[-1].end == number.start


def _era_year(word: Word, text: str, lexicon: Lexicon) -> Meaning | None:
    """Thailand's 2566 and Taiwan's 112年 are 2023."""
    if lexicon.language not in _ERAS or not word.key.isdecimal() or len(word.key) not in (3, 4):
        return None
    year = int(word.key) + _ERAS[lexicon.language]
    is_marked = lexicon.language == "th" or text[word.end : word.end + 2].lstrip().startswith("年")
    return Meaning(Kind.YEAR, year) if is_marked and year in _ERA_YEARS else None


def _is_count(key: str) -> bool:
    return key.isdecimal() and len(key) <= 3 and int(key) <= _LARGEST_COUNT


def _count(words: list[Word], at: int, lexicon: Lexicon) -> tuple[int, int] | None:
    """A number in digits or words ("twenty-six"), and how many words it takes."""
    if _is_count(words[at].key):
        return int(words[at].key), 1
    for size in (3, 2, 1):
        spelled = tuple(word.key for word in words[at : at + size] if word.key != "-")
        if at + size <= len(words) and words[at + size - 1].key != "-" and spelled in lexicon.counts:
            return lexicon.counts[spelled], size
    return None


def _phrase(words: list[Word], first: int, lexicon: Lexicon) -> tuple[Meaning | None, int]:
    """The longest phrase that starts here, and its size. Of two as long, the one without a count wins."""
    best: tuple[Meaning | None, int] = (None, 0)
    pending: list[tuple[tuple[str, ...], int, int | None]] = [((), first, None)]
    while pending:
        phrase, at, count = pending.pop()
        if at - first > best[1] and (meaning := lexicon.phrases.get(phrase)):
            best = _counted(meaning, count), at - first
        if at == len(words):
            continue
        if (*phrase, COUNT) in lexicon.prefixes and (found := _count(words, at, lexicon)):
            pending.append(((*phrase, COUNT), at + found[1], found[0]))
        if words[at].key != COUNT and (longer := (*phrase, words[at].key)) in lexicon.prefixes:
            pending.append((longer, at + 1, count))
    return best[0], max(best[1], 1)


def _counted(meaning: Meaning, count: int | None) -> Meaning:
    if count is None:
        return meaning
    return meaning._replace(value=meaning.value + count if meaning.kind is Kind.YEAR else meaning.value * count)


def _is_amount(word: Word, text: str) -> bool:
    after = _UNIT_AFTER.match(text, word.end) or _BAND_AFTER.match(text, word.end)
    return bool(after or _BAND_BEFORE.search(text, max(word.start - 12, 0), word.start))


def _plain(word: Word, text: str) -> Meaning:
    key = word.key
    if not key[0].isdigit():
        return Meaning(Kind.WORD if key[0].isalpha() else _SIGNS.get(key, Kind.OTHER))
    if not key.isdecimal():
        return Meaning(Kind.DATE if NUMERIC_DATE.fullmatch(key) else Kind.OTHER)
    if len(key) <= 2:
        return Meaning(Kind.OTHER if text.startswith("%", word.end) else Kind.NUMBER, int(key))
    is_year = (
        len(key) == 4
        and int(key) in YEARS
        and not _BEFORE_NO_YEAR.search(text, max(word.start - 6, 0), word.start)
        and not _AFTER_NO_YEAR.match(text, word.end)
        and not (int(key) % _ROUND == 0 and _is_amount(word, text))
    )
    return Meaning(Kind.YEAR, int(key)) if is_year else Meaning(Kind.OTHER)
