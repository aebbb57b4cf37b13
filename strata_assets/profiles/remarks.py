"""Words that stand beside a number in its cell, and leave its meaning as it is."""

import re

from strata_assets.profiles.spellings import token_scale
from strata_assets.profiles.units import read_unit
from strata_assets.profiles.words import COUNT, STATISTIC, Words

SQUARE_BRACKETS = "in square brackets"
_ASIDE = re.compile(r"([^()]*[\w%])\s?\(([^()]*[^\W\d]{2}[^()]*)\)")
_NAMED = re.compile(r"([^\W\d]{2,8})\.? ?[=:,] ?([^=:]+)|([^\W\d]{2,8})\.? (\W?\d.*)")
_NAMED_AFTER = re.compile(r"(\W?\d.*?) ?=? ([^\W\d]{2,12})\.?")
_OF_SAMPLES = re.compile(r"([<>≤≥]? ?[\d.,]+ ?%) ([^\W\d]{2}\D*)")
_BOUND = re.compile(
    r"(?:up to|at most|bis zu|jusqu'à|hasta|até) (.+)|(?:at least|mindestens) (.+)|(.*\d) ?\+", re.IGNORECASE
)
_BROKEN = re.compile(r"[$£€] ?\d{1,3}, \d{3}")
_BETWEEN = re.compile(r"(?:between|entre|zwischen|tra) (.+) (?:and|et|y|e|und) (.+)", re.IGNORECASE)
_KINDS = Words("al tt s?mclg? mrdlg? l?raa nl phg est estimated? total workers jobs positions")
_OTHER_UNIT = Words("per pro par por je x times of_every")
_SIGNS = Words("decreas* declin* down drop fall lower less fewer reduction loss deficit credit cr dr negative or_more")


def split_remark(text: str) -> tuple[str, str] | None:
    """ "200 (as BTEX)", "TT=0.3" or "1.2 avg", as the text of the number and the remark. A unit is no remark."""
    if found := _BOUND.fullmatch(text):
        return (f"≤{found[1]}" if found[1] else f"≥{found[2] or found[3]}"), ""
    if _BROKEN.fullmatch(text):
        return text.replace(", ", ","), ""
    if found := _BETWEEN.fullmatch(text):
        return f"{found[1]} to {found[2]}", ""
    if text[-1] in "kK" and text[-2:-1].isdigit():
        return f"{text[:-1]} thousand", ""
    if found := _ASIDE.fullmatch(text):
        if read_unit(found[2]):
            return f"{found[1]} {found[2]}", ""
        return (found[1], found[2]) if _is_harmless(found[2]) else None
    if (found := _NAMED.fullmatch(text)) and _is_kind(name := found[1] or found[3]):
        number = found[2] or found[4]
        return (share[1], f"{name}, {share[2]}") if (share := _OF_SAMPLES.fullmatch(number)) else (number, name)
    if text[0] + text[-1] == "[]":
        return text[1:-1].partition(" (")[0], SQUARE_BRACKETS
    if (found := _NAMED_AFTER.fullmatch(text)) and (_is_kind(found[2]) or COUNT.are(found[2])):
        return found[1], found[2]
    return (found[1], found[2]) if (found := _OF_SAMPLES.fullmatch(text)) and _is_harmless(found[2]) else None


def _is_harmless(remark: str) -> bool:
    """It changes neither the number's unit, its scale nor its sign."""
    is_scaled = any(token_scale(word, False) for word in remark.split())
    return not (_OTHER_UNIT.opens(remark) or _SIGNS.within(remark) or is_scaled)


def _is_kind(word: str) -> bool:
    return _KINDS.are(word) or STATISTIC.are(word)
