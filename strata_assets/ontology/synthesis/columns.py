"""The columns of a type's view: each one's property, and how a printing fills it."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import chain, groupby
from operator import attrgetter
from typing import Literal

from msgspec.structs import replace

from strata_assets.ontology.records import ObjectType, Property
from strata_assets.ontology.synthesis.drafts import (
    BASIS,
    CAPTION,
    OCCURRENCE,
    PERIOD,
    REMARKS,
    SUBJECT,
    UNIT,
    Draft,
    Field,
    Printing,
)
from strata_assets.ontology.synthesis.gathering import text_of
from strata_assets.ontology.synthesis.words import with_unit
from strata_assets.profiles.records import Additivity, Column, Value
from strata_assets.profiles.semantics import describe
from strata_assets.profiles.words import one_line

SCALES = (0, 2, 4, 6, 9, 12, 18)  # few steps, so that one more decimal seldom changes a dbt contract
CONTINUOUS = ("measurement", "currency", "percentage", "ratio")  # whole so far only by chance
BIGINT_DIGITS, DECIMAL_DIGITS = 18, 38
MOST_NAMES_DESCRIBED = 8
CAUTIOUS_FIRST: tuple[Additivity, ...] = ("none", "over_members", "additive")


def _system(name: str, data_type: str, description: str) -> Property:
    return Property(name=name, data_type=data_type, semantic_type="system", role="system", description=description)


SYSTEM = (
    _system("_row_id", "VARCHAR", "The row's lasting id, which `provenance.cells` refers to."),
    _system("_conflict", "BOOLEAN", "Whether another table prints a rival value, which is in `overflow.facts`."),
    _system("_source_document", "VARCHAR", "The earliest document that prints the row as it stands."),
    _system("_source_table", "VARCHAR", "The table in that document."),
    _system("_source_page", "INTEGER", "The page in that document, from 1."),
)
ISSUE_DATE = Property(
    name="issue_date",
    data_type="DATE",
    semantic_type="date",
    role="time",
    description="The date of the issue that printed this vintage.",
)
PERIOD_COLUMNS = (
    ("period", "label", "VARCHAR", PERIOD.description),
    ("period_year", "year", "INTEGER", "The year in which the period ends; for an open period, in which it starts."),
    ("period_length", "length", "VARCHAR", "How long the period is. Never add rows of different lengths."),
    ("period_start", "start", "DATE", "The period's first day; NULL unless the document or the settings fix it."),
    ("period_end", "end", "DATE", "The period's last day; NULL unless the document or the settings fix it."),
)


@dataclass(frozen=True, slots=True)
class Output:
    property: Property
    field: Field
    read: Callable[[Printing], object]


def outputs(draft: Draft, before: ObjectType | None, *, frozen: bool) -> list[Output]:
    """Dimensions, then time, then attributes and measures as printed. A published column stays while its field does."""
    published = {one.name: one for one in before.properties} if before else {}
    values: dict[Field, list[Value]] = {field: [] for field in draft.fields}
    held: set[Field] = set()
    for printing in draft.printings():
        held.update(printing.coordinates)
        for field, value in printing.facts.items():
            values[field].append(value)
    held.update(field for field in (CAPTION, BASIS, OCCURRENCE, UNIT, PERIOD) if field.name in published)
    held.update(field for field in REMARKS if field.name in published and not published[field.name].lineage)
    if SUBJECT.name not in published and (frozen or not _names_its_subject(draft)):
        held.discard(SUBJECT)
    found = [
        _coordinate(draft, field) for field in (SUBJECT, CAPTION, *draft.labels, BASIS, OCCURRENCE) if field in held
    ]
    if PERIOD in held:
        found += (_period_column(*column) for column in PERIOD_COLUMNS)
    found += (_remark(field) for field in REMARKS if field in held)
    for field in draft.fields:
        if field.holds_facts and values[field]:
            found += _fact_columns(field, values[field], published, shares_unit=UNIT in held)
    if UNIT in held:
        found.append(_coordinate(draft, UNIT))
    return found if draft.is_declared else _with_notes(draft, found, published, frozen=frozen)


def _with_notes(draft: Draft, columns: list[Output], published: dict[str, Property], *, frozen: bool) -> list[Output]:
    """A column of notes follows each column that has any. A printed column of that name comes first."""
    noted = (
        {
            field
            for one in draft.printings()
            for field, value in chain(one.facts.items(), one.labels.items())
            if value.note
        }
        if not frozen
        else ()
    )
    taken = {column.property.name for column in columns}
    found: list[Output] = []
    for field, own in groupby(columns, attrgetter("field")):
        found += own
        name = f"{field.name}_note"
        if name not in taken and (field in noted or (name in published and published[name].of)):
            description = f"The footnote to `{field.name}` in this row, or the words printed beside it."
            described = Property(
                name=name,
                data_type="VARCHAR",
                semantic_type="note",
                role="attribute",
                description=description,
                of=field.name,
            )
            found.append(Output(described, field, partial(_note, field)))
    return found


def _note(field: Field, printing: Printing) -> str | None:
    value = printing.facts.get(field) or printing.labels.get(field)
    return value.note if value else None


def _names_its_subject(draft: Draft) -> bool:
    """A title or file name that only stands in for the subject is no column, until there are two."""
    is_printed = any(sheet.issue.subject_from in ("printed", "correction") for sheet in draft.sheets)
    return is_printed or len({sheet.subject for sheet in draft.sheets}) > 1


def _coordinate(draft: Draft, field: Field) -> Output:
    if field.role == "label":
        texts = {str(own) for printing in draft.printings() if (own := printing.coordinates.get(field))}
        if _is_declared_integer(draft, field, texts):
            whole = _printed(field, "dimension", "BIGINT")
            return Output(whole, field, lambda one: int(str(own)) if (own := one.coordinates.get(field)) else None)
        described = _printed(field, "dimension", _text_type(field, texts))
    else:
        described = Property(
            name=field.name,
            data_type="INTEGER" if field is OCCURRENCE else "VARCHAR",
            semantic_type={SUBJECT: "organisation", UNIT: "unit", OCCURRENCE: "identifier"}.get(field, "category"),
            role="unit" if field is UNIT else "dimension",
            description=field.description,
        )
    default = 1 if field is OCCURRENCE else None
    return Output(described, field, lambda printing: printing.coordinates.get(field, default))


def _remark(field: Field) -> Output:
    data_type, kind = REMARKS[field]
    described = Property(
        name=field.name, data_type=data_type, semantic_type=kind, role="attribute", description=field.description
    )
    return Output(described, field, lambda printing: printing.coordinates.get(field))


def _is_declared_integer(draft: Draft, field: Field, texts: set[str]) -> bool:
    """Other labels stay text, since the next issue may print "11a" among them."""
    is_declared = draft.is_declared and all(c.data_type == "integer" for _, c in field.columns)
    return is_declared and all(re.fullmatch(rf"0|-?[1-9][0-9]{{0,{BIGINT_DIGITS - 1}}}", text) for text in texts)


def _period_column(name: str, attribute: str, data_type: str, description: str) -> Output:
    described = Property(name=name, data_type=data_type, semantic_type="period", role="time", description=description)
    return Output(described, PERIOD, lambda printing: getattr(printing.coordinates.get(PERIOD), attribute, None))


def _fact_columns(
    field: Field, values: list[Value], published: dict[str, Property], *, shares_unit: bool
) -> Iterator[Output]:
    def reading(part: Callable[[Value], object]) -> Callable[[Printing], object]:
        return lambda printing: part(value) if (value := printing.facts.get(field)) else None

    def companion(kind: Literal["qualifier", "limit", "unit"], data_type: str, description: str) -> Output:
        described = Property(
            name=f"{field.name}_{kind}",
            data_type=data_type,
            semantic_type=kind,
            role="unit" if kind == "unit" else "qualifier",
            description=description,
            unit=field.unit if kind == "limit" else None,
            of=field.name,
        )
        return Output(described, field, reading(_qualifier if kind == "qualifier" else attrgetter(kind)))

    if field.role == "attribute" and any(value.text is not None for value in values):
        data_type = _text_type(field, filter(None, map(text_of, values)))
        yield Output(_printed(field, "attribute", data_type), field, reading(text_of))
    else:
        is_continuous = any(column.semantic_type in CONTINUOUS for _, column in field.columns)
        data_type = _number_type((value.number for value in values), published.get(field.name), int(is_continuous))
        role: Literal["measure", "attribute"] = "measure" if field.role == "measure" else "attribute"
        yield Output(_printed(field, role, data_type), field, reading(attrgetter("number")))
    if any(needs_qualifier(field, value) for value in values) or f"{field.name}_qualifier" in published:
        yield companion("qualifier", "VARCHAR", f"What was printed in place of a plain number for `{field.name}`.")
    if any(value.limit is not None for value in values) or f"{field.name}_limit" in published:
        data_type = _number_type((value.limit for value in values), published.get(f"{field.name}_limit"))
        yield companion("limit", data_type, f"The bound printed with the qualifier of `{field.name}`: 0.5 for <0.5.")
    if (field.unit_varies and not shares_unit) or f"{field.name}_unit" in published:
        yield companion("unit", "VARCHAR", f"The unit of `{field.name}` in this row.")


def needs_qualifier(field: Field, value: Value) -> bool:
    """A dash says no more than NULL does, so dashes alone earn no column."""
    mark = _qualifier(value) if field.role == "measure" else value.qualifier
    return mark is not None and (value.limit is not None or value.number is not None or any(map(str.isalnum, mark)))


def _qualifier(value: Value) -> str | None:
    return value.qualifier or (value.text if value.number is None else None)


def _printed(field: Field, role: Literal["dimension", "measure", "attribute"], data_type: str) -> Property:
    columns = [column for _, column in field.columns]
    names = tuple(
        dict.fromkeys(name for column in columns for name in (column.printed, " / ".join(column.path)) if name)
    )
    votes = Counter(column.additivity for column in columns)
    additivity = max(CAUTIOUS_FIRST, key=lambda one: votes[one]) if role == "measure" else "none"
    return Property(
        name=field.name,
        data_type=data_type,
        semantic_type=Counter(column.semantic_type for column in columns).most_common(1)[0][0],
        role=role,
        description=_description(field, additivity),
        additivity=additivity,
        unit=field.unit,
        printed_as=names,
        match_id=field.group.key if field.group else None,
        lineage=field.lineage,
        named_by_person=bool(field.group and field.group.named_by_person),
    )


def _description(field: Field, additivity: Additivity) -> str:
    """One table's own may quote a caption that is false of the others, so it serves only if all agree."""
    columns = [column for _, column in field.columns]
    told = {column.description.rstrip(".") for column in columns} - {""}
    sentences = list(told)
    if len(told) > 1:
        name = field.name.removesuffix(with_unit("", field.unit)).replace("_", " ")
        name = next((one.printed for one in columns if one.printed.lower() == name), name.capitalize())  # "pH"
        sentences = [
            describe(replace(columns[0], path=(name,), unit=field.unit, additivity=additivity), "").rstrip(".")
        ]
    headers = dict.fromkeys(one_line(column.path[-1] if _is_part(column) else column.printed) for column in columns)
    quoted = ", ".join(f'"{header}"' for header in list(filter(None, headers))[:MOST_NAMES_DESCRIBED])
    above = {" / ".join(column.path[:-1]) for column in columns}
    under = f' under "{min(above)}"' if len(above) == 1 and min(above) else ""
    sentences.append(f"Printed as {quoted}{under}" if quoted else "Printed with no header")
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def _is_part(column: Column) -> bool:
    """Whether it is one end of a range, whose header is that of the whole."""
    return len(column.path) > 1 and one_line(column.printed) == column.path[-2]


def _text_type(field: Field, texts: Iterable[str]) -> str:
    is_date = all(column.data_type == "date" for _, column in field.columns) and all(map(_is_date, set(texts)))
    return "DATE" if is_date else "VARCHAR"


def _is_date(text: str) -> bool:
    try:
        return dt.date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _number_type(numbers: Iterable[Decimal | None], published: Property | None, fewest_places: int = 1) -> str:
    """The narrowest exact type, and never narrower than the published one."""
    distinct = {number for number in numbers if number}
    places = max((-int(number.normalize().as_tuple().exponent) for number in distinct), default=0)
    places = max(places, 0 if published else fewest_places)
    digits = max((number.adjusted() + 1 for number in distinct), default=0)
    if published and published.data_type.startswith("DECIMAL"):
        places = max(places, int(published.data_type.removesuffix(")").rpartition(",")[2]))
    scale = next((scale for scale in SCALES if scale >= places), None)
    if scale is None or digits + scale > DECIMAL_DIGITS or (published and published.data_type == "DOUBLE"):
        return "DOUBLE"
    return "BIGINT" if scale == 0 and digits <= BIGINT_DIGITS else f"DECIMAL({DECIMAL_DIGITS}, {scale})"
