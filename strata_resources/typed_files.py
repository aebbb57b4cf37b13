"""Reads the TOML files that people type: settings, corrections, decisions and gold queries."""

import difflib
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import inspect

from strata_resources.errors import StrataError

LARGEST_FILE = 50_000_000  # bytes


def read_toml[T: msgspec.Struct](path: Path, shape: type[T]) -> T:
    """The file as `shape`, or its defaults when there is no file. An unknown key names the nearest one."""
    if not path.exists():
        return shape()
    if path.stat().st_size > LARGEST_FILE:
        raise StrataError(f"{path} is over the limit of {LARGEST_FILE // 1_000_000} MB.")
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise StrataError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise StrataError(f"{path} is not valid TOML: {error}.") from None
    try:
        return msgspec.convert(written, shape, strict=False)
    except msgspec.ValidationError as error:
        raise StrataError(f"{path}: {_explain(str(error), shape)}") from None


def _explain(fault: str, shape: type[msgspec.Struct]) -> str:
    unknown = re.match(r"Object contains unknown field `(.*?)`(?: - at `\$\.(.*)`)?$", fault, re.DOTALL)
    if not unknown:
        return fault.replace("`$.", "`") + "."
    name, table = unknown.groups()
    key = f"{table}.{name}" if table else name
    wanted = re.sub(r"\[.*?\]", "", key).casefold()

    def likeness(known: str) -> float:
        pairs = ((wanted, known), (name.casefold(), known.rpartition(".")[2]))
        return sum(difflib.SequenceMatcher(a=a, b=b).ratio() for a, b in pairs)

    return f"unknown setting `{key}`. Did you mean `{max(_keys(inspect.type_info(shape)), key=likeness)}`?"


def _keys(shape: inspect.Type, prefix: str = "") -> Iterator[str]:
    match shape:
        case inspect.StructType(fields=fields):
            for field in fields:
                yield prefix + field.encode_name
                yield from _keys(field.type, f"{prefix}{field.encode_name}.")
        case inspect.CollectionType(item_type=inner) | inspect.DictType(value_type=inner):
            yield from _keys(inner, prefix)
