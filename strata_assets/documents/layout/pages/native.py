"""PDFium's per-glyph and per-object functions, bound to plain addresses.

pypdfium2's own bindings build a Python object for each pointer, which costs several times the call itself.
"""

import ctypes
from collections.abc import Callable
from ctypes import c_double, c_float, c_int, c_size_t, c_uint, c_void_p
from typing import Any

import pypdfium2.raw as raw


def address(handle: Any) -> int:
    return ctypes.cast(handle, c_void_p).value or 0


def _bind(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


_HANDLE = c_size_t  # as a result, null reads as 0

glyph_code = _bind(raw.FPDFText_GetUnicode, c_uint, c_void_p, c_int)
glyph_box = _bind(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
glyph_object = _bind(raw.FPDFText_GetTextObject, _HANDLE, c_void_p, c_int)
glyph_origin = _bind(raw.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
glyph_matrix = _bind(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
glyph_font_size = _bind(raw.FPDFText_GetFontSize, c_double, c_void_p, c_int)
glyph_is_unmapped = _bind(raw.FPDFText_HasUnicodeMapError, c_int, c_void_p, c_int)
text_font = _bind(raw.FPDFTextObj_GetFont, _HANDLE, c_void_p)
text_render_mode = _bind(raw.FPDFTextObj_GetTextRenderMode, c_int, c_void_p)
set_render_mode = _bind(raw.FPDFTextObj_SetTextRenderMode, c_int, c_void_p, c_int)
transform_object = _bind(raw.FPDFPageObj_Transform, None, c_void_p, *[c_double] * 6)
font_is_embedded = _bind(raw.FPDFFont_GetIsEmbedded, c_int, c_void_p)
glyph_width = _bind(raw.FPDFFont_GetGlyphWidth, c_int, c_void_p, c_uint, c_float, c_void_p)
font_name = _bind(raw.FPDFFont_GetBaseFontName, c_size_t, c_void_p, c_void_p, c_size_t)

page_object_count = _bind(raw.FPDFPage_CountObjects, c_int, c_void_p)
page_object = _bind(raw.FPDFPage_GetObject, _HANDLE, c_void_p, c_int)
form_object_count = _bind(raw.FPDFFormObj_CountObjects, c_int, c_void_p)
form_object = _bind(raw.FPDFFormObj_GetObject, _HANDLE, c_void_p, ctypes.c_ulong)
object_type = _bind(raw.FPDFPageObj_GetType, c_int, c_void_p)
object_bounds = _bind(raw.FPDFPageObj_GetBounds, c_int, *[c_void_p] * 5)
object_matrix = _bind(raw.FPDFPageObj_GetMatrix, c_int, c_void_p, c_void_p)
fill_colour = _bind(raw.FPDFPageObj_GetFillColor, c_int, *[c_void_p] * 5)
stroke_colour = _bind(raw.FPDFPageObj_GetStrokeColor, c_int, *[c_void_p] * 5)
object_clip = _bind(raw.FPDFPageObj_GetClipPath, _HANDLE, c_void_p)
clip_path_count = _bind(raw.FPDFClipPath_CountPaths, c_int, c_void_p)
clip_segment_count = _bind(raw.FPDFClipPath_CountPathSegments, c_int, c_void_p, c_int)
clip_segment = _bind(raw.FPDFClipPath_GetPathSegment, _HANDLE, c_void_p, c_int, c_int)
set_active = _bind(raw.FPDFPageObj_SetIsActive, c_int, c_void_p, c_int)
path_draw_mode = _bind(raw.FPDFPath_GetDrawMode, c_int, c_void_p, c_void_p, c_void_p)
path_segment_count = _bind(raw.FPDFPath_CountSegments, c_int, c_void_p)
path_segment = _bind(raw.FPDFPath_GetPathSegment, _HANDLE, c_void_p, c_int)
segment_point = _bind(raw.FPDFPathSegment_GetPoint, c_int, c_void_p, c_void_p, c_void_p)
segment_type = _bind(raw.FPDFPathSegment_GetType, c_int, c_void_p)
