"""Claude's proposals for the model. Each is checked here, then meets the same validator as Strata's own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import batched
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace
from pydantic import BaseModel, Field

from strata_assets.matches.records import Matches
from strata_assets.ontology.model import Model
from strata_assets.ontology.records import LinkType, ObjectType, Ontology
from strata_assets.ontology.synthesis.columns import CAUTIOUS_FIRST
from strata_assets.ontology.synthesis.drafts import Wish
from strata_assets.ontology.synthesis.words import snake
from strata_assets.ontology.versions.snapshot import Snapshot
from strata_assets.ontology.versions.validation import validate
from strata_assets.ontology.versions.views import scratch_database
from strata_assets.profiles.records import Additivity, Column, DocumentProfile, Profile, SemanticType
from strata_assets.profiles.words import one_line
from strata_resources.claude import Claude
from strata_resources.store import KnowledgeBase

if TYPE_CHECKING:
    from strata_assets.ontology.declared.routing import Route

# These bound every message, however large the corpus.
BATCH, MOST_COLUMNS, MOST_TITLES, SAMPLES, LONGEST_TEXT = 20, 60, 5, 3, 200
OF_NUMBERS = {"measurement", "currency", "percentage", "ratio", "count", "number"}


class ColumnAdvice(BaseModel):
    key: str
    description: str = Field(description="One short sentence, with no figure in it.")
    semantic_type: SemanticType
    additivity: Additivity = Field(description="over_members: a balance or cumulative count. none: a rate or price.")


class FamilyAdvice(BaseModel):
    columns: list[ColumnAdvice]


class TypeAdvice(BaseModel):
    id: str
    name: str = Field(description="A short, plural, snake_case table name.")
    description: str


class TypesAdvice(BaseModel):
    types: list[TypeAdvice]


class LinkAdvice(BaseModel):
    from_type: str
    from_property: str
    to_type: str


class LinksAdvice(BaseModel):
    links: list[LinkAdvice]


class RouteAdvice(BaseModel):
    schema_name: str = Field(description="The schema that the table is about, or empty when it is none or in doubt.")


class Adviser:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._claude = kb, Claude(kb)

    def describe_columns(self, documents: Sequence[DocumentProfile]) -> list[DocumentProfile]:
        """One call for each family."""
        samples = _samples(documents)
        replies = self._claude.ask("Profile this table's columns.", [*map(_outline, samples.values())], FamilyAdvice)
        advice = {(family, one.key): one for family, reply in zip(samples, replies, strict=True) if reply for one in reply.columns}

        def advised(profile: Profile) -> Profile:
            return replace(profile, columns=[_advised(one, advice.get((profile.family, one.key))) for one in profile.columns])

        return [replace(document, profiles=[*map(advised, document.profiles)]) for document in documents]

    def name_types(self, documents: Sequence[DocumentProfile], matches: Matches) -> dict[str, Wish]:
        """By family. A name is only a wish: one that is published stays."""
        samples, wishes = _samples(documents), {}
        clusters = {one.families[0]: [samples[f] for f in one.families if f in samples] for one in matches.clusters}
        outlines = [
            {"id": key, "titles": [_short(one.title) for one in own[:MOST_TITLES]], "columns": [_short(one.key) for one in own[0].columns[:MOST_COLUMNS]]}
            for key, own in clusters.items()
            if own
        ]
        task = "Name and describe each of these tables of a data warehouse, as its data engineer would."
        for reply in self._claude.ask(task, [*batched(outlines, BATCH, strict=False)], TypesAdvice):
            for one in reply.types if reply else ():
                wish = Wish(snake(one.name, "records"), _short(one.description))
                wishes |= {profile.family: wish for profile in clusters.get(one.id, ())}
        return wishes

    def link_types(self, model: Model) -> list[LinkType]:
        """The proposed links that hold on the data and pass validation."""
        ontology = model.ontology
        types = sorted((one for one in ontology.types if not one.of), key=lambda one: (one.subjects, one.name))
        task = "Propose foreign keys: a type's property whose values are those of another type's one-column key."
        batches = [[*map(_keys, batch)] for batch in batched(types, BATCH, strict=False)]
        proposed = [one for reply in self._claude.ask(task, batches, LinksAdvice) if reply for one in reply.links]
        with scratch_database() as db:
            return list(_measured(Snapshot(self._kb, db, ontology, {}, model.relations), proposed))

    def route(self, doubts: list[tuple[Profile, Route]]) -> list[Route]:
        """Chooses among the local router's own candidates. The table must still fit the schema, row by row."""
        from strata_assets.ontology.declared.routing import Route

        subjects = [
            {"table": _outline(profile), "schemas": {one.name: one.topics for one in route.candidates}} for profile, route in doubts
        ]
        routes = []
        for (_, route), reply in zip(doubts, self._claude.ask("Which schema is this table about?", subjects, RouteAdvice), strict=True):
            chosen = next((one for one in route.candidates if reply and one.name == reply.schema_name), None)
            routes.append(Route(chosen, "Claude chose it") if chosen else route)
        return routes


