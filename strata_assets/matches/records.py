"""Which columns, labels, subjects and families are the same, and why."""

from decimal import Decimal
from typing import Literal

import msgspec

type Status = Literal["confirmed", "review", "rejected"]
type Kind = Literal["columns", "labels", "families", "subjects"]


class Evidence(msgspec.Struct, frozen=True, kw_only=True):
    rule: str
    reason: str  # in plain words
    weight: float = 0
    veto: bool = False


class Member(msgspec.Struct, frozen=True, order=True):
    """A column of a family."""

    family: str
    column: str  # Column.key

    def __str__(self) -> str:
        return f"{self.family}.{self.column}"


class Transformation(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What turns one member's values into the group's."""

    member: Member
    factor: Decimal = Decimal(1)  # an exact unit conversion
    labels: dict[str, str] = {}  # a printed row label -> the group's spelling, where they differ
    name: str = ""  # of its column, where its object type needs another than the group's


class MatchGroup(msgspec.Struct, kw_only=True):
    key: str  # SHA-256 of the sorted members
    name: str  # snake_case
    members: tuple[Member, ...]
    status: Status
    confidence: float
    evidence: tuple[Evidence, ...]
    transformations: tuple[Transformation, ...]  # one for each member
    unit: str | None = None
    named_by_person: bool = False  # then the name replaces a published one


class Cluster(msgspec.Struct, kw_only=True):
    """Families whose rows are of one kind, and so make one object type."""

    families: tuple[str, ...]
    evidence: tuple[Evidence, ...] = ()


class Side(msgspec.Struct, kw_only=True):
    """One side of a question, as a person or a referee needs to see it."""

    items: tuple[str, ...]  # as a decision names them: `family.column`, a label, a family or a document
    names: tuple[str, ...]  # as printed
    unit: str | None = None
    samples: tuple[str, ...] = ()
    captions: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()


class Question(msgspec.Struct, kw_only=True):
    """A doubt that waits for a person. Its sides stay apart meanwhile."""

    key: str
    kind: Kind
    members: tuple[Member, ...]  # the columns in question, or those that print the labels
    labels: tuple[str, ...] = ()
    sides: tuple[Side, ...] = ()
    confidence: float
    evidence: tuple[Evidence, ...]
    facts: int  # how many values the answer would affect


class Matches(msgspec.Struct, kw_only=True):
    groups: list[MatchGroup]
    """Every column of every family is in exactly one confirmed group, if need be alone. A group under review or
    rejected records a merge that was not made."""
    clusters: list[Cluster]  # every family with facts is in exactly one
    subjects: dict[str, str]  # document -> its subject, spelled one way for a series
    queue: list[Question]  # most facts first
    translations: dict[str, str] = {}  # a table -> the one that it reprints in other words. It joins no family.
