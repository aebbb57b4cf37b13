"""Single words that name a unit, a currency or a scale."""

import re
from decimal import Decimal
from functools import cache, lru_cache

from strata_assets.profiles.words import fold

_PERCENT = re.compile(
    r"%|pct|percent|percentage|prozent|pourcent(age)?s?|porcentajes?|p[eo]rcentagem|percentual[ei]?|pro[cs]ent(en)?"
)
_SCALES = {
    3: "ribu tys thousands? thous thsd 000s? tsd tausend milliers? milhares migliaia duizend tusen "
    "tusind thus thusund\\w* тыс тысяч\\w* тис хил χιλ "
    "duizenden ribuan tisuc\\w* hiljad\\w* tukst\\w* χιλιάδ\\w* хиляди "
    "tusental tuhatta tuhat tisic\\w* tysiac\\w* ezer mii ألف آلاف",
    5: "lakhs? lacs?",
    6: "juta milyon millions? mn mln mio mill millj millionen millones milhoes milioni miljoen "
    "miljoenen jutaan milijun\\w* milijon\\w* εκατομμύρι\\w* "
    "miljoner milljon\\w* млн миллион\\w* millioner milj miljoonaa millio milioane milion\\w* εκατ مليون",
    7: "crores?",
    9: "miliar milyar billions? bn bln mrd mld mia milliards? milliarden? bilhoes miliardi miljard\\w* "
    "milljard\\w* млрд миллиард\\w* mds milliarder miliard\\w* مليار",
    12: "trillions? tn trn trilhoes triliun billionen billones трлн",
}
_SCALE_WORDS = [(re.compile(words.replace(" ", "|")), Decimal(10**power)) for power, words in _SCALES.items()]
# Single letters, and words that mean other things too, are a scale only against a currency: "$m", "k€", "bin TL".
SHORT_SCALES = {
    "k": 10**3,
    "th": 10**3,
    "t": 10**3,
    "md": 10**9,
    "m": 10**6,
    "mm": 10**6,
    "mi": 10**6,
    "b": 10**9,
    "bi": 10**9,
    "mil": 10**6,
    "bil": 10**9,
    "tis": 10**3,
    "bin": 10**3,
    "mila": 10**3,
    "cr": 10**7,
}

# A bare "$" or "kr" names no country, and stays as printed.
_CURRENCIES = {
    "$": "$", "us$": "USD", "u$s": "USD", "a$": "AUD", "au$": "AUD", "c$": "CAD", "ca$": "CAD", "nz$": "NZD",
    "hk$": "HKD", "s$": "SGD", "r$": "BRL", "mx$": "MXN", "nt$": "TWD", "€": "EUR", "£": "GBP", "¥": "¥", "₹": "INR",
    "₩": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS", "₦": "NGN", "₱": "PHP", "₫": "VND", "₴": "UAH", "฿": "THB",
    "rs": "Rs", "kr": "kr", "krona": "kr", "kronur": "kr", "kronor": "kr", "kroner": "kr", "zl": "PLN", "kc": "CZK",
    "dollar": "$", "dollars": "$", "dolares": "$", "euro": "EUR", "euros": "EUR", "reais": "BRL", "yen": "JPY",
    "rupees": "Rs", "yuan": "CNY", "rmb": "CNY", "sterling": "GBP", "franken": "CHF", "руб": "RUB", "pesos": "$",
    "円": "JPY", "元": "CNY", "원": "KRW", "rupiah": "IDR", "euroa": "EUR", "евро": "EUR", "ευρώ": "EUR",
    "soles": "PEN", "forintban": "HUF", "kuna": "HRK", "euru": "EUR", "eiro": "EUR", "eurot": "EUR", "euro's": "EUR",
    "тенге": "KZT", "fcfa": "XOF", "ch$": "CLP", "gh¢": "GHS", "baht": "THB", "บาท": "THB",
    "рублей": "RUB", "грн": "UAH", "лв": "BGN", "forint": "HUF", "zlotych": "PLN", "naira": "NGN",
}  # fmt: skip
_CODES_THAT_ARE_WORDS = frozenset(
    {"ALL", "TOP", "CUP", "PEN", "TRY", "MOP", "SOS", "GEL", "BAM", "BOB", "MAD", "AMD", "MDL", "STD"}
)
# Also initials or other units, so they are money only beside a scale: "R million", "ezer Ft".
LOCAL_SIGNS = {
    "R": "ZAR", "RM": "MYR", "Rp": "IDR", "Ft": "HUF", "TL": "₺", "lei": "RON", "Fr": "CHF", "KSh": "KES",
    "KShs": "KES", "Tk": "BDT", "NIS": "ILS", "Php": "PHP", "S/": "PEN",
} | {code: f"¤{code}" for code in _CODES_THAT_ARE_WORDS - {"ALL", "TOP"}}  # fmt: skip
_MINOR = {"pence": "pence", "cents": "cents", "cent": "cents", "¢": "cents", "öre": "öre", "øre": "öre", "sen": "sen"}
MINOR_UNITS = frozenset(_MINOR.values())
VAGUE_CURRENCIES = frozenset({"$", "kr", "Rs", "¥"})

