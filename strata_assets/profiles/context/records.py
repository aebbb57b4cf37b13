"""When and whom a fact is about."""

import datetime as dt
from typing import Literal

import msgspec

from strata_assets.documents.records import Span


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
    period_source: Span | None = None
    locale: str | None = None
    fiscal_year_end: tuple[int, int] | None = None  # month, day
