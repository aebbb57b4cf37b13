"""The one period that a text gives, out of all that it mentions, and what is left of the text."""

import re
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from strata_assets.profiles.context.basis import find_basis, without_base_years
from strata_assets.profiles.context.combining import FISCAL_YEAR, combine, is_cut_off_date
from strata_assets.profiles.context.cues import CHANGE_FROM, names_change
from strata_assets.profiles.context.dates import proven_order
from strata_assets.profiles.context.future import find_remainder
from strata_assets.profiles.context.language import month_locale, script_locale
from strata_assets.profiles.context.lexicon import Kind, lexicon
from strata_assets.profiles.context.mentions import Habits, Mention, find_mentions
from strata_assets.profiles.context.records import Found, Parts
from strata_assets.profiles.context.tokens import tokenise
from strata_assets.profiles.context.words import tidy
from strata_assets.tables.wording import TIME_OF_DAY

_PRINT_DATE = re.compile(
    r"\b(?:print(?:ed)?|generated|created|run|downloaded|retrieved|accessed|extracted|published|released?|issued|"
    r"updated|revised|amended|approved|adopted|signed|dated|copyright|gedruckt|erstellt|druckdatum|imprimé|édité|paru|"
    r"publicerad|publisert|gepubliceerd|julkaistu|herausgegeben|date of (?:issue|publication)|"
    r"produced|prepared|publié|veröffentlicht|publicado|pubblicato|impreso|impresso|gerado|emitido|stampato)"
    r"(?:\s+(?:date|time))?\W*$|©\s*$",
    re.IGNORECASE,
)
_EDITION = re.compile(
    r"(?:(?:^|[|•·(–-] ?)(?:published|printed|issued|released|erschienen|herausgegeben|"
    r"publié|paru|publicado|pubblicato)|"
    r"\b(?:[ée]dition|ausgabe|edición|edição|edizione|uitgave))\W*$",
    re.IGNORECASE,
)
# Beside these, a year is part of a name.
_NAME_AFTER = re.compile(r"\s\([A-Z]{3,}-?\d\d\)|-nCoV|(?i: novel| (?:\w+ ){0,2}(?:outbreak|epidemic|pandemic)\b)")
_NAME_BEFORE = re.compile(r"(?:coronavirus[ -](?:disease|krankheit)|por coronavirus|covid)[ -]$", re.IGNORECASE)
_PRINT_TIME = re.compile(r",?\s*\d\d?:\d\d(?::\d\d|\s?[ap]m\b)", re.IGNORECASE)
_TIME = re.compile(rf"^[\s,–-]*(?:{TIME_OF_DAY.pattern}|(?:ore|kl\.?|h\.?) \d\d?[.:]\d\d)", re.IGNORECASE)
_AND = re.compile(r"[\s,]*(?:(?:and|&|und|et|y|e|en|och|og|ja|i|oraz)\s*)?", re.IGNORECASE)
_BETWEEN = re.compile(r"\b(?:between|zwischen|entre|tra|fra|tussen|mellan|mellom|mellem)\s+$", re.IGNORECASE)
_AND_SO_FAR = re.compile(r"\band (?:fiscal )?year.to.date", re.IGNORECASE)
_AND_FULL_YEAR = re.compile(r"\bQ4 (?:and|&) FY ?\d{4}")
_HORIZON = re.compile(r"[Af]*(?:hD|Dh)")
# Of a report's own year and the one before, these words mark the one that it covers.
COVERS = re.compile(
    r"\b(?:testing|sampl\w+|data|results|(?:calendar|reporting|reference|tax|income) year|"
    r"(?:berichts|steuer|veranlagungs)jahr|imposta|revenus|ano.calendário|ano.base|inkomstår|datos|dados|données|daten)\b",
    re.IGNORECASE,
)
_SHORTEST_FISCAL = 10  # letters: "fiscal" or "exercice" alone may be any other word
_SHORTEST_CUE = 4  # characters; "in" or "on" may be a name
_SIGN = re.compile(r"[\d%$€£¥]")
_STEPS = {1: "month", 3: "quarter", 12: "year"}


@lru_cache(maxsize=1 << 16)
def mentions_in(text: str, locale: str | None, habits: Habits) -> tuple[Mention, ...]:
    if (order := proven_order([text])) is not None:
        habits = habits._replace(day_first=order)
    if not (locale or "").startswith(("ja", "zh", "ko")):
        locale = script_locale(text) or month_locale(text, locale) or locale  # a bilingual document
    return tuple(find_mentions(without_base_years(text), lexicon(locale), habits))


@lru_cache(maxsize=1 << 16)
def kinds_in(text: str, locale: str | None) -> str:
    """Its words' meanings in time, less any word for a fiscal year that is too short to stand alone."""
    tokens = tokenise(text, lexicon(locale))
    return "".join(
        Kind.WORD if one.kind is Kind.FISCAL and one.end - one.start < _SHORTEST_FISCAL else one.kind for one in tokens
    )


