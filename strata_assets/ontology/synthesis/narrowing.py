"""A laboratory may list hundreds of substances and find a few. Those that it seldom finds become rows of a second type.

As columns they would be NULL throughout, and make a view too wide to read.
"""

from collections import Counter

from msgspec.structs import replace

from strata_assets.ontology.synthesis.drafts import Draft, Field, Sheet
from strata_assets.profiles.records import Column, Profile, Row, Value
from strata_assets.profiles.words import one_line

MOST_MEASURES = 60  # a type with no more keeps them all as columns
FEWEST_MOVED = 30  # a statement's few lines of dashes are not worth a second type
SELDOM = 0.2  # the share of a measure's cells that print a number
SUFFIX = "other_measures"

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
    """The draft, and the second one if it needs it. A column whose lineage is `published` stays a column."""
    measures = [field for field in draft.fields if field.role == "measure"]
    if len(measures) <= MOST_MEASURES or draft.is_listing:
        return [draft]
    names = _distinct_names([field for field in measures if published.isdisjoint(field.lineage) and _is_seldom(field)])
    if len(names) < FEWEST_MOVED or len(names) == len(measures):
        return [draft]
    labels = {field: Field(field.name, "label", group=field.group) for field in draft.labels}
    own = [Field(MEASURE.key, "label"), Field(VALUE.key, "measure", unit_varies=True)]
    sheets = [
        _as_rows(sheet, names, labels, own) for sheet in draft.sheets if not names.keys().isdisjoint(sheet.fields)
    ]
    for sheet in draft.sheets:
        kept = [at for at, field in enumerate(sheet.fields) if field not in names]
        rows = [replace(row, values=[row.values[at] for at in kept]) for row in sheet.profile.rows]
        sheet.profile = replace(sheet.profile, columns=[sheet.profile.columns[at] for at in kept], rows=rows)
        sheet.fields = [sheet.fields[at] for at in kept]
    draft.sheets = [sheet for sheet in draft.sheets if any(field.holds_facts for field in sheet.fields)]
    remaining = set(draft.sheets)
    for label in labels:
        label.columns = [(sheet, column) for sheet, column in label.columns if sheet in remaining]
    draft.fields = [field for field in draft.fields if field not in names and field.columns]
    fields = [*(label for label in labels.values() if label.columns), *own]
    return [draft, Draft(sheets, fields, is_listing=False, beside=draft)]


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


def _as_rows(sheet: Sheet, names: dict[Field, str], labels: dict[Field, Field], own: list[Field]) -> Sheet:
    """Values keep their printed unit, which the row states."""
    profile = sheet.profile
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
    narrow_profile = replace(profile, family=f"{profile.family}_{SUFFIX}", columns=columns, rows=rows)
    turned = Sheet(narrow_profile, sheet.issue, sheet.subject, sheet.order)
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
