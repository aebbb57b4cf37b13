"""One cell's text as figures. Which mark is the decimal one is left open here, for the column to decide."""

import re
import unicodedata
from decimal import Context, Decimal
from functools import lru_cache

import msgspec

from strata_assets.profiles.records import Reading
from strata_assets.profiles.remarks import split_remark
from strata_assets.profiles.units import read_affix
from strata_assets.profiles.words import COUNT, Words, one_line

LONGEST_CELL = 60  # characters; anything longer is prose
MOST_DIGITS = 24  # a longer run is a code, and would not fit a DECIMAL once scaled
EXACT = Context(prec=60)

_MINUS = "-−–—―‐‑‒﹣－△"  # Japanese accounts print a triangle
_SPELLINGS = str.maketrans(
    dict.fromkeys(_MINUS, "-") | dict.fromkeys("’‘`´ʼ", "'") | {"٫": ",", "٬": "'", "·": ".", "≦": "≤", "≧": "≥"}
)
_BEFORE_NORMALISING = str.maketrans({"´": "'", "¼": ".25", "½": ".5", "¾": ".75"})
_RAISED = re.compile(r"(?<=[\d)%])[⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉᵖʳ⁽⁾]+$")
_NOTE = re.compile(
    r"(?:\s?(?:[*†‡§#^]{1,4}|\([a-z]\)|\[\w{1,2}\]))+$|(?<=\d) ?[abcepr]$|(?<=\d\))[cp]$|(?<=\d) J$|^[*†‡]+"
)
_AFFIX = r"%-[^\W\d]+\.?|[^\d\s()<>≤≥+\-.,=][^\d()<>≤≥+\-=]{0,14}?"
_ROUGHLY = r"(?:[~≈]|(?:[Aa]pprox(?:imately|\.)|[Aa]bout|ca\.) )"
_FIGURE = re.compile(
    rf"(?P<limit>[<>]=?|[≤≥])? ?{_ROUGHLY}?(?P<open>\()? ?(?P<sign>[-+])? ?(?P<before>{_AFFIX})?? ?"
    r"(?P<open2>\()? ?(?P<sign2>[-+])? ?(?P<digits>\d+(?:[.,' ]\d+)*|[.,]\d+)(?P<power>[eE][-+]?\d\d?)?"
    rf"(?:[.,]-{{1,2}})? ?(?P<close>\))? ?(?P<after>(?:{_AFFIX})[23]?|/ ?\w{{1,12}})?? ?(?P<close2>\))?(?P<sign3>-)?"
)
_PAIR = re.compile(r"(.*[^\s(]) ?(\([^()]+\))")
_MARK_IN_BRACKETS = re.compile(r"(?<=\d)\*+(?=\)$)")
_RANGE = re.compile(r"(.*?[\w%)]) ?(?:-| (?:to|bis|à|a|até|al|tot|till|til) ) ?(.+)")
_MARGIN = re.compile(r"(.+?) ?(?:±|\+/-) ?(.+)")
_ARROW = re.compile(r"[▲▼▽↑↓↔►]|^=(?= ?\()|(?<=[\d%] )=$")
FALLING = frozenset("▼▽↓")
_INTERVAL = re.compile(r"(.*[^\s(\[]) ?[(\[](.*?[\w%])(?: ?- ?| to |[,;] )(.+)[)\]]")
_NUMBERED_NOTE = re.compile(r"^([^()]*[\d%]) [\da-z]\)$")
_COUNTED = re.compile(r"(\d[\d.,' ]*) ([^\W\d]+)( ?\([-+]?\d[^()]*\))")
_BLANK = re.compile(r"[$€£]? ?(?:[-_.…•*/]+(?: [-.]+)*|[x:])(?: ?%)?", re.IGNORECASE)
_NO_VALUE = Words(
    "nd na nr nm ns nt nn n_[acdmrsntv] k_a s_[do] bdl lod loq mdl nil none null nan tbd tba unknown suppressed "
    "not_(?:detected|applicable|available|reported|tested|meaningful) non_detect no_data"
)
_AUSTRIAN = re.compile(r"[1-9]\d{0,2},\d{3}\.\d{3}")  # a comma for the millions, and a point for the thousands
_WHOLE = re.compile(r"\d+|[1-9]\d{0,2}(?P<by>[.,' ])\d{3}(?:(?P=by)\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")


