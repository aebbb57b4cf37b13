"""The words around a mention of time: those that belong to it, and those that show it to be no period."""

import calendar
import re
from typing import NamedTuple

from msgspec.structs import replace

from strata_assets.profiles.context.codes import months_so_far
from strata_assets.profiles.context.lexicon import Kind, Lexicon
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.context.tokens import Token, tokenise

LENGTH_ALONE = re.compile(r"(?P<length>D)A?E|(?P<unit>[UF])A?E|(?P<rolling>L)")
_LENGTH_BEFORE = re.compile(r"(?:(?P<length>[DL])(?:[wA]{0,2}[EAt]|w{0,2})|(?P<unit>[UF])A?E|(?P<to>U)t)A?$")
_LENGTH_AFTER = re.compile(r"ED|E$")  # Chinese and Turkish: "30 June, ended, six months"
_CHANGE = re.compile(
    r"%|\b(?:change|growth|diff|compar|varia[tczç]|var\b|(?:ver|för)?[äe]ndr|veränder|änderung|évolution|gegenüber|"
    r"mutatie|breyting|zmiana|změna)|增减|増減|同比|증감",
    re.IGNORECASE,
)
CHANGE_FROM = re.compile(r"\b(?:change|growth|increase|decrease|difference)\s+(from|on)\s+", re.IGNORECASE)
_LOOKALIKE = re.compile(r"\d [^\W\d]{1,2}$|\dh$|\bA[ (/]{1,2}H[12]$")  # two tonnes, one hour, and a type of influenza
_OTHER_LENGTH = re.compile(
    r"(?:\b(?:for|during) the )?\b(?:(?:three|six|thirteen|3|6|13|tres|três|trois)-?(?: months| weeks)?|quarters?) "
    r"(?:and|&|y|et?) $",
    re.IGNORECASE,
)
_STATUS_LETTER = re.compile(r"(?<=\d)(?:\s?\([AEFPRaefpr]\)| ?[EPRepr]/(?!\w)|(?:[AEFPRaefpr]|pr)\b| [pr]$)")
_UP_TO = re.compile(r"(?:^|K|Yx?)t$")  # "Through June", "2023 (to June)"
_SAME_QUARTERS = re.compile(r"\b([QT][1-4]) ?/ ?\1\b")  # says how a rate is measured


class Run(NamedTuple):
    """A mention, by the indexes of its tokens."""

    parts: Parts
    first: int
    stop: int


def names_change(text: str) -> bool:
    """Beside such a word, "previous year" is what a figure is compared with, and not when it holds."""
    return bool(_CHANGE.search(text))


def stands_free(run: Run, tokens: list[Token], kinds: str, text: str) -> bool:
    """A mention is no part of a code, a point of reference, or a short word that only looks like a month."""
    first, last = tokens[run.first], tokens[run.stop - 1]
    before, after = text[max(first.start - 1, 0) : first.start], text[last.end : last.end + 2]
    glued_after = _are_glued(text[last.end - 1], after[:1]) and (last.kind not in "YQ" or after[1:].isalnum())
    if _are_glued(before, text[first.start]) or (glued_after and after != "pr"):
        return False
    if first.kind is Kind.QUARTER and not run.parts.year and _SAME_QUARTERS.search(text):
        return False
    lead = kinds[: run.first].rstrip(Kind.SO_FAR + Kind.FISCAL + Kind.CLOSE)
    if lead.endswith(Kind.VERSUS) and "," not in text[tokens[len(lead) - 1].end : first.start]:
        return False
    if kinds[: run.first].endswith("zx/"):  # "No. 5/2019"
        return False
    if run.parts.since == replace(run.parts, since=None):  # "Dec-Dec" says how a rate is measured
        return False
    if run.parts.offset and (names_change(text) or re.search(r"w[ABt]$", kinds[: run.first])):  # "up on last year"
        return run.parts.offset[0] == 0 and run.parts.offset[1] != "year" and not names_change(text)
    base = CHANGE_FROM.search(text)
    start = tokens[run.first - kinds[: run.first].endswith(Kind.CLOSE)].start
    if base and base.end() == start and not run.parts.since and not (run.parts.day and base[1] == "on"):
        return False
    if not run.parts.year and first.kind in "QH" and _LOOKALIKE.search(text, max(first.start - 3, 0), last.end):
        return False
    if not run.parts.year and first.kind is Kind.HALF and text[first.start : last.end][1:] == "H" and "w" in kinds:
        return False  # "1H mean"
    is_short_word = run.stop - run.first == 1 and first.kind in "MQH" and first.end - first.start <= 3
    if is_short_word and first.kind is not Kind.QUARTER and first.key.isalpha():
        return kinds.count(Kind.WORD) <= 1 and not (kinds.count(Kind.WORD) and text[first.start].islower())
    return True


def _are_glued(left: str, right: str) -> bool:
    return all(sign.isascii() and sign.isalnum() for sign in (left, right))


