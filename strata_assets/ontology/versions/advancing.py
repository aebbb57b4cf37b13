"""Makes the next version: synthesizes a model, verifies the transition to it, and stores it."""

import datetime as dt
from collections.abc import Sequence

import pyarrow as pa

from strata_assets.documents.stored import load_summary
from strata_assets.matches.records import Matches
from strata_assets.ontology.records import Ontology
from strata_assets.ontology.versions import archive
from strata_assets.ontology.versions.catalog import catalog_tables
from strata_assets.ontology.versions.governance import read_governance
from strata_assets.ontology.versions.raw import raw_tables
from strata_assets.ontology.versions.records import Transition, Version
from strata_assets.ontology.versions.views import contents_of, inputs_of, owner_of, scratch_database, view_rows
from strata_assets.profiles.records import DocumentProfile
from strata_assets.profiles.stored import Holding
from strata_assets.tables.stored import load_tables
from strata_resources.files import digest
from strata_resources.store import KnowledgeBase


def advance(
    kb: KnowledgeBase, holdings: Sequence[Holding], documents: list[DocumentProfile], matches: Matches
) -> Version | None:
    """The new version, now active; None when nothing that users see changed, or while a rollback holds."""
    from strata_assets.ontology.synthesis import synthesize

    rulings = read_governance(kb)
    if rulings.rolled_back_to is not None:
        return None
    published = archive.published_number(kb)
    parent = (
        archive.load_version(kb, published) if published in archive.version_numbers(kb) else archive.active_version(kb)
    )
    model = synthesize(
        documents, matches, parent.ontology if parent else Ontology(), rulings.promotions, rulings.frozen
    )
    relations = model.relations | _described(kb, holdings, documents, matches)
    files = {name: archive.store_relation(kb, table) for name, table in sorted(relations.items())}
    seen = digest(model.ontology, files)
    if parent and parent.digest == seen:
        archive.activate(kb, parent.number)
        return None
    types = {one.name: one for one in model.ontology.types}
    with scratch_database() as db:
        contents = {
            name: contents_of(db, one, view_rows(db, owner_of(one, types), one, relations), inputs_of(one, files))
            for name, one in types.items()
        }
    version = Version(
        number=max(archive.version_numbers(kb), default=0) + 1,
        parent=parent.number if parent else None,
        created=dt.datetime.now(dt.UTC).replace(microsecond=0),
        digest=seen,
        holdings=tuple(holdings),
        decisions="",
        ontology=model.ontology,
        relations=files,
        contents=contents,
        transition=Transition(),
    )
    archive.store_version(kb, version)
    archive.activate(kb, version.number)
    return version


def _described(
    kb: KnowledgeBase, holdings: Sequence[Holding], documents: list[DocumentProfile], matches: Matches
) -> dict[str, pa.Table]:
    """The catalog of documents, tables and matches, and the tables as printed."""
    holdings = sorted(holdings, key=lambda holding: holding.entry.name)
    summaries = {one.entry.name: load_summary(kb, one.document_key) for one in holdings if one.document_key}
    cuts = (load_tables(kb, one.tables_key) for one in holdings if one.tables_key)
    raw = {table.table_id: table for cut in cuts for table in cut.tables}
    documents = sorted(documents, key=lambda document: document.document)
    return catalog_tables(holdings, summaries, raw, documents, matches) | raw_tables(raw, documents)