class Figure(msgspec.Struct, frozen=True, gc=False):
    """A printed number, or a mark that stands for none."""

    point: Decimal | None = None  # its magnitude if the decimal mark is a point; None if it cannot be
    comma: Decimal | None = None
    minus: bool = False
    bracketed: bool = False
    affix: str = ""  # the currency, unit or scale printed with it
    qualifier: str | None = None  # "<", or the mark itself
    zero_led: bool = False  # as codes are
    arrow: str = ""  # printed beside it; a leading "▲" is also Japan's minus
    role: str = ""  # what it is in a cell of two: "low", "high", "second", "margin"
    remark: str = ""  # the words beside it

    @property
    def is_number(self) -> bool:
        return self.point is not None or self.comma is not None

    def signed(self, decimal_mark: str, brackets_negative: bool, arrow_is_sign: bool = False) -> Decimal | None:
        size = self.point if decimal_mark == "." else self.comma
        is_negative = self.arrow in FALLING if arrow_is_sign else self.minus or (self.bracketed and brackets_negative)
        return size.copy_negate() if size and is_negative else size


@lru_cache(maxsize=200_000)
def read_figures(text: str) -> tuple[Figure, ...]:
    """The figures that a cell prints, three at most; none if it prints anything else."""
    if len(text) > LONGEST_CELL:
        return ()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _RAISED.sub("", text).translate(_BEFORE_NORMALISING)).translate(_SPELLINGS)
        text = "".join(str(unicodedata.decimal(one, one)) for one in text)
    text = one_line(text).replace("./. ", "-").replace("(-) ", "-")
    if found := _ARROW.search(text):
        return _with_arrow(found[0], text.replace(found[0], "").strip(), leads=found.start() == 0)
    if text.endswith(")"):
        text = _without_remarks(text)
    if one := _figure(text):
        return (one,)
    if not any(map(str.isdigit, text)):
        return ()
    if text[0] == "(" and text.find(")") == len(text) - 1:
        text = text[1:-1]  # an interval, "(1.2-1.5)"
    for pattern, roles in ((_PAIR, ("", "second")), (_MARGIN, ("", "margin")), (_RANGE, ("low", "high"))):
        if (found := pattern.fullmatch(text)) and (two := _two_figures(found[1], found[2], roles)):
            return two
    if (found := _INTERVAL.fullmatch(text)) and (one := _figure(found[1])):
        return (one, *ends) if (ends := _two_figures(found[2], found[3], ("low", "high"))) else ()
    low, _, high = text.partition("--")
    if high and (two := _two_figures(low, high, ("low", "high"))):
        return two
    high, _, low = text.partition(" - ")  # spaced, it is no "2014-15", and may run downward
    return _two_figures(low, high, ("low", "high"))[::-1] if low else ()


def read_value(text: str) -> tuple[Figure, ...]:
    """As `read_figures`, for a cell that is known to hold a value, so that words beside it are only a remark."""
    if figures := read_figures(text):
        return figures
    if not 0 < len(text.strip()) <= LONGEST_CELL or not (parted := split_remark(one_line(text))):
        return ()
    number, remark = parted
    return tuple(msgspec.structs.replace(one, remark=remark) for one in read_figures(number) if not one.zero_led)


def read_parted(text: str) -> tuple[Figure, ...]:
    """ "1,204/12", for a cell under a header such as "Cases/Deaths"."""
    left, _, right = text[:LONGEST_CELL].partition("/")
    return _two_figures(one_line(left), one_line(right), ("", "second")) if left.strip() and right.strip() else ()


def replay(text: str, reading: Reading) -> Decimal | None:
    """The number, or the limit, that a cell's text gives under a reading."""
    text = text if reading.correction is None else reading.correction
    figures = read_value(text) or read_parted(text)
    part = reading.part or 0
    if part >= len(figures):
        return None
    number = figures[part].signed(reading.decimal_mark, reading.brackets_negative, reading.arrow_is_sign)
    return None if number is None else scaled(number, reading.factor)


