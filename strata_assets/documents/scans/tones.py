"""Turns a grey picture into dark ink on white paper. Lengths are in pixels at about 200 dpi."""

import cv2
import numpy as np

from strata_assets.documents.scans.ink import Image, rectangle

THICKEST_STROKE = 21
SMALLEST_PANEL = (64, 22)  # a shaded cell; no letter has a solid part this large
LARGEST_HOLE = 60  # the height of light text on a panel
SMALLEST_CELL = (64, 24)
PANEL_TONES = (0.45, 0.8)  # of the paper's brightness; apart, so that a dark header is not judged with its grey rows
DARKEST_PAPER = 90  # below this tone, differences are noise
PANEL_CONTRAST = 30  # between a panel and its text
SPECK_CONTRAST = 28
SPECK_AREA = 7
DARK_SHADING, MIDDLE_GREY = 60, 130  # tones that surely carry light text, and that may
SMALLEST_PRINT = 14  # in area, once smoothed: a hyphen
PATCH = 24
PUNCHED = (34, 75)  # the width of a hole for filing
SIEVE = 3  # between the pixels that are tried for one
FEWEST_SPECKS = 9  # in a patch of dithered shading; leaders and broken letters have fewer


def whiten(grey: Image) -> Image:
    """Removes shading and uneven light, and turns light text on a dark panel into dark text."""
    paper = float(np.percentile(grey[::8, ::8], 90))
    grey = _without_dither(grey, paper)
    _fill_holes(grey, paper)
    for tone in PANEL_TONES:
        _invert_panels(grey, (cv2.blur(grey, (3, 3)) < tone * paper).view(np.uint8))
    ground = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, rectangle(THICKEST_STROKE, THICKEST_STROKE))
    return cv2.bitwise_not(cv2.divide(cv2.subtract(ground, grey), np.maximum(ground, DARKEST_PAPER), scale=255))


def _fill_holes(grey: Image, paper: float) -> None:
    """The rim of a punched hole would pass for dashes and brackets."""
    dark = (grey[::SIEVE, ::SIEVE] < PANEL_TONES[0] * paper).view(np.uint8)
    _, _, stats, centres = cv2.connectedComponentsWithStats(dark)
    width, height, area = stats[:, 2:].T
    is_round = (abs(width - height) <= 1) & (abs(area / (width * height) - np.pi / 4) < 0.1)
    for at in np.flatnonzero(is_round & (PUNCHED[0] < SIEVE * width) & (SIEVE * width < PUNCHED[1])):
        cv2.circle(
            grey, (SIEVE * centres[at]).round().astype(int).tolist(), SIEVE * (int(width[at]) + 3) // 2, (paper,), -1
        )