@lru_cache(maxsize=1 << 16)
def find_period(text: str, locale: str | None, habits: Habits) -> Found:
    mentions = mentions_in(text, locale, habits)
    kinds = kinds_in(text, locale)
    if later := _later(text, kinds, locale, habits):
        return Found(later, "", True)
    if not mentions and kinds.strip(Kind.OTHER + Kind.FILLER) == Kind.FISCAL and not re.search(r"[\d$%€£]", text):
        return Found(FISCAL_YEAR, "", True)
    if not mentions:
        return Found(Parts(to_date=True) if Kind.TO_DATE in kinds else None, text)
    if compared := _compared(text, mentions[0], locale, habits):
        return compared
    if len(mentions) > 1:
        mentions = _ranged(text, tuple(one for one in mentions if not dates_forecast(text, one)) or mentions)
    rest = _rest(text, mentions)
    if len(rest) > _SHORTEST_CUE and not kinds_in(rest, locale).strip(Kind.AT + Kind.OTHER) and not _SIGN.search(rest):
        rest = ""  # "Reporting period (2023)"
    parts = _stated(text, [one for one in mentions if _is_period(text, one)])
    if parts and parts.quarter and _AND_FULL_YEAR.search(text):
        parts = replace(parts, fiscal=False)
    is_so_far = Kind.TO_DATE in kinds and not _AND_SO_FAR.search(text)
    if parts and (is_so_far or (Kind.RUNNING in kinds and _runs_within_year(parts, kinds))):
        parts = replace(parts, to_date=True)
    return Found(parts, rest, parts is not None and not rest)


def precision(parts: Parts) -> tuple[bool, ...]:
    """Of several mentions in one text, the most exact is its period."""
    dated = parts.year is not None
    return dated and bool(parts.day), bool(parts.event), dated and parts.divides_year, not parts.offset, parts.fiscal


def is_print_date(text: str, mention: Mention) -> bool:
    """A day or month that says when the page was made, and not what it covers."""
    if mention.parts.since or mention.parts.duration or mention.parts.opens:
        return False
    lead = text[max(mention.start - 24, 0) : mention.start]
    if "©" in lead or re.search(r"copyright\W*$", lead, re.IGNORECASE):
        return True
    if not mention.parts.day:
        return bool(mention.parts.month and _EDITION.search(text, 0, mention.start))
    return bool(_PRINT_DATE.search(lead) or _PRINT_TIME.match(text, mention.end))


def dates_forecast(text: str, mention: Mention) -> bool:
    """Beside another period, "June projection" says when a forecast was made."""
    if not mention.parts.month or mention.parts.since or mention.parts.duration:
        return False
    beside = [*text[: mention.start].split()[-1:], *text[mention.end :].split()[:1]]
    return any(find_basis(word)[0] == "forecast" for word in beside)


def as_horizon(text: str, locale: str | None) -> Parts | None:
    """The first length of months or years in a text, taken to lie ahead."""
    lengths = (one for one in tokenise(text, lexicon(locale)) if one.kind is Kind.DURATION)
    months = next(({"month": one.value, "year": 12 * one.value}.get(one.unit) for one in lengths), None)
    return Parts(ahead=months) if months else None


def _later(text: str, kinds: str, locale: str | None, habits: Habits) -> Parts | None:
    if _HORIZON.fullmatch(kinds):
        return as_horizon(text, locale)

    def read(year: str) -> Parts | None:
        found = find_period(year, locale, habits)
        return found.parts if found.is_whole else None

    return find_remainder(text, read)


def _is_period(text: str, mention: Mention) -> bool:
    is_name = _NAME_AFTER.match(text, mention.end) or _NAME_BEFORE.search(text, 0, mention.start)
    return not is_print_date(text, mention) and not (is_name and not mention.parts.divides_year)


def _runs_within_year(parts: Parts, kinds: str) -> bool:
    """ "Cumulative 2024" is that year so far; "Cumulative emissions, 2024" may count from any time."""
    if parts.quarter and not parts.since:
        return bool(re.search(r"K[Af]*Q|Q[nY]?x?K", kinds))
    return parts.is_year and bool(re.search(r"K[Af]*Y|Yx?K", kinds))


def _are_listed(text: str, one: Mention, other: Mention) -> bool:
    return bool(_AND.fullmatch(text, one.end, other.start))


def _ranged(text: str, mentions: tuple[Mention, ...]) -> tuple[Mention, ...]:
    """ "Between 1 May and 3 June" is one mention."""
    if len(mentions) != 2 or not _are_listed(text, *mentions):
        return mentions
    (first, start, _), (last, _, end) = mentions
    if (word := _BETWEEN.search(text, 0, start)) and first.month and last.month and not (first.since or last.since):
        return (Mention(replace(last, since=first), word.start(), end),)
    return mentions


