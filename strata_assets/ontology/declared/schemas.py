"""Loads the Pydantic row models that `ontology.schemas` names."""

import datetime as dt
import importlib.util
import re
import sys
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from types import ModuleType, NoneType
from typing import get_args

from pydantic import BaseModel
from pydantic.alias_generators import to_snake
from pydantic.fields import FieldInfo

from strata_assets.ontology.synthesis.words import snake
from strata_resources.errors import StrataError
from strata_resources.files import digest


@dataclass(frozen=True)
class Slot:
    """A field of a row model."""

    name: str
    kind: type  # str, int, Decimal or date
    description: str
    printed_as: tuple[str, ...]  # headers that the user says it is printed under
    is_required: bool

    @property
    def portrait(self) -> str:
        return f"{self.name.replace('_', ' ')}: {self.description}"


@dataclass(frozen=True)
class Schema:
    name: str  # of its object type
    model: type[BaseModel]
    topics: tuple[str, ...]
    other_topics: tuple[str, ...]  # look-alikes that are not to be routed here
    slots: tuple[Slot, ...]

    @property
    def description(self) -> str:
        return " ".join((self.model.__doc__ or self.topics[0]).split())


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


def _run(file: Path) -> ModuleType:
    name = f"strata_schemas_{digest(str(file))[:12]}"
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or not file.is_file():
        raise StrataError(f"ontology.schemas names {file}, which is not a Python file.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)  # Pydantic looks annotations up there
    try:
        # Compiled afresh: cached bytecode would miss an edit made within the second.
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except Exception as error:
        raise StrataError(f"{file} cannot be loaded: {type(error).__name__}: {error}") from None
    return module


def _schema(file: Path, model: type[BaseModel]) -> Schema:
    topics = _texts(getattr(model, "topics", ()))
    if not topics:
        raise StrataError(f'{file}: {model.__name__} needs `topics: ClassVar = ["what its tables are about"]`.')
    slots = tuple(_slot(f"{file}: {model.__name__}.{name}", name, field) for name, field in model.model_fields.items())
    return Schema(snake(to_snake(model.__name__)), model, topics, _texts(getattr(model, "other_topics", ())), slots)


def _slot(where: str, name: str, field: FieldInfo) -> Slot:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or snake(name) != name:
        raise StrataError(f"{where} cannot name a column. Try `{snake(name)}`.")
    kinds = set(get_args(field.annotation) or [field.annotation]) - {NoneType}
    kind = int if kinds == {int} else Decimal if kinds <= {int, float, Decimal} else dt.date if kinds == {dt.date} else str
    extra = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
    return Slot(name, kind, field.description or "", _texts(extra.get("printed_as", ())), field.is_required())


def _texts(given: object) -> tuple[str, ...]:
    return tuple(map(str, given)) if isinstance(given, list | tuple) else (str(given),)
