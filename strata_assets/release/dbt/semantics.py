"""Semantic models and metrics that obey how each measure adds."""

import re
from collections.abc import Iterator

from strata_assets.ontology.records import LinkType, ObjectType, Property
from strata_assets.ontology.versions.records import Slice, Version
from strata_assets.ontology.versions.views import measures, slicing_columns
from strata_assets.release.dbt.text import Yaml, column, nonempty, prose, sql_text, yaml_file
from strata_resources.files import digest

TIME = "reported_on"
RESERVED = {
    TIME, "metric_time", "nanosecond", "microsecond", "millisecond", "second", "minute", "hour", "day", "week", "month",
    "quarter", "year", "and", "as", "create", "distinct", "for", "from", "full", "having", "in", "inner", "into", "is",
    "join", "left", "like", "natural", "not", "null", "on", "or", "right", "select", "union", "using", "where", "with",
}  # fmt: skip
"""Names that MetricFlow refuses."""
VALID = re.compile(r"[a-z](?:_?[a-z0-9])+")
LONGEST_NAME = 200  # dbt refuses a metric's name past 250


class Names:
    """MetricFlow has one namespace for the dimensions, entities and metrics of all models."""

    def __init__(self) -> None:
        self._owners: dict[str, object] = {}

    def claim(self, wanted: str, owner: object) -> str:
        """The same name for the same owner. A clash is settled by a hash, so that other names do not shift."""
        name = "_".join(re.findall("[a-z0-9]+", wanted.lower()))[:LONGEST_NAME].rstrip("_")
        if name in RESERVED or not VALID.fullmatch(name):
            name = f"printed_{name}".rstrip("_")
        if self._owners.setdefault(name, owner) != owner:
            name = f"{name}_{digest(owner)[:6]}"
        return name

    def dimension(self, name: str) -> str:
        return self.claim(name, ("dimension", name))

    def row(self, view: ObjectType) -> str:
        return self.claim(f"{view.name}_row", ("row", view.name))

    def measure(self, view: ObjectType, measure: Property) -> str:
        return self.claim(f"{view.name}_{measure.name}_values", ("measure", view.name, measure.name))

    def key(self, link: LinkType) -> str:
        return self.claim(f"{link.to_type}_key", ("key", link.to_type))


def semantic_files(version: Version) -> Iterator[tuple[str, str]]:
    """Totals and histories have no semantic model, since a sum over either counts a fact twice.

    These are files of their own because dbt 1.12 ignores a semantic model written inside a versioned model.
    """
    names = Names()
    links = [link for link in version.ontology.links if len(link.on) == 1]
    for view in version.ontology.types:
        if view.of is None:
            semantic = [_semantic_model(view, links, names)]
            metrics = list(_metrics(view, version.contents[view.name].slices, names))
            yield f"models/metrics/{view.name}.yml", yaml_file(nonempty(semantic_models=semantic, metrics=metrics))


def _semantic_model(view: ObjectType, links: list[LinkType], names: Names) -> Yaml:
    entities = {names.row(view): ("primary", "_row_id")}
    for link in links:
        [(own, other)] = link.on
        if link.to_type == view.name:
            entities.setdefault(names.key(link), ("unique", other))
        elif link.from_type == view.name:
            entities.setdefault(names.key(link), ("foreign", own))
    dimensions = [
        {"name": names.dimension(one.name), "type": "categorical", "expr": column(one.name)}
        for one in view.properties
        if one.role in ("dimension", "time", "unit", "attribute")
    ]
    day = {"name": TIME, "type": "time", "type_params": {"time_granularity": "day"}, "expr": _day(view)}
    return nonempty(
        name=names.claim(view.name, ("dimension", view.name)),
        description=prose(view.grain),
        model=f"ref('{view.name}')",
        defaults={"agg_time_dimension": TIME},
        entities=[{"name": name, "type": kind, "expr": column(of)} for name, (kind, of) in entities.items()],
        dimensions=[day, *dimensions],
        measures=[_measure(view, one, names) for one in measures(view)],
    )


def _measure(view: ObjectType, measure: Property, names: Names) -> Yaml:
    described: Yaml = {"name": names.measure(view, measure), "expr": column(measure.name)}
    if _is_balance(view, measure):
        return described | {"agg": "sum", "non_additive_dimension": {"name": TIME, "window_choice": "max"}}
    return described | {"agg": "average" if measure.additivity == "none" else "sum"}


def _is_balance(view: ObjectType, measure: Property) -> bool:
    return measure.additivity == "over_members" and _is_dated(view)


def _day(view: ObjectType) -> str:
    """A listing's first date, else the period's last day. Only a whole year may be placed by its number alone."""
    dates = [one.name for one in view.properties if one.data_type == "DATE" and not one.name.startswith("period")]
    if dates and (view.kind == "listing" or not _is_dated(view)):
        return column(dates[0])
    if _is_dated(view):
        year_end = "case when period_length = 'year' then make_date(period_year, 12, 31) end"
        return f"coalesce(period_end, period_start, {year_end})"
    return "cast(null as date)"


def _is_dated(view: ObjectType) -> bool:
    return any(one.name == "period_end" for one in view.properties)


def _metrics(view: ObjectType, slices: dict[str, tuple[Slice, ...]], names: Names) -> Iterator[Yaml]:
    """One for each measure, period length, unit and basis, so that no metric adds across those."""
    for measure in measures(view):
        for part in slices[measure.name]:
            words = [
                view.name,
                measure.name,
                "average" if measure.additivity == "none" else None,
                part.unit and f"in {part.unit.replace('%', ' percent ').replace('$', ' dollars ')}",
                part.period_length and f"per {part.period_length}",
                part.basis,
            ]
            name = names.claim(" ".join(filter(None, words)), ("metric", view.name, measure.name, part))
            yield nonempty(
                name=name,
                label=name,
                description=_describe(view, measure),
                type="simple",
                type_params={"measure": names.measure(view, measure)},
                filter=_filter(view, measure, part, names),
            )


def _describe(view: ObjectType, measure: Property) -> str:
    what = f"{view.name}.{measure.name}" + (f", in {prose(measure.unit)}" if measure.unit else "")
    if _is_balance(view, measure):
        return f"The sum of {what}, at the latest date. It does not add up over time."
    return f"The mean of {what}. It does not add up." if measure.additivity == "none" else f"The sum of {what}."


def _filter(view: ObjectType, measure: Property, part: Slice, names: Names) -> str:
    values = (part.period_length, part.unit, part.basis)
    conditions = [
        f"{{{{ Dimension('{names.row(view)}__{names.dimension(name)}') }}}} "
        + ("is null" if value is None else f"= {sql_text(value)}")
        for name, value in zip(slicing_columns(view, measure.name), values, strict=True)
        if name
    ]
    return " and ".join(conditions)
