"""Reads the TOML files that people type: settings, corrections, decisions and gold queries."""

import difflib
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
    except (ValueError, RecursionError) as error:
        raise StrataError(f"{path} is not valid TOML: {error}.") from None
    whole = inspect.type_info(shape)
    try:
        return msgspec.convert(_as_meant(written, whole, "", whole), shape, strict=False)
    except (msgspec.ValidationError, StrataError) as error:
        raise StrataError(f"{path}: {str(error).replace('`$.', '`')}") from None


def _as_meant(written: object, shape: inspect.Type, at: str, whole: inspect.Type) -> object:
    """Keys in any letter case or with hyphens, and a lone item where a list is wanted."""
    if isinstance(shape, inspect.CollectionType):
        items = written if isinstance(written, list) else [written]
        return [_as_meant(item, shape.item_type, at, whole) for item in items]
    if not isinstance(shape, inspect.StructType) or not isinstance(written, dict):
        return written
    fields = {field.encode_name: field.type for field in shape.fields}
    meant = {}
    for key, value in written.items():
        name = key.casefold().replace("-", "_")
        if name in meant:
            raise StrataError(f"`{at}{name}` is set twice.")
        if name not in fields:
            raise StrataError(f"unknown setting `{at}{key}`. Did you mean `{_nearest(at, name, whole)}`?")
        meant[name] = _as_meant(value, fields[name], f"{at}{name}.", whole)
    return meant


def _nearest(at: str, name: str, whole: inspect.Type) -> str:
    def likeness(known: str) -> float:
        pairs = ((at + name, known), (name, known.rpartition(".")[2]))
        return sum(difflib.SequenceMatcher(a=a, b=b).ratio() for a, b in pairs)

    return max(_keys(whole), key=likeness)


def _keys(shape: inspect.Type, at: str = "") -> Iterator[str]:
    match shape:
        case inspect.StructType(fields=fields):
            for field in fields:
                yield at + field.encode_name
                yield from _keys(field.type, f"{at}{field.encode_name}.")
        case inspect.CollectionType(item_type=inner):
            yield from _keys(inner, at)
