"""Runs a checked query, and finds the printed values behind it and the reasons to doubt them."""

import math
from decimal import Decimal

from strata.asking.answer import Answer, Cell, Source
from strata.asking.guard import CheckedQuery
from strata.asking.lineage import Contribution, contributions
from strata.asking.release import Release
from strata_resources.sql_text import literal

SHOWN = 3  # examples in a note


def answer_query(release: Release, query: CheckedQuery) -> Answer:
    """The rows alone. `cite` adds where they came from."""
    release.load(query.views)
    result = release.run(query.sql, most=release.limits.rows)
    return Answer(
        status="answered",
        sql=query.sql,
        columns=result.columns,
        rows=[list(map(_plain, row)) for row in result.rows],
        truncated=result.truncated,
        notes=[f"Only the first {len(result.rows):,} rows are shown."] if result.truncated else [],
        version=release.version,
    )


def cite(release: Release, query: CheckedQuery, answer: Answer) -> Answer:
    places: set[tuple[str, int | None, str]] = set()
    for part in contributions(query.tree, release.limits.rows):
        places.update(release.fetch(f"SELECT DISTINCT document, page, table_id {_printed(release, part)}"))
        answer.notes += _conflicts(release, part)
    pages = {(document, page) for document, page, _ in places}
    answer.sources = [Source(*page) for page in sorted(pages, key=lambda page: (page[0], page[1] or 0))]
    answer.notes += _mismatches(release, {table for _, _, table in places})
    return answer


def cells_behind(release: Release, query: CheckedQuery, row: int | None, limit: int, offset: int) -> list[Cell]:
    release.load(query.views)
    parts = contributions(query.tree, release.limits.rows, row)
    cells = " UNION ALL ".join(f"SELECT {', '.join(Cell.__struct_fields__)} {_printed(release, one)}" for one in parts)
    order = "document, page, top, x0, object_type, row_id, property"
    return [Cell(*cell) for cell in release.fetch(f"FROM ({cells}) ORDER BY {order} LIMIT ? OFFSET ?", [limit, offset])]


def _printed(release: Release, part: Contribution) -> str:
    """The cells of the measures that the query names; failing any, those of the rows' other values."""
    measures = _measures(release, part)
    wanted = f"role = 'value' AND property IN ({_listed(measures)})" if measures else "role IN ('value', 'label')"
    return (
        f"FROM warehouse.provenance.cells WHERE object_type = {_listed([part.view])} AND {wanted} "
        f"AND row_id IN ({part.row_ids})"
    )


def _measures(release: Release, part: Contribution) -> list[str]:
    properties = release.views[part.view].properties
    return [one.name for one in properties if one.role == "measure" and one.name in part.columns]


def _conflicts(release: Release, part: Contribution) -> list[str]:
    views = [part.view, *filter(None, [release.views[part.view].of])]
    disputed = (
        f"FROM warehouse.catalog.conflicts WHERE object_type IN ({_listed(views)}) "
        f"AND property IN ({_listed(list(part.columns) or [''])})"
    )
    if not release.fetch(f"SELECT 1 {disputed} LIMIT 1"):
        return []
    found = release.fetch(
        "SELECT property, concat_ws(', ', row_path, period), value, rival_value, rival_document, rival_page "
        f"{disputed} AND row_id IN (SELECT split_part(id, '@', 1) FROM ({part.row_ids}) AS used(id)) ORDER BY ALL"
    )
    notes = [
        f"In conflict: {name} ({row}) stands as {value}, but {document}, page {page}, prints {rival}."
        for name, row, value, rival, document, page in found[:SHOWN]
    ]
    return notes + _more(len(found), "values are in conflict; see catalog.conflicts")


def _mismatches(release: Release, tables: set[str]) -> list[str]:
    unreconciled = release.fetch(
        "SELECT table_id, document, page, mismatches FROM warehouse.catalog.tables WHERE mismatches > 0 ORDER BY ALL"
    )
    found = [table for table in unreconciled if table[0] in tables]
    notes = [
        f"The table in {document}, page {page}, did not reconcile: {count} of its totals differ from their parts."
        for _, document, page, count in found[:SHOWN]
    ]
    return notes + _more(len(found), "tables did not reconcile; see catalog.mismatches")


def _more(count: int, what: str) -> list[str]:
    return [f"In all, {count:,} {what}."] if count > SHOWN else []


def _listed(texts: list[str]) -> str:
    return ", ".join(map(literal, texts))


def _plain(value: object) -> object:
    """Without the zeros that a column's type pads it with. JSON has no infinity."""
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else Decimal(f"{value:f}".rstrip("0"))
    return None if isinstance(value, float) and not math.isfinite(value) else value
