"""Whether two short texts say the same thing, in one language or in two.

A whole caption's embedding cannot tell: "exports by commodity" is nearer to "exports by country" than most of its
translations are. So what is measured and each breakdown are compared apart, less the words that both texts have.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from importlib.resources import files

from strata_assets.matches.meanings import Embeds
from strata_assets.matches.names import compare, read_name
from strata_assets.matches.words import GRAMMAR, words
from strata_assets.profiles.words import fold, one_line
from strata_resources.embedder import Vectors

# Cosines under the multilingual model, set above every look-alike in the tuned half of tests/declared/captions.txt.
SAME_THING, SAME_BREAKDOWN = 0.92, 0.85
IDLE_GAIN = 0.02  # a text that comes this much nearer without one of its words says something more

_BY = re.compile(
    r"\s(?:(?:phân |chia )?theo|by|per|nach|je|par|selon|por|según|segundo|naar|efter|eftir|według|podle|menurut|по)\s",
    re.IGNORECASE,
)
_CURRENT_PRICES = re.compile(
    r"[\s,(]+(?:(?:at|in) current (?:market )?prices|theo giá (?:hiện hành|thực tế)|in jeweiligen preisen"
    r"|(?:à|aux) prix courants|a precios corrientes|a preços correntes|a prezzi correnti)\)?",
    re.IGNORECASE,
)
_TERMS: dict[str, str] = {
    one_line(term): entry
    for section in tomllib.loads(files(__package__).joinpath("glossary.toml").read_text(encoding="utf-8")).values()
    for entry, terms in section.items()
    for term in terms.split(",")
}


def parts(text: str) -> list[str]:
    """What is measured, then each thing that it is broken down by. Current prices go without saying."""
    text = one_line(unicodedata.normalize("NFC", text)).replace("’", "'")
    plain = _CURRENT_PRICES.sub("", text.capitalize() if text.isupper() and " " in text else text)
    return [part.strip(" ,:") for part in _BY.split(plain)]


class Wording:
    def __init__(self, embedder: Embeds) -> None:
        self._embedder = embedder
        self._vectors: dict[str, Vectors] = {}

    def learn(self, texts: Iterable[str]) -> None:
        """Many texts are embedded faster at once."""
        new = sorted(set(texts) - self._vectors.keys())
        self._vectors |= zip(new, self._embedder.embed(new) if new else (), strict=True)

    def nearness(self, a: str, b: str) -> float:
        self.learn((a, b))
        return round(float(self._vectors[a] @ self._vectors[b]), 2)

    def same(self, a: str, b: str) -> bool:
        left, right = parts(a), parts(b)
        if len(left) != len(right):
            return False
        pairs = enumerate(zip(left, right, strict=True))
        return all(self._agree(x, y, SAME_BREAKDOWN if at else SAME_THING) for at, (x, y) in pairs)

    def _agree(self, a: str, b: str, least: float) -> bool:
        if a.casefold() == b.casefold():
            return True
        if (known := _TERMS.get(a.casefold())) and b.casefold() in _TERMS:
            return known == _TERMS[b.casefold()]
        if a.isascii() or b.isascii():  # names are compared without accents, which alone tell dừa from dứa
            relation = compare(read_name(a, frozenset()), read_name(b, frozenset())).relation
            if relation != "different":
                return relation == "equal"
        left, right = _rest(a, b), _rest(b, a)
        if not left or not right or (nearness := self.nearness(" ".join(left), " ".join(right))) < least:
            return False
        shortened = [(text, " ".join(other)) for own, other in ((left, right), (right, left)) for text in _less(own)]
        self.learn(text for text, _ in shortened)
        return all(self.nearness(*pair) <= nearness + IDLE_GAIN for pair in shortened)


def _rest(text: str, other: str) -> list[str]:
    """The words of `text` that `other` lacks. Those that they share would only hide the difference."""
    shared = set(words(text)) & set(words(other))
    if not shared:
        return text.split()
    return [word for word in text.split() if fold(word) not in GRAMMAR and not shared.issuperset(words(word))]


def _less(own: list[str]) -> list[str]:
    """The text without each word, and each two in a row."""
    return [" ".join(own[:at] + own[at + n :]) for n in (1, 2) if len(own) > n for at in range(len(own) - n + 1)]
