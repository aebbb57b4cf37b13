"""The tables that fit no declared schema, and a row model to start from for each."""

import keyword
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel
from pydantic.alias_generators import to_pascal

from strata.querying import sql
from strata_assets.ontology.declared.fitting import FROM_CONTEXT
from strata_assets.ontology.synthesis.words import first_free, snake
from strata_assets.ontology.versions.archive import active_version
from strata_assets.profiles.records import Column, Profile
from strata_assets.profiles.stored import load_profiles
from strata_resources.errors import StrataError
from strata_resources.store import KnowledgeBase

HEAD = """from decimal import Decimal
from typing import ClassVar

from pydantic import BaseModel, Field
"""
PENDING = """SELECT family, min(title), min(reason), list(table_id ORDER BY table_id)
             FROM catalog.pending_schemas GROUP BY family ORDER BY family"""
UNDECLARED = """SELECT family, min(title), 'no schema is declared', list(table_id ORDER BY table_id)
                FROM catalog.tables WHERE reason IS NULL GROUP BY family ORDER BY family"""


@dataclass(frozen=True)
class Pending:
    """A family with the status Pending Schema Definition. It is induced meanwhile."""

    family: str
    title: str
    reason: str
    tables: list[str]


def pending_schemas(kb: Path | str) -> list[Pending]:
    is_routed = KnowledgeBase.open(kb).settings.ontology.schemas
    return [Pending(*row) for row in sql(PENDING if is_routed else UNDECLARED, kb).rows]  # type: ignore[arg-type]


def suggest_schemas(kb: Path | str, table: str | None = None) -> str:
    """Python source with a row model for a table or family; by default, for each that is pending."""
    opened = KnowledgeBase.open(kb)
    wanted = {table} if table else {one.tables[0] for one in pending_schemas(kb)}
    version = active_version(opened)
    profiles = (
        profile for one in load_profiles(opened, version.holdings if version else ()) for profile in one.profiles
    )
    samples = {one.family: one for one in profiles if one.rows and wanted & {one.table_id, one.family}}
    if not samples:
        raise StrataError(f"No table or family {table} gave facts." if table else "No table is pending.")
    names = {"BaseModel", "ClassVar", "Decimal", "Field", *keyword.kwlist}
    classes = []
    for profile in samples.values():
        names.add(name := first_free([to_pascal(snake(profile.title, "records"))], names))
        classes.append("\n".join(_model(name, profile)))
    return "\n\n".join([HEAD, "\n\n\n".join(classes)]) + "\n"


def _model(name: str, profile: Profile) -> Iterator[str]:
    """Printed text goes in through repr alone, so it stays text."""
    measures = ", ".join(column.printed for column in profile.columns if column.role == "measure")
    yield f"class {name}(BaseModel):"
    yield f"    topics: ClassVar = [{profile.title or measures!r}]\n"
    if all(row.period for row in profile.rows):
        yield '    period: str = Field(description="The period that the row covers.")'
    taken = {*FROM_CONTEXT, *keyword.kwlist, *dir(BaseModel), "topics", "other_topics", "str", "int"}
    for at, column in enumerate(profile.columns):
        taken.add(field := first_free([snake(column.key)], taken))
        is_whole = all((value := row.values[at]) and (value.number, value.text) != (None, None) for row in profile.rows)
        yield f"    {field}: {_field(column, is_whole=is_whole)}"


def _field(column: Column, *, is_whole: bool) -> str:
    kind = "Decimal" if column.role == "measure" else "str"
    options = (
        f"description={column.description or column.printed!r}, json_schema_extra={{'printed_as': [{column.key!r}]}}"
    )
    return f"{kind} = Field({options})" if is_whole else f"{kind} | None = Field(None, {options})"
