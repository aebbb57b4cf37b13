"""Questions about several subjects whose tables are different types: each is planned alone, and the rows are united."""

from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Literal

from strata.asking.language.question import Question
from strata.asking.linking.fields import SUBJECT, Field
from strata.asking.linking.intent import Axis, Intent
from strata.asking.linking.readings import Vocabulary
from strata.asking.planning.describing import in_quotes, listed
from strata.asking.planning.plan import Combination, Plan, either, present
from strata.asking.planning.scoping import rows_of_members
from strata.asking.planning.selection import Decline
from strata.asking.settling import Outcome, placing_all, run, settle

MOST_SUBJECTS = 25  # that are planned one by one
_UNLIKE = "These subjects print it in different types of table. Ask about one of them at a time."


@dataclass(frozen=True)
class _Part:
    subject: str
    intent: Intent  # as the whole question was read
    plan: Plan


def across_subjects(question: Question, intents: list[Intent], vocabulary: Vocabulary) -> Combination | None:
    """None where the question is about one subject, or one type can answer for all."""
    whole = placing_all(intents)
    _check_words(question, whole, intents)
    by_subject = _by_subject(question, whole, vocabulary)
    if len(by_subject) > MOST_SUBJECTS:
        raise Decline(f"It is printed for {len(by_subject)} subjects, in different types. Name those that you mean.")
    if not by_subject:
        return None
    parts = []
    for subject, own in by_subject.items():
        try:
            parts.append(_part(subject, own))
        except Decline as decline:
            if not (whole and decline.lacks_data):  # those that lack it are listed below
                raise
    if whole:
        _check_none_lacks(vocabulary, {part.subject for part in parts})
    return _combined(parts)


def check_every_subject(intent: Intent, outcome: Outcome, vocabulary: Vocabulary) -> None:
    """Where one type has answered for "each company" or "which company"."""
    topic = intent.topic
    if not _spans_subjects(intent):
        return
    having: set[object] = set(topic.view.subjects)
    if any(map(_is_subject, (*intent.groups, *intent.per))) and not (intent.thresholds or intent.top or intent.extreme):
        if topic.has_subjects:
            having &= {cell for row in outcome.answer.rows for cell in row}
    elif topic.has_subjects and not intent.any_measure:
        printed = either([(present(one.column),) for one in intent.measures])
        having = set(rows_of_members(intent).where(*printed).distinct(topic.column(SUBJECT)))
    _check_none_lacks(vocabulary, having)


def _check_none_lacks(vocabulary: Vocabulary, having: Container[object]) -> None:
    """A subject may print the figure under another name, so the rest cannot stand for all."""
    if lacking := sorted(name for name in vocabulary.subjects if name not in having):
        raise Decline(f"No such figure was found for {listed(lacking)}. Name the subjects that you mean.")


def _part(subject: str, intents: list[Intent]) -> _Part:
    if not intents:
        raise Decline(f"The model has no such figure for {subject}.", lacks_data=True)
    release, own = intents[0].topic.release, [_for_subject(one, subject) for one in intents]
    chosen, outcome = settle(own, release)
    plan = outcome.plan
    if isinstance(plan, Combination) and plan.step in ("max", "min"):
        best = outcome.answer.rows[0][-1]
        plan = next(one for _, one in plan.parts if best in run(one, release).answer.rows[0])
    if len(outcome.answer.rows) != 1 or not isinstance(plan, Plan):
        raise Decline(_UNLIKE)
    return _Part(subject, next(one for one, mine in zip(intents, own, strict=True) if mine is chosen), plan)


def _by_subject(question: Question, whole: list[Intent], vocabulary: Vocabulary) -> dict[str, list[Intent]]:
    """Each subject's own readings, where the question is about several that no one type holds."""
    if spanning := [one for one in whole if _spans_subjects(one)]:
        spanning = [one for one in spanning if one.oddities <= spanning[0].oddities]
        subjects = sorted({subject for one in spanning for subject in one.topic.view.subjects})
        is_split = len(subjects) > len(spanning[0].topic.view.subjects) or not spanning[0].topic.has_subjects
        if is_split or (len(subjects) <= MOST_SUBJECTS and _is_one_row_each(spanning)):
            return {name: [one for one in spanning if name in one.topic.view.subjects] for name in subjects}
    elif not whole and len(named := vocabulary.subjects_in(question)) > 1:
        found = {}
        for name in named:
            own = question.without({at for other, places in named.items() if other != name for at in places})
            found[name] = [one for one in placing_all(vocabulary.readings(own)) if name in one.topic.view.subjects]
        return found if any(found.values()) else {}
    return {}