def with_cues(run: Run, tokens: list[Token], kinds: str) -> Run:
    """Take in the words that lead up to a mention: "for the three months ended", "with effect from"."""
    parts, first, stop = _with_close(_with_length(run, tokens, kinds), tokens, kinds)
    if first and parts.duration and parts.day and kinds[first - 1] == Kind.FISCAL:  # "Fiscal third quarter ended"
        first -= 1
    while first and kinds[first - 1] != Kind.TO and _leads_up_to(tokens[first - 1], parts):
        first -= 1
        cue = tokens[first]
        if cue.kind is not Kind.AT and parts.month and not parts.since and not parts.duration:
            length = (
                (cue.value, cue.unit) if cue.value and (parts.day or cue.unit == "year") else None
            )  # "w/e", "week of"
            parts = replace(parts, opens=parts.opens or cue.kind is Kind.OPENS, duration=length)
    if _is_last_so_far(parts, tokens[:first], kinds[:first]):
        parts, first = replace(parts, to_date=True), first - 1
    if parts.day and kinds[:first] == Kind.TO:  # "al 31.12.2023"
        first = 0
    if kinds[stop : stop + 1] == Kind.ONWARDS and parts.year and not parts.since:
        return Run(replace(parts, opens=True), first, stop + 1)
    return Run(parts, first, stop + (kinds[stop:] == Kind.AT))


def _is_last_so_far(parts: Parts, before: list[Token], kinds: str) -> bool:
    """ "Up to week 14", "2023 (through June)". Spanish "a junio" may be only "as at June"."""
    if parts.since or parts.duration or not kinds.endswith(Kind.TO):
        return False
    if parts.week or not (lead := _UP_TO.search(kinds)):
        return bool(parts.week)
    if lead[0][0] == Kind.YEAR:
        return bool(parts.month and not parts.year and before[-1].key not in ("a", "al"))
    return bool(parts.month and not parts.day and (lead[0][0] == Kind.RUNNING or before[-1].key not in ("a", "al")))


def _with_close(run: Run, tokens: list[Token], kinds: str) -> Run:
    """ "End of June 2023" is its last day. The "high end of 2023" is not."""
    parts, first, stop = run
    if not parts.year or parts != Parts(year=parts.year, month=parts.month):
        return run
    month = parts.month or 12
    last = replace(parts, month=month, day=calendar.monthrange(parts.year, month)[1])
    if length := re.search(r"[DU]tZ$", kinds[:first]):  # "12 months to end of June 2023"
        return Run(lasting(last, tokens[length.start()]), length.start(), stop)
    if lead := re.search(r"(?:^|(?<![wU-]))t?Z$", kinds[:first]):
        return Run(replace(last, to_date=kinds[: lead.start()] == Kind.RUNNING), lead.start(), stop)
    return Run(last, first, stop + 1) if kinds[stop:] == Kind.CLOSE else run


def _leads_up_to(cue: Token, parts: Parts) -> bool:
    return cue.kind in (Kind.AT, Kind.OPENS) or (
        cue.kind is Kind.ENDED and bool(parts.day or (cue.value and parts.month))
    )


def _with_length(run: Run, tokens: list[Token], kinds: str) -> Run:
    parts, first, stop = run
    is_year = parts.year and not parts.divides_year and not parts.since
    if parts.day and not parts.since and (match := _LENGTH_AFTER.match(kinds, stop)):
        length = tokens[match.end() - 1]
        if length.value:
            return Run(lasting(parts, length), first, match.end())
    if parts.since and parts.month and not parts.day and kinds[:first] == Kind.DURATION:  # "3 months Jul-Sep"
        months = (parts.month - (parts.since.month or 0)) % 12 + 1
        return Run(parts, 0, stop) if tokens[0][1:3] == (months, "month") else run
    if parts.month and not parts.since and (match := _LENGTH_BEFORE.search(kinds, max(first - 6, 0), first)):
        if parts.day or any(kind in match[0] for kind in (Kind.ENDED, Kind.TO, Kind.ROLLING)):
            return Run(lasting(parts, tokens[match.start()]), match.start(), stop)
    elif parts.year and (match := LENGTH_ALONE.search(kinds, max(first - 2, 0), first)) and match.end() == first:
        return Run(lasting(parts, tokens[match.start()]), match.start(), stop)
    elif is_year and kinds[:first].endswith(Kind.SO_FAR) and 0 < tokens[first - 1].value <= 12:
        return Run(replace(months_so_far(parts.year, tokens[first - 1].value), fiscal=parts.fiscal), first - 1, stop)
    elif is_year and kinds[stop : stop + 1] == Kind.SO_FAR and 0 < tokens[stop].value <= 12:
        return Run(replace(months_so_far(parts.year, tokens[stop].value), fiscal=parts.fiscal), first, stop + 1)
    elif is_year and first and tokens[first - 1][:3] == (Kind.UNIT, 1, "year"):  # "Year 2023"
        return Run(parts, first - 1, stop)
    return run


def lasting(parts: Parts, length: Token) -> Parts:
    return replace(parts, duration=(1, "year") if length.kind is Kind.FISCAL else (length.value, length.unit))


def widened(start: int, end: int, text: str, lexicon: Lexicon) -> tuple[int, int]:
    """Take in what would dangle: a date's closing word ("г.", "日") or letter ("2024F"), and "of the" before it."""
    tail = tokenise(text[end : end + 12], lexicon)
    if letter := _STATUS_LETTER.match(text, end):
        end = letter.end()
    elif tail and tail[0].kind is Kind.FILLER and (len(tail) == 1 or len(tail[0].key) == 1 or tail[0].start == 0):
        end += tail[0].end
    if text[end - 1].isalpha() and text[end : end + 2] in (".", ".)"):
        end += 1
    lead = max(start - 12, 0)
    for token in reversed(tokenise(text[lead:start], lexicon)[bool(lead) :]):
        if token.kind is not Kind.FILLER:
            break
        start = lead + token.start
    other = _OTHER_LENGTH.search(text, max(start - 32, 0), start)  # "for the three- and nine-month periods"
    return other.start() if other else start, end
