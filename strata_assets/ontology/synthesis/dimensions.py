"""Dimensions that types share, and the links to them. A link is declared only where a join keeps every row."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa
from msgspec.structs import replace

from strata_assets.ontology.records import Backing, LinkType, ObjectType, Ontology, Property
from strata_assets.ontology.synthesis.backings import array, bookkeeping
from strata_assets.ontology.synthesis.columns import SYSTEM, Output
from strata_assets.ontology.synthesis.drafts import ENTITIES, SUBJECT, Draft, Field, Printing
from strata_assets.ontology.synthesis.gathering import text_of
from strata_assets.ontology.synthesis.rows import row_id
from strata_assets.ontology.synthesis.words import first_free


@dataclass(slots=True)
class Use:
    """A type's column that names members."""

    owner: ObjectType
    column: Property
    field: Field
    mentions: dict[tuple[str, str], Printing]  # the first, by member and spelling
    is_complete: bool = True  # no row is without a member
    is_unique: bool = True

    @property
    def members(self) -> set[str]:
        return {member for member, _ in self.mentions}


@dataclass(slots=True)
class Dimension:
    object_type: ObjectType
    column: str
    uses: list[Use]
    added: list[tuple[Printing, Field, str, str]]  # each mention that no printed dimension has, its member and spelling
    table: pa.Table | None = None  # of the type's last backing, where that is one made here


def uses_of(draft: Draft, main: ObjectType, columns: list[Output]) -> Iterator[Use]:
    for column in columns:
        if column.property.data_type == "VARCHAR" and (column.field.role == "label" or column.field is SUBJECT):
            use = Use(main, column.property, column.field, {})
            rows: dict[object, str] = {}
            for printing in draft.printings():
                if printing.is_total:
                    continue
                if member := printing.coordinates.get(column.field):
                    label = printing.labels.get(column.field)
                    use.mentions.setdefault((str(member), str(text_of(label) if label else member)), printing)
                    use.is_unique &= rows.setdefault(member, printing.row_id) == printing.row_id
                else:
                    use.is_complete = False
            if use.mentions:
                yield use


def share(uses: list[Use], previous: Ontology, taken: set[str], *, frozen: bool) -> Iterator[Dimension]:
    """`taken` holds the names of types and typed tables, and gains the new ones."""
    published = {(link.from_type, link.on[0][0]): link for link in previous.links}
    made = {one.name for one in previous.types if not one.backings[0].families}
    concepts = defaultdict(list)
    for use in uses:
        concepts[use.column.match_id or use.column.name].append(use)
    for own in concepts.values():
        links = [link for use in own if (link := published.get((use.owner.name, use.column.name)))]
        before = next((link for link in links if link.to_type in made - taken), None)
        printed = next((use for use in own if _lists_members(use)), None)
        if printed and not before:
            yield _extended(printed, own, taken)
        elif before or (not frozen and _is_shared(own)):
            column = before.on[0][1] if before else Counter(use.column.name for use in own).most_common(1)[0][0]
            name = before.to_type if before else first_free([f"dim_{column}"], taken, made)
            taken.add(name)
            yield _made(name, column, own, taken)


def _lists_members(use: Use) -> bool:
    return use.owner.kind == "dimension" and use.owner.key == (use.column.name,)


def _is_shared(uses: list[Use]) -> bool:
    members = set().union(*(use.members for use in uses))
    if len(members) < 2 or not any(use.is_complete for use in uses):
        return False
    if any(use.column.name.startswith(("item", "section", "subsection", "parent")) for use in uses):
        return False  # unheaded lines of a statement are no entities
    if len(uses) > 1:
        return len(members) < sum(len(use.members) for use in uses)  # some member is in two of them
    use = uses[0]
    return use.field is not SUBJECT and use.column.semantic_type in ENTITIES and len(use.owner.backings) > 1


def _extended(printed: Use, uses: list[Use], taken: set[str]) -> Dimension:
    """A printed list of sites is their dimension. It gains the sites that only other tables name."""
    dimension = Dimension(printed.owner, printed.column.name, [use for use in uses if use is not printed], [])
    _add_members(dimension, printed.members, taken)
    return dimension


def _made(name: str, column: str, uses: list[Use], taken: set[str]) -> Dimension:
    names = tuple(dict.fromkeys(printed for use in uses for printed in use.column.printed_as))
    said = column.replace("_", " ")
    object_type = ObjectType(
        name=name,
        kind="dimension",
        description=f"Every {said} that any table names, spelled one way.",
        grain=f"One row per {said}.",
        key=(column,),
        properties=(replace(uses[0].column, name=column, printed_as=names, lineage=()), *SYSTEM),
        backings=(),
        subjects=tuple(sorted({subject for use in uses for subject in use.owner.subjects})),
    )
    dimension = Dimension(object_type, column, uses, [])
    _add_members(dimension, set(), taken)
    return dimension


def _add_members(dimension: Dimension, listed: set[str], taken: set[str]) -> None:
    owner = dimension.object_type
    mentions = [(p, use.field, *spelled) for use in dimension.uses for spelled, p in use.mentions.items()]
    rows: dict[str, Printing] = {}
    for printing, named_in, member, spelling in sorted(mentions, key=lambda one: (one[0].sheet.order, *one[2:])):
        if member not in listed:
            cells = {named_in: printing.labels[named_in]} if named_in in printing.labels else printing.facts
            own = Printing(printing.sheet, printing.row, cells, {}, {}, False, row_id(owner.name, [member]))
            rows.setdefault(member, own)
            dimension.added.append((own, named_in, member, spelling))
    if rows:
        name = first_free([f"{owner.name}_members"], taken)
        taken.add(name)
        tables = tuple(dict.fromkeys(printing.sheet.profile.table_id for printing in rows.values()))
        backing = Backing(name=name, families=(), columns={dimension.column: dimension.column}, tables=tables)
        dimension.table = pa.table({dimension.column: array(rows, "VARCHAR")} | bookkeeping(list(rows.values())))
        dimension.object_type = replace(owner, backings=(*owner.backings, backing), row_count=len(listed) + len(rows))


def links_to(dimension: Dimension) -> Iterator[LinkType]:
    for use in dimension.uses:
        if use.is_complete:
            yield LinkType(
                name=f"{use.owner.name}_{use.column.name}_link",
                from_type=use.owner.name,
                to_type=dimension.object_type.name,
                on=((use.column.name, dimension.column),),
                cardinality="one_to_one" if use.is_unique else "many_to_one",
            )
