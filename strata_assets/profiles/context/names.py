"""Finds the names of organisations in a line, and spells each in one way."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import takewhile
from typing import NamedTuple

from babel import Locale

from strata_assets.profiles.context.words import fold

_PIECE = re.compile(r"A/S|Sp\. ?z ?o\. ?o\.|(?<=\s)N[oO]\. ?\d+|(?:[^\W\d_]\.){2,}|\w+(?:[&'’.-]\w+)*|\S|\n")
_UNSPACED_COMPANY = re.compile(
    r"(?:株式会社|주식회사)\s?(\w{2,20})|(\w{2,20}?)\s?(?:株式会社|주식회사|(?:股份)?有限公司)"
)
_SUBSIDIARIES = re.compile(r"^(?:and|&)\s+(?:its\s+)?(?:consolidated\s+)?subsidiar(?:y|ies)", re.IGNORECASE)
_LABEL = re.compile(r"Public Water System(?= [A-Z])", re.IGNORECASE)
_PORTFOLIO = re.compile(r"(?i:department|ministry) (?i:of|for) (?:[A-Z]\w+,? ){2,9}(?i:and) ")  # its commas are its own
_ARTICLES = ("A", "O", "Die", "Der", "Il")  # capitalised only because they open a sentence
GOVERNMENT = re.compile(r"\w+ government|government of \w+(?: \w+)?|commonwealth of australia", re.IGNORECASE)
# They receive or approve the documents of many others, and head them.
_BYSTANDER = re.compile(
    r"fair work (?:commission|australia)|.*industrial relations commission|.*stock exchange.*|bse|asx|"
    rf"hong kong exchanges and clearing|commission file.*|{GOVERNMENT.pattern}",
    re.IGNORECASE,
)
_BODY = re.compile(r"\b(?:cent(?:re|ers?) for|water (?:&|and) (?:power|sewer|light)|water works)\b", re.IGNORECASE)
_DISTRICTS = ("district", "isd", "cusd", "mud", "pud")
_ACRONYMS = ("ISD", "CUSD", "CSD", "MUD", "PUD")
_LONGEST_NAME = 12  # words
_ACRONYM = 3  # letters


class Vocabulary(NamedTuple):
    legal_forms: frozenset[str]
    bodies: frozenset[str]
    body_endings: frozenset[str]
    opening: frozenset[str]
    closing: frozenset[str]
    unions: frozenset[str]
    links: frozenset[str]
    document_words: frozenset[str]
    common: frozenset[str]
    adjectives: frozenset[str]


class Name(NamedTuple):
    text: str
    is_marked: bool  # a legal form or a word such as "Agency" says that it is an organisation
    is_union: bool = False
    is_company: bool = False  # it has a legal form


@cache
def _vocabulary() -> Vocabulary:
    lists = tomllib.loads(files(__package__).joinpath("names.toml").read_text(encoding="utf-8"))
    forms = frozenset(lists.pop("legal_forms").split())
    return Vocabulary(forms, **{name: frozenset(map(fold, words.split())) for name, words in lists.items()})


def names_in(text: str) -> list[Name]:
    """Each run of capitalised words. A line break ends a run, unless a linking word bridges it."""
    if match := _UNSPACED_COMPANY.search(text):
        return [Name(match[1] or match[2], True, is_company=True)]
    if whole := _whole_line(text):
        return [whole]
    known = _vocabulary()
    has_portfolio = _PORTFOLIO.search(text)
    pieces = [piece.replace("Sp. z o.o.", "Spzoo") for piece in _PIECE.findall(_LABEL.sub(";", text))]
    names: list[Name | None] = []
    run: list[str] = []
    for at, (before, piece, after) in enumerate(zip(["", *pieces], pieces, [*pieces[1:], ""], strict=False)):
        if piece == "\n" and before and after and _bridges(fold(before), fold(after)):
            continue
        if fold(piece) == "and" and len(run) > 1 and _are_two_parties(run, pieces[at + 1 : at + _LONGEST_NAME]):
            names.append(_name(run))
            run = []
        elif run and piece.replace(".", "") in known.legal_forms and not (len(piece) == 2 and before == ","):
            names.append(_name(run, has_legal_form=True))
            run = []
        elif _is_name_word(piece) or (run and (fold(piece) in known.links or _numbers_district(before, piece))):
            run.append(piece)
        elif piece == "," and has_portfolio and run and f"{before}, {after}" in has_portfolio[0]:
            run[-1] += piece
        elif not (piece == "," and after.replace(".", "") in known.legal_forms):
            names.append(_name(run))
            run = []
    return [name for name in (*names, _name(run)) if name]


def _numbers_district(before: str, piece: str) -> bool:
    """Its number may be all that tells one district from the next."""
    return fold(before) in _DISTRICTS and piece.isdecimal() and len(piece) <= 3


def _whole_line(text: str) -> Name | None:
    """Some languages capitalise only a name's first word, so its line must be its bounds."""
    known, words = _vocabulary(), text.split()
    keys = [fold(word) for word in words]
    if (
        not 1 < len(words) <= _LONGEST_NAME
        or re.search(r"[\d\n:;,(|–]", text)
        or (set(keys) & known.document_words) - known.links
    ):
        return None
    is_office = words[0] == "Statistics" and " ".join(words[1:]) in Locale("en").territories.values()
    closes = len(words) <= 3 and keys[-1] in known.closing and min(map(len, words)) > 2  # not "Vand i ... kommune"
    is_named = is_office or closes or keys[0] in known.opening
    return Name(" ".join(words), True) if is_named and text[0].isupper() else None


