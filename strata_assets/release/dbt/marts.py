"""The marts: a table for each object type, with its contract, its tests and its old versions."""

from collections import defaultdict
from collections.abc import Iterator

from strata_assets.ontology.records import ObjectType, Property
from strata_assets.ontology.sql import type_select
from strata_assets.ontology.versions.records import Edition, Version
from strata_assets.ontology.versions.rules import Complete, Linked, NotNull, Rule, Typed, Unique, rules_of
from strata_assets.release.dbt.staging import describe_column, staging_name
from strata_assets.release.dbt.text import Yaml, column, nonempty, prose, ref, sql_file, sql_text, yaml_file

CONTRACT: Yaml = {"access": "public", "contract": {"enforced": True}}


def mart_files(version: Version) -> Iterator[tuple[str, str]]:
    types = {one.name: one for one in version.ontology.types}
    editions: dict[str, list[Edition]] = defaultdict(list)
    for edition in version.editions:
        editions[edition.name].append(edition)
        yield f"models/marts/{edition.name}_v{edition.number}.sql", sql_file(_fate(edition), _old_select(edition))
    for name in sorted(types | editions):
        versions = [_old_version(edition) for edition in editions[name]]
        latest = max((edition.number for edition in editions[name]), default=0)
        model: Yaml = {"name": name, "description": _fate(editions[name][-1]) if name not in types else ""}
        if view := types.get(name):
            latest += 1
            versions.append({"v": latest})
            rules = list(rules_of(view, version.ontology, version.contents[name].floors))
            model |= _described(view, rules)
            select = type_select(view, lambda backing: ref(staging_name(backing)))
            yield f"models/marts/{name}.sql", sql_file(view.grain, select)
        versions[-1]["config"] = {"alias": name}
        model |= {"config": CONTRACT, "latest_version": latest, "versions": versions}
        yield f"models/marts/{name}.yml", yaml_file({"models": [model]})


def _described(view: ObjectType, rules: list[Rule]) -> Yaml:
    data_types = {rule.column: rule.data_type for rule in rules if isinstance(rule, Typed)}
    tests: dict[str | None, list[object]] = defaultdict(list)
    for name, test in _tests(view, rules):
        tests[name].append(test)
    return {
        "description": prose(
            view.description if view.grain in view.description else f"{view.description} {view.grain}"
        ),
        **nonempty(data_tests=tests[None]),
        "columns": [_column(one, data_types[one.name], tests[one.name]) for one in view.properties],
    }


def _tests(view: ObjectType, rules: list[Rule]) -> Iterator[tuple[str | None, object]]:
    """Each dbt test with its column, or None for a test of the whole model."""
    for rule in rules:
        match rule:
            case NotNull(name):
                yield name, "not_null"
            case Unique((name,)):
                yield name, "unique"
            case Unique(names):
                yield None, {"unique_key": {"arguments": {"columns": [column(name) for name in names]}}}
            case Linked(link):
                own, fields = ([column(name) for name in side] for side in zip(*link.on, strict=True))
                to = f"ref('{link.to_type}')"
                if len(own) == 1:
                    yield link.on[0][0], {"relationships": {"arguments": {"to": to, "field": fields[0]}}}
                else:
                    yield None, {"linked": {"arguments": {"columns": own, "to": to, "fields": fields}}}
    # One test for all measures, since a statement can have hundreds and dbt spends time on each test.
    if floors := {", ".join(map(column, rule.columns)): rule.floor for rule in rules if isinstance(rule, Complete)}:
        complete = {"name": f"complete_{view.name}", "arguments": {"floors": floors}, "config": {"severity": "warn"}}
        yield None, {"complete": complete}


def _column(one: Property, data_type: str, tests: list[object]) -> Yaml:
    meta = nonempty(unit=prose(one.unit or ""), additivity=one.role == "measure" and one.additivity)
    config = nonempty(meta=meta)
    return _contracted(one.name, data_type, describe_column(one)) | nonempty(config=config, data_tests=tests)


def _contracted(name: str, data_type: str, description: str) -> Yaml:
    return {"name": name, "data_type": data_type.lower(), "description": description} | nonempty(
        quote=column(name) != name
    )


def _fate(edition: Edition) -> str:
    if edition.successor is None:
        return f"An old shape of {edition.name}. No document fills it any more, so it is empty."
    return f"An old shape of {edition.name}, filled from the latest {edition.successor}."


def _old_version(edition: Edition) -> Yaml:
    columns = [
        _contracted(old.name, old.data_type, f"Now {edition.successor}.{old.now}." if old.now else "Gone, so NULL.")
        for old in edition.columns
    ]
    return {
        "v": edition.number,
        "description": _fate(edition),
        "data_tests": [],
        "columns": [{"include": []}, *columns],
    }


def _old_select(edition: Edition) -> str:
    columns = ",\n".join(
        f"    try_cast({column(old.now) if old.now else 'null'} as {old.data_type.lower()}) as {column(old.name)}"
        for old in edition.columns
    )
    if edition.successor is None:
        return f"select\n{columns}\nlimit 0"
    select = f"select\n{columns}\nfrom {ref(edition.successor)}"
    if not edition.families:
        return select
    families = ", ".join(map(sql_text, edition.families))
    return (
        f"{select}\nwhere _source_table in (select table_id from {ref('strata_tables')} where family in ({families}))"
    )
