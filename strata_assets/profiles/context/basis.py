"""What a figure is, besides when: a forecast or an actual, at constant prices or current ones."""

import re
from functools import lru_cache

from strata_assets.documents.records import Span
from strata_assets.profiles.context.records import Status
from strata_assets.profiles.context.words import UNSPACED, tidy
from strata_assets.tables.records import Context

_YEAR = r"(?:19|20)\d\d(?:[-/–]\d\d)?"


def any_of(*phrases: str) -> re.Pattern[str]:
    letter = rf"[^\W{UNSPACED}]"
    return re.compile(rf"(?<!{letter})(?:{'|'.join(phrases).replace(' ', r'\s+')})(?!{letter})", re.IGNORECASE)


_CONSTANT_PRICES = any_of(
    rf"(?:(?:at|in) )?(?:constant|fixed|chained)(?: \(?{_YEAR}\)?)? (?:(?:market |basic )?prices|dollars|euros)"
    rf"(?: (?:of )?{_YEAR})?|constant {_YEAR}(?= (?:US|LCU|[$€£]))",
    rf"(?:(?:at|in) )?{_YEAR} (?:constant |fixed |chained )?(?:prices|dollars)",
    rf"(?:at|in) (?:the )?prices of {_YEAR}",
    rf"chain(?:ed|[- ]linked)? volumes?(?: measures?)?(?:,? \(?reference year {_YEAR}\)?| \({_YEAR}\))?",
    "in real terms",
    rf"(?:in |zu )?(?:konstanten preisen|preisen von {_YEAR})|preisbereinigt(?:,? verkettet)?",
    r"valori concatenati|volúmenes encadenados|(?:valores|dados) encadeados",
    r"(?:en )?volumes? (?:aux prix de l.année précédente )?chaînés",
    rf"(?:[aà] |en |aux )?(?:prix|euros|precios|preços|prezzi) (?:constante?s|costanti)(?: (?:de |del )?{_YEAR})?",
    rf"(?:[aà] |aux )?(?:prix|precios|preços|prezzi) del? {_YEAR}",
    rf"(?:á )?(?:föstu verðlagi|verðlagi(?: ársins)? {_YEAR})|(?:i )?fast[ae] priser(?:,? referensår {_YEAR})?",
    rf"(?:i )?(?:faste )?{_YEAR}[- ](?:års )?priser(?:, kædede værdier)?|kædede værdier",
    rf"(?:viite)?vuoden {_YEAR} hinnoin",
    rf"(?:in )?(?:constante prijzen|(?:prijsniveau|prijzen van) {_YEAR})|verkettete volumen(?:angaben|werte)",
    r"(?:volumen )?a precios del año anterior encadenados?|volumen encadenado|zincirlenmiş hacim|sabit fiyatlarla",
    rf"(?:w )?cen(?:y|ach) sta[łl](?:e|ych)|(?:ve )?stál(?:é|ých) cen(?:y|ách)(?: roku {_YEAR})?|不变价格?",
    rf"(?:atas dasar )?harga konstan(?: {_YEAR})?|в (?:постоянных ценах|ценах {_YEAR}(?: года| г\.)?)",
)
_LAST_YEAR_S_PRICES = any_of(
    r"(?:at |in )?(?:the )?(?:previous year.?s.? prices|prices of the previous year)",
    r"(?:in |zu )?(?:preisen des vorjahres|vorjahrespreisen)|(?:a |ai )?prezzi dell.anno precedente",
    r"(?:a )?(?:precios del año|preços do ano) anterior|(?:aux )?prix de l.année précédente",
)
_CURRENT_PRICES = any_of(
    r"(?:at|in) current prices|(?:in|zu) (?:jeweiligen|laufenden) preisen|(?:aux?|à) prix courants",
    r"(?:a )?(?:precios corrientes|preços correntes|prezzi correnti)|i löpande priser|i løpende priser",
)
_FORECAST = any_of(
    r"forecasts?|projections?|projected|proj\.|guidance|outlook",
    r"prognosen?|prévisions?|previsi(?:ón|ones|oni|one)|previs(?:ão|ões)|proyecci(?:ón|ones)|projeç(?:ão|ões)",
    r"prognos|prognoza|prognozy|prognoser|raming|spá|прогноз|ennuste|tahmin(?:leri)?|proyeksi|predikce|prognóza|予想|预测",
)
_SURVEY = any_of(  # of what people expect
    r"(?:market|inflation|analysts.?|economists.?) expectations|survey of expectations|forecasters",
    r"expectativas (?:de mercado|económicas|de inflaci[oó]n|de los (?:especialistas|analistas)|macroeconómicas)",
    r"inflationserwartungen|anticipations d.inflation|inflationsförväntningar|oczekiwania inflacyjne",
    r"inflační očekávání|forventningsundersøkelsen?|piyasa katılımcıları anketi|beklenti anketi",
    r"ankieta makroekonomiczna",
)
# These mark vintages of one fact, and are no part of its name.
VINTAGES: dict[Status | None, re.Pattern[str]] = {
    "preliminary": any_of(
        r"(?:advance|flash|first|second|provisional|preliminary) estimates?|prelim\.|prel\.|prov\.(?=\)|$)",
        r"(?:preliminary|provisional)(?: data| figures)?|vorläufig(?:e[rs]?)?(?: ergebnis(?:se)?| werte?| zahlen)?",
        r"vorl\.|(?:données |chiffres )?provisoires?|(?:nader )?voorlopige?(?: cijfers?)?",
        r"(?:datos |cifras |dados |dati )?(?:provisionales|preliminar(?:es)?|provis[oó]ri[oa]s?|provvisori[oae]?)",
        r"preliminär[at]?|foreløpige?|foreløbige?|bráðabirgðatölur|bráðab\.|brt\.|ennakko(?:tieto|tiedot)",
        r"dane wstępne|předběžné údaje|geçici veri(?:ler)?|angka (?:sangat )*sementara",
        r"速報値?|暫定値?|初步核算|잠정치?",
    ),
    "revised": any_of(
        r"(?:as )?(?:revised|restated)(?: estimates?)?|angepasst|revidiert(?:e[rs]?)?|retraitée?s?|révisée?s?",
        r"reexpresad[oa]s?|reapresentad[oa]s?|omräkna[td]e?|reviderade?|omarbeidet|herzien|riesposto|oikaistu",
        r"przekształcone|改定値?",
    ),
    "estimated": any_of(r"est\."),
    None: any_of(
        r"(?:third|final) estimates?|(?:un)?audited|reviewed|(?:un)?geprüft|non audités?|(?:no )?auditad[oa]s?",
        r"não auditad[oa]s?|definitiv[oa]s?",
    ),
}
# The stages of a budget, as the whole of a column's name.
_STAGES = {
    None: any_of(r"actuals?|outturn|ist|ergebnis|réalisé|realizado|ejecutado|consuntivo|utfall|regnskap"),
    "budget": any_of(
        r"(?:adopted|approved|enacted|original)(?: budget)?",
        r"budget(?:ed)?|plan|soll|ansatz|orçado|presupuesto|preventivo",
    ),
    "amended budget": any_of(r"(?:amended|adjusted|modified)(?: budget)?"),
    "proposed budget": any_of(r"(?:proposed|requested|request|recommended)(?: budget)?"),
    "estimate": any_of(r"estimated?|estimated actuals?"),
}
LETTER_AFTER_YEAR = re.compile(
    r"(?<=(?:19|20)\d\d)(?:\s?\(([AEFPRaefpr])\)|(?: (?=./))?([AEFPRaefpr])(?:r\b|/(?!\w)|\b))"
)
_BOTH = any_of(
    r"actuals?|outturns?|results|historical|current (?:and constant|prices)|and current"
)  # the columns say which
_LONGEST_HEADING = 5  # words; a longer one is a headline, which may only mention an outlook
_SHORTEST_CAPTION = 2  # words, such as a company's name, which leave it to the heading to say what a table holds
_INDEX_BASE = re.compile(rf"(?:\b(?:(?<!\d{{4}} )[QT][1-4]|[^\W\d]{{3,9}}\.?) )?{_YEAR}(?: ?[QT][1-4])?\s*=\s*100")


