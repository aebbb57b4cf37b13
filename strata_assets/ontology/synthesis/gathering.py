"""From profiles and matches to drafts: one for each cluster, with its columns lined up."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from strata_assets.matches.records import Matches, MatchGroup, Member, Transformation
from strata_assets.ontology.synthesis.drafts import (
    BASIS,
    OCCURRENCE,
    PERIOD,
    SUBJECT,
    Coordinate,
    Draft,
    Field,
    Printing,
    Sheet,
)
from strata_assets.ontology.synthesis.failures import setting_aside, withheld
from strata_assets.ontology.synthesis.weeks import is_months, without_assumed_starts
from strata_assets.profiles.context.records import Period
from strata_assets.profiles.records import Column, DocumentProfile, Row, Value

type Memberships = dict[Member, tuple[MatchGroup, Transformation]]

UNHEADED_KEYS = ("section", "subsection", "parent", "label", "member", "summary")
START_SLACK = dt.timedelta(days=7)


def outline(documents: Sequence[DocumentProfile], matches: Matches, failed: list[Draft]) -> list[Draft]:
    """Each cluster's tables and fields. Rows come later, one draft at a time, to bound memory."""
    cluster_of = {family: min(cluster.families) for cluster in matches.clusters for family in cluster.families}
    memberships = {
        one.member: (group, one)
        for group in matches.groups
        if group.status == "confirmed"
        for one in group.transformations
    }
    in_order = sorted(
        map(without_assumed_starts, documents), key=lambda one: (one.issue.date or dt.date.max, one.document)
    )
    tables = ((document, profile) for document in in_order for profile in document.profiles if profile.rows)
    clusters: dict[str, list[Sheet]] = defaultdict(list)
    for order, (document, profile) in enumerate(tables):
        subject = matches.subjects.get(document.document, document.issue.subject)
        sheet = Sheet(profile, document.issue, subject, order)
        if original := matches.translations.get(profile.table_id):
            failed.append(withheld([sheet], f"its table prints the figures of {original} again, in other words"))
        else:
            clusters[cluster_of.get(profile.family, profile.family)].append(sheet)
    drafts = []
    for sheets in clusters.values():
        with setting_aside(sheets, failed):
            drafts.append(_draft(sheets, memberships))
    return drafts


def _draft(sheets: list[Sheet], memberships: Memberships) -> Draft:
    fields: dict[tuple[str, bool, int], Field] = {}
    slots = _unheaded_slots(sheets, memberships)
    for sheet in sheets:
        seen: Counter[tuple[str, bool]] = Counter()
        for column in sheet.profile.columns:
            if is_unheaded(column) and column.key == "position":  # siblings.py counts repeats, across tables too
                sheet.fields.append(OCCURRENCE)
                continue
            group, change = memberships[Member(sheet.profile.family, column.key)]
            # Even a forced match cannot put text into a measure, or two cells of a row into one column.
            kind = slots.get(group.key, group.key), column.role == "measure"
            seen[kind] += 1
            field = fields.setdefault((*kind, seen[kind]), Field(change.name or group.name, column.role, group=group))
            if column.role == "label":
                field.role = "label"
            field.columns.append((sheet, column))
            sheet.fields.append(field)
            if change.factor != 1:
                sheet.factors[field] = change.factor
            if change.labels:
                sheet.spellings[field] = change.labels
    for field in fields.values():
        _settle_unit(field)
        if field.group and field.group.key in slots and field.name.rstrip("_0123456789") in UNHEADED_KEYS:
            field.name = field.columns[0][1].key
    listings = sum(sheet.profile.shape == "listing" for sheet in sheets)
    return Draft(sheets, _in_printed_order(sheets), is_listing=2 * listings >= len(sheets))


def is_unheaded(column: Column) -> bool:
    return column.role == "label" and not column.printed


def _unheaded_slots(sheets: list[Sheet], memberships: Memberships) -> dict[str, str]:
    """Section rows are one column whatever they say, and so are the names of total rows: no header parts them."""
    keys: dict[str, set[str | None]] = defaultdict(set)
    for sheet in sheets:
        for column in sheet.profile.columns:
            group, _ = memberships[Member(sheet.profile.family, column.key)]
            keys[group.key].add(column.key if is_unheaded(column) and not group.named_by_person else None)
    return {group: key for group, own in keys.items() if len(own) == 1 and (key := own.pop())}


