"""Makes the next version: synthesizes a model, verifies the transition to it, and stores it."""

import datetime as dt
from collections.abc import Sequence

import pyarrow as pa
from msgspec.structs import replace

from strata_assets.documents.stored import load_summary
from strata_assets.matches.decisions import read_decisions
from strata_assets.matches.records import Matches
from strata_assets.ontology.building import build_model
from strata_assets.ontology.model import SCHEMAS
from strata_assets.ontology.records import Ontology
from strata_assets.ontology.versions import archive
from strata_assets.ontology.versions.catalog import catalog_tables
from strata_assets.ontology.versions.comparing import Events
from strata_assets.ontology.versions.editions import next_editions
from strata_assets.ontology.versions.following import in_todays_ids, with_todays_families
from strata_assets.ontology.versions.gold import read_gold
from strata_assets.ontology.versions.governance import Rulings, read_governance
from strata_assets.ontology.versions.raw import raw_tables
from strata_assets.ontology.versions.records import Contents, Transition, Version
from strata_assets.ontology.versions.rules import floors_of
from strata_assets.ontology.versions.snapshot import Snapshot
from strata_assets.ontology.versions.transition import Verifier
from strata_assets.ontology.versions.views import Database, contents_of, scratch_database
from strata_assets.profiles.records import DocumentProfile
from strata_assets.profiles.stored import Holding, read_renamings
from strata_assets.tables.stored import load_tables
from strata_resources.claude_usage import read_usage
from strata_resources.files import digest
from strata_resources.store import KnowledgeBase


def advance(
    kb: KnowledgeBase, holdings: Sequence[Holding], documents: list[DocumentProfile], matches: Matches
) -> Version | None:
    """The new version, now active; None when nothing that users see changed, or while a rollback holds."""
    rulings = read_governance(kb)
    if rulings.rolled_back_to is not None:
        archive.activate(kb, archive.load_version(kb, rulings.rolled_back_to).number)
        return None
    active, published = archive.active_version(kb), archive.published_number(kb)
    # A version that was stored but never published is no parent: nobody has seen its answers or its names.
    is_behind = published in archive.version_numbers(kb) and (active is None or active.number != published)
    parent = archive.load_version(kb, published) if published and is_behind else active
    version = successor_of(kb, parent, holdings, documents, matches, rulings)
    for known in (parent, active):
        if known and known.digest == version.digest and version.parent in (known.number, known.parent):
            archive.activate(kb, known.number)
            return None
    archive.store_version(kb, version)
    archive.activate(kb, version.number)
    return version


def successor_of(
    kb: KnowledgeBase,
    parent: Version | None,
    holdings: Sequence[Holding],
    documents: list[DocumentProfile],
    matches: Matches,
    rulings: Rulings,
) -> Version:
    """The verified version that these documents give. Its relations are stored; it is not."""
    holdings = sorted(holdings, key=lambda holding: holding.entry.name)
    gold = read_gold(kb)
    renamings = read_renamings(kb).among(documents)
    previous = in_todays_ids(parent.ontology, renamings) if parent else Ontology()
    editions = [with_todays_families(one, renamings) for one in (parent.editions if parent else ())]
    model = build_model(kb, documents, matches, previous, rulings)
    decisions = _decisions(kb, rulings)
    relations = model.relations | _described(kb, holdings, documents, matches)
    files = {name: archive.store_relation(kb, table) for name, table in relations.items()}
    with scratch_database() as db:
        verifier = Verifier(
            old=_snapshot(kb, db, parent),
            before=parent.transition if parent else Transition(),
            events=_events(parent, holdings, decisions),
            rulings=rulings,
            gold=gold,
            documents=[document.document for document in documents],
        )
        new, transition = verifier.verify(Snapshot(kb, db, model.ontology, files, relations))
        contents = {name: _contents(new, name, parent.contents.get(name) if parent else None) for name in new.types}
    # Why a candidate is promoted changes once it has been published, and that alone is no news.
    seen = {name: file for name, file in new.files.items() if name != "overflow.candidates"}
    return Version(
        number=max(archive.version_numbers(kb), default=0) + 1,
        parent=parent.number if parent else None,
        created=dt.datetime.now(dt.UTC).replace(microsecond=0),
        digest=digest(new.ontology, seen, transition.quarantines, gold),
        holdings=tuple(holdings),
        decisions=decisions,
        ontology=new.ontology,
        relations=new.files,
        contents=contents,
        transition=transition,
        editions=next_editions(editions, previous, new.ontology),
    )


def _described(
    kb: KnowledgeBase, holdings: Sequence[Holding], documents: list[DocumentProfile], matches: Matches
) -> dict[str, pa.Table]:
    """The catalog of documents, tables and matches, and the tables as printed."""
    summaries = {one.entry.name: load_summary(kb, one.document_key) for one in holdings if one.document_key}
    cuts = (load_tables(kb, one.tables_key) for one in holdings if one.tables_key)
    raw = {table.table_id: table for cut in cuts for table in cut.tables}
    documents = sorted(documents, key=lambda document: document.document)
    return catalog_tables(holdings, summaries, raw, documents, matches) | raw_tables(raw, documents)


def _decisions(kb: KnowledgeBase, rulings: Rulings) -> str:
    settings = kb.settings.matching, kb.settings.ontology, kb.settings.claude, read_usage(kb).attempt
    schemas = [(kb.root / file).read_bytes() for file in kb.settings.ontology.schemas]
    return digest(read_decisions(kb.decisions_file), sorted(rulings.promotions), rulings.frozen, settings, schemas)[:32]


def _snapshot(kb: KnowledgeBase, db: Database, version: Version | None) -> Snapshot:
    if version is None:
        return Snapshot(kb, db, Ontology(), {}, {name: schema.empty_table() for name, schema in SCHEMAS.items()})
    return Snapshot(kb, db, version.ontology, version.relations)


def _events(parent: Version | None, holdings: Sequence[Holding], decisions: str) -> Events:
    """A type in quarantine has not yet taken in the documents that came or changed while it was held."""
    added, removed, reread = archive.document_changes(parent.holdings if parent else (), holdings)
    quarantines = parent.transition.quarantines if parent else ()
    present = {holding.entry.name for holding in holdings if holding.profile_key}
    return Events(
        added=frozenset(present.intersection(name for one in quarantines for name in one.waiting_documents) | added),
        removed=frozenset(removed),
        reread=frozenset(present.intersection(name for one in quarantines for name in one.stale_documents) | reread),
        decided=parent is not None and parent.decisions != decisions,
    )


def _contents(snapshot: Snapshot, name: str, before: Contents | None) -> Contents:
    if before and before.inputs == snapshot.inputs[name]:
        return before
    contents = contents_of(snapshot.db, snapshot.types[name], snapshot.rows(name), snapshot.inputs[name])
    # A history or a table of totals is sparse by nature, and its gaps would only repeat its type's.
    return contents if snapshot.types[name].of else replace(contents, floors=floors_of(contents, before))
