"""What a header, label or caption says about unit and scale."""

import re
from decimal import Decimal
from functools import lru_cache

import msgspec

from strata_assets.profiles.spellings import POWER_OF_TEN, token_scale, unit_tokens
from strata_assets.profiles.symbols import (
    VAGUE_CURRENCIES,
    currency_of,
    is_currency,
    symbol_of,
)
from strata_assets.profiles.words import Words, fold, one_line

LONGEST_STATEMENT = 300  # characters
_BRACKETED = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")
_LETTERS = re.compile(r"[adsCF]|[a-z](?:, ?[a-z])+")  # marks, and positions in a molecule
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_EXCEPT = re.compile(
    r"[,;(]?\s*\b(?:except|excluding|other than|sauf|au(?:ß|ss)er|ausgenommen|excepto|exceto|salvo|tranne)\b([^)]*)\)?",
    re.IGNORECASE,
)
_FILLER = Words(
    "in en em im i a v w of de d do da di and all amounts? figures values numbers expressed stated are unaudited "
    "angaben betrage werte valores valori dati montants bedragen belopp dalam u σε в cifras x units? as"
)
_PER = Words("per pro je par por cada")
_COMPARES = Words("than over under above below to from bis unter uber ab als moins plus mas menos mais hasta ate")
_OR = Words("or and oder und ou et o y e of en eller och og")
_MORE = Words("more less greater higher lower up mehr weniger piu meno meer minder mer mere")
_BEFORE_AMOUNTS = Words("of by at least most exceeds? exceeding worth von um mindestens de di van")
_COUNTED = Words("persons people personen personnes personas pessoas nguoi pieces stuck 人 名 株 명 件 台 戸 户")
_NUMBER = Words("number anzahl stuck nombre numero antal aantal")
_INTO = frozenset({"in", "en", "em", "í", "i", "в"})


class Stated(msgspec.Struct, frozen=True):
    """A unit and a scale, either of which may be missing."""

    unit: str | None = None
    scale: Decimal | None = None
    printed: str = ""
    exceptions: str = ""  # what follows "except"
    is_bare: bool = False  # it is known to have no unit

    def final(self) -> Stated:
        """The same, but taking no scale from outside."""
        return Stated(self.unit, self.scale or Decimal(1), self.printed)

    def over(self, outer: Stated | None) -> Stated:
        """This statement, completed by one that covers more. A unit of another kind does not take the outer scale."""
        if outer is None or self.is_bare:
            return self
        if self.unit is None and self.scale and (outer.unit in RELATIVE or outer.scale not in (None, self.scale)):
            return Stated(None, self.scale, self.printed, is_bare=True)  # in a scale of its own, it is something else
        if self.unit is None:
            scale, printed = self.scale or outer.scale, self.printed or outer.printed
            return Stated(outer.unit, scale, printed, outer.exceptions, outer.is_bare)
        both_money = is_currency(self.unit) and is_currency(outer.unit)
        refines = both_money and self.unit in VAGUE_CURRENCIES and "/" not in (outer.unit or "")
        unit = outer.unit if refines else self.unit
        takes_scale = (
            self.unit not in RELATIVE and "/" not in self.unit and outer.unit in (None, unit, *VAGUE_CURRENCIES)
        )
        is_spelt_out = bool(outer.unit) and self.printed[-1:].isalpha()  # "in EUR" under "in 1,000 EUR" is an exception
        if (
            self.scale is None
            and outer.scale
            and takes_scale
            and not outer.is_bare
            and not is_spelt_out
            and (is_currency(unit) or outer.unit == unit)
        ):
            return Stated(unit, outer.scale, f"{self.printed} {outer.printed}", outer.exceptions)
        return Stated(unit, self.scale, self.printed, self.exceptions)


NOTHING = Stated()
BARE = Stated(is_bare=True)
RELATIVE = frozenset({"%", "‰", "pp", "bps"})


@lru_cache(maxsize=5_000)
def read_affix(before: str, after: str = "") -> Stated | None:
    """The signs on either side of a number in its cell. Only a currency or a percent sign can come first."""
    if before and before != "%" and not currency_of(before.rstrip(".")):
        return None
    if after in ("x", "×") and not before:
        return Stated(printed=after)
    text = f"{before} {after}".strip()
    return None if after in ("s", "a", "d", "C", "F") else read_unit(text)


@lru_cache(maxsize=20_000)
def read_unit(text: str) -> Stated | None:
    """Reads text that is nothing but a unit and scale: "mg/L", "(In millions, except per share)", "$'000"."""
    stated, unread = _read(text, is_sure=True)
    return None if unread else stated


