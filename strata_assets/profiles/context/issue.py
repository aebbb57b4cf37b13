"""Reads what a document says about itself: its subject, period, date and language."""

import datetime as dt
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from babel import Locale, UnknownLocaleError

from strata_assets.documents.records import Span
from strata_assets.profiles.context.basis import find_basis, without_vintage
from strata_assets.profiles.context.cover import (
    covered_period,
    first_cell,
    front_lines,
    is_under_first_table,
    lasts_a_week,
    printed_date,
    printed_month,
)
from strata_assets.profiles.context.dates import proven_order, written_order
from strata_assets.profiles.context.fiscal import (
    closing_days,
    compares_with_december,
    counts_from_january,
    is_of_company,
    printed_year_end,
    quarter_year_end,
)
from strata_assets.profiles.context.language import detect_locale
from strata_assets.profiles.context.particulars import without_particulars
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.context.records import Issue, Parts, Period
from strata_assets.profiles.context.resolving import last_day
from strata_assets.profiles.context.subjects import masthead, printed_subject
from strata_assets.profiles.context.words import tidy
from strata_assets.tables.records import DocumentTables, FrontMatter
from strata_assets.tables.wording import DIVISION_LABEL, TABLE_LABEL, has_words, is_prose, squash
from strata_resources.errors import StrataError

_SAMPLED_CELLS = 300  # of each table
_CONCENTRATION = re.compile(r"\b[mµμu]g/(?:[lL]|m[3³])\b")
_YEAR = re.compile(r"\d{4}")
# What comes and goes around a title: a page or table number, a footnote mark, "Your".
_ORNAMENT = re.compile(r"^(?:\d+(?:\.\d+)*\.?\s[\s•·|]*|(?:your|our|the)\s)|[\s•·|]+\d*$|[\s*†]+$", re.IGNORECASE)
_NUMBERING = re.compile(
    r"(?:(?:\b(?:no|nr|n[º°]|vol|volume|issue)\.?|#)\s*\d+(?:/\d+)?[\s,|]*)+$|(?<!covid)[–—-]\s*\d+\s*$|\s\d+$",
    re.IGNORECASE,
)


def read_issue(
    document: DocumentTables,
    subject: str | None = None,
    period: str | None = None,
    locale: str | None = None,
    fiscal_year_end: tuple[int, int] | None = None,
) -> Issue:
    """The other arguments are a user's corrections, which win over what is printed."""
    front = document.front
    opening = [span.text for span in (*front.cover, *front.running_heads)]
    cells = [cell.text for table in document.tables for cell in table.cells[:_SAMPLED_CELLS]]
    captions = [span.text for table in document.tables for span in table.context.caption]
    texts = [*opening, front.prose, *captions, *cells]
    issue = Issue(subject="", subject_from="file")
    issue.locale = _known_locale(locale) if locale else detect_locale(" ".join(texts))
    issue.day_first = proven_order(texts)
    if issue.day_first is None and issue.locale in ("en", None):
        issue.day_first = written_order(texts)
    reader = PeriodReader(issue)
    head = _dated_head(front, reader)
    issue.title = _title(head or front.title, front, reader)
    _name_subject(issue, document, subject, head)
    issue.period_parts, issue.period_source = (
        (_stated(period, reader), None) if period else covered_period(document, reader)
    )
    dated = filter(None, (issue.period_parts, *(reader.find(text).parts for text in captions)))
    issue.is_weekly = any(one.week or lasts_a_week(one, reader) for one in dated)
    issue.fiscal_year_end = fiscal_year_end or _year_end(document, issue, reader)
    if is_of_company(issue) and not fiscal_year_end:
        issue.closing_days = _closing_days(document, reader)
    issue.period = reader.resolve(issue.period_parts)
    issue.date = (
        printed_date(front, reader) or printed_month(front, reader) or _latest_day(document, issue.period, reader)
    )
    return issue


def same_issue(a: Issue, b: Issue) -> bool:
    """Whether one file is a corrected copy of the other. In doubt it is not, since that loses nothing."""
    if a.date is None:
        return False
    one, other = ((squash(x.subject), squash(x.title), x.period, x.date) for x in (a, b))
    return one == other


def _known_locale(name: str) -> str:
    try:
        return str(Locale.parse(name.strip().replace("-", "_")))
    except (ValueError, UnknownLocaleError) as error:
        raise StrataError(f"The locale {name!r} is unknown. Write one such as de, pt_BR or en_AU.") from error


def _stated(period: str, reader: PeriodReader) -> Parts:
    found = reader.find(period)
    if found.parts is None or found.parts.year is None or not found.is_whole:
        raise StrataError(f"The period {period!r} was not understood. Write one such as 2024, 2024-03 or Q1 FY2024.")
    return found.parts


