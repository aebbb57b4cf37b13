"""The knowledge base: one folder that can be moved or copied."""

from functools import cached_property
from importlib.resources import files
from pathlib import Path

from strata_resources.errors import StrataError, run_command
from strata_resources.files import write_bytes
from strata_resources.settings import Settings, read_settings

FORMAT = 1


class KnowledgeBase:
    """Where each thing lives. Nothing stored in it holds the folder's own path."""

    def __init__(self, root: Path | str) -> None:
        self.root = Path(root).expanduser().resolve()
        # What people edit, fit for git.
        self.settings_file = self.root / "strata.toml"
        self.corrections_file = self.root / "corrections.toml"
        self.decisions_file = self.root / "decisions.toml"
        self.governance_file = self.root / "governance.toml"
        self.gold_file = self.root / "gold.toml"
        # The release.
        self.warehouse = self.root / "warehouse.duckdb"
        self.dbt_project = self.root / "dbt_ontology"
        self.reports = self.root / "reports"
        self.uploads = self.root / "uploads"
        # Stored work.
        self.store = self.root / "store"
        self.format_file = self.store / "FORMAT"
        self.registry_file = self.store / "registry.json"
        self.renamings_file = self.store / "renamings.json"
        self.originals = self.store / "originals"  # <sha256>.pdf, or .json for a content list
        self.documents = self.store / "documents"
        self.tables = self.store / "tables"
        self.profiles = self.store / "profiles"
        self.matches = self.store / "matches"
        self.versions = self.store / "versions"
        self.running = self.store / "running"
        self.cache = self.store / "cache"  # safe to delete

    @classmethod
    def open(cls, root: Path | str) -> KnowledgeBase:
        kb = cls(root)
        if not kb.format_file.is_file():
            raise StrataError(f"{root} is not a knowledge base. Make one with: {run_command(root, 'PDFS')}")
        stored = kb.format_file.read_text(encoding="utf-8").strip()
        if stored != str(FORMAT):
            raise StrataError(f"{root} is in format {stored}, and this Strata reads format {FORMAT}. Upgrade Strata.")
        return kb

    @classmethod
    def create(cls, root: Path | str) -> KnowledgeBase:
        """Opens the KB, making it first if need be."""
        kb = cls(root)
        if kb.root.exists() and not kb.root.is_dir():
            raise StrataError(f"{root} is a file. A knowledge base is a folder.")
        if not kb.format_file.exists():
            if not kb.settings_file.exists():
                write_bytes(kb.settings_file, files("strata_resources.settings").joinpath("strata.toml").read_bytes())
            write_bytes(kb.format_file, f"{FORMAT}\n".encode())
        return cls.open(root)

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.settings_file)

    def model_place(self, model: str) -> str:
        """A model's folder, which a setting may give relative to the KB, or else its name on the hub."""
        folder = self.root / Path(model).expanduser()
        return str(folder) if folder.is_dir() else model

    @property
    def instance_home(self) -> Path:
        """The DAGSTER_HOME of the instance that owns this KB."""
        return (self.root / Path(self.settings.operations.instance).expanduser()).resolve()