def _rest(text: str, mentions: tuple[Mention, ...]) -> str:
    gaps = [text[one.end : other.start] for one, other in pairwise(mentions) if not _are_listed(text, one, other)]
    tail = text[mentions[-1].end :]
    tail = _TIME.sub("", tail, count=1) if mentions[-1].parts.day else tail
    rest = tidy(" ".join([text[: mentions[0].start], *gaps, tail]))
    return rest if any(letter.isalnum() or letter in "%$€£¥" for letter in rest) else ""


def _stated(text: str, mentions: list[Mention]) -> Parts | None:
    if _lists_years(text, mentions):  # which of them a value is for, only its header can say
        label = re.sub(r"^\D+", "", text[mentions[0].start : mentions[-1].end])
        return Parts(year=max(one.parts.year or 0 for one in mentions), event=None if names_change(text) else label)
    if len(mentions) > 1 and mentions[-1].end == len(text) and text[: mentions[-1].start].endswith((": ", ", ")):
        mentions = [mentions[-1], *mentions[:-1]]  # "Graduates of 1993, by sex: 2003"
    named = [one.parts for one in mentions]
    if len(named) == 2 and _is_year_reported_on(text, *mentions):
        return named[1]
    if len(named) == 2 and named[0].fiscal and not named[0].divides_year and named[1].to_date and not named[1].year:
        return replace(named[0], to_date=True)  # in which calendar year its month falls is not known
    week = next((one for one in named if one.week and one.year), None)
    if week and week.year and week.week and (days := next((one for one in named if one.day and one.since), None)):
        return replace(days, year=days.year or week.year + (week.week > 50 and days.month == 1))
    stated = sorted((one for one in named if not is_cut_off_date(one, named)), key=precision, reverse=True)
    parts = combine(*stated)
    alike = next((one.offset for one in stated if one.is_alike), None)
    return replace(parts, offset=alike) if parts and parts.is_year and alike else parts


def _is_year_reported_on(text: str, own: Mention, other: Mention) -> bool:
    """ "2023 Water Quality Report, covering data for 2022"."""
    is_year_before = own.parts.year and own.parts.is_year and other.parts == Parts(year=own.parts.year - 1)
    return bool(is_year_before and COVERS.search(text, max(other.start - len("revenus de "), own.end), other.end + 5))


def _lists_years(text: str, mentions: list[Mention]) -> bool:
    """ "2007 and 2009"."""
    named = {one.parts for one in mentions}
    if len(named) < 2 or not all(one.year and not one.divides_year and not one.duration for one in named):
        return False
    is_joined = bool(text[mentions[-2].end : mentions[-1].start].strip())
    return is_joined and all(_are_listed(text, *pair) for pair in pairwise(mentions))


def _compared(text: str, first: Mention, locale: str | None, habits: Habits) -> Found | None:
    """ "Mar 24 / Feb 24" is March's change. Its base is named by its distance, which every issue shares."""
    tail = text[first.end :]
    link = next(iter(tokenise(tail[:24], lexicon(locale))), None)
    if link is None or not first.parts.year or first.parts.opens:
        return None
    if link.kind in (Kind.VERSUS, Kind.SLASH) or link.key == "x":
        tail = tail[link.end :].lstrip(". ")
    elif first.parts.day or not first.parts.month or link.kind is not Kind.MONTH:
        return None
    base = next(iter(mentions_in(tail, locale, habits)), None)
    if base is None or tail[: base.start].strip() or not (step := _STEPS.get(_months_apart(first.parts, base.parts))):
        return None
    return Found(first.parts, tidy(f"{text[: first.start] or 'Change'} vs previous {step} {tail[base.end :]}"))


def named_by_lag(text: str, own: Parts, locale: str | None, habits: Habits) -> str:
    """ "Change on March 2023", in the issue for March 2024, is the change on the previous year."""
    if word := CHANGE_FROM.search(text):
        start, end = word.span(1)
    elif Kind.VERSUS in kinds_in(text, locale):
        start, end = next(one[-2:] for one in tokenise(text, lexicon(locale)) if one.kind is Kind.VERSUS)
    else:
        return text
    tail = text[end:].lstrip(". ")
    base = next(iter(mentions_in(tail, locale, habits)), None)
    if base is None or base.start or not base.parts.year or not names_change(text) or base.parts.day:
        return text
    step = _STEPS.get(_months_apart(own if base.parts.divides_year else Parts(year=own.year), base.parts))
    return tidy(f"{text[:start]} vs previous {step} {tail[base.end :]}") if step else text


def _months_apart(later: Parts, earlier: Parts) -> int:
    def position(parts: Parts) -> int:
        return 12 * (parts.year or 0) + (parts.month or 3 * (parts.quarter or 0) or 6 * (parts.half or 0))

    return position(later) - position(earlier) if later.divides_year == earlier.divides_year else 0
