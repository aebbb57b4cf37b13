"""The one exception that users are meant to read, and the hints that its messages share."""

import difflib
import shlex
from collections.abc import Iterable
from pathlib import Path


class StrataError(Exception):
    """Says what went wrong, where, and what to do. The CLI prints it without a traceback."""


def did_you_mean(given: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """A sentence to end a message with; empty when nothing is that like it."""
    return "".join(f" Did you mean {one}?" for one in difflib.get_close_matches(given, sorted(known), 1, likeness))


def run_command(kb: Path | str, *paths: str) -> str:
    """A `strata run` that a message suggests, fit to paste into a shell."""
    return shlex.join(["strata", "run", *paths, "--kb", str(kb)])


def no_release(kb: Path) -> StrataError:
    return StrataError(f"{kb} has no release yet. Make one with: {run_command(kb, 'PDFS')}")
