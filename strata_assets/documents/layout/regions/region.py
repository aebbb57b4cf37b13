"""A part of a page that may be a table."""

from dataclasses import dataclass

from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.text.phrases import Line, Phrase
from strata_assets.documents.records import Box


@dataclass
class Region:
    box: Box
    lines: list[Line]  # of upright text
    turned: list[Phrase]
    rulings: Rulings
    boxed: bool  # rulings, not gaps, marked it out
