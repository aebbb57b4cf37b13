"""Recognises the letters of a phrase, and looks again where a figure is in doubt."""

import unicodedata
from itertools import pairwise
from statistics import fmean

import cv2
import numpy as np

from strata_assets.documents.scans.ink import Image
from strata_assets.documents.scans.phrases import Phrase
from strata_assets.documents.scans.shapes import Shape, shape_of
from strata_resources.ocr import LINE_HEIGHT, Letter, read_line

ABOVE, BELOW, BESIDE = 0.22, 0.33, 0.2  # letter heights: the margins that the recogniser reads best with
# Time grows with width. Text squeezed to this many pixels a letter reads as well as any; at 13, digits go missing.
SQUEEZED_LETTER = 17
SQUEEZED_TEXT = 14.5  # in a long phrase, the words help
NARROWEST = 0.52
WIDEST_PITCH = 0.93  # letter heights to a mark; wider marks are letters that have run together
TEXT_PITCH = 0.65
SURE = 0.9  # below this confidence a phrase is read again
CONTESTED = 0.02  # the chance of another digit, above which a digit is not taken
UNLIKELY = 0.7
LONG = 12  # letters; a longer phrase is not read again for one doubtful letter
SECOND_LOOKS = ((1.0, 0.1, 0.055), (1.25, 0.15, 0.03))  # stretch, extra margin and blur
ILLEGIBLE = "\N{REPLACEMENT CHARACTER}"


def first_look(white: Image, phrase: Phrase) -> list[Letter]:
    pitch = phrase.width / phrase.marks / phrase.height
    natural = (pitch if pitch < WIDEST_PITCH else TEXT_PITCH) * LINE_HEIGHT / (1 + ABOVE + BELOW)
    wanted = SQUEEZED_TEXT if phrase.marks > LONG else SQUEEZED_LETTER
    return _read(white, phrase, float(np.clip(wanted / natural, NARROWEST, 1)), 0, 0, quick=True)


def read_letters(white: Image, ink: Image, phrase: Phrase) -> list[Letter]:
    """A doubtful phrase is read again in other proportions. A figure that stays in doubt is marked illegible."""
    shape = shape_of(ink, phrase)
    first = first_look(white, phrase)
    if _is_settled(first, phrase) and _fits(first, shape._replace(separators=max(shape.separators, shape.lows))):
        return first
    looks = [first]
    for manner in SECOND_LOOKS:
        look = _read(white, phrase, *manner)
        agreeing = [look, *(earlier for earlier in looks if _gist(earlier) == _gist(look))]
        looks.append(look)
        # A comma loses its tail far more often than a point gains one.
        best = max(agreeing, key=lambda one: (_fits(one, shape), spelling(one).count(","), _standing(one)))
        is_contested = min(map(_rivalry, agreeing)) > CONTESTED or max(map(_signs, looks)) > _signs(best)
        if len(agreeing) > 1 and (_figures(look) or phrase.marks > 2) and _fits(best, shape) and not is_contested:
            return best
    best = max(looks, key=lambda one: (_fits(one, shape), _signs(one), _standing(one)))
    doubted = min(_figures(best), key=lambda letter: letter.confidence, default=None)
    if doubted is None or (doubted.confidence >= SURE and _fits(best, shape) and _rivalry(best) <= CONTESTED):
        return best
    return [letter._replace(text=ILLEGIBLE) if letter is doubted else letter for letter in best]


def read_lone_mark(white: Image, phrase: Phrase) -> list[Letter]:
    """The recogniser is at a loss with one character. Three of it in a row look like a number or a word."""
    letters = [letter for letter in _read(white, phrase, 1, 0, 0.05, copies=3) if not letter.text.isspace()]
    is_read = len(letters) == 3 and len(set(spelling(letters))) == 1 and certainty(letters) >= SURE
    return [Letter(letters[0].text, phrase.left, certainty(letters))] if is_read else []


def spelling(letters: list[Letter]) -> str:
    return "".join(letter.text for letter in letters)


def certainty(letters: list[Letter]) -> float:
    return min((letter.confidence for letter in letters if not letter.text.isspace()), default=1)


