"""The fingerprint that a table shares with the same table in other issues."""

from strata_assets.profiles.shapes.headings import Heading
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.units import split_unit
from strata_assets.profiles.words import slug
from strata_resources.files import digest

LONGEST_STEM = 40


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
