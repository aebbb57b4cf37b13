"""Checks each recognised figure against those above and below it."""

import re
from statistics import median

import msgspec
import numpy as np

from strata_assets.documents.scans.letters import ILLEGIBLE
from strata_assets.documents.scans.records import ScannedWord

NEIGHBOURS = 12
FIGURE = re.compile(r"[-−–+(<$€£¥]*\d[\d.,]*[%)]*")
LOOKALIKES = str.maketrans("OoОοIl|:;", "0000111.,")
THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}([.,])\d{3}\D*")  # where a point for a comma is wrong a thousandfold
DECIMALS = re.compile(r"\D*\d+([.,])\d\d?\D*")  # where either means the same
YEAR = re.compile(r"(19|20)\d\d")
UNMISTAKABLE = 0.99
OVERSIZED = 1.4  # times the column's height of type: a stamp, or handwriting


def mend_by_column(words: list[ScannedWord]) -> list[ScannedWord]:
    boxes = np.array([word.box for word in words]).reshape(-1, 4)
    mended = []
    for word in words:
        left, top, right, _ = word.box
        aligned = np.flatnonzero((boxes[:, 0] < right) & (boxes[:, 2] > left) & (boxes[:, 1] != top))
        neighbours = [words[other] for other in aligned[np.argsort(abs(boxes[aligned, 1] - top))[:NEIGHBOURS]]]
        text = _mend(word, neighbours)
        confidence = 0 if text.count(ILLEGIBLE) > word.text.count(ILLEGIBLE) else word.confidence
        mended.append(msgspec.structs.replace(word, text=text, confidence=confidence))
    return mended


def _mend(word: ScannedWord, neighbours: list[ScannedWord]) -> str:
    if word.text == "S" and any(other.text == "$" for other in neighbours):
        return "$"
    figures = [other for other in neighbours if FIGURE.fullmatch(other.text)]
    if len(figures) < max(0.6 * len(neighbours), 3):
        return word.text
    column = [other.text for other in figures]
    text = _with_decimal_mark(_with_dollar(word.text, column), column)
    if re.fullmatch(r".*\d[.,]\d+[.,]", text) and sum(_form(other) == _form(text[:-1]) for other in column) >= 3:
        text = text[:-1]  # a speck
    if _lost_its_point(word, figures):
        return f"{text[:-1]}{ILLEGIBLE}{text[-1]}"
    if word.confidence >= UNMISTAKABLE:
        return text
    as_digits = text.translate(LOOKALIKES)
    # A lone I among figures may be a numeral, or the remains of a ruling; it is a 1 only beside other digits.
    if FIGURE.fullmatch(as_digits) and set(text) - set("Il|") and _is_like(as_digits, text, column):
        text = as_digits
    if FIGURE.fullmatch(text) and _height(word) > OVERSIZED * median(map(_height, figures)):
        return text + ILLEGIBLE
    if (found := THOUSANDS.fullmatch(text)) and not any(found[1] in other for other in column):
        rivals = [other for other in column if THOUSANDS.fullmatch(other)]
        return text.replace(found[1], ILLEGIBLE) if len(rivals) >= 3 else text
    return text


def _is_like(mended: str, text: str, column: list[str]) -> bool:
    """A colon is a separator under a speck only where the column has figures of that very form."""
    return not set(text) & set(":;") or _form(mended) in map(_form, column)


def _with_dollar(text: str, column: list[str]) -> str:
    """A worn $ reads as S, or worse, as one more digit."""
    forms = [_form(other) for other in column if other.startswith("$")]
    if text[:1] in ("S", "s") and forms and FIGURE.fullmatch(text[1:]):
        return f"${text[1:]}"
    if text[:1] in ("3", "5", "8") and forms.count(_form(f"${text[1:]}")) > 0.7 * len(column):
        return ILLEGIBLE + text[1:]
    return text


def _with_decimal_mark(text: str, column: list[str]) -> str:
    """A comma loses its tail far more often than a point gains one."""
    if not (found := DECIMALS.fullmatch(text)):
        return text
    marks = [match[1] for other in column if (match := DECIMALS.fullmatch(other))]
    if len(marks) < 3:
        return text
    return text.replace(found[1], "," if marks.count(",") >= max(0.3 * len(marks), 2) else ".")


def _lost_its_point(word: ScannedWord, figures: list[ScannedWord]) -> bool:
    """A whole number among decimals that is as wide as they are with theirs."""
    decimals = [other for other in figures if DECIMALS.fullmatch(other.text)]
    alike = [other for other in decimals if re.sub("[.,]", "", _form(other.text)) == _form(word.text)]
    if len(decimals) < 0.75 * len(figures) or not alike or YEAR.fullmatch(word.text):
        return False
    return _width(word) / _height(word) > 0.94 * max(_width(other) / _height(other) for other in alike)


def _width(word: ScannedWord) -> float:
    return word.box[2] - word.box[0]


def _form(text: str) -> str:
    return re.sub(r"\d", "9", text)


def _height(word: ScannedWord) -> float:
    return word.box[3] - word.box[1]
