"""Rows that are taken out of a wide type, and published beside it with a `measure`, a `value` and a `unit`.

A laboratory may list hundreds of substances and find a few. As columns, the rest would be NULL throughout, and make a
view too wide to read. The legal limits that it prints above its readings are neither readings nor totals.
"""

from collections import Counter

from msgspec.structs import replace

from strata_assets.ontology.synthesis.drafts import OCCURRENCE, Draft, Field, Sheet
from strata_assets.profiles.records import Column, Profile, Row, Value
from strata_assets.profiles.symbols import is_concentration
from strata_assets.profiles.words import LIMIT, TOTAL, one_line

MOST_MEASURES = 60  # a type with no more keeps them all as columns
FEWEST_MOVED = 30  # a statement's few lines of dashes are not worth a second type
SELDOM = 0.2  # the share of a measure's cells that print a number

MEASURE = Column(
    key="measure", printed="", path=(), role="label", origin="header", data_type="text", semantic_type="category"
)
VALUE = Column(
    key="value",
    printed="",
    path=(),
    role="measure",
    origin="column",
    data_type="decimal",
    semantic_type="measurement",
    description="The figure for this row's `measure`",
)


def narrow(draft: Draft, published: frozenset[str]) -> list[Draft]:
    """The draft, and those that it needs beside it. A column whose lineage is `published` stays a column."""
    return [draft, *filter(None, (_limits(draft), _other_measures(draft, published)))]


def _limits(draft: Draft) -> Draft | None:
    parted = {}
    for sheet in filter(_may_print_limits, draft.sheets):
        limits = [replace(row, is_total=False) for row in sheet.profile.rows if _is_limit(row)]
        if 0 < len(limits) < len(sheet.profile.rows):
            parted[sheet] = replace(sheet.profile, rows=limits)
            sheet.profile = replace(sheet.profile, rows=[row for row in sheet.profile.rows if not _is_limit(row)])
    if not parted:
        return None
    beside = _beside(draft, "limits", parted, _distinct_names([one for one in draft.fields if one.role == "measure"]))
    for label in beside.labels:
        label.name = "standard" if label.name == "summary" else label.name
    return beside


def _may_print_limits(sheet: Sheet) -> bool:
    """Among other figures than concentrations, a "Target" may be anything. Each measure needs a header to cite."""
    facts = [column for column in sheet.profile.columns if column.role != "label"]
    is_plain = all(column.role == "measure" and column.headers for column in facts) and OCCURRENCE not in sheet.fields
    return is_plain and any(is_concentration(column.unit) for column in facts)


def _is_limit(row: Row) -> bool:
    """Profiling marks it as a total, since it belongs to no sum."""
    values = [value for value in row.values if value] if row.is_total else []
    said = " ".join(value.text for value in values if value.text)
    return any(value.number for value in values) and LIMIT.within(said) and not TOTAL.within(said)


def _other_measures(draft: Draft, published: frozenset[str]) -> Draft | None:
    measures = [field for field in draft.fields if field.role == "measure"]
    if len(measures) <= MOST_MEASURES or draft.is_listing:
        return None
    names = _distinct_names([field for field in measures if published.isdisjoint(field.lineage) and _is_seldom(field)])
    if len(names) < FEWEST_MOVED or len(names) == len(measures):
        return None
    moved = {sheet: sheet.profile for sheet in draft.sheets if not names.keys().isdisjoint(sheet.fields)}
    beside = _beside(draft, "other_measures", moved, names)
    for sheet in draft.sheets:
        kept = [at for at, field in enumerate(sheet.fields) if field not in names]
        rows = [replace(row, values=[row.values[at] for at in kept]) for row in sheet.profile.rows]
        sheet.profile = replace(sheet.profile, columns=[sheet.profile.columns[at] for at in kept], rows=rows)
        sheet.fields = [sheet.fields[at] for at in kept]
    draft.sheets = [sheet for sheet in draft.sheets if any(field.holds_facts for field in sheet.fields)]
    remaining = set(draft.sheets)
    for label in draft.labels:
        label.columns = [(sheet, column) for sheet, column in label.columns if sheet in remaining]
    draft.fields = [field for field in draft.fields if field not in names and field.columns]
    return beside


def _beside(draft: Draft, suffix: str, profiles: dict[Sheet, Profile], names: dict[Field, str]) -> Draft:
    labels = {field: Field(field.name, "label", group=field.group) for field in draft.labels}
    own = [Field(MEASURE.key, "label"), Field(VALUE.key, "measure", unit_varies=True)]
    sheets = [
        _as_rows(sheet, replace(profile, family=f"{profile.family}_{suffix}"), names, labels, own)
        for sheet, profile in profiles.items()
    ]
    fields = [*(label for label in labels.values() if label.columns), *own]
    return Draft(sheets, fields, is_listing=False, beside=draft, suffix=suffix)


def _is_seldom(field: Field) -> bool:
    cells = []
    for sheet, column in field.columns:
        if not column.headers:  # nothing printed to cite for its name
            return False
        at = sheet.fields.index(field)
        cells += [value.number is not None for row in sheet.profile.rows if (value := row.values[at])]
    return sum(cells) < SELDOM * len(cells)


def _distinct_names(fields: list[Field]) -> dict[Field, str]:
    """Each one's commonest header; its column name, where two measures share a header."""
    headers = {field: Counter(one_line(c.printed) for _, c in field.columns).most_common(1)[0][0] for field in fields}
    uses = Counter(headers.values())
    return {field: header if uses[header] == 1 and header else field.name for field, header in headers.items()}


def _as_rows(
    sheet: Sheet, profile: Profile, names: dict[Field, str], labels: dict[Field, Field], own: list[Field]
) -> Sheet:
    """Values keep their printed unit, which the row states."""
    label_ats = [at for at, field in enumerate(sheet.fields) if field in labels]
    moved = [(at, profile.columns[at], names[field]) for at, field in enumerate(sheet.fields) if field in names]
    uses = Counter(one_line(column.printed) for _, column, _ in moved)
    printed = {
        at: text if (text := one_line(column.printed)) and uses[text] == 1 else name for at, column, name in moved
    }
    headers = {at: Value(_naming_cell(profile, column), text=printed[at]) for at, column, _ in moved}
    rows = [
        _row(row, label_ats, headers[at], replace(value, unit=value.unit or column.unit))
        for row in profile.rows
        for at, column, _ in moved
        if (value := row.values[at])
    ]
    columns = [*(profile.columns[at] for at in label_ats), MEASURE, VALUE]
    turned = Sheet(replace(profile, columns=columns, rows=rows), sheet.issue, sheet.subject, sheet.order)
    turned.fields = [*(labels[sheet.fields[at]] for at in label_ats), *own]
    turned.spellings = {labels[field]: spelled for field, spelled in sheet.spellings.items() if field in labels}
    turned.spellings[own[0]] = {printed[at]: name for at, _, name in moved}
    for field, column in zip(turned.fields, columns, strict=True):
        field.columns.append((turned, column))
    return turned


def _naming_cell(profile: Profile, column: Column) -> int:
    """Of the cells in a column's header, the one that prints its name and not, say, its unit."""
    name = set(column.printed.split())
    return max(column.headers, key=lambda at: len(name.intersection(profile.sources[at].text.split())))


def _row(row: Row, label_ats: list[int], header: Value, value: Value) -> Row:
    return replace(row, values=[*(row.values[at] for at in label_ats), header, value])
