"""The local planner: tries each reading of a question, and answers when the best ones agree."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from strata.asking.answer import Answer
from strata.asking.evidence import answer_query, cite
from strata.asking.guard import CheckedQuery
from strata.asking.language.question import Question
from strata.asking.linking.covers import Covers
from strata.asking.linking.intent import Intent
from strata.asking.linking.readings import Vocabulary
from strata.asking.nearest import Likeness, nearest
from strata.asking.planning.across import Part, combine, for_subject, spans_subjects
from strata.asking.planning.changes import plan_changes
from strata.asking.planning.coverage import Shortfall, check_subjects, is_part_of
from strata.asking.planning.describing import describe, listed
from strata.asking.planning.parts import plan_extreme_of_measures, plan_parts, plan_sum_of_measures
from strata.asking.planning.plan import Combination, Plan
from strata.asking.planning.rows import Rows
from strata.asking.planning.scoping import rows_of_members, scopes
from strata.asking.planning.selection import Ambiguity, Decline
from strata.asking.planning.shaping import shape
from strata.asking.planning.writing import write_sql
from strata.asking.release import Release
from strata_resources.store import KnowledgeBase

MARGIN = 0.25  # readings whose costs are this close are equally good
OTHER_WORDS = 0.75  # and this much more for another subject, which may print the same thing in other words
FEWEST_DIGITS = 3  # that a rounded figure must share with an exact one to be the same figure
MOST_READINGS = 24
MOST_ALTERNATIVES = 4
MOST_SUBJECTS = 25  # that are planned one by one


@dataclass(frozen=True)
class _Outcome:
    plan: Plan | Combination
    query: CheckedQuery
    answer: Answer

    @property
    def values(self) -> tuple[tuple[object, ...], ...]:
        """Each row less its labels, which two types may spell differently. A row of labels alone is kept whole."""
        plan = self.plan
        first = len(plan.summary.keys if plan.summary else plan.keys) if isinstance(plan, Plan) and plan.values else 0
        return tuple(sorted((tuple(map(_comparable, row[first:])) for row in self.answer.rows), key=str))


class Planner:
    def __init__(self, release: Release, kb: KnowledgeBase) -> None:
        self._release = release
        self._vocabulary = Vocabulary(release)
        self._likeness = Likeness(kb)
        self._covers = Covers(kb)

    def answer(self, text: str) -> Answer:
        question = Question(text)
        intents = self._vocabulary.readings(question)
        answer = self._answer(question, intents)
        nearly = min(intents, key=lambda one: (len(one.unplaced), bool(one.objection), one.cost), default=None)
        if answer.unplaced and nearly and nearly.unplaced and self._covers.explain(question, nearly):
            shorter = question.without(nearly.unplaced)
            own = [
                one
                for one in self._vocabulary.readings(shorter)
                if one.topic.view.subjects == nearly.topic.view.subjects
            ]
            names = listed([f"“{one}”" for one in question.quote(nearly.unplaced)])
            answer = self._answer(shorter, own)
            answer.notes.append(f"No table prints {names}. It was taken for what the documents are about.")
        return answer

    def _answer(self, question: Question, intents: list[Intent]) -> Answer:
        whole = _whole(intents)
        try:
            _check_subjects(question, whole, intents)
            if by_subject := self._by_subject(question, whole):
                return self._cited(self._across(by_subject, are_named=not whole))
            if not whole:
                return self._unplaced(question, intents)
            return self._cited(self._settle(whole)[1])
        except Ambiguity as ambiguity:
            outcomes = _distinct(map(self._run, ambiguity.plans[: 2 * MOST_ALTERNATIVES]))
            alternatives = [self._cited(one) for one in outcomes[:MOST_ALTERNATIVES]]
            return Answer(status="ambiguous", reason=str(ambiguity), alternatives=alternatives)
        except Decline as decline:
            return Answer(status="no_matching_model", reason=str(decline), nearest=decline.nearest)

    def _settle(self, intents: list[Intent]) -> tuple[Intent, _Outcome]:
        """The one answer that the best readings give. Raises Ambiguity or Decline."""
        plans, open_ends, declines = _try_best(intents[:MOST_READINGS])
        if plans:
            outcomes = _distinct(map(self._run, plans))
            if len(outcomes) > 1:  # a summary may print only some of a statement's figures
                fullest = [
                    one
                    for one in outcomes
                    if all(is_part_of(o.plan, one.plan, self._release) for o in outcomes if o is not one)
                ]
                outcomes = fullest[:1] or outcomes
            if len(outcomes) > 1:
                raise Ambiguity("It can be read in several ways, and they give different answers.", list(plans))
            return plans[outcomes[0].plan], outcomes[0]
        if not open_ends:
            raise next((one for one in declines if not one.lacks_data), declines[0])
        # What is left open does not matter where every row has the same value.
        closings = list(dict.fromkeys(plan for _, one in open_ends for plan in one.plans))
        outcomes = [self._run(plan) for plan in closings]
        if len(outcomes) > 1 and len({value for one in outcomes for value in one.values}) == 1:
            return open_ends[0][0], min(outcomes, key=lambda one: len(one.answer.rows))
        raise Ambiguity(str(open_ends[0][1]), closings)

    def _by_subject(self, question: Question, whole: list[Intent]) -> dict[str, list[Intent]]:
        """Each subject's own readings, where the question is about several that no one type holds."""
        if spanning := [one for one in whole if spans_subjects(one)]:
            spanning = [one for one in spanning if one.oddities <= spanning[0].oddities]
            subjects = sorted({subject for one in spanning for subject in one.topic.view.subjects})
            is_split = len(subjects) > len(spanning[0].topic.view.subjects) or not spanning[0].topic.has_subjects
            if is_split or (len(subjects) <= MOST_SUBJECTS and _is_one_row_each(spanning)):
                return {name: [one for one in spanning if name in one.topic.view.subjects] for name in subjects}
        elif not whole and len(named := self._vocabulary.subjects_in(question)) > 1:
            found = {}
            for name in named:
                own = question.without({at for other, places in named.items() if other != name for at in places})
                found[name] = [one for one in _whole(self._vocabulary.readings(own)) if name in one.topic.view.subjects]
            return found if any(found.values()) else {}
        return {}

    def _across(self, by_subject: dict[str, list[Intent]], *, are_named: bool) -> _Outcome:
        if len(by_subject) > MOST_SUBJECTS:
            raise Decline(
                f"It is printed for {len(by_subject)} subjects, in different types. Name those that you mean."
            )
        parts = []
        for subject, intents in by_subject.items():
            own = [for_subject(one, subject) for one in intents]
            try:
                if not own:
                    raise Decline(f"The model has no such figure for {subject}.", lacks_data=True)
                chosen, outcome = self._settle(own)
            except Decline as decline:
                if are_named or not decline.lacks_data:
                    raise
                continue
            plan = outcome.plan
            if isinstance(plan, Combination) and plan.step in ("max", "min"):
                plan = self._winner(plan, outcome.answer.rows[0][-1])
            if len(outcome.answer.rows) != 1 or not isinstance(plan, Plan):
                raise Decline("These subjects print it in different types of table. Ask about one of them at a time.")
            parts.append(
                Part(subject, next(one for one, mine in zip(intents, own, strict=True) if mine is chosen), plan)
            )
        if not parts:
            raise Decline("The model has no such figure for any subject.")
        lacking = [] if are_named else sorted(self._vocabulary.subjects.keys() - {part.subject for part in parts})
        for part in parts if lacking else ():
            check_subjects(part.intent, set(lacking), rows_of_members(part.intent), are_others=True)
        return self._run(combine(parts, [f"No such figure was found for {listed(lacking)}."] * bool(lacking)))

    def _winner(self, extreme: Combination, value: object) -> Plan:
        return next(plan for _, plan in extreme.parts if value in self._run(plan).answer.rows[0])

    def _run(self, plan: Plan | Combination) -> _Outcome:
        query = self._release.guard.check(write_sql(plan))
        answer = answer_query(self._release, query)
        answer.reading = describe(plan)
        answer.notes[:0] = plan.notes
        return _Outcome(plan, query, answer)

    def _cited(self, outcome: _Outcome) -> Answer:
        if not outcome.answer.rows:
            outcome.answer.notes.append("The model has these values, and none of them passes the test.")
        return cite(self._release, outcome.query, outcome.answer)

    def _unplaced(self, question: Question, intents: list[Intent]) -> Answer:
        best = min(intents, key=lambda one: (len(one.unplaced), bool(one.objection), one.cost), default=None)
        words = question.quote(best.unplaced if best else question.meaningful)
        if words:
            beside = f" together with {best.measures[0].name}" if best and best.named and best.unplaced else ""
            reason = f"Nothing in the model accounts for {listed([f'“{one}”' for one in words])}{beside}."
        else:
            reason = best.objection if best and best.objection else "It names nothing that the model has."
        offers = nearest(question, words, self._vocabulary, self._likeness)
        return Answer(status="no_matching_model", reason=reason, unplaced=words, nearest=offers)