@lru_cache(maxsize=50_000)
def split_unit(text: str) -> tuple[Stated | None, str]:
    """The unit that a header or label states, and the name without it. A name keeps a phrase that says more."""
    if len(text) > LONGEST_STATEMENT:
        return None, text
    if not (text.isalpha() and len(text) == 1) and (whole := _read(text, is_sure=False))[0] and not whole[1]:
        return whole[0], ""
    for found in reversed(list(_BRACKETED.finditer(text))):
        if (stated := read_unit(found[1])) and not _LETTERS.fullmatch(found[1]):
            return stated, one_line(f"{text[: found.start()]} {text[found.end() :]}").strip(" ,")
        if (stated := read_unit(found[1].partition(": ")[2])) and stated.scale:
            return stated, text  # "(Q4: mn)"
    return _trailing(text) or (find_unit(text), text)


@lru_cache(maxsize=20_000)
def find_unit(text: str) -> Stated | None:
    """A unit among other words, where its form leaves no doubt: "Million ISK at current prices", "% of GDP"."""
    if len(text) > LONGEST_STATEMENT:
        return None
    for phrase in (*_BRACKETED.findall(text), text):
        stated, unread = _read(phrase, is_sure=False)
        if stated is None:
            continue
        if stated.scale and phrase != text and unread <= 2 and not re.search(r"\d", POWER_OF_TEN.sub("", phrase)):
            return stated  # "(million francs)", "(thousand head)"
        if stated.scale and unread < 2 and re.search("['’]000", phrase) and not re.search(r"\d['’]000", phrase):
            return stated  # "Shs'000"
        is_sign = stated.printed in ("$", "€", "£") and stated.printed in text.split()[:: max(len(text.split()) - 1, 1)]
        has_sign = (
            is_sign or stated.unit in RELATIVE or (phrase != text and stated.unit and not stated.printed.istitle())
        )
        is_led = re.search(r"\b(?:in|en|em) (?:\S+ )?" + re.escape(stated.printed[:3]), phrase, re.IGNORECASE)
        is_announced = (stated.scale and (stated.unit or is_led)) or (
            is_led and phrase != text and is_currency(stated.unit)
        )
        if has_sign or is_announced or (stated.unit and "/" in stated.unit):
            return stated
    return None


def read_scale_line(text: str) -> Stated | None:
    """A short line of a caption that opens with a scale, whatever else it says: "Millones de soles de 2007"."""
    said = _YEAR.sub("", text).strip(" ().").split()
    if not 0 < len(said) <= 5 or any(map(str.isdigit, "".join(said))) or any(word.istitle() for word in said[1:-1]):
        return None
    stated = _read(" ".join(said), is_sure=False)[0]
    is_name = len(said) > 1 and said[-1].istitle() and not token_scale(said[-1], False)  # "Thousand Oaks"
    opening = said[: 2 if said[0].isupper() or _FILLER.are(said[0]) else 1]
    is_placed = any(token_scale(word.strip(".,"), False) for word in opening)
    return stated if stated and stated.scale and is_placed and (stated.unit or not is_name) else None


def read_band(text: str) -> Stated | None:
    """A line over the numbers, where even an unknown word after a scale is its unit: "Million bales"."""
    if stated := read_unit(text := one_line(text)):
        return stated
    scale, _, noun = text.partition(" ")
    stated = read_unit(scale) if noun.isalpha() else None
    return Stated(noun.lower(), stated.scale, text) if stated and stated.scale and not stated.unit else None


def read_unit_cell(text: str) -> Stated | None:
    """A cell in a column of units: "Tsd. Fzg.", "US$ mn, fob", "Number"."""
    if text == "#" or _NUMBER.are(text):
        return BARE
    if stated := read_band(text.rstrip(".") if " " in text else text):
        return stated
    if not any(token_scale(word.strip(".,"), False) for word in text.split()):
        return None
    return stated if (stated := find_unit(text) or read_band(text.partition(",")[0])) and stated.scale else None


