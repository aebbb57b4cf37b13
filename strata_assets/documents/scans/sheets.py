"""A page laid straight, with its rulings lifted off and its phrases found."""

from dataclasses import dataclass, replace
from statistics import fmean

import cv2
import numpy as np

from strata_assets.documents.scans.ink import Image, Marks, Numbers, find_ink, healed
from strata_assets.documents.scans.letters import first_look
from strata_assets.documents.scans.phrases import Phrase, find_phrases
from strata_assets.documents.scans.records import Box, ScannedWord
from strata_assets.documents.scans.rulings import lift_rulings, without_remnants
from strata_assets.documents.scans.straightening import straighten
from strata_assets.documents.scans.words import read_phrase, with_raised_marks_small, without_echoes

UPRIGHT = 0.97  # a legibility that text upside down does not reach
SAMPLE = 6  # phrases that tell which way is up
SAMPLE_WIDTH = 8  # letter heights
BLOT = 3.5  # letter heights


@dataclass(frozen=True)
class Sheet:
    white: Image
    ink: Image
    to_display: Numbers
    marks: Marks
    rulings: list[Box]
    phrases: list[Phrase]

    @classmethod
    def lay_out(cls, white: Image, clockwise: float) -> Sheet:
        white, to_display = straighten(white.copy(), clockwise)
        ink = find_ink(white)
        usual = Marks.of(ink).letter_height
        rulings = lift_rulings(white, ink, usual)
        marks = without_remnants(Marks.of(healed(ink, usual)), rulings, ink.shape)
        return cls(white, ink, to_display, marks, rulings, find_phrases(marks, ink.shape, rulings))

    def read(self, phrases: list[Phrase]) -> list[ScannedWord]:
        usual = self.marks.letter_height
        words = [word for phrase in phrases for word in read_phrase(self.white, self.ink, phrase, usual)]
        return with_raised_marks_small(without_echoes(words))

    def legibility(self) -> float:
        """The recogniser's mean confidence on the starts of phrases from all over the page."""
        phrases = [phrase for phrase in self.phrases if phrase.marks >= 3]
        looks = [first_look(self.white, _start(phrase)) for phrase in phrases[:: len(phrases) // SAMPLE + 1]]
        return fmean(fmean([letter.confidence for letter in look] or [0]) for look in looks) if looks else 0

    def to(self, other: Sheet) -> Numbers:
        """The matrix that takes a point of this sheet to the same point of another."""
        matrix: Numbers = cv2.invertAffineTransform(other.to_display) @ np.vstack([self.to_display, (0, 0, 1)])
        return matrix

    def blots(self) -> list[Box]:
        """Marks far larger than letters. The print that they touch is lost in them."""
        large = self.marks[np.minimum(self.marks.width, self.marks.height) > BLOT * self.marks.letter_height]
        return [(x0, y0, x1, y1) for x0, y0, x1, y1 in large.boxes]


def _start(phrase: Phrase) -> Phrase:
    share = min(SAMPLE_WIDTH * phrase.height / phrase.width, 1)
    return replace(phrase, right=phrase.left + int(phrase.width * share), marks=max(int(phrase.marks * share), 1))


def move_box(box: Box, matrix: Numbers) -> Box:
    """The upright box around a box's image."""
    left, top, right, bottom = box
    corners = matrix @ np.array([[left, left, right, right], [top, bottom, top, bottom], [1, 1, 1, 1]])
    x0, y0, x1, y1 = np.round([*corners.min(axis=1), *corners.max(axis=1)], 2).tolist()
    return x0, y0, x1, y1