def _is_one_row_each(spanning: list[Intent]) -> bool:
    """Whether subjects of one type may each have their own column for the measure, and each give one row."""
    intent = spanning[0]
    is_simple = len({*intent.groups, *intent.per, *intent.asked}) <= 1 and (intent.top or 1) == 1
    columns = {one.measures[0] for one in spanning if one.named == intent.named}
    return len(columns) > 1 and is_simple and not (intent.thresholds or intent.change or intent.counted)


def _check_subjects(question: Question, whole: list[Intent], intents: list[Intent]) -> None:
    """An answer for "each company" may not leave out one that has the measure, only in other words around it."""
    spanning = [one for one in whole if spans_subjects(one)]
    covered = {subject for one in spanning for subject in one.topic.view.subjects}
    for intent in intents if spanning else ():
        left_out = sorted(set(intent.topic.view.subjects) - covered)
        if left_out and intent.named and intent.named >= spanning[0].named and intent.oddities <= spanning[0].oddities:
            words = listed([f"“{one}”" for one in question.quote(intent.unplaced)]) or "the question"
            raise Decline(f"For {listed(left_out)}, nothing in the model accounts for {words}.")


def _whole(intents: list[Intent]) -> list[Intent]:
    """The readings that account for every word."""
    return [one for one in intents if not one.unplaced and not one.objection]


