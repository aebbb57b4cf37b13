"""Gives a table's values their periods: what a value's own row and column leave open, the text around it says."""

import datetime as dt
from functools import cached_property

from msgspec.structs import replace

from strata_assets.documents.records import Span
from strata_assets.profiles.context.basis import is_survey
from strata_assets.profiles.context.combining import combine, is_complete, without_offset
from strata_assets.profiles.context.events import counted_from_commencement
from strata_assets.profiles.context.fiscal import is_of_company
from strata_assets.profiles.context.records import Parts, Period, TimeUnit
from strata_assets.profiles.context.resolving import WEEKS_IN_YEAR, ahead_of, last_day, relative, resolve
from strata_assets.profiles.context.setting import AGREEMENT, Setting
from strata_assets.profiles.context.years import narrowed, year_of

type Placed = tuple[Period | None, tuple[Span, ...]]
type Completed = tuple[Parts | None, tuple[Span, ...]]


class Placer:
    """Serves one table."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self._issue = setting, setting.issue
        self._placed: dict[Parts | None, Placed] = {}

    def place(self, parts: Parts | None) -> Placed:
        """The period of a value whose own row and column say `parts`, and the spans that completed it."""
        if parts not in self._placed:
            self._placed[parts] = self._place(parts)
        return self._placed[parts]

    def is_history(self, period: Period | None) -> bool:
        """An outlook prints past periods beside those that it forecasts. A survey asks about both."""
        own, issued = self._issue.period, self._issue.date
        if own and issued == last_day(own):  # no date is printed, and the forecast may be older than that
            issued = own.start
        return bool(period and period.end and issued and period.end < issued and self._looks_both_ways)

    def _place(self, parts: Parts | None) -> Placed:
        if parts and parts.ahead:
            own, cited = self.place(None)
            return ahead_of(parts.ahead, own if own and own.length == "day" else None, self._issue.date), cited
        if parts and parts.to_date and not parts.divides_year:
            parts, cited = self._so_far(parts)
        elif parts and parts.offset:
            return self._relative(parts, parts.offset)
        else:
            if parts and self._is_last_week_so_far(parts):
                parts = replace(parts, to_date=True)
            parts, cited = self._complete(parts)
        if parts and parts.is_year and cited and AGREEMENT.search(cited[0].text):
            return None, ()  # the year of its making, and not all that it covers
        if parts and self._setting.is_schedule:
            if parts.is_day and cited and self._setting.is_dateline(cited[0]):
                return None, ()
            parts = counted_from_commencement(parts)
            parts = replace(parts, opens=True) if parts.is_day else parts
        return resolve(parts, self._issue) if parts else None, cited

    def _relative(self, parts: Parts, offset: tuple[int, TimeUnit]) -> Placed:
        base = without_offset(parts)
        if base and not (base.is_year and parts.is_alike):
            own, cited = self.place(base)
            return relative(*offset, own, self._issue.date), cited
        stated, cited = self._own() if offset[1] != "year" else self._complete(None)
        if stated and stated.week and offset[1] == "week":  # "This week", under "up to week 12"
            stated = Parts(year=stated.year, week=stated.week)
        own = resolve(stated, self._issue) if stated else None
        if base and base.year:  # "Same week, 2023"
            if stated and stated.divides_year and own and own.year:
                return relative(base.year - own.year, "year", own, None), cited
            return self.place(base)
        return relative(*offset, own, self._issue.date), cited

    def _so_far(self, parts: Parts) -> Completed:
        """A year to date ends where the table's own period does, in whichever year it names."""
        own, cited = self._own()
        is_own_calendar = is_of_company(self._issue) and not self._issue.fiscal_year_end
        if not (own and own.divides_year) or (own.day and is_own_calendar):
            quarters = (one for one in self._setting.beside if one.year and one.quarter and not one.to_date)
            own = max(quarters, key=lambda one: (one.year, one.quarter), default=own)
        if not (own and own.year and own.divides_year) or own.opens:
            return self._complete(parts) if not parts.offset else (None, ())
        years_ago = parts.offset[0] if parts.offset and parts.offset[1] == "year" else 0
        years = parts.year - own.year if parts.year else years_ago
        if (period := resolve(own, self._issue)) and period.length == "week" and period.end:
            end = period.end + dt.timedelta(weeks=WEEKS_IN_YEAR * years)
            return Parts(year=end.year, month=end.month, day=end.day, to_date=True), cited
        return replace(own, year=own.year + years, to_date=True), cited

    def _own(self) -> Completed:
        """The table's period; or the document's, where that is a part of the year that the table names."""
        own, cited = self._complete(None)
        cover = self._issue.period_parts
        if own and not own.divides_year and cover and cover.divides_year and cover.year == own.year:
            return cover, self._cover_source
        return own, cited

    def _complete(self, parts: Parts | None) -> Completed:
        spans: list[Span] = []
        if parts and parts.is_year and (part := narrowed(self._setting, parts)):
            parts, spans = part[0], [part[1]]
        for span, far, is_close in self._setting.around:
            if is_complete(parts) and not is_close:
                break
            if is_close and self._is_reported_year(parts) and far.day and (far.month, far.day) == self._own_day():
                far = replace(far, year=None)  # "2022" under "as at 30 June 2023"
            if (completed := self._combine(parts, far)) != parts:
                parts = completed
                spans.append(span)
        cover = self._issue.period_parts
        if cover and cover.divides_year and parts == Parts(year=cover.year, duration=(12, "month")):
            parts = replace(parts, year=None)  # "R12 2023" ends where the report does
        if (not is_complete(parts) or self._is_reported_year(parts)) and self._issue.period:
            completed = self._combine(parts, self._cover_for(parts)) if parts else self._cover_alone()
            if completed != parts:
                return completed, (*spans, *self._cover_source)
        return parts, tuple(spans)

    def _is_last_week_so_far(self, parts: Parts) -> bool:
        """Under "up to week 12", a table's only week names the end of the count, unless it is said to be one week."""
        if not parts.week or parts.since or parts.duration:
            return False
        if any(one.to_date or one.since or one.week not in (None, parts.week) for one in self._setting.beside):
            return False
        return any(far.to_date and far.week == parts.week for _, far, is_close in self._setting.around if is_close)

    def _combine(self, near: Parts | None, far: Parts | None) -> Parts | None:
        if near and far and near.month and not near.year and (year := year_of(self._setting, near.month, far)):
            return replace(near, year=year)
        return combine(near, far)

    def _is_reported_year(self, parts: Parts | None) -> bool:
        """In accounts for the year ended 30 June 2023, a bare "2023" or "2022" is no calendar year."""
        cover = self._issue.period_parts
        if not (parts and cover and cover.year and cover.duration) or self._issue.fiscal_year_end in (None, (12, 31)):
            return False
        return parts in (Parts(year=cover.year), Parts(year=cover.year - 1))

    def _own_day(self) -> tuple[int | None, int | None] | None:
        cover = self._issue.period_parts
        return (cover.month, cover.day) if cover else None

    def _cover_for(self, parts: Parts) -> Parts | None:
        """A fiscal year's number does not say in which year "April 30" fell, but the day of issue does."""
        cover, issued = self._issue.period_parts, self._issue.date
        if parts.day and cover and cover.fiscal and issued and not parts.opens and not self._issue.fiscal_year_end:
            return Parts(year=issued.year, month=issued.month)
        return cover

    def _cover_alone(self) -> Parts | None:
        """Among balances, a column with no date holds on the day that ends the report's period."""
        cover = self._issue.period_parts
        day = cover and replace(cover, duration=None)
        return day if day in self._setting.beside and all(one.is_day for one in self._setting.beside) else cover

    @property
    def _cover_source(self) -> tuple[Span, ...]:
        return (self._issue.period_source,) if self._issue.period_source else ()

    @cached_property
    def _looks_both_ways(self) -> bool:
        titles = (self._issue.title, *(span.text for span in self._setting.close))
        ends = (period.end for parts in self._setting.beside if (period := self.place(parts)[0]) and period.end)
        return max(ends, default=dt.date.min) > (self._issue.date or dt.date.max) and not any(map(is_survey, titles))
