"""Measures that a whole trade knows under several names: lines of accounts, lanes of a pay scale, analytes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from strata_assets.matches.names import Name, read_name
from strata_assets.matches.words import ANALYTES, DEGREES, LINES, RUNGS, SIGNS, words
from strata_assets.profiles.records import Profile
from strata_assets.profiles.words import PAY

LEAST_SALARY = 10_000  # less is pay for a month or an hour
FEWEST_ANALYTES = 3  # alone, "K" or "Al" may be anything
SALARY_WORDS = frozenset(words("salary rate annual per annum p a pa year base basic scale column full time"))
LANE_FILLERS = frozenset(words("degree s plus hour hr hrs credit cr unit semester graduate salary annual"))
RANGE_WORDS = frozenset(words("range low high detection detected found level result test"))
LANES = {"bachelor": "bachelors", "master": "masters", "doctor": "doctorate", "cag": "cags"}

_ATTRIBUTABLE = re.compile(r" attributable to (?:(?!non).)*?(?= per\b| basic| diluted|$)", re.IGNORECASE)
_INCLUDING = re.compile(
    r"^((?:total )?(?:cost of|selling)\b.*?),? \(?(?:including|includes|inclusive of) .*", re.IGNORECASE
)
_LANE_NUMBER = re.compile(r"^(?:(?:lane|column|class|col\.?) +\w{1,3}|[ivx]+)[.:)]? +(?=[a-z])", re.IGNORECASE)
_OTHER_PAY = re.compile(r"\b(?:total|average|mean|median|minimum|maximum|month|week|fortnight|hour)", re.IGNORECASE)
_BESIDE_PAY = re.compile(
    r"\b(?:allowance|bonus|stipend|supplement|loading|benefit|cost|budget|fee|price|value|limit|threshold)",
    re.IGNORECASE,
)
_PAID_IN = re.compile(r"\(\d\d [^\W\d]+\)")  # "(26 payments)"
_LOSS = re.compile(r"\bloss\b", re.IGNORECASE)
_BRACKETED = re.compile(r"(.+?) *\(([^()]+)\)")
_DOTS = re.compile(r"(?<=[a-z])\.(?: (?=[a-z]\.))?", re.IGNORECASE)


def standardised(names: Sequence[Name]) -> list[Name]:
    """The names of one table's measures, each with the words of its usual wording. Each keeps its own text.

    A table that prints two wordings of one measure means two things by them.
    """
    usual = _usual(names)
    wordings = Counter(one for one, _ in {(one, name.key) for one, name in zip(usual, names, strict=True)})
    return [_reworded(name, one if wordings[one] == 1 else None) for name, one in zip(names, usual, strict=True)]


def _usual(names: Sequence[Name]) -> list[Name | None]:
    lanes = [read_name(_DOTS.sub("", _LANE_NUMBER.sub("", name.text)).lower()).words for name in names]
    degrees = {DEGREES.get(lane[0]) for lane in lanes if lane}
    if degrees >= {"bachelor", "master"} and ("c",) not in lanes:  # alone, "B" or "MS" may be anything
        return list(map(_as_lane, _with_degrees(lanes)))
    analytes = [_analytes().get(name.key) for name in names]
    return analytes if len(set(filter(None, analytes))) >= FEWEST_ANALYTES else [_as_line(name.text) for name in names]


def as_income(name: Name) -> Name:
    """A "Net loss" that is printed with a minus is the net income."""
    return _reworded(name, _as_line(_LOSS.sub("income", name.text)))


def as_salary(name: Name, table: Profile, level: float) -> Name:
    """In a table of pay, "Per annum", "Rate" and no header at all are one measure. Its caption or its stub says so."""
    is_plain = name.text == table.title or SALARY_WORDS.issuperset(read_name(_PAID_IN.sub("", name.text)).words)
    if not is_plain or level < LEAST_SALARY or _OTHER_PAY.search(name.text):
        return name
    said = f"{table.title} {name.text}"
    stubs = {word for column in table.columns if column.role == "label" for word in words(column.printed)}
    is_scale = ("salary" in words(said) or not RUNGS.isdisjoint(stubs)) and not _BESIDE_PAY.search(said)
    return _reworded(name, read_name("salary")) if PAY.within(said) or is_scale else name


def is_pay(name: Name) -> bool:
    """`masters_plus_30` says more than "M30". Any other measure is better known in its publishers' own words."""
    return not {"salary", *LANES.values()}.isdisjoint(name.usual.split())


def _reworded(name: Name, usual: Name | None) -> Name:
    return (
        replace(usual, text=name.text, spelling=name.spelling, clipped=frozenset(), usual=usual.text) if usual else name
    )


def _with_degrees(lanes: list[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    """A lane of credits alone, such as "+15", adds them to the degree before it."""
    degree: tuple[str, ...] = ()
    for lane in lanes:
        is_credits = bool(lane) and all(word.isdigit() or word in LANE_FILLERS for word in lane)
        degree = degree if is_credits else lane[:1]
        yield (*degree, *lane) if is_credits else lane


def _as_lane(lane: tuple[str, ...]) -> Name | None:
    if DEGREES.keys().isdisjoint(lane):
        return None
    said = (DEGREES.get(word, word) for word in lane if word not in LANE_FILLERS)
    return read_name(" ".join(f"+{word}" if word.isdigit() else LANES.get(word, word) for word in dict.fromkeys(said)))


def _as_line(text: str) -> Name | None:
    """A header may give one wording, and another in brackets: "Ideal goal (MCLG)"."""
    both = _BRACKETED.fullmatch(text)
    if both and (line := _as_line(both[1])) and line == _as_line(both[2]):
        return line
    *said, end = words(text) or [""]
    if end in ("low", "high") and "range" in said and RANGE_WORDS.issuperset(said):
        return read_name(f"range {end}")
    return _lines().get(_line_key(text))


@cache
def _analytes() -> dict[tuple[str, ...], Name]:
    return {read_name(wording).key: read_name(line[0]) for line in ANALYTES for wording in line}


@cache
def _lines() -> dict[frozenset[str], Name]:
    return {_line_key(wording): read_name(line[0]) for line in LINES for wording in line}


def _line_key(text: str) -> frozenset[str]:
    name = read_name(_ATTRIBUTABLE.sub("", text) if " per " in text else _INCLUDING.sub(r"\1", text))
    said = frozenset(name.words) - (name.asides & SIGNS) - {"total", "common"}
    return said - {"expense"} if len(said) > 2 else said
