"""Footnotes, each with the mark that ties it to its cells."""

import re
import unicodedata
from collections.abc import Iterable

from strata_assets.documents.records import Span
from strata_assets.tables.sheets import span_of
from strata_assets.tables.wording import NOTE_LABEL, NOTE_MARK, has_words, is_prose

_BARE_MARK = re.compile(r"\s*(\d\d?|[a-z])\.?\s+(?=\S)")
_ON_THE_LINE = re.compile(r"(?<=[\w%)])(?: ?(?P<sign>[*†‡]{1,4})| \((?P<letter>[a-h])\))$")
_DEFINITION = re.compile(r"\s*\S{1,12}(?: \S{1,12})?\s?=\s?\w")  # "ND = not detected"
_REMARK = re.compile(
    r"^\W{1,3}represents\b|^\((?:NA|[DXZS])\) |\bnot (?:add|sum)\b|\b(?:due to|because of) rounding|rundungsdifferenz|"
    r"^\W?see (?:foot)?notes? at|^(?:fußnoten|anmerkungen) (?:siehe|am ende)|"
    r"\barrondis\b|\bredondeo\b|\barredondamento",
    re.IGNORECASE,
)


def bare(mark: str) -> str:
    return unicodedata.normalize("NFKC", mark).strip("()[]/ ")


def marks_of(spans: Iterable[Span]) -> set[str]:
    """Those that are raised, and those printed on the line: "31 (a)", "60*"."""
    marks: set[str] = set()
    for span in spans:
        marks.update(span.marks)
        if span.text.endswith(tuple(")*†‡")) and (match := _ON_THE_LINE.search(span.text)):
            marks.add(match["sign"] or match["letter"])
    return marks


def is_note(text: Span, marks: set[str], is_close: bool) -> bool:
    """Right under a table a note needs only to look like one; farther off, the table must use its mark."""
    used = set(map(bare, marks))
    mark, _ = _opening_mark(text.text, used)
    if not has_words(text.text):
        return False
    if mark in used or used.intersection(map(bare, text.marks)):
        return True
    is_remark = _REMARK.search(text.text) and not text.text.endswith(":")
    looks_like_one = mark or NOTE_LABEL.match(text.text) or _DEFINITION.match(text.text) or is_remark
    return is_close and bool(looks_like_one or (text.marks and is_prose(text.text)))


def split_notes(text: Span, marks: set[str]) -> list[Span]:
    """One span for each note of a block."""
    used = set(map(bare, marks))
    notes: list[tuple[str | None, str]] = []
    for line in text.text.splitlines():
        mark, wording = _opening_mark(line, used)
        if notes and not mark and not NOTE_LABEL.match(line):
            notes[-1] = notes[-1][0], f"{notes[-1][1]} {line}"
        else:
            notes.append((mark, wording))
    spelled = {bare(mark): mark for mark in sorted(marks)}  # as the cells print it
    return [span_of(text, wording, (spelled.get(mark, mark),) if mark else text.marks) for mark, wording in notes]


def _opening_mark(line: str, used: set[str]) -> tuple[str | None, str]:
    if match := NOTE_MARK.match(line):
        return bare(match["sign"] or match["closed"] or match["open"]), line[match.end() :]
    if (match := _BARE_MARK.match(line)) and match[1] in used:
        return match[1], line[match.end() :]
    return None, line
