"""Claude names and describes the object types."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from strata_assets.matches.records import Matches
from strata_assets.ontology.advice.outlines import MOST_COLUMNS, MOST_HEADINGS, samples_of, steady_batches
from strata_assets.ontology.synthesis.drafts import Wish
from strata_assets.ontology.synthesis.words import snake
from strata_assets.profiles.records import DocumentProfile, Profile
from strata_resources.claude import Claude, short, without_own_figures

TASK = "Name and describe each of these tables of a data warehouse, as its data engineer would."
KEPT_ENDINGS = ("_totals", "_history")  # of a type's own further views


class TypeAdvice(BaseModel):
    id: str
    name: str = Field(description="A short, plural, snake_case table name.")
    description: str = Field(description="One short sentence, with no figure in it.")


class TypesAdvice(BaseModel):
    types: list[TypeAdvice]


def name_types(claude: Claude, documents: Sequence[DocumentProfile], matches: Matches) -> dict[str, Wish]:
    """By family. A name is only a wish: one that is published stays."""
    samples, wishes = samples_of(documents), dict[str, Wish]()
    tables = ([samples[family] for family in one.families if family in samples] for one in matches.clusters)
    clusters = {own[0].family: own for own in tables if own}
    outlines = {key: _outline(key, own) for key, own in clusters.items()}
    for reply in claude.ask(TASK, list(steady_batches(outlines)), TypesAdvice):
        for one in reply.types if reply else ():
            name, own = snake(one.name, ""), clusters.get(one.id, [])
            if name[:1].isalpha() and not name.endswith(("_", *KEPT_ENDINGS)):
                description = without_own_figures(one.description, " ".join(profile.title for profile in own))
                wishes |= {profile.family: Wish(name, description) for profile in own}
    return wishes


def _outline(key: str, tables: list[Profile]) -> object:
    return {
        "id": key,
        "titles": [short(one.title) for one in tables[:MOST_HEADINGS]],
        "columns": [short(one.key) for one in tables[0].columns[:MOST_COLUMNS]],
    }
