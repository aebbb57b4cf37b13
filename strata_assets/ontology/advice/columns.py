"""Claude profiles each family's columns, in one call."""

from collections.abc import Sequence

from msgspec.structs import replace
from pydantic import BaseModel, Field

from strata_assets.ontology.advice.outlines import outline, samples_of
from strata_assets.ontology.synthesis.columns import CAUTIOUS_FIRST
from strata_assets.profiles.records import Additivity, Column, DocumentProfile, Profile, SemanticType
from strata_resources.claude import Claude, without_own_figures

TASK = "Profile this table's columns."
NEVER_ADD = {"measurement", "percentage", "ratio"}
REFINEMENTS = {
    "number": {"currency", "count", *NEVER_ADD},
    "category": {"identifier", "location", "organisation"},
    "free_text": {"identifier", "location", "organisation", "category"},
}
"""The semantic types that say little, and what Claude may make of each."""


class ColumnAdvice(BaseModel):
    key: str
    description: str = Field(description="One short sentence, with no figure in it.")
    semantic_type: SemanticType
    additivity: Additivity = Field(description="over_members: a balance or cumulative count. none: a rate or price.")


class FamilyAdvice(BaseModel):
    columns: list[ColumnAdvice]


def describe_columns(claude: Claude, documents: Sequence[DocumentProfile]) -> list[DocumentProfile]:
    samples = samples_of(documents)
    replies = claude.ask(TASK, [*map(outline, samples.values())], FamilyAdvice, about=list(samples))
    answered = ((family, reply) for family, reply in zip(samples, replies, strict=True) if reply)
    advice = {(family, one.key): one for family, reply in answered for one in reply.columns}

    def advised(profile: Profile) -> Profile:
        columns = [_advised(one, advice.get((profile.family, one.key)), profile.title) for one in profile.columns]
        return replace(profile, columns=columns)

    return [replace(document, profiles=[*map(advised, document.profiles)]) for document in documents]


def _advised(column: Column, advice: ColumnAdvice | None, title: str) -> Column:
    """Claude may forbid a sum, but not allow one; and refine a type, but not overrule one."""
    if advice is None:
        return column
    kind = advice.semantic_type if advice.semantic_type in REFINEMENTS.get(column.semantic_type, ()) else None
    additivity: Additivity = "none" if kind in NEVER_ADD else advice.additivity
    printed = " ".join([title, column.printed, *column.path, column.unit or ""])
    return replace(
        column,
        description=without_own_figures(advice.description, printed) or column.description,
        semantic_type=kind or column.semantic_type,
        additivity=min(column.additivity, additivity, key=CAUTIOUS_FIRST.index),
    )
