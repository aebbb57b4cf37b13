"""What the reader is asked to do."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from strata_resources.settings.parsing import Limits, Parsing


@dataclass(frozen=True)
class Job:
    path: Path  # a PDF, or a content list if it ends in .json
    parsing: Parsing = field(default_factory=Parsing)
    limits: Limits = field(default_factory=Limits)
    cache: Path | None = None  # a folder for OCR's words
    pages: Collection[int] | None = None  # from 1; None for all