def _dated_head(front: FrontMatter, reader: PeriodReader) -> Span | None:
    """Where the largest words name no year, as a slogan does not, a running head that names one is the title."""
    if front.title and _YEAR.search(front.title.text):
        return None
    for span in front.running_heads:
        found = reader.find(span.text)
        is_year = found.parts and found.parts.year and not found.parts.day
        if is_year and not is_prose(span.text) and len(re.findall(r"[^\W\d_]{3,}", found.rest)) > 1:
            return span
    return None


def _title(title: Span | None, front: FrontMatter, reader: PeriodReader) -> str:
    """The first line that says more than a period and a number."""
    for span in [*([title] if title else []), *masthead(front)]:
        text = " ".join(span.text.split())
        if label := TABLE_LABEL.match(text) or DIVISION_LABEL.match(text):
            text = re.sub(r"^\S*(?: \(Part \w+\))?", "", text[label.end() :])
        text = tidy(_ORNAMENT.sub("", _NUMBERING.sub("", tidy(reader.find(without_particulars(text)).rest))))
        if has_words(text):
            return text if find_basis(text)[0] else without_vintage(text)
    return ""


def _name_subject(issue: Issue, document: DocumentTables, corrected: str | None, head: Span | None) -> None:
    title = head or document.front.title
    if corrected:
        issue.subject, issue.subject_from = corrected, "correction"
    elif printed := printed_subject(document):
        issue.subject, issue.subject_source = printed
        issue.subject_from = "printed"
    elif issue.title and title and (head or not _is_excerpt(title, document)):
        issue.subject, issue.subject_from, issue.subject_source = issue.title, "title", title
    else:
        issue.subject = PurePosixPath(document.document).stem.removesuffix("_content_list")


def _year_end(document: DocumentTables, issue: Issue, reader: PeriodReader) -> tuple[int, int] | None:
    if issue.locale == "ja":  # its fiscal years are named by their start
        return None
    texts: list[str] = []
    for table in document.tables:
        texts += [span.text for span in table.context.caption]
        texts += [cell.text for cell in table.cells[:_SAMPLED_CELLS] if cell.row < table.header_rows]
    in_tables = [reader.find(text).parts for text in texts]
    in_front = [reader.find(span.text).parts for span in front_lines(document.front)]
    is_company = is_of_company(issue)
    if year_end := printed_year_end([*in_front, *in_tables], is_company):
        return year_end
    issued = printed_date(document.front, reader)
    if not is_company:
        return None
    cells = (cell.text for table in document.tables for cell in table.cells[:_SAMPLED_CELLS])
    if not (issue.period_parts and issue.period_parts.fiscal) and any(map(_CONCENTRATION.search, cells)):
        return 12, 31  # a utility's samples follow the calendar, whatever its accounts do
    if year_end := quarter_year_end(issue.period_parts, in_tables, issued):
        return year_end
    return (12, 31) if compares_with_december(in_tables) or counts_from_january([*in_front, *in_tables]) else None


def _closing_days(document: DocumentTables, reader: PeriodReader) -> tuple[dt.date, ...]:
    cells = [(cell, table) for table in document.tables for cell in table.cells[:_SAMPLED_CELLS]]
    headers = (reader.find(cell.text).parts for cell, table in cells if cell.row < table.header_rows)
    labels = (reader.find(cell.text).parts for cell, _ in cells if cell.column == 0 and _YEAR.search(cell.text))
    return closing_days(headers, labels)


def _is_excerpt(title: Span, document: DocumentTables) -> bool:
    """Pages cut from a longer document have no title, only whatever heading is largest."""
    is_heading = bool(DIVISION_LABEL.match(title.text))
    return is_heading or is_under_first_table(title, document) or _tops_first_header(title, document)


def _tops_first_header(span: Span, document: DocumentTables) -> bool:
    """A line right over the table's first cell, and neither taller nor wider, is the top of that cell's text."""
    corner = first_cell(document)
    if not (corner and corner.box and span.box and corner.page == span.page):
        return False
    (left, top, right, bottom), (x0, y0, x1, y1) = span.box, corner.box
    return x0 <= left and right <= x1 and bottom - top <= y1 - y0 and abs(y0 - bottom) < (bottom - top) / 2


def _latest_day(document: DocumentTables, period: Period | None, reader: PeriodReader) -> dt.date | None:
    if period and not period.end and is_of_company(reader.issue) and period.year:  # its own year may end at any time
        days = (one.end for one in _table_periods(document, reader) if one.length in ("day", "quarter") and one.end)
        if day := max((day for day in days if abs(day.year - period.year) <= 1), default=None):
            return day
    periods = [period] if period else _table_periods(document, reader)
    return max(filter(None, map(last_day, periods)), default=None)


def _table_periods(document: DocumentTables, reader: PeriodReader) -> Iterator[Period]:
    for table in document.tables:
        labels = [cell.text for cell in table.cells if cell.row < table.header_rows or cell.column == 0]
        found = reader.find_all(labels[:_SAMPLED_CELLS] + labels[-_SAMPLED_CELLS:])
        placer = reader.placer(table.context)
        for parts in (None, *(one.parts for one in found if one.is_whole)):
            if period := placer.place(parts)[0]:
                yield period