def _is_one_row_each(spanning: list[Intent]) -> bool:
    """Whether subjects of one type may each have their own column for the measure, and each give one row."""
    intent = spanning[0]
    is_simple = len({*intent.groups, *intent.per, *intent.asked}) <= 1 and (intent.top or 1) == 1
    columns = {one.measures[0] for one in spanning if one.named == intent.named}
    return len(columns) > 1 and is_simple and not (intent.thresholds or intent.change or intent.counted)


def _check_words(question: Question, whole: list[Intent], intents: list[Intent]) -> None:
    """An answer for "each company" may not leave out one that has the measure, only in other words around it."""
    spanning = [one for one in whole if _spans_subjects(one)]
    covered = {subject for one in spanning for subject in one.topic.view.subjects}
    for intent in intents if spanning else ():
        left_out = sorted(set(intent.topic.view.subjects) - covered)
        if left_out and intent.named and intent.named >= spanning[0].named and intent.oddities <= spanning[0].oddities:
            words = in_quotes(question.quote(intent.unplaced)) or "the question"
            raise Decline(f"For {listed(left_out)}, nothing in the model accounts for {words}.")


def _spans_subjects(intent: Intent) -> bool:
    """ "Each company", "which district", "any agency"."""
    axes = intent.axes
    return bool(intent.measures) and any(map(_is_subject, axes)) and not any(map(_is_subject, intent.members))


def _is_subject(axis: Axis) -> bool:
    return isinstance(axis, Field) and axis.name == SUBJECT


def _for_subject(intent: Intent, subject: str) -> Intent:
    """The question that one subject must answer for its row."""

    def others(axes: list[Axis]) -> list[Axis]:
        return [one for one in axes if not _is_subject(one)]

    column = intent.topic.fields.get(SUBJECT)
    is_ranked = any(map(_is_subject, intent.asked)) and not intent.any_measure
    return replace(
        intent,
        members=intent.members | ({column: [(subject,)]} if column else {}),
        names_subject=True,
        groups=others(intent.groups),
        per=others(intent.per),
        asked=others(intent.asked),
        over=others(intent.over),
        sizes=[(size, axis) for size, axis in intent.sizes if not _is_subject(axis)],
        extreme=None if is_ranked else intent.extreme,
        top=None if is_ranked else intent.top,
    )


def _combined(parts: list[_Part]) -> Combination:
    intent = parts[0].intent
    if len(intent.measures) != 1 or intent.thresholds or intent.change or intent.counted or (intent.top or 1) > 1:
        raise Decline(_UNLIKE)
    if any(_is_subject(axis) and size != len(parts) for size, axis in intent.sizes):
        raise Decline(f"The model has it for {len(parts)} subjects.")
    units = {part.intent.measures[0].about.unit for part in parts} - {None}
    step: Literal["sum", "max", "min"] | None = None
    if not any(map(_is_subject, (*intent.groups, *intent.per))):
        if intent.operation in ("mean", "median") and not intent.extreme:
            raise Decline("An average over subjects with different types of table is not taken. Ask for each.")
        step = intent.extreme or ("sum" if intent.operation else None)
    if step and len({unit.partition("/")[0] for unit in units if unit}) > 1:
        raise Decline("These subjects print it in different units.")
    if step == "sum" and any(part.intent.measures[0].about.additivity == "none" for part in parts):
        raise Decline(f"Values of {intent.measures[0].name} do not add up.")
    notes = tuple(note for part in parts for note in part.plan.notes)
    return Combination(
        tuple((part.subject, part.plan) for part in parts), step, notes, SUBJECT, parts[0].plan.values[0].alias
    )
