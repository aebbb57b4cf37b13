"""The grammar of periods: finds each mention in a text, in any language that the lexicon covers."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from strata_assets.profiles.context.combining import combine
from strata_assets.profiles.context.dates import ambiguous_year, full_year, numeric_date, valid_date
from strata_assets.profiles.context.lexicon import Kind, Lexicon
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.context.tokens import Token, tokenise

_LEAP_YEAR = 2000  # checks a day and month that have no year yet
_LONGEST_RANGE = 60  # years

# Each form is a pattern over kinds; its groups name the token that holds each field. The first that fits wins.
_FORMS = [
    re.compile(form)
    for form in (
        r"(?P<date>N)",
        r"(?P<since_day>n)[-t](?P<day>n)(?P<month>M)(?P<year>Y)",
        r"(?P<month>M)(?P<since_day>n)[-t](?P<day>n)(?P<year>Y)",
        r"(?P<day>n)[-/]?(?P<month>M)(?:[-/]?(?P<year>Y)|[-/'](?P<short>n)(?!M))",
        r"(?P<month>M)(?P<day>n)(?P<year>Y)",
        r"(?P<day>n)(?P<month>M)(?P<short>n)$",
        r"(?P<year>Y)(?P<month>M)(?P<day>n)",
        r"(?P<year>Y)(?P<month>M)(?=F)",
        r"(?P<month>M)[-/]?(?P<year>Y)",
        r"(?P<month>M)[-/'](?P<short>n)(?!M)",
        r"(?P<day>n)-?(?P<month>M)",
        r"(?P<month>M)(?P<day>n)",
        r"(?P<month>M)",
        r"(?P<month>n)[-/](?P<year>Y)",
        r"(?P<year>Y)[-/](?P<next>n)(?![-/]n)",
        r"(?P<year>Y)/(?P<next>Y)",
        r"(?P<year>Y)",
        r"(?P<quarter>Q)(?:[-/']?(?P<short>n))?",
        r"(?P<half>H)(?:[-/']?(?P<short>n))?",
        r"(?P<week>W)",
        r"(?<=F)[-']?(?P<short>n)(?:[-/](?P<next>n))?",
        r"(?P<relative>R)",
    )
]
_STARTS = re.compile(r"[NnMYQHWR]|(?<=F)[-']")
_LENGTH_BEFORE = re.compile(r"(?:(?P<length>D)(?:[wA]{0,2}[EAt]|w{0,2})|(?P<unit>[UF])A?E|(?P<to>U)t)A?$")
_LENGTH_ALONE = re.compile(r"(?P<length>D)A?E|(?P<unit>[UF])A?E")
_CODED = re.compile(r"(?<![\w.])((?:19|20)\d\d)[ -]?([MW])(\d\d?)(?![\w.])")  # 2024M03, 2024-W12
_CHANGE_FROM = re.compile(r"\b(?:change|growth|increase|decrease|difference)\s+(?:from|on)\s+$", re.IGNORECASE)
_ANNIVERSARY = re.compile(r"\s+anniversary\b(?!\s+of)", re.IGNORECASE)
_EVENT = re.compile(
    r"\b(?:(?P<before>prior\s+to|before|pre)|(?P<after>after|from|following|post|anniversary\s+of)|on|at|upon)[\s-]+"
    r"(?:the\s+)?(?:date\s+of\s+)?"
    r"(?P<event>commencement|approval|lodge?ment|signing|ratification|certification|registration)"
    r"(?:\s+date)?(?:\s+of\s+(?:the\s+|this\s+)?(?:enterprise\s+)?(?:agreement|determination|contract))?\b",
    re.IGNORECASE,
)


class Habits(NamedTuple):
    """What one text leaves open and its neighbours settle."""

    day_first: bool | None = None
    year_month: bool = False  # "2011-12" is December


class Mention(NamedTuple):
    parts: Parts
    start: int
    end: int


class _Run(NamedTuple):
    """A mention, by the indexes of its tokens."""

    parts: Parts
    first: int
    stop: int


def find_mentions(text: str, lexicon: Lexicon, habits: Habits) -> list[Mention]:
    tokens = [token for token in tokenise(text, lexicon) if token.kind is not Kind.FILLER]
    kinds = "".join(token.kind for token in tokens)
    if special := _events(text, tokens) + _coded(text):
        for mention in special:
            text = text[: mention.start] + " " * (mention.end - mention.start) + text[mention.end :]
        return sorted(special + find_mentions(text, lexicon, habits), key=lambda mention: mention.start)
    runs = [_with_fiscal_word(run, kinds) for run in _atoms(tokens, kinds, habits)]
    runs = _merged(_merged(runs, kinds, _as_one), kinds, _as_range)
    runs = [_with_cues(run, tokens, kinds) for run in runs if _stands_free(run, tokens, kinds, text)]
    taken = {at for run in runs for at in range(run.first, run.stop)}
    runs += [
        _Run(_lasting(Parts(), match, tokens), *match.span())
        for match in _LENGTH_ALONE.finditer(kinds)
        if taken.isdisjoint(range(*match.span()))
    ]
    mentions = [Mention(run.parts, tokens[run.first].start, tokens[run.stop - 1].end) for run in runs]
    return sorted((_with_fillers(one, text, lexicon) for one in mentions), key=lambda mention: mention.start)


def _events(text: str, tokens: list[Token]) -> list[Mention]:
    """Pay agreements date their columns from a day that was not known when they were printed."""
    mentions = []
    for match in _EVENT.finditer(text):
        event, start = match["event"].lower(), match.start()
        label = f"before {event}" if match["before"] else f"on {event}"
        length = next((one for one in reversed(tokens) if one.end <= start), None)
        if match["after"] and length and length.kind is Kind.DURATION:
            count, unit = (length.value * 12, "month") if length.unit == "year" else (length.value, length.unit)
            label, start = f"{count} {unit}{'s' * (count != 1)} after {event}", length.start
        mentions.append(Mention(Parts(event=label), start, match.end()))
    for token in tokens:
        if (
            token.kind is Kind.DURATION
            and token.unit in ("year", "month")
            and (word := _ANNIVERSARY.match(text, token.end))
        ):
            months = token.value * (12 if token.unit == "year" else 1)
            mentions.append(Mention(Parts(event=f"{months} months after commencement"), token.start, word.end()))
    return mentions


def _coded(text: str) -> list[Mention]:
    mentions = []
    for match in _CODED.finditer(text):
        year, number = int(match[1]), int(match[3])
        parts = Parts(year=year, month=number) if match[2] == "M" else Parts(year=year, week=number)
        if 1 <= number <= (12 if parts.month else 53):
            mentions.append(Mention(parts, *match.span()))
    return mentions


def _atoms(tokens: list[Token], kinds: str, habits: Habits) -> list[_Run]:
    runs: list[_Run] = []
    for start in _STARTS.finditer(kinds):
        if runs and start.start() < runs[-1].stop:
            continue
        for form in _FORMS:
            if match := form.match(kinds, start.start()):
                fields = {name: tokens[match.start(name)] for name, kind in match.groupdict().items() if kind}
                if parts := _parts(fields, habits):
                    runs.append(_Run(parts, *match.span()))
                    break
    return runs


def _parts(fields: dict[str, Token], habits: Habits) -> Parts | None:
    if token := fields.get("date"):
        date = numeric_date(token.key, habits.day_first)
        if date:
            return Parts(year=date.year, month=date.month, day=date.day)
        return Parts(year=year, event=token.key) if (year := ambiguous_year(token.key)) else None
    if token := fields.get("relative"):
        return Parts(offset=(token.value, token.unit))
    if "short" in fields and len(fields["short"].key) != 2:
        return None
    value = {name: token.value for name, token in fields.items()}
    year = full_year(value["short"]) if "short" in value else value.get("year")
    if year and "next" in value:
        return _year_and_number(year, fields["next"], habits)
    month, day, week = value.get("month"), value.get("day"), value.get("week")
    if month is not None and not valid_date(year or _LEAP_YEAR, month, value.get("day", 1)):
        return None
    if week is not None and not 1 <= week <= 53:
        return None
    parts = Parts(year=year, half=value.get("half"), quarter=value.get("quarter"), month=month, week=week, day=day)
    if "since_day" in value:
        return (
            replace(parts, since=replace(parts, day=value["since_day"]))
            if 0 < value["since_day"] < (day or 0)
            else None
        )
    return parts


def _year_and_number(year: int, token: Token, habits: Habits) -> Parts | None:
    """2014-15 is a split year, 2014-03 a month, and 2018-21 a range of years."""
    if len(token.key) == 1:
        return None
    last = token.value if token.kind is Kind.YEAR else year + (token.value - year) % 100
    if 1 <= token.value <= 12 and (habits.year_month or last != year + 1):
        return Parts(year=year, month=token.value)
    return Parts(year=last, since=Parts(year=year)) if 0 < last - year <= _LONGEST_RANGE else None


def _with_fiscal_word(run: _Run, kinds: str) -> _Run:
    if run.parts.year and run.parts.month and not run.parts.day and re.match(r"F(?![EYn])", kinds[run.stop :]):
        return _Run(replace(run.parts, duration=(1, "year")), run.first, run.stop + 1)  # named by its last month
    if run.parts.year is None or run.parts.divides_year:
        return run
    if before := re.search(r"F[-x]?$", kinds[max(run.first - 2, 0) : run.first]):
        return _Run(replace(run.parts, fiscal=True), run.first - len(before[0]), run.stop)
    if re.match(r"F(?![EYn])", kinds[run.stop : run.stop + 2]):
        return _Run(replace(run.parts, fiscal=True), run.first, run.stop + 1)
    return run


def _merged(runs: list[_Run], kinds: str, join: Callable[[Parts, Parts, str], Parts | None]) -> list[_Run]:
    merged: list[_Run] = []
    for run in runs:
        if merged and (parts := join(merged[-1].parts, run.parts, kinds[merged[-1].stop : run.first])):
            merged[-1] = _Run(parts, merged[-1].first, run.stop)
        else:
            merged.append(run)
    return merged


def _as_one(left: Parts, right: Parts, between: str) -> Parts | None:
    """ "Q1" and "2024" side by side, in either order."""
    if between not in ("", "-", "/", "A"):
        return None
    for part, year in ((left, right), (right, left)):
        if part.year is None and part.divides_year and year.year and not year.divides_year:
            return combine(part, year)
    return None


def _as_range(left: Parts, right: Parts, between: str) -> Parts | None:
    if between not in ("-", "t", "A") or left.offset or right.offset or left.event or right.event:
        return None
    if left.since or right.since:  # "2003-04 to 2021-22"
        are_years = left.since and right.since and not left.divides_year and not right.divides_year
        return replace(right, since=left.since) if are_years and _order(left) < _order(right) else None
    if _grain(left) != _grain(right) or (between == "A" and not left.day):  # "du 1er mai au 30 juin"
        return None
    if left.year and right.year and _order(left) >= _order(right):
        return None
    if left.year and not right.year:  # "2024 Jan-Mar"
        right = replace(right, year=left.year + (_order(left)[1:] > _order(right)[1:]))
    return replace(right, since=replace(left, fiscal=False), fiscal=left.fiscal or right.fiscal)


def _grain(parts: Parts) -> tuple[bool, ...]:
    return tuple(map(bool, _order(parts)[1:]))


def _order(parts: Parts) -> tuple[int, ...]:
    return tuple(field or 0 for field in (parts.year, parts.half, parts.quarter, parts.month, parts.week, parts.day))


def _stands_free(run: _Run, tokens: list[Token], kinds: str, text: str) -> bool:
    """A mention is no part of a code, a point of reference, or a short word that only looks like a month."""
    first, last = tokens[run.first], tokens[run.stop - 1]
    before, after = text[max(first.start - 1, 0) : first.start], text[last.end : last.end + 2]
    glued_after = after[:1].isascii() and after[:1].isalnum() and (last.kind is not Kind.YEAR or after[1:].isalnum())
    if (before.isascii() and before.isalnum()) or glued_after:
        return False
    if kinds[: run.first].endswith(Kind.VERSUS):
        return False
    if run.parts.offset and re.search(r"w[ABt]$", kinds[: run.first]):  # "change from last year"
        return False
    if run.stop - run.first == 1 and first.kind is Kind.YEAR and _CHANGE_FROM.search(text, 0, first.start):
        return False
    is_short_word = run.stop - run.first == 1 and first.kind in "MQH" and first.end - first.start <= 3
    if is_short_word and first.kind is not Kind.QUARTER and first.key.isalpha():
        return kinds.count(Kind.WORD) <= 1 and not (kinds.count(Kind.WORD) and text[first.start].islower())
    return True


def _with_cues(run: _Run, tokens: list[Token], kinds: str) -> _Run:
    """Take in the words that lead up to a mention: "for the three months ended", "with effect from"."""
    parts, first, stop = run
    if parts.month and not parts.since and (match := _LENGTH_BEFORE.search(kinds, max(first - 6, 0), first)):
        if parts.day or Kind.ENDED in match[0] or Kind.TO in match[0]:
            parts, first = _lasting(parts, match, tokens), match.start()
    elif parts.year and (match := _LENGTH_ALONE.fullmatch(kinds, max(first - 2, 0), first)):
        parts, first = _lasting(parts, match, tokens), match.start()
    while first and kinds[first - 1] in (Kind.AT, Kind.OPENS):
        first -= 1
        if kinds[first] == Kind.OPENS and parts.month and not parts.since and not parts.duration:
            parts = replace(parts, opens=True)
    return _Run(parts, first, stop + (kinds[stop:] == Kind.AT))


def _lasting(parts: Parts, match: re.Match[str], tokens: list[Token]) -> Parts:
    token = tokens[match.start()]
    return replace(parts, duration=(1, "year") if token.kind is Kind.FISCAL else (token.value, token.unit))


def _with_fillers(mention: Mention, text: str, lexicon: Lexicon) -> Mention:
    """Take in a date's closing word ("г.", "日") and the "of the" before it, which would dangle."""
    start, end = mention.start, mention.end
    tail = tokenise(text[end : end + 12], lexicon)
    if tail and tail[0].kind is Kind.FILLER and (len(tail) == 1 or len(tail[0].key) == 1 or tail[0].start == 0):
        end += tail[0].end
    lead = max(start - 12, 0)
    for token in reversed(tokenise(text[lead:start], lexicon)[bool(lead) :]):
        if token.kind is not Kind.FILLER:
            break
        start = lead + token.start
    return Mention(mention.parts, start, end)
