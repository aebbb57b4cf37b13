"""A page's glyphs from PDFium, as arrays."""

import ctypes
import re
import sys
from dataclasses import dataclass, fields
from functools import cache
from itertools import repeat
from typing import Any, Self

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from strata_assets.documents.layout.pages import native
from strata_assets.documents.layout.pages.content import ASCENT
from strata_assets.documents.layout.pages.frames import Transform
from strata_assets.documents.layout.pages.scripts import RIGHT_TO_LEFT
from strata_assets.documents.layout.pages.slanted import SlantedGlyph

type Array = NDArray[Any]

BOLD_FONT = re.compile(rb"bold|black|heavy|demi|[-,]bd|cmbx|-W[6-9]", re.IGNORECASE)
ITALIC_FONT = re.compile(rb"ital|obli|cmti|it$", re.IGNORECASE)
SPACES = (9, 10, 13, 32, 0xA0, *range(0x2000, 0x2010), *range(0x202A, 0x2030), 0x3000, 0xFEFF)
PLACEHOLDERS = (0, 2, 0xFFFE)  # PDFium writes these for a hyphen that ends a line, and for a glyph with no code
SOFT_HYPHEN = 0xAD
WINDOWS_SIGNS = (0x80, *range(0x91, 0x98))  # the euro, quotes and dashes, which some fonts leave in that code page
MOST_SLANT = 11  # degrees by which text may be askew and still count as level
KERNED_SPACE = 0.05  # of the font size: the least that kerning leaves of a space
PALEST = 250  # of 255: a paler colour is white
WHITE, CLEAR = 0xFFFFFF, -1


@dataclass
class Glyphs:
    """Visible glyphs. Positions are in each glyph's own frame: the page, turned until that glyph is upright."""

    code: Array
    index: Array  # in the text layer
    x0: Array
    x1: Array
    baseline: Array
    size: Array
    turn: Array
    bold: Array
    italic: Array
    invisible: Array
    colour: Array
    run: Array  # the text object that drew it, by its place in the order of drawing
    before_gap: Array  # PDFium puts a space or a line break next
    before_space: Array  # and that space is printed

    def __len__(self) -> int:
        return len(self.code)

    @property
    def text(self) -> str:
        return _decoded(self.code)

    def __getitem__(self, which: Array) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))