_SYMBOLS = (
    "ppm ppb ppt ppq NTU FNU NTRU TON CU PCU SU pCi Bq mrem MPN CFU mg µg ng pg kg mL µL dL hL L mm cm km µm nm "
    "m² m³ km² cm² cm³ ft² mi² ft³ ha ft mi lb lbs oz gal MGD bbl kW MW GW Wh kWh MWh GWh TWh kJ MJ GJ TJ PJ kcal "
    "mV kV Hz kHz MHz GHz kPa MPa hPa psi dB °C °F µS mS µmho mmol µmol mol meq KB MB GB TB mph bps pp ‰ FTE "
    "MFL gpg °dH °fH Boe MBoe MMBoe MBbl MMBbl Mcf MMcf Bcf MMBtu koz kt dwt TEU"
)
_BY_SPELLING = {symbol.casefold(): symbol for symbol in _SYMBOLS.split()} | {
    "ug": "µg", "mcg": "µg", "us": "µS", "umho": "µmho", "umhos": "µmho", "μmhos": "µmho", "umol": "µmol", "um": "µm",
    "m2": "m²", "m3": "m³", "km2": "km²", "cm3": "cm³", "ft2": "ft²", "ft3": "ft³", "lbs": "lb", "sqft": "ft²",
    "ºc": "°C", "ºf": "°F", "℃": "°C", "℉": "°F", "degc": "°C", "degf": "°F", "p.p": "pp", "pts": "pp",
    "ton": "ton", "bushels": "bu", "bushel": "bu",
}  # fmt: skip
# These are also words, codes or initials: "US", "MS", "GB", "Mg", "PP". They count only as spelt here.
_CASED = frozenset(
    {"us", "ms", "mg", "pp", "mi", "ha", "ft", "l", "um", "su", "cu", "mm", "nm", "mv", "ng", "pg", "gal"}
)
_CASED_SPELLINGS = frozenset([*_SYMBOLS.split(), "uS", "um"])
# These name a unit only where nothing else could stand: in brackets, a row of units, or after a number.
_LETTERS = {"m": "m", "g": "g", "t": "t", "l": "L", "h": "h", "s": "s", "W": "W", "V": "V", "F": "°F", "C": "°C"}
_TIMES = {
    "day": "day", "days": "day", "d": "day", "hour": "h", "hours": "h", "hr": "h", "hrs": "h", "min": "min",
    "minutes": "min", "seconds": "s", "sec": "s", "year": "year", "years": "year", "yr": "year", "a": "year",
    "annum": "year", "week": "week", "weeks": "week", "month": "month", "months": "month",
    "fortnight": "fortnight", "mes": "month", "mês": "month", "mois": "month", "monat": "month", "mese": "month",
    "año": "year", "ano": "year", "jahr": "year", "jahren": "year", "anno": "year", "hora": "h", "heure": "h",
    "stunde": "h", "día": "day", "dia": "day", "jour": "day",
}  # fmt: skip
_PREFIXES = {"kilo": "k", "mega": "M", "giga": "G", "tera": "T", "milli": "m", "micro": "µ", "centi": "c", "nano": "n"}
_NAMES = {
    "gram": "g", "meter": "m", "metre": "m", "liter": "L", "litre": "L", "watt": "W", "joule": "J", "tonne": "t",
    "hectare": "ha", "acre": "acre", "gallon": "gal", "feet": "ft", "foot": "ft", "inch": "in", "inche": "in",
    "mile": "mi", "barrel": "bbl", "celsius": "°C", "fahrenheit": "°F",
}  # fmt: skip
_SPELT_OUT = re.compile(f"({'|'.join(_PREFIXES)})?({'|'.join(_NAMES)})s?")


