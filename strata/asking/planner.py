"""The local planner: tries each reading of a question, and answers when the best ones agree."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from strata.asking.answer import Answer
from strata.asking.evidence import answer_query, cite
from strata.asking.guard import CheckedQuery
from strata.asking.language.question import Question
from strata.asking.linking.intent import Intent
from strata.asking.linking.readings import Vocabulary
from strata.asking.nearest import Likeness, nearest
from strata.asking.planning.changes import plan_changes
from strata.asking.planning.describing import describe, listed
from strata.asking.planning.plan import Plan
from strata.asking.planning.scoping import scopes
from strata.asking.planning.selection import Decline
from strata.asking.planning.shaping import Ambiguity, Shaper
from strata.asking.planning.writing import write_sql
from strata.asking.release import Release
from strata_resources.store import KnowledgeBase

MARGIN = 0.25  # readings whose costs are this close are equally good
MOST_READINGS = 24
MOST_ALTERNATIVES = 4


@dataclass
class _Tried:
    plans: list[Plan] = field(default_factory=list)
    open_ends: list[Ambiguity] = field(default_factory=list)
    declines: list[Decline] = field(default_factory=list)


@dataclass(frozen=True)
class _Outcome:
    plan: Plan
    query: CheckedQuery
    answer: Answer


class Planner:
    def __init__(self, release: Release, kb: KnowledgeBase) -> None:
        self._release = release
        self._vocabulary = Vocabulary(release)
        self._likeness = Likeness(kb)

    def answer(self, text: str) -> Answer:
        question = Question(text)
        intents = self._vocabulary.readings(question)
        placed = [one for one in intents if not one.unplaced and not one.objection]
        proven = [one for one in placed if not one.unproven]
        whole = proven or [one for one in placed[:MOST_READINGS] if self._likeness.proves(one.unproven)]
        if not whole:
            return self._unplaced(question, intents)
        tried = _try_best(whole[:MOST_READINGS])
        if tried.plans:
            return self._agreed(tried.plans)
        if tried.open_ends:
            return self._left_open(tried.open_ends)
        decline = next((one for one in tried.declines if not one.lacks_data), tried.declines[0])
        return Answer(status="no_matching_model", reason=str(decline), nearest=decline.nearest)

    def _run(self, plan: Plan) -> _Outcome:
        query = self._release.guard.check(write_sql(plan))
        answer = answer_query(self._release, query)
        answer.reading = describe(plan)
        answer.notes[:0] = plan.notes
        return _Outcome(plan, query, answer)

    def _cited(self, outcome: _Outcome) -> Answer:
        if not outcome.answer.rows:
            outcome.answer.notes.append("The model has these values, and none of them passes the test.")
        return cite(self._release, outcome.query, outcome.answer)

    def _agreed(self, plans: list[Plan]) -> Answer:
        outcomes = _distinct([self._run(plan) for plan in dict.fromkeys(plans)])
        if len(outcomes) == 1:
            return self._cited(outcomes[0])
        return self._ambiguous("The question can be read in several ways, and they give different answers.", outcomes)

    def _left_open(self, open_ends: list[Ambiguity]) -> Answer:
        """What is left open does not matter where every row has the same value."""
        plans = dict.fromkeys(plan for one in open_ends for plan in one.plans)
        outcomes = [self._run(plan) for plan in plans]
        if len(outcomes) > 1 and len({value for one in outcomes for value in _values(one)}) == 1:
            return self._cited(min(outcomes, key=lambda one: len(one.answer.rows)))
        return self._ambiguous(str(open_ends[0]), _distinct(outcomes))

    def _ambiguous(self, reason: str, outcomes: list[_Outcome]) -> Answer:
        alternatives = [self._cited(one) for one in outcomes[:MOST_ALTERNATIVES]]
        return Answer(status="ambiguous", reason=reason, alternatives=alternatives)

    def _unplaced(self, question: Question, intents: list[Intent]) -> Answer:
        best = min(intents, key=lambda one: (len(one.unplaced), bool(one.objection), one.cost), default=None)
        places = best.unplaced if best else question.meaningful
        words = question.quote(places) or [said for said, _ in best.unproven] if best else question.quote(places)
        if words:
            reason = f"Nothing in the model accounts for {listed([f'“{one}”' for one in words])}"
            reason += f" together with {best.measures[0].name}." if best and best.named else "."
        else:
            reason = best.objection if best and best.objection else "It names nothing that the model has."
        offers = nearest(question, words, self._vocabulary, self._likeness)
        return Answer(status="no_matching_model", reason=reason, unplaced=words, nearest=offers)


def _try_best(intents: list[Intent]) -> _Tried:
    """Cheapest first. A dearer reading stands in for one without data only if it names the measure as fully."""
    tried, best, limit = _Tried(), intents[0], None
    for intent in intents:
        if limit is not None and intent.cost > limit:
            break
        if intent.cost > best.cost + MARGIN and not _may_stand_in(intent, best):
            continue
        try:
            tried.plans += _plans(intent)
        except Ambiguity as ambiguity:
            tried.open_ends.append(ambiguity)
        except Decline as decline:
            tried.declines.append(decline)
            if decline.lacks_data:
                continue
        limit = intent.cost + MARGIN if limit is None else limit
    return tried


def _may_stand_in(intent: Intent, best: Intent) -> bool:
    return intent.named >= best.named and (intent.topic.derived <= best.topic.derived or bool(intent.unit))


def _plans(intent: Intent) -> list[Plan]:
    if intent.change:
        return plan_changes(intent)
    plans, failures = [], []
    for scope in scopes(intent):
        try:
            plans.append(Shaper(intent, scope).plan())
        except (Ambiguity, Decline) as failure:
            failures.append(failure)
    if not plans:
        raise failures[0]
    return plans


def _distinct(outcomes: list[_Outcome]) -> list[_Outcome]:
    alike: dict[tuple[object, ...], list[_Outcome]] = defaultdict(list)
    for outcome in outcomes:
        alike[tuple(sorted(_values(outcome), key=str))].append(outcome)
    return [same[0] for same in alike.values()]


def _values(outcome: _Outcome) -> Iterator[tuple[object, ...]]:
    """Each row less its labels, which two types may spell differently. A row of labels alone is kept whole."""
    plan = outcome.plan
    first = len(plan.summary.keys if plan.summary else plan.keys) if plan.values else 0
    for row in outcome.answer.rows:
        yield tuple(f"{float(one):.12g}" if isinstance(one, int | float | Decimal) else one for one in row[first:])