def _in_printed_order(sheets: list[Sheet]) -> list[Field]:
    """The first table's order. A later column follows the one that it was printed after."""
    followers: dict[Field | None, list[Field]] = defaultdict(list)
    placed: set[Field] = set()
    for sheet in sheets:
        printed = [field for field in sheet.fields if field is not OCCURRENCE]
        for before, field in zip([None, *printed], printed, strict=False):
            if field not in placed:
                placed.add(field)
                followers[before].append(field)
    ordered, waiting = [], followers[None][::-1]
    while waiting:
        ordered.append(waiting.pop())
        waiting += followers[ordered[-1]]
    return ordered


def _settle_unit(field: Field) -> None:
    if field.role != "measure":
        return
    units = {unit for sheet, column in field.columns for unit in _units(field, sheet, column) if unit}
    has_unitless_rows = any(
        len(own := _units(field, sheet, column)) > 1 and None in own for sheet, column in field.columns
    )
    field.unit_varies = len(units) > 1 or has_unitless_rows
    field.unit = None if field.unit_varies else min(units, default=None)


def _units(field: Field, sheet: Sheet, column: Column) -> set[str | None]:
    if field.group and field.group.unit and (column.unit or field in sheet.factors):
        return {field.group.unit}
    if column.unit:
        return {column.unit}
    at = sheet.fields.index(field)
    values = (row.values[at] for row in sheet.profile.rows)
    return {value.unit for value in values if value and (value.unit or value.number is not None)}


def gather_rows(draft: Draft) -> None:
    periods = _one_spelling(draft)
    for sheet in draft.sheets:
        sheet.printings = [_printing(sheet, row, periods) for row in sheet.profile.rows]


def _printing(sheet: Sheet, row: Row, periods: dict[tuple[str, Period], Period]) -> Printing:
    labels, facts = {}, {}
    coordinates: dict[Field, Coordinate] = {SUBJECT: sheet.subject}
    for field, column, value in zip(sheet.fields, sheet.profile.columns, row.values, strict=True):
        if value is None or field is OCCURRENCE:
            continue
        if field.role != "label":
            facts[field] = _converted(value, field, sheet, column)
        elif text := text_of(value):
            labels[field] = value
            coordinates[field] = sheet.spellings[field].get(text, text) if field in sheet.spellings else text
    if row.period:
        coordinates[PERIOD] = periods[sheet.subject, row.period]
    if row.basis:
        coordinates[BASIS] = row.basis
    return Printing(sheet, row, labels, facts, coordinates, row.is_total)


def text_of(value: Value) -> str | None:
    return value.text if value.text is not None or value.number is None else f"{value.number:f}"


def _converted(value: Value, field: Field, sheet: Sheet, column: Column) -> Value:
    if factor := sheet.factors.get(field):
        unit = field.unit or (field.group.unit if field.group else None)
        return replace(
            value, number=value.number and value.number * factor, limit=value.limit and value.limit * factor, unit=unit
        )
    if field.unit_varies and column.unit and not value.unit:
        return replace(value, unit=column.unit)
    if value.text and value.text in sheet.spellings.get(field, ()):
        return replace(value, text=sheet.spellings[field][value.text])
    return value


def _one_spelling(draft: Draft) -> dict[tuple[str, Period], Period]:
    """Spells each of a subject's periods one way: the first that gives most of its dates."""
    printed = dict.fromkeys((sheet.subject, row.period) for sheet in draft.sheets for row in sheet.profile.rows)
    periods = [(subject, period) for subject, period in printed if period]
    periods.sort(key=lambda pair: (not pair[1].end, not pair[1].start))
    by_end: dict[object, list[Period]] = defaultdict(list)
    by_label: dict[object, set[Period]] = defaultdict(set)
    spelled = {}
    for subject, period in periods:
        dated = by_label[subject, period.label, period.length]
        if period.end:
            known = by_end[subject, period.end, period.length == "instant"]
            if not (same := next((other for other in known if _is_same(other, period)), None)):
                known.append(same := period)
            dated.add(same)
            spelled[subject, period] = same
        else:  # where just one issue fixes the dates of a label, they hold for the others
            spelled[subject, period] = next(iter(dated)) if len(dated) == 1 else period
    return spelled


def _is_same(a: Period, b: Period) -> bool:
    """Of two periods that end on one day. A quarter of 13 weeks starts a few days from one of three months."""
    if a.start and b.start:
        return a.start == b.start or (a.length == b.length and abs(a.start - b.start) <= START_SLACK and is_months(a))
    return a.length == b.length
