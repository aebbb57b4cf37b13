"""What OCR yields for one page. Positions are points on the upright, straightened page."""

from typing import Literal

import msgspec

type Box = tuple[float, float, float, float]
type Kind = Literal["page", "cover", "picture"]  # a picture stands on a page of real text


class ScannedWord(msgspec.Struct, array_like=True):
    text: str
    box: Box  # one font size high
    confidence: float  # of its least certain letter
    stroke: float  # thickness in pixels, which tells bold type
    turn: int = 0  # clockwise degrees, for a header drawn sideways


class Scan(msgspec.Struct, kw_only=True):
    width: float
    height: float
    turn: int  # clockwise degrees by which the text is turned as displayed
    to_display: tuple[float, ...]  # a, b, c, d, e, f: (x, y) is displayed at (ax + by + c, dx + ey + f)
    may_hold_table: bool
    is_legible: bool
    words: list[ScannedWord]
    rulings: list[Box]
    blots: list[Box] = []  # stamps, signatures and other large drawings
