"""Gives a pivot's columns their types and keys, and lines its rows up under them."""

from itertools import pairwise

from strata_assets.profiles import semantics, words
from strata_assets.profiles.measures import Measure
from strata_assets.profiles.records import Column, Row, Value
from strata_assets.profiles.tidying import Draft, Pivot


def assemble(pivot: Pivot, locale: str | None) -> tuple[list[Column], list[Row]]:
    drafts = [
        draft for draft in pivot.drafts.values() if draft.values or not pivot.table.series or pivot.table.is_listing
    ]
    placed: list[tuple[float, Column, list[Value | None]]] = []
    summaries = [draft.summary for draft in drafts]
    for field in pivot.fields:
        values = [field.values[draft.line] for draft in drafts]
        if field.column.key == "summary" and field.column.origin == "row":
            summaries = [across or down for across, down in zip(summaries, values, strict=True)]
        else:
            placed.append((field.order, field.column, values))
    for key, values in (("member", [draft.member for draft in drafts]), ("summary", summaries)):
        if present := list(filter(None, values)):
            kind = semantics.label_type("", present, False, locale)
            column = Column(
                key=key, printed="", path=(), role="label", origin="header", data_type="text", semantic_type=kind
            )
            placed.append((min((one.order for one in pivot.measures.by_key.values()), default=0) - 0.1, column, values))
    for key, measure in pivot.measures.by_key.items():
        values = [draft.values.get(key) for draft in drafts]
        if any(values):
            _type_measure(measure, values, drafts, pivot)
            if len(measure.series) == 1 and measure.column.origin in ("column", "caption"):
                series = pivot.table.series[min(measure.series)]
                if len(series.headings) == 1 and series.role != "second":
                    measure.column.printed = series.headings[0].printed or measure.column.printed
            placed.append((measure.order, measure.column, values))
        if any(arrows := [draft.arrows.get(key) for draft in drafts]):
            placed.append((measure.order + 1e-4, _arrow_column(measure.column), arrows))
    _name_parts(pivot)
    placed.sort(key=lambda one: one[0])
    columns = [column for _, column, _ in placed]
    _make_keys_unique(columns)
    for column in columns:
        column.description = semantics.describe(column, pivot.title)
        if column.origin in ("column", "row") and (note := pivot.note_on(column)):
            column.description += f" Its note says “{note}”."
    for draft, *values in zip(drafts, *(values for _, _, values in placed), strict=True):
        draft.row.values = values
    return columns, [draft.row for draft in drafts]


def _arrow_column(measure: Column) -> Column:
    return Column(
        key=f"{measure.key}_arrow",
        printed=f"{measure.printed} arrow",
        path=(*measure.path, "arrow"),
        role="attribute",
        origin="column",
        data_type="text",
        semantic_type="category",
        headers=measure.headers,
    )


def _is_of_moments(drafts: list[Draft], column: Column, is_statement: bool) -> bool:
    """Whether its values stand at dates, as balances do, and are not what happened on those days."""
    periods = {draft.row.period for draft in drafts if not draft.row.is_total}
    lengths = {period and period.length for period in periods}
    if lengths and lengths <= ({"instant", "day"} if is_statement else {"instant"}):
        return True
    days = sorted(period.end for period in periods if period and period.length == "day" and period.end)
    if is_statement or not days or words.FLOW.opens(" ".join(column.path)):
        return False
    are_far_apart = all((later - earlier).days >= 28 for earlier, later in pairwise(days))
    return are_far_apart and (column.semantic_type == "currency" or len(days) > 1)


def _type_measure(measure: Measure, values: list[Value | None], drafts: list[Draft], pivot: Pivot) -> None:
    column, audit = measure.column, pivot.numbers.audit
    present = list(filter(None, values))
    units = {value.unit for value in present if value.number is not None or value.limit is not None} or {
        value.unit for value in present
    }
    is_meant = any(stub.stated for stub in pivot.table.stubs) or any(value.source in pivot.bare for value in present)
    if len(units) == 2 and None in units and not is_meant:
        units.discard(None)  # the sign was printed on some cells only
        for value in present:
            value.unit = next(iter(units))
    numbers = (number for value in present for number in (value.number, value.limit) if number is not None)
    is_whole = all(int(number.as_tuple().exponent) >= 0 and abs(number) < 2**62 for number in numbers)
    column.unit = next(iter(units)) if len(units) == 1 else None
    for value in present if column.unit else ():
        value.unit = column.unit
    name = " ".join(column.path)
    is_bare = all(value.source in pivot.bare for value in present)
    is_rate = not pivot.is_statement and audit.not_adding == set(range(len(pivot.table.series)))
    is_rate = is_rate and not words.COUNT.within(name)
    column.semantic_type = semantics.measure_type(name, units, is_whole and not is_rate, pivot.title, is_bare=is_bare)
    column.data_type = "integer" if is_whole and column.semantic_type == "count" else "decimal"
    if pivot.is_statement:
        summed = {entry.index for found in audit.line_sums if found.holds for entry in (found.total, *found.parts)}
        adds = True if measure.lines & summed else None
    else:
        adds = False if measure.series & audit.not_adding else True if measure.series & audit.adding else None
    is_instant = not pivot.table.is_listing and _is_of_moments(drafts, column, pivot.is_statement)
    if len(units) > 1 and any(value.unit is None and value.number for value in present):
        adds = False  # counts and percentages, line by line
    if adds is None and not pivot.is_statement and pivot.lines_differ_in_unit:
        adds = False
    is_running = semantics.is_running_total(column, [one.column for one in pivot.measures.by_key.values()])
    subject = " ".join(
        [
            pivot.title,
            *(name.printed for name in pivot.table.names.values()),
            pivot.table.stubs[0].name * (not pivot.is_statement),
        ]
    )
    column.additivity = semantics.additivity(
        column, units, adds, subject, is_instant or is_running or pivot.is_annualised
    )


def _name_parts(pivot: Pivot) -> None:
    audit = pivot.numbers.audit
    keys: dict[int, str] = {}
    for key, measure in sorted(pivot.measures.by_key.items(), key=lambda pair: -pair[1].order):
        keys |= dict.fromkeys(measure.lines if pivot.is_statement else measure.series, key)
    for found in audit.line_sums if pivot.is_statement else [found for _, found in audit.column_sums]:
        total, parts = keys.get(found.total.index), [keys.get(part.index) for part in found.parts]
        if total and total not in parts and -1 not in found.signs and len(found.holds) > len(found.fails):
            pivot.measures.by_key[total].column.parts = tuple(dict.fromkeys(filter(None, parts)))


def _make_keys_unique(columns: list[Column]) -> None:
    """Measures keep their keys, which totals refer to."""
    taken = {column.key for column in columns if column.role == "measure"}
    for column in columns:
        if column.role != "measure":
            stem, number = column.key, 1
            while column.key in taken:
                number += 1
                column.key = f"{stem}_{number}"
            taken.add(column.key)
