"""Reads the periods of one document's headers, labels and captions."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from strata_assets.documents.records import Span
from strata_assets.profiles.context.basis import without_base_years
from strata_assets.profiles.context.combining import combine, is_complete, without_offset
from strata_assets.profiles.context.dates import locale_order, numeric_date, proven_order, valid_date
from strata_assets.profiles.context.language import script_locale
from strata_assets.profiles.context.lexicon import lexicon
from strata_assets.profiles.context.mentions import Habits, Mention, find_mentions, names_change
from strata_assets.profiles.context.records import Found, Issue, Parts, Period
from strata_assets.profiles.context.resolving import relative, resolve
from strata_assets.profiles.context.words import NUMERIC_DATE, tidy
from strata_assets.tables.records import Context

__all__ = ["PeriodReader", "combine", "find_period", "mentions_in"]

type Placed = tuple[Period | None, tuple[Span, ...]]

_YEAR_MONTH = re.compile(r"\b((?:19|20)\d\d)[-/](0[1-9]|1[0-2])\b")
_PRINT_DATE = re.compile(
    r"\b(?:print(?:ed)?|generated|created|run|downloaded|retrieved|accessed|extracted|published|released?|issued|"
    r"updated|revised|amended|approved|adopted|signed|dated|copyright|gedruckt|erstellt|druckdatum|imprimé|édité|"
    r"produced|prepared|publié|veröffentlicht|publicado|pubblicato|impreso|impresso|gerado|emitido|stampato)(?:\s+(?:date|time))?\W*$|©\s*$",
    re.IGNORECASE,
)
_ABBREVIATION = re.compile(r"\s\([A-Z]{3,}-?\d\d\)")  # it shows that the year before it is part of a name
_PRINT_TIME = re.compile(r",?\s*\d\d?:\d\d(?::\d\d|\s?[ap]m\b)", re.IGNORECASE)


@lru_cache(maxsize=1 << 16)
def mentions_in(text: str, locale: str | None, habits: Habits) -> tuple[Mention, ...]:
    if (order := proven_order([text])) is not None:
        habits = habits._replace(day_first=order)
    if not (locale or "").startswith(("ja", "zh", "ko")):
        locale = script_locale(text) or locale  # a bilingual document
    return tuple(find_mentions(without_base_years(text), lexicon(locale), habits))


def is_print_date(text: str, mention: Mention) -> bool:
    """A day that says when the page was made, and not what it covers."""
    if mention.parts.since or mention.parts.duration or mention.parts.opens:
        return False
    lead = text[max(mention.start - 24, 0) : mention.start]
    if "©" in lead or re.search(r"copyright\W*$", lead, re.IGNORECASE):
        return True
    return bool(mention.parts.day and (_PRINT_DATE.search(lead) or _PRINT_TIME.match(text, mention.end)))


@lru_cache(maxsize=1 << 16)
def find_period(text: str, locale: str | None, habits: Habits) -> Found:
    mentions = mentions_in(text, locale, habits)
    if not mentions:
        return Found(None, text)
    edges = [0, *(edge for mention in mentions for edge in (mention.start, mention.end)), len(text)]
    rest = tidy(" ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))
    if not any(letter.isalnum() or letter in "%$€£¥" for letter in rest):
        rest = ""
    stated = sorted(
        (one.parts for one in mentions if not is_print_date(text, one) and not _ABBREVIATION.match(text, one.end)),
        key=_precision,
        reverse=True,
    )
    return Found(combine(*stated), rest, bool(stated) and not rest)


def _precision(parts: Parts) -> tuple[bool, ...]:
    """Of several mentions in one text, the most exact is its period."""
    dated = parts.year is not None
    return dated and bool(parts.day), bool(parts.event), dated and parts.divides_year, not parts.offset, parts.fiscal


class PeriodReader:
    def __init__(self, issue: Issue) -> None:
        self.issue = issue
        self._habits = Habits(locale_order(issue.locale) if issue.day_first is None else issue.day_first)
        self._periods: dict[Parts, Period | None] = {}
        self._placed: dict[int, tuple[Context, dict[Parts | None, Placed]]] = {}

    def find(self, text: str) -> Found:
        return find_period(text, self.issue.locale, self._habits)

    def find_all(self, texts: Sequence[str]) -> list[Found]:
        """The texts of one axis, which share their notation."""
        habits = self._habits_of(texts)
        return [find_period(text, self.issue.locale, habits) for text in texts]

    def find_path(self, texts: Sequence[str]) -> tuple[Parts | None, tuple[Found, ...]]:
        """One header path, outermost first."""
        found = [self.find(text) for text in texts]
        if any(one.parts and not one.parts.offset for one in found) or any(map(names_change, texts[:-1])):
            found = [
                Found(None, text) if one.parts and one.parts.offset else one
                for text, one in zip(texts, found, strict=True)
            ]
        for at in range(len(texts) - 1):  # a phrase broken over two rows: "Three Months" over "Ended July 31"
            lower = self.find(texts[at + 1])
            if (found[at].rest or lower.rest) and (joined := self.find(f"{texts[at]} {texts[at + 1]}")).is_whole:
                found[at] = found[at + 1] = joined
        parts = combine(*(one.parts for one in reversed(found)))
        if parts and parts.year and not parts.month:  # "Fiscal Year" over "2023"
            for at, text in enumerate(texts):
                if (joined := self.find(f"{text} {parts.year}")).is_whole and joined.parts and joined.parts.fiscal:
                    parts = replace(parts, fiscal=True)
                    found[at] = Found(found[at].parts or parts, "", True)
        return parts, tuple(found)

    def resolve(self, parts: Parts | None) -> Period | None:
        if parts is None:
            return None
        if parts not in self._periods:
            self._periods[parts] = resolve(parts, self.issue)
        return self._periods[parts]

    def place(self, parts: Parts | None, context: Context) -> Placed:
        """The period of a value whose own row and column say `parts`, and the spans that completed it."""
        _, placed = self._placed.setdefault(id(context), (context, {}))  # holding the context keeps its id unique
        if parts not in placed:
            placed[parts] = self._place(parts, context)
        return placed[parts]

    def dates(self, cells: Sequence[str]) -> list[dt.date | None]:
        """A column of dates. One that could be read in two ways, with no evidence for either, is None."""
        distinct = list(dict.fromkeys(cells))
        habits = self._habits_of(distinct)
        read = {text: self._date(text.strip(), habits) for text in distinct}
        return [read[text] for text in cells]

    def days_in(self, text: str) -> list[dt.date]:
        """The single days that a text names, print dates included."""
        named = (mention.parts for mention in mentions_in(text, self.issue.locale, self._habits))
        periods = (self.resolve(parts) for parts in named if parts.day)
        return [period.start for period in periods if period and period.start and period.length == "day"]

    def _date(self, text: str, habits: Habits) -> dt.date | None:
        if NUMERIC_DATE.fullmatch(text):
            return numeric_date(text, habits.day_first)
        found = find_period(text, self.issue.locale, habits)
        parts = found.parts
        if parts and found.is_whole and parts.year and parts.month and parts.day and not parts.since:
            return valid_date(parts.year, parts.month, parts.day)
        return None

    def _habits_of(self, texts: Sequence[str]) -> Habits:
        order = proven_order(texts)
        pairs = (match.groups() for text in texts for match in _YEAR_MONTH.finditer(text))
        year_month = any((int(year) + 1) % 100 != int(month) for year, month in pairs)
        return Habits(self._habits.day_first if order is None else order, year_month)

    def _place(self, parts: Parts | None, context: Context) -> Placed:
        if parts and parts.offset:
            own, cited = self.place(without_offset(parts), context)
            return relative(*parts.offset, own, self.issue.date), cited
        spans: list[Span] = []
        for span, far, is_close in self._around(context):
            if is_complete(parts) and not is_close:
                break
            if is_close and self._is_reported_year(parts) and far.day and (far.month, far.day) == self._own_day():
                far = replace(far, year=None)  # "2022" under "as at 30 June 2023"
            if (completed := combine(parts, far)) != parts:
                parts = completed
                spans.append(span)
        if (not is_complete(parts) or self._is_reported_year(parts)) and (period := self.issue.period):
            source = [self.issue.period_source] if self.issue.period_source else []
            if parts is None:
                return period, tuple(source)
            if (completed := combine(parts, self._cover_for(parts))) != parts:
                parts, spans = completed, spans + source
        return self.resolve(parts), tuple(spans)

    def _is_reported_year(self, parts: Parts | None) -> bool:
        """In accounts for the year ended 30 June 2023, a bare "2023" or "2022" is no calendar year."""
        cover = self.issue.period_parts
        if not (parts and cover and cover.year and cover.duration) or self.issue.fiscal_year_end in (None, (12, 31)):
            return False
        return parts in (Parts(year=cover.year), Parts(year=cover.year - 1))

    def _own_day(self) -> tuple[int | None, int | None] | None:
        cover = self.issue.period_parts
        return (cover.month, cover.day) if cover else None

    def _cover_for(self, parts: Parts) -> Parts | None:
        """A fiscal year's number does not say in which year "April 30" fell, but the day of issue does."""
        cover, issued = self.issue.period_parts, self.issue.date
        if parts.day and cover and cover.fiscal and issued and not parts.opens and not self.issue.fiscal_year_end:
            return Parts(year=issued.year, month=issued.month)
        return cover

    def _around(self, context: Context) -> Iterator[tuple[Span, Parts, bool]]:
        """Nearest first. Only a close text, the caption, may say more about a period that is already whole."""
        close = [*reversed(context.caption), *([context.unit_line] if context.unit_line else [])]
        far = [*self._lead_in(context), *reversed(context.section), *context.page_heads]
        for spans, is_close in ((close, True), (far, False)):
            stated = [(span, parts) for span in spans if (parts := self.find(span.text).parts) and not parts.offset]
            if is_close:
                stated.sort(key=lambda pair: _precision(pair[1]), reverse=True)
            yield from ((span, parts, is_close) for span, parts in stated)

    def _lead_in(self, context: Context) -> list[Span]:
        """The sentence that introduces an uncaptioned table, if it names just one period."""
        if context.caption or context.preceding is None:
            return []
        sentence = re.split(r"(?<=\w{3}[.!?])\s+(?=[A-Z])", context.preceding.text)[-1]
        named = {mention.parts for mention in mentions_in(sentence, self.issue.locale, self._habits)}
        introduces = sentence.endswith(":") or re.search(r"\b(?:following|follows|below)\b", sentence)
        is_one_period = len(named) == 1 and named.pop().year is not None
        return [replace(context.preceding, text=sentence)] if introduces and is_one_period else []