def without_base_years(text: str) -> str:
    """Blank the years that name a price level or an index's base, keeping every offset."""
    if "19" not in text and "20" not in text:
        return text
    for pattern in (_CONSTANT_PRICES, _INDEX_BASE) if "=" in text else (_CONSTANT_PRICES,):
        text = pattern.sub(lambda match: "·" * len(match[0]), text)
    return text


@lru_cache(maxsize=1 << 16)
def find_basis(text: str) -> tuple[str | None, str]:
    """A text's basis, and the text less it. Preliminary and revised figures are vintages, and have no basis."""
    bases = []
    letters = {(match[1] or match[2]).lower() for match in LETTER_AFTER_YEAR.finditer(text)}
    if "f" in letters or _FORECAST.search(text):
        bases.append("forecast")
    if prices := _CONSTANT_PRICES.findall(text):
        year = re.search(_YEAR, " ".join(prices))
        bases.append(f"constant prices of {year[0]}" if year else "constant prices")
    elif _LAST_YEAR_S_PRICES.search(text):
        bases.append("constant prices of the previous year")
    rest = text
    for pattern in (LETTER_AFTER_YEAR, _FORECAST, _CONSTANT_PRICES, _LAST_YEAR_S_PRICES, *VINTAGES.values()):
        rest = pattern.sub(" ", rest)
    return ", ".join(bases) or None, text if rest == text else tidy(rest)


