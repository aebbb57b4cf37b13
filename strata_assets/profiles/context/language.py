"""The language that a document is written in."""

import re
from functools import cache
from typing import Any

from babel import Locale, localedata

from strata_assets.profiles.context.lexicon import lexicon, month_names, phrased_languages
from strata_assets.profiles.context.words import fold

_ENGLISH = frozenset("the of and by with from this that are were which year".split())  # noqa: SIM905
_ENGLISH_SHARE = 0.05  # of all words; running English has three times that
_FEWEST_LETTERS = 24
_SURE = 0.9
_SAMPLE = 4000  # characters
_RIVALS = 8
_EAST_ASIAN = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_BEFORE_YEAR = re.compile(r"\b([^\W\d_]{4,12})(?: del?| \d\d?(?:[-–]\d\d?)?,)? (?:19|20)\d\d\b")
_HANGUL = re.compile("[\uac00-\ud7af]")
# Kana, and words that Chinese lacks.
_JAPANESE = re.compile("[\u3041-\u30fa円]|株式会社|令和|平成|昭和|月期(?![间間末初])|四半期")


def detect_locale(text: str) -> str | None:
    """A Babel identifier, or None when there is too little to go by."""
    words = re.findall(r"[^\W\d_]{2,}", text[:_SAMPLE].casefold())
    if 3 * sum(len(word) for word in words if _EAST_ASIAN.search(word)) > sum(map(len, words)):
        return script_locale(text[:_SAMPLE])
    if sum(map(len, words)) < _FEWEST_LETTERS:
        return None
    if sum(word in _ENGLISH for word in words) >= _ENGLISH_SHARE * len(words):
        return "en"
    ranked = [(name, odds) for name, odds in _identifier().rank(" ".join(words))[:_RIVALS] if localedata.exists(name)]
    # A bare table has few words to tell neighbouring languages apart, but its months do.
    months = {name: _months_printed(name, set(words)) for name, _ in ranked}
    best, odds = max(ranked, key=lambda pair: months[pair[0]], default=(None, 0))
    if best and ranked[0][1] >= _SURE and months[best] < months[ranked[0][0]] + 2:
        return str(ranked[0][0])
    return str(best) if best and (odds >= _SURE or months[best]) else None


def script_locale(text: str) -> str | None:
    """Chinese, Japanese or Korean, which their signs tell apart in a text of any length."""
    if text.isascii() or not _EAST_ASIAN.search(text):
        return None
    return "ko" if _HANGUL.search(text) else "ja" if _JAPANESE.search(text) else "zh"


def month_locale(text: str, own: str | None) -> str | None:
    """Another language, where a date spells its month in that one."""
    for word in map(fold, _BEFORE_YEAR.findall(text)):
        if (word,) not in lexicon(own).phrases and (other := _month_languages().get(word)):
            return other
    return None


@cache
def _month_languages() -> dict[str, str]:
    return {
        fold(spelled): name
        for name in reversed(phrased_languages())
        for spelled in Locale.parse(name).months["format"]["wide"].values()
    }


def _months_printed(name: str, words: set[str]) -> int:
    return len({month for spelled, month in month_names(Locale.parse(name)) if spelled.casefold().rstrip(".") in words})


@cache
def _identifier() -> Any:
    """Half a second to load, which English documents never pay."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
