"""Matches in the KB: worked out once for a set of profiles, decisions and settings."""

from collections.abc import Iterable
from pathlib import Path

from strata_assets.matches.decisions import read_decisions
from strata_assets.matches.records import Matches
from strata_assets.profiles.records import DocumentProfile
from strata_assets.profiles.stored import Holding, read_renamings
from strata_resources.claude_usage import read_usage
from strata_resources.files import code_version, digest, read_json, write_json
from strata_resources.store import KnowledgeBase

CODE = code_version(Path(__file__).parent)


def matches_key(kb: KnowledgeBase, holdings: Iterable[Holding]) -> str:
    profiles = sorted(holding.profile_key for holding in holdings if holding.profile_key)
    settings = kb.settings.matching, kb.settings.claude, read_usage(kb).attempt
    decisions = read_decisions(kb.decisions_file)
    return digest(profiles, decisions, decisions.renamed(read_renamings(kb)), settings, CODE)[:32]


def is_matched(kb: KnowledgeBase, key: str) -> bool:
    return _matches_file(kb, key).exists()


def load_matches(kb: KnowledgeBase, key: str) -> Matches:
    return read_json(_matches_file(kb, key), Matches)


def group_versions(matches: Matches) -> dict[str, str]:
    """A group's data version is the hash of its evidence and what follows from it."""
    return {group.key: digest(group)[:32] for group in matches.groups}


def ensure_matched(kb: KnowledgeBase, holdings: list[Holding], documents: list[DocumentProfile]) -> Matches:
    key = matches_key(kb, holdings)
    if not is_matched(kb, key):
        match_documents(kb, documents, key)
    return load_matches(kb, key)


def match_documents(kb: KnowledgeBase, documents: list[DocumentProfile], key: str) -> None:
    from strata_assets.matches.matching import match
    from strata_resources.embedder import Embedder

    embedder = Embedder(kb.model_place(kb.settings.matching.model), kb.cache / "embeddings")
    referee = None
    if kb.settings.claude.enabled:
        from strata_assets.matches.claude_referee import ClaudeReferee
        from strata_resources.claude import Claude

        referee = ClaudeReferee(Claude(kb))
    decisions = read_decisions(kb.decisions_file).renamed(read_renamings(kb).among(documents))
    matches = match(documents, decisions, embedder, referee)
    if referee:
        referee.name_groups(matches)
    write_json(_matches_file(kb, key), matches)


def _matches_file(kb: KnowledgeBase, key: str) -> Path:
    return kb.matches / f"{key}.json"
