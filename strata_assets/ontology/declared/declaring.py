"""Sends tables to declared types before synthesis. Those take precedence, and induction covers the rest."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa
from msgspec.structs import replace

from strata_assets.matches.meanings import Embeds
from strata_assets.matches.records import Matches
from strata_assets.ontology.declared.filling import Filled, fill, unfilled
from strata_assets.ontology.declared.fitting import fit
from strata_assets.ontology.declared.lines import LINE, lines_as_rows
from strata_assets.ontology.declared.refusals import with_refusals
from strata_assets.ontology.declared.relations import PENDING
from strata_assets.ontology.declared.rematching import rematch
from strata_assets.ontology.declared.routing import Route, bases_of, caption, route
from strata_assets.ontology.declared.schemas import Schema
from strata_assets.ontology.declared.wording import Wording
from strata_assets.ontology.synthesis.drafts import Wish
from strata_assets.profiles.records import DocumentProfile, Profile

type SecondRouter = Callable[[list[tuple[Profile, Route]]], list[Route]]


@dataclass(frozen=True)
class Declared:
    """What synthesis is to work on, and what it will not see."""

    documents: list[DocumentProfile]
    matches: Matches
    tables: list[Filled]
    pending: list[tuple[Profile, str]]  # with the reason

    @property
    def wishes(self) -> dict[str, Wish]:
        return {table.profile.family: _wish(table.schema) for table in self.tables}

    @property
    def promotions(self) -> set[str]:
        """A declared type and its fields need no second document."""
        schemas = {table.schema for table in self.tables}
        return {one.name for one in schemas} | {f"{one.name}.{slot.name}" for one in schemas for slot in one.slots}

    def relations(self, synthesized: Mapping[str, pa.Table]) -> dict[str, pa.Table]:
        pending = [
            dict(zip(PENDING.names, (one.family, caption(one), reason, one.document, one.table_id), strict=True))
            for one, reason in self.pending
        ]
        relations = with_refusals(synthesized, self.tables, _subjects(self.documents, self.matches))
        return relations | {"catalog.pending_schemas": pa.Table.from_pylist(pending, PENDING)}


def declare(
    documents: Sequence[DocumentProfile],
    matches: Matches,
    schemas: Sequence[Schema],
    embedder: Embeds,
    second: SecondRouter | None = None,
    closed: Collection[str] = (),
) -> Declared:
    """`closed` names the types that a frozen model cannot take."""
    documents = sorted(documents, key=lambda one: one.document)
    profiles = [profile for document in documents for profile in document.profiles if profile.rows]
    wording, subjects = Wording(embedder), _subjects(documents, matches)
    routes = _routes(profiles, schemas, wording, second)
    tables, pending = {}, []
    for profile in profiles:
        found = routes[_kind(profile)]
        if found.schema is None:
            pending.append((profile, found.reason))
        elif found.schema.name in closed:
            pending.append((profile, f"it is about {found.schema.title}, but the model is frozen"))
        elif isinstance(filled := _filled(profile, subjects[profile.document], found.schema, wording), str):
            pending.append((profile, f"it is about {found.schema.title}, but {filled}"))
        else:
            tables[profile.table_id] = filled
    recast = [
        replace(one, profiles=[tables[own.table_id].profile if own.table_id in tables else own for own in one.profiles])
        for one in documents
    ]
    return Declared(recast, rematch(matches, [*tables.values()]), [*tables.values()], pending)


def _subjects(documents: Sequence[DocumentProfile], matches: Matches) -> dict[str, str]:
    return {one.document: matches.subjects.get(one.document, one.issue.subject) for one in documents}


def _kind(profile: Profile) -> Hashable:
    """A family's tables at current prices and at constant ones may belong to two models."""
    return profile.family, bases_of(profile)


def _routes(
    profiles: Sequence[Profile], schemas: Sequence[Schema], wording: Wording, second: SecondRouter | None
) -> dict[Hashable, Route]:
    samples = {_kind(profile): profile for profile in reversed(profiles)}
    routes = dict(zip(samples, route([*samples.values()], schemas, wording), strict=True))
    if second and (still_open := [kind for kind, found in routes.items() if found.candidates]):
        routes |= zip(still_open, second([(samples[one], routes[one]) for one in still_open]), strict=True)
    return routes


def _filled(profile: Profile, subject: str, schema: Schema, wording: Wording) -> Filled | str:
    """The table under the model's names, or why it does not fit."""
    fitted = fit(profile, schema, wording)
    missing = unfilled(profile, schema, fitted)
    if (missing or not fitted) and (turned := lines_as_rows(profile)):
        refitted = fit(turned, schema, wording)
        if LINE.key in refitted:
            profile, fitted, missing = turned, refitted, unfilled(turned, schema, refitted)
    if missing or not fitted:
        headers = ", ".join(repr(one.key) for one in profile.columns if one.key not in fitted)
        return f"no column clearly fills {', '.join(missing) or 'any field'}; `printed_as` can name one of [{headers}]"
    filled = fill(profile, subject, schema, fitted)
    if filled.invalid and all(row.is_total for row in filled.profile.rows):
        return f"none of its rows is valid ({filled.invalid[0].error})"
    return filled


def _wish(schema: Schema) -> Wish:
    has_unit = any(slot.name == "unit" for slot in schema.slots)
    return Wish(schema.name, schema.description, is_declared=True, has_unit=has_unit)
