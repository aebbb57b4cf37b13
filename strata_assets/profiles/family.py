"""A table's title, and the fingerprint that it shares with the same table in other issues."""

from strata_assets.documents.records import Span
from strata_assets.profiles import words
from strata_assets.profiles.context.basis import find_basis
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.shapes.headings import Heading, tidy_name, without_rise
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.units import split_unit
from strata_assets.profiles.words import one_line, slug, split_numbering
from strata_assets.tables.records import Context
from strata_assets.tables.wording import DIVISION_LABEL, FIGURE_LABEL, TABLE_LABEL
from strata_resources.files import digest

LONGEST_TITLE = 200  # characters
LONGEST_STEM = 40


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
        if any(map(str.isalpha, title)) and (spans is not introduction or len(title) <= LONGEST_TITLE):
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
    found = TABLE_LABEL.match(line) or DIVISION_LABEL.match(line) or FIGURE_LABEL.match(line)
    return line[found.end() :].lstrip(" .:|–—-") if found else split_numbering(line)[1]


def fingerprint(title: str, table: Table, shape: str, unit: str | None) -> str:
    """Lines come and go between issues, and so do periods, so neither is part of it."""
    names = [slug(name_of_axis(heading, table)) for at, heading in table.names.items() if table.kinds[at] != "period"]
    measures = {
        (slug(" ".join(heading.path)), (heading.stated.unit if heading.stated else None) or "")
        for series in table.series
        for heading in series.headings
        if series.role in ("", "second") or series.is_range
    }
    stem = slug(title) or "_".join(filter(None, [*names, *sorted(name for name, _ in measures)])) or "table"
    return family_name(stem, slug(title), shape, unit, names, sorted(measures))


def name_of_axis(heading: Heading, table: Table) -> str:
    """A corner that only says what the values are names no labels."""
    name = " ".join(heading.path)
    stated, rest = split_unit(name)
    if stated and table.has_named_columns:
        return rest
    is_about_values = "=100" in name.replace(" ", "") or (stated and (stated.scale or not rest or stated.unit == "%"))
    return "" if is_about_values else name


def family_name(stem: str, *features: object) -> str:
    short = stem if len(stem) <= LONGEST_STEM else stem[: LONGEST_STEM + 1].rpartition("_")[0] or stem[:LONGEST_STEM]
    return f"{short if short[0].isalpha() else f'table_{short}'}_{digest(*features)[:6]}"
