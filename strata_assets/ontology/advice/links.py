"""Claude proposes links. One is kept only if it passes the validator, and every row finds its match."""

from msgspec.structs import replace
from pydantic import BaseModel

from strata_assets.ontology.advice.outlines import MOST_COLUMNS, steady_batches
from strata_assets.ontology.model import Model
from strata_assets.ontology.records import LinkType, ObjectType, Ontology
from strata_assets.ontology.versions.snapshot import Snapshot
from strata_assets.ontology.versions.validation import validate
from strata_assets.ontology.versions.views import scratch_database
from strata_resources.claude import Claude
from strata_resources.store import KnowledgeBase

TASK = "Propose foreign keys: a property of one of the types whose values are those of a target's key."
MOST_TARGETS = 40


class LinkAdvice(BaseModel):
    from_type: str
    from_property: str
    to_type: str


class LinksAdvice(BaseModel):
    links: list[LinkAdvice]


def link_types(claude: Claude, kb: KnowledgeBase, model: Model, previous: Ontology) -> list[LinkType]:
    """Published links are measured again too, so that an outage takes none away."""
    types = {one.name: one for one in model.ontology.types if not one.of}
    keys = {name: one.key[0] for name, one in types.items() if len(one.key) == 1 and one.key[0] in _joinable(one)}
    proposals = [(one.from_type, one.on[0][0], one.to_type) for one in previous.links if len(one.on) == 1]
    proposals += _proposals(claude, types, keys)
    linked, links = {(one.from_type, one.to_type) for one in model.ontology.links}, []
    names = {*types, *(one.name for one in model.ontology.links)}
    with scratch_database() as db:
        snapshot = Snapshot(kb, db, model.ontology, {}, model.relations)
        for source, column, target in proposals:
            is_new = source != target and (source, target) not in linked and f"{source}_to_{target}" not in names
            is_offered = source in types and target in keys and column in _joinable(types[source])
            if is_new and is_offered and (link := _measured(snapshot, types[source], column, types[target])):
                names.add(link.name)
                links.append(link)
    return sorted(links, key=lambda link: link.name)


def _proposals(claude: Claude, types: dict[str, ObjectType], keys: dict[str, str]) -> list[tuple[str, str, str]]:
    targets = [{"type": name, "key": key} for name, key in sorted(keys.items())[:MOST_TARGETS]]
    outlines = {name: {"type": name, "properties": _joinable(one)[:MOST_COLUMNS]} for name, one in types.items()}
    batches = [{"types": batch, "targets": targets} for batch in steady_batches(outlines)] if targets else []
    replies = filter(None, claude.ask(TASK, batches, LinksAdvice))
    return [(one.from_type, one.from_property, one.to_type) for reply in replies for one in reply.links]


def _joinable(view: ObjectType) -> list[str]:
    return [one.name for one in view.properties if one.role in ("dimension", "attribute")]


def _measured(snapshot: Snapshot, source: ObjectType, column: str, target: ObjectType) -> LinkType | None:
    link = LinkType(
        name=f"{source.name}_to_{target.name}",
        from_type=source.name,
        to_type=target.name,
        on=((column, target.key[0]),),
        cardinality="many_to_one",
    )
    if validate(Ontology(types=(source, target), links=(link,))):
        return None
    values = snapshot.rows(source.name)[column].to_pylist()
    if None in values or not set(values) <= set(snapshot.rows(target.name)[target.key[0]].to_pylist()):
        return None
    return replace(link, cardinality="one_to_one") if len(set(values)) == len(values) else link
