"""Loads the Pydantic row models that `ontology.schemas` names."""

import datetime as dt
import sys
from collections.abc import Set
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from types import ModuleType, NoneType, UnionType
from typing import Annotated, Literal, TypeAliasType, get_args, get_origin

from pydantic import BaseModel
from pydantic.alias_generators import to_snake
from pydantic.fields import FieldInfo

from strata_assets.ontology.synthesis.headers import KEPT_FOR_CONTEXT
from strata_assets.ontology.synthesis.words import snake
from strata_assets.profiles.context.basis import find_basis
from strata_assets.profiles.words import CODE, one_line
from strata_resources.errors import StrataError
from strata_resources.files import digest

FROM_CONTEXT = ("subject", "basis", "unit", "period", "period_year", "period_length", "period_start", "period_end")
"""Fields of these names are the columns that every type can have."""
YEARS = ("year", "yr", "jahr", "annee", "ano", "anno", "jaar")  # not "nam", which without its accent is also "male"


@dataclass(frozen=True)
class Slot:
    """A field of a row model."""

    name: str
    kind: type  # str, int, Decimal or date
    description: str
    printed_as: tuple[str, ...]  # headers that the user says it is printed under
    is_required: bool

    @property
    def words(self) -> str:
        return self.name.replace("_", " ")

    @property
    def is_year(self) -> bool:
        """`year` and `fiscal_year` are, but not `years_of_service` or `cost_per_year`."""
        *before, last = self.name.split("_")
        return self.kind is int and last in YEARS and "per" not in before

    @property
    def is_code(self) -> bool:
        return self.kind is str and CODE.within(self.words)

    @property
    def holds_numbers(self) -> bool:
        return self.kind in (int, Decimal) and not self.is_year and self.name not in FROM_CONTEXT


@dataclass(frozen=True, eq=False)
class Schema:
    name: str  # of its object type
    model: type[BaseModel]
    topics: tuple[str, ...]
    other_topics: tuple[str, ...]  # look-alikes that are not to be routed here
    slots: tuple[Slot, ...]

    @property
    def description(self) -> str:
        return one_line(self.model.__doc__ or self.topics[0])

    @property
    def title(self) -> str:
        return self.model.__name__

    @cached_property
    def captions(self) -> tuple[str, ...]:
        """Its topics, also without "forecast" or "at constant prices", which a table's title has lost."""
        return tuple(dict.fromkeys(text for topic in self.topics for text in (topic, find_basis(topic)[1]) if text))

    def takes(self, basis: str | None) -> bool:
        """Without a `basis` field, a forecast would pass for an actual, and constant prices for current ones."""
        named = (find_basis(topic)[0] for topic in self.topics)
        is_named = any(basis == one or (basis and one and basis.startswith(f"{one} of ")) for one in named)
        return is_named or "basis" in self.model.model_fields


def load_schemas(files: list[Path]) -> list[Schema]:
    schemas: dict[str, Schema] = {}
    for file in files:
        classes = [one for one in vars(_run(file)).values() if isinstance(one, type) and issubclass(one, BaseModel)]
        if not (models := [model for model in classes if hasattr(model, "topics") or "topics" in model.model_fields]):
            raise StrataError(f"{file} declares no row model. Give each Pydantic model `topics: ClassVar = [...]`.")
        for model in models:
            schema = _schema(file, model)
            if schemas.setdefault(schema.name, schema).model is not model:
                raise StrataError(f"{file}: two row models would both be named {schema.name}.")
    return [schemas[name] for name in sorted(schemas)]


def type_name(class_name: str) -> str:
    return snake(to_snake(class_name))


def _run(file: Path) -> ModuleType:
    name = f"strata_schemas_{digest(str(file))[:12]}"
    if not file.is_file():
        raise StrataError(f"ontology.schemas names {file}, which is not a file.")
    module = sys.modules[name] = ModuleType(name)  # Pydantic looks annotations up there
    module.__file__ = str(file)
    try:
        # Compiled afresh: cached bytecode would miss an edit made within the second.
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise StrataError(f"{file} cannot be loaded: {type(error).__name__}: {error}") from None
    return module


def _schema(file: Path, model: type[BaseModel]) -> Schema:
    topics = _texts(getattr(model, "topics", ()))
    if not topics:
        raise StrataError(f'{file}: {model.__name__} needs `topics: ClassVar = ["what its tables are about"]`.')
    slots = tuple(_slot(f"{file}: {model.__name__}.{name}", name, field) for name, field in model.model_fields.items())
    return Schema(type_name(model.__name__), model, topics, _texts(getattr(model, "other_topics", ())), slots)


def _slot(where: str, name: str, field: FieldInfo) -> Slot:
    if name in KEPT_FOR_CONTEXT and name not in FROM_CONTEXT:
        raise StrataError(f"{where} has the name of a column that Strata adds. Try `printed_{name}`.")
    if snake(name) != name:
        raise StrataError(f"{where} cannot name a column. Try `{snake(name)}`.")
    extra = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
    printed_as = _texts(extra.get("printed_as", ()))
    return Slot(name, _kind(field.annotation), field.description or "", printed_as, field.is_required())


def _kind(annotation: object) -> type:
    kinds = _types(annotation) - {NoneType}
    if kinds in ({int}, {dt.date}):
        return int if int in kinds else dt.date
    return Decimal if kinds <= {int, float, Decimal} else str


def _types(annotation: object) -> set[object]:
    """The plain types behind unions, literals, constraints and aliases."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if isinstance(annotation, TypeAliasType):
        return _types(annotation.__value__)
    if origin is Annotated:
        return _types(arguments[0])
    if origin is Literal:
        return set(map(type, arguments))
    return {one for argument in arguments for one in _types(argument)} if origin is UnionType else {annotation}


def _texts(given: object) -> tuple[str, ...]:
    """A lone text will do for a list of one."""
    listed = sorted(given) if isinstance(given, Set) else given if isinstance(given, list | tuple) else [given]
    return tuple(one_line(str(text)) for text in listed if text)
