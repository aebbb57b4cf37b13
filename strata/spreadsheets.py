"""CSV that a spreadsheet cannot mistake for a program."""

import csv
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import TextIO

from strata_resources.decimals import plain

FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[+-](?![\d.,\s%-]*$)")
"""A spreadsheet runs a cell that starts like this. A signed number or a lone dash is left as printed."""


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows(map(_inert, row) for row in rows)


def _inert(value: object) -> object:
    if isinstance(value, Decimal):
        return plain(value)
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
