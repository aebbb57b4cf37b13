"""Lines whose labels show that they overlap others: parts under their whole, wider bands, unions of countries."""

import math
import re
from collections import defaultdict
from itertools import takewhile

from strata_assets.profiles import words
from strata_assets.profiles.shapes.rows import INDENT
from strata_assets.profiles.shapes.stubs import Label, Stub
from strata_assets.profiles.totals.search import Entry

MOST_LEVELS = 5  # of indentation; labels at more are centred
_UNIONS = words.Words(
    "(?:eu|ue)(?:_?\\d\\d)? european_union euro_(?:area|zone) eurozone zone_euro euroraum oecd ocde g_?(?:7|20)"
)
_IN_EVERY_UNION = words.Words("france frankreich francia franca germany deutschland allemagne alemania germania")
_CLOSED_BAND = re.compile(r"(\d{1,3}) ?(?:[-–]|to|bis|a|à) ?(\d{1,3})(?: [^\W\d]+)?")
_OPEN_BAND = re.compile(r"(\d{1,3})(?: [^\W\d]+)? ?(?:\+|(?:and|or|und|et|y|ou) [^\W\d]+)(?: [^\W\d]+)?")
_DASHES = ("- ", "– ", "• ")
_UP_TO = words.Words("under less below younger weniger moins menos")


def unions_of_countries(entries: list[Entry], stubs: list[Stub]) -> set[int]:
    found = {entry.index for entry in entries if _UNIONS.are(stubs[entry.index].name)}
    return found if found and any(_IN_EVERY_UNION.are(stubs[entry.index].name) for entry in entries) else set()


def overlapping_bands(entries: list[Entry], stubs: list[Stub]) -> set[int]:
    """ "15-64" and "80+" after "0-14", "15-24", "25-64" and "65+"."""
    kept: dict[object, list[tuple[float, float]]] = defaultdict(list)
    found = set()
    for entry in entries:
        stub = stubs[entry.index]
        if closed := _CLOSED_BAND.fullmatch(stub.name):
            low, high = float(closed[1]), float(closed[2])
        elif (opened := _OPEN_BAND.fullmatch(stub.name)) and not _UP_TO.within(stub.name):
            low, high = float(opened[1]), math.inf
        else:
            continue
        above = tuple(label.text for label in (*stub.sections, *stub.labels.values()))[:-1]
        bands = kept[stub.line.block, stub.parts, above]
        if (low, high) in bands:
            return set()  # they start again, under something that was not seen
        if any(low < top and bottom < high for bottom, top in bands):
            found.add(entry.index)
        elif low < high:
            bands.append((low, high))
    return found if 2 * len(found) < len(entries) else set()


def set_under_others(entries: list[Entry], stubs: list[Stub]) -> set[int]:
    """The lines that are indented under a larger one, and a line that only repeats the one line under it."""
    labels = [label for entry in entries if (label := stubs[entry.index].own)]
    if len(labels) < len(entries) or len({label.cell.column for label in labels}) > 1:
        return set()
    is_formula = any(label.cell.text[0] in "+=" for label in labels)
    indents = [label.cell.indent + 2 * INDENT * (not is_formula and label.cell.text[:2] in _DASHES) for label in labels]
    levels = len({round(indent / INDENT) for indent in indents})
    are_worded = sum(label.text[0].isalpha() for label in labels) >= 0.7 * len(labels)  # numbers are set flush right
    if not are_worded or _are_centred(labels) or not 1 < levels <= min(MOST_LEVELS, len(entries) / 2):
        return set()
    found: set[int] = set()
    for at, whole in enumerate(entries):
        if whole.claim in ("total", "mentions") or whole.index in found:
            continue
        under = _lines_under(at, entries, indents)
        direct = [entries[one] for one in under if indents[one] < indents[under[0]] + INDENT]
        if len(direct) == 1 and any(whole.numbers) and direct[0].numbers == whole.numbers:
            found.add(whole.index)
        elif direct and _is_larger(whole, direct):
            found.update(entries[one].index for one in under)
    return found


def _are_centred(labels: list[Label]) -> bool:
    boxes = [label.cell.box for label in labels if label.cell.box and label.cell.page == labels[0].cell.page]
    lefts, centres = [box[0] for box in boxes], [(box[0] + box[2]) / 2 for box in boxes]
    return bool(boxes) and 2 * (max(centres) - min(centres)) < max(lefts) - min(lefts)


def _lines_under(at: int, entries: list[Entry], indents: list[float]) -> list[int]:
    def is_under(one: int) -> bool:
        return indents[one] > indents[at] + INDENT and entries[one].group == entries[at].group

    return list(takewhile(is_under, range(at + 1, len(entries))))


def _is_larger(whole: Entry, parts: list[Entry]) -> bool:
    fits = [
        0 < sum(part.numbers[place] or 0 for part in parts) < number
        for place, number in enumerate(whole.numbers)
        if number
    ]
    return 2 * sum(fits) > len(fits)