def _is_settled(letters: list[Letter], phrase: Phrase) -> bool:
    if not letters or _rivalry(letters) > CONTESTED:
        return False
    if _is_figure(letters) and sum(letter.text not in "., " for letter in letters) < phrase.marks:
        return False  # one of two equal digits is the likeliest to be lost
    if len(letters) <= LONG:
        return certainty(letters) >= SURE
    return certainty(_figures(letters)) >= SURE and fmean(letter.confidence for letter in letters) >= SURE


def _fits(letters: list[Letter], shape: Shape) -> bool:
    """A figure has lost no digit, separator or sign that its ink shows."""
    text = spelling(letters).replace(" ", "")
    if not _is_figure(letters) or not any(letter.isdigit() or letter == "(" for letter in text):
        return True
    separators = sum(map(text.count, ".,"))
    has_sign = not text[0].isdigit()
    return len(text) - separators >= shape.characters and separators >= shape.separators and has_sign >= shape.has_minus


def _is_figure(letters: list[Letter]) -> bool:
    return bool(letters) and not any(letter.text.isalpha() or letter.text == "%" for letter in letters)


def _gist(letters: list[Letter]) -> str:
    """What two readings must share to agree."""
    return spelling(_figures(letters)).replace(",", ".")


def _signs(letters: list[Letter]) -> int:
    """Points and minuses, which a reading loses more often than it invents them."""
    return sum(not letter.text.isdigit() for letter in _figures(letters))


def _rivalry(letters: list[Letter]) -> float:
    """The greatest chance that a digit is another, or that one of several is no digit at all."""
    digits = [letter for letter in letters if letter.text.isdigit()]
    return max((1 if len(digits) > 1 and one.confidence < UNLIKELY else one.rival for one in digits), default=0)


def _standing(letters: list[Letter]) -> float:
    return certainty(letters) if letters else 0


def _figures(letters: list[Letter]) -> list[Letter]:
    """Digits, and the signs and separators that lead to one."""
    printed = [letter for letter in letters if not letter.text.isspace()]
    return [
        letter
        for letter, following in pairwise([*printed, Letter("", 0, 0)])
        if letter.text.isdigit() or (letter.text in ".,-" and following.text.isdigit())
    ]


def _read(
    white: Image, phrase: Phrase, stretch: float, margin: float, blur: float, *, quick: bool = False, copies: int = 1
) -> list[Letter]:
    """The letters' positions are in the page's pixels."""
    top, left = max(phrase.top - 1, 0), max(phrase.left - 1, 0)
    crop = white[top : phrase.bottom + 2, left : phrase.right + 1]
    if copies > 1:
        crop = np.tile(np.pad(crop, ((0, 0), (1, 1)), constant_values=255), copies)
    above = max(round(top - phrase.cap + (ABOVE + margin) * phrase.height), 0)
    below = max(round(phrase.baseline + (BELOW + margin) * phrase.height - top - len(crop)), 0)
    beside = round((BESIDE + 3 * margin) * phrase.height / stretch)
    line = cv2.copyMakeBorder(crop, above, below, beside, beside, cv2.BORDER_CONSTANT, value=(255,))
    # The recogniser takes the jagged edges of a black-and-white scan for the strokes of Chinese characters.
    if blur:
        line = cv2.GaussianBlur(line, (0, 0), blur * phrase.height)
    height, width = line.shape
    size = (max(round(width * stretch * LINE_HEIGHT / height / 8), 4) * 8, LINE_HEIGHT)
    line = cv2.resize(line, size, interpolation=cv2.INTER_AREA if height > LINE_HEIGHT else cv2.INTER_CUBIC)
    return [
        letter._replace(text=_narrow(letter.text), position=left - beside + letter.position * width)
        for letter in read_line(line.astype(np.uint8), quick=quick)
    ]


def _narrow(text: str) -> str:
    """The recogniser also knows Chinese, and sometimes picks the full-width form of a digit or a comma."""
    return unicodedata.normalize("NFKC", text) if "！" <= text <= "～" else text
