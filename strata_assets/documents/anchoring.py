"""Ties the cells that another parser proposes to the words on the page. Their text and boxes come from there."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from statistics import median

import msgspec
import numpy as np

from strata_assets.documents import layout
from strata_assets.documents.layout import Word
from strata_assets.documents.records import Box, Cell, Grid

MARGIN = 6  # points by which a parser's box may fall short of its table
LONGEST_WORD = 80
NOT_PRINTED = "\N{REPLACEMENT CHARACTER}"

type Point = tuple[float, float]  # along a row, and down the table


def anchor(grid: Grid, box: Box, words: list[Word]) -> Grid:
    """A figure that the page does not print is struck out: a parser may place numbers, but never write them."""
    inside = [word for word in words if _is_inside(word, box) and not word.leader]
    grid.box, grid.turn = box, Counter(word.turn for word in inside).most_common(1)[0][0] if inside else 0
    pool = _Pool(inside, grid.turn)
    expected = _expected_places(grid, pool)
    lost = 0
    # Long cells first: a lone "5" must not take the word out of "5 years".
    for index, cell in sorted(enumerate(grid.cells), key=lambda numbered: -len(numbered[1].text)):
        if span := layout.span_of(pool.take(cell.text, expected(cell)), grid.page):
            placed = msgspec.structs.asdict(span) | {"marks": span.marks or cell.marks}
            grid.cells[index] = msgspec.structs.replace(cell, **placed)
        else:
            lost += 1
            cell.text = "".join(NOT_PRINTED if letter.isdigit() else letter for letter in cell.text)
    unused = pool.count_unused()
    grid.quality = round((1 - lost / len(grid.cells)) * (1 - unused / max(len(inside), 1)), 2)
    if lost:
        grid.doubts += (f"{lost} of {len(grid.cells)} cells match no words on the page",)
    if unused:
        grid.doubts += (f"{unused} words within the table are in no cell",)
    return grid


def _is_inside(word: Word, box: Box) -> bool:
    x, y = (word.x0 + word.x1) / 2, (word.top + word.bottom) / 2
    return box[0] - MARGIN <= x <= box[2] + MARGIN and box[1] - MARGIN <= y <= box[3] + MARGIN


def _key(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


class _Pool:
    """The table's words that no cell has taken yet."""

    def __init__(self, words: list[Word], turn: int) -> None:
        self._is_sideways = bool(turn % 180)
        self._words: defaultdict[str, list[Word]] = defaultdict(list)
        for word in words:
            self._words[_key(word.text)].append(word)

    def place(self, word: Word) -> Point:
        x, y = (word.x0 + word.x1) / 2, (word.top + word.bottom) / 2
        return (y, x) if self._is_sideways else (x, y)

    def only_place(self, text: str) -> Point | None:
        """Where the first word of the text stands that the table prints just once."""
        unique = (found[0] for token in text.split() if len(found := self._words.get(_key(token), [])) == 1)
        return next(map(self.place, unique), None)

    def take(self, text: str, near: Point) -> list[Word]:
        """The words that spell the text, each the nearest to the one before; none if it cannot be spelt."""
        rest = _key(text)
        taken: list[Word] = []
        while rest:
            starts = (rest[:length] for length in range(min(len(rest), LONGEST_WORD), 0, -1))
            whole = self._words.get(rest, [])
            if not (options := whole or [word for start in starts for word in self._words.get(start, [])]):
                for word in taken:
                    self._words[_key(word.text)].append(word)
                return []
            word = min(options, key=lambda word: _distance(self.place(word), near))
            self._words[_key(word.text)].remove(word)
            taken.append(word)
            rest, near = rest[len(_key(word.text)) :], self.place(word)
        return taken

    def count_unused(self) -> int:
        return sum(not word.mark for words in self._words.values() for word in words)


def _distance(one: Point, other: Point) -> float:
    """Rows are much closer together than columns."""
    return abs(one[0] - other[0]) + 4 * abs(one[1] - other[1])


def _expected_places(grid: Grid, pool: _Pool) -> Callable[[Cell], Point]:
    """Cells with unique text fix their row and column. The rest lie between."""
    assert grid.box
    left, top, right, bottom = grid.box
    xs, ys = (left, right), (top, bottom)
    along, down = {0: (xs, ys), 90: (ys, xs[::-1]), 180: (xs[::-1], ys[::-1]), 270: (ys[::-1], xs)}[grid.turn]
    columns = defaultdict(list, {-0.5: [along[0]], grid.column_count - 0.5: [along[1]]})
    rows = defaultdict(list, {-0.5: [down[0]], grid.row_count - 0.5: [down[1]]})
    for cell in grid.cells:
        if cell.row_span == cell.column_span == 1 and (place := pool.only_place(cell.text)):
            columns[cell.column].append(place[0])
            rows[cell.row].append(place[1])
    x, y = _between(columns, grid.column_count), _between(rows, grid.row_count)
    return lambda cell: (x[cell.column], y[cell.row])


def _between(known: dict[float, list[float]], count: int) -> list[float]:
    indices = sorted(known)
    return list(np.interp(range(count), indices, [median(known[index]) for index in indices]))
