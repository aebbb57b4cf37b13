"""Claude as the referee of doubtful matches. Its opinions meet every veto and decision."""

import re
from collections.abc import Sequence
from decimal import Decimal

from pydantic import BaseModel, Field

from strata_assets.matches.records import Matches, Question
from strata_assets.matches.referee import Opinion
from strata_assets.matches.units import exact_factor
from strata_resources.claude import Claude, short

SURE = 0.8
MOST_NAMES, MOST_REASONS = 60, 10
TASK = (
    "Decide whether the two sides are the same: one concept (columns), one member (labels), one kind of row "
    "(families) or one subject. Users will add the merged numbers up, so a wrong merge is worse than a missed one."
)


class Verdict(BaseModel):
    same: bool
    confidence: float = Field(description="From 0 to 1.")
    reason: str = Field(description="One plain sentence.")
    name: str = Field(description="For columns that are the same, a snake_case name without the unit. Else empty.")
    factor: float = Field(description="What turns the second side's numbers into the first side's unit; 1 if nothing.")


class ClaudeReferee:
    def __init__(self, claude: Claude) -> None:
        self._claude = claude
        self._names: list[tuple[Question, str]] = []

    def __call__(self, questions: Sequence[Question]) -> list[Opinion]:
        opinions = []
        verdicts = self._claude.ask(TASK, [*map(_put, questions)], Verdict, about=[*map(_gist, questions)])
        for question, verdict in zip(questions, verdicts, strict=True):
            if verdict and verdict.confidence >= SURE and (not verdict.same or _factor_holds(question, verdict)):
                reason = f"Claude: {short(verdict.reason)}"
                opinions.append(Opinion(question=question.key, same=verdict.same, reason=reason))
                if verdict.same and question.kind == "columns" and re.fullmatch(r"[a-z][a-z0-9_]{0,59}", verdict.name):
                    self._names.append((question, verdict.name))
        return opinions

    def name_groups(self, matches: Matches) -> None:
        """Gives its names to the groups that it joined. A person's name, and later a published one, comes first."""
        group_of = {
            member: group for group in matches.groups if group.status == "confirmed" for member in group.members
        }
        for question, name in self._names:
            group = group_of[question.members[0]]
            if set(question.members) <= set(group.members) and not group.named_by_person:
                group.name = name
                for change in group.transformations:
                    change.name = ""


def _put(question: Question) -> object:
    sides = [
        {
            "names": [*map(short, side.names[:MOST_NAMES])],
            "unit": side.unit,
            "samples": [*map(short, side.samples)],
            "captions": [*map(short, side.captions)],
        }
        for side in question.sides
    ]
    evidence = [short(one.reason) for one in question.evidence[:MOST_REASONS]]
    return {"kind": question.kind, "sides": sides, "evidence": evidence}


def _gist(question: Question) -> object:
    """Less its samples and evidence, which each new issue changes. A subject is known by nothing else."""
    if question.kind == "subjects":
        return _put(question)
    return question.key, [(sorted(side.names), side.unit) for side in question.sides]


def _factor_holds(question: Question, verdict: Verdict) -> bool:
    """Only printed units convert a number. A merge that needs any other factor is left to a person."""
    first, second = (side.unit for side in question.sides[:2])
    return Decimal(str(verdict.factor)) == (exact_factor(second, first) or 1)
