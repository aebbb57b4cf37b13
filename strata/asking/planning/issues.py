"""Narrows a selection to what certain documents print: "in the report of 17 July 2020"."""

import datetime as dt
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from strata.asking.language.times import When, find_times
from strata.asking.language.words import meant
from strata.asking.linking.fields import ISSUE_DATE
from strata.asking.linking.intent import End, Intent
from strata.asking.linking.topics import Topic
from strata.asking.planning.describing import listed
from strata.asking.planning.periods import is_named, is_within, period_of
from strata.asking.planning.plan import among
from strata.asking.planning.selection import Decline, Selection, Slice
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.context.resolving import between

MOST_LISTED_ROWS = 400  # keeps the SQL within the guard's length


class Document(NamedTuple):
    name: str
    title: str | None
    issued: dt.date | None
    covers: Slice

    @property
    def words(self) -> set[str]:
        return {*meant(self.title or ""), *meant(PurePosixPath(self.name).stem)}


def documents_of(topic: Topic) -> list[Document]:
    return [
        Document(name, title, issued, Slice(label, year, _length(start, end), start, end, subject, None, None, 0))
        for name, title, issued, label, year, start, end, subject in topic.around.documents
    ]


def _length(start: dt.date | None, end: dt.date | None) -> str:
    return between(start, end).length if start and end else "year"


def named_documents(intent: Intent) -> list[Document] | None:
    """None where the question names none."""
    every = documents_of(intent.topic)
    telling = [one for one in intent.issue_words if 0 < sum(one in document.words for document in every) < len(every)]
    found = [one for one in every if one.words.issuperset(telling)]
    if intent.issues:
        found = list(dict.fromkeys(one for when in intent.issues for one in issues_of(when, found)))
    return found if intent.issues or telling else None


def end_documents(selection: Selection, named: list[Document] | None, end: End, count: int) -> list[Document]:
    """The first or last few, of those named or of all. Each subject has its own."""
    documents = [one for one in named or documents_of(selection.topic) if one.issued]
    if not documents:
        raise Decline(f"These documents have no dates, so none is known to be the {end}.")
    subjects = {one.subject for one in selection.slices(None)}
    series = [own for subject in subjects if (own := [one for one in documents if one.covers.subject == subject])]
    found = []
    for own in series or [documents]:
        days = sorted({one.issued for one in own if one.issued}, reverse=end == "latest")[:count]
        if len(days) < count:
            raise Decline(f"The model has only {len(days)} such documents.", lacks_data=True)
        if len(kept := [one for one in own if one.issued in days]) > count:
            raise Decline(f"{listed([one.name for one in kept])} cannot be told apart by their dates. Name one.")
        found += kept
    return sorted(found, key=lambda one: one.name)


def own_periods(documents: list[Document], slices: list[Slice]) -> list[Slice]:
    """Those that the documents report on, and not their comparatives: a year's report may print it month by month."""
    spans = [(one.covers.start, one.covers.end) for one in documents if one.covers.start and one.covers.end]
    closing = [one for one in slices if one.end and one.end in {own.covers.end for own in documents}]
    if all(one.length in ("day", "week", "month") and (one.start, one.end) not in spans for one in closing):
        inside = [
            one for one in slices if one.start and one.end and any(a <= one.start and one.end <= b for a, b in spans)
        ]
        return inside or closing
    return closing


def is_day_of_issue(when: When, topic: Topic) -> bool:
    parts, period = when.parts, period_of(when.parts)
    is_one_day = parts.day and not (parts.duration or parts.opens or when.last) and when.reach == "in"
    return bool(is_one_day and period and any(one.issued == period.end for one in documents_of(topic)))


def by_documents(when: When, topic: Topic) -> When:
    """ "Fiscal year 2017-18" runs over the days that the documents of that year cover, where they agree on them."""
    if not (when.parts.fiscal or when.parts.since) or when.last or when.reach != "in":
        return when
    first = when.parts.since.year if when.parts.since else None
    spans = {
        (one.start, one.end)
        for _, _, _, one in documents_of(topic)
        if one.start and one.end and one.length == ("quarter" if when.parts.divides_year else "year")
        if is_named(when, one) or (one.start.year, one.end.year, one.length) == (first, when.parts.year, "year")
    }
    if len(spans) != 1:
        return when
    start, end = map(Parts.of_day, spans.pop())
    return When(when.text, start, last=end)


def issues_of(when: When, documents: list[Document]) -> list[Document]:
    """By the period that each covers; failing that, by its name, and then by the day of its issue."""

    def is_issued_then(one: Document) -> bool:
        day = one.issued
        return day is not None and is_within(when, Slice(str(day), day.year, "day", day, day, None, None, None, 0))

    def is_called_so(one: Document) -> bool:
        named = find_times(re.sub(r"(?<=\d)_(?=\d)", "-", PurePosixPath(one.name).stem).replace("_", " "))
        return any(other.parts == when.parts and other.last == when.last for other, _, _ in named)

    covering = {one for one in documents if is_named(when, one.covers)}
    called = {one for one in documents if is_called_so(one)}
    if covering and called and covering.isdisjoint(called):
        either = listed(sorted(one.name for one in covering | called), "or")
        raise Decline(f"“{when.text}” may be {either}: one is called so, and one covers it. Ask about a period.")
    tests: list[Callable[[Document], bool]] = [
        lambda one: one in covering,
        lambda one: is_within(when, one.covers),
        lambda one: one in called,
    ]
    for test in [is_issued_then, *tests] if when.parts.day else [*tests, is_issued_then]:
        if found := [one for one in documents if test(one)]:
            return found
    names = [one.name for one in documents]
    raise Decline(f"No document of this kind is for “{when.text}”.", [listed(names)], lacks_data=True)


def printed_in(selection: Selection, intent: Intent, documents: list[Document]) -> Selection:
    """A row names only the first document that prints it as it stands, so reprints and revisions need more."""
    topic, names = selection.topic, [one.name for one in documents]
    if topic.history and all(one.issued for one in documents):
        dates = sorted({one.issued for one in documents if one.issued})
        selection = in_history(selection).where(among(topic.history.column(ISSUE_DATE), *dates))
        topic = selection.topic
    measures = [one.name for one in intent.measures]
    printed = topic.release.fetch(
        "SELECT DISTINCT row_id FROM warehouse.provenance.cells WHERE object_type = ? AND role = 'value' "
        "AND list_contains(?, document) AND (? OR list_contains(?, property))",
        [topic.name, names, not measures, measures or [""]],
    )
    ids = {row_id for (row_id,) in printed}
    rows = selection.fetch([topic.column("_row_id"), topic.column("_source_document")])
    wanted = sorted(row_id for row_id, _ in rows if row_id in ids)
    if not wanted:
        raise Decline(f"Nothing that was asked for is printed in {listed(names, 'or')}.", lacks_data=True)
    if len(wanted) == len(rows) and topic.view.kind == "history":
        return selection
    if set(wanted) == {row_id for row_id, document in rows if document in names}:
        return selection.where(among(topic.column("_source_document"), *names))
    if len(wanted) > MOST_LISTED_ROWS:
        raise Decline("Other documents print many of the same rows. Ask about a period, not a document.")
    return selection.where(among(topic.column("_row_id"), *wanted)).noting(f"Only rows printed in {listed(names)}.")


def in_history(selection: Selection) -> Selection:
    """The same rows, in every vintage. A history has no links."""
    history = selection.topic.history
    assert history is not None
    if selection.links:
        raise Decline("Earlier printings cannot be joined with other types.")
    return replace(selection, topic=history)
