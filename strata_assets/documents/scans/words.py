"""Cuts a recognised phrase into words at the gaps in its ink. Lengths are in letter heights."""

import re
import unicodedata
from bisect import bisect
from dataclasses import replace
from statistics import median

import numpy as np

from strata_assets.documents.scans.ink import Image, Marks
from strata_assets.documents.scans.letters import ILLEGIBLE, SURE, certainty, read_letters, read_lone_mark, spelling
from strata_assets.documents.scans.phrases import Phrase
from strata_assets.documents.scans.records import ScannedWord
from strata_assets.documents.scans.shapes import blotted_sides
from strata_resources.ocr import Letter

CAPITAL = 0.7  # of the font's size
ASCENT = 0.8  # of the font's size
NARROWEST_SPACE = 0.2
SPACE_IN_TEXT = 0.36
SPACE_IN_FIGURES = 0.5
SPACE_BY_NARROW_LETTER = 0.8  # a 1 or a comma has wide margins of its own
USUAL_DIGIT, WIDEST_DIGIT = 0.75, 1.05
GUESS = 0.5  # a lone mark read with less confidence is illegible
SLIVER = 0.25  # narrower than a 1: dirt, or the edge of the paper
SHORTEST_DASH = 0.28
PEN_STROKES = frozenset("一丨丿丶")  # what the recogniser makes of one
SEPARATED = re.compile(r"\d[.,]\d")
MARK_SIZE = 0.55  # of the size of the text that carries it
DESCENDERS = "gjpqyμµ"
COMMA_DROP = 0.11  # below the baseline

type Gap = tuple[int, int]


def read_phrase(white: Image, ink: Image, phrase: Phrase, usual: float) -> list[ScannedWord]:
    """Boxes are in pixels, like `usual`, the page's letter height."""
    if phrase.is_dash:
        if not _stands_clear(ink, phrase):
            return []
        length = phrase.width / phrase.marks / phrase.height
        dash = "—" if length > 1 else "–" if length > 0.6 else "-"
        return [_word([Letter(dash * phrase.marks, 0, 1)], phrase.left, phrase.right, phrase, 0)]
    letters = read_letters(white, ink, phrase)
    is_one_letter = phrase.width < phrase.height and abs(phrase.height - usual) < 0.2 * usual
    if is_one_letter and certainty(letters) < SURE and phrase.width >= SLIVER * usual:
        letters = read_lone_mark(white, phrase) or letters
    if (
        phrase.marks == 1
        and certainty(letters) < SURE
        and (phrase.width < SLIVER * usual or phrase.height < 0.5 * usual)
    ):
        return []
    if spelling(letters) in PEN_STROKES and not _stands_clear(ink, phrase):
        return []
    if phrase.marks == 1 and certainty(letters) < GUESS:
        letters = [Letter(ILLEGIBLE, phrase.left, 0)]
    letters = _with_blots(letters, ink, phrase)
    printed = [letter for letter in letters if not letter.text.isspace()]
    patch = ink[phrase.top : phrase.bottom, phrase.left : phrase.right]
    printed = _with_commas(printed, patch, phrase)
    cuts = sorted(_cuts(letters, printed, _gaps(patch, phrase.left), phrase.height).items())
    starts = [(0, phrase.left), *((index, gap[1]) for index, gap in cuts)]
    ends = [*((index, gap[0]) for index, gap in cuts), (len(printed), phrase.right)]
    words = []
    for (first, left), (last, right) in zip(starts, ends, strict=True):
        own, room = printed[first:last], (right - left) / phrase.height
        if cuts and spelling(own).isdigit() and room > WIDEST_DIGIT * len(own):  # squeezed text loses repeated digits
            alone = replace(phrase, left=left, right=right, marks=round(room / USUAL_DIGIT))
            own = [letter for letter in read_letters(white, ink, alone) if not letter.text.isspace()] or own
        if own and right > left:
            words.append(_word(own, left, right, phrase, _stroke(patch)))
    return words


