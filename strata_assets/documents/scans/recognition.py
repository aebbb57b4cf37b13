"""Reads the picture of one page."""

from collections.abc import Callable

import msgspec
import numpy as np

from strata_assets.documents.scans.columns import mend_by_column
from strata_assets.documents.scans.ink import Image, Marks, find_ink
from strata_assets.documents.scans.records import Kind, Scan, ScannedWord
from strata_assets.documents.scans.selection import choose_phrases
from strata_assets.documents.scans.sheets import UPRIGHT, Sheet, move_box
from strata_assets.documents.scans.sideways import is_within, read_sideways
from strata_assets.documents.scans.straightening import find_skew, runs_vertically
from strata_assets.documents.scans.tones import whiten

LEGIBLE = 0.7  # below it lie photographs, handwriting and scripts that the recogniser does not know
SMALL_PRINT = 15  # pixels to a capital, below which the page is drawn again larger
ENLARGED = 19
MOST_ENLARGED = 1.8


def read_scan(grey: Image, scale: float, draw: Callable[[float], Image], kind: Kind) -> Scan:
    """`scale` is the picture's pixels to the point, and `draw` gives the picture at another scale."""
    white = whiten(grey)
    marks = Marks.of(find_ink(white))
    vertical = runs_vertically(marks, white.shape)
    skew = find_skew(marks, vertical)
    turn = 90 if vertical else 0
    sheet = Sheet.lay_out(white, turn + skew)
    phrases, may_hold_table = choose_phrases(sheet, kind)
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
        phrases, may_hold_table = choose_phrases(sheet, kind)
        sideways = read_sideways(sheet, white, turn + skew) if may_hold_table else []
        upright = [phrase for phrase in phrases if not any(is_within(phrase.box, word.box) for word in sideways)]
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
        blots=[move_box(box, to_points) for box in sheet.blots()],
    )
