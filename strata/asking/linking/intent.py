"""A question as read against one view, before its data has been looked at."""

from dataclasses import dataclass, field
from typing import Literal

from strata.asking.language.question import Threshold
from strata.asking.language.times import When
from strata.asking.linking.fields import Field
from strata.asking.linking.topics import Topic
from strata_assets.profiles.units import Stated

type Axis = Field | Literal["year", "quarter", "month", "week", "day", "period", "document", "row"]
TIME_AXES: tuple[Axis, ...] = ("day", "week", "month", "quarter", "year")  # finest first
type End = Literal["latest", "earliest"]
type Members = tuple[str | int | None, ...]
"""One thing that the question names: a member, or several spellings of it."""


@dataclass
class Intent:
    topic: Topic
    measures: list[Field] = field(default_factory=list)
    members: dict[Field, list[Members]] = field(default_factory=dict)
    excluded: dict[Field, list[Members]] = field(default_factory=dict)
    thresholds: tuple[Threshold, ...] = ()
    unit: Stated | None = None

    times: list[When] = field(default_factory=list)
    date: Field | None = None  # the date column that the times are about
    length: str | None = None  # of the periods wanted
    recency: tuple[End, int] | None = None
    issues: list[When] = field(default_factory=list)  # "in the report of ..."
    issue_words: set[str] = field(default_factory=set)  # "in the laboratory reports"
    issue_recency: tuple[End, int] | None = None  # "in the last two reports"
    names_subject: bool = False
    asks_outflow: bool = False  # "how much did it spend"
    asks_one: bool = False  # "what is the ..."
    names_heading: bool = False  # it has a proper name that only headings print
    captions: dict[str, str] = field(default_factory=dict)  # names over some tables, which no column holds, as stems

    operation: Literal["sum", "mean", "median"] | None = None
    extreme: Literal["max", "min"] | None = None
    top: int | None = None
    pools_top: bool = False  # "the three largest combined"
    change: Literal["rise", "fall", "difference", "more", "less", "spread"] | None = None
    groups: list[Axis] = field(default_factory=list)  # "by site"
    per: list[Axis] = field(default_factory=list)  # "per year"
    asked: list[Axis] = field(default_factory=list)  # "which site"
    by_parts: bool = False  # "by market", where each market is a measure
    adds_measures: bool = False  # "receivables and inventories together"
    any_measure: bool = False  # "the highest salary in any lane", where each lane is a measure
    counted: Axis | None = None  # "how many sites"
    over: list[Axis] = field(default_factory=list)  # "over all steps"
    singly: list[Axis] = field(default_factory=list)  # "in any year"
    sizes: list[tuple[int, Axis]] = field(default_factory=list)  # "the 16 steps"
    cues: set[str] = field(default_factory=set)  # the kind of every cue that was used
    implied: set[str] = field(default_factory=set)  # and of those inside a name, as in "Total deaths"

    cost: float = 0
    is_unnamed: bool = False  # the measure has no name of its own, so each member may be a different thing
    named: frozenset[int] = frozenset()  # the places of the words that name the measure
    oddities: set[str] = field(default_factory=set)  # how the measure differs, unasked, from the plain thing named
    unplaced: set[int] = field(default_factory=set)
    objection: str | None = None  # why the words, though all placed, cannot mean this

    @property
    def axes(self) -> list[Axis]:
        """Whatever it groups by, asks for or ranges over."""
        return [*self.groups, *self.per, *self.asked, *self.over]

    @property
    def names_issues(self) -> bool:
        return bool(self.issues or self.issue_recency)

    @property
    def is_of_prices(self) -> bool:
        return bool(self.measures) and all(one.is_price for one in self.measures)