def _without_dither(grey: Image, paper: float) -> Image:
    """A black-and-white scanner renders shading as specks. This clears light shading, and evens dark shading."""
    is_dark = cv2.subtract(cv2.blur(grey, (5, 5)), grey) > SPECK_CONTRAST
    dense = _speckled(is_dark)
    if dense.any():  # the gaps between light letters are dark too, but no darker than their panel
        dense = _speckled(is_dark & (cv2.subtract(cv2.medianBlur(grey, 21), grey) > SPECK_CONTRAST))
    if not dense.any():
        return grey.copy()
    dense = cv2.dilate(cv2.morphologyEx(dense, cv2.MORPH_CLOSE, rectangle(15, 3)), rectangle(3, 3))
    is_dithered = dense.repeat(PATCH // 2, 0).repeat(PATCH // 2, 1)[: grey.shape[0], : grey.shape[1]].view(bool)
    return np.where(is_dithered, _print_alone(grey, is_dithered, paper), grey)


def _speckled(is_dark: Image) -> Image:
    """1 for each half patch that lies in a run of patches full of specks."""
    stats = cv2.connectedComponentsWithStats(is_dark.view(np.uint8), connectivity=4)[2]
    x, y = (stats[stats[:, 4] <= SPECK_AREA, :2] // (PATCH // 2)).T
    counts = np.zeros([side // (PATCH // 2) + 1 for side in is_dark.shape], np.float32)
    np.add.at(counts, (y, x), 1)
    dense = (cv2.boxFilter(counts, -1, (2, 2), normalize=False) >= FEWEST_SPECKS).view(np.uint8)
    return cv2.morphologyEx(dense, cv2.MORPH_OPEN, rectangle(5, 1))


def _print_alone(grey: Image, is_dithered: Image, paper: float) -> Image:
    """Letters stand out from the grain once it is smoothed. Points hardly do, so beside letters it stays."""
    sharp, smooth, broad = (cv2.GaussianBlur(grey, (0, 0), spread) for spread in (0.7, 1.1, 2.5))
    ground = cv2.morphologyEx(broad, cv2.MORPH_CLOSE, rectangle(THICKEST_STROKE, THICKEST_STROKE))
    floor = cv2.erode(ground, rectangle(9, 9))  # at the edge of the shading, the darker side counts
    mixture = np.sqrt(floor * (255 - floor.astype(np.float32)))  # the grain is coarsest in a middle grey
    sample = is_dithered & (mixture > 50)
    grain = mixture * np.median(cv2.absdiff(smooth, broad)[sample] / mixture[sample]) if sample.any() else mixture
    is_print = cv2.subtract(floor, smooth) > np.clip(8 * grain, 45, 0.5 * floor)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(is_print.view(np.uint8))
    is_print &= (stats[:, 4] >= SMALLEST_PRINT)[labels]
    beside = cv2.dilate(is_print.view(np.uint8), rectangle(21, 9)).view(bool)
    cleared = np.where(beside, np.minimum(sharp / np.maximum(floor - 3 * grain, 1), 1), 1) * paper
    tone = cv2.medianBlur(broad, 31)
    is_light_print = (smooth > 235) & (cv2.dilate(tone, rectangle(15, 15)) < MIDDLE_GREY)
    is_panel = cv2.dilate(is_light_print.view(np.uint8), rectangle(201, 61)).view(bool) & (tone < MIDDLE_GREY)
    return np.where(is_panel | (tone < DARK_SHADING), smooth, cleared).astype(np.uint8)


def _invert_panels(grey: Image, dark: Image) -> None:
    boxes = map(cv2.boundingRect, cv2.findContours(dark, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    if not any(width >= SMALLEST_PANEL[0] and height >= SMALLEST_PANEL[1] for _, _, width, height in boxes):
        return
    _, labels, stats, _ = cv2.connectedComponentsWithStats(1 - dark, connectivity=4)
    width, height, area = stats[:, 2:].T
    is_letter = (height < LARGEST_HOLE) & ((area < 0.7 * width * height) | (width < height * 1.2))
    is_letter |= (height < SMALLEST_CELL[1]) & (width < SMALLEST_CELL[0])  # a dash, or bold letters run together
    is_letter[0] = True
    solid = cv2.morphologyEx(is_letter[labels].view(np.uint8), cv2.MORPH_OPEN, rectangle(*SMALLEST_PANEL))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
    for label in range(1, count):
        left, top, width, height, _ = stats[label]
        window = np.s_[max(top - 3, 0) : top + height + 3, max(left - 3, 0) : left + width + 3]
        inside = labels[window] == label
        core = cv2.erode(inside.view(np.uint8), rectangle(7, 7), borderValue=(0,)).view(bool)  # clear of its rulings
        if dark[window][inside].mean() < 0.6 or not core.any():
            continue
        darkest, tone, lightest = np.percentile(cv2.blur(grey[window], (3, 3))[core], (0.3, 50, 99.7))
        edged = cv2.dilate(inside.view(np.uint8), rectangle(7, 7)).view(bool)
        if tone < DARKEST_PAPER and lightest - tone <= 2 * PANEL_CONTRAST:
            grey[window][edged] = 255
        elif lightest - tone > max(tone - darkest, PANEL_CONTRAST):
            inverted = np.clip((lightest - grey[window]) * 300 / (lightest - tone), 0, 255)  # its grain turns white
            grey[window][edged] = np.where(core, inverted, 255)[edged]
        else:
            continue
        _outline(grey[window], edged)


def _outline(grey: Image, panel: Image) -> None:
    """A rectangular panel's edges part rows and columns, like the rulings that it may hide."""
    [edge, *_], _ = cv2.findContours(panel.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    width, height = cv2.minAreaRect(edge)[1]
    if np.count_nonzero(panel) > 0.85 * width * height:
        cv2.polylines(grey, [cv2.convexHull(edge)], True, (0,))
