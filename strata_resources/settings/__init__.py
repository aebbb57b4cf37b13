"""A KB's settings, read from its strata.toml."""

from pathlib import Path

from strata_resources.settings.claude import Claude
from strata_resources.settings.matching import Matching
from strata_resources.settings.ontology import Governance
from strata_resources.settings.operations import Operations
from strata_resources.settings.parsing import Limits, Parsing
from strata_resources.settings.section import Section
from strata_resources.typed_files import read_toml


class Settings(Section, frozen=True):
    parsing: Parsing = Parsing()
    limits: Limits = Limits()
    matching: Matching = Matching()
    ontology: Governance = Governance()
    claude: Claude = Claude()
    operations: Operations = Operations()


def read_settings(path: Path) -> Settings:
    return read_toml(path, Settings)
