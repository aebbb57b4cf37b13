"""How two names stand to each other: equal, shortened, respelled, narrower, contrasting or just different."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from strata_assets.matches.words import (
    CACHED_TEXTS,
    FILLERS,
    GRAMMAR,
    LOST_LETTERS,
    RIVALS,
    TALLIES,
    spelling,
    tokens,
    words,
)

type Relation = Literal["equal", "abbreviated", "respelled", "narrower", "contrasting", "different"]

LONGEST_NAME = 40  # words; more is a paragraph, and pairing its words off would be quadratic
CODE = 5  # characters, as in MA+30
SHORTEST_CLIPPING = 3
LONGEST_CLIPPING = 4  # letters of an abbreviation that no full stop marks: "Turb", but not "Niger"
SHORTEST_RESPELLED = 6  # letters; one more or less in a shorter word usually makes another word
ENDINGS = ("e", "en", "n")  # of gender, number and case in French, German and Dutch
# Letters that OCR mistakes for each other, ligatures that text layers drop, and British or American habits.
_VARIANTS = (("rn", "m"), ("ph", "f"), ("ae", "e"), ("oe", "o"), ("ue", "u"), ("our", "or"), ("z", "s"), ("l", "i"))


@dataclass(frozen=True, slots=True)
class Name:
    text: str = field(compare=False)
    words: tuple[str, ...]
    clipped: frozenset[str]  # words that end in a full stop
    initials: str  # of every word, grammar included
    spelling: str
    tally: int | None  # which line of TALLIES its fillers are from
    asides: frozenset[str]  # words in brackets
    key: tuple[str, ...]  # equal for names that differ only in word order. Numbers keep theirs: 1 to 5 is not 5 to 1
    usual: str = ""  # the trade's wording for it, where it has one. Its words are then that wording's.


@dataclass(frozen=True, slots=True)
class Likeness:
    relation: Relation
    left: tuple[str, ...] = ()  # the words of each side that the other lacks
    right: tuple[str, ...] = ()
    shared: int = 0
    shares_letters: bool = False  # a shared number alone is no likeness


@lru_cache(CACHED_TEXTS)
def read_name(text: str, fillers: frozenset[str] = FILLERS) -> Name:
    every = words(text)[:LONGEST_NAME]
    clipped = frozenset(word for marked in re.findall(r"([^\W\d_]+)\.", text) for word in words(marked))
    meant = tuple(word for word in every if word not in fillers)
    tally = next((at for at, line in enumerate(TALLIES) if not line.isdisjoint(every)), None)
    asides = frozenset(meant) - frozenset(words(re.sub(r"\([^()]*\)", " ", text)))
    key = (*sorted({word for word in meant if not _is_number(word)}), *filter(_is_number, meant))
    return Name(text, meant, clipped, "".join(word[0] for word in tokens(text)), spelling(text), tally, asides, key)


@lru_cache(CACHED_TEXTS)
def compare(a: Name, b: Name) -> Likeness:
    if not a.words or not b.words:
        return Likeness("different", a.words, b.words)
    if a.tally != b.tally and a.tally is not None and b.tally is not None:
        return Likeness("contrasting", words(a.text), words(b.text))
    if a.spelling == b.spelling or (a.key == b.key and _direction(a) == _direction(b)):
        return Likeness("equal", shared=len(a.words))
    if any(one.asides == {other.spelling} and _is_acronym(other.spelling, one) for one, other in ((a, b), (b, a))):
        return Likeness("equal", shared=1)
    left = [word for word in dict.fromkeys(a.words) if word not in b.words]
    right = [word for word in dict.fromkeys(b.words) if word not in a.words]
    if not left and not right:
        return Likeness("contrasting", a.words, b.words)  # the same words, running the other way
    _pair_off(left, right, lambda x, y: _lost_letters(x, y) or {x, y} == {"new", "daily"})
    if contrast(_unsigned(a, left), _unsigned(b, right)):
        return Likeness("contrasting", tuple(left), tuple(right))
    if not (left or right) or _without_ligatures(a.spelling) == _without_ligatures(b.spelling):
        return Likeness("equal", shared=len(a.words))
    short = _leftovers(a, b, left, right, shortest=1)
    # A letter or two will stand for anything, so they count only where they leave no word over, or are all of a name.
    is_code = any(not over and len(name.spelling) <= CODE for over, name in ((short[0], a), (short[1], b)))
    is_explained = is_code or not (short[0] or short[1])
    left, right, respelled = _leftovers(a, b, left, right, SHORTEST_CLIPPING) if not is_explained else short
    shared = len(set(a.words)) - len(left)
    if not left and not right:
        return Likeness("respelled" if respelled else "abbreviated", shared=shared)
    shares_letters = any(word.isalpha() for word in a.words if word not in left)
    return Likeness("different" if left and right else "narrower", tuple(left), tuple(right), shared, shares_letters)


def _is_acronym(word: str, of: Name) -> bool:
    """Whether a name such as "Action Level (AL)" ends in its own initials."""
    return word == "".join(one[0] for one in of.words[:-1]) != ""


def _unsigned(name: Name, some: list[str]) -> list[str]:
    """The "(loss)" of "income (loss)" gives a sign, and rules nothing out."""
    return [word for word in some if not (word in name.asides and word.isalpha() and contrast([word], name.words))]


def _leftovers(a: Name, b: Name, left: list[str], right: list[str], shortest: int) -> tuple[list[str], list[str], bool]:
    """The words that no abbreviation, acronym or slip explains, and whether it took a slip."""

    def shortens(short: str, long: str, name: Name) -> bool:
        return (len(short) >= shortest or short in name.clipped) and _shortens(short, long, short in name.clipped)

    left, right = list(left), list(right)
    _pair_off(left, right, lambda x, y: x[0] == y[0] and (shortens(x, y, a) or shortens(y, x, b)))
    _spell_out(left, right, b, shortest)
    _spell_out(right, left, a, shortest)
    return left, right, _pair_off(left, right, _respells)


def _is_number(word: str) -> bool:
    return word[0].isdigit()


def _direction(name: Name) -> frozenset[str]:
    """What follows "to": debt to equity is not equity to debt."""
    every = tokens(name.usual or name.text)
    return frozenset(every[every.index("to") :]) - GRAMMAR if "to" in every[1:] else frozenset()


def _without_ligatures(spelled: str) -> str:
    return re.sub("f[fil]+", "", spelled) if len(spelled) >= SHORTEST_RESPELLED else spelled


def _lost_letters(a: str, b: str) -> bool:
    return LOST_LETTERS in a + b and re.sub(f"f[fil]+|{LOST_LETTERS}", "", a) == re.sub(
        f"f[fil]+|{LOST_LETTERS}", "", b
    )


def contrast(left: Sequence[str], right: Sequence[str]) -> bool:
    """Whether some word on one side rules out some word on the other."""
    if any(map(_is_number, left)) and any(map(_is_number, right)):
        return True
    return any(y in RIVALS.get(x, ()) or _denies(x, y) or _denies(y, x) for x in left for y in right)


def _denies(a: str, b: str) -> bool:
    return a.endswith(b) and a.removesuffix(b) in ("non", "un", "in")


def _pair_off(left: list[str], right: list[str], same: Callable[[str, str], bool]) -> bool:
    """Takes the words that answer to each other out of both lists."""
    count = len(left)
    for word in list(left):
        if partner := next((other for other in right if same(word, other)), None):
            left.remove(word)
            right.remove(partner)
    return len(left) < count


def _shortens(short: str, long: str, marked: bool) -> bool:
    """A word's beginning (turb), or its skeleton (dept, mgmt)."""
    if not (short.isalpha() and len(short) < len(long) and short[0] == long[0]):
        return False
    if long.startswith(short):
        return marked or (len(short) <= LONGEST_CLIPPING and len(long) >= 2 * len(short))
    letters = iter(long)
    is_skeleton = short[-1] == long[-1] and all(letter in letters for letter in short)
    return is_skeleton and 2 <= len(short) <= LONGEST_CLIPPING and (marked or len(long) >= 2 * len(short))


