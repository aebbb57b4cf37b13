"""A KB in Dagster's long-running programs: a team's own, or ones started here in the calling process's place."""

import os
import sys
import sysconfig
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from strata_resources.store import KnowledgeBase

if TYPE_CHECKING:
    from dagster import Definitions

MODULE = ("--module-name", "dagster_project.definitions")


def definitions(kb: Path | str) -> Definitions:
    """Everything that runs this KB, to merge with a team's own through `dagster.Definitions.merge`."""
    from dagster_project.definitions import kb_definitions

    return kb_definitions(kb)


def start_ui(kb: Path | str, port: int = 3000) -> NoReturn:
    """The web server, on loopback, and the daemon."""
    _become(kb, "dagster", "dev", *MODULE, "--host", "127.0.0.1", "--port", str(port))


def start_daemon(kb: Path | str) -> NoReturn:
    """The daemon alone, for a service manager to keep running."""
    _become(kb, "dagster-daemon", "run", *MODULE)


def _become(kb: Path | str, program: str, *arguments: str) -> NoReturn:
    from dagster_project.instance import ensure_pool, open_instance
    from strata_assets.assets import Scope

    opened = KnowledgeBase.create(kb)
    definitions(kb)  # a fault in the settings is explained here, and not deep in the program's log
    with open_instance(opened) as instance:
        ensure_pool(Scope.of(opened), instance)
    os.chdir(opened.instance_home)  # Dagster imports from, and reads .env in, the working folder
    environment = os.environ | {"STRATA_KB": str(opened.root), "DAGSTER_HOME": str(opened.instance_home)}
    os.execve(
        sys.executable, [sys.executable, str(Path(sysconfig.get_path("scripts"), program)), *arguments], environment
    )
