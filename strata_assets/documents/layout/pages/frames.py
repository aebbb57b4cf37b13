"""Moving between the PDF's coordinates, the page as displayed, and the page turned until some text is upright."""

from typing import Any, NamedTuple, Self

from msgspec.structs import replace
from numpy.typing import NDArray

from strata_assets.documents.layout.pages.content import PageContent, Rule, Word
from strata_assets.documents.records import Box


class Transform(NamedTuple):
    """An affine map, with its terms in the PDF's order."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    @classmethod
    def to_display(cls, visible: Box, rotation: int) -> Self:
        left, bottom, right, top = visible
        return {
            0: cls(1, 0, 0, -1, -left, top),
            90: cls(0, 1, 1, 0, -bottom, -left),
            180: cls(-1, 0, 0, 1, right, -bottom),
            270: cls(0, -1, -1, 0, top, right),
        }[rotation]

    @classmethod
    def to_upright(cls, turn: int, width: float, height: float) -> Self:
        """Turn a page of this size back by `turn` clockwise degrees."""
        if turn == 90:
            return cls(0, -1, 1, 0, 0, width)
        if turn == 180:
            return cls(-1, 0, 0, -1, width, height)
        return cls(0, 1, -1, 0, height, 0) if turn else cls()

    def then(self, outer: Transform) -> Transform:
        a, b, c, d, e, f = self
        p, q, r, s, t, u = outer
        return Transform(
            a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, e * p + f * r + t, e * q + f * s + u
        )

    def point[T: (float, NDArray[Any])](self, x: T, y: T) -> tuple[T, T]:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def box(self, x0: float, y0: float, x1: float, y1: float) -> Box:
        a, b, c, d, e, f = self
        x0, y0, x1, y1 = a * x0 + c * y0 + e, b * x0 + d * y0 + f, a * x1 + c * y1 + e, b * x1 + d * y1 + f
        if x0 > x1:
            x0, x1 = x1, x0
        return (x0, y0, x1, y1) if y0 <= y1 else (x0, y1, x1, y0)


def turn_words(words: list[Word], turn: int, width: float = 0, height: float = 0) -> list[Word]:
    """The words as they stand once text of this turn is upright."""
    if not turn:
        return words
    move = Transform.to_upright(turn, width, height).box
    turned = []
    for word in words:
        x0, top, x1, bottom = move(word.x0, word.top, word.x1, word.bottom)
        turned.append(replace(word, x0=x0, top=top, x1=x1, bottom=bottom, turn=(word.turn - turn) % 360))
    return turned


def turn_page(page: PageContent, turn: int) -> PageContent:
    """The page as it stands once text of this turn is upright."""
    if not turn:
        return page
    move = Transform.to_upright(turn, page.width, page.height).box
    flat = [move(start, at, end, at) for at, start, end in page.horizontals]
    tall = [move(at, start, at, end) for at, start, end in page.verticals]
    width, height = page.width, page.height
    if turn != 180:
        flat, tall, width, height = tall, flat, height, width
    return replace(
        page,
        width=width,
        height=height,
        words=turn_words(page.words, turn, page.width, page.height),
        horizontals=sorted(Rule(top, x0, x1) for x0, top, x1, _ in flat),
        verticals=sorted(Rule(x0, top, bottom) for x0, top, _, bottom in tall),
        panels=[move(*box) for box in page.panels],
        drawings=[move(*box) for box in page.drawings],
    )


MIRROR = Transform(a=-1)


def mirror_words(words: list[Word]) -> list[Word]:
    return [replace(word, x0=-word.x1, x1=-word.x0, mirrored=not word.mirrored) for word in reversed(words)]


def mirror_graphics(page: PageContent) -> PageContent:
    return replace(
        page,
        horizontals=sorted(Rule(at, -end, -start) for at, start, end in page.horizontals),
        verticals=sorted(Rule(-at, start, end) for at, start, end in page.verticals),
        panels=[MIRROR.box(*box) for box in page.panels],
        drawings=[MIRROR.box(*box) for box in page.drawings],
    )
