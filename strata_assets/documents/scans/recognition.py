"""Reads the picture of one page."""

from dataclasses import dataclass
from statistics import fmean

from strata_assets.documents.scans.ink import Image, Marks, Numbers, find_ink, whiten
from strata_assets.documents.scans.phrases import Phrase, find_phrases
from strata_assets.documents.scans.records import Box, Scan, ScannedWord
from strata_assets.documents.scans.rulings import lift_rulings
from strata_assets.documents.scans.selection import into_lines, table_stretches, worth_reading
from strata_assets.documents.scans.straightening import find_skew, runs_vertically, straighten
from strata_assets.documents.scans.words import first_look, read_phrase

LEGIBLE = 0.97  # mean confidence that text upside down does not reach
SAMPLE = 6  # phrases that tell which way is up


@dataclass(frozen=True)
class _Sheet:
    """A page laid straight, with its rulings lifted off."""

    white: Image
    ink: Image
    to_display: Numbers
    letter_height: float
    rulings: list[Box]
    phrases: list[Phrase]


def read_scan(grey: Image, scale: float, is_cover: bool) -> Scan:
    """`scale` is pixels to the point."""
    white = whiten(grey)
    marks = Marks.of(find_ink(white))
    vertical = runs_vertically(marks, white.shape)
    skew = find_skew(marks, vertical)
    turn = 90 if vertical else 0
    sheet = _lay_out(white, turn + skew)
    if (upright := _legibility(sheet)) < LEGIBLE:
        other = _lay_out(white, turn + 180 + skew)
        if _legibility(other) > upright + 0.03:
            sheet, turn = other, turn + 180
    lines = into_lines(sheet.phrases, sheet.letter_height)
    stretches = table_stretches(lines, sheet.rulings, sheet.letter_height)
    phrases = worth_reading(lines, stretches, sheet.letter_height, is_cover)
    words = [word for phrase in phrases for word in read_phrase(sheet.white, sheet.ink, phrase)]
    return Scan(
        width=sheet.white.shape[1] / scale,
        height=sheet.white.shape[0] / scale,
        turn=turn,
        to_display=tuple((sheet.to_display / (1, 1, scale)).ravel().tolist()),
        may_hold_table=bool(stretches),
        words=[
            ScannedWord(w.text, _in_points(w.box, scale), w.size / scale, round(w.confidence, 3), w.bold, w.turn)
            for w in words
        ],
        rulings=[_in_points(box, scale) for box in sheet.rulings],
    )


def _lay_out(white: Image, clockwise: float) -> _Sheet:
    white, to_display = straighten(white.copy(), clockwise)
    ink = find_ink(white)
    rulings = lift_rulings(white, ink, Marks.of(ink).letter_height)
    marks = Marks.of(ink)
    phrases = find_phrases(marks, ink.shape, rulings, marks.letter_height)
    return _Sheet(white, ink, to_display, marks.letter_height, rulings, phrases)


def _legibility(sheet: _Sheet) -> float:
    """The recogniser's mean confidence on short phrases from all over the page."""
    candidates = sorted((phrase for phrase in sheet.phrases if phrase.marks >= 4), key=lambda phrase: phrase.marks > 12)
    short = candidates[: max(sum(phrase.marks <= 12 for phrase in candidates), 2)]
    looks = [first_look(sheet.white, phrase) for phrase in short[:: len(short) // SAMPLE + 1]]
    return fmean(fmean([letter.confidence for letter in look] or [0]) for look in looks) if looks else 1


def _in_points(box: Box, scale: float) -> Box:
    left, top, right, bottom = (round(at / scale, 2) for at in box)
    return left, top, right, bottom
