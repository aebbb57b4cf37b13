"""A table's title, and the fingerprint that it shares with the same table in other issues."""

import re

from strata_assets.documents.records import Span
from strata_assets.profiles import words
from strata_assets.profiles.context.basis import find_basis
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.shapes.headings import tidy_name, without_rise
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.units import split_unit
from strata_assets.profiles.words import one_line, slug, split_numbering
from strata_assets.tables.records import Context
from strata_resources.files import digest

LONGEST_TITLE = 200  # characters
LONGEST_STEM = 40
_LEADING_NUMBER = re.compile(
    r"([^\W\d]+)\.? ?(?:[A-Z]{0,3}[-.]?\d+(?:[-.]\d+)*[a-z]?|[IVX]+|[A-Z])(?:[.:)]|\s+[-–—]|\s|$)[\s|–—]*"
)
_PARTS = words.Words("appendix attachment annex schedule anhang annexe anexo figure")


def find_title(
    titles: list[Span], context: Context, reader: PeriodReader, running_heads: str
) -> tuple[str, tuple[Span, ...]]:
    """The caption, else the sentence that introduces the table, else the nearest heading that names something."""
    introduction = [context.preceding] if context.preceding and context.preceding.text.endswith(":") else []
    own = [span for span in context.caption if one_line(span.text) not in running_heads]
    headings = ([heading] for heading in reversed(context.section))
    candidates = [[*own, *titles], introduction, *headings, list(context.caption)]
    for spans in candidates:
        named = [(span, name) for span in spans if (name := name_in(span.text, reader))]
        title = " ".join(dict.fromkeys(name for _, name in named))
        if title and (spans is not introduction or len(title) <= LONGEST_TITLE):
            return title[:LONGEST_TITLE], tuple(span for span, _ in named)
    return "", ()


def name_in(text: str, reader: PeriodReader) -> str:
    """A heading less its numbering, periods and units."""
    lines = [
        _without_number(one_line(line))
        for line in text[: 4 * LONGEST_TITLE].splitlines()
        if not words.UNIT.are(line.partition(":")[0])
    ]
    found = reader.find(words.plain(" ".join(lines)))
    return tidy_name(split_unit(tidy_name(without_rise(find_basis(found.rest)[1])))[1]).rstrip(".")


def _without_number(line: str) -> str:
    found = _LEADING_NUMBER.match(line)
    is_numbered = found and (words.TABLE.are(found[1]) or _PARTS.are(found[1]))
    return line[found.end() :] if found and is_numbered else split_numbering(line)[1]


def fingerprint(title: str, table: Table, shape: str, unit: str | None) -> str:
    """Lines come and go between issues, and so do periods, so neither is part of it."""
    names = [slug(name_of_axis(heading.path)) for at, heading in table.names.items() if table.kinds[at] != "period"]
    measures = {
        (slug(" ".join(heading.path)), (heading.stated.unit if heading.stated else None) or "")
        for series in table.series
        for heading in series.headings
        if series.role in ("", "second") or series.is_range
    }
    stem = slug(title) or "_".join(filter(None, [*names, *sorted(name for name, _ in measures)])) or "table"
    return family_name(stem, slug(title), shape, unit, names, sorted(measures))


def name_of_axis(path: tuple[str, ...]) -> str:
    """A corner that only states the table's unit names nothing."""
    name = " ".join(path)
    stated, rest = split_unit(name)
    return (
        "" if "=100" in name.replace(" ", "") or (stated and (stated.scale or not rest or stated.unit == "%")) else name
    )


def family_name(stem: str, *features: object) -> str:
    short = stem if len(stem) <= LONGEST_STEM else stem[: LONGEST_STEM + 1].rpartition("_")[0] or stem[:LONGEST_STEM]
    return f"{short if short[0].isalpha() else f'table_{short}'}_{digest(*features)[:6]}"
