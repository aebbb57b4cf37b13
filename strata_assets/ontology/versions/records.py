"""A version of the model, and how it came from the one before."""

import datetime as dt
from typing import Literal

import msgspec

from strata_assets.ontology.records import Ontology
from strata_assets.profiles.stored import Holding

type Cause = Literal[
    "removal", "rereading", "revision", "reprint", "completion", "conflict", "match", "decision", "acceptance",
    "unexplained",
]  # fmt: skip

CAUSES: dict[Cause, str] = {
    "removal": "a document was removed",
    "rereading": "a document was replaced, corrected or read again",
    "revision": "a later issue revised them",
    "reprint": "another document prints the same facts",
    "completion": "a new document fills rows that were there",
    "conflict": "a document printed before them disagrees",
    "match": "new evidence changed which columns, labels or series are the same",
    "decision": "a person's decision or setting changed",
    "acceptance": "a person accepted the change from quarantine",
    "unexplained": "nothing recorded explains it",
}


class Move(msgspec.Struct, frozen=True, kw_only=True):
    """A line of the transport map: values that now stand in another column. All others stay where they were."""

    old_type: str
    old_property: str
    new_type: str
    new_property: str
    values: int


class NullReason(msgspec.Struct, frozen=True, kw_only=True):
    """Why a new column is NULL on rows that were there before it."""

    object_type: str
    property: str
    rows: int  # when the column came
    reason: str


class Shift(msgspec.Struct, frozen=True, kw_only=True):
    """Published values of one column that changed, moved or left for one cause."""

    object_type: str
    property: str
    cause: Cause
    values: int
    examples: tuple[str, ...]


class Answer(msgspec.Struct, kw_only=True):
    """A user's gold query, answered over the documents that it was first answered on."""

    name: str
    sql: str
    documents: tuple[str, ...]
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str | None, ...], ...] = ()  # the first few
    changed_by: tuple[Cause, ...] = ()  # why the answer differs from the version before
    error: str | None = None


class Quarantine(msgspec.Struct, kw_only=True):
    """A change that was held back. Its types stay as they were published."""

    key: str
    status: Literal["waiting", "dropped"]
    types: tuple[str, ...]
    reasons: tuple[str, ...]
    is_valid: bool  # a change that fails validation cannot be accepted
    waiting_documents: tuple[str, ...]  # their rows of these types are held back with it
    stale_documents: tuple[str, ...] = ()  # read again since these types were last taken


class Transition(msgspec.Struct, kw_only=True):
    moves: tuple[Move, ...] = ()
    null_reasons: tuple[NullReason, ...] = ()
    shifts: tuple[Shift, ...] = ()
    answers: tuple[Answer, ...] = ()
    quarantines: tuple[Quarantine, ...] = ()


class OldColumn(msgspec.Struct, frozen=True, array_like=True):
    name: str
    data_type: str
    now: str | None  # the successor's column that holds its values


class Edition(msgspec.Struct, kw_only=True):
    """The shape that a type had before a breaking change. dbt keeps it as an old model version."""

    name: str
    number: int
    columns: tuple[OldColumn, ...]
    successor: str | None  # the type that holds its rows now
    families: tuple[str, ...] = ()  # which of the successor's rows are its own, when it became part of another type


class Slice(msgspec.Struct, frozen=True, array_like=True):
    """Values of a measure that can be compared: one period length, unit and basis."""

    period_length: str | None
    unit: str | None
    basis: str | None


class Contents(msgspec.Struct, kw_only=True):
    """What a type's view holds."""

    inputs: str  # a hash of its definition and its typed tables
    hash: str  # of its rows
    rows: int
    filled: dict[str, int]  # for each measure, the rows that have a number or a qualifier
    sums: dict[str, str | None]  # for each measure
    slices: dict[str, tuple[Slice, ...]]  # for each measure
    floors: dict[str, float] = {}  # the share of rows that each measure is expected to fill


class Version(msgspec.Struct, kw_only=True):
    number: int
    parent: int | None
    created: dt.datetime
    digest: str  # of all that users see
    holdings: tuple[Holding, ...]
    decisions: str  # a hash of what people had decided and set
    ontology: Ontology
    relations: dict[str, str]  # a warehouse table -> its file in the archive
    contents: dict[str, Contents]  # by type
    transition: Transition
    editions: tuple[Edition, ...] = ()
