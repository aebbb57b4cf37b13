"""The footnotes that a cell's marks point to."""

import re
from collections.abc import Iterable

from strata_assets.documents.records import Span
from strata_assets.profiles.words import one_line
from strata_assets.tables.notes import bare

LONGEST_NOTE = 200  # characters
_PRINTED_MARKS = re.compile(r"(\*+|[†‡§#]+|[(\[]\w[)\]]|(?<=[\d%])[⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉ]|(?<= )\d[)/])[,\s]*$")
_NEXT_STARS = re.compile(r"(?:^| )(\*{1,4}) ?(?=\w)")
_SENTENCE_END = re.compile(r"(?<=\w{3})\. ")


class Notes:
    """One table's footnotes. Starred ones may run on in one paragraph."""

    def __init__(self, footnotes: Iterable[Span]) -> None:
        notes: dict[str, str] = {}
        for footnote in footnotes:
            first, *rest = _NEXT_STARS.split(one_line(footnote.text))
            notes |= dict.fromkeys(footnote.marks[:1], first) | dict(zip(rest[::2], rest[1::2], strict=True))
        self._by_mark = {bare(mark): _shortened(text) for mark, text in notes.items() if text}

    def on(self, cell: Span) -> str | None:
        if not self._by_mark:
            return None
        printed, text = [], cell.text[-20:]
        while found := _PRINTED_MARKS.search(text):
            printed.append(found[1])
            text = text[: found.start()]
        notes = (self._by_mark.get(bare(mark)) for mark in (*reversed(printed), *cell.marks))
        return ". ".join(dict.fromkeys(filter(None, notes))) or None

    def on_value(self, cell: Span, remark: str) -> str | None:
        """A remark that is only a note's mark gives way to the note."""
        if not self._by_mark:
            return remark or None
        return ". ".join(filter(None, ["" if remark in self._by_mark else remark, self.on(cell)])) or None


def _shortened(note: str) -> str:
    if len(note) > LONGEST_NOTE:
        note = _SENTENCE_END.split(note)[0]
    return note.rstrip(". ") if len(note) <= LONGEST_NOTE else f"{note[:LONGEST_NOTE].rpartition(' ')[0]}…"
