"""Builds the model: declared types first, induction for the rest, and Claude's advice where it is turned on.

Both are imported only where they are used, since they need Pydantic.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from strata_assets.matches.records import Matches
from strata_assets.ontology.declared.relations import INVALID, PENDING
from strata_assets.ontology.model import Model
from strata_assets.ontology.records import Ontology
from strata_assets.ontology.synthesis import synthesize
from strata_assets.ontology.synthesis.drafts import Wish
from strata_assets.ontology.versions.governance import Rulings
from strata_assets.profiles.records import DocumentProfile
from strata_resources.store import KnowledgeBase

if TYPE_CHECKING:
    from strata_assets.ontology.declared.declaring import SecondRouter


def build_model(
    kb: KnowledgeBase, documents: Sequence[DocumentProfile], matches: Matches, previous: Ontology, rulings: Rulings
) -> Model:
    if not kb.settings.claude.enabled:
        return _build(kb, documents, matches, previous, rulings, {}, None)
    from strata_assets.ontology.advice import columns, links, names, routes
    from strata_resources.claude import Claude

    claude = Claude(kb)
    documents = columns.describe_columns(claude, documents)
    wishes = names.name_types(claude, documents, matches)
    model = _build(kb, documents, matches, previous, rulings, wishes, partial(routes.route_doubts, claude))
    linked = (*model.ontology.links, *links.link_types(claude, kb, model, previous))
    return Model(replace(model.ontology, links=linked), model.relations)


def _build(
    kb: KnowledgeBase,
    documents: Sequence[DocumentProfile],
    matches: Matches,
    previous: Ontology,
    rulings: Rulings,
    wishes: Mapping[str, Wish],
    second: SecondRouter | None,
) -> Model:
    promotions, frozen = frozenset(rulings.promotions), rulings.frozen
    # A dimension keeps its name through its links, so one that Claude proposed must not lay claim to it.
    own = tuple(link for link in previous.links if link.name != f"{link.from_type}_to_{link.to_type}")
    previous = replace(previous, links=own)
    if not (files := kb.settings.ontology.schemas):
        model = synthesize(documents, matches, previous, promotions, frozen, wishes)
        empty = {"overflow.invalid_records": INVALID.empty_table(), "catalog.pending_schemas": PENDING.empty_table()}
        return Model(model.ontology, model.relations | empty)
    from strata_assets.ontology.declared.declaring import declare
    from strata_assets.ontology.declared.schemas import load_schemas
    from strata_resources.embedder import Embedder

    schemas = load_schemas([kb.root / file for file in files])
    closed = {one.name for one in schemas} - {one.name for one in previous.types} if frozen else set()
    embedder = Embedder(kb.model_place(kb.settings.ontology.router_model), kb.cache / "embeddings")
    declared = declare(documents, matches, schemas, embedder, second, closed)
    promotions, wishes = promotions | declared.promotions, {**wishes, **declared.wishes}
    model = synthesize(declared.documents, declared.matches, previous, promotions, frozen, wishes)
    return Model(model.ontology, declared.relations(model.relations))
