"""Whether a figure is said to be preliminary, estimated or revised. It is the same fact, whichever is said."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from strata_assets.documents.records import Span
from strata_assets.profiles.context.basis import LETTER_AFTER_YEAR, VINTAGES, any_of
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.context.records import Period, Status
from strata_assets.tables.notes import bare
from strata_assets.tables.records import Context
from strata_assets.tables.wording import NOTE_LABEL

# Unlike the words for vintages, these may also name a measure: "Estimated fair value".
_ESTIMATED = any_of(
    r"estimate[ds]?|estimations?|estimée?s?|geschätzt|schätzung|estimad[oa]s?|estimación|estimativas?|stim[ae]",
    r"schatting|áætlun|uppskattning|szacunek|odhad",
)
_LETTERS: dict[str, Status] = {"p": "preliminary", "r": "revised", "e": "estimated"}
_TRAILING_MARK = re.compile(r"(?:(?<=\d) ?\(?([pPrR])\)?|\(?([*†‡]+)\)?|\((\d|[a-z])\))$")
_CLAUSE = re.compile(r"(?<=\w{3})[.;]\s+")
_LONGEST_REMARK = 12  # words; a longer sentence may only mention an estimate or a revision
_SHORTEST_REMARK = 2


class Statuses:
    """Serves one table."""

    def __init__(self, context: Context, reader: PeriodReader) -> None:
        self._reader = reader
        self._notes = {bare(mark): _noted(note.text) for note in context.footnotes for mark in note.marks}
        self._remarks = list(self._find_remarks(context))

    def of_value(self, cell: Span) -> Status | None:
        """What a figure's own mark says."""
        if not cell.marks and cell.text[-1:].isdigit():
            return None
        trailing = _TRAILING_MARK.search(cell.text)
        for mark in map(bare, (*cell.marks, *filter(None, trailing.groups() if trailing else ()))):
            by_letter = _LETTERS.get(mark.lower()) if mark != "e" else None  # which may be the fifth of the notes
            if status := self._notes.get(mark, by_letter):
                return status
        return None

    def of_names(self, cells: Iterable[Span]) -> Status | None:
        """What the headers over a figure say, or the cell that dates its line."""
        return next(filter(None, (self._named(cell.text) or self.of_value(cell) for cell in cells)), None)

    def of_period(self, period: Period | None) -> Status | None:
        """What the caption, title or notes say of all figures for a period."""
        return next((status for status, named in self._remarks if named is None or _is_in(period, named)), None)

    def _named(self, text: str) -> Status | None:
        if letter := LETTER_AFTER_YEAR.search(text):
            return _LETTERS.get((letter[1] or letter[2]).lower())
        if (word := _ESTIMATED.search(text)) and self._reader.find(text).rest.strip("()") in (word[0], ""):
            return "estimated"
        return next(iter(_vintages(text)), None)

    def _find_remarks(self, context: Context) -> Iterator[tuple[Status, Period | None]]:
        """Each status, with the period that it is said of; or with none, if it is said of the whole table."""
        for span in (*context.caption, *filter(None, [context.unit_line])):
            yield from self._said(span.text, self.of_value(span), is_of_all=True)
        for note in (note for note in context.footnotes if not note.marks):
            for clause in _CLAUSE.split(NOTE_LABEL.sub("", note.text, count=1)):
                words = clause.split()
                is_legend = len(words) < _SHORTEST_REMARK or len(words[0].strip("()=:")) < 2 or "=" in clause
                if not is_legend and len(words) <= _LONGEST_REMARK:
                    yield from self._said(clause, None, is_of_all=True)
        if context.title:
            yield from self._said(context.title.text, None, is_of_all=False)

    def _said(self, text: str, marked: Status | None, *, is_of_all: bool) -> Iterator[tuple[Status, Period | None]]:
        statuses = _vintages(text) or ((marked,) if marked else ())
        if len(statuses) != 1:
            return
        named = [self._reader.resolve(mention.parts) for mention in self._reader.mentions(text)]
        # "1998-2003, preliminary" does not say which of those years are.
        yield from ((statuses[0], one) for one in named if one and not one.length.endswith("years"))
        if is_of_all and not named and statuses != ("revised",):  # a revised table repeats most of its figures
            yield statuses[0], None


@lru_cache(maxsize=1 << 12)
def _vintages(text: str) -> tuple[Status, ...]:
    return tuple(status for status, pattern in VINTAGES.items() if status and pattern.search(text))


def _noted(text: str) -> Status | None:
    """What a note's first sentence says of the figures that carry its mark."""
    first = _CLAUSE.split(text)[0]
    if len(first.split()) > _LONGEST_REMARK:
        return None
    return next(iter(_vintages(first)), "estimated" if _ESTIMATED.search(first) else None)


def _is_in(period: Period | None, named: Period) -> bool:
    if period and period.start and period.end and named.start and named.end:
        return named.start <= period.start and period.end <= named.end
    return period == named