def _samples(documents: Sequence[DocumentProfile]) -> dict[str, Profile]:
    """Each family's earliest table, so that a later issue asks nothing new."""
    samples: dict[str, Profile] = {}
    for document in sorted(documents, key=lambda one: (str(one.issue.date), one.document)):
        samples = {profile.family: profile for profile in reversed(document.profiles) if profile.rows and profile.family not in samples} | samples
    return dict(sorted(samples.items()))


def _outline(profile: Profile) -> object:
    def column(at: int, one: Column) -> object:
        cells = [_short(profile.sources[value.source].text) for row in profile.rows[:SAMPLES] if (value := row.values[at])]
        return {"key": one.key, "header": _short(" / ".join(one.path)), "role": one.role, "unit": one.unit, "samples": cells}

    columns = [column(*one) for one in enumerate(profile.columns[:MOST_COLUMNS])]
    return {"title": _short(profile.title), "section": [*map(_short, profile.section)], "columns": columns}


def _advised(column: Column, advice: ColumnAdvice | None) -> Column:
    """Claude may forbid a sum, but not allow one, and cannot call numbers text or text numbers."""
    if advice is None:
        return column
    fits = (advice.semantic_type in OF_NUMBERS) == (column.role == "measure") and column.semantic_type not in ("date", "unit")
    return replace(
        column,
        description=_short(advice.description),
        semantic_type=advice.semantic_type if fits else column.semantic_type,
        additivity=min(column.additivity, advice.additivity, key=CAUTIOUS_FIRST.index),
    )


def _keys(view: ObjectType) -> object:
    names = [one.name for one in view.properties if one.role in ("dimension", "attribute")]
    return {"type": view.name, "key": view.key, "properties": names[:MOST_COLUMNS]}


def _measured(snapshot: Snapshot, proposed: list[LinkAdvice]) -> Iterator[LinkType]:
    linked = defaultdict(set)
    for link in snapshot.ontology.links:
        linked[link.from_type].add(link.to_type)
    for one in proposed:
        source, target = snapshot.types.get(one.from_type), snapshot.types.get(one.to_type)
        if not source or not target or source is target or target.name in linked[source.name] or len(target.key) != 1:
            continue
        name, on = f"{source.name}_to_{target.name}", ((one.from_property, target.key[0]),)
        link = LinkType(name=name, from_type=source.name, to_type=target.name, on=on, cardinality="many_to_one")
        if validate(Ontology(types=(source, target), links=(link,))):
            continue
        values = snapshot.rows(source.name)[one.from_property].to_pylist()
        if None not in values and set(values) <= set(snapshot.rows(target.name)[target.key[0]].to_pylist()):
            linked[source.name].add(target.name)
            cardinality: Literal["many_to_one", "one_to_one"] = "one_to_one" if len(set(values)) == len(values) else "many_to_one"
            yield replace(link, cardinality=cardinality)


def _short(text: str) -> str:
    return one_line(text)[:LONGEST_TEXT]