def _with_blots(letters: list[Letter], ink: Image, phrase: Phrase) -> list[Letter]:
    """What is left of a figure beside a stamp must not pass for all of it."""
    text = spelling(letters).strip("., ")
    if not (text[:1].isdigit() or text[-1:].isdigit()):
        return letters
    left, right = blotted_sides(ink, phrase)
    before = [Letter(ILLEGIBLE, phrase.left, 0)] if left and text[0].isdigit() else []
    after = [Letter(ILLEGIBLE, phrase.right, 0)] if right and text[-1].isdigit() else []
    return before + letters + after


def _stands_clear(ink: Image, dash: Phrase) -> bool:
    """A printed dash is solid, with white all round it. A piece of a pen stroke or a broken line is not."""
    reach = int(0.3 * dash.height)
    own = ink[dash.top : dash.bottom, dash.left : dash.right]
    around = ink[max(dash.top - 2, 0) : dash.bottom + 2, max(dash.left - reach, 0) : dash.right + reach]
    return bool(
        own.mean() > 0.5
        and dash.width >= SHORTEST_DASH * dash.height
        and np.count_nonzero(around) == np.count_nonzero(own)
    )


def _with_commas(printed: list[Letter], patch: Image, phrase: Phrase) -> list[Letter]:
    """The recogniser takes some commas for points. A mark that hangs below the digit beside it is a comma."""
    if "." not in spelling(printed):
        return printed
    marks = Marks.of(np.ascontiguousarray(patch))
    is_digit = marks.height > 0.75 * phrase.height
    digits, low = marks[is_digit], marks[~is_digit & (marks.top + phrase.top > phrase.baseline - 0.4 * phrase.height)]
    points = [index for index, letter in enumerate(printed) if letter.text in ".,"]
    if len(low) != len(points) or not len(digits):
        return printed
    mended = list(printed)
    for index, mark in zip(points, np.argsort(low.left), strict=True):
        beside = np.argsort(abs(digits.left + digits.width / 2 - low.left[mark]))[:2]
        hangs = low.bottom[mark] - digits.bottom[beside].max() >= max(COMMA_DROP * phrase.height, 2)
        if hangs and index and spelling([printed[index - 1], *printed[index + 1 : index + 2]]).isdigit():
            mended[index] = printed[index]._replace(text=",")
    return mended


def _gaps(patch: Image, left: int) -> list[Gap]:
    changes = (np.flatnonzero(np.diff(patch.any(axis=0), prepend=True, append=True)) + left).tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))


def _cuts(letters: list[Letter], printed: list[Letter], gaps: list[Gap], height: float) -> dict[int, Gap]:
    """The gap before each letter that begins a word. The recogniser both drops and invents spaces: the ink decides."""
    positions = [letter.position for letter in printed]
    usual = median([end - start for start, end in gaps] or [0])
    unclaimed = [gap for gap in gaps if gap[1] - gap[0] >= NARROWEST_SPACE * height]
    cuts: dict[int, Gap] = {}
    for space in (letter for letter in letters if letter.text.isspace()):
        near = [gap for gap in unclaimed if gap[0] - 0.5 * height < space.position < gap[1] + 0.5 * height]
        if near:
            cuts[bisect(positions, space.position)] = gap = max(near, key=lambda gap: gap[1] - gap[0])
            unclaimed.remove(gap)
        elif space.confidence >= SURE and _is_between_words(printed, index := bisect(positions, space.position)):
            cuts[index] = round(space.position) - 1, round(space.position) + 1  # italic or heavy type leaves no gap
    for start, end in unclaimed:
        index = bisect(positions, (start + end) / 2)
        pair = spelling(printed[max(index - 1, 0) : index + 1])
        if end - start >= _least_space(pair, usual / height) * height:
            cuts.setdefault(index, (start, end))
    inner = {index: gap for index, gap in cuts.items() if 0 < index < len(printed)}
    return {index: gap for index, gap in inner.items() if not _clings(printed, index, gap, gaps, height)}


