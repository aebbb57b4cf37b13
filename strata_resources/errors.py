"""The one exception that users are meant to read."""

import shlex
from pathlib import Path


class StrataError(Exception):
    """Says what went wrong, where, and what to do. The CLI prints it without a traceback."""


def run_command(kb: Path | str, *paths: str) -> str:
    """A `strata run` that a message suggests, fit to paste into a shell."""
    return shlex.join(["strata", "run", *paths, "--kb", str(kb)])


def no_release(kb: Path) -> StrataError:
    return StrataError(f"{kb} has no release yet. Make one with: {run_command(kb, 'PDFS')}")
