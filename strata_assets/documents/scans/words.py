"""Recognises a phrase, and cuts it into words at the gaps in its ink."""

import unicodedata
from itertools import pairwise

import cv2
import numpy as np

from strata_assets.documents.scans.ink import Image
from strata_assets.documents.scans.phrases import Phrase
from strata_assets.documents.scans.records import ScannedWord
from strata_resources.ocr import LINE_HEIGHT, Letter, read_line

# Lengths are in letter heights.
ABOVE, BELOW, BESIDE = 0.22, 0.33, 0.2  # the margins that the recogniser reads best with
DESCENDER = 0.25
CAPITAL = 0.7  # of the font's size
SPACE = 0.22  # no gap this narrow is a space
CERTAIN_SPACE = 0.62  # wider than the gap between two 1s
# Time grows with width, and text squeezed to this many pixels a letter reads as well as any.
SQUEEZED_LETTER = 19
NARROWEST = 0.6
SURE = 0.9  # below this confidence a phrase is read again
SECOND_LOOKS = ((1.0, 0.0), (1.25, 0.12))  # stretch, and extra margin
ILLEGIBLE = "\N{REPLACEMENT CHARACTER}"


def read_phrase(white: Image, ink: Image, phrase: Phrase) -> list[ScannedWord]:
    """Boxes and sizes are in pixels."""
    if phrase.is_dash:
        dash = "—" if phrase.width > phrase.marks * phrase.height else "–" if phrase.width > 0.6 * phrase.marks * phrase.height else "-"
        return [_word([Letter(dash * phrase.marks, 0, 1)], phrase.left, phrase.right, phrase)]
    letters = _read_carefully(white, phrase)
    edges = [phrase.left]
    words: list[list[Letter]] = [[]]
    gaps = _gaps(ink, phrase)
    printed = [(index, letter) for index, letter in enumerate(letters) if not letter.text.isspace()]
    for (before_index, before), (index, letter) in pairwise([*printed[:1], *printed]):
        slack = 0.15 * phrase.height
        between = [gap for gap in gaps if before.position - slack < sum(gap) / 2 < letter.position + slack and gap[0] > edges[-1]]
        start, end = max(between, key=lambda gap: gap[1] - gap[0], default=(0, 0))
        width = (end - start) / phrase.height
        if index > before_index and _is_space(before, letter, width, was_read=index > before_index + 1):
            edges += [start, end]
            words.append([])
        words[-1].append(letter)
    edges.append(phrase.right)
    return [_word(word, *edges[2 * index : 2 * index + 2], phrase) for index, word in enumerate(words) if word]


def _is_space(before: Letter, after: Letter, gap: float, was_read: bool) -> bool:
    """The recogniser both drops and invents spaces, so the ink has the last word."""
    if was_read:
        return gap >= SPACE
    is_narrow = any(letter.text in ".,:;1" or unicodedata.east_asian_width(letter.text) in "WF" for letter in (before, after))
    return gap >= CERTAIN_SPACE * (1.3 if is_narrow else 0.8)


def first_look(white: Image, phrase: Phrase) -> list[Letter]:
    natural = phrase.width / phrase.marks * LINE_HEIGHT / ((1 + ABOVE + BELOW) * phrase.height)
    return _read(white, phrase, float(np.clip(SQUEEZED_LETTER / natural, NARROWEST, 1)), 0)


def _read_carefully(white: Image, phrase: Phrase) -> list[Letter]:
    """A doubtful figure is read again in other proportions. If no two readings agree, it is marked illegible."""
    looks = [first_look(white, phrase)]
    if _certainty(looks[0]) >= SURE or (len(looks[0]) > 20 and _certainty(_figures(looks[0]) or looks[0][:0], 1) >= SURE):
        return looks[0]
    for stretch, margin in SECOND_LOOKS:
        look = _read(white, phrase, stretch, margin)
        agreeing = [earlier for earlier in looks if _spelling(_figures(earlier)) == _spelling(_figures(look))]
        if agreeing:
            return max([look, *agreeing], key=_certainty)
        looks.append(look)
    best = max(looks, key=_certainty)
    doubted = min(_figures(best), key=lambda letter: letter.confidence, default=None)
    if doubted is None or doubted.confidence >= SURE:
        return best
    return [letter._replace(text=ILLEGIBLE, confidence=0) if letter is doubted else letter for letter in best]


def _figures(letters: list[Letter]) -> list[Letter]:
    """Digits, and the signs and separators that lead to one."""
    printed = [letter for letter in letters if not letter.text.isspace()]
    return [
        letter
        for letter, following in pairwise([*printed, Letter("", 0, 0)])
        if letter.text.isdigit() or (letter.text in ".,-" and following.text.isdigit())
    ]


def _spelling(letters: list[Letter]) -> str:
    return "".join(letter.text for letter in letters)


def _certainty(letters: list[Letter], default: float = 0) -> float:
    return min((letter.confidence for letter in letters if not letter.text.isspace()), default=default)


def _read(white: Image, phrase: Phrase, stretch: float, margin: float) -> list[Letter]:
    """The letters' positions are in the page's pixels."""
    top, left = max(phrase.top - 1, 0), max(phrase.left - 1, 0)
    crop = white[top : phrase.bottom + 2, left : phrase.right + 1]
    above = max(round(top - phrase.cap + (ABOVE + margin) * phrase.height), 0)
    below = max(round(phrase.baseline + (BELOW + margin) * phrase.height - top - len(crop)), 0)
    beside = round((BESIDE + margin) * phrase.height / stretch)
    line = cv2.copyMakeBorder(crop, above, below, beside, beside, cv2.BORDER_CONSTANT, value=(255,))
    height, width = line.shape
    size = (max(round(width * stretch * LINE_HEIGHT / height / 8), 3) * 8, LINE_HEIGHT)
    line = cv2.resize(line, size, interpolation=cv2.INTER_AREA if height > LINE_HEIGHT else cv2.INTER_CUBIC)
    return [
        Letter(_narrow(letter.text), left - beside + letter.position * width, letter.confidence)
        for letter in read_line(line)
    ]


def _narrow(text: str) -> str:
    """The recogniser also knows Chinese, and sometimes picks the full-width form of a digit or a comma."""
    return unicodedata.normalize("NFKC", text) if "！" <= text <= "～" else text


def _gaps(ink: Image, phrase: Phrase) -> list[tuple[int, int]]:
    inked = ink[phrase.top : phrase.bottom, phrase.left : phrase.right].any(axis=0)
    changes = (np.flatnonzero(np.diff(inked, prepend=True, append=True)) + phrase.left).tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))


def _word(letters: list[Letter], left: int, right: int, phrase: Phrase) -> ScannedWord:
    box = (left, phrase.cap, right, phrase.baseline + DESCENDER * phrase.height)
    return ScannedWord(_spelling(letters), box, phrase.height / CAPITAL, _certainty(letters))