def _is_between_words(printed: list[Letter], index: int) -> bool:
    return spelling(printed[max(index - 2, 0) : index]).isalpha() and spelling(printed[index : index + 1]).isalnum()


def _least_space(pair: str, usual_gap: float) -> float:
    if any(letter in ".,:;1" or unicodedata.east_asian_width(letter) in "WF" for letter in pair):
        return SPACE_BY_NARROW_LETTER
    return max(SPACE_IN_TEXT if pair.isalpha() else SPACE_IN_FIGURES, min(2.2 * usual_gap, SPACE_BY_NARROW_LETTER))


def _clings(printed: list[Letter], index: int, gap: Gap, gaps: list[Gap], height: float) -> bool:
    """Punctuation keeps to its word. A separator midway between two digits, as a typewriter sets it, joins them."""
    width = gap[1] - gap[0]
    if width >= SPACE_BY_NARROW_LETTER * height or gap not in gaps:
        return False
    at = gaps.index(gap)
    if SEPARATED.fullmatch(spelling(printed[max(index - 2, 0) : index + 1])):
        return bool(at) and width < 1.4 * (gaps[at - 1][1] - gaps[at - 1][0]) + 0.1 * height
    starts_figure = not printed[index - 1].text.isdigit() and spelling(printed[index + 1 : index + 2]).isdigit()
    return printed[index].text in ",.)" and not starts_figure


def without_echoes(words: list[ScannedWord]) -> list[ScannedWord]:
    """A heavy comma is large enough to be read by itself too."""
    hosts = [word.box for word in words if len(word.text) > 1 and "," in word.text]

    def is_echo(word: ScannedWord) -> bool:
        x, y = (word.box[0] + word.box[2]) / 2, word.box[1]
        is_sign = len(word.text) == 1 and not word.text.isalnum()
        return is_sign and any(x0 < x < x1 and (top + bottom) / 2 < y < bottom for x0, top, x1, bottom in hosts)

    return [word for word in words if not is_echo(word)]


def with_raised_marks_small(words: list[ScannedWord]) -> list[ScannedWord]:
    """Measured heights are rough, so a footnote mark is given a size that leaves no doubt."""
    left, top, right, bottom = np.array([word.box for word in words]).reshape(-1, 4).T
    size = bottom - top
    baseline = top + ASCENT * size
    for at in (at for at, word in enumerate(words) if len(word.text) <= 3):
        gap, rise = (left[at] - right) / size, (baseline - baseline[at]) / size
        for host in np.flatnonzero((abs(gap) < 0.5) & (rise > 0.18) & (rise < 0.7) & (size[at] < 0.9 * size))[:1]:
            if not words[host].text.strip(DESCENDERS) and words[at].text.isalpha():  # as in ppm, nothing is raised
                words[at].text, words[host].text = words[host].text + words[at].text.lower(), ""
                start, own = left[host], size[host]
            else:
                start, own = left[at], min(size[at], MARK_SIZE * size[host])
            words[at].box = (start, baseline[at] - ASCENT * own, right[at], baseline[at] + (1 - ASCENT) * own)
    return [word for word in words if word.text]


def _stroke(patch: Image) -> float:
    """The mean thickness of the strokes, in pixels: their area over half their outline."""
    outline = sum(np.count_nonzero(np.diff(patch, axis=axis, prepend=0, append=0)) for axis in (0, 1))
    return float(2 * np.count_nonzero(patch) / max(outline, 1))


def _word(letters: list[Letter], left: int, right: int, phrase: Phrase, stroke: float) -> ScannedWord:
    size = phrase.height / CAPITAL
    box = (left, phrase.baseline - ASCENT * size, right, phrase.baseline + (1 - ASCENT) * size)
    return ScannedWord(spelling(letters), box, round(certainty(letters), 3), stroke)