def _spell_out(acronyms: list[str], rest: list[str], name: Name, shortest: int) -> None:
    """Takes out an acronym and the run of words that it stands for: TOC, R&D."""
    joined = "".join(acronyms) if all(len(word) == 1 for word in acronyms) else None
    initials = "".join(word[0] for word in name.words)
    for acronym in [joined] if joined else list(acronyms):
        start = initials.find(acronym)
        run = set(name.words[start : start + len(acronym)]) if start >= 0 else set()
        if acronym == name.initials:
            run = set(name.words)
        if len(acronym) >= max(shortest, 2) and run and run <= set(rest):
            rest[:] = [word for word in rest if word not in run]
            acronyms[:] = [] if joined else [word for word in acronyms if word != acronym]


def _respells(a: str, b: str) -> bool:
    """A slip inside a long word. One letter for another is no slip: nitrate and nitrite, Gambia and Zambia."""
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    if len(long) < SHORTEST_RESPELLED or len(long) - len(short) > 2 or not (a.isalpha() and b.isalpha()):
        return False
    if _plain(a) == _plain(b) or long.removeprefix(short) in ENDINGS:
        return True
    if short[:1] != long[:1] or short[-1] != long[-1]:
        return False
    inside = range(1, len(long) - 1)
    if len(short) == len(long):
        return any(long[:at] + long[at + 1] + long[at] + long[at + 2 :] == short for at in inside)
    return any(long[:at] + long[at + 1 :] == short for at in inside)


@lru_cache(CACHED_TEXTS)
def _plain(word: str) -> str:
    for variant, plain in _VARIANTS:
        word = word.replace(variant, plain)
    return word
