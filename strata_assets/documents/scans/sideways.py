"""Reads headers that are drawn up or down the page. Lengths are in letter heights."""

from dataclasses import replace

import cv2
import msgspec
import numpy as np

from strata_assets.documents.scans.ink import Image, Numbers, rectangle
from strata_assets.documents.scans.phrases import Phrase
from strata_assets.documents.scans.records import Box, ScannedWord
from strata_assets.documents.scans.sheets import UPRIGHT, Sheet, move_box

LEGIBLE = 0.9
UPRIGHT_WORD = 1.6  # a wider phrase is no slice of a sideways line


def read_sideways(sheet: Sheet, white: Image, clockwise: float) -> list[ScannedWord]:
    """Boxes are on the upright sheet, which was laid out from `white` at that angle."""
    if not (stacks := _stacks(sheet)):
        return []
    candidates = {}
    for turn in (270, 90):
        turned = Sheet.lay_out(white, clockwise + turn)
        phrases = [
            one for one in turned.phrases if _is_sideways(one, move_box(one.box, turned.to(sheet)), stacks, sheet)
        ]
        turned = replace(turned, phrases=phrases)
        candidates[turned.legibility()] = turn, turned
        if max(candidates) >= UPRIGHT:
            break
    if max(candidates) < LEGIBLE:
        return []
    turn, turned = candidates[max(candidates)]
    return [
        msgspec.structs.replace(word, box=move_box(word.box, turned.to(sheet)), turn=turn)
        for word in turned.read(turned.phrases)
    ]


def is_within(inner: Box, outer: Box) -> bool:
    """By its middle."""
    return outer[0] <= (inner[0] + inner[2]) / 2 <= outer[2] and outer[1] <= (inner[1] + inner[3]) / 2 <= outer[3]


def _stacks(sheet: Sheet) -> list[Box]:
    """Narrow stacks of close marks that lie on their sides."""
    letters, usual = sheet.marks.letters(), sheet.marks.letter_height
    stacked = cv2.dilate(letters.paint(sheet.ink.shape), rectangle(1, 0.3 * usual))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(stacked)
    owners: Numbers = labels[letters.top, letters.left]
    count = np.bincount(owners, minlength=len(stats))
    lying = np.bincount(owners, letters.width > letters.height, minlength=len(stats))
    is_word = (count >= 3) & (lying >= 0.6 * count) & (stats[:, 2] < 1.5 * usual) & (stats[:, 3] > 2.2 * usual)
    return [(x, y, x + width, y + height) for x, y, width, height, _ in stats[is_word].tolist()]


def _is_sideways(phrase: Phrase, box: Box, stacks: list[Box], sheet: Sheet) -> bool:
    """It holds a stack, or it is a shorter word in the same row of headers. `box` is its place on the upright sheet."""
    if any(is_within(stack, box) for stack in stacks):
        return True
    beside = sum(top < box[3] and box[1] < bottom for _, top, _, bottom in stacks)
    if beside < 2 or phrase.marks < 2 or phrase.is_dash:
        return False
    widest = UPRIGHT_WORD * sheet.marks.letter_height
    return not any(
        one.width > widest and one.left < box[2] and box[0] < one.right and one.top < box[3] and box[1] < one.bottom
        for one in sheet.phrases
    )
