"""A page's lines, shading, drawings and images from PDFium."""

import ctypes
from collections.abc import Iterable
from itertools import pairwise, repeat

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from strata_assets.documents.layout.pages import native
from strata_assets.documents.layout.pages.frames import Transform
from strata_assets.documents.layout.pages.glyphs import PALEST, WHITE
from strata_assets.documents.layout.pages.rulings import THICKEST_RULE, Fill
from strata_assets.documents.records import Box

type Point = tuple[float, float]

STRAIGHT = 0.6  # points by which a ruling's ends may differ
LARGEST_LETTER = 16  # points
FEWEST_LETTER_POINTS = 8
DEEPEST_FORM = 12
MOST_SEGMENTS = 4000  # a longer path is a map or a plot, and is not read point by point


class Graphics:
    """Everything but the text, as displayed."""

    def __init__(self, page: pdfium.PdfPage, display: Transform) -> None:
        self.lines: list[Fill] = []
        self.fills: list[Fill] = []  # in painting order
        self.drawings: list[Box] = []
        self.images: list[Box] = []
        self.texts: list[int] = []  # the addresses of the text objects
        self.texts_under: list[int] = []  # how many text objects were drawn before each fill
        self.clips: dict[int, Box] = {}  # for each text object that a clipping path may cut, by its place in `texts`
        self._clip_boxes: dict[int, Box] = {}
        self._display = display
        self._floats, self._ints = (ctypes.c_float * 6)(), (ctypes.c_uint * 4)()
        self._float_slots = [ctypes.addressof(self._floats) + 4 * i for i in range(4)]
        self._int_slots = [ctypes.addressof(self._ints) + 4 * i for i in range(4)]
        handle = native.address(page.raw)
        self._read(map(native.page_object, repeat(handle), range(native.page_object_count(handle))), display, 0)

    def place_of(self, text: int) -> tuple[Box, Point]:
        """The ink and the origin of a text object that is in no form, by its place in `texts`."""
        one = self.texts[text]
        return self._bounds(one, self._display), self._display.point(*self._matrix(one)[4:])

    def reveal_blank_glyphs(self) -> bool:
        """Make PDFium list the lone glyphs that it has no font to draw, and say whether there were any.

        It skips text objects that have no width. A stroked one has the width of its pen.
        """
        boxes = {one: self._bounds(one, Transform()) for one in self.texts}
        blank = [
            one for one, box in boxes.items() if box[0] == box[2] and not native.font_is_embedded(native.text_font(one))
        ]
        for one in blank:
            mode = native.text_render_mode(one)
            native.set_render_mode(one, raw.FPDF_TEXTRENDERMODE_STROKE)
            native.transform_object(one, *Transform())  # which makes it measure the object again
            native.set_render_mode(one, mode)
        return bool(blank)

    def _read(self, objects: Iterable[int], display: Transform, depth: int, clip: Box | None = None) -> None:
        for one in objects:
            kind = native.object_type(one)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                if box := self._clip(one, display, clip):
                    self.clips[len(self.texts)] = box
                self.texts.append(one)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._read_path(one, display)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self._read_image(self._bounds(one, display))
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < DEEPEST_FORM:
                inner = map(native.form_object, repeat(one), range(native.form_object_count(one)))
                self._read(inner, self._matrix(one).then(display), depth + 1, self._clip(one, display, clip))

    def _clip(self, one: int, display: Transform, outer: Box | None) -> Box | None:
        """The box outside which the object does not show. PDFium has dropped most paths that cut nothing."""
        clip = native.object_clip(one)
        for path in range(native.clip_path_count(clip)):
            first = native.clip_segment(clip, path, 0)  # the objects under one path share it
            if first not in self._clip_boxes:
                count = native.clip_segment_count(clip, path)
                if not 0 < count <= MOST_SEGMENTS:
                    continue
                segments = map(native.clip_segment, repeat(clip), repeat(path), range(count))
                self._clip_boxes[first] = _around(
                    [point for part in self._outlines(segments, display) for point in part]
                )
            box = self._clip_boxes[first]
            outer = outer or box
            outer = max(box[0], outer[0]), max(box[1], outer[1]), min(box[2], outer[2]), min(box[3], outer[3])
        return outer

    def _read_image(self, box: Box) -> None:
        if _is_thin(box):  # some writers stretch one pixel into a ruling
            self.lines.append((box, 0))
        else:
            self.images.append(box)

    def _read_path(self, path: int, display: Transform) -> None:
        native.path_draw_mode(path, *self._int_slots[:2])
        filled, stroked = self._ints[:2]
        fill = self._colour(path, stroke=False) if filled else None
        stroke = self._colour(path, stroke=True) if stroked else None
        colour = fill if stroke is None else stroke
        if colour is None:
            return
        box = self._bounds(path, display)
        count = native.path_segment_count(path)
        if _is_thin(box) and not _is_letter(box, count):
            self.lines.append((box, colour))
            return
        if count > MOST_SEGMENTS or (_is_letter(box, count) and not _is_thin(box)):
            self.drawings.append(box)
            return
        segments = map(native.path_segment, repeat(path), range(count))
        for outline in self._outlines(segments, self._matrix(path).then(display)):
            self._read_outline(outline, fill, stroke)

    def _read_outline(self, points: list[Point], fill: int | None, stroke: int | None) -> None:
        box = _around(points)
        if _is_letter(box, len(points)):
            self.drawings.append(box)
            return
        straight = [
            (x, y, u, v) for (x, y), (u, v) in pairwise(points) if abs(x - u) < STRAIGHT or abs(y - v) < STRAIGHT
        ]
        if stroke is not None:
            self.lines += [((min(x, u), min(y, v), max(x, u), max(y, v)), stroke) for x, y, u, v in straight]
        if fill is not None and _is_thin(box):
            self.lines.append((box, fill))
        elif len(straight) < len(points) - 1:
            self.drawings.append(box)
        elif fill is not None and len(points) <= 6:
            self.fills.append((box, fill))
            self.texts_under.append(len(self.texts))

    def _outlines(self, segments: Iterable[int], display: Transform) -> list[list[Point]]:
        a, b, c, d, e, f = display
        floats, (x_slot, y_slot, _, _) = self._floats, self._float_slots
        outlines: list[list[Point]] = []
        for segment in segments:
            if not outlines or native.segment_type(segment) == raw.FPDF_SEGMENT_MOVETO:
                outlines.append([])
            native.segment_point(segment, x_slot, y_slot)
            x, y = floats[0], floats[1]
            outlines[-1].append((a * x + c * y + e, b * x + d * y + f))
        return outlines

    def _bounds(self, one: int, display: Transform) -> Box:
        native.object_bounds(one, *self._float_slots)
        return display.box(*self._floats[:4])

    def _matrix(self, one: int) -> Transform:
        native.object_matrix(one, self._float_slots[0])
        return Transform(*self._floats[:])

    def _colour(self, path: int, *, stroke: bool) -> int | None:
        """None when it is transparent. A pattern counts as black."""
        if not (native.stroke_colour if stroke else native.fill_colour)(path, *self._int_slots):
            return 0
        red, green, blue, alpha = self._ints[:]
        if not alpha:
            return None
        return WHITE if min(red, green, blue) > PALEST else int(red << 16 | green << 8 | blue)


def _around(points: list[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _is_letter(box: Box, points: int) -> bool:
    """The stems of text that is drawn as outlines are no rulings."""
    return points > FEWEST_LETTER_POINTS and box[2] - box[0] < LARGEST_LETTER > box[3] - box[1] > THICKEST_RULE


def _is_thin(box: Box) -> bool:
    return box[2] - box[0] <= THICKEST_RULE or box[3] - box[1] <= THICKEST_RULE
