"""A question as words, and the cues among them: operations, periods, thresholds and units."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from strata.asking.language.places import places_named_by
from strata.asking.language.times import When, find_times
from strata.asking.language.words import ENGLISH, LIGHT, VAGUE, Word, is_grammar, relatives, split, stems
from strata_assets.profiles.symbols import scale_of, symbol_of
from strata_assets.profiles.units import Stated, read_unit


class Threshold(NamedTuple):
    test: str  # >, >=, <, <= or =
    number: Decimal


class Cue(NamedTuple):
    kind: str  # a key of [cues] in english.toml, or time, length, period, threshold or unit
    places: tuple[int, ...]
    value: str | When | tuple[Threshold, ...] | Stated | None = None


_PHRASES: dict[tuple[str, ...], list[tuple[str, str | None]]] = defaultdict(list)
for _kind, _line in ENGLISH["cues"].items():
    for _phrase in _line.split("|"):
        _PHRASES[stems(_phrase)].append((_kind, None))
for _kind, _table in (("time", ENGLISH["times"]), ("length", ENGLISH["lengths"])):
    for _value, _line in _table.items():
        for _phrase in _line.split("|"):
            _PHRASES[stems(_phrase)].append((_kind, _value))
_LONGEST_PHRASE = max(map(len, _PHRASES))

_REWRITES = [(re.compile(rf"\b(?:{old})\b", re.IGNORECASE | re.VERBOSE), new) for old, new in ENGLISH["rewrites"]]
_NOT = r"(?:not|rather than|as opposed to) (?!includ|count|more|less|yet)([^(),?]+)"
_DENIAL = re.compile(rf" ?\({_NOT}\)|, {_NOT}(?=[),?]|$)")
_TESTS = {phrase: test for test, line in ENGLISH["comparisons"].items() for phrase in line.split("|")}
_NUMBER = (
    r"[$€£]?\s?(-?\d+(?:,\d{3})*(?:\.\d+)?|zero)(?:\s?(k|thousand|million|billion|trillion)\b)?(?![\d/]|-(?!and|or))"
)
_UPWARDS = "more|higher|above|over"
_THRESHOLD = re.compile(
    rf"(?<!\w)({'|'.join(sorted(_TESTS, key=len, reverse=True))})\s*{_NUMBER}"
    rf"|\bbetween\s+{_NUMBER}\s+and\s+{_NUMBER}"
    rf"|(?<![\w.,])(?!(?:19|20)\d\d\b){_NUMBER}\s+(?:to\s+)?(?:under|below|less\s+than)\s+{_NUMBER}"
    rf"|{_NUMBER}(?:\s+(?:euros?|dollars?|pounds?))?[\s-](?:or|and)[\s-]({_UPWARDS}|less|fewer|lower|below|under)\b"
    r"(?!\s+(?:than|the|all|[$€£]?\d))",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_CHUNK = re.compile(r"[^\s,;:?()\[\]]+(?<![.!])")
_POUNDS = re.compile(r"\b(?:pounds(?: sterling)?|sterling)\b", re.IGNORECASE)
_LONGEST_UNIT = 5  # words, as in "in billions of US dollars"
_BEFORE_A_COUNT = frozenset(stems("last latest recent first earliest all which top"))  # "the last three months"
_LEAD_WORDS = frozenset({"effective", "period"})


class Question:
    def __init__(self, text: str) -> None:
        text = " ".join(text.split())
        for pattern, plainer in _REWRITES:
            text = pattern.sub(plainer, text)
        self.denials: list[str] = [found[1] or found[2] for found in _DENIAL.finditer(text)]
        """What it says that it does not mean. These words are not among its own."""
        self.text = _DENIAL.sub("", text)
        self.words = split(self.text)
        self.places: dict[str, list[int]] = defaultdict(list)
        for place, word in enumerate(self.words):
            self.places[word.stem].append(place)
        for place, word in enumerate(self.words[1:], 1):
            for name in places_named_by(word.text) | relatives(word.text):
                self.places[name].append(place)
        self.places.default_factory = None
        self.grammar = frozenset(at for at, word in enumerate(self.words) if is_grammar(word))
        self.has_capitals = any(word.text != word.text.lower() for word in self.words[1:])
        thresholds = list(self._thresholds())
        compared = {place for cue in thresholds for place in cue.places}
        self.figures = thresholds + [cue for cue in self._periods() if compared.isdisjoint(cue.places)]
        """The cues that hold numbers. A name takes their words only if it takes them whole."""
        self.cues = self.figures + sorted([*self._phrases(), *self._units()], key=lambda cue: -len(cue.places))
        """In order of preference. They overlap."""

    @property
    def meaningful(self) -> set[int]:
        """The places of the words that only a model could explain."""
        cued = {place for cue in self.cues for place in cue.places}
        plain = {at for at, word in enumerate(self.words) if word.stem in LIGHT or word.stem in VAGUE}
        return set(range(len(self.words))) - self.grammar - cued - plain

    def is_proper(self, place: int) -> bool:
        """Whether it is written as a name. Where nothing is capitalised, any word may be one."""
        word = self.words[place].text
        return word != word.lower() if self.has_capitals else True

    def follows_verb(self, place: int) -> bool:
        """Whether it is the object of a verb such as "received"."""
        before = self.words[place - 1].text if place else ""
        return before.islower() and before.endswith("ed")

    def without(self, places: set[int]) -> Question:
        text = self.text
        for word in (self.words[at] for at in sorted(places, reverse=True)):
            text = text[: word.start] + text[word.end :]
        return Question(text + "".join(f" (not {one})" for one in self.denials))

    def quote(self, places: frozenset[int] | set[int]) -> list[str]:
        """Each run of these words, as it was typed."""
        runs: list[list[Word]] = []
        last = -1
        for place in sorted(places):
            if runs and self.grammar.issuperset(range(last + 1, place)):
                runs[-1].append(self.words[place])
            else:
                runs.append([self.words[place]])
            last = place
        return [self.text[run[0].start : run[-1].end] for run in runs]

    def within(self, start: int, end: int) -> tuple[int, ...]:
        return tuple(at for at, word in enumerate(self.words) if word.start < end and start < word.end)

    def _phrases(self) -> Iterator[Cue]:
        every = tuple(word.stem for word in self.words)
        for first in range(len(every)):
            for stop in range(first + 1, min(first + _LONGEST_PHRASE, len(every)) + 1):
                for kind, value in _PHRASES.get(every[first:stop], ()):
                    # "Reported" and "issued" have the stems of "report" and "issue", but ask for neither.
                    is_verb = kind in ("document", "list") and self.words[first].text.lower().endswith("ed")
                    is_counted = every[first].isdecimal() and first and every[first - 1] in _BEFORE_A_COUNT
                    if not is_verb and not is_counted and self.words[first].text.isascii():  # "Fälle" is no fall
                        yield Cue(kind, tuple(range(first, stop)), value)

    def _periods(self) -> Iterator[Cue]:
        for when, start, end in find_times(self.text):
            places = list(self.within(start, end))
            while places[1:] and (places[0] in self.grammar or self.words[places[0]].text.lower() in _LEAD_WORDS):
                del places[0]
            yield Cue("period", tuple(places), when)

    def _thresholds(self) -> Iterator[Cue]:
        for found in _THRESHOLD.finditer(self.text):
            phrase, *figures, open_end = found.groups()
            pairs = [pair for pair in zip(figures[::2], figures[1::2], strict=True) if pair[0]]
            is_years = all(_YEAR.fullmatch(digits) and not scale for digits, scale in pairs)
            if is_years and (not phrase or phrase.lower() == "over"):
                continue
            if phrase:
                tests = [_TESTS[phrase.lower()]]
            elif open_end:
                tests = [">=" if open_end.lower() in _UPWARDS.split("|") else "<="]
            else:
                tests = [">=", "<=" if found[0].lower().startswith("between") else "<"]
            value = tuple(Threshold(test, _number(*pair)) for test, pair in zip(tests, pairs, strict=True))
            yield Cue("threshold", self.within(*found.span()), value)

    def _units(self) -> Iterator[Cue]:
        chunks = [chunk.span() for chunk in _CHUNK.finditer(self.text)]
        telling = [_tells_unit(self.text[start:end]) for start, end in chunks]
        for first, (start, _) in enumerate(chunks):
            for last in range(first, min(first + _LONGEST_UNIT, len(chunks))):
                phrase = _POUNDS.sub("GBP", self.text[start : chunks[last][1]])
                if telling[first] and telling[last] and (stated := read_unit(phrase)):
                    yield Cue("unit", self.within(start, chunks[last][1]), stated)


def _tells_unit(chunk: str) -> bool:
    word = chunk.lower()
    if word in ("per", "cent", "parts", "percentage", "points", "degrees") or chunk in ("US", "U.S"):
        return True
    if _POUNDS.fullmatch(chunk) or not set(chunk).isdisjoint("$€£¥"):
        return True
    return bool(scale_of(chunk) or symbol_of(chunk, False)) and stems(chunk) not in _PHRASES


def _number(digits: str, scale: str | None) -> Decimal:
    number = Decimal(digits.lower().replace("zero", "0").replace(",", ""))
    return number * (1000 if scale in ("k", "K") else scale_of(scale or "") or 1)
