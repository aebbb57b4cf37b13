"""The local planner: tries each reading of a question, and answers when the best ones agree."""

from strata.asking.across import across_subjects, check_every_subject
from strata.asking.answer import Answer
from strata.asking.evidence import cite
from strata.asking.language.question import Question
from strata.asking.linking.covers import Covers
from strata.asking.linking.intent import Intent
from strata.asking.linking.readings import Vocabulary
from strata.asking.nearest import Likeness, nearest
from strata.asking.planning.describing import in_quotes
from strata.asking.planning.selection import Ambiguity, Decline
from strata.asking.release import Release
from strata.asking.settling import Outcome, distinct, placing_all, run, settle
from strata_resources.store import KnowledgeBase

MOST_ALTERNATIVES = 4


class Planner:
    def __init__(self, release: Release, kb: KnowledgeBase) -> None:
        self._release = release
        self._vocabulary = Vocabulary(release)
        self._likeness = Likeness(kb)
        self._covers = Covers(kb)

    def answer(self, text: str) -> Answer:
        question = Question(text)
        intents = self._vocabulary.readings(question)
        if answer := self._answer(question, intents):
            return answer
        best = min(intents, key=lambda one: (len(one.unplaced), bool(one.objection), one.cost), default=None)
        if best and best.unplaced and self._covers.explain(question, best):
            shorter, subjects = question.without(best.unplaced), best.topic.view.subjects
            own = [one for one in self._vocabulary.readings(shorter) if one.topic.view.subjects == subjects]
            if answer := self._answer(shorter, own):
                names = in_quotes(question.quote(best.unplaced))
                answer.notes.append(f"No table prints {names}. It was taken for what the documents are about.")
                return answer
        return self._unplaced(question, best)

    def _answer(self, question: Question, intents: list[Intent]) -> Answer | None:
        """None where no reading accounts for every word."""
        try:
            if combination := across_subjects(question, intents, self._vocabulary):
                return self._cited(run(combination, self._release))
            if not (whole := placing_all(intents)):
                return None
            intent, outcome = settle(whole, self._release)
            check_every_subject(intent, outcome, self._vocabulary)
            return self._cited(outcome)
        except Ambiguity as ambiguity:
            outcomes = distinct(run(plan, self._release) for plan in ambiguity.plans[: 2 * MOST_ALTERNATIVES])
            alternatives = [self._cited(one) for one in outcomes[:MOST_ALTERNATIVES]]
            return Answer(status="ambiguous", reason=str(ambiguity), alternatives=alternatives)
        except Decline as decline:
            return Answer(status="no_matching_model", reason=str(decline), nearest=decline.nearest)

    def _cited(self, outcome: Outcome) -> Answer:
        if not outcome.answer.rows:
            outcome.answer.notes.append("The model has these values, and none of them passes the test.")
        return cite(self._release, outcome.query, outcome.answer)

    def _unplaced(self, question: Question, best: Intent | None) -> Answer:
        words = question.quote(best.unplaced if best else question.meaningful)
        if words:
            beside = f" together with {best.measures[0].name}" if best and best.named and best.unplaced else ""
            reason = f"Nothing in the model accounts for {in_quotes(words)}{beside}."
        else:
            reason = best.objection if best and best.objection else "It names nothing that the model has."
        offers = nearest(question, words, self._vocabulary, self._likeness)
        return Answer(status="no_matching_model", reason=reason, unplaced=words, nearest=offers)
