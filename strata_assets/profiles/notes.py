"""The footnotes that a header's marks point to."""

import re
from collections.abc import Iterable

from strata_assets.documents.records import Span
from strata_assets.profiles.words import one_line

LONGEST_NOTE = 200  # characters
_STARS = re.compile(r"\*+$")
_NEXT_STARS = re.compile(r"(?:^| )(\*{1,4}) ?(?=\w)")


def notes_by_mark(footnotes: Iterable[Span]) -> dict[str, str]:
    """Starred notes may run on in one paragraph."""
    notes: dict[str, str] = {}
    for footnote in footnotes:
        first, *rest = _NEXT_STARS.split(one_line(footnote.text))
        notes |= dict.fromkeys(footnote.marks[:1], first) | dict(zip(rest[::2], rest[1::2], strict=True))
    return {mark: text.rstrip(". ") for mark, text in notes.items() if 0 < len(text) <= LONGEST_NOTE}


def note_on(header: Span, notes: dict[str, str]) -> str | None:
    return next(filter(None, map(notes.get, (*header.marks, *_STARS.findall(header.text)))), None)