def _trailing(text: str) -> tuple[Stated, str] | None:
    """ "Turb. NTU", "Revenue, $m", "Betrag in 1.000 EUR"."""
    words = text.split()
    for start in range(max(1, len(words) - 5), len(words)):
        tail = " ".join(words[start:])
        if tail.count("(") != tail.count(")"):
            continue
        is_announced = words[start].casefold() in (*_INTO, "x", "×") or words[start - 1][-1] in ",–—"
        is_announced |= words[start - 1][-1] == "." and len(words[start - 1]) > 5 and "000" in tail  # "Persons. 1000"
        is_amount = (
            words[start - 1][-1].isdigit()
            or _PER.are(words[start - 1])
            or (_COMPARES.are(words[start - 1]) and "0" in tail)
            or (_BEFORE_AMOUNTS.are(words[start - 1]) and "0" in tail and "units" not in text.casefold())
        )
        stated, unread = _read(tail, is_sure=words[start].casefold() in _INTO)
        is_symbol = stated and stated.unit and (len(tail) > 2 or not tail.isupper()) and not tail.istitle()
        is_symbol = is_symbol and tail != "percentage"  # the name's own noun
        if stated and not unread and not is_amount and (is_announced or is_symbol or (stated.unit and stated.scale)):
            return stated, " ".join(words[:start]).rstrip(" ,;-–")
    return None


def _read(text: str, is_sure: bool) -> tuple[Stated | None, int]:
    """What the text states, and how many of its words were left unread."""
    if len(text) > LONGEST_STATEMENT:
        return None, 1
    excepted = _EXCEPT.search(text)
    tokens = unit_tokens(_EXCEPT.sub(" ", text))
    units: list[str] = []
    scales: list[Decimal] = []
    printed: list[str] = []
    unread = 0
    has_money = any(currency_of(token) for token in tokens)
    if not has_money and not any(symbol_of(token, is_sure) or token_scale(token, False) for token in tokens):
        return None, len(tokens)
    for index, token in enumerate(tokens):
        previous = tokens[index - 1] if index else ""
        following = tokens[index + 1] if index + 1 < len(tokens) else ""
        if _PER.are(previous) and units and index > 1 and units[-1] != "%" and tokens[index - 2] == printed[-1]:
            units[-1] += f"/{symbol_of(token, True) or token.lower()}"
            printed += [previous, token]
            unread -= 1
        elif (
            _PER.are(previous)
            or _is_amount(previous)
            or _is_bound(tokens, index, is_sure)
            or (currency_of(token) and _is_amount(following))
        ):
            unread += 1  # "per million", "2.5 million" and "$ 500" speak of something else
        elif scale := token_scale(token, has_money):
            scales.append(scale)
            printed.append(token.removeprefix("×"))
        elif (currency_of(token) or not _FILLER.are(token)) and (
            unit := symbol_of(token, is_sure or _is_tonnes(previous, token))
        ):
            units.append(unit)
            printed.append(token.removeprefix("¤"))
        else:
            unread += not ((_FILLER.are(token) and "." not in token) or (scales and _COUNTED.are(token)))
    units = [unit for unit in units if unit not in VAGUE_CURRENCIES] or units
    if not printed or len(set(units)) > 1 or len(set(scales)) > 1 or (scales and set(units) & RELATIVE):
        return None, len(tokens)
    exceptions = fold(excepted[1]).strip() if excepted else ""
    is_bare = not units and any(map(_COUNTED.are, tokens))
    return Stated(next(iter(units), None), next(iter(scales), None), " ".join(printed), exceptions, is_bare), unread


def _is_tonnes(previous: str, token: str) -> bool:
    """ "1000 t", "Mio. t"."""
    return token == "t" and token_scale(previous, False) is not None


def _is_amount(token: str) -> bool:
    """A number, unless it is a year: "2005 Million ISK" still states a unit."""
    return bool(re.fullmatch(r"[-+<>$€£]?\d[\d.]*", token)) and not re.fullmatch(r"(19|20)\d\d", token)


def _is_bound(tokens: list[str], index: int, is_sure: bool) -> bool:
    """ "Less than $10,000" is the edge of a band, and no scale."""
    near = [at for at in range(max(index - 1, 0), min(index + 2, len(tokens))) if tokens[at].startswith("×")]
    if not near:
        return False
    before = [token for token in tokens[max(near[0] - 2, 0) : near[0]] if not currency_of(token)]
    is_usual = (
        is_sure
        or tokens[near[0]] in ("×1000", "×1000000")
        or (not tokens[-1].isascii() and currency_of(tokens[-1]))
        or any(one.casefold() in _INTO for one in before)
    )
    after = [token for token in tokens[near[0] + 1 : near[0] + 4] if not currency_of(token)][:2]
    is_open_ended = len(after) == 2 and _OR.are(after[0]) and (_MORE.are(after[1]) or _COMPARES.are(after[1]))
    is_in_units = any(one.casefold() in ("units", "multiples") for one in tokens[: near[0]])
    is_object = not (is_sure or is_in_units) and any(map(_BEFORE_AMOUNTS.are, before[-1:]))  # "penalties of $1,000"
    return not is_usual or is_open_ended or is_object or any(map(_COMPARES.are, before))