def _decoded(codes: Array) -> str:
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def read_glyphs(
    text: pdfium.PdfTextPage, drawn: list[int], display: Transform, width: float, height: float
) -> tuple[Glyphs | None, list[SlantedGlyph]]:
    """The level or sideways glyphs, and the slanted. `drawn` are the page's text objects, in the order of drawing."""
    handle, count = native.address(text.raw), text.count_chars()
    codes = _codes(text, count)
    is_space = is_among(codes, SPACES)
    index = np.flatnonzero(~is_space)
    if not len(index):
        return None, []
    boxes = _fill(native.glyph_box, handle, range(count), 4)
    is_printed_space = is_space & (boxes[:, 0] != boxes[:, 2])
    before_gap, before_space = (np.append(flags, False)[index + 1] for flags in (is_space, is_printed_space))
    left, upper, right, lower = boxes[index].T.astype(float)
    objects = _objects(handle, index)
    opens_run = np.append(True, objects[1:] != objects[:-1])
    run = np.cumsum(opens_run) - 1
    origin, size, turn, angle = (one[run] for one in _placements(handle, index[opens_run].tolist(), display))
    owners = objects[opens_run].tolist()
    bold, italic, invisible, colour = (one[run] for one in _styles(owners))
    ranks = dict(zip(drawn, range(len(drawn)), strict=True))
    order = np.fromiter(map(ranks.get, owners, repeat(len(drawn)), strict=False), int)
    is_skipped = _before_skipped(order, opens_run, len(drawn))

    corners = _move(display, left, upper), _move(display, right, lower)
    x, y = (corners[0] + corners[1]) / 2
    shown, is_slanted = (x >= 0) & (x <= width) & (y >= 0) & (y <= height), np.abs((angle + 45) % 90 - 45) > MOST_SLANT
    slanted = []
    if len(which := np.flatnonzero(shown & is_slanted & (size > 0))):
        letters = [
            one + " " * spaced
            for one, spaced in zip(
                _decoded(codes[index[which]]), (before_space | is_skipped)[which].tolist(), strict=True
            )
        ]
        places = _move(display, *_origins(handle, index[which].tolist()).T)
        columns = index[which], *places, angle[which], size[which], bold[which]
        slanted = list(map(SlantedGlyph, letters, *(column.tolist() for column in columns), strict=True))

    (x0, y0), (x1, y1), (_, baseline) = (_upright(point, turn, width, height) for point in (*corners, origin.T))
    # Type 3 fonts have no meaningful size, and vertical writing leaves its first baseline: trust the box there.
    tall, low = np.abs(y1 - y0), np.maximum(y0, y1)
    is_shaped = bool(codes.max() > 0x590 and RIGHT_TO_LEFT.search(_decoded(codes)))  # a box may then be only the ink
    size = np.where((tall > 4 * size) | ((tall < size / 4) & (not is_shaped)), tall, size)
    baseline = np.where(np.abs(low - baseline) > 1.5 * size, low - (1 - ASCENT) * size, baseline)
    x0, x1 = np.minimum(x0, x1), np.maximum(x0, x1)
    is_skipped &= np.append(x0[1:] - x1[:-1] > KERNED_SPACE * size[1:], False)
    if is_shaped:
        starts, _ = _upright(_move(display, *_origins(handle, index.tolist()).T), turn, width, height)
        x0 = np.where(np.abs(x0 - starts) < size / 5, starts, x0)
    flags = bold, italic, invisible, colour, order[run], before_gap | is_skipped, before_space | is_skipped
    glyphs = Glyphs(codes[index], index, x0, x1, baseline, size, turn, *flags)[shown & ~is_slanted & (size > 0)]
    return glyphs if len(glyphs) else None, slanted


def is_among(codes: Array, wanted: tuple[int, ...]) -> Array:
    """As np.isin, which builds its table anew for every page."""
    return np.asarray(_code_table(wanted)[codes])


@cache
def _code_table(wanted: tuple[int, ...]) -> Array:
    table = np.zeros(sys.maxunicode + 1, bool)
    table[list(wanted)] = True
    return table


def _codes(text: pdfium.PdfTextPage, count: int) -> Array:
    units = np.zeros(2 * count + 1, np.uint16)
    written = raw.FPDFText_GetText(text.raw, 0, count, units.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort)))
    if written == count + 1:
        codes = units[:count].astype(np.uint32)
    else:  # the bulk call left some glyphs out
        codes = np.fromiter(map(native.glyph_code, repeat(native.address(text.raw)), range(count)), np.uint32, count)
    codes[codes > sys.maxunicode] = 0xFFFD
    for index in np.flatnonzero(is_among(codes, PLACEHOLDERS)).tolist():
        codes[index] = ord("-") if raw.FPDFText_IsHyphen(text.raw, index) else 0xFFFD
    codes[codes == SOFT_HYPHEN] = ord("-")
    for index in np.flatnonzero(is_among(codes, WINDOWS_SIGNS)).tolist():
        codes[index] = ord(bytes([codes[index]]).decode("cp1252"))
    return codes


def _fill(function: Any, handle: int, indexes: range | list[int], floats: int) -> Array:
    """Let a function write its structure of floats for each glyph straight into an array."""
    rows = np.zeros((len(indexes), floats), np.float32)
    start = rows.ctypes.data
    sum(map(function, repeat(handle), indexes, range(start, start + rows.nbytes, 4 * floats)))
    return rows


