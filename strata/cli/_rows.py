"""Prints rows in a terminal, or as JSON."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

import click
import msgspec
from rich.cells import cell_len

from strata_resources.decimals import shown

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def printable(text: str) -> str:
    """On one line, and unable to drive the terminal."""
    return CONTROL.sub(" ", text)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Nothing is cut to fit the terminal: a number with digits missing would be a wrong number."""
    body = list(rows)
    lines = [[printable(name) for name in columns], *([printable(shown(value)) for value in row] for row in body)]
    widths = [max(cell_len(line[column]) for line in lines) for column in range(len(columns))]
    numeric = [any(isinstance(row[column], int | float | Decimal) for row in body) for column in range(len(columns))]
    if widths and not numeric[-1]:
        widths[-1] = cell_len(lines[0][-1])  # nothing follows it, and a rule as long as its longest text would wrap
    lines.insert(1, ["-" * width for width in widths])
    click.echo("\n".join("  ".join(map(_padded, line, widths, numeric, strict=True)).rstrip() for line in lines))


def print_json(record: object) -> None:
    """Decimals are JSON numbers, digit for digit."""
    click.echo(msgspec.json.Encoder(decimal_format="number", enc_hook=str).encode(record))


def _padded(text: str, width: int, is_number: bool) -> str:
    gap = " " * (width - cell_len(text))
    return gap + text if is_number else text + gap
