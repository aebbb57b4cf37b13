"""The periods that a question names, read by the grammar that read the documents' own."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from strata.asking.language.words import stem
from strata_assets.profiles.context.basis import without_base_years
from strata_assets.profiles.context.lexicon import lexicon
from strata_assets.profiles.context.mentions import Habits, Mention, find_mentions
from strata_assets.profiles.context.records import Parts

type Reach = Literal["in", "since", "after", "before", "until"]

_REACHES: dict[str, Reach] = {"since": "since", "after": "after", "before": "before", "prior to": "before"}
_REACHES |= dict.fromkeys(("until", "till", "through", "up to"), "until")
_REACH = re.compile(rf"\b(?<!add )(?<!adds )({'|'.join(_REACHES)})\s+(?:the\s+)?$", re.IGNORECASE)
# In a caption these words lead to a point of reference, which is skipped. In a question, that is the period.
_REFERENCE = re.compile(
    r"\bchanges?(?=\s+(?:from|on)\b)|\b(?:since|over|than|before|after|prior to|vs|versus|compared (?:to|with))\b"
    r"(?=\.?\s+(?:the\s+)?(?:\d|(?-i:[A-Z])|fiscal|calendar|first|second|third|fourth|jan|feb|ma[ry]|apr|ju[nl]|aug|"
    r"sep|oct|nov|dec|q\d|fy))(?!\s+commencement)",
    re.IGNORECASE,
)
_ASKED = re.compile(r"\b(?:which|what|each|every|any|many) (?:month|quarter|week|day)s?(?= (?:of|in) )", re.IGNORECASE)
_SEVERAL_ENDED = re.compile(r"\b(?:two|three|four|[234])\s+(quarter|year)s(?=\s+end\w+.*\band\b)", re.IGNORECASE)
_EDGE_OF_YEAR = re.compile(
    r"\b(?:(first)|last|final) (two|three|four|five|six|seven|eight|nine|ten|eleven|\d\d?) (?:months|(quarters)) "
    r"(?:of|in) ((?:19|20)\d\d)\b(?![/–-])",
    re.IGNORECASE,
)
_LISTED = re.compile(r"[\s,]*(?:(?:and|or|to|versus|vs\.?)\s*)?", re.IGNORECASE)
_SPELLED_RANGE = re.compile(r"\b(?:to|through|thru|until|till)\b", re.IGNORECASE)


class When(NamedTuple):
    text: str
    parts: Parts
    reach: Reach = "in"
    last: Parts | None = None  # where a range ends
    is_calendar: bool = False


def find_times(text: str) -> list[tuple[When, int, int]]:
    """Each with its place in the text. Periods relative to today are left unread, since a KB has no today."""
    masked = _REFERENCE.sub(lambda found: "·" * len(found[0]), without_base_years(text))
    masked = _SEVERAL_ENDED.sub(lambda found: found[1].rjust(len(found[0])), masked)
    masked = _ASKED.sub(lambda found: "·" * len(found[0]), masked)
    edges = list(_edges_of_years(text))
    for _, start, end in edges:
        masked = masked[:start] + "·" * (end - start) + masked[end:]
    mentions = [
        one
        for one in find_mentions(masked, lexicon("en"), Habits())
        if one.parts.year or one.parts.divides_year or one.parts.event
    ]
    found: list[tuple[When, int, int]] = []
    for parts, start, end in _completed(mentions, text):
        when = When(text[start:end], parts, is_calendar="calendar" in text[max(start - 14, 0) : end + 10].lower())
        if parts.since and (parts.divides_year or _SPELLED_RANGE.search(when.text) or not _is_split_year(parts)):
            first = replace(parts.since, year=parts.since.year or parts.year, fiscal=parts.fiscal)
            when = when._replace(parts=first, last=replace(parts, since=None, opens=False))
        elif found and _closes_range(text, *found[-1][1:], start):
            opening, start, _ = found.pop()
            when = opening._replace(text=text[start:end], last=parts)
        elif reach := _REACH.search(text, 0, start):
            when, start = when._replace(text=text[reach.start() : end], reach=_REACHES[reach[1].lower()]), reach.start()
        found.append((when, start, end))
    return sorted([*found, *edges], key=lambda one: one[1])


def _edges_of_years(text: str) -> Iterator[tuple[When, int, int]]:
    """The first or last few months or quarters of a year, less those that reports print as a period of their own."""
    for found in _EDGE_OF_YEAR.finditer(text):
        is_first, count, is_quarters, year = found.groups()
        months = int(stem(count)) * (3 if is_quarters else 1)
        if 0 < months <= 12 and not (is_first and not is_quarters and months in (6, 9)):
            first, last = (1, months) if is_first else (13 - months, 12)
            when = When(found[0], Parts(year=int(year), month=first), last=Parts(year=int(year), month=last))
            yield when, *found.span()


def _is_split_year(parts: Parts) -> bool:
    return bool(parts.year and parts.since and parts.since.year == parts.year - 1)


def _closes_range(text: str, first: int, stop: int, start: int) -> bool:
    link = text[stop:start].strip().lower()
    return link in ("to", "through", "until") or (link == "and" and text[:first].lower().rstrip().endswith("between"))


def _completed(mentions: list[Mention], text: str) -> list[Mention]:
    """In "the quarters ended April 30 and July 31, 2023", each date lends the other what it lacks."""
    listed = [
        at for at in range(len(mentions) - 1) if _LISTED.fullmatch(text, mentions[at].end, mentions[at + 1].start)
    ]
    for at in reversed(listed):
        this, following = mentions[at].parts, mentions[at + 1].parts
        if this.year is None and this.divides_year:
            mentions[at] = mentions[at]._replace(parts=replace(this, year=following.year, fiscal=following.fiscal))
    for at in listed:
        before, this = mentions[at].parts, mentions[at + 1].parts
        if before.duration and not this.divides_year:
            this = replace(before, year=this.year)
        elif before.duration and not this.duration:
            this = replace(this, duration=before.duration)
        mentions[at + 1] = mentions[at + 1]._replace(parts=replace(this, fiscal=this.fiscal or before.fiscal))
    return mentions