def _try_best(
    intents: list[Intent],
) -> tuple[dict[Plan | Combination, Intent], list[tuple[Intent, Ambiguity]], list[Decline]]:
    """Cheapest first. A dearer reading stands in for one without data only if it names the measure as fully."""
    plans: dict[Plan | Combination, Intent] = {}
    open_ends, declines = [], []
    best, limit = intents[0], float("inf")
    for intent in intents:
        is_other_subject = set(intent.topic.view.subjects).isdisjoint(best.topic.view.subjects)
        is_too_dear = intent.cost > limit + OTHER_WORDS * is_other_subject
        if is_too_dear or (intent.cost > best.cost + MARGIN and not _may_stand_in(intent, best)):
            continue
        try:
            plans |= dict.fromkeys(_plans(intent), intent)
        except Ambiguity as ambiguity:
            open_ends.append((intent, ambiguity))
        except Decline as decline:
            if isinstance(decline, Shortfall) and (is_other_subject or not plans):
                raise
            declines.append(decline)
            if decline.lacks_data:
                continue
        limit = min(limit, intent.cost + MARGIN)
    return plans, open_ends, declines


def _may_stand_in(intent: Intent, best: Intent) -> bool:
    return intent.named >= best.named and intent.oddities <= best.oddities


def _plans(intent: Intent) -> Sequence[Plan | Combination]:
    if intent.any_measure:
        return plan_extreme_of_measures(intent)
    if intent.by_parts and not intent.change:
        return plan_parts(intent)
    if intent.change and not intent.by_parts:
        return plan_changes(intent)
    if intent.change:
        raise Decline("The change of each part cannot be taken at once. Name a part.")
    if intent.adds_measures and intent.operation == "sum" and len(intent.measures) > 1:
        return plan_sum_of_measures(intent)
    plans: list[Plan] = []
    failures = []
    for scope in scopes(intent):
        try:
            plans.append(shape(Rows(intent, scope)))
        except (Ambiguity, Decline) as failure:
            failures.append(failure)
    if not plans:
        raise failures[0]
    is_one_figure = not (intent.groups or intent.per or intent.asked or intent.top or intent.times or intent.recency)
    if intent.extreme and intent.is_of_prices and is_one_figure and len(plans) > 1 and not failures:
        parts = tuple((intent.measures[0].printed, plan) for plan in plans)
        return [Combination(parts, intent.extreme, (), label="part", alias=plans[0].values[0].alias)]
    return plans


def _distinct(outcomes: Iterable[_Outcome]) -> list[_Outcome]:
    """A summary that prints 2,529.8 million does not disagree with the statement that prints 2,529,809 thousand."""
    first: dict[object, _Outcome] = {}
    for outcome in outcomes:
        first.setdefault(outcome.values, outcome)
    return [one for one in first.values() if not any(_is_rounded(one, other) for other in first.values())]


def _is_rounded(rough: _Outcome, fine: _Outcome) -> bool:
    if rough is fine or len(rough.answer.rows) != 1 or len(fine.answer.rows) != 1:
        return False
    one, other = rough.answer.rows[0][-1], fine.answer.rows[0][-1]
    if not isinstance(one, int) or not isinstance(other, int) or rough.query.views == fine.query.views:
        return False
    digits = str(abs(one)).rstrip("0")
    zeros = len(str(abs(one))) - len(digits)
    return len(digits) >= FEWEST_DIGITS and one != other and round(other, -zeros) == one


def _comparable(value: object) -> object:
    return f"{float(value):.12g}" if isinstance(value, int | float | Decimal) else value
