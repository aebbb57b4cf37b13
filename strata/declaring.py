"""The tables that fit no declared schema, and a row model to start from for each."""

import keyword
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel
from pydantic.alias_generators import to_pascal

from strata.querying import connect
from strata_assets.ontology.declared.routing import caption
from strata_assets.ontology.declared.schemas import type_name
from strata_assets.ontology.synthesis.gathering import text_of
from strata_assets.ontology.synthesis.headers import KEPT_FOR_CONTEXT
from strata_assets.ontology.synthesis.words import first_free, snake
from strata_assets.ontology.versions.archive import active_version
from strata_assets.profiles.context.basis import find_basis
from strata_assets.profiles.records import Column, Profile, Value
from strata_assets.profiles.stored import load_profiles
from strata_assets.profiles.words import one_line
from strata_resources.errors import StrataError
from strata_resources.store import KnowledgeBase

HEAD = """from datetime import date
from decimal import Decimal
from typing import ClassVar

from pydantic import BaseModel, Field
"""
LONGEST_STEM = 40  # characters
CLASS_NAMES = ("base_model", "class_var", "decimal", "field", "none", "true", "false")  # taken, in snake case
FIELD_NAMES = (*KEPT_FOR_CONTEXT, *keyword.kwlist, *dir(BaseModel), "topics", "other_topics", "str", "date")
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
    with connect(kb) as db:
        return [Pending(*row) for row in db.execute(PENDING if is_routed else UNDECLARED).fetchall()]


def suggest_schemas(kb: Path | str, table: str | None = None) -> str:
    """Python source with a row model for a table or family; by default, for each family that is pending."""
    opened = KnowledgeBase.open(kb)
    wanted = {table} if table else {one.family for one in pending_schemas(kb)}
    version = active_version(opened)
    families: dict[str, list[Profile]] = defaultdict(list)
    for document in load_profiles(opened, version.holdings if version else ()):
        for profile in document.profiles:
            if profile.rows and wanted & {profile.table_id, profile.family}:
                families[profile.family].append(profile)
    if not families:
        raise StrataError(f"No table or family {table} gave facts." if table else "No table is pending.")
    return source_of(families.values())


def source_of(families: Iterable[list[Profile]]) -> str:
    """Families that share a caption share a model, since the router could not choose between two."""
    captions: dict[str, list[Profile]] = defaultdict(list)
    for tables in families:
        captions[caption(tables[0])] += tables
    names, classes = set(CLASS_NAMES), []
    for topic, tables in captions.items():
        name = first_free([type_name(to_pascal(_stem(tables[0].title, "records")))], names)
        names.add(name)
        classes.append("\n".join(_model(to_pascal(name), topic, tables)))
    return "\n\n".join([HEAD, "\n\n\n".join(classes)]) + "\n"


def _model(name: str, topic: str, tables: list[Profile]) -> Iterator[str]:
    """Printed text goes in through repr alone, so it stays text."""
    yield f"class {name}(BaseModel):"
    yield f"    topics: ClassVar = [{topic!r}]\n"
    rows = [row for table in tables for row in table.rows if not row.is_total]
    if all(row.period for row in rows):
        yield '    period: str = Field(description="The period that the row covers.")'
    if find_basis(topic)[0] or any(row.basis for table in tables for row in table.rows):
        yield '    basis: str | None = Field(None, description="A forecast or constant prices; None for actuals.")'
    columns: dict[tuple[str, bool], Column] = {}
    filled: Counter[tuple[str, bool]] = Counter()
    for table in tables:
        for at, column in enumerate(table.columns):
            columns.setdefault(key := (column.key, column.role == "measure"), column)
            filled[key] += sum(_is_filled(row.values[at], column) for row in table.rows if not row.is_total)
    taken = set(FIELD_NAMES)
    for key, column in columns.items():
        taken.add(field := first_free([_stem(column.key.removeprefix("model_"), "value")], taken))
        yield _field(field, column, is_required=filled[key] == len(rows))


def _stem(text: str, fallback: str) -> str:
    """A name with room for a number after it."""
    return snake(textwrap.shorten(text.replace("_", " "), LONGEST_STEM, placeholder=""), fallback)


def _is_filled(value: Value | None, column: Column) -> bool:
    return value is not None and (value.number if column.role == "measure" else text_of(value)) is not None


def _field(name: str, column: Column, *, is_required: bool) -> str:
    kind = "Decimal" if column.role == "measure" else "date" if column.data_type == "date" else "str"
    description = (one_line(column.printed) or column.key) + (f", in {column.unit}." if column.unit else ".")
    arguments = [f"description={description!r}", f"json_schema_extra={{'printed_as': [{column.key!r}]}}"]
    head = f"    {name}: {kind} = Field(" if is_required else f"    {name}: {kind} | None = Field("
    lines = (f"        {one}," for one in ([] if is_required else ["None"]) + arguments)
    return "\n".join([head, *lines, "    )"])
