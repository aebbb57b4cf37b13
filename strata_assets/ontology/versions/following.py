"""Keeps what a version knew of families and columns when the same files are read anew, as after an upgrade."""

from msgspec.structs import replace

from strata_assets.ontology.records import Ontology
from strata_assets.ontology.versions.archive import active_version
from strata_assets.ontology.versions.records import Edition
from strata_assets.profiles.renamings import Renamings
from strata_assets.profiles.stored import Holding, complete_holdings, learn_renamings
from strata_resources.store import KnowledgeBase


def followed_holdings(kb: KnowledgeBase) -> list[Holding]:
    """The KB's documents with all their work, under the corrections that name their former families. For the writer."""
    holdings, version = complete_holdings(kb), active_version(kb)
    if version and learn_renamings(kb, version.holdings, holdings):
        holdings = complete_holdings(kb)
        learn_renamings(kb, version.holdings, holdings)  # those corrections may have changed the columns
    return holdings


def in_todays_ids(ontology: Ontology, renamings: Renamings) -> Ontology:
    """A published name follows its lineage, so the lineage must follow the cells."""

    def moved(lineage: tuple[str, ...]) -> tuple[str, ...]:
        heirs = (heir for part in lineage for heir in renamings.of(part.replace("/", ".", 1)))
        return tuple(sorted({heir.replace(".", "/", 1) for heir in heirs}))

    if not renamings.heirs:
        return ontology
    types = tuple(
        replace(view, properties=tuple(replace(one, lineage=moved(one.lineage)) for one in view.properties))
        for view in ontology.types
    )
    return replace(ontology, types=types, retired={name: moved(was) for name, was in ontology.retired.items()})


def with_todays_families(edition: Edition, renamings: Renamings) -> Edition:
    return replace(edition, families=tuple(sorted({heir for one in edition.families for heir in renamings.of(one)})))
