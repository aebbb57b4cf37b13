"""Tells whether the release on disk is a given version's, without loading what builds one."""

from pathlib import Path

from strata_assets import ontology
from strata_assets.ontology.versions.archive import published_stamp
from strata_assets.ontology.versions.records import Version
from strata_resources.files import code_version, digest
from strata_resources.store import KnowledgeBase


def built_by() -> str:
    """A hash of the code that writes a release, so that an upgrade publishes the active version again."""
    return code_version(Path(__file__).parent, Path(ontology.__file__).with_name("sql.py"))


def seal_of(version: Version) -> str:
    """A hash of all that a warehouse shows of a version. A purge changes it, and so has it published again."""
    return digest(version.digest, version.transition)


def switch_folder(kb: KnowledgeBase) -> Path:
    """It exists only during a publication, or after one that was cut short."""
    return kb.dbt_project / ".switch"


def is_published(kb: KnowledgeBase, version: Version) -> bool:
    is_whole = (kb.dbt_project / "dbt_project.yml").is_file() and not switch_folder(kb).exists()
    return is_whole and published_stamp(kb) == (version.number, seal_of(version), built_by())
