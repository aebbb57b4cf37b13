"""Rulings that are typed: runs of dashes, and bars one above the other."""

from collections import defaultdict

import numpy as np

from strata_assets.documents.layout.pages.content import PageContent, Rule
from strata_assets.documents.layout.pages.glyphs import Glyphs, is_among

DASHES = "-_=─━═—"
CORNERS = "+|" + "".join(map(chr, range(0x2502, 0x256D)))
BARS = tuple(map(ord, "|│┃║"))
FILLERS = tuple(map(ord, ".-"))
TYPED_RULE = "-" * 30
FEWEST_BARS = 3
# In font sizes.
SHORTEST_RULE = 3.2  # a shorter run stands for a missing value
WIDEST_BAR_STEP = 2.8


def take_bars(glyphs: Glyphs, page: PageContent) -> Glyphs:
    """The glyphs less the bars that make vertical rulings, which the page gains."""
    is_bar, fewest = is_among(glyphs.code, BARS), FEWEST_BARS
    if TYPED_RULE in glyphs.text:  # elsewhere a lone colon stands for a missing value
        is_apart = np.append(True, glyphs.before_gap[:-1] | is_among(glyphs.code[:-1], FILLERS))
        is_bar, fewest = is_bar | (is_apart & (glyphs.code == ord(":"))), 1
    which = np.flatnonzero(is_bar & (glyphs.turn == 0))
    if len(which) < 2 * FEWEST_BARS:
        return glyphs
    columns = defaultdict(list)
    for at in which[np.argsort(glyphs.baseline[which])].tolist():
        columns[round((glyphs.x0[at] + glyphs.x1[at]) / 2)].append(at)
    kept = np.ones(len(glyphs), bool)
    for x, column in columns.items():
        size = float(glyphs.size[column[0]])
        for run in np.split(
            np.array(column), np.flatnonzero(np.diff(glyphs.baseline[column]) > WIDEST_BAR_STEP * size) + 1
        ):
            if len(run) >= fewest:
                top, bottom = glyphs.baseline[run[[0, -1]]].tolist()
                page.verticals = sorted([*page.verticals, Rule(x, top - 1.35 * size, bottom + 0.75 * size)])
                kept[run] = False
    return glyphs[kept] if kept.any() else glyphs


def take_dashes(page: PageContent) -> None:
    """Turn the page's long runs of dashes into horizontal rulings."""
    characters = DASHES + CORNERS
    typed = [
        word
        for word in page.words
        if word.text[0] in characters
        if not word.text.strip(characters) and word.text.strip(CORNERS[:2])
        if word.x1 - word.x0 > SHORTEST_RULE * word.size
    ]
    if typed:
        rules = [Rule((word.top + word.bottom) / 2, word.x0, word.x1) for word in typed]
        page.horizontals = sorted(page.horizontals + rules)
        dropped = set(map(id, typed))
        page.words = [word for word in page.words if id(word) not in dropped]
