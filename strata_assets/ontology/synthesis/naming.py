"""Names for types and properties. A published name stays with what it was given to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from strata_assets.matches.units import equivalence
from strata_assets.ontology.records import ObjectType, Ontology
from strata_assets.ontology.synthesis.drafts import Draft, Field
from strata_assets.ontology.synthesis.headers import KEPT_FOR_CONTEXT, field_names
from strata_assets.ontology.synthesis.titles import type_names
from strata_assets.ontology.synthesis.words import first_free, snake

COMPANIONS = ("qualifier", "limit", "unit")


def type_lineage(object_type: ObjectType) -> tuple[str, ...]:
    """Its families, and its tables, which stay when a new reader gives the families other fingerprints."""
    return tuple(sorted({part for backing in object_type.backings for part in (*backing.families, *backing.tables)}))


def name_types(drafts: list[Draft], previous: Ontology) -> dict[Draft, ObjectType]:
    """Names every draft, published or not, and returns the published type that each one continues."""
    published = {one.name: one for one in previous.staged_types() if one.backings[0].families}
    lineages = {name: lineage for name, lineage in previous.retired.items() if "." not in name}
    lineages |= {name: type_lineage(one) for name, one in published.items()}
    own = {draft: {part for s in draft.sheets for part in (s.profile.family, s.profile.table_id)} for draft in drafts}
    declared = {draft: draft.wish.name for draft in drafts if draft.wish and draft.wish.is_declared}
    own = {draft: parts for draft, parts in own.items() if draft not in declared}
    heirs, taken = _inherit(
        own, {n: lineage for n, lineage in lineages.items() if n not in declared.values()}, published
    )
    heirs |= declared
    taken |= set(declared.values())
    taken |= {one.name for one in previous.types if not one.backings[0].families}
    newcomers = [draft for draft in drafts if draft not in heirs and not draft.beside]
    for draft, wishes in type_names(newcomers).items():
        heirs[draft] = first_free([draft.wish.name, *wishes] if draft.wish else wishes, taken)
        taken.add(heirs[draft])
    for draft in drafts:
        if draft.beside and draft not in heirs:
            heirs[draft] = first_free([f"{heirs[draft.beside]}_{draft.suffix}"], taken)
        draft.name = heirs[draft]
    return {draft: published[draft.name] for draft in drafts if draft.name in published}


def name_fields(draft: Draft, before: ObjectType | None, retired: dict[str, tuple[str, ...]]) -> None:
    published = {one.name: one for one in before.properties if one.lineage} if before else {}
    lineages = retired | {name: one.lineage for name, one in published.items()}
    chosen = {snake(one.name): one for one in reversed(draft.fields) if one.group and one.group.named_by_person}
    chosen = {name: field for name, field in chosen.items() if name not in KEPT_FOR_CONTEXT}
    # A person's name replaces the published one, and lasts only as long as their decision.
    undone = {name for name, one in published.items() if one.named_by_person}
    lineages = {name: lineage for name, lineage in lineages.items() if name not in chosen and name not in undone}
    own = {field: set(field.lineage) for field in draft.fields if field not in chosen.values()}
    heirs, taken = _inherit(own, lineages, published)
    for field, name in list(heirs.items()):
        if name in published and not _keep_unit(field, published[name].unit):
            del heirs[field]
    heirs |= {field: name for name, field in chosen.items()}
    taken |= (
        KEPT_FOR_CONTEXT
        | chosen.keys()
        | {one.name for one in (before.properties if before else ()) if one.semantic_type == "note"}
        | {f"{name}_{companion}" for name in heirs.values() for companion in COMPANIONS}
    )
    newcomers = [field for field in draft.fields if field not in heirs]
    # The best attested choose first, but `x_limit` must not be taken before `x` needs it.
    for field in sorted(newcomers, key=lambda field: (field.name.endswith(COMPANIONS), -len(field.columns))):
        heirs[field] = name = first_free(field_names(field), taken)
        taken.add(name)
        if field.role == "measure":
            taken.update(f"{name}_{companion}" for companion in COMPANIONS)
    for field in draft.fields:
        field.name = heirs[field]


def _keep_unit(field: Field, unit: str | None) -> bool:
    """`lead_ppb` never holds ppm. Converts the field to its published unit, and says whether that could be done."""
    if unit is None or unit == field.unit:
        return True
    if field.unit is None or (factor := equivalence(field.unit, unit)) is None:
        return False
    field.unit = unit
    for sheet, _ in field.columns:
        sheet.factors[field] = sheet.factors.get(field, 1) * factor
    return True


def _inherit[T](
    own: dict[T, set[str]], lineages: dict[str, tuple[str, ...]], published: Iterable[str]
) -> tuple[dict[T, str], set[str]]:
    """Gives each old name to whatever holds most of its lineage. Also returns the names whose lineage lives on."""
    holders: dict[str, list[T]] = defaultdict(list)
    for one, parts in own.items():
        for part in parts:
            holders[part].append(one)
    shares = Counter((name, one) for name, lineage in lineages.items() for part in lineage for one in holders[part])
    current = set(published)
    heirs: dict[T, str] = {}
    given = set()
    for name, one in sorted(shares, key=lambda pair: (pair[0] not in current, -shares[pair], _plainness(pair[0]))):
        if name not in given and one not in heirs:
            heirs[one] = name
            given.add(name)
    return heirs, {name for name, _ in shares}


def _plainness(name: str) -> tuple[bool, int, str]:
    return bool(re.search(r"_\d+$", name)), len(name), name


def retire(previous: Ontology, types: tuple[ObjectType, ...]) -> dict[str, tuple[str, ...]]:
    """Every name that was once published and no longer is, with what it meant."""
    now = dict(_lineages(Ontology(types=types)))
    ever = previous.retired | dict(_lineages(previous))
    return {name: ever[name] for name in sorted(ever) if name not in now}


def _lineages(ontology: Ontology) -> Iterator[tuple[str, tuple[str, ...]]]:
    for object_type in ontology.staged_types():
        if object_type.backings[0].families:
            yield object_type.name, tuple(sorted({f for backing in object_type.backings for f in backing.families}))
            yield from (
                (f"{object_type.name}.{one.name}", one.lineage) for one in object_type.properties if one.lineage
            )
