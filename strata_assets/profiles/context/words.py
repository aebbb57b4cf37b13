"""Splits text into words, numbers and signs, spelled so that equal words compare equal."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, kana, Han and Hangul: a word for each sign
DASHES = "-‐‑‒–—―−~～〜"
NUMERIC_DATE = re.compile(r"(\d{1,4})[\s\u200f]?([./-])\s?(\d{1,2})[\s\u200f]?\2\s?(\d{4}|\d{1,2})(?!\d|\2\d)")

_HAN_DIGITS = "零〇一二三四五六七八九"
_WORD = re.compile(
    rf"""(?P<date>{NUMERIC_DATE.pattern.replace(r"\2", r"\3")})
    | (?<![^\W\d])(?P<count>\d\d?)(?:(?:st|nd|rd|th|er|re|ème|ro|do|to|de|ste|:[ae]|[eo°])(?![^\W_])|\.?[ºª])
    | \d\d?(?=,(?:19|20)\d\d(?!\d))
    | \d+(?:[.,:]\d+)*
    | (?:[{_HAN_DIGITS}]{{4}}(?=年)|(?:[二三]?十[{_HAN_DIGITS}]?|[{_HAN_DIGITS}])(?=[月日个個]))
    | [{UNSPACED}]
    | [^\W\d_{UNSPACED}]+
    | [^\s.,\u200e\u200f]""",
    re.VERBOSE | re.IGNORECASE,
)


class Word(NamedTuple):
    key: str
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """Lower case, without accents, in ASCII digits, and with one dash and one apostrophe."""
    if word in DASHES:
        return "-"
    if word.isdecimal():
        return f"{int(word):0{len(word)}}" if len(word) <= 4 else word
    if word[0] in f"{_HAN_DIGITS}十" and not word.strip(f"{_HAN_DIGITS}十"):
        return _han_number(word)
    letters = unicodedata.normalize("NFKD", word.casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)) or word


def _han_number(word: str) -> str:
    """ "二零二三" is 2023, and "三十一" 31. A lone "十" is 10."""
    digits = "".join(str(int(unicodedata.numeric(sign))) if sign != "十" else "x" for sign in word)
    tens, ten, ones = digits.partition("x")
    return f"{tens or 1}{ones or 0}" if ten else digits


def split(text: str) -> list[Word]:
    """Full stops, commas and ordinal endings are left out, since publishers differ in them."""
    return [Word(fold(match["count"] or match[0]), *match.span()) for match in _WORD.finditer(text)]


def keys(text: str) -> tuple[str, ...]:
    return tuple(word.key for word in split(text))


def tidy(text: str) -> str:
    """Close the gaps that cutting words out of a text leaves."""
    text = re.sub(r"[(\[][\s,;:/–—-]*[)\]]", " ", text)
    text = re.sub(r"(?<=[(\[])[\s,;]+|\s+(?=[,;:.](?:\s|$)|[)\]])", "", " ".join(text.split()))
    text = re.sub(r"[,;]+(?=[,;:.)\]])|(?<=\s)[–—-]\s(?=[–—-]\s)", "", text)
    return text.strip(" ,;:/|–—-").lstrip(". ")