def _objects(handle: int, index: Array) -> Array:
    """Each glyph's text object. Most words have one, which shows in their first and last glyphs agreeing."""

    def ask(which: Array) -> Array:
        return np.fromiter(map(native.glyph_object, repeat(handle), which.tolist()), np.uint64, len(which))

    opens_word = np.append(True, np.diff(index) > 1)
    word = np.cumsum(opens_word) - 1
    firsts, lasts = ask(index[opens_word]), ask(index[np.roll(opens_word, -1)])
    objects, is_mixed = firsts[word], (firsts != lasts)[word]
    objects[is_mixed] = ask(index[is_mixed])
    return np.asarray(objects)


def _before_skipped(order: Array, opens_run: Array, count: int) -> Array:
    """Which glyphs come before a text object that PDFium left out, as it does one that holds only a space."""
    is_listed = np.zeros(count + 2, bool)
    is_listed[order] = True
    before = np.zeros(len(opens_run), bool)
    before[np.flatnonzero(opens_run)[1:] - 1] = (np.diff(order) == 2) & ~is_listed[order[:-1] + 1]
    return before


def _origins(handle: int, indexes: list[int]) -> Array:
    origins = np.zeros((len(indexes), 2))
    start, end = origins.ctypes.data, origins.ctypes.data + origins.nbytes
    sum(map(native.glyph_origin, repeat(handle), indexes, range(start, end, 16), range(start + 8, end, 16)))
    return origins


def _placements(handle: int, firsts: list[int], display: Transform) -> tuple[Array, Array, Array, Array]:
    """Each text object's origin, font size and turn as displayed, and the degrees at which it rises."""
    a, b, c, d, _, _ = _fill(native.glyph_matrix, handle, firsts, 6).T.astype(float)
    nominal = np.fromiter(map(native.glyph_font_size, repeat(handle), firsts), float, len(firsts))
    size = np.abs(nominal * (a * d - b * c)) / np.maximum(np.hypot(a, b), 1e-9)
    dx, dy = _move(display._replace(e=0, f=0), a, b) * np.sign(nominal)
    turn = np.where(np.abs(dx) >= np.abs(dy), np.where(dx >= 0, 0, 180), np.where(dy > 0, 90, 270))
    angle = np.degrees(np.arctan2(-dy, dx)).round().astype(int)
    return _move(display, *_origins(handle, firsts).T).T, size, turn, angle


def _styles(objects: list[int]) -> tuple[Array, Array, Array, Array]:
    """Whether each text object is bold, italic and invisible, and its colour."""
    fonts = list(map(native.text_font, objects))
    names = {font: _name(font) for font in set(fonts)}
    is_bold, is_italic = (
        {font: bool(style.search(names[font])) for font in names} for style in (BOLD_FONT, ITALIC_FONT)
    )
    italic = np.fromiter(map(is_italic.get, fonts), bool, len(fonts))
    modes = np.fromiter(map(native.text_render_mode, objects), int, len(objects))
    bold = np.fromiter(map(is_bold.get, fonts), bool, len(fonts)) | (modes == raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
    colours = np.zeros((len(objects), 4), np.uint32)
    start, end = colours.ctypes.data, colours.ctypes.data + colours.nbytes
    known = np.fromiter(
        map(native.fill_colour, objects, *(range(start + at, end, 16) for at in (0, 4, 8, 12)), strict=True), bool
    )
    colour = np.where(colours[:, :3].min(axis=1) > PALEST, WHITE, colours[:, :3] @ (1 << 16, 1 << 8, 1))
    colour[known & (colours[:, 3] == 0)] = CLEAR
    return bold, italic, modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE, colour


def _name(font: int) -> bytes:
    name = ctypes.create_string_buffer(256)
    native.font_name(font, name, len(name))
    return name.value


def _move(by: Transform, x: Array, y: Array) -> Array:
    return np.array(by.point(x, y))


def _upright(points: Array, turn: Array, width: float, height: float) -> Array:
    moved = points.copy()
    if turn.any():
        for one in (90, 180, 270):
            moved[:, turn == one] = _move(Transform.to_upright(one, width, height), *points[:, turn == one])
    return moved
