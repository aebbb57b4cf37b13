"""Names that a data engineer would type: short, lower case, and safe in SQL, YAML and file names."""

import re
from collections.abc import Container, Iterable
from itertools import chain, count

from sqlglot.dialects.duckdb import DuckDB

from strata_assets.matches.phrases import LONGEST_NAME, words_of

UNIT_SIGNS = {"°": " deg ", "$": " dollars ", "€": " eur ", "£": " gbp ", "¥": " yen "}
RESERVED = frozenset(DuckDB.Generator.RESERVED_KEYWORDS) | {
    "anti", "asof", "at", "authorization", "between", "binary", "by", "collation", "columns", "concurrently", "cross",
    "describe", "freeze", "full", "generated", "glob", "ilike", "inner", "is", "isnull", "join", "lambda", "left",
    "like", "map", "natural", "notnull", "outer", "overlaps", "pivot", "positional", "qualify", "right", "semi", "show",
    "similar", "struct", "summarize", "tablesample", "try_cast", "unpack", "unpivot", "verbose",
}  # fmt: skip


def snake(text: str, fallback: str = "value") -> str:
    name = "_".join(words_of(text))
    if len(name) > LONGEST_NAME:
        name = name[: LONGEST_NAME + 1].rpartition("_")[0] or name[:LONGEST_NAME]
    if not name:
        return fallback
    if not name[0].isalpha():
        return f"{fallback}_{name}"
    return f"{name}_{fallback}" if name in RESERVED else name


def with_unit(name: str, unit: str | None) -> str:
    """`turbidity` in NTU is `turbidity_ntu`, and `ph` in pH stays `ph`."""
    spelled = (unit or "").translate(str.maketrans(UNIT_SIGNS))
    if re.match(r"\s*(dollars|[A-Z]{3})\s*/", spelled):
        spelled = spelled.replace("/", " per ")
    suffix = "_".join(words_of(spelled))
    if f"_{name}_".count(f"_{suffix}_") or not suffix:
        return name
    money, _, per = suffix.partition("_per_")
    return f"{name}_{money if per and f'per_{per}' in name else suffix}"


def first_free(wishes: Iterable[str], *taken: Container[str]) -> str:
    """The first wish that is not taken; failing that, the first wish with a number."""
    names = list(wishes)
    numbered = (f"{names[0]}_{number}" for number in count(2))
    return next(name for name in chain(names, numbered) if not any(name in one for one in taken))
