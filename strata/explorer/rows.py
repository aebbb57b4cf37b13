"""A type's rows: filtered, sorted and paged, or as lines over time."""

from collections.abc import Iterator
from itertools import groupby
from typing import Annotated, Any

import msgspec

from strata.asking.release import Release, Result
from strata.querying import row_order
from strata_assets.ontology.records import ObjectType, Property
from strata_resources.errors import StrataError
from strata_resources.sql_text import quoted

MOST_LINES, MOST_POINTS = 8, 4000
OPERATORS = ("<=", ">=", "<>", "<", ">", "=")


class Selection(msgspec.Struct, kw_only=True):
    type: str
    filters: dict[str, str] = {}  # a column -> text that it holds; or =, <>, <, <=, >, >= and a value
    sort: str | None = None
    descending: bool = False
    offset: Annotated[int, msgspec.Meta(ge=0, le=2**40)] = 0
    limit: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 50
    measure: str | None = None  # for a chart


class NotFoundError(StrataError):
    """The catalog does not list it."""


def page_of_rows(release: Release, chosen: Selection) -> dict[str, Any]:
    source, values = _source(release, chosen)
    [(total,)] = release.fetch(f"SELECT count(*) {source}", values)
    found = release.run(f"{source} {_order(release, chosen)} LIMIT {chosen.limit} OFFSET {chosen.offset}", values)
    return {"columns": found.columns, "rows": found.rows, "total": total}


def all_rows(release: Release, chosen: Selection) -> Result:
    source, values = _source(release, chosen)
    return release.run(f"{source} {_order(release, chosen)}", values)


def lines_over_time(release: Release, chosen: Selection) -> dict[str, Any]:
    """A line for each member, unit and period length. Nothing is added up, so every point is a printed value."""
    view = _view(release, chosen)
    measure = _column(view, chosen.measure or "").name
    if view.kind == "listing" or not any(one.name == "period" for one in view.properties):
        return {"lines": [], "total": 0}
    source, values = _source(release, chosen)
    apart = [one.name for one in view.properties if _separates_lines(view, one, measure)]
    label = f"concat_ws(' · ', {', '.join(map(quoted, apart))})"
    when = "coalesce(period_end, period_start, make_date(period_year, 12, 31))"
    points = release.fetch(
        f"""WITH points AS (SELECT {label} AS line, {when} AS moment, period, {quoted(measure)}, _row_id {source}
                            AND {quoted(measure)} IS NOT NULL AND moment IS NOT NULL),
            lines AS (SELECT line, count(*) OVER () AS total FROM points GROUP BY line
                      ORDER BY count(*) DESC, line LIMIT {MOST_LINES})
            SELECT line, total, moment, period, {quoted(measure)}, _row_id FROM points JOIN lines USING (line)
            QUALIFY row_number() OVER (PARTITION BY line ORDER BY moment DESC) <= {MOST_POINTS // MOST_LINES}
            ORDER BY line, moment""",
        values,
    )
    lines = [{"name": name, "points": [one[2:] for one in own]} for name, own in groupby(points, lambda one: one[0])]
    return {"lines": lines, "total": points[0][1] if points else 0}


def _separates_lines(view: ObjectType, one: Property, measure: str) -> bool:
    is_unit = one.role == "unit" and one.of in (None, measure)
    return one.name == "period_length" or is_unit or (one.name in view.key and not one.name.startswith("period"))


def _view(release: Release, chosen: Selection) -> ObjectType:
    if chosen.type not in release.views:
        raise NotFoundError(f"There is no type {chosen.type}.")
    return release.views[chosen.type]


def _column(view: ObjectType, name: str) -> Property:
    if found := next((one for one in view.properties if one.name == name), None):
        return found
    raise NotFoundError(f"{view.name} has no column {name}.")


def _source(release: Release, chosen: Selection) -> tuple[str, list[object]]:
    view = _view(release, chosen)
    release.load([view.name])
    tests = list(_tests(view, chosen.filters))
    where = " AND ".join(["true", *(sql for sql, _ in tests)])
    return f"FROM ontology.{quoted(view.name)} WHERE {where}", [value for _, value in tests]


def _tests(view: ObjectType, filters: dict[str, str]) -> Iterator[tuple[str, str]]:
    for name, typed in filters.items():
        column = _column(view, name)
        operator, value = _split(typed)
        if not value:
            continue
        if column.role == "measure" or (operator and column.data_type != "VARCHAR"):
            cast = "DOUBLE" if column.data_type not in ("DATE", "BOOLEAN") else column.data_type
            yield f"{quoted(name)} {operator or '='} CAST(? AS {cast})", value.replace(",", "")  # as the page shows it
        elif operator:
            yield f"lower({quoted(name)}) {operator} lower(?)", value
        else:
            yield f"contains(lower({quoted(name)}::VARCHAR), lower(?))", value


def _split(typed: str) -> tuple[str, str]:
    typed = typed.strip()
    operator = next((one for one in OPERATORS if typed.startswith(one)), "")
    return operator, typed.removeprefix(operator).strip()


def _order(release: Release, chosen: Selection) -> str:
    view = _view(release, chosen)
    first = (
        [f"{quoted(_column(view, chosen.sort).name)} {'DESC' if chosen.descending else 'ASC'}"] if chosen.sort else []
    )
    return "ORDER BY " + ", ".join([*first, row_order(view)])
