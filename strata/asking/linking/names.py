"""Finds a printed name among a question's words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from strata.asking.language.glossary import is_english
from strata.asking.language.question import Question
from strata.asking.language.words import (
    LEGAL_FORMS,
    OMISSIBLE,
    QUALIFIERS,
    SYNONYMS,
    VAGUE,
    Word,
    is_grammar,
    meant,
    split,
    stem,
)
from strata_assets.profiles.words import fold

# What each liberty costs. A reading's costs are added up, and the cheapest is preferred.
REWORDED = 0.4
HALVED = 0.25
OMITTED = 0.1
GAP = 0.05

COMMON = 200  # names; a first word that more have, such as "Station", finds none of them
LONGEST_NAME = 24  # words; a longer text is prose
SHORTEST_ABBREVIATION = 3  # letters
_STATISTICS = frozenset(map(stem, ("mean", "median", "maximum", "minimum")))
_NUMBERING = re.compile(r"^\W*(?:\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+|\(?[a-z]\))\s+(?=\D)")
_END_OF_RANGE = re.compile(r"^range(?: of)?(.*) / (low|high)$", re.IGNORECASE)
_PERCENTILE = re.compile(r"(.+)\((\d+th ?(?:%|percent)\w*)\)", re.IGNORECASE)  # "Level found (90th percentile)"
_ASIDE = re.compile(
    r"\([^()]*\)?|\[[^\[\]]*\]|(?<=[a-z]{4})\d\d?\b|(?<=\w{4})\s[-–]\s(?:[A-Z][a-z]?\d?){1,3}$|\bas [A-Z]\w{0,4}$"
    r"|\b(?:und|u\.) \w+innen\b"  # the feminine of the word before
    r"|, [Nn]et(?: of [^/]*)?$"  # as a balance is carried
    r"|(?<=\w\s)(?:[mµμu]?g/[lL]\b.*|UTN|NTU|NFU|FNU)$"  # a unit that was left in the heading
    r"|^(?:Nombre|N[úu]mero|Anzahl|Aantal)\b(?: (?:de|di|der)\b)?"
    r"|\b(?:for|during) the (?:current )?(?:year|quarter|month|week|period)$"
    r"|, including [^/]*$"
    r"|\b(?:at|to) (?i:market prices?|prices? of market)"
)
_SYNONYMS_BY_FIRST: dict[str, list[tuple[tuple[str, ...], list[tuple[str, ...]]]]] = defaultdict(list)
for _line in SYNONYMS:
    for _phrase in _line:
        _SYNONYMS_BY_FIRST[_phrase[0]].append((_phrase, [other for other in _line if other != _phrase]))


@dataclass(frozen=True, slots=True)
class Name:
    """One way to say a printed name."""

    text: str
    stems: tuple[str, ...]
    optional: frozenset[str] = frozenset()
    shortened: frozenset[str] = frozenset()  # printed with a full stop, as in "Turb."
    cost: float = 0
    is_initials: bool = False

    @property
    def required(self) -> tuple[str, ...]:
        return tuple(one for one in self.stems if one not in self.optional) or self.stems


@dataclass(frozen=True, slots=True)
class Hit:
    name: Name
    places: frozenset[int]
    missing: tuple[str, ...]  # required words that the question lacks
    strays: int  # other words that stand between its own
    cost: float
    is_by_aside: bool = False  # a qualifier matched only in brackets: "Cases (new)" may be a column of two values


@lru_cache(1 << 14)
def names_of(printed: str, is_bilingual: bool = False) -> tuple[Name, ...]:
    """The name as printed, less its numbering, in each of its languages, by its synonyms and by its initials."""
    plain = _NUMBERING.sub("", printed)
    texts = {f"{end[2]}est {end[1]}": REWORDED for end in _END_OF_RANGE.finditer(plain)}
    texts |= dict.fromkeys(_abbreviations(plain), HALVED)
    texts |= dict.fromkeys(_languages(plain) if is_bilingual else (), HALVED) | {printed: 0, plain: 0}
    names = [replace(name, cost=cost) for text, cost in reversed(texts.items()) if (name := _name(printed, text))]
    reworded = [other for name in names for other in _reworded(name)]
    twice = [other for name in reworded[:8] for other in _reworded(name) if len(name.stems) > 1]
    return (*names, *reworded, *twice, *(short for text in texts for short in _initials(printed, text)))


def _abbreviations(text: str) -> Iterator[str]:
    """ "Haloacetic acids (HAA)" prints its own short name. The NTU after "Turbidity" is none."""
    found = re.fullmatch(r"([^/]+?)(?:, | \()([A-Z]{3,})(s|\d)?\)?", text)
    if found and re.match(".*".join(found[2]), found[1], re.IGNORECASE):
        yield found[2] + (found[3] or "")
    if (found := _PERCENTILE.fullmatch(text)) and OMISSIBLE.issuperset(meant(found[1])):
        yield found[2]


def _name(printed: str, text: str) -> Name | None:
    every = split(text)
    words = [word for word in every if not is_grammar(word)] or every
    if not 0 < len(words) <= LONGEST_NAME:
        return None
    asides = [found.span() for found in _ASIDE.finditer(text)]

    def is_optional(place: int, word: Word) -> bool:
        is_aside = any(start <= word.start < end for start, end in asides)
        is_denial = word.stem == "no" and bool(re.match(r" (?!of\b)[^\W\d]", text[word.end :]))  # "No income"
        return is_aside or (word.stem in OMISSIBLE and not is_denial) or (place > 0 and word.stem in LEGAL_FORMS)

    stems = tuple(word.stem for word in words)
    optional = set(stems) - {word.stem for place, word in enumerate(words) if not is_optional(place, word)}
    optional = optional if optional != set(stems) else set()
    shortened = {word.stem for word in words if text.startswith(".", word.end) and word.text.isalpha()}
    # Alone, "Turb." could be short for turbines as well.
    return Name(printed, stems, frozenset(optional), frozenset(shortened if len(words) > 1 else ()))


def are_bilingual(labels: list[str]) -> bool:
    """Whether most labels have two halves, of which only the second is English."""
    halves = [two for label in labels if (two := _halves(_NUMBERING.sub("", label.rpartition(" / ")[2])))]
    if len(halves) <= len(labels) / 2:
        return False
    first, second = (sum(not re.sub(r"\W", "", two[at]).isascii() for two in halves) for at in (0, 1))
    if first >= len(halves) / 4 and second <= first / 4:
        return True
    first, second = (len({two[at] for two in halves if any(map(is_english, two[at].split()))}) for at in (0, 1))
    return second >= max(2, len(halves) * 0.7) and not first


def _languages(text: str) -> list[str]:
    """Its two languages, each with the headings above it."""
    halves = [_halves(part) or [part, part] for part in text.split(" / ")]
    return [" / ".join(one) for one in zip(*halves, strict=True)] + _halves(text)


def _halves(text: str) -> list[str]:
    """The second language starts with a capital: "Einkaneysla Private final consumption"."""
    starts = list(re.finditer(r"(?<=[^:\s])\s+(?:[/|–-]\s+)?(?=([A-Z]\w*))", text))
    is_title_case = len(starts) > 1 and not re.search(r"\s[a-z]\w+\s", text) and text.isascii()
    second = next((one for one in starts if not is_title_case or is_english(one[1].removesuffix("ed"))), None)
    return [text[: second.start()], text[second.end() :]] if second else []


def _reworded(name: Name) -> Iterator[Name]:
    for form in dict.fromkeys([name.stems, name.required]):
        for place, first in enumerate(form):
            for phrase, others in _SYNONYMS_BY_FIRST.get(first, ()):
                if form[place : place + len(phrase)] == phrase:
                    for other in others:
                        if len(other[0]) > 1 or not other[0].isalpha():
                            stems = (*form[:place], *other, *form[place + len(phrase) :])
                            yield replace(name, stems=stems, cost=name.cost + REWORDED)


def _initials(printed: str, text: str) -> Iterator[Name]:
    """GDP, R&D; and EL 2 for "Executive Level 2". Two bare letters could stand for too much."""
    plain = _ASIDE.sub("", text).replace("&", " and ")
    words = [word for word in split(plain) if word.text == "and" or not is_grammar(word)]
    letters = [word for word in words if word.text.isalpha()]
    numbers = tuple(word.stem for word in words[len(letters) :])
    if words[: len(letters)] == letters:
        joined = "".join("&" if word.text == "and" else word.text[0] for word in letters)
        for initials in dict.fromkeys([joined, joined.replace("&", "")]):
            if len(initials) >= (2 if numbers else 3):
                yield Name(printed, (stem(initials), *numbers), cost=REWORDED, is_initials=True)


class NameIndex[T]:
    """The names of many things, each found by the words that it requires."""

    def __init__(self, entries: Iterable[tuple[Name, T]], *, by_first_word: bool = False) -> None:
        self._entries = list(entries)
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        counts = Counter(one for name, _ in self._entries for one in name.required)
        for number, (name, _) in enumerate(self._entries):
            first = name.required[0]
            telling = first if counts[first] <= COMMON else min(name.required, key=counts.__getitem__)
            for key in [telling] if by_first_word else set(name.required):
                self._by_stem[f"{key}." if key in name.shortened else key].append(number)

    def find(self, question: Question) -> Iterator[tuple[Hit, T]]:
        """Every name that shares a word with the question, once for each place where it might stand."""
        keys = {*question.places, *spelled_out(question)}
        keys |= {f"{one[:size]}." for one in question.places for size in range(1, len(one) + 1)}
        for number in sorted({number for key in keys for number in self._by_stem.get(key, ())}):
            name, thing = self._entries[number]
            yield from ((hit, thing) for hit in hits(name, question))


@lru_cache(64)
def spelled_out(question: Question) -> dict[str, list[frozenset[int]]]:
    """The initials of each run of words, so that "total organic carbon" finds TOC."""
    places = [at for at, word in enumerate(question.words) if at not in question.grammar and word.text.isalpha()]
    runs = defaultdict(list)
    for size in (3, 4, 5):
        for first in range(len(places) - size + 1):
            run = places[first : first + size]
            gaps = (question.words[at].text for at in range(run[0], run[-1]) if at not in run)
            if all(gap in ("and", "of") for gap in gaps):
                runs[stem("".join(question.words[at].text[0] for at in run))].append(frozenset(run))
    return runs


def hits(name: Name, question: Question) -> Iterator[Hit]:
    options = {one: _places_of(one, name, question) for one in name.stems}
    present = [one for one in name.required if options[one]]
    if not present and name.text.isupper() and len(name.required) == 1:
        for run in spelled_out(question).get(name.required[0], ()):
            yield Hit(name, run, (), 0, name.cost + 2 * REWORDED)
    anchor = min(present, key=lambda one: len(options[one]), default=None)
    for place in options[anchor] if anchor else ():
        if not name.is_initials or question.words[place].text.isupper() or not question.has_capitals:
            hit = _gathered(name, question, options, anchor or "", place, compact=False)
            if hit.strays:
                yield _gathered(name, question, options, anchor or "", place, compact=True)
            # "Step 15, master's" does not name the M15 lane, nor "the mean of the highest" the highest mean.
            statistics = _STATISTICS.intersection(name.stems)
            is_order_free = all(map(str.isalpha, name.required)) and len(statistics) < 2
            if statistics and _spans_another_statistic(hit, question):
                continue
            if is_order_free or (not hit.strays and _is_in_order(hit, question)):
                yield hit


def _spans_another_statistic(hit: Hit, question: Question) -> bool:
    inside = {question.words[at].stem for at in set(range(min(hit.places), max(hit.places))) - hit.places}
    return bool(_STATISTICS & inside - {*hit.name.stems, stem("median")})


def _is_in_order(hit: Hit, question: Question) -> bool:
    said, rest = (question.words[at].stem for at in sorted(hit.places)), iter(hit.name.stems)
    return all(one in rest for one in said if one in hit.name.stems)


def _places_of(one: str, name: Name, question: Question) -> list[int]:
    if one in name.shortened and len(one) >= SHORTEST_ABBREVIATION:
        found = [at for at, word in enumerate(question.words) if word.stem.startswith(one)]
    else:
        found = question.places.get(one, [])
    return [at for at in found if at not in question.grammar]


def _gathered(
    name: Name, question: Question, options: dict[str, list[int]], anchor: str, place: int, *, compact: bool
) -> Hit:
    """Each word's nearest occurrence. One that the name can do without counts only beside the others."""
    taken, required = {place}, set(name.required)
    wanted = Counter(name.stems) - Counter([anchor])
    found = {anchor}

    def take(one: str, *, only_beside: bool) -> bool:
        expected = place + name.stems.index(one) - name.stems.index(anchor)
        free = [at for at in options[one] if at not in taken and (not only_beside or _is_beside(at, taken, question))]
        if free:
            taken.add(min(free, key=lambda at: abs(at - expected)))
            wanted[one] -= 1
            found.add(one)
        return bool(free)

    for one in dict.fromkeys(name.required):
        if one != anchor and not compact:
            take(one, only_beside=False)
    while any([take(one, only_beside=True) for one in +wanted]):  # noqa: C419
        pass
    between = [at for at in range(min(taken), max(taken)) if at not in taken]
    strays = sum(at not in question.grammar and question.words[at].stem not in VAGUE for at in between)
    missing = tuple(one for one in dict.fromkeys(name.stems) if one in required and one not in found)
    cost = name.cost + OMITTED * len(set(name.stems) - found) + GAP * (len(between) + strays)
    # Under "Goods and services", the line "Services" needs that word twice.
    is_repeated = wanted[name.stems[-1]] > 0 and name.stems.count(name.stems[-1]) > 1
    cost += REWORDED * (is_repeated and " / " in name.text and " / total " not in name.text.lower())
    # "Sales" and "revenue" have one stem.
    words = [question.words[at] for at in taken if question.words[at].stem.isalpha()]
    cost += REWORDED * (
        not name.cost and bool(words) and all(fold(one.text)[:2] not in fold(name.text) for one in words)
    )
    is_by_aside = bool(found & name.optional & QUALIFIERS)
    return Hit(name, frozenset(taken), missing, strays, cost + REWORDED * is_by_aside, is_by_aside)


def _is_beside(place: int, taken: set[int], question: Question) -> bool:
    span = range(place + 1, min(taken)) if place < min(taken) else range(max(taken) + 1, place)
    return all(question.words[at].text.lower() in ("of", "and", "number", "as") for at in span)


def changes_meaning(stems: Iterable[str]) -> bool:
    return any(one in QUALIFIERS or not one.isalpha() for one in stems)
