"""The period that a document's cover says it covers, and the date that it prints."""

import datetime as dt
import re

from msgspec.structs import replace

from strata_assets.documents.records import Cell, Span
from strata_assets.profiles.context.combining import combine, is_cut_off_date
from strata_assets.profiles.context.finding import COVERS, is_print_date
from strata_assets.profiles.context.mentions import Mention
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.context.subjects import masthead
from strata_assets.tables.records import DocumentTables, FrontMatter
from strata_assets.tables.regrouping import form_fields
from strata_assets.tables.wording import is_prose

_SHORT_LINE = 5  # words besides the period
_AS_OF = re.compile(
    r"\b(?:as (?:of|at|on|reported)|(?:daten)?stand|(?:situation|données) au|corte|datos al|dati al)\b", re.IGNORECASE
)
_ISSUED = re.compile(r"\b(?:publi|release|issued|paru|veröffentlicht|pubblicato)\w*(?: date)?\W*$", re.IGNORECASE)
_OTHER_EVENT = re.compile(
    r"\b(?:next|expected|forthcoming|onset|declared|conference call|webcast|nächste|prochaine?|próxim[ao]|prossim[ao]|"
    r"volgende|nästa|neste|næste)\b\D*$",
    re.IGNORECASE,
)
_REVISED = re.compile(
    r"(?:\w+ )?(?:adopted|approved|revised|updated|amended|aktualisiert|aggiorna\w+|mise? à jour|a[ct]+ualiza\w+)\b",
    re.IGNORECASE,
)
_OUTLOOK = re.compile(r"\bresults((?: and|[;,]) .*\b(?:guidance|outlook))", re.IGNORECASE)
_LONGEST_DELAY = 4  # years
_OPENING = 3  # paragraphs
_DATELINE = 70  # characters into the first paragraph


def first_cell(document: DocumentTables) -> Cell | None:
    return next((table.cells[0] for table in document.tables if table.cells and not form_fields(table.cells)), None)


def front_lines(front: FrontMatter) -> list[Span]:
    heads = [span for span in front.running_heads if not is_prose(span.text)]
    return [*([front.title] if front.title else []), *masthead(front), *heads]


def covered_period(document: DocumentTables, reader: PeriodReader) -> tuple[Parts | None, Span | None]:
    """The period in the title, else in the lines around it. A bare day is only the last resort."""
    front = document.front
    lines = [
        span for span in front_lines(front) if not is_under_first_table(span, document) or span in front.running_heads
    ]
    named = [(parts, span) for span in lines if (parts := _named(span.text, reader))]
    stated = [(parts, span) for parts, span in named if parts.year]
    stated = [pair for pair in stated if pair[1] is front.title or not _is_month_of_issue(*pair, stated, reader)]
    week = next((pair for pair in named if pair[0].week and not pair[0].year), None)
    if all(parts.is_day and not _AS_OF.search(span.text) for parts, span in stated):  # only days of issue
        stated = (week and _week_before_issue(*week, front, reader)) or _in_opening(front, reader) or stated
    if not stated:
        return None, None
    parts, span = max(stated, key=lambda pair: _says_coverage(pair[0], pair[1], front, reader))
    parts, span = next((pair for pair in stated if _says_better(*pair, parts, reader)), (parts, span))
    part = week or next((pair for pair in named if _lacks_only_year(*pair, front, reader)), None)
    if part and not parts.divides_year:  # its year is on a line of its own
        parts, span = combine(part[0], parts) or parts, part[1]
    return (None, None) if _dates_only_one_table(parts, document, reader) else (parts, span)


def _named(line: str, reader: PeriodReader) -> Parts | None:
    """Not the day of some other event, nor next year's outlook that a headline adds to its results."""
    own = reader.find(line[: outlook.start(1)]).parts if (outlook := _OUTLOOK.search(line)) else None
    if own and (own.year or own.quarter == 4):
        return own
    parts = reader.find(line).parts
    is_other_day = (
        parts and parts.is_day and all(_OTHER_EVENT.search(line, 0, one.start) for one in reader.mentions(line))
    )
    return None if is_other_day else parts


def _lacks_only_year(parts: Parts, span: Span, front: FrontMatter, reader: PeriodReader) -> bool:
    if parts.year or parts.day or not parts.divides_year:
        return False
    return reader.find(span.text).is_whole or (span is front.title and bool(parts.quarter))


def _is_month_of_issue(parts: Parts, span: Span, stated: list[tuple[Parts, Span]], reader: PeriodReader) -> bool:
    """ "June 2022" or "As of June 2022" beside "Results 2021", and "Revised June 2022" beside any year."""
    if parts != Parts(year=parts.year, month=parts.month) or not parts.month:
        return False
    years = [(one, line) for one, line in stated if not one.divides_year and _is_short(line, reader)]
    if _REVISED.match(span.text):
        return bool(years)
    if _AS_OF.search(span.text):
        return is_cut_off_date(parts, (one for one, _ in years))
    return reader.find(span.text).is_whole and any(one == Parts(year=(parts.year or 0) - 1) for one, _ in years)


def _week_before_issue(week: Parts, span: Span, front: FrontMatter, reader: PeriodReader) -> list[tuple[Parts, Span]]:
    if not (issued := printed_date(front, reader)):
        return []
    year, number, _ = issued.isocalendar()
    return [(replace(week, year=year - ((week.week or 0) > number + 1)), span)]


