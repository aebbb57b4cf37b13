"""When and whom a fact is about."""

import datetime as dt
from typing import Literal

import msgspec

from strata_assets.documents.records import Span

type TimeUnit = Literal["day", "week", "month", "year"]
type Status = Literal["preliminary", "estimated", "revised"]


class Parts(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, cache_hash=True):
    """What one text says of a period. Texts around it may say the rest."""

    year: int | None = None
    half: int | None = None
    quarter: int | None = None
    month: int | None = None
    week: int | None = None
    day: int | None = None
    since: Parts | None = None  # where a range starts; the other fields say where it ends
    fiscal: bool = False  # a fiscal or school year, or a part of one
    duration: tuple[int, TimeUnit] | None = None  # "three months ended"
    opens: bool = False  # "with effect from"
    offset: tuple[int, TimeUnit] | None = None  # from the document's own period: "a week ago"
    event: str | None = None  # a day that the document does not fix: "12 months after commencement", "02/04/2012"
    to_date: bool = False  # from the start of its year
    ahead: int | None = None  # months on from the table's own period: "next 12 months"

    @classmethod
    def of_day(cls, day: dt.date) -> Parts:
        return cls(year=day.year, month=day.month, day=day.day)

    @property
    def is_year(self) -> bool:
        """A calendar year, and nothing else."""
        return self.year is not None and self == Parts(year=self.year)

    @property
    def is_day(self) -> bool:
        return bool(self.day and not (self.since or self.duration or self.opens or self.to_date))

    @property
    def is_alike(self) -> bool:
        """ "This week" or "same period": the table's own, in whichever year stands beside it."""
        return self.offset in ((0, "week"), (0, "month"))

    @property
    def divides_year(self) -> bool:
        return bool(self.half or self.quarter or self.month or self.week)


class Found(msgspec.Struct, frozen=True):
    parts: Parts | None
    rest: str  # the text less its periods
    is_whole: bool = False  # the text is a period and nothing else


class Period(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, cache_hash=True):
    """Normalised, so that two spellings of one period are equal."""

    label: str  # "2024", "2024-03", "2024-Q1", "2024-03-31", "FY2024", "2014-15", "12 months after commencement"
    year: int | None = None
    length: str  # "instant", "day", "week", "month", "quarter", "6 months", "9 months", "year", "open", ...
    start: dt.date | None = None  # only where the document or the settings fix it
    end: dt.date | None = None


class Issue(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A document as one issue of a series."""

    subject: str
    subject_from: Literal["printed", "title", "file", "correction"]  # title and file are stand-ins
    subject_source: Span | None = None
    title: str = ""  # less its period and numbering
    date: dt.date | None = None  # the printed one, else the end of the latest period covered
    period: Period | None = None  # what the cover says that it covers
    period_parts: Parts | None = None  # the same as printed, to complete a table's bare months
    period_source: Span | None = None
    locale: str | None = None
    fiscal_year_end: tuple[int, int] | None = None  # month, day
    day_first: bool | None = None  # the order that the document's own numeric dates prove
    is_weekly: bool = False  # its cover or a caption names one week
    closing_days: tuple[dt.date, ...] = ()  # those that a company prints, where its quarters are counted in weeks
