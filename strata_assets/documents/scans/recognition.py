"""Reads the picture of one page."""

from collections.abc import Callable
from dataclasses import replace

import msgspec
import numpy as np

from strata_assets.documents.scans.columns import mend_by_column
from strata_assets.documents.scans.ink import Image, Marks, find_ink, whiten
from strata_assets.documents.scans.phrases import Phrase
from strata_assets.documents.scans.records import Box, Scan, ScannedWord
from strata_assets.documents.scans.selection import choose_phrases
from strata_assets.documents.scans.sheets import Sheet, move_box
from strata_assets.documents.scans.straightening import find_skew, runs_vertically

UPRIGHT = 0.97  # a mean confidence that text upside down does not reach
LEGIBLE = 0.7  # below it lie photographs, handwriting and scripts that the recogniser does not know
SMALL_PRINT = 15  # pixels to a capital, below which the page is drawn again larger
ENLARGED = 19
MOST_ENLARGED = 1.8


def read_scan(grey: Image, scale: float, draw: Callable[[float], Image], is_cover: bool) -> Scan:
    """`scale` is the picture's pixels to the point, and `draw` gives the picture at another scale."""
    white = whiten(grey)
    marks = Marks.of(find_ink(white))
    vertical = runs_vertically(marks, white.shape)
    skew = find_skew(marks, vertical)
    turn = 90 if vertical else 0
    sheet = Sheet.lay_out(white, turn + skew)
    phrases, may_hold_table = choose_phrases(sheet, is_cover)
    if may_hold_table and sheet.marks.letter_height < SMALL_PRINT:
        scale *= min(ENLARGED / sheet.marks.letter_height, MOST_ENLARGED)
        white = whiten(draw(scale))
        sheet = Sheet.lay_out(white, turn + skew)
    legibility = sheet.legibility() if phrases else 1
    if legibility < UPRIGHT:
        other = Sheet.lay_out(white, turn + 180 + skew)
        if (flipped := other.legibility()) > legibility + 0.03:
            sheet, turn, legibility = other, turn + 180, flipped
    words: list[ScannedWord] = []
    if legibility >= LEGIBLE:
        phrases, may_hold_table = choose_phrases(sheet, is_cover)
        sideways = _read_sideways(sheet, white, turn + skew) if may_hold_table else []
        upright = [phrase for phrase in phrases if not any(_holds(word.box, *_middle(phrase)) for word in sideways)]
        words = mend_by_column(sheet.read(upright))
        words += sideways
    to_points = np.eye(2, 3) / scale
    return Scan(
        width=sheet.white.shape[1] / scale,
        height=sheet.white.shape[0] / scale,
        turn=turn,
        to_display=tuple((sheet.to_display / (1, 1, scale)).ravel().tolist()),
        may_hold_table=may_hold_table,
        is_legible=legibility >= LEGIBLE,
        words=[msgspec.structs.replace(word, box=move_box(word.box, to_points)) for word in words],
        rulings=[move_box(box, to_points) for box in sheet.rulings],
    )


def _read_sideways(sheet: Sheet, white: Image, clockwise: float) -> list[ScannedWord]:
    """Headers drawn up or down the page, with their boxes on the upright sheet."""
    if not (middles := sheet.sideways_words()):
        return []
    for turn in (270, 90):
        turned = Sheet.lay_out(white, clockwise + turn)
        points = (sheet.to(turned) @ np.array([(x, y, 1) for x, y in middles]).T).T.tolist()
        phrases = [phrase for phrase in turned.phrases if any(_holds(phrase.box, x, y) for x, y in points)]
        if replace(turned, phrases=phrases).legibility() >= 0.9:
            return [
                msgspec.structs.replace(word, box=move_box(word.box, turned.to(sheet)), turn=turn)
                for word in turned.read(phrases)
            ]
    return []


def _middle(phrase: Phrase) -> tuple[float, float]:
    return (phrase.left + phrase.right) / 2, (phrase.top + phrase.bottom) / 2


def _holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]