def without_vintage(text: str) -> str:
    """A title keeps its word for a forecast, which says what the table is."""
    rest = text
    for pattern in (LETTER_AFTER_YEAR, _CONSTANT_PRICES, _CURRENT_PRICES, *VINTAGES.values()):
        rest = pattern.sub(" ", rest)
    return text if rest == text else tidy(rest)


def find_stage(name: str) -> tuple[str | None] | None:
    """The basis that "Adopted" or "Actual" gives, if the name is only such a word."""
    return next(((basis,) for basis, pattern in _STAGES.items() if pattern.fullmatch(name)), None)


def is_survey(title: str) -> bool:
    return bool(_SURVEY.search(title))


@lru_cache(maxsize=1 << 10)
def merged_basis(*nearest_first: str | None) -> str | None:
    """A forecast at constant prices is both. Of two price bases, the nearer stands."""
    kinds: dict[str, str] = {}
    for basis in (one for text in nearest_first if text for one in text.split(", ")):
        kinds.setdefault("prices" if basis.startswith("constant") or basis.endswith("=100") else basis, basis)
    return ", ".join(sorted(kinds.values(), key=lambda basis: basis != "forecast")) or None


def context_basis(context: Context) -> tuple[str | None, tuple[Span, ...]]:
    """The basis that a table's unit line, caption or, failing a caption, nearest heading gives to all of it."""
    heading = [span for span in context.section[-1:] if len(span.text.split()) <= _LONGEST_HEADING]
    spans = [*([context.unit_line] if context.unit_line else []), *context.caption]
    if sum(len(span.text.split()) for span in context.caption) <= _SHORTEST_CAPTION:
        spans += heading
    stated = [(span, basis) for span in spans if (basis := find_basis(span.text)[0]) and not _BOTH.search(span.text)]
    if not stated:
        survey = next((span for span in (*spans, context.title) if span and is_survey(span.text)), None)
        return ("forecast", (survey,)) if survey else (None, ())
    span, basis = max(stated, key=lambda pair: len(pair[1]))
    return basis, (span,)
