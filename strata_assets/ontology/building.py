"""Builds the model: declared types first, induction for the rest, and Claude's advice where it is turned on."""

from collections.abc import Sequence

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


def build_model(
    kb: KnowledgeBase, documents: Sequence[DocumentProfile], matches: Matches, previous: Ontology, rulings: Rulings
) -> Model:
    promotions, wishes, adviser, declared = frozenset(rulings.promotions), dict[str, Wish](), None, None
    if kb.settings.claude.enabled:
        from strata_assets.ontology.advice import Adviser

        adviser = Adviser(kb)
        documents = adviser.describe_columns(documents)
        wishes = adviser.name_types(documents, matches)
    if files := kb.settings.ontology.schemas:
        from strata_assets.ontology.declared.declaring import declare
        from strata_assets.ontology.declared.schemas import load_schemas
        from strata_resources.embedder import Embedder

        schemas = load_schemas([kb.root / file for file in files])
        embedder = Embedder(kb.model_place(kb.settings.ontology.router_model), kb.cache / "embeddings")
        declared = declare(documents, matches, schemas, embedder, adviser.route if adviser else None)
        documents, matches = declared.documents, declared.matches
        promotions, wishes = promotions | declared.promotions, wishes | declared.wishes
    model = synthesize(documents, matches, previous, promotions, rulings.frozen, wishes)
    ontology = model.ontology
    if adviser:
        ontology = replace(ontology, links=(*ontology.links, *adviser.link_types(model)))
    empty = {"overflow.invalid_records": INVALID.empty_table(), "catalog.pending_schemas": PENDING.empty_table()}
    return Model(ontology, declared.relations(model.relations) if declared else model.relations | empty)
