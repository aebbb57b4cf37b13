"""Keeps text from documents inert in a dbt project, whose files are Jinja first and SQL, YAML or Markdown after."""

import re
from functools import cache

import yaml
from sqlglot import exp

from strata_resources.sql_text import literal

type Yaml = dict[str, object]

ACTIVE = re.compile(r"[{}]|<(?=[A-Za-z/!?])|(?<=\])[(\[:]|&(?=#?\w+;)")
"""What would open Jinja, an HTML tag, a Markdown link or an entity."""
UNFOLDED = 1_000_000
"""A line width at which YAML folds nothing, so that a changed description is one line of a diff."""


def prose(text: str) -> str:
    """One line of Markdown that shows as `text`. An entity stays inert however often dbt renders it."""
    printable = text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)
    line = " ".join(printable.split())
    return ACTIVE.sub(lambda found: f"&#{ord(found[0])};", line)


def sql_text(text: str) -> str:
    """A SQL string that is safe from Jinja, and from tools that re-indent SQL."""
    return re.sub(r"[{\r\n]", lambda found: f"' || chr({ord(found[0])}) || '", literal(text))


@cache
def column(name: str) -> str:
    """Quoted only where it must be."""
    return exp.column(name).sql(dialect="duckdb")


def ref(model: str) -> str:
    return f"{{{{ ref('{model}') }}}}"


def sql_file(comment: str, select: str) -> str:
    return f"-- {prose(comment)}\n{select}\n"


def nonempty(**fields: object) -> Yaml:
    return {name: value for name, value in fields.items() if value}


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def yaml_file(content: Yaml) -> str:
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=UNFOLDED)