def scaled(number: Decimal, factor: Decimal) -> Decimal:
    if factor == 1:
        return number
    product = EXACT.multiply(number, factor)
    whole = product.to_integral_value()
    return EXACT.quantize(whole, Decimal(1)) if whole == product else product.normalize(EXACT)


def _with_arrow(arrow: str, text: str, *, leads: bool) -> tuple[Figure, ...]:
    figures = read_figures(text)
    if len(figures) != 1:
        return figures
    is_minus = figures[0].minus or (leads and arrow == "▲" and not figures[0].bracketed)
    return (msgspec.structs.replace(figures[0], arrow=arrow, minus=is_minus),)


def _without_remarks(text: str) -> str:
    """Less the noun of "164 cases (7)", and the note mark of "12,3 2)"."""
    if (found := _COUNTED.fullmatch(text)) and COUNT.are(found[2]):
        return found[1] + found[3]
    return _NUMBERED_NOTE.sub(r"\1", _MARK_IN_BRACKETS.sub("", text))


def _two_figures(left: str, right: str, roles: tuple[str, str]) -> tuple[Figure, ...]:
    first, second = _figure(left.strip()), _figure(right.strip())
    if not first or not second or first.zero_led or second.zero_led:
        return ()
    if roles[1] == "high" and not _ascend(first, second):
        return ()
    shared = roles[1] != "second"  # "1.2-3.4 mg/L" prints its unit once
    takes_affix = shared and second.affix.startswith(first.affix)  # "$8.70-$8.72 billion"
    return (
        msgspec.structs.replace(first, role=roles[0], affix=second.affix if takes_affix else first.affix),
        msgspec.structs.replace(second, role=roles[1], affix=second.affix or (first.affix if shared else "")),
    )


def _ascend(low: Figure, high: Figure) -> bool:
    """A range runs upward, which "2014-15" and most telephone numbers do not."""
    ends = ((low.signed(mark, False), high.signed(mark, False)) for mark in ".,")
    return high.is_number and (not low.is_number or any(a is not None and b is not None and a <= b for a, b in ends))


def _figure(text: str) -> Figure | None:
    if text.isdecimal() and len(text) <= MOST_DIGITS:
        number = Decimal(text)
        return Figure(number, number, zero_led=len(text) > 1 and text[0] == "0")
    if _BLANK.fullmatch(text):
        return Figure(qualifier=text.strip("$€£% "), affix=text[0] if text[0] in "$€£" else "")
    text = _NOTE.sub("", text).strip()
    if text.endswith(" U"):
        text = f"<{text[:-2]}"  # a laboratory's mark for not detected at this limit
    found = _FIGURE.fullmatch(text)
    if not found:
        return Figure(qualifier=text) if _NO_VALUE.are(text) else None
    affix = " ".join(one.strip() for one in (found["before"], found["after"]) if one)
    signs = [one for one in (found["sign"], found["sign2"], found["sign3"]) if one]
    opened = bool(found["open"] or found["open2"])
    if len(signs) > 1 or ((found["close"] or found["close2"]) and not opened):
        return None
    if affix and not read_affix((found["before"] or "").strip(), (found["after"] or "").strip()):
        return None
    point, comma = (_magnitude(found["digits"], mark, found["power"] or "") for mark in ".,")
    if point is None and comma is None:
        return None
    return Figure(point, comma, signs == ["-"], opened and signs != ["+"], affix, found["limit"])


def _magnitude(digits: str, decimal_mark: str, power: str) -> Decimal | None:
    if decimal_mark == "," and _AUSTRIAN.fullmatch(digits):
        digits = digits.replace(",", ".")
    whole, mark, fraction = digits.partition(decimal_mark)
    if (mark and not fraction.isdecimal()) or (whole and not _WHOLE.fullmatch(whole)):
        return None
    number = Decimal(f"{re.sub(r'\D', '', whole) or 0}.{fraction}{power}")
    return number if len(digits) <= MOST_DIGITS and abs(number.adjusted()) < MOST_DIGITS else None