def _are_two_parties(first: list[str], following: list[str]) -> bool:
    known = _vocabulary()
    second = [fold(word) for word in takewhile(lambda word: fold(word) not in ("and", "\n"), following)]
    is_union = not known.unions.isdisjoint(second) and not known.bodies.isdisjoint(map(fold, first))
    return second[:1] == ["the"] or fold(first[-1]) in known.bodies or first[-1].isdecimal() or is_union


def _bridges(before: str, after: str) -> bool:
    """No name ends in "of" or "National", nor starts with "of"."""
    known = _vocabulary()
    return before in known.links or before in known.adjectives or (after in known.links and after != "the")


def _is_name_word(piece: str) -> bool:
    known = _vocabulary()
    is_capitalised = any(map(str.isupper, piece[:2])) and (sum(map(str.isdigit, piece)) <= 1 or piece[2:3] == ".")
    return is_capitalised and fold(piece) not in known.document_words and piece not in known.legal_forms


def _name(run: list[str], has_legal_form: bool = False) -> Name | None:
    known = _vocabulary()
    kept = [at for at, word in enumerate(run) if fold(word) not in known.links and (at or word not in _ARTICLES)]
    words = run[kept[0] : kept[-1] + 1] if kept else []
    keys = {fold(word) for word in words}
    bodies = {key for key in keys if key in known.bodies or key.endswith(tuple(known.body_endings))}
    bodies |= {fold(word) for phrase in _BODY.findall(" ".join(words)) for word in phrase.split()}
    distinctive = keys - bodies - known.links - known.common - known.adjectives - known.unions
    if _BYSTANDER.fullmatch(" ".join(words)):
        return None
    if len(words) > _LONGEST_NAME or not any(len(key) > 1 for key in distinctive):
        return None
    is_union = bool(keys & known.unions) and not bodies
    return Name(" ".join(words), has_legal_form or bool(bodies) or is_union, is_union, has_legal_form)


def without_name(text: str, name: str) -> str:
    """A heading less the organisation that it opens with, its legal form, and any other that it belongs to."""
    if not (match := re.match(rf"(?:the\s+)?{re.escape(name)}(?![\w'’-])", text, re.IGNORECASE)):
        return text
    words = text[match.end() :].replace(",", " , ").split()
    while words and words[0].replace(".", "") in ("", ",", *_vocabulary().legal_forms):
        del words[0]
    rest = _SUBSIDIARIES.sub("", " ".join(words).replace(" ,", ",")).lstrip(" :|–—-")
    if rest[:1].islower():
        return text  # it is the subject of a sentence
    return "" if any(other.is_marked and other.text == rest for other in names_in(rest)) else rest


def spelled(name: str) -> str:
    """The same for a name in capitals on a cover and in mixed case in a running head."""
    words = name.replace(".", "").split() if re.search(r"\b\w\.\w\.", name) else name.split()
    if len(words) == 1:
        return words[0]
    return " ".join(_spelled_word(word, at) for at, word in enumerate(words))


def _spelled_word(word: str, at: int) -> str:
    if at and fold(word) in _vocabulary().links:
        return word.lower()
    is_acronym = len(word) < _ACRONYM or word in _ACRONYMS or not re.search(r"[AEIOUY]|[^\x00-\x7f]", word)
    return word.capitalize() if word.isupper() and not is_acronym else word
