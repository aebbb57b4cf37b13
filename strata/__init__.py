"""Strata turns a folder of PDFs into the data model that their tables already contain.

>>> import strata
>>> strata.run("reports/", kb="kb")
>>> strata.sql("from catalog.types", kb="kb").rows
"""

import importlib
from typing import TYPE_CHECKING

from strata_resources.errors import StrataError as StrataError

# Each name is imported when it is first used, so that light commands start fast.
if TYPE_CHECKING:
    from dagster_project.definitions import definitions as definitions
    from strata.curating import remove as remove
    from strata.curating import rerun as rerun
    from strata.querying import connect as connect
    from strata.querying import sql as sql
    from strata.reporting import status as status
    from strata.running import demo as demo
    from strata.running import run as run

_HOMES = {
    "dagster_project.definitions": ("definitions",),
    "strata.curating": ("remove", "rerun"),
    "strata.querying": ("connect", "sql"),
    "strata.reporting": ("status",),
    "strata.running": ("demo", "run"),
}


def __dir__() -> list[str]:
    return ["StrataError", *(name for names in _HOMES.values() for name in names)]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(module), name)
        raise AttributeError(f"module 'strata' has no attribute {name!r}")
