"""Checks each recognised figure against those above and below it."""

import re
from collections import Counter

import msgspec
import numpy as np

from strata_assets.documents.scans.letters import ILLEGIBLE
from strata_assets.documents.scans.records import ScannedWord

NEIGHBOURS = 8
FIGURE = re.compile(r"[-−–+(<$€£¥]*\d[\d.,]*[%)]*")
LOOKALIKES = str.maketrans("OoОοIl|", "0000111")
THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}([.,])\d{3}\D*")  # where a point for a comma is wrong a thousandfold
UNMISTAKABLE = 0.99


def mend_by_column(words: list[ScannedWord]) -> list[ScannedWord]:
    boxes = np.array([word.box for word in words]).reshape(-1, 4)

    def neighbours(index: int) -> list[str]:
        left, top, right, _ = boxes[index]
        aligned = np.flatnonzero((boxes[:, 0] < right) & (boxes[:, 2] > left) & (boxes[:, 1] != top))
        return [words[other].text for other in aligned[np.argsort(abs(boxes[aligned, 1] - top))[:NEIGHBOURS]]]

    mended = []
    for index, word in enumerate(words):
        if word.confidence < UNMISTAKABLE:
            word = _mend(word, neighbours(index))
        mended.append(word)
    return mended


def _mend(word: ScannedWord, neighbours: list[str]) -> ScannedWord:
    figures = [text for text in neighbours if FIGURE.fullmatch(text)]
    if len(figures) < max(0.7 * len(neighbours), 3):
        return word
    as_digits = word.text.translate(LOOKALIKES)
    # A lone I among figures may be a numeral, or the remains of a ruling; it is a 1 only beside other digits.
    if FIGURE.fullmatch(as_digits) and set(word.text) - set("Il|"):
        word = msgspec.structs.replace(word, text=as_digits)
    if found := THOUSANDS.fullmatch(word.text):
        separators = Counter(match[1] for text in figures if (match := THOUSANDS.fullmatch(text)))
        if separators.total() >= 3 and not any(found[1] in text for text in figures):
            return msgspec.structs.replace(word, text=word.text.replace(found[1], ILLEGIBLE), confidence=0)
    return word
