"""Gives a table's values their periods: what a value's own row and column leave open, the text around it says."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from msgspec.structs import replace

from strata_assets.documents.records import Span
from strata_assets.profiles.context.basis import context_basis, is_survey
from strata_assets.profiles.context.combining import combine, is_complete, is_cut_off_date, without_offset
from strata_assets.profiles.context.dates import valid_date
from strata_assets.profiles.context.events import counted_from_commencement
from strata_assets.profiles.context.finding import find_period, kinds_in, mentions_in, precision
from strata_assets.profiles.context.fiscal import is_of_company
from strata_assets.profiles.context.lexicon import Kind
from strata_assets.profiles.context.mentions import Habits
from strata_assets.profiles.context.records import Issue, Parts, Period, TimeUnit
from strata_assets.profiles.context.resolving import WEEKS_IN_YEAR, last_day, relative, resolve
from strata_assets.tables.records import Context
from strata_assets.tables.wording import introduces, last_sentence

type Placed = tuple[Period | None, tuple[Span, ...]]
type Completed = tuple[Parts | None, tuple[Span, ...]]

_AGREEMENT = re.compile(r"\b(?:enterprise|collective|bargaining|certified) agreement", re.IGNORECASE)
_BALANCE = re.compile(
    r"\bbalan(?:ce sheet|ço|s)|financial position|\b(?:konzern)?bilanz?\b|stato patrimoniale", re.IGNORECASE
)
_STEPS = re.compile(r"\W*(?:steps?|pay points?|stufe|échelon|trede)\b", re.IGNORECASE)
# Under these words, a bare day is the one from which the amounts apply.
_SCHEDULE = re.compile(
    r"\b(?:(?:salary|wage|pay|compensation|fee) (?:schedule|scale|grid|guide|spine)|rates of pay|"
    rf"{_AGREEMENT.pattern}|(?:entgelt|gehalts|lohn|besoldungs)ta(?:belle|fel)|"
    r"(?:tarif|kollektiv)vertrag|(?:grille|échelle)s? (?:des? )?(?:salai?r|indiciaire|traitement)|"
    r"convention collective|"
    r"tab(?:la|ela)s? salaria|convenio colectivo|tabell[ae] retributiv|minimi tabellari|(?:salaris|loon)(?:scha|tabel)|"
    r"lönetabell|lønnstabell|løntabel|launatafla|palkkataulukko)",
    re.IGNORECASE,
)


class Placer:
    """Serves one table. `beside` is what its headers and rows say of periods, in printed order."""

    def __init__(self, issue: Issue, habits: Habits, context: Context, beside: Sequence[Parts], corner: str) -> None:
        self._corner = corner
        self._issue, self._habits, self._context, self._beside = issue, habits, context, beside
        self._close = [*reversed(context.caption), *([context.unit_line] if context.unit_line else [])]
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
        if parts and parts.to_date and not parts.divides_year:
            parts, cited = self._so_far(parts)
        elif parts and parts.offset:
            return self._relative(parts, parts.offset)
        else:
            parts, cited = self._complete(parts)
        if parts and parts.is_year and cited and _AGREEMENT.search(cited[0].text):
            return None, ()  # the year of its making, and not all that it covers
        if parts and self._is_schedule:
            parts = counted_from_commencement(parts)
            parts = replace(parts, opens=True) if parts.is_day else parts
        return resolve(parts, self._issue) if parts else None, cited

    def _relative(self, parts: Parts, offset: tuple[int, TimeUnit]) -> Placed:
        base = without_offset(parts)
        if base and not (base.is_year and parts.is_alike):
            own, cited = self.place(base)
            return relative(*offset, own, self._issue.date), cited
        stated, cited = self._own() if offset[1] != "year" else self._complete(None)
        own = resolve(stated, self._issue) if stated else None
        if base and base.year:  # "Same week, 2023"
            if stated and stated.divides_year and own and own.year:
                return relative(base.year - own.year, "year", own, None), cited
            return self.place(base)
        return relative(*offset, own, self._issue.date), cited

    def _so_far(self, parts: Parts) -> Completed:
        """A year to date ends where the table's own period does, in whichever year it names."""
        own, cited = self._own()
        if not (own and own.divides_year) or (
            own.day and is_of_company(self._issue) and not self._issue.fiscal_year_end
        ):
            quarters = (one for one in self._beside if one.year and one.quarter and not one.to_date)
            own = max(quarters, key=lambda one: (one.year, one.quarter), default=own)
        if not (own and own.year and own.divides_year) or own.opens:
            return self._complete(parts) if not parts.offset else (None, ())
        years = parts.year - own.year if parts.year else parts.offset[0] if parts.offset else 0
        if parts.offset and parts.offset[1] != "year":
            years = 0
        is_week = own.duration == (1, "week") or bool(own.since and own.day)
        if is_week and own.month and own.day and (end := valid_date(own.year, own.month, own.day)):
            end += dt.timedelta(weeks=WEEKS_IN_YEAR * years)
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
        if parts and parts.is_year and (narrowed := self._narrowed(parts)):
            parts, spans = narrowed[0], [narrowed[1]]
        for span, far, is_close in self._around:
            if is_complete(parts) and not is_close:
                break
            if is_close and self._is_reported_year(parts) and far.day and (far.month, far.day) == self._own_day():
                far = replace(far, year=None)  # "2022" under "as at 30 June 2023"
            if (completed := self._combine(parts, far)) != parts:
                parts = completed
                spans.append(span)
        if (not is_complete(parts) or self._is_reported_year(parts)) and self._issue.period:
            completed = self._combine(parts, self._cover_for(parts)) if parts else self._cover_alone()
            if completed != parts:
                return completed, (*spans, *self._cover_source)
        return parts, tuple(spans)

    def _combine(self, near: Parts | None, far: Parts | None) -> Parts | None:
        if near and far and near.month and not near.year and (year := self._year_of(near.month, far)):
            return replace(near, year=year)
        return combine(near, far)

    def _year_of(self, month: int, far: Parts) -> int | None:
        """Months look back from a report's own, and ahead in a forecast. The order of the table's months overrules."""
        months = self._months
        falls = [later for earlier, later in pairwise(months) if later < earlier]
        if not far.year or far.duration:
            return None
        if not far.divides_year:  # October to September of a fiscal year, which Japan names by its start
            is_split = far.since.year == far.year - 1 if far.since else far.fiscal and self._issue.locale != "ja"
            return far.year - (month >= months[0]) if is_split and falls == [1] and months[0] > months[-1] else None
        if not far.month or far.since:
            return None
        last = months[-1] if len(months) > 1 and not falls else month
        if self._is_forecast:
            return far.year + (last < far.month)
        return far.year - (last > far.month) if len(months) > 2 and not far.opens else None

    def _narrowed(self, year: Parts) -> tuple[Parts, Span] | None:
        """Bare years are fiscal ones, or the same part of each year, where the caption says so."""
        years = {one.year or 0 for one in (year, *self._beside) if one.is_year}
        for span in self._close:
            mentions = mentions_in(span.text, self._issue.locale, self._habits)
            named = [one.parts for one in mentions]
            shared = [  # "on 31 December 2018-2023", "January to June 2022 and 2023"
                one.parts
                for one, then in pairwise(mentions)
                if then.parts.is_year
                and then.start - one.end <= len(" and ")
                and (one.parts.day or _is_part(one.parts))
            ]
            shared += [far for far in named if _is_part(far) and far.year == max(years) and self._compares_parts]
            shared += [far for far in named if far.divides_year and not far.year and len(named) > 1]
            shared += [far for far in named if far.is_day and far.year == max(years) and _BALANCE.search(span.text)]
            for far in shared:
                return _in_year(far, year), span
            is_split = any(far.since and far.since.year == (far.year or 0) - 1 for far in named)
            says_fiscal = any(far.fiscal for far in named) or Kind.FISCAL in kinds_in(span.text, self._issue.locale)
            if says_fiscal and not is_split and not any(far.month or far.duration for far in named):
                return replace(year, fiscal=True), span
        return self._as_on_cover(year, max(years))

    def _as_on_cover(self, year: Parts, last: int) -> tuple[Parts, Span] | None:
        """In a company's report on the first half of 2023, "2023" is no whole year."""
        cover, source = self._issue.period_parts, self._issue.period_source
        if not (cover and source and cover.year == last and is_of_company(self._issue) and self._compares_parts):
            return None
        if any(parts.divides_year or parts.duration for _, parts, is_close in self._around if is_close):
            return None
        is_interim = (cover.half == 1 or cover.since) and _is_part(cover) and year.year in (last, last - 1)
        return (_in_year(cover, year), source) if is_interim else None

    @property
    def _compares_parts(self) -> bool:
        """Under "January to June 2023", the last of the years cannot be whole, and the others are there to match it."""
        return not self._is_forecast and not any(one.divides_year for one in self._beside)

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
        return day if day in self._beside and all(one.is_day for one in self._beside) else cover

    @property
    def _cover_source(self) -> tuple[Span, ...]:
        return (self._issue.period_source,) if self._issue.period_source else ()

    @cached_property
    def _is_forecast(self) -> bool:
        return "forecast" in (context_basis(self._context)[0] or "")

    @cached_property
    def _looks_both_ways(self) -> bool:
        titles = (self._issue.title, *(span.text for span in self._close))
        ends = (period.end for parts in self._beside if (period := self.place(parts)[0]) and period.end)
        return max(ends, default=dt.date.min) > (self._issue.date or dt.date.max) and not any(map(is_survey, titles))

    @cached_property
    def _is_schedule(self) -> bool:
        context = self._context
        spans = (*context.caption, *context.section, *context.page_heads, *filter(None, [context.title]))
        opens = any((one.opens and one.month) or "commencement" in (one.event or "") for one in self._beside)
        return opens or bool(_STEPS.match(self._corner)) or any(_SCHEDULE.search(span.text) for span in spans)

    @cached_property
    def _months(self) -> list[int]:
        return [one.month for one in self._beside if one.month and not one.year]

    @cached_property
    def _around(self) -> list[tuple[Span, Parts, bool]]:
        """Nearest first. Only a close text, the caption, may say more about a period that is already whole."""
        far = [*self._lead_in(), *reversed(self._context.section)]
        if not ((cover := self._issue.period_parts) and cover.day and cover.duration):  # which no running head betters
            far += self._context.page_heads
        close = sorted(self._stated(self._close), key=lambda pair: precision(pair[1]), reverse=True)
        close = [pair for pair in close if not is_cut_off_date(pair[1], (parts for _, parts in close))]
        return [*((*pair, True) for pair in close), *((*pair, False) for pair in self._stated(far))]

    def _stated(self, spans: list[Span]) -> Iterator[tuple[Span, Parts]]:
        for span in spans:
            parts = find_period(span.text, self._issue.locale, self._habits).parts
            if parts and not parts.offset:
                yield span, parts

    def _lead_in(self) -> list[Span]:
        """The sentence that introduces an uncaptioned table, if it names just one period."""
        preceding = self._context.preceding
        if self._context.caption or preceding is None:
            return []
        sentence = last_sentence(preceding.text)
        named = {mention.parts for mention in mentions_in(sentence, self._issue.locale, self._habits)}
        is_one_period = len(named) == 1 and named.pop().year is not None
        return [replace(preceding, text=sentence)] if introduces(sentence) and is_one_period else []


def _in_year(part: Parts, year: Parts) -> Parts:
    return replace(part, year=year.year, since=part.since and replace(part.since, year=None))


def _is_part(parts: Parts) -> bool:
    """A stretch that ends before its year does. A lone month or day may only be the date of issue."""
    if parts.duration or (parts.since and parts.since.year not in (None, parts.year)):
        return False
    return bool(parts.week or parts.half == 1 or parts.quarter in (1, 2, 3) or (parts.since and parts.month != 12))
