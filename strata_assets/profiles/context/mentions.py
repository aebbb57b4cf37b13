"""The grammar of periods: finds each mention in a text, in any language that the lexicon covers."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from strata_assets.profiles.context.codes import find_codes
from strata_assets.profiles.context.combining import combine
from strata_assets.profiles.context.cues import LENGTH_ALONE, Run, lasting, stands_free, widened, with_cues
from strata_assets.profiles.context.dates import LEAP_YEAR, ambiguous_year, full_year, numeric_date, valid_date
from strata_assets.profiles.context.events import find_events
from strata_assets.profiles.context.lexicon import Kind, Lexicon
from strata_assets.profiles.context.records import Parts, TimeUnit
from strata_assets.profiles.context.tokens import Token, tokenise

_SHORT_MONTH = 3  # letters
_SHORTEST_MONTH = 28  # days
_LONGEST_RANGE = 60  # years

# Each form is a pattern over kinds; its groups name the token that holds each field. The first that fits wins.
_FORMS = [
    re.compile(form)
    for form in (
        r"(?P<date>N)",
        r"(?P<since_day>n)[-t](?P<day>n)(?P<month>M)(?P<year>Y)",
        r"(?P<since_month>n)-(?P<month>n)/(?P<year>Y)",
        r"^(?P<year>Y)/(?P<since_month>n)-(?P<month>n)$",
        r"^(?P<day>n)/(?P<month>n)(?P<year>Y)$",
        r"(?P<since_month>M)[-t](?P<month>M)(?P<first_year>Y)[-/](?P<next>n)(?!M)",
        r"(?P<month>M)-(?P<day>n)-(?P<year>Y)",
        r"(?P<since_week>W)/?(?P<since_year>Y)[-t](?P<week>n)/(?P<year>Y)",
        r"(?<!/)(?P<week_word>U)(?P<year>Y)[-/](?P<week>n)",
        r"(?P<week>W)/(?P<short>n)(?![-/MY])",
        r"(?P<short>n)[-/](?P<next>n)(?=F)",
        r"(?<=')(?P<short>n)(?P<month>M)(?!n)",
        r"^(?P<since_month>n)-(?P<month>n)(?P<year>Y)$",
        r"(?P<since_month>M)[-t](?P<month>M)(?P<short>n)$",
        r"(?P<year>Y)(?P<since_month>n)-(?P<month>M)F?",
        r"(?P<since_quarter>n)[-t](?P<quarter>Q)",
        r"(?P<since_quarter>Q)-(?P<quarter>n)(?=[-/]?Y)",
        r"(?<=Y)(?P<since_quarter>Q)-(?P<quarter>n)$",
        r"(?P<since_week>W)[-t](?P<week>n)",
        r"(?P<since_week>n)[-t](?P<week>W)",
        r"(?P<year>Y)MF(?P<fiscal_quarter>Q)",
        r"(?P<month>M)(?P<length>U)(?:(?P<year>Y)|$)",
        r"(?P<month>M)(?P<since_day>n)[-t](?P<day>n)(?P<year>Y)",
        r"(?P<day>n)[-/]?(?P<month>M)(?:[-/]?(?P<year>Y)|[-/'](?P<short>n)(?!M))",
        r"(?P<month>M)(?P<day>n)(?P<year>Y)",
        r"(?P<day>n)(?P<month>M)(?P<short>n)$",
        r"(?P<year>Y)(?P<month>M)(?P<day>n)(?!Y(?!M))",
        r"(?P<year>Y)(?P<month>M)(?=F)",
        r"(?P<month>M)[-/]?(?P<year>Y)",
        r"(?P<month>M)[-/'](?P<short>n)(?:(?!M)|(?=M[-/']n))",
        r"(?P<since_day>n)[-t](?P<day>n)(?P<month>M)",
        r"(?P<day>n)-?(?P<month>M)",
        r"^(?P<month>M)(?P<day_or_year>n)$",
        r"(?P<month>M)(?P<day>n)",
        r"(?P<month>M)",
        r"(?P<month>n)[-/](?P<year>Y)",
        r"(?P<year>Y)([-/])'?(?P<next>n)(?!\2n)",
        r"(?P<year>Y)/(?P<next>Y)",
        r"(?:(?<=[QH])|(?<=[QH]F))(?P<year>Y)-(?P<next>Y)(?![QH])",
        r"(?P<year>Y)",
        r"(?P<quarter>Q)(?:[-/']?(?P<short>n))?",
        r"(?P<half>H)(?:[-/']?(?P<short>n))?",
        r"(?P<third>G)",
        r"(?P<sixth>J)",
        r"(?P<week>W)",
        r"(?<=F)[-']?(?P<short>n)(?:[-/](?P<next>n))?",
        r"(?P<relative>R)",
    )
]
_SO_FAR = [(Kind.DURATION, months, "month") for months in (6, 9)]
_TO_ANYWHERE = ("a", "al", "bis", "ate")  # between two dates, in any language
_AND = ("and", "und", "et", "y", "e", "och", "og")  # "between weeks 1 and 12", "weeks 11 and 12"
_STARTS = re.compile(r"[NnMYQHGJWRU]|(?<=F)[-']")


class Habits(NamedTuple):
    """What one text leaves open and its neighbours settle."""

    day_first: bool | None = None
    year_month: bool = False  # "2011-12" is December


class Mention(NamedTuple):
    parts: Parts
    start: int
    end: int


def find_mentions(text: str, lexicon: Lexicon, habits: Habits) -> list[Mention]:
    tokens = [token for token in tokenise(text, lexicon) if token.kind is not Kind.FILLER]
    kinds = _kinds(tokens)
    found = find_codes(text, habits.day_first, lexicon.language)
    codes = [_led_up_to(Mention(*one), text, tokens, lexicon) for one in found]
    if special := [*(Mention(*one) for one in find_events(text)), *codes]:
        for mention in special:
            text = text[: mention.start] + " " * (mention.end - mention.start) + text[mention.end :]
        return sorted(special + find_mentions(text, lexicon, habits), key=lambda mention: mention.start)
    runs = [_with_fiscal_word(run, kinds) for run in _atoms(tokens, kinds, habits)]
    runs = _merged(_merged(runs, kinds, _as_one), kinds, _as_range)
    runs = [with_cues(run, tokens, kinds) for run in runs if stands_free(run, tokens, kinds, text)]
    taken = {at for run in runs for at in range(run.first, run.stop)}
    runs += [
        Run(lasting(Parts(), tokens[match.start()]), *match.span())
        for match in LENGTH_ALONE.finditer(kinds)
        if taken.isdisjoint(range(*match.span()))
    ]
    edges = ((run.parts, tokens[run.first].start, tokens[run.stop - 1].end) for run in runs)
    mentions = (Mention(parts, *widened(start, end, text, lexicon)) for parts, start, end in edges)
    return sorted(mentions, key=lambda mention: mention.start)


def _led_up_to(code: Mention, text: str, tokens: list[Token], lexicon: Lexicon) -> Mention:
    lead = next((token for token in reversed(tokens) if token.end <= code.start), None)
    start = lead.start if lead and lead.kind in (Kind.AT, Kind.OPENS) else code.start
    return Mention(code.parts, *widened(start, code.end, text, lexicon))


def _kinds(tokens: list[Token]) -> str:
    """ "Nine months" right before a year are its first nine. "Three months" could be any quarter."""
    kinds = [token.kind for token in tokens]
    for at, token in enumerate(tokens[:-1]):
        if token[:3] in _SO_FAR and kinds[at + 1] in (Kind.YEAR, Kind.FISCAL):
            kinds[at] = Kind.SO_FAR
        elif at and _links_dates(token.key, kinds[at - 1], kinds[at + 1]):
            kinds[at] = Kind.TO
    return "".join(kinds)


def _links_dates(word: str, before: Kind, after: Kind) -> bool:
    """ "Au" or "al" is "to" after a date, as in "du 1er mai au 30 juin", and otherwise "at"."""
    if word in _AND and (before, after) == (Kind.WEEK, Kind.NUMBER):
        return True
    return (word in ("au", "al") and before in "nMYNWQK") or (word in _TO_ANYWHERE and before is after is Kind.DATE)


def _atoms(tokens: list[Token], kinds: str, habits: Habits) -> list[Run]:
    runs: list[Run] = []
    for start in _STARTS.finditer(kinds):
        if runs and start.start() < runs[-1].stop:
            continue
        for form in _FORMS:
            if match := form.match(kinds, start.start()):
                fields = {name: tokens[match.start(name)] for name, kind in match.groupdict().items() if kind}
                if parts := _parts(fields, habits):
                    runs.append(Run(parts, *match.span()))
                    break
    return runs


def _parts(fields: dict[str, Token], habits: Habits) -> Parts | None:
    if token := fields.get("date"):
        date = numeric_date(token.key, habits.day_first)
        if date:
            return Parts.of_day(date)
        return Parts(year=year, event=token.key) if (year := ambiguous_year(token.key)) else None
    if token := fields.get("relative"):
        return Parts(offset=(token.value, token.unit))
    if "short" in fields and len(fields["short"].key) != 2:
        return None
    if (token := fields.get("week_word")) and token.unit != "week":
        return None
    value = {name: token.value for name, token in fields.items()}
    if "week" in value and value.get("short") in (value["week"] % 52 + 1, 52, 53):  # two weeks, or one of 52
        return None
    for name, months in (("third", 4), ("sixth", 2)):
        if name in value:
            return Parts(month=months * value[name], since=Parts(month=months * (value[name] - 1) + 1))
    if "first_year" in value:
        return _months_of_split_year(value)
    if token := fields.get("day_or_year"):  # "Mar23" is March 2023; so is "Mar 23", where days come first
        is_year = habits.day_first or (token.start == fields["month"].end and token.value not in (30, 31))
        is_year = is_year and len(token.key) == 2 and len(fields["month"].key) == _SHORT_MONTH
        value["short" if is_year else "day"] = token.value
    year = full_year(value["short"]) if "short" in value else value.get("year")
    if year and "next" in value:
        return _year_and_number(year, fields["next"], habits)
    month, day, week = value.get("month"), value.get("day"), value.get("week")
    if month is not None and not valid_date(year or LEAP_YEAR, month, value.get("day", 1)):
        return None
    if week is not None and not 1 <= week <= 53:
        return None
    parts = Parts(year=year, half=value.get("half"), quarter=value.get("quarter"), month=month, week=week, day=day)
    if "since_year" in value:
        first = Parts(year=value["since_year"], week=value["since_week"])
        return replace(parts, since=first) if _order(first) < _order(parts) else None
    if "fiscal_quarter" in value:
        return replace(parts, quarter=value["fiscal_quarter"], fiscal=True)
    if token := fields.get("length"):  # "March quarter"
        return replace(parts, duration=(3, "month")) if (token.value, token.unit) == (3, "month") else None
    return _with_start(parts, value)


def _months_of_split_year(value: dict[str, int]) -> Parts | None:
    """ "April-June 2023-24" is in 2023, and "January-March 2023-24" in 2024."""
    first, last = value["since_month"], value["month"]
    year = value["first_year"] + (first <= 3)
    is_split = (value["first_year"] + 1) % 100 == value["next"]
    return Parts(year=year + (last < first), month=last, since=Parts(year=year, month=first)) if is_split else None


def _with_start(parts: Parts, value: dict[str, int]) -> Parts | None:
    """A range that spells out only its end: "1-7 January", "1.–3. Quartal"."""
    for field in ("day", "week", "month", "quarter"):
        if (first := value.get(f"since_{field}")) is not None:
            return replace(parts, since=replace(parts, **{field: first})) if 0 < first < value[field] else None
    return parts


def _year_and_number(year: int, token: Token, habits: Habits) -> Parts | None:
    """2014-15 is a split year, 2014-03 a month, and 2018-21 a range of years."""
    if len(token.key) == 1:
        return None
    last = token.value if token.kind is Kind.YEAR else year + (token.value - year) % 100
    if 1 <= token.value <= 12 and (habits.year_month or last != year + 1):
        return Parts(year=year, month=token.value)
    return Parts(year=last, since=Parts(year=year)) if 0 < last - year <= _LONGEST_RANGE else None


def _with_fiscal_word(run: Run, kinds: str) -> Run:
    if run.parts.year and run.parts.month and not run.parts.day and re.match(r"F(?![EYn])", kinds[run.stop :]):
        return Run(replace(run.parts, duration=(1, "year")), run.first, run.stop + 1)  # named by its last month
    if run.parts.year is None or run.parts.divides_year:
        return run
    if before := re.search(r"F[-x]?$", kinds[max(run.first - 2, 0) : run.first]):
        return Run(replace(run.parts, fiscal=True), run.first - len(before[0]), run.stop)
    if re.match(r"F(?![EYn])", kinds[run.stop : run.stop + 2]):
        return Run(replace(run.parts, fiscal=True), run.first, run.stop + 1)
    return run


def _merged(runs: list[Run], kinds: str, join: Callable[[Parts, Parts, str], Parts | None]) -> list[Run]:
    merged: list[Run] = []
    for run in runs:
        if merged and (parts := join(merged[-1].parts, run.parts, kinds[merged[-1].stop : run.first])):
            merged[-1] = Run(parts, merged[-1].first, run.stop)
        else:
            merged.append(run)
    return merged


def _as_one(left: Parts, right: Parts, between: str) -> Parts | None:
    """ "Q1" and "2024" side by side, in either order."""
    if between.lstrip(Kind.OTHER) in ("E", "AE", "EA") and right.day and not (right.since or left.month):
        length: tuple[int, TimeUnit] = (1, "week") if left.week else (3 if left.quarter else 6, "month")
        return replace(right, duration=length) if left.divides_year and not left.since else None  # "Q2 ended June 30"
    if between not in ("", "-", "/", "A"):
        return None
    for part, year in ((left, right), (right, left)):
        if part.year is None and part.divides_year and year.year and not year.divides_year:
            return combine(part, year)
    return None


def _as_range(left: Parts, right: Parts, between: str) -> Parts | None:
    if not between and left.day == 1 and left.is_day and right.is_day and (right.day or 0) >= _SHORTEST_MONTH:
        between = "-"  # one over the other in a header
    if between == "/" and left == Parts(month=left.month) and (left.month or 12) < (right.month or 0):
        between = "-"  # "Oct/Dec 2018"
    if between not in ("-", "t", "tA", "tZ") or left.offset or right.offset or left.event or right.event:
        return None
    if left.since and left.month and right.month == left.month % 12 + 1 and not (left.day or left.year or right.since):
        return replace(right, since=left.since)  # "Jan-Feb-Mar"
    if left.since or right.since:  # "2003-04 to 2021-22"
        are_years = left.since and right.since and not left.divides_year and not right.divides_year
        return replace(right, since=left.since) if are_years and _order(left) < _order(right) else None
    if _grain(left) != _grain(right):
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
