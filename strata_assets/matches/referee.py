"""The seam for an optional referee, such as Claude, that is asked about the queue before people are."""

from collections.abc import Callable, Sequence

import msgspec

from strata_assets.matches.records import Question


class Opinion(msgspec.Struct, frozen=True, kw_only=True):
    question: str  # Question.key
    same: bool
    reason: str


type Referee = Callable[[Sequence[Question]], Sequence[Opinion]]
"""Gets the open questions of one kind, most facts first, and answers those that it is sure of.

An opinion is evidence, not a decision. `same` lets the sides join unless a veto or a person's decision forbids it;
the opposite takes the question out of the queue. A question without an opinion stays there.
"""
