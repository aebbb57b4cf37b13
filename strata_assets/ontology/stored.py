"""Remembers which inputs the active version has taken in, so that a run with no news synthesizes nothing."""

from pathlib import Path

from strata_assets.matches.stored import ensure_matched, matches_key
from strata_assets.profiles.stored import Holding, load_profiles
from strata_resources.files import code_version, digest, write_bytes
from strata_resources.store import KnowledgeBase

CODE = code_version(Path(__file__).parent)


def is_settled(kb: KnowledgeBase, holdings: list[Holding]) -> bool:
    return _settled_file(kb).exists() and _settled_file(kb).read_text() == _inputs(kb, holdings)


def ensure_settled(kb: KnowledgeBase, holdings: list[Holding]) -> None:
    if is_settled(kb, holdings):
        return
    from strata_assets.ontology.versions.advancing import advance

    inputs = _inputs(kb, holdings)  # taken first: a file edited meanwhile is news for the next run
    unsettle(kb)
    documents = load_profiles(kb, holdings)
    advance(kb, holdings, documents, ensure_matched(kb, holdings, documents))
    write_bytes(_settled_file(kb), inputs.encode())


def unsettle(kb: KnowledgeBase) -> None:
    _settled_file(kb).unlink(missing_ok=True)


def _inputs(kb: KnowledgeBase, holdings: list[Holding]) -> str:
    typed = [kb.governance_file, kb.gold_file, *(kb.root / file for file in kb.settings.ontology.schemas)]
    contents = [file.read_bytes() if file.is_file() else b"" for file in typed]
    return digest(holdings, matches_key(kb, holdings), kb.settings.ontology, contents, CODE)


def _settled_file(kb: KnowledgeBase) -> Path:
    return kb.versions / "settled"
