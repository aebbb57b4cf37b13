"""Questions about several subjects whose tables are different types: each is planned alone, and the rows are united."""

from dataclasses import dataclass, replace
from typing import Literal

from strata.asking.linking.intent import Axis, Intent
from strata.asking.linking.topics import SUBJECT, Field
from strata.asking.planning.plan import Combination, Plan
from strata.asking.planning.selection import Decline


@dataclass(frozen=True)
class Part:
    subject: str
    intent: Intent  # as the whole question was read
    plan: Plan


def spans_subjects(intent: Intent) -> bool:
    """ "Each company", "which district", "any agency"."""
    axes = [*intent.groups, *intent.per, *intent.asked, *intent.over]
    return bool(intent.measures) and any(map(is_subject, axes)) and not any(map(is_subject, intent.members))


def is_subject(axis: Axis) -> bool:
    return isinstance(axis, Field) and axis.name == SUBJECT


def for_subject(intent: Intent, subject: str) -> Intent:
    """The question that one subject must answer for its row."""

    def others(axes: list[Axis]) -> list[Axis]:
        return [one for one in axes if not is_subject(one)]

    column = intent.topic.fields.get(SUBJECT)
    is_ranked = any(map(is_subject, intent.asked)) and not intent.any_measure
    return replace(
        intent,
        members=intent.members | ({column: [(subject,)]} if column else {}),
        names_subject=True,
        groups=others(intent.groups),
        per=others(intent.per),
        asked=others(intent.asked),
        over=others(intent.over),
        sizes=[(size, axis) for size, axis in intent.sizes if not is_subject(axis)],
        extreme=None if is_ranked else intent.extreme,
        top=None if is_ranked else intent.top,
    )


def combine(parts: list[Part], notes: list[str]) -> Combination:
    intent = parts[0].intent
    if len(intent.measures) != 1 or intent.thresholds or intent.change or intent.counted or (intent.top or 1) > 1:
        raise Decline("These subjects print it in different types of table. Ask about one of them at a time.")
    if any(is_subject(axis) and size != len(parts) for size, axis in intent.sizes):
        raise Decline(f"The model has it for {len(parts)} subjects.")
    units = {part.intent.measures[0].about.unit for part in parts} - {None}
    step: Literal["sum", "max", "min"] | None = None
    if not any(map(is_subject, (*intent.groups, *intent.per))):
        if intent.operation in ("mean", "median") and not intent.extreme:
            raise Decline("An average over subjects with different types of table is not taken. Ask for each.")
        step = intent.extreme or ("sum" if intent.operation else None)
    if step and len({unit.partition("/")[0] for unit in units if unit}) > 1:
        raise Decline("These subjects print it in different units.")
    if step == "sum" and any(part.intent.measures[0].about.additivity == "none" for part in parts):
        raise Decline(f"Values of {intent.measures[0].name} do not add up.")
    own = [note for part in parts for note in part.plan.notes]
    return Combination(
        tuple((part.subject, part.plan) for part in parts), step, (*notes, *own), SUBJECT, parts[0].plan.values[0].alias
    )