def _in_opening(front: FrontMatter, reader: PeriodReader) -> list[tuple[Parts, Span]]:
    """ "...today announced results for the quarter ended June 30, 2023", if the first paragraphs name no rival."""
    paragraphs = [span for span in front.first_page if is_prose(span.text)]
    named: dict[Parts, Span] = {}
    for span in paragraphs[:_OPENING]:
        text = " ".join(span.text.split())
        for parts, start, _ in reader.mentions(text):
            is_stretch = parts.year and parts.day and (parts.duration or parts.since) and not parts.opens
            if is_stretch and COVERS.search(text[:start].rpartition(". ")[2]):
                named.setdefault(parts, span)
    return list(named.items()) if len(named) == 1 else []


def _says_better(parts: Parts, span: Span, chosen: Parts, reader: PeriodReader) -> bool:
    """A week within the title's year or season; or a past year, where the other line is only the day of issue."""
    assert parts.year and chosen.year
    if chosen.is_day:
        return not parts.divides_year and parts.year == chosen.year - 1 and _is_short(span, reader)
    delay = _LONGEST_DELAY if parts.fiscal and reader.find(span.text).is_whole else 1  # "2021 Edition", "Tax Year 2019"
    if chosen.is_year and 0 < chosen.year - parts.year <= delay and COVERS.search(span.text):
        return not parts.divides_year or (parts.month == 12 and bool(parts.since))  # "Testing performed in 2022"
    years = range((chosen.since and chosen.since.year) or chosen.year, chosen.year + 1)
    is_part = parts.week or parts.quarter or (parts.day and (_AS_OF.search(span.text) or _is_few_days(parts)))
    return bool(is_part) and not chosen.divides_year and parts.year in years and len(years) <= 2


def _is_few_days(parts: Parts) -> bool:
    is_range = parts.since and parts.month and parts.since.month in (parts.month, parts.month - 1)
    return bool(is_range) or parts.duration == (1, "week")


def lasts_a_week(parts: Parts, reader: PeriodReader) -> bool:
    period = reader.resolve(parts)
    return period is not None and period.length == "week"


def _is_short(span: Span, reader: PeriodReader) -> bool:
    """A date in a longer line is often that of something else, such as a law."""
    return len(reader.find(span.text).rest.split()) <= _SHORT_LINE


def is_under_first_table(span: Span, document: DocumentTables) -> bool:
    corner = first_cell(document)
    return bool(corner and corner.box and span.box and corner.page == span.page and span.box[1] > corner.box[3])


def _dates_only_one_table(parts: Parts, document: DocumentTables, reader: PeriodReader) -> bool:
    """A document that opens with the first of several years' schedules is not about that year."""
    stated = [{reader.find(span.text).parts for span in table.context.caption} - {None} for table in document.tables]
    opens_with_table = bool(stated) and document.tables[0].pages[0] == document.front.cover[0].page
    return opens_with_table and parts in stated[0] and any(others and parts not in others for others in stated)


def _says_coverage(parts: Parts, span: Span, front: FrontMatter, reader: PeriodReader) -> tuple[bool, ...]:
    is_bare_day = parts.is_day
    is_more_than_year = parts.divides_year or bool(parts.since) or parts.fiscal
    in_title = span is front.title and not is_bare_day
    stands_alone = reader.find(span.text).is_whole
    is_telling = not is_bare_day and (is_more_than_year or stands_alone)
    is_as_of = bool(_AS_OF.search(span.text))
    is_aside = is_bare_day and not _is_short(span, reader) and not is_as_of
    return bool(parts.duration), in_title, is_telling, not is_aside, is_more_than_year, is_as_of


def printed_date(front: FrontMatter, reader: PeriodReader) -> dt.date | None:
    """A day that is said to be that of issue, else the first on the cover, else that of a dateline."""
    first_page = [span.text for span in front.first_page]
    lines = [span.text for span in front_lines(front)] + [text for text in first_page if not is_prose(text)]
    days = [(text, one) for text in lines for one in reader.mentions(text) if one.parts.day]
    days.sort(key=lambda pair: not _ISSUED.search(pair[0], 0, pair[1].start))
    for text in first_page:
        lead = text[:_DATELINE]
        is_capitals = re.match(r"\s*[A-Z]{3}[^a-z]*[,(–—-]", text)
        days += [(lead, one) for one in reader.mentions(lead) if is_capitals or _is_dateline(lead, one)]
    for text, mention in days:
        period = reader.resolve(mention.parts)
        if period and period.length == "day" and period.start and not _OTHER_EVENT.search(text, 0, mention.start):
            return period.start
    return None


def printed_month(front: FrontMatter, reader: PeriodReader) -> dt.date | None:
    """The last day of a month that has a line of the cover to itself, or is said to be that of the edition."""
    for line in (line for span in masthead(front) for line in span.text.splitlines()):
        for mention in reader.mentions(line):
            period = reader.resolve(mention.parts)
            if period and period.length == "month" and (reader.find(line).is_whole or is_print_date(line, mention)):
                return period.end
    return None


def _is_dateline(text: str, mention: Mention) -> bool:
    """ "Austin, Texas, October 24, 2023 - Acme today"."""
    return bool(
        re.search(r"[,–—-]\s*(?:a |le |den )?$", text[: mention.start])
        and re.match(r"\s*[–—/(-]|\.\s+[A-Z]", text[mention.end :])
    )
