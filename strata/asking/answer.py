"""What a question gets back."""

from typing import Literal

import msgspec

type Status = Literal["answered", "no_matching_model", "ambiguous", "refused"]


class Source(msgspec.Struct, frozen=True):
    document: str
    page: int | None


class Cell(msgspec.Struct, frozen=True):
    """A printed value that went into an answer, and its box on the page."""

    object_type: str
    row_id: str
    property: str
    text: str
    document: str
    table_id: str
    page: int | None
    x0: float | None
    top: float | None
    x1: float | None
    bottom: float | None


class Answer(msgspec.Struct, kw_only=True):
    status: Status
    reason: str | None = None  # why it was not answered
    reading: str | None = None  # how the question was understood
    sql: str | None = None
    columns: list[str] = []
    rows: list[list[object]] = []
    truncated: bool = False
    sources: list[Source] = []
    notes: list[str] = []  # what a reader should know before trusting the rows
    unplaced: list[str] = []  # words of the question that nothing in the model accounts for
    nearest: list[str] = []  # what the model has instead
    alternatives: list[Answer] = []  # each reading of an ambiguous question, answered
    version: int | None = None