def scale_of(word: str) -> Decimal | None:
    folded = fold(word)
    return next((scale for pattern, scale in _SCALE_WORDS if pattern.fullmatch(folded)), None)


@lru_cache(maxsize=20_000)
def currency_of(word: str) -> str | None:
    if word[:1] == "¤" and word[1:] in _CODES_THAT_ARE_WORDS:
        return word[1:]
    if len(word) == 3 and word.isupper() and word not in _CODES_THAT_ARE_WORDS and word in _currency_codes():
        return word
    return _CURRENCIES.get(fold(word)) or _CURRENCIES.get(word.lower())


def is_currency(unit: str | None) -> bool:
    """Also of a price, such as "$/share"."""
    money = (unit or "").partition("/")[0]
    return money in VAGUE_CURRENCIES or (len(money) == 3 and money in _currency_codes())


def is_concentration(unit: str | None) -> bool:
    return unit in ("ppm", "ppb", "ppt") or (unit or "").lower().endswith("/l")


@lru_cache(maxsize=20_000)
def symbol_of(word: str, is_sure: bool) -> str | None:
    """The canonical spelling of a unit. `is_sure` says that the word stands where only a unit could."""
    if "/" in word.strip("/"):
        return _quotient(*word.split("/", 1))
    folded = word.casefold()
    if _PERCENT.fullmatch(folded):
        return "%"
    if word == "TON":
        return word  # the threshold odour number
    if folded in _BY_SPELLING and (folded not in _CASED or word in _CASED_SPELLINGS or word.startswith("μ")):
        return _BY_SPELLING[folded]
    if spelt := _SPELT_OUT.fullmatch(folded):
        return _PREFIXES.get(spelt[1], "") + _NAMES[spelt[2]]
    if folded in _MINOR and (is_sure or folded in ("pence", "cents")):
        return _MINOR[folded]
    return currency_of(word) or ((_LETTERS.get(word) or _TIMES.get(folded)) if is_sure and len(word) else None)


def _quotient(over: str, under: str) -> str | None:
    """ "mg/l", "$/share", "cysts/L", "MPN/100mL". One side may be any noun."""
    amount, name = re.match(r"(\d*)(.*)", under, re.DOTALL).groups()  # type: ignore[union-attr]
    top, bottom = (
        _BY_SPELLING.get(side.casefold()) or symbol_of(side, True) if side and "/" not in side else None
        for side in (over, name)
    )
    if top and bottom and len(over) + len(name) > 2:
        return f"{top}/{amount}{bottom}"
    if f"{over}/{under}".lower() in ("g/l", "m/s"):
        return f"{over.lower()}/{_LETTERS[under.lower()]}"
    if is_currency(top) and name.isalpha():
        return f"{top}/{amount}{name.lower()}"
    if bottom in ("L", "mL", "m³", "km²", "ha", "kg") and (over == "#" or (over.isalpha() and len(over) > 2)):
        return f"{over.lower()}/{amount}{bottom}"
    return None


@cache
def _currency_codes() -> frozenset[str]:
    """Those of ISO 4217 that some country has used in this century."""
    from babel.core import get_global

    used = (one for territory in get_global("territory_currencies").values() for one in territory)
    return frozenset(code for code, _, end, is_tender in used if is_tender and (end is None or end[0] >= 2000))
