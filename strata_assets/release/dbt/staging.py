"""The sources, which are the warehouse's typed tables, and the staging models that rename and cast them."""

from collections.abc import Iterator

from strata_assets.ontology.records import Backing, ObjectType, Ontology, Property
from strata_assets.ontology.sql import staging_select, stagings
from strata_assets.release.dbt.text import Yaml, prose, sql_file, yaml_file

DATABASE = "{{ var('strata_database', 'warehouse') }}"
FRESHNESS: Yaml = {
    "loaded_at_query": "select created from {{ this.database }}.catalog.ontology",
    # A version is made only when something changes, so the default allows for a monthly series.
    "freshness": {"warn_after": {"count": "{{ var('strata_stale_after_days', 35) | as_number }}", "period": "day"}},
}
BOOKKEEPING = {
    "_row_id": "Shared by every printing of one row.",
    "_precedence": "Among those printings, the lowest that has a value stands.",
    "_is_total": "Whether the row is a printed total.",
    "_conflict": "Whether another printing disagrees.",
    "_issue_date": "The date of the issue that prints it.",
    "_source_document": "The document that the row is credited to.",
    "_source_table": "The table that the row is credited to.",
    "_source_page": "The page that the row is credited to.",
}


def staging_files(ontology: Ontology) -> Iterator[tuple[str, str]]:
    staged = sorted(stagings(ontology), key=lambda pair: pair[1].name)
    tables = [{"name": backing.name, "description": _purpose(owner)} for owner, backing in staged]
    source = {
        "name": "typed",
        "database": DATABASE,
        "description": "The tables of each layout, with every cell parsed.",
        "config": FRESHNESS,
        "tables": tables,
    }
    yield "models/staging/_sources.yml", yaml_file({"sources": [source]})
    for owner, backing in staged:
        select = staging_select(owner, backing, f"{{{{ source('typed', '{backing.name}') }}}}")
        yield f"models/staging/{staging_name(backing)}.sql", sql_file(_purpose(owner), select)
        yield f"models/staging/{staging_name(backing)}.yml", yaml_file({"models": [_described(owner, backing)]})


def staging_name(backing: Backing) -> str:
    return f"stg_{backing.name}"


def describe_column(column: Property) -> str:
    """What it holds, and each header that it was printed under."""
    unnamed = [name for name in column.printed_as if name not in column.description]
    printed = f" Printed as {', '.join(f'“{name}”' for name in column.printed_as)}." if unnamed else ""
    return prose(column.description + printed)


def _purpose(owner: ObjectType) -> str:
    return f"One row per printed row of {owner.name}, totals and reprints included."


def _described(owner: ObjectType, backing: Backing) -> Yaml:
    described = {one.name: describe_column(one) for one in owner.properties}
    columns = {name: described[name] for name in backing.columns.values()} | BOOKKEEPING
    return {
        "name": staging_name(backing),
        "description": _purpose(owner),
        "columns": [{"name": name, "description": description} for name, description in columns.items()],
    }
