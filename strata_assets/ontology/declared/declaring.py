"""Sends tables to declared types before synthesis. Those take precedence, and induction covers the rest."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
from msgspec.structs import replace

from strata_assets.matches.meanings import Embeds
from strata_assets.matches.records import Cluster, Matches, MatchGroup, Member, Transformation
from strata_assets.ontology.declared.filling import Invalid, fill, unfilled
from strata_assets.ontology.declared.fitting import fit, lines_as_rows
from strata_assets.ontology.declared.relations import INVALID, PENDING
from strata_assets.ontology.declared.routing import Route, route
from strata_assets.ontology.declared.schemas import Schema, Slot
from strata_assets.ontology.model import SCHEMAS
from strata_assets.ontology.synthesis.drafts import Wish
from strata_assets.profiles.records import DocumentProfile, Profile

type SecondRouter = Callable[[list[tuple[Profile, Route]]], list[Route]]
type Record = dict[str, Any]


@dataclass
class Declared:
    """What synthesis is to work on, and what it will not see."""

    documents: list[DocumentProfile]
    matches: Matches
    wishes: dict[str, Wish] = field(default_factory=dict)  # by family
    promotions: set[str] = field(default_factory=set)
    pending: list[Record] = field(default_factory=list)
    invalid: list[Record] = field(default_factory=list)
    residuals: list[Record] = field(default_factory=list)

    def relations(self, synthesized: dict[str, pa.Table]) -> dict[str, pa.Table]:
        """The values of invalid rows join the overflow, so that the ledger still holds every cell."""
        accounts = {row["table_id"]: row for row in synthesized["catalog.accounts"].to_pylist()}
        for residual in self.residuals:
            names = {name: residual[name] for name in ("document", "table_id", "object_type")}
            empty = names | dict.fromkeys(("facts", "published", "totals", "history", "overflow"), 0)
            account = accounts.setdefault(residual["table_id"], empty)
            account.update(facts=account["facts"] + 1, overflow=account["overflow"] + 1)
        residuals = pa.Table.from_pylist(self.residuals, synthesized["overflow.facts"].schema)
        return synthesized | {
            "catalog.accounts": pa.Table.from_pylist(list(accounts.values()), SCHEMAS["catalog.accounts"]),
            "overflow.facts": pa.concat_tables([synthesized["overflow.facts"], residuals]),
            "overflow.invalid_records": pa.Table.from_pylist(self.invalid, INVALID),
            "catalog.pending_schemas": pa.Table.from_pylist(self.pending, PENDING),
        }


def declare(
    documents: Sequence[DocumentProfile],
    matches: Matches,
    schemas: list[Schema],
    embedder: Embeds,
    second: SecondRouter | None = None,
) -> Declared:
    documents = sorted(documents, key=lambda one: one.document)
    samples: dict[str, Profile] = {}
    for profile in (profile for document in documents for profile in document.profiles if profile.rows):
        samples.setdefault(profile.family, profile)
    routes = dict(zip(samples, route(list(samples.values()), schemas, embedder), strict=True))
    if second and (still_open := [family for family, found in routes.items() if found.candidates]):
        routes |= zip(still_open, second([(samples[one], routes[one]) for one in still_open]), strict=True)
    declared, fits = Declared([], matches), {}
    recast: dict[str, tuple[Schema, Profile]] = {}

    def place(profile: Profile, subject: str) -> Profile:
        reason = routes[profile.family].reason
        if schema := routes[profile.family].schema:
            shaped = lines_as_rows(profile, schema)
            layout = profile.family, tuple(column.key for column in shaped.columns)
            if layout not in fits:
                fits[layout] = fit(shaped, schema, embedder)
            fitted: dict[str, Slot] = fits[layout]
            if not (missing := unfilled(shaped, schema, fitted)) and fitted:
                filled, invalid = fill(replace(shaped, family=f"{profile.family}_declared"), subject, schema, fitted)
                _keep(declared, schema, filled, subject, invalid)
                recast[profile.table_id] = schema, filled
                return filled
            reason = f"it is about {schema.name}, but no column clearly fills {', '.join(missing) or 'any field'}"
        names = {"family": profile.family, "document": profile.document, "table_id": profile.table_id}
        declared.pending.append(names | {"title": profile.title, "reason": reason})
        return profile

    for document in documents:
        subject = matches.subjects.get(document.document, document.issue.subject)
        profiles = [place(profile, subject) if profile.rows else profile for profile in document.profiles]
        declared.documents.append(replace(document, profiles=profiles))
    _rematch(declared, list(recast.values()))
    return declared


def _keep(declared: Declared, schema: Schema, profile: Profile, subject: str, invalid: list[Invalid]) -> None:
    for one in invalid:
        cells = [(column, value) for column, value in zip(profile.columns, one.row.values, strict=True) if value]
        names = {"object_type": schema.name, "document": profile.document, "table_id": profile.table_id}
        page = profile.sources[cells[-1][1].source].page
        declared.invalid.append(names | {"record": one.record, "error": one.error, "page": page})
        about = names | {
            "reason": f"its row is no valid {schema.model.__name__}: {one.error}",
            "title": profile.title,
            "subject": subject,
            "row_path": " / ".join(value.text for column, value in cells if column.role == "label" and value.text),
            "period": one.row.period and one.row.period.label,
            "basis": one.row.basis,
            "is_total": False,
        }
        for column, value in cells:
            if column.role != "label":
                source = profile.sources[value.source]
                place = dict(zip(("x0", "top", "x1", "bottom"), source.box or (), strict=False))
                place |= {name: getattr(source, name) for name in ("page", "char_start", "char_end", "text")}
                read = {
                    "value": value.number,
                    "value_text": value.text,
                    "qualifier": value.qualifier,
                    "unit": value.unit,
                }
                declared.residuals.append(about | place | read | {"column_path": column.key, "cell": value.source})


def _rematch(declared: Declared, recast: list[tuple[Schema, Profile]]) -> None:
    """A declared field is one concept by the user's word. Other columns, and spellings of labels, keep their matches."""
    known = {
        one.member: (group, one)
        for group in declared.matches.groups
        if group.status == "confirmed"
        for one in group.transformations
    }
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    for member, (_, change) in known.items():
        spellings[member.family] |= change.labels
    groups: dict[str, MatchGroup] = {}
    families: dict[str, set[str]] = defaultdict(set)
    for schema, profile in recast:
        induced = profile.family.removesuffix("_declared")
        families[schema.name].add(profile.family)
        has_unit = any(slot.name == "unit" for slot in schema.slots)
        declared.wishes[profile.family] = Wish(schema.name, schema.description, is_declared=True, has_unit=has_unit)
        for column in profile.columns:
            member = Member(profile.family, column.key)
            if not column.key.startswith("+"):
                declared.promotions.add(f"{schema.name}.{column.key}")
            group, change = (
                known.get(Member(induced, column.key[1:]), (None, None)) if column.key.startswith("+") else (None, None)
            )
            own = group or _field_group(schema, column.key)
            own = groups.setdefault(f"{schema.name} {own.key}", replace(own, members=(), transformations=()))
            if member not in own.members:
                own.members += (member,)
                change = change or Transformation(member=member, labels=spellings[induced])
                own.transformations += (replace(change, member=member),)
    clusters = [Cluster(families=tuple(sorted(own))) for own in families.values()]
    matches = declared.matches
    declared.matches = replace(
        matches, groups=[*matches.groups, *groups.values()], clusters=[*matches.clusters, *clusters]
    )


def _field_group(schema: Schema, key: str) -> MatchGroup:
    return MatchGroup(
        key=f"{schema.name}.{key}",
        name=key.removeprefix("+"),
        members=(),
        status="confirmed",
        confidence=1,
        evidence=(),
        transformations=(),
        named_by_person=not key.startswith("+"),
    )
