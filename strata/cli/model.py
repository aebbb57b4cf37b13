"""`strata model`"""

from pathlib import Path

import click

from strata import modelling
from strata.cli import kb_option
from strata.cli._rows import print_json, print_table, printable
from strata_assets.ontology.records import ObjectType, Ontology, Property

ADDS = {"additive": "adds", "over_members": "adds, but not over time", "none": "does not add"}
MOST_SHOWN = 3  # headers or tables in a line of the overview
WIDEST_HEADER = 40  # characters


@click.command()
@click.argument("types", nargs=-1, metavar="[TYPE]...")
@kb_option
@click.option("--brief", is_flag=True, help="One line for each type.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole ontology, or the named types, as JSON.")
def command(types: tuple[str, ...], kb: Path, brief: bool, as_json: bool) -> None:
    """Show the object types: their grain, properties, row counts and backing tables.

    Name a TYPE to see every header and table behind it.
    """
    ontology = modelling.model(kb)
    named = [modelling.object_type(ontology, name) for name in types]
    if as_json:
        print_json(named or ontology)
    elif not ontology.types:
        click.echo("The model has no types yet. `strata status` and `strata overflow` say why.")
    elif brief:
        rows = ((one.name, one.kind, one.row_count, len(_tables(one)), one.grain) for one in named or ontology.types)
        print_table(("type", "kind", "rows", "tables", "grain"), rows)
    else:
        for one in named or sorted((one for one in ontology.types if one.of is None), key=_importance):
            _show(one, ontology, in_full=bool(named))


def _importance(one: ObjectType) -> tuple[bool, int]:
    return one.kind == "dimension", -one.row_count * len(one.properties)


def _tables(one: ObjectType) -> list[str]:
    return [table for backing in one.backings for table in backing.tables]


def _show(one: ObjectType, ontology: Ontology, *, in_full: bool) -> None:
    click.echo(f"{click.style(one.name, bold=True)}  ({one.kind}, {_rows(one)})")
    click.echo(printable(f"{one.description} {one.grain}"))
    shown = [column for column in one.properties if in_full or not _goes_without_saying(column)]
    print_table(("property", "type", "role", "unit", "printed as"), (_line(one, own, in_full) for own in shown))
    if beside := [
        other for other in ontology.types if other.of and one.name in (other.of, other.of.removesuffix("_totals"))
    ]:
        click.echo("Beside it: " + ", ".join(f"{other.name} ({_rows(other)})" for other in beside))
    for link in ontology.links:
        if link.from_type == one.name:
            on = ", ".join(f"{own} = {link.to_type}.{theirs}" for own, theirs in link.on)
            click.echo(f"Joins: {on} ({link.cardinality.replace('_', ' ')})")
    if in_full:
        for backing in one.backings:
            click.echo(printable(f"From typed.{backing.name}: {', '.join(backing.tables)}"))
    else:
        click.echo(printable(f"From {_some(_tables(one))}"))
    click.echo()


def _rows(one: ObjectType) -> str:
    return f"{one.row_count:,} row{'s' * (one.row_count != 1)}"


def _goes_without_saying(column: Property) -> bool:
    return column.role in ("system", "qualifier") or (column.role == "time" and column.name.startswith("period_"))


def _line(owner: ObjectType, column: Property, in_full: bool) -> tuple[str, ...]:
    role = f"measure, {ADDS[column.additivity]}" if column.role == "measure" else column.role
    headers = [f'"{name}"' for name in column.printed_as if in_full or len(name) <= WIDEST_HEADER]
    name = column.name
    if not in_full:
        parts = (one.name for one in owner.properties if _goes_without_saying(one))
        suffixes = [part.removeprefix(name) for part in parts if part in _companions(name)]
        name += f" (+{' '.join(suffixes)})" if suffixes else ""
    printed = ", ".join(headers) if in_full else _some(headers)
    return name, column.data_type, f"{role}, key" if column.name in owner.key else role, column.unit or "", printed


def _companions(name: str) -> list[str]:
    suffixes = ("year", "length", "start", "end") if name == "period" else ("qualifier", "limit")
    return [f"{name}_{suffix}" for suffix in suffixes]


def _some(items: list[str]) -> str:
    more = f" and {len(items) - MOST_SHOWN:,} more" if len(items) > MOST_SHOWN else ""
    return ", ".join(items[:MOST_SHOWN]) + more
