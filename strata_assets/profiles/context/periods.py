"""Reads the periods of one document's headers, labels and captions."""

import datetime as dt
import re
from collections.abc import Sequence

from msgspec.structs import replace

from strata_assets.profiles.context.combining import combine
from strata_assets.profiles.context.cues import names_change
from strata_assets.profiles.context.dates import locale_order, numeric_date, proven_order, valid_date
from strata_assets.profiles.context.finding import dates_forecast, find_period, kinds_in, mentions_in, named_by_lag
from strata_assets.profiles.context.fiscal import is_of_company
from strata_assets.profiles.context.lexicon import Kind, lexicon
from strata_assets.profiles.context.mentions import Habits, Mention
from strata_assets.profiles.context.placing import Placer
from strata_assets.profiles.context.records import Found, Issue, Parts, Period
from strata_assets.profiles.context.resolving import resolve
from strata_assets.profiles.context.setting import Setting
from strata_assets.profiles.context.words import NUMERIC_DATE, keys
from strata_assets.tables.records import Context

__all__ = ["PeriodReader", "combine"]

_YEAR_MONTH = re.compile(r"\b((?:19|20)\d\d)[-/](0[1-9]|1[0-2])\b")
_THREE_MONTHS = re.compile(r"three[ -]months|quarter", re.IGNORECASE)  # in digits, they may be a loan's term
_ORDINALS = re.compile(r"(?:\d{4} )?(?:\d\d?\.\s?[-–]\s?)?\d\d?\.")  # "12." and "1.–12."


class PeriodReader:
    def __init__(self, issue: Issue) -> None:
        self.issue = issue
        self._habits = Habits(locale_order(issue.locale) if issue.day_first is None else issue.day_first)

    def find(self, text: str) -> Found:
        return find_period(text, self.issue.locale, self._habits)

    def mentions(self, text: str) -> tuple[Mention, ...]:
        return mentions_in(text, self.issue.locale, self._habits)

    def find_all(self, texts: Sequence[str]) -> list[Found]:
        """The texts of one axis, which share their notation."""
        habits = self._habits_of(texts)
        return [find_period(text, self.issue.locale, habits) for text in texts]

    def find_path(self, texts: Sequence[str]) -> tuple[Parts | None, tuple[Found, ...]]:
        """One header path, outermost first."""
        found = [self._find_level(text) for text in texts]
        self._keep_relatives_as_names(texts, found)
        for at, text in enumerate(texts):
            is_beside_year = any(one.parts and one.parts.year for other, one in enumerate(found) if other != at)
            if is_beside_year and any(dates_forecast(text, one) for one in self.mentions(text)):
                found[at] = Found(None, text)
        for at in range(len(texts) - 1):
            self._join_levels(texts, found, at)
        stated = [one.parts for one in found if one.parts]
        parts = combine(*reversed(stated))
        if parts is None:
            return None, tuple(found)
        if parts.year and not parts.month:  # "FY" over "2023"
            for at, text in enumerate(texts):
                if (joined := self.find(f"{text} {parts.year}")).is_whole and joined.parts and joined.parts.fiscal:
                    parts = replace(parts, fiscal=True)
                    found[at] = Found(found[at].parts or parts, "", True)
        if parts.is_year and is_of_company(self.issue):
            for at in (at for at, text in enumerate(texts) if _THREE_MONTHS.fullmatch(text)):
                parts = replace(parts, duration=(3, "month"))
                found[at] = Found(parts, "", True)
        if parts.is_year and (alike := next((one for one in stated if one.is_alike), None)):
            parts = replace(parts, offset=alike.offset)
        is_running = self.issue.is_weekly and any(Kind.RUNNING in kinds_in(text, self.issue.locale) for text in texts)
        if any(one.to_date for one in stated) or (is_running and parts.is_year):
            parts = replace(parts, to_date=True)
        return parts, tuple(found)

    def is_running(self, text: str) -> bool:
        """Whether it says "cumulative" or "to date"."""
        return not {Kind.RUNNING, Kind.TO_DATE}.isdisjoint(kinds_in(text, self.issue.locale))

    def counted_in(self, name: str) -> str:
        """ "day", "week", "month" or "quarter", where a column has that name."""
        found = self.find(f"{name} 2")
        if found.is_whole and found.parts and (found.parts.week or found.parts.quarter):
            return "week" if found.parts.week else "quarter"
        words = keys(name)
        meaning = lexicon(self.issue.locale).phrases.get(words[:1] if words[1:] == ("of", "month") else words)
        return meaning.unit if meaning and meaning[:2] == (Kind.UNIT, 1) else ""

    def resolve(self, parts: Parts | None) -> Period | None:
        return resolve(parts, self.issue) if parts else None

    def placer(self, context: Context, beside: Sequence[Parts] = (), corner: str = "") -> Placer:
        return Placer(Setting(self.issue, self._habits, context, beside, corner))

    def dates(self, cells: Sequence[str]) -> list[dt.date | None]:
        """A column of dates. One that could be read in two ways, with no evidence for either, is None."""
        distinct = list(dict.fromkeys(cells))
        habits = self._habits_of(distinct)
        read = {text: self._date(text.strip(), habits) for text in distinct}
        return [read[text] for text in cells]

    def _find_level(self, text: str) -> Found:
        found = self.find(f"{text} week" if self.issue.is_weekly and _ORDINALS.fullmatch(text) else text)
        own = self.issue.period_parts
        if own and own.year and not found.parts:
            return Found(None, named_by_lag(text, own, self.issue.locale, self._habits))
        return found

    def _keep_relatives_as_names(self, texts: Sequence[str], found: list[Found]) -> None:
        """Under an absolute period or a word for change, "a week ago" names the column. Over years it is a period."""
        absolute = [at for at, one in enumerate(found) if one.parts and not one.parts.offset and not one.parts.to_date]
        are_years = all((parts := found[at].parts) and parts.is_year for at in absolute)
        is_change = any(map(names_change, texts[:-1]))
        for at, one in enumerate(found):
            if is_change and one.parts and one.parts.opens and texts[at].lower().startswith("from"):
                found[at] = Found(None, texts[at])
            elif one.parts and one.parts.offset and (absolute or is_change):
                is_alike = one.parts.is_alike and are_years and (self.issue.is_weekly or at < min(absolute, default=0))
                found[at] = one if is_alike and not is_change else Found(None, texts[at])

    def _join_levels(self, texts: Sequence[str], found: list[Found], at: int) -> None:
        """A phrase broken over two rows: "Three Months" over "Ended July 31", "Fair value at" over a day."""
        upper, lower = found[at], self.find(texts[at + 1])
        if not (upper.rest or lower.rest):
            return
        joined = self.find(f"{texts[at]} {texts[at + 1]}")
        ends_in_cue = not upper.parts and upper.rest.startswith(f"{joined.rest} ") and not upper.rest[-1].isdigit()
        if joined.is_whole:
            found[at] = found[at + 1] = joined
        elif ends_in_cue and lower.is_whole and joined.parts and (joined.parts.day or joined.parts != lower.parts):
            found[at], found[at + 1] = joined, Found(joined.parts, "", True)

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
