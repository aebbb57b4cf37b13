"""Table bodies in plain text: Markdown, or columns aligned with spaces or tabs."""

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

from strata_assets.documents.imports.markup import plain
from strata_assets.documents.imports.placing import Entry, Rows

PIPE = re.compile(r"(?<!\\)\|")
DIVIDER = re.compile(r":?-+:?")
PHRASE = re.compile(r"\S+(?: \S+)*")

type Phrase = tuple[int, int, str]  # start and end in fixed-width columns, text


def read_text_table(text: str) -> Rows:
    """No rows when the text has no columns."""
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("```")]
    if lines and all(PIPE.search(line) for line in lines):
        return _markdown(lines)
    if lines and all("\t" in line for line in lines):
        return [[Entry(cell.strip()) for cell in line.split("\t")] for line in lines]
    return _aligned(lines)


def _markdown(lines: list[str]) -> Rows:
    rows = [[cell.strip() for cell in PIPE.split(re.sub(r"^\||(?<!\\)\|$", "", line.strip()))] for line in lines]
    has_header = len(rows) > 1 and all(map(DIVIDER.fullmatch, rows[1]))
    if has_header:
        del rows[1]
    return [[_markdown_entry(cell, has_header and not index) for cell in row] for index, row in enumerate(rows)]


def _markdown_entry(text: str, is_header: bool) -> Entry:
    printed, marks = plain(text)
    return Entry(printed, is_header=is_header, bold=text.startswith("**") and printed[:1] != "*", marks=marks)


def _aligned(lines: list[str]) -> Rows:
    """The fullest lines show where the columns are. A phrase of another line goes to those that it overlaps."""
    phrases = [_phrases(line) for line in lines]
    count = max(map(len, phrases), default=0)
    if count < 2:
        return []
    columns = list(zip(*(line for line in phrases if len(line) == count), strict=True))
    starts = [sorted(start for start, _, _ in column)[len(column) // 2] for column in columns]
    ends = [sorted(end for _, end, _ in column)[len(column) // 2] for column in columns]
    gutters = [(end + start) / 2 for end, start in zip(ends, starts[1:], strict=False)]
    return [[Entry(text) for _, _, text in line] if len(line) == count else _fit(line, gutters) for line in phrases]


def _phrases(line: str) -> list[Phrase]:
    line = line.expandtabs()
    at = [0, *accumulate(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in line)]
    return [(at[found.start()], at[found.end()], found[0]) for found in PHRASE.finditer(line)]


def _fit(line: list[Phrase], gutters: list[float]) -> list[Entry]:
    texts: list[list[str]] = [[] for _ in range(bisect_right(gutters, line[-1][1]) + 1)]
    for start, end, text in line:
        texts[bisect_right(gutters, (start + end) / 2 if start else 0)].append(text)
    # Two spaces stay between phrases that share a slot, so that two numbers never read as one.
    return [Entry("  ".join(parts)) for parts in texts]
