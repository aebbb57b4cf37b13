"""What a piece of text looks like. Only shapes are judged here: values are parsed by a later stage."""

import re
from enum import Enum, auto
from functools import lru_cache


class Kind(Enum):
    TEXT = auto()
    NUMBER = auto()
    PERIOD = auto()  # a year, a span of years or a date: a header, unless its column is full of them
    ABSENT = auto()  # a sign that stands for no value


LONGEST_VALUE = 40  # characters

_YEAR = r"(?:19|20)\d\d"
_PERIOD = re.compile(
    rf"(?:FY ?|[QH][1-4] ?)?{_YEAR}(?: ?[-–—/] ?(?:{_YEAR}|\d\d))?(?: ?(?:[*†]|[^\W\d]){{1,2}}| ?\(\w\)| ?[QH][1-4])?"
    rf"|{_YEAR}[-–/]|\d\d?[./-]\d\d?[./-](?:{_YEAR}|\d\d)|{_YEAR}[./-]\d\d[./-]\d\d"
)
_ABSENT = re.compile(r"[$€£]? ?[\W_]{1,4} ?%?|\(?(?:n[./]? ?[adrsm]\.?|x|nil)\)?", re.IGNORECASE)
_NUMBER = re.compile(r"(?:[A-Z]{1,2}\$|[^\w']|_)*\d[\d\W]*(?:(?:to|[eEx]) ?[\d\W]+)?(?:(?<!/)[^\W\d]{1,2}|bps|pts)?\W*")
_NAME_ENDINGS = ("st", "nd", "rd", "th", " in %", " en %", " em %", "% CI", "%CI", "% IC", "% KI")
_THOUSANDS = re.compile(r"\d{3}(?:[.,]\d+)?\W*")
_LEADING_GROUP = re.compile(r"\W*\d{1,3}")

BRACKET_OF_VALUES = re.compile(r"[<>≤≥] ?\d+|\d+ ?\+|\d+ ?(?:[-–]|to) ?\d+")  # as in 15-24 or 65+
CURRENCY_SIGNS = "$€£¥₹₩₪"
CURRENCY = re.compile(rf"[A-Z]{{0,2}}[{CURRENCY_SIGNS}]|[(<>≤≥△▲▼]")
ARROW = re.compile(r"[▲▼△▽←-↙]")
BULLET = re.compile(r"[•●○◦▪■□‣∙·►➢✓\ue000-\uf8ff]")
ENUMERATOR = re.compile(r"\(?(?:\d{1,3}(?:\.\d{1,2})*|[A-Za-z]|[ivxIVX]{1,5})[.)]|[A-Z]?\d{1,3}(?:\.\d{1,2})+")
CAPTION = re.compile(
    r"(?:appendix |annex |supplementary )?"
    r"(?:tab(?:le|el|ell|elle|ela|la|ella|leau|lo|ulka)|tafla|taulukko|cuadro|quadro|exhibit|schedule"
    r"|fig(?:ure|ura|\.)|chart|graph|таблица|表|図|图)\s?[A-Z]{0,3}[-.]?(?:\d|[IVX]+\b)",
    re.IGNORECASE,
)
NOTE = re.compile(r"(?:sources?|notes?|quelle|fonte|fuente|nota)\s?[:.]", re.IGNORECASE)


@lru_cache(maxsize=4096)
def kind_of(text: str) -> Kind:
    if len(text) > LONGEST_VALUE or (len(text) > 1 and text[-1] == ","):
        return Kind.TEXT
    if _PERIOD.fullmatch(text):
        return Kind.PERIOD
    if _NUMBER.fullmatch(text) and not text.endswith(_NAME_ENDINGS):
        return Kind.NUMBER
    return Kind.ABSENT if _ABSENT.fullmatch(text) else Kind.TEXT


def may_be_one_number(left: str, right: str) -> bool:
    """Whether a space between these words could part thousands."""
    return bool(_LEADING_GROUP.fullmatch(left) and _THOUSANDS.fullmatch(right))


def closes_bracket(text: str) -> bool:
    """Whether it closes a bracket that earlier text opened."""
    return text.count(")") > text.count("(")


def shape_of(number: str) -> str:
    """How a number is written, whatever its digits."""
    return re.sub(r"\d", "9", number).lstrip(f"{CURRENCY_SIGNS} -")
