"""Answers questions from a KB's current release."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from strata.asking.answer import Answer, Cell
from strata.asking.evidence import answer_query, cells_behind, cite
from strata.asking.guard import Refusal
from strata.asking.release import Limits, Release
from strata_assets.ontology.records import Ontology
from strata_resources.store import KnowledgeBase

if TYPE_CHECKING:
    from strata.asking.planner import Planner

MAX_QUESTION = 500  # characters


@dataclass(frozen=True)
class Proposal:
    """A second planner's query. It passes the same guard as any other."""

    sql: str
    reading: str  # how it understood the question, in a sentence
    planner: str  # its name, for the reader


type SecondPlanner = Callable[[str, Ontology, Answer], Proposal | None]
"""Is given the question, the model and the local planner's refusal. None leaves the refusal as it is."""


class Asker:
    """Keep one for as long as you like, and share it between threads: it follows each new release."""

    def __init__(self, kb: Path | str, *, limits: Limits | None = None, second: SecondPlanner | None = None) -> None:
        self._kb = KnowledgeBase.open(kb)
        self._limits = limits or Limits()
        self._second = second
        if second is None and self._kb.settings.claude.enabled:
            from strata.asking.claude_planner import ClaudePlanner

            self._second = ClaudePlanner(self._kb)
        self._lock = threading.Lock()
        self._held: _Held | None = None

    @property
    def release(self) -> Release:
        """The release as it is now."""
        return self._current().release

    def ask(self, question: str) -> Answer:
        held = self._current()
        if len(question) > MAX_QUESTION:
            return _refused(held.release, f"The question is longer than {MAX_QUESTION} characters.")
        try:
            answer = held.planner.answer(question)
        except Refusal as refusal:
            return _refused(held.release, str(refusal))
        answer.version = held.release.version
        if answer.status == "no_matching_model" and self._second:
            return _second_opinion(held.release, self._second(question, held.release.ontology, answer), answer)
        return answer

    def ask_sql(self, sql: str) -> Answer:
        return _answer_sql(self.release, sql)

    def values(self, sql: str, row: int | None = None, *, limit: int = 1000, offset: int = 0) -> list[Cell]:
        """The printed values that made an answer's `sql`, or one row of it, counted from 0. Raises Refusal."""
        release = self.release
        return cells_behind(release, release.guard.check(sql), row, limit, offset)

    def _current(self) -> _Held:
        """A release is renamed into place. Questions under way finish on the old one, which then closes."""
        with self._lock:
            stamp = _stamp(self._kb.warehouse)
            if self._held is None or self._held.stamp != stamp:
                self._held = _Held(self._kb, Release(self._kb.warehouse, self._limits), stamp)
            return self._held


@dataclass
class _Held:
    kb: KnowledgeBase
    release: Release
    stamp: tuple[int, ...]

    @cached_property
    def planner(self) -> Planner:
        from strata.asking.planner import Planner

        return Planner(self.release, self.kb)


def ask(question: str, kb: Path | str) -> Answer:
    """Answers a question in plain English. For many questions, keep an `Asker`."""
    return Asker(kb).ask(question)


def ask_sql(sql: str, kb: Path | str) -> Answer:
    """Answers one SELECT over the ontology's views, with the pages that it drew on."""
    return Asker(kb).ask_sql(sql)


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        found = path.stat()
    except FileNotFoundError:
        return ()
    return found.st_ino, found.st_mtime_ns, found.st_size


def _answer_sql(release: Release, sql: str) -> Answer:
    try:
        query = release.guard.check(sql)
        return cite(release, query, answer_query(release, query))
    except Refusal as refusal:
        return _refused(release, str(refusal))


def _second_opinion(release: Release, proposal: Proposal | None, declined: Answer) -> Answer:
    if proposal is None:
        return declined
    answer = _answer_sql(release, proposal.sql)
    if not answer.sources:
        declined.notes.append(f"{proposal.planner} was asked too. {answer.reason or 'Its query found nothing.'}")
        return declined
    answer.reading = proposal.reading
    answer.notes.append(f"{proposal.planner} planned this query. Check that it reads your question as you meant it.")
    return answer


def _refused(release: Release, reason: str) -> Answer:
    return Answer(status="refused", reason=reason, version=release.version)
